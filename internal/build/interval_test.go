package build

import "testing"

func TestANumberFindsItsBin(t *testing.T) {
	bins := []string{"[0,0.5)", "[0.5,1e3]"}
	for text, want := range map[string]int{"0": 0, "0.5": 1, "1000": 1, "-1": -1, "NaN": -1, "half": -1} {
		if got := holding(text, bins); got != want {
			t.Errorf("%s is in bin %d, want %d", text, got, want)
		}
	}
	if holding("1", []string{"[0,1]", "[1,2]"}) >= 0 || holding("0.5", []string{"[0,1)", "more"}) >= 0 {
		t.Error("an ambiguous number was given a bin")
	}
}
