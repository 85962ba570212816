package inference

import (
	"math"
	"testing"
)

// Two units with weight 4 and biases -2 have the equilibrium 1, e⁻², e⁻², 1, over its sum.
func TestEveryRouteGivesTheSameEquilibrium(t *testing.T) {
	w := unwired(0, 0)
	w.balance(0, 1, 4)
	agree := 0.5 / (1 + math.Exp(-2))
	want := []float64{agree, 0.5 - agree, 0.5 - agree, agree}
	library, err := w.joint(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	followed := w.certainly(0)
	for range 1000 {
		followed = w.dynamics(1).cycle(followed)
	}
	for name, got := range map[string][]float64{"by hand": w.equilibrium(1), "library": library, "followed": followed} {
		if !(largestGap(got, want) < exactly) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestACyclePicksUnitsWithReplacement(t *testing.T) {
	w := unwired(0, 0)
	// A unit is missed by both updates a quarter of the time, and is otherwise on half the time.
	if on := chance(w.dynamics(1).cycle(w.certainly(0)), 1, 0); math.Abs(on-0.375) > exactly {
		t.Errorf("a unit is on with chance %g after one cycle, want 0.375", on)
	}
}

func TestACorrectionCanFailEitherWay(t *testing.T) {
	right, wrong, broken := []float64{0.2, 0.8}, []float64{0.5, 0.5}, []float64{math.NaN(), 0.8}
	for name, c := range map[string]struct {
		printed, corrected []float64
		holds              bool
	}{
		"mended":         {wrong, right, true},
		"never wrong":    {right, right, false},
		"still wrong":    {wrong, wrong, false},
		"not a number":   {wrong, broken, false},
		"nothing to fix": {broken, right, false},
	} {
		if correctedUnit(right, c.printed, c.corrected).Holds != c.holds || correctedStates(1, "", right, c.printed, c.corrected).Holds != c.holds {
			t.Errorf("%s: want holds to be %v", name, c.holds)
		}
	}
}
