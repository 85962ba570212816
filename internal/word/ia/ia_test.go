package ia

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const d, e, k, o, r = 'D' - 'A', 'E' - 'A', 'K' - 'A', 'O' - 'A', 'R' - 'A'

func TestTraceOfTheAmbiguousLetter(t *testing.T) {
	w := published(t)
	n := w.network(true)
	whole := mustRun(t, n, Trial{Stimulus: w.show("WOR*"), Trace: true})
	words, letters, reached := whole.Trace.Words, whole.Trace.Letters[3], 0
	for i, row := range reference(t, "trace-wor-kr.tsv") {
		cycle := i + 1
		p := mustRun(t, n, Trial{Stimulus: w.show("WOR*"), Cycles: cycle}).Letters[3].Probabilities
		for column, got := range []float64{
			words[w.index("WORK")][cycle], words[w.index("WORD")][cycle], words[w.index("WEAK")][cycle], words[w.index("WEAR")][cycle],
			letters[k][cycle], letters[r][cycle], letters[d][cycle], p[k], p[r],
		} {
			near(t, fmt.Sprint("cycle ", cycle, ", column ", column), got, number(row[column+1]), 1e-5)
		}
		if reached == 0 && number(row[1]) >= 0.7 {
			reached = cycle
		}
	}
	if whole.Recognised != w.index("WORK") || whole.Cycle != reached {
		t.Errorf("word %d reached threshold at cycle %d, want WORK at %d", whole.Recognised, whole.Cycle, reached)
	}
	near(t, "the peak of WORD", words[w.index("WORD")][11], 0.085, 5e-4)
	near(t, "the peak of WORD", slices.Max(words[w.index("WORD")]), words[w.index("WORD")][11], 0)
}

func TestPseudowordRousesItsNeighbours(t *testing.T) {
	w := published(t)
	got := mustRun(t, w.network(true), Trial{Stimulus: w.show("MAVE")})
	for word, want := range map[string]float64{"HAVE": .377, "MADE": .186, "MAKE": .130, "GAVE": .046} {
		near(t, word, got.Words.Activations[w.index(word)], want, 5e-4)
	}
	if got.Recognised != -1 || got.Cycle != 0 {
		t.Errorf("word %d reached threshold at cycle %d", got.Recognised, got.Cycle)
	}
}

func TestForcedChoice(t *testing.T) {
	w := published(t)
	score := func(text string, context bool, exposure float64) float64 {
		trial := Trial{Stimulus: w.show(text), Mask: w.show("####"), Exposure: exposure, Cycles: 30}
		return mustRun(t, w.network(context), trial).ForcedChoice(1, int(text[1]-'A'), o)
	}
	for text, want := range map[string]float64{"READ": .806, "CAVE": .816, "MAVE": .801, "XAQJ": .676, "#E##": .860, "_E__": .745} {
		near(t, text, score(text, true, 15), want, 5e-4)
	}
	near(t, "#E## without words", score("#E##", false, 15), .675, 5e-4)

	slet, slnt, xlqj := score("SLET", true, 15), score("SLNT", true, 15), score("XLQJ", true, 15)
	if math.Abs(slet-slnt) > (min(slet, slnt)-xlqj)/2 {
		t.Errorf("SLET %.3f and SLNT %.3f should be alike, and far above XLQJ %.3f", slet, slnt, xlqj)
	}
	if low, middle, high := score("READ", true, 14), score("READ", true, 14.5), score("READ", true, 15); low >= middle || middle >= high {
		t.Errorf("accuracy does not rise with exposure: %v, %v, %v", low, middle, high)
	}
	near(t, "an exposure just short of 15", score("READ", true, 15-1e-9), score("READ", true, 15), 1e-6)
}

func TestLevels(t *testing.T) {
	w := published(t)
	var perMillion []float64
	for _, count := range w.Frequencies {
		perMillion = append(perMillion, count/1234.5)
	}
	levels, scaled := Levels(w.Frequencies), Levels(perMillion)
	for i, row := range reference(t, "lexicon-1981.tsv") {
		near(t, row[0], levels[i], number(row[2]), 1e-4)
		near(t, row[0]+" per million", scaled[i], levels[i], 1e-12)
	}
	wide := Levels([]float64{1e-300, 1, 2, 1e300})
	near(t, "the rarest of a wide range", wide[0], -0.9262, 1e-4)
	if wide[1] >= wide[2] {
		t.Errorf("levels %v do not rise", wide)
	}
}

// invented returns distinct words, each one letter from an earlier one, with Zipf's frequencies.
func invented(count, length int) (words []string, frequencies []float64) {
	random, seen := rand.New(rand.NewPCG(1, 2)), map[string]bool{}
	for word := []byte("INTERACTIVEWORD"[:length]); len(words) < count; word[random.IntN(length)] = byte('A' + random.IntN(26)) {
		if !seen[string(word)] {
			seen[string(word)] = true
			words, frequencies = append(words, string(word)), append(frequencies, 1e9/float64(len(words)+1))
		}
		word = []byte(words[random.IntN(len(words))])
	}
	return words, frequencies
}

func TestWordsOfEveryLengthAreRead(t *testing.T) {
	w := published(t)
	for length := 1; length <= 15; length++ {
		w.learn(invented(20*length, length))
		n := w.network(true)
		for i, word := range w.Words {
			if got := mustRun(t, n, Trial{Stimulus: w.show(word)}); got.Recognised != i {
				t.Fatalf("%s is read as word %d, and ends at %.3f", word, got.Recognised, got.Words.Activations[i])
			}
		}
	}
}

func TestHugeLexiconTracesItsLeaders(t *testing.T) {
	w := published(t)
	w.learn(invented(100_000, 7))
	const last = 99_999
	got := mustRun(t, w.network(true), Trial{Stimulus: w.show(w.Words[last]), Trace: true})
	traced := slices.DeleteFunc(slices.Clone(got.Trace.Words), func(series []float64) bool { return series == nil })
	if got.Recognised != last || len(traced) > 2*tracedLeaders {
		t.Fatalf("read word %d, and traced %d", got.Recognised, len(traced))
	}
	near(t, "the trace's end", got.Trace.Words[last][defaultCycles], got.Words.Activations[last], 0)
}

// After one cycle without words, E leads F if 0.155 plus the difference of two noises is above 0.
func TestChanceMatchesClosedForms(t *testing.T) {
	const trials, f = 4000, 'F' - 'A'
	w := published(t)
	w.learn([]string{"E"}, []float64{1})
	for name, c := range map[string][2]float64{
		"noise":     {0.2, (1 + math.Erf(0.155/(2*0.2))) / 2},
		"detection": {0.3, 0.3 + 0.7/2},
	} {
		p := Defaults(1, 14)
		p.Min = -1 // So that the floor makes no ties.
		if err := p.Set(name, c[0]); err != nil {
			t.Fatal(err)
		}
		n, random := New(w.Vocabulary, w.font, p, false), rand.New(rand.NewPCG(1, 2))
		right, counts := 0.0, make([]float64, 26)
		for range trials {
			got := mustRun(t, n, Trial{Stimulus: w.show("E"), Cycles: 1, Random: random})
			right += got.Choice(0, e, f)
			got.Letters[0].Tally(counts)
		}
		near(t, name, right/trials, c[1], 4*0.5/math.Sqrt(trials))
		if counts[e] != slices.Max(counts) {
			t.Errorf("%s: E is not the commonest response: %v", name, counts)
		}
	}
}

func TestBadParametersAndTrialsAreRefused(t *testing.T) {
	w, p := published(t), Defaults(4, 14)
	run := func(p Parameters, trial Trial) error {
		_, err := New(w.Vocabulary, w.font, p, true).Run(t.Context(), trial)
		return err
	}
	work, noisy, deep := w.show("WORK"), p, p
	noisy.Noise, deep.FrequencyGain = 0.1, 1
	for want, err := range map[string]error{
		`did you mean "decay"`: p.Set("decya", 0.1),
		"from 0 to 1, not NaN": p.Set("detection", math.NaN()),
		"positive strength":    p.Set("Word_word_inhibition", -0.21),
		"4 positions":          run(p, Trial{Stimulus: work[:3]}),
		"cycles must":          run(p, Trial{Stimulus: work, Cycles: 1e9}),
		"exposure must":        run(p, Trial{Stimulus: work, Exposure: -1}),
		"random numbers":       run(noisy, Trial{Stimulus: work}),
		"below min":            run(deep, Trial{Stimulus: work}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkEveryWordOf1981(b *testing.B) {
	w := published(b)
	for b.Loop() {
		n := w.network(true)
		for i, word := range w.Words {
			if mustRun(b, n, Trial{Stimulus: w.show(word)}).Recognised != i {
				b.Errorf("%s is misread", word)
			}
		}
	}
}
