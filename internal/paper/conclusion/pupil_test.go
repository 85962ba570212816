package conclusion

import "testing"

// The finding has no criterion, so this checks its instruments: a pupil whose weights are
// the world's probabilities, but for sampling error, must read almost as the ideal reader does.
func TestTaughtPupilMatchesTheIdealReader(t *testing.T) {
	s, err := newSchool(t.Context(), 1)
	if err != nil {
		t.Fatal(err)
	}
	posteriors, err := s.examine(t.Context(), s.teach())
	if err != nil {
		t.Fatal(err)
	}
	if _, distance := s.grade(posteriors); !(distance < 0.1) {
		t.Errorf("the pupil is %v from the ideal reader", distance)
	}
	if named, distance := s.grade(append(posteriors[1:], posteriors[0])); named > 0.1 || distance < 0.8 {
		t.Errorf("answers to the wrong displays name %v of the words, at a distance of %v", named, distance)
	}
}
