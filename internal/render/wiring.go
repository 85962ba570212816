package render

import (
	"iter"
	"math"
	"strconv"
	"strings"

	"settle.example/settle"
	"settle.example/settle/internal/num"
	"settle.example/settle/network"
)

// Wiring reports a network's biases and weights, and what each means.
type Wiring struct {
	*network.Network
	Run settle.Run[any]
}

var _ Report = Wiring{}

// term is one part of the goodness (Eq 15), added when all of its units are on.
type term struct {
	kind    string // "bias", "weight" or "input".
	units   []network.Unit
	value   float64
	meaning string
}

func (r Wiring) terms() iter.Seq[term] {
	return func(yield func(term) bool) {
		units := r.Units()
		unitsInPool := map[string]int{}
		for _, unit := range units {
			unitsInPool[unit.Pool]++
		}
		for _, unit := range units {
			if !yield(term{"bias", []network.Unit{unit}, unit.Bias, biasMeaning(unit, unitsInPool[unit.Pool] == 1)}) {
				return
			}
		}
		for w := range r.Weights() {
			if !yield(term{"weight", w.Units, w.Value, weightMeaning(w)}) {
				return
			}
		}
		for _, input := range r.Inputs() {
			if !yield(term{"input", input.Units, input.Value, weightMeaning(input)}) {
				return
			}
		}
	}
}

func biasMeaning(unit network.Unit, logistic bool) string {
	switch {
	case math.IsInf(unit.Bias, -1):
		return "never on"
	case logistic:
		return "odds of " + factor(unit.Bias) + " with no input"
	default:
		return "strength of " + factor(unit.Bias) + " in its pool, with no input"
	}
}

func weightMeaning(w network.Weight) string {
	switch {
	case math.IsInf(w.Value, -1) && len(w.Units) == 1:
		return "never on"
	case math.IsInf(w.Value, -1):
		return "never on together"
	case len(w.Units) == 1:
		return "multiplies its odds by " + factor(w.Value)
	case len(w.Units) == 2:
		return "each multiplies the other's odds by " + factor(w.Value)
	default:
		return "the rest together multiply each one's odds by " + factor(w.Value)
	}
}

func (t term) label() string {
	names := make([]string, len(t.units))
	for i, unit := range t.units {
		names[i] = unit.Pool + "=" + unit.State
	}
	return strings.Join(names, " & ")
}

// Text writes a table of biases, and one of weights.
func (r Wiring) Text(p *Page) {
	rows := map[string][][]string{}
	for t := range r.terms() {
		rows[t.kind] = append(rows[t.kind], []string{t.label(), Fixed(t.value, 4), t.meaning})
	}
	p.Line("%s: %s, %s", r.Model().Name(), Count(len(rows["bias"]), "unit"), Count(len(rows["weight"]), "weight"))
	for _, kind := range [][2]string{{"bias", "unit"}, {"weight", "units"}, {"input", "unit"}} {
		if len(rows[kind[0]]) > 0 {
			p.Line("")
			p.Table([]Column{{kind[1], false}, {kind[0], true}, {"meaning", false}}, rows[kind[0]])
		}
	}
	p.Line("")
	p.Line("A unit's net input is its bias plus its weights to the units that are on.")
	p.Line("Between a hypothesis and its evidence, the weight is the log contingency, and the")
	p.Line("hypothesis's bias is its log prior corrected for absent evidence (Eq 6 to 13).")
	p.Line("A state's goodness is %s plus the biases and weights that it turns on (Eq 15).", Fixed(r.Constant(), 4))
}

// Rows yields the constant, then a row for each bias and weight.
func (r Wiring) Rows() iter.Seq[[]any] {
	return func(yield func([]any) bool) {
		if !yield([]any{"kind", "units", "value", "meaning"}) || !yield([]any{"constant", nil, r.Constant(), "added to the goodness of every state"}) {
			return
		}
		for t := range r.terms() {
			if !yield([]any{t.kind, t.label(), t.value, t.meaning}) {
				return
			}
		}
	}
}

// Value lists the same terms. One that forbids its units has the value null.
func (r Wiring) Value() any {
	type unit struct {
		Pool  string `json:"pool"`
		State string `json:"state"`
	}
	type entry struct {
		Units   []unit   `json:"units"`
		Value   *float64 `json:"value"`
		Meaning string   `json:"meaning"`
	}
	entries := map[string][]entry{"bias": {}, "weight": {}}
	for t := range r.terms() {
		e := entry{Value: finite(t.value), Meaning: t.meaning}
		for _, u := range t.units {
			e.Units = append(e.Units, unit{u.Pool, u.State})
		}
		entries[t.kind] = append(entries[t.kind], e)
	}
	return struct {
		Model    string          `json:"model"`
		Constant *float64        `json:"constant"`
		Biases   []entry         `json:"biases"`
		Weights  []entry         `json:"weights"`
		Inputs   []entry         `json:"inputs,omitempty"`
		Run      settle.Run[any] `json:"run"`
	}{r.Model().Name(), finite(r.Constant()), entries["bias"], entries["weight"], entries["input"], r.Run}
}

// factor writes the multiplier that a log weight stands for.
func factor(weight float64) string {
	if math.Abs(weight) > 20 {
		return "exp(" + strconv.FormatFloat(weight, 'g', 4, 64) + ")"
	}
	return strconv.FormatFloat(num.Exp(weight), 'g', 4, 64)
}

// finite returns what JSON writes as a number, or as null if x is not finite.
func finite(x float64) *float64 {
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return nil
	}
	return &x
}
