package audit_test

import (
	"math"
	"testing"

	"settle.example/settle/audit"
	"settle.example/settle/model"
)

// The places of the steps.
const (
	ideal = iota
	structure
	estimation
	settling
	policy
)

func built(t testing.TB, fill func(b *model.Builder)) *model.Model {
	t.Helper()
	b := model.NewBuilder("world")
	fill(b)
	m, err := b.Build()
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func twoStates(b *model.Builder, names ...string) {
	for _, name := range names {
		b.Variable(name, "no", "yes")
	}
}

// cueWorld has an even hypothesis h, and cues a, b, ... that agree with it as often as given.
func cueWorld(t testing.TB, validities ...float64) *model.Model {
	return built(t, func(b *model.Builder) {
		twoStates(b, "h")
		b.Table("h", nil, 0.5, 0.5)
		for i, v := range validities {
			name := string(rune('a' + i))
			twoStates(b, name)
			b.Table(name, []string{"h"}, v, 1-v, 1-v, v)
		}
	})
}

func xorWorld(t testing.TB) *model.Model {
	return built(t, func(b *model.Builder) {
		twoStates(b, "a", "b", "h")
		b.Table("a", nil, 0.5, 0.5)
		b.Table("b", nil, 0.5, 0.5)
		b.Table("h", []string{"a", "b"}, 1, 0, 0, 1, 0, 1, 1, 0)
	})
}

// loopWorld is undirected, with three answers, a forbidden pair and a variable that is not observed.
func loopWorld(t testing.TB) *model.Model {
	return built(t, func(b *model.Builder) {
		twoStates(b, "a", "b", "z")
		b.Variable("h", "x", "y", "w")
		b.Factor([]string{"a", "h"}, 5, 1, 2, 1, 4, 0)
		b.Factor([]string{"b", "h"}, 1, 2, 6, 3, 1, 1)
		b.Factor([]string{"a", "z"}, 4, 1, 1, 4)
		b.Factor([]string{"z", "b", "h"}, 3, 1, 1, 1, 2, 1, 1, 1, 5, 4, 1, 2)
	})
}

// audited runs an audit about h, and checks what must hold of every result.
func audited(t testing.TB, world *model.Model, o audit.Options) *audit.Result {
	t.Helper()
	if o.Ask == "" {
		o.Ask = "h"
	}
	r, err := audit.Run(t.Context(), world, o)
	if err != nil {
		t.Fatal(err)
	}
	var sum audit.Score
	for i, s := range r.Steps {
		if want := []string{"ideal", "structure", "estimation", "settling", "policy"}[i]; s.Name != want {
			t.Fatalf("step %d is %q, not %q", i, s.Name, want)
		}
		undefined := i > 0 && !s.Skipped && math.IsInf(s.LogLoss, 0) && math.IsInf(r.Steps[i-1].LogLoss, 0)
		if math.IsNaN(s.Accuracy+s.Error+s.LogLoss+s.LogLossError) || math.IsNaN(s.Cost.Accuracy+s.Cost.Error) || math.IsNaN(s.Cost.LogLoss) != undefined || math.IsNaN(s.Cost.LogLossError) != undefined {
			t.Fatalf("NaN in %+v", s)
		}
		sum.Accuracy += s.Cost.Accuracy
		sum.LogLoss += s.Cost.LogLoss
	}
	near(t, "sum of accuracy costs", sum.Accuracy, r.Gap.Accuracy, 1e-14)
	if !math.IsInf(sum.LogLoss, 0) && !math.IsNaN(sum.LogLoss) {
		near(t, "sum of log loss costs", sum.LogLoss, r.Gap.LogLoss, 1e-12)
	}
	return r
}

func near(t testing.TB, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s is %v, want %v within %v", what, got, want, within)
	}
}

// agrees allows a simulated score about four standard errors, or more where repeats are few.
func agrees(t testing.TB, what string, got, want audit.Score) {
	t.Helper()
	near(t, what+" accuracy", got.Accuracy, want.Accuracy, 2*math.Hypot(got.Error, want.Error)+1e-9)
	near(t, what+" log loss", got.LogLoss, want.LogLoss, 2*math.Hypot(got.LogLossError, want.LogLossError)+1e-9)
}

// counting scores a belief of yes/of in an answer that is right with probability p.
func counting(p, yes, of float64) audit.Score {
	s := audit.Score{Accuracy: 0.5, LogLoss: -p*math.Log(yes/of) - (1-p)*math.Log(1-yes/of)}
	if 2*yes > of {
		s.Accuracy = p
	} else if 2*yes < of {
		s.Accuracy = 1 - p
	}
	return s
}

func accumulate(sum *audit.Score, weight float64, s audit.Score) {
	sum.Accuracy += weight * s.Accuracy
	sum.LogLoss += weight * s.LogLoss
}
