package audit_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"settle.example/settle/audit"
	"settle.example/settle/model"
)

// With 300 examples of a cue that is right 60% of the time, about one training set
// in 80 gets a case backwards, so 50 of them often agree.
func TestAgreementIsNotExactness(t *testing.T) {
	world := cueWorld(t, 0.6)
	truth := audited(t, world, audit.Options{Examples: 300, Repeats: 3000}).Steps[estimation].Accuracy
	agreed := 0
	for seed := range uint64(20) {
		r := audited(t, world, audit.Options{Examples: 300, Seed: seed + 1, Maximize: true})
		if s := r.Steps[estimation]; s.Cost.Accuracy == 0 {
			agreed++
			near(t, "accuracy", s.Accuracy, truth, s.Error)
			near(t, "cost", 0, 0.6-truth, s.Cost.Error)
			near(t, "gap", r.Gap.Accuracy, 0.6-truth, r.Gap.Error)
		}
		if r.Steps[structure].Error+r.Steps[settling].Cost.Error+r.Steps[policy].Cost.Error != 0 {
			t.Errorf("what is exact has an error: %+v", r.Steps)
		}
	}
	if agreed == 0 {
		t.Error("the repeats never agreed")
	}
}

func TestUnseenCasesHaveAnError(t *testing.T) {
	world := built(t, func(b *model.Builder) {
		twoStates(b, "h", "a")
		b.Factor([]string{"h", "a"}, 0.0005, 0.999, 0.0005, 0) // The cue is nearly always there, and then decides.
	})
	for seed := range uint64(5) {
		s := audited(t, world, audit.Options{Model: world, Trials: 100, Seed: seed}).Steps[ideal]
		near(t, "ideal accuracy", s.Accuracy, 0.9995, s.Error)
	}
}

func TestUndefinedCostIsNull(t *testing.T) {
	r := audited(t, cueWorld(t, 0.8), audit.Options{Model: cueWorld(t, 1)})
	text, err := json.Marshal(r.Steps[policy].Cost)
	if err != nil || !strings.HasSuffix(string(text), `"log_loss":null,"log_loss_error":null}`) {
		t.Errorf("%v: %s", err, text)
	}
}

// Counts of n draws cost about 1/2n nats. Other training sets than the step's would differ by far more.
func TestSpeedCurveTendsToItsStep(t *testing.T) {
	r := audited(t, cueWorld(t, 0.8, 0.7), audit.Options{Examples: 10, Curves: true})
	end := r.SpeedCurve[len(r.SpeedCurve)-1]
	near(t, "log loss at the end", end.LogLoss, r.Steps[estimation].LogLoss, 1/float64(end.Sweeps))
	if math.Abs(end.LogLossError/r.Steps[estimation].LogLossError-1) > 0.02 {
		t.Errorf("the curve ends at %+v, and the step is %+v", end, r.Steps[estimation].Score)
	}
}

func TestConvergedRepeatsHaveNoError(t *testing.T) {
	r := audited(t, cueWorld(t, 0.8), audit.Options{Learner: "backprop", Repeats: 2})
	if s := r.Steps[structure]; s.Error != 0 || s.Cost.Error != 0 {
		t.Errorf("%+v", s)
	}
}
