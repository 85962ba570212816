package conclusion

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"settle.example/settle"
	"settle.example/settle/internal/word/script"
	"settle.example/settle/word"
)

const (
	lexiconSize, wordLength, strokes = 50, 4, 14
	strokeNoise, exposure            = 0.05, 0.4
	lessonCount, testCount           = 40 * lexiconSize, 10 * lexiconSize
)

// A school has noisy displays of words to learn from, and brief ones to be tested on.
// In both, display i shows word i modulo their number.
type school struct {
	words   []string
	lessons [][]float64
	tests   []string    // Each stroke as 0, 1 or ?.
	ideal   [][]float64 // For each test, the true posterior of each word.
}

// commonest returns the commonest words of the built-in English.
func commonest() ([]string, error) {
	english, err := script.New(nil, nil, false)
	if err != nil {
		return nil, err
	}
	all, err := english.Vocabulary(wordLength)
	if err != nil {
		return nil, err
	}
	frequency := map[string]float64{}
	for i, w := range all.Words {
		frequency[w] = all.Frequencies[i]
	}
	return slices.SortedStableFunc(slices.Values(all.Words), func(a, b string) int { return cmp.Compare(frequency[b], frequency[a]) })[:lexiconSize], nil
}

func newSchool(ctx context.Context, seed uint64) (s *school, err error) {
	s = &school{}
	if s.words, err = commonest(); err != nil {
		return nil, err
	}
	lexicon, err := word.NewLexicon(s.words, nil)
	if err != nil {
		return nil, err
	}
	reader, err := word.NewReader(lexicon, nil, word.ReaderOptions{})
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(seed, 0))
	show := func(i int, exposure float64) (*word.Reading, error) {
		return reader.Read(ctx, s.words[i%lexiconSize], word.Options{
			Method: settle.Exact, LetterAccuracy: 1, FeatureAccuracy: []float64{1 - strokeNoise},
			Noise: []float64{strokeNoise}, Exposure: exposure, Seed: random.Uint64(), Top: -1, Threads: 1,
		})
	}
	for i := range lessonCount {
		reading, err := show(i, 1)
		if err != nil {
			return nil, err
		}
		var row []float64
		for _, stroke := range strings.Join(reading.Shown, "") {
			row = append(row, float64(stroke-'0'))
		}
		s.lessons = append(s.lessons, row)
	}
	for i := range testCount {
		reading, err := show(i, exposure)
		if err != nil {
			return nil, err
		}
		posterior := make([]float64, lexiconSize)
		for _, state := range reading.Variables[0].States {
			posterior[slices.Index(s.words, state.Name)] = state.Exact
		}
		s.tests, s.ideal = append(s.tests, strings.Join(reading.Shown, "")), append(s.ideal, posterior)
	}
	return s, nil
}

// examine returns the pupil's posterior over the words, for each test.
func (s *school) examine(ctx context.Context, p pupil) (posteriors [][]float64, err error) {
	m, err := p.model()
	if err != nil {
		return nil, err
	}
	question, err := settle.Prepare(ctx, m, settle.InferOptions{Method: settle.Exact, Query: []string{p.top()}, Threads: 1, Timeout: -1})
	if err != nil {
		return nil, err
	}
	meanings := p.meanings()
	for _, test := range s.tests {
		shown := m
		for c, stroke := range test {
			if stroke == '?' {
				continue
			}
			if shown, err = shown.Observe(input(c), string(stroke)); err != nil {
				return nil, err
			}
		}
		result, err := question.Infer(ctx, shown, 0)
		if err != nil {
			return nil, err
		}
		posterior := make([]float64, lexiconSize)
		for unit, state := range result.Variables[0].States {
			floats.AddScaled(posterior, state.Exact, meanings[unit])
		}
		posteriors = append(posteriors, posterior)
	}
	return posteriors, nil
}

// grade returns the share of tests in which posteriors name the word, and their mean total variation from the ideal reader's.
func (s *school) grade(posteriors [][]float64) (named, distance float64) {
	for i, posterior := range posteriors {
		if floats.MaxIdx(posterior) == i%lexiconSize {
			named++
		}
		distance += floats.Distance(posterior, s.ideal[i], 1) / 2
	}
	return named / testCount, distance / testCount
}
