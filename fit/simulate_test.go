package fit_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"settle.example/settle/fit"
	"settle.example/settle/table"
)

// An observer makes data by a rule's formula, sharing no code with the fits.
type observer struct {
	model    fit.Model
	supports [2][][]float64 // By factor, level and response.
	factors  [2]float64     // Exponents or weights.
	lapse    float64
	crossed  bool // No cue is given alone.
}

var (
	moderate = [2][][]float64{binary(0.15, 0.3, 0.5, 0.7, 0.85), binary(0.2, 0.35, 0.55, 0.65, 0.8)}
	ceiling  = [2][][]float64{binary(0.005, 0.05, 0.4, 0.93, 0.99), binary(0.01, 0.1, 0.7, 0.97, 0.998)}
	threeWay = [2][][]float64{{{0.7, 0.2, 0.1}, {0.2, 0.5, 0.3}, {0.05, 0.15, 0.8}}, {{0.6, 0.1, 0.3}, {0.25, 0.65, 0.1}, {0.2, 0.3, 0.5}}}
)

func binary(second ...float64) (supports [][]float64) {
	for _, p := range second {
		supports = append(supports, []float64{1 - p, p})
	}
	return supports
}

func (o observer) probabilities(a, v int) []float64 {
	p := make([]float64, len(o.supports[0][0]))
	sum := 0.0
	for r := range p {
		switch {
		case a < 0:
			p[r] = o.supports[1][v][r]
		case v < 0:
			p[r] = o.supports[0][a][r]
		case o.model == fit.FLMP:
			p[r] = o.supports[0][a][r] * o.supports[1][v][r]
		case o.model == fit.Weighted:
			p[r] = math.Pow(o.supports[0][a][r], o.factors[0]) * math.Pow(o.supports[1][v][r], o.factors[1])
		case o.model == fit.Additive:
			p[r] = o.supports[0][a][r] + o.supports[1][v][r]
		default:
			p[r] = o.factors[0]*o.supports[0][a][r] + o.factors[1]*o.supports[1][v][r]
		}
		sum += p[r]
	}
	for r := range p {
		p[r] = (1-o.lapse)*p[r]/sum + o.lapse/float64(len(p))
	}
	return p
}

// truth returns the parameters by name.
func (o observer) truth() map[string]float64 {
	values := map[string]float64{"lapse": o.lapse}
	for f, factor := range []string{"a", "v"} {
		values["exponent("+factor+")"], values["weight("+factor+")"] = o.factors[f], o.factors[f]
		for level, supports := range o.supports[f] {
			for r, p := range supports {
				values[fmt.Sprintf("P(r%d | %s=%d)", r, factor, level)] = p
			}
		}
	}
	return values
}

// simulate returns a table of counts, and the options that fit the observer's own model to it.
func (o observer) simulate(t testing.TB, participants, trials int, seed uint64) (*table.Table, fit.Options) {
	random := rand.New(rand.NewPCG(seed, 0))
	label := func(level int) string { return strings.Replace(fmt.Sprint(level), "-1", "none", 1) }
	var text strings.Builder
	text.WriteString("who,a,v,said,n\n")
	for who := range participants {
		for a := -1; a < len(o.supports[0]); a++ {
			for v := -1; v < len(o.supports[1]); v++ {
				if a < 0 && v < 0 || o.crossed && min(a, v) < 0 {
					continue
				}
				p := o.probabilities(a, v)
				counts := make([]int, len(p))
				for range trials {
					r := 0
					for u := random.Float64(); r < len(p)-1 && u >= p[r]; r++ {
						u -= p[r]
					}
					counts[r]++
				}
				for r, n := range counts {
					fmt.Fprintf(&text, "%d,%s,%s,r%d,%d\n", who, label(a), label(v), r, n)
				}
			}
		}
	}
	options := fit.Options{Factors: []string{"a", "v"}, Response: "said", Count: "n", By: "who", Models: []fit.Model{o.model}, Lapse: o.lapse > 0}
	if !o.crossed {
		options.Absent = "none"
	}
	return parse(t, text.String()), options
}

func parse(t testing.TB, text string) *table.Table {
	t.Helper()
	data, err := table.Read(t.Context(), strings.NewReader(text), "data.csv", table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func responses(t testing.TB, data *table.Table, options fit.Options) *fit.Result {
	t.Helper()
	result, err := fit.Responses(t.Context(), data, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func within(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.8g, want %.8g ± %.2g", what, got, want, tolerance)
	}
}

func warned(t *testing.T, result *fit.Result, want string) {
	t.Helper()
	if all := strings.Join(result.Warnings, "\n"); !strings.Contains(all, want) {
		t.Errorf("no warning has %q:\n%s", want, all)
	}
}

// BenchmarkResponses fits every default model, with intervals, to 100 participants.
func BenchmarkResponses(b *testing.B) {
	for _, c := range []struct {
		name string
		observer
	}{
		{"moderate", observer{model: fit.FLMP, supports: moderate}},
		{"ceiling", observer{model: fit.FLMP, supports: ceiling}},
		{"lapse", observer{model: fit.FLMP, supports: ceiling, lapse: 0.04}},
	} {
		b.Run(c.name, func(b *testing.B) {
			data, options := c.simulate(b, 100, 24, 1)
			options.Models = nil
			b.ReportAllocs()
			for b.Loop() {
				responses(b, data, options)
			}
		})
	}
}
