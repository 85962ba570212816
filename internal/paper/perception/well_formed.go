package perception

import (
	"context"
	"fmt"
	"slices"

	"settle.example/settle/internal/paper/claim"
	"settle.example/settle/internal/plot"
)

const mostlyIllFormed = 0.5

var wellFormed = claim.Claim{
	Name: "well-formed", Kind: claim.Correction, Section: section, Equation: "Eq 18 to 22",
	Title: "Inhibition alone does not keep one unit on in each pool",
	Paper: "With enough inhibition g, the only states that count have one word on, and one letter in each position.",
	Method: "Every bias and weight is a log probability, so it is negative, and a unit adds to the goodness by turning off. " +
		"We enumerate the network of " + toyWorld + ". On the left, more inhibition changes little, since it forbids two units but not none. " +
		"On the right, each pool's biases share an offset, which is chosen with g to meet a bound on ill-formed states.",
	Criterion: fmt.Sprintf("With no offset, ill-formed states have over %g of the probability at every g up to 50. "+
		"With it, on all 81 displays, they stay under each bound, and the well-formed states are within %g of the posterior.", mostlyIllFormed, rounding),
	Command: "settle read 'WOR[KR]' --model boltzmann",
	Run:     runWellFormed,
}

func runWellFormed(ctx context.Context, _ claim.Setting) (*claim.Outcome, error) {
	printed, corrected := plot.Layer{Name: "The word AB is shown"}, plot.Layer{Name: "The worst of 81 displays"}
	for _, g := range []float64{0.5, 1, 2, 5, 10, 20, 50} {
		_, illFormed, err := wiring{wordInhibition: g, letterInhibition: g}.equilibrium(ctx, showsAB)
		if err != nil {
			return nil, err
		}
		printed.Add(g, illFormed)
	}
	bounded, furthest := true, 0.0
	for _, bound := range []float64{0.1, 0.01, 0.001} {
		s, err := safe(bound).survey(ctx)
		if err != nil {
			return nil, err
		}
		corrected.Add(bound, slices.Max(s.illFormed))
		bounded, furthest = bounded && slices.Max(s.illFormed) < bound, max(furthest, slices.Max(s.distances))
	}
	return &claim.Outcome{
		Holds: slices.Min(printed.Y) > mostlyIllFormed && bounded && furthest < rounding,
		Measured: fmt.Sprintf("As printed, with g = −50, ill-formed states have %.0f%% of the probability. With offsets for the bounds 0.1, 0.01 and 0.001 "+
			"they have at most %.4f, %.5f and %.6f, and the well-formed states are within %.0e of the posterior.",
			100*printed.Y[len(printed.Y)-1], corrected.Y[0], corrected.Y[1], corrected.Y[2], furthest),
		Charts: []plot.Chart{{
			Title: "As printed: inhibition alone", Layers: []plot.Layer{printed},
			X: plot.Axis{Label: "inhibition, −g", Log: true}, Y: plot.Axis{Label: "ill-formed share", To: 1},
		}, {
			Title: "Corrected: below the diagonal, the bound is kept", Layers: []plot.Layer{corrected}, Diagonal: true,
			X: plot.Axis{Label: "bound asked for", Log: true}, Y: plot.Axis{Label: "ill-formed share", Log: true},
		}},
	}, nil
}
