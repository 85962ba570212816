package perception

import (
	"testing"

	"gonum.org/v1/gonum/floats"
)

// The expected values come from a separate enumeration of the same world.
func TestToyNetwork(t *testing.T) {
	for _, c := range []struct {
		shown   display
		printed bool
		want    []float64
	}{
		{blank, false, toyPriors},
		{blank, true, []float64{0.766, 0.225, 0.009}},
		{showsBC, false, []float64{0.065, 0.073, 0.862}},
		{showsBC, true, []float64{0.233, 0.299, 0.468}},
	} {
		w := safe(toyBound)
		w.letterPrior = c.printed
		joint, illFormed, err := w.equilibrium(t.Context(), c.shown)
		if err != nil {
			t.Fatal(err)
		}
		if got := byWord(joint); !floats.EqualApprox(got, c.want, 0.001) || illFormed < 0 || illFormed > 0.1 {
			t.Errorf("%+v: got %v, with %v ill formed", c, got, illFormed)
		}
	}
}
