package word

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"settle.example/settle"
	"settle.example/settle/internal/word/script"
	"settle.example/settle/table"
)

// The toy of three letters, drawn with two features, in two fonts.
var (
	toyWords  = []string{"AA", "AB", "BC"}
	toyPriors = []float64{0.6, 0.3, 0.1}
	toyGlyphs = [][][]script.Value{{{0, 0}, {0, 1}, {1, 1}}, {{0, 1}, {1, 0}, {1, 1}}}
)

func toyReader(t *testing.T, fonts int, wordFonts map[string]string) *Reader {
	t.Helper()
	var all []*Font
	for f, glyphs := range toyGlyphs[:fonts] {
		features := []script.Feature{{Name: "x"}, {Name: "y"}}
		all = append(all, &Font{&script.Font{Name: fmt.Sprint("font", f), Features: features, Symbols: []string{"A", "B", "C"}, Glyphs: glyphs}})
	}
	r, err := NewReader(&Lexicon{&script.Lexicon{Name: "toy", Words: toyWords, Frequencies: toyPriors}}, all, ReaderOptions{WordFonts: wordFonts})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// bruteForce tells the generative story for every word, font and pair of letters.
// It returns each state's probability, by "variable=state", and that of the display.
func bruteForce(shown []string, o Options, fonts int, wordFonts map[string]string) (map[string]float64, float64) {
	sums, total := map[string]float64{}, 0.0
	for i, word := range append(slices.Clone(toyWords), "(nonword)") {
		for font := range fonts {
			for pair := range 9 {
				letters, p := []int{pair / 3, pair % 3}, o.Nonwords
				if i < len(toyWords) {
					p = (1 - o.Nonwords) * toyPriors[i]
				}
				if own, ok := wordFonts[word]; !ok {
					p /= float64(fonts)
				} else if own != fmt.Sprint("font", font) {
					p = 0
				}
				for position, letter := range letters {
					switch {
					case i == len(toyWords):
						p /= 3
					case int(word[position]-'A') == letter:
						p *= o.LetterAccuracy
					default:
						p *= (1 - o.LetterAccuracy) / 2
					}
					for feature, seen := range shown[position] {
						if seen == rune('0'+toyGlyphs[font][letter][feature]) {
							p *= o.FeatureAccuracy[position]
						} else if seen != '?' {
							p *= 1 - o.FeatureAccuracy[position]
						}
					}
				}
				p = math.Pow(p, 1/o.Temperature)
				total += p
				for _, key := range []string{
					"word=" + word, fmt.Sprint("font=font", font),
					"letter1=" + "ABC"[letters[0]:][:1], "letter2=" + "ABC"[letters[1]:][:1],
				} {
					sums[key] += p
				}
			}
		}
	}
	for key := range sums {
		sums[key] /= total
	}
	return sums, total
}

func TestNetworksMatchABruteForcePosterior(t *testing.T) {
	for seed := range uint64(48) {
		o := Options{
			Seed: seed, Top: -1, LetterAccuracy: 0.9, FeatureAccuracy: []float64{0.9, 0.8}, Exposure: 0.7, Noise: []float64{0.3},
			Model: []Model{Multinomial, Boltzmann, Boltzmann}[seed%3], Rescaled: seed%3 == 2,
			Nonwords: []float64{0, 0.2}[seed/3%2], Temperature: []float64{1, 2}[seed/6%2],
		}
		fonts, wordFonts := 1+int(seed/12%2), map[string]string(nil)
		if seed >= 36 {
			wordFonts = map[string]string{"AB": "font1", "BC": "font0"}
		}
		reading, err := toyReader(t, fonts, wordFonts).Read(t.Context(), "BC", o)
		if err != nil || !reading.Network.Settled {
			t.Fatalf("%+v: %+v, %v", o, reading, err)
		}
		want, evidence := bruteForce(reading.Shown, o, fonts, wordFonts)
		if len(reading.Variables) != 2+fonts {
			t.Fatalf("%+v: %d variables", o, len(reading.Variables))
		}
		for _, v := range reading.Variables {
			for _, s := range v.States {
				if p := want[v.Name+"="+s.Name]; !(math.Abs(s.Exact-p) < 1e-12 && math.Abs(s.Network-p) < 0.02) {
					t.Errorf("%+v: %s=%s is %+v, want %v", o, v.Name, s.Name, s, p)
				}
			}
		}
		if o.Temperature == 1 && math.Abs(reading.LogEvidence-math.Log(evidence)) > 1e-12 {
			t.Errorf("%+v: log evidence %v, want %v", o, reading.LogEvidence, math.Log(evidence))
		}
	}
}

// Summing over every state of the binary units, ill-formed ones too, must give the
// posterior: with log-probability weights, and with those of footnote 4.
func TestBoltzmannEquilibriumIsThePosterior(t *testing.T) {
	for _, rescaled := range []bool{false, true} {
		o := Options{Model: Boltzmann, Rescaled: rescaled, LetterAccuracy: 0.9, FeatureAccuracy: []float64{0.9, 0.9}, Temperature: 1}
		m, err := toyReader(t, 1, nil).Model("BC", o)
		if err != nil {
			t.Fatal(err)
		}
		result, err := settle.Infer(t.Context(), m, settle.InferOptions{Method: settle.Exact})
		if err != nil {
			t.Fatal(err)
		}
		want, evidence := bruteForce([]string{"01", "11"}, o, 1, nil)
		for unit, key := range map[string]string{"AA": "word=AA", "BC": "word=BC", "letter2:C": "letter2=C"} {
			if on, err := result.State(unit, "on"); err != nil || math.Abs(on.Exact-want[key]) > 1e-7 {
				t.Errorf("rescaled %v: %s is on with %v, want %v (%v)", rescaled, unit, on.Exact, want[key], err)
			}
		}
		if math.Abs(result.LogEvidence-math.Log(evidence)) > 1e-7 || math.Abs(want["word=BC"]-0.862) > 5e-4 {
			t.Errorf("rescaled %v: log evidence %v, want %v", rescaled, result.LogEvidence, math.Log(evidence))
		}
	}
}

func TestSingleFlipsAreReportedAsUnsettled(t *testing.T) {
	reading, err := toyReader(t, 1, nil).Read(t.Context(), "A?", Options{Model: Boltzmann, Updates: settle.Pool, Sweeps: 2000})
	if err != nil || reading.Network.Settled {
		t.Errorf("%+v, %v", reading.Network, err)
	}
}

func TestWeakInhibitionLetsSeveralWordsBeOn(t *testing.T) {
	o := Options{Model: Boltzmann, WordInhibition: 0.5, LetterAccuracy: 0.9, Trace: true}
	reading, err := toyReader(t, 1, nil).Read(t.Context(), "AC", o)
	if err != nil || !reading.Network.Settled || !(reading.LargestMiss() < 0.02) {
		t.Fatalf("%+v, %v", reading, err)
	}
	on := 0.0
	for _, s := range reading.Variables[0].States {
		on += s.Exact
	}
	if on < 1.5 {
		t.Errorf("%v words are on, on average", on)
	}
}

func TestTimeCourseEndsNearThePosterior(t *testing.T) {
	reading, err := toyReader(t, 1, nil).Read(t.Context(), "A?", Options{LetterAccuracy: 0.7, Trace: true})
	if err != nil || len(reading.Course) != 9 {
		t.Fatalf("%+v, %v", reading, err)
	}
	for _, series := range reading.Course {
		s, _ := reading.State(series.Variable, series.State)
		// Four standard errors of a share of 512 chains.
		if last := series.Activations[40]; math.Abs(last-s.Exact) > 4*0.5/math.Sqrt(512) {
			t.Errorf("%s=%s ends at %v, want %v", series.Variable, series.State, last, s.Exact)
		}
	}
}

// Unseen features once started as absent, and held the letter to T, which has the fewest of them.
func TestTimeCourseTakesNoEvidenceFromUnseenFeatures(t *testing.T) {
	lexicon, _ := NewLexicon([]string{"CAR", "CAT"}, []float64{4, 1})
	reader, _ := NewReader(lexicon, nil, ReaderOptions{})
	reading, err := reader.Read(t.Context(), "CA[TR]", Options{LetterAccuracy: 0.7, Trace: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, series := range reading.Course {
		s, _ := reading.State(series.Variable, series.State)
		if last := series.Activations[40]; math.Abs(last-s.Exact) > 4*0.5/math.Sqrt(512) {
			t.Errorf("%s=%s ends at %v, want %v", series.Variable, series.State, last, s.Exact)
		}
	}
}

func TestTimeCourseStartsInTheFontThatIsShown(t *testing.T) {
	var fonts []*Font
	for _, name := range []string{"rumelhart-siple", "lowercase"} {
		font, _ := OpenFont(t.Context(), name, table.Options{})
		fonts = append(fonts, font)
	}
	lexicon, _ := NewLexicon([]string{"AND", "THE"}, nil)
	reader, _ := NewReader(lexicon, fonts, ReaderOptions{})
	reading, err := reader.Read(t.Context(), "AND@lowercase", Options{FeatureAccuracy: []float64{0.9999}, Trace: true, Cycles: 1})
	if err != nil {
		t.Fatal(err)
	}
	at := slices.IndexFunc(reading.Course, func(s Series) bool { return s.Variable == "font" })
	if font := reading.Course[at]; font.State != "lowercase" || slices.Min(font.Activations) < 0.9 {
		t.Errorf("the font goes %+v", font)
	}
}
