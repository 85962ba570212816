package inference

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"settle.example/settle/internal/paper/claim"
	"settle.example/settle/internal/plot"
)

var policies = claim.Claim{
	Name: "policies", Kind: claim.Statement, Section: aPool, Equation: "Eq 13",
	Title: "A pool's temperature runs from guessing, through matching, to the best choice",
	Paper: "Softmax chooses at random when the temperature is very high, matches probabilities at 1, " +
		"and near 0 picks the largest net input, which maximises the chance of being right.",
	Method: "A pool names the character in the example ascii. Its chance of being right is summed exactly over all 128 patterns of bits, at each temperature. " +
		"The dashed lines are the three policies, worked out from the exact posteriors alone.",
	Criterion: fmt.Sprintf("Accuracy rises with every cooling. It is within %g of guessing at T = %g, of matching at 1, and of the best choice at %g.", policyError, hottest, coldest),
	Command:   "settle sample ascii -e bit3=1 -e bit7=1 -q character --temperature 0.5",
	Run:       runPolicies,
}

const hottest, coldest, policyError = 1000.0, 0.01, 0.001

func runPolicies(ctx context.Context, _ claim.Setting) (*claim.Outcome, error) {
	all, err := receptions(ctx)
	if err != nil {
		return nil, err
	}
	accuracy := func(temperature float64) (right float64) {
		for _, r := range all {
			right += r.chance * floats.Dot(softmax(r.nets, temperature), r.posterior)
		}
		return right
	}
	guess, match, best := 1/float64(len(all[0].nets)), 0.0, 0.0
	for _, r := range all {
		match += r.chance * floats.Dot(r.posterior, r.posterior)
		best += r.chance * slices.Max(r.posterior)
	}
	var line plot.Layer
	for _, t := range []float64{hottest, 300, 100, 30, 10, 5, 3, 2, 1.4, 1, 0.7, 0.5, 0.3, 0.1, 0.03, coldest} {
		line.Add(t, accuracy(t))
	}
	got := []float64{accuracy(hottest), accuracy(1), accuracy(coldest)}
	miss := largestGap(got, []float64{guess, match, best})
	return &claim.Outcome{
		Measured: fmt.Sprintf("The pool is right %.1f%% of the time when hot, %.1f%% at T = 1 and %.1f%% when cold: within %.1g of the three policies.",
			100*got[0], 100*got[1], 100*got[2], miss),
		Holds: rising(line.Y) && miss < policyError,
		Charts: []plot.Chart{{
			Title: "Naming a character from seven noisy bits",
			X:     plot.Axis{Label: "temperature", Log: true, From: coldest, To: 4 * hottest}, Y: plot.Axis{Label: "chance of being right", To: 0.8},
			Layers: []plot.Layer{line},
			Levels: []plot.Mark{{Name: "guessing", At: guess}, {Name: "matching", At: match}, {Name: "the best choice", At: best}},
		}},
	}, nil
}
