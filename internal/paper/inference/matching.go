package inference

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"settle.example/settle"
	"settle.example/settle/exact"
	"settle.example/settle/internal/paper/claim"
	"settle.example/settle/internal/plot"
)

var matching = claim.Claim{
	Name: "matching", Kind: claim.Statement, Section: aUnit, Equation: "Eq 10",
	Title: "A stochastic unit matches, and a threshold unit maximises",
	Paper: "A unit that turns on with its logistic probability asserts a hypothesis as often as it is true. " +
		"That is not optimal: to be right most often, it should turn on whenever its net input is above 0.",
	Method: threeCluesText + fmt.Sprintf("The stochastic unit answers each of the eight patterns %d times. ", matchingTrials) +
		"The threshold unit is set against all 256 ways of giving each pattern a fixed answer. " +
		"Matching costs most where the posterior is near 0.25 or 0.75.",
	Criterion: fmt.Sprintf("The stochastic unit is on within %g of the posterior, and is right less often than the threshold unit, which no rule beats.", matchingError),
	Command:   "settle sample holmes -e scarf=yes -q stranger -n 20",
	Run:       runMatching,
}

// By Hoeffding's bound, one of the eight shares strays this far twice in a million runs.
const matchingTrials, matchingError = 20_000, 0.02

func runMatching(ctx context.Context, s claim.Setting) (*claim.Outcome, error) {
	cases, truth, err := threeClues.cases(ctx)
	if err != nil {
		return nil, err
	}
	var often, stochastic, threshold []float64 // How often each pattern occurs, and each unit is on under it.
	for pattern, m := range cases {
		r, err := exact.Infer(ctx, m, exact.Options{})
		if err != nil {
			return nil, err
		}
		answers, err := settle.Sample(ctx, m, settle.SampleOptions{
			Rows: matchingTrials, Query: []string{"h"}, Seed: s.Seed<<3 + uint64(pattern), Threads: s.Threads, Timeout: -1,
		})
		if err != nil {
			return nil, err
		}
		often, stochastic = append(often, math.Exp(r.LogEvidence)), append(stochastic, shares(m, answers, answers.Len())[1])
		threshold = append(threshold, max(0, math.Copysign(1, threeClues.net(pattern))))
	}
	right := func(on []float64) []float64 {
		chances := make([]float64, len(truth))
		for pattern, p := range truth {
			chances[pattern] = on[pattern]*p + (1-on[pattern])*(1-p)
		}
		return chances
	}
	bestRule := 0.0
	for rule := range 1 << len(truth) {
		on := make([]float64, len(truth))
		for pattern := range on {
			on[pattern] = bit(rule, pattern)
		}
		bestRule = max(bestRule, floats.Dot(often, right(on)))
	}
	miss, matched, maximised := largestGap(stochastic, truth), floats.Dot(often, right(stochastic)), floats.Dot(often, right(threshold))
	dots := func(name string, y []float64) plot.Layer {
		return plot.Layer{Name: name, Style: plot.Points, X: truth, Y: y}
	}
	x := plot.Axis{Label: "posterior p", To: 1}
	return &claim.Outcome{
		Measured: fmt.Sprintf("The stochastic unit is on within %.3f of the posterior, and is right %.1f%% of the time. "+
			"The threshold unit scores %.1f%%, and the best of all rules %.1f%%.", miss, 100*matched, 100*maximised, 100*bestRule),
		Holds: miss < matchingError && matched < maximised && maximised > bestRule-exactly,
		Charts: []plot.Chart{{
			Title: "How often each unit says yes", X: x, Y: plot.Axis{Label: "share of trials on"}, Diagonal: true,
			Layers: []plot.Layer{dots("stochastic", stochastic), dots("threshold", threshold)},
		}, {
			Title: "How often it is right", X: x, Y: plot.Axis{Label: "chance of being right"},
			Layers: []plot.Layer{
				dots("stochastic", right(stochastic)), dots("threshold", right(threshold)),
				curve("p² + (1 − p)²", 0, 1, func(p float64) float64 { return p*p + (1-p)*(1-p) }),
				curve("max(p, 1 − p)", 0, 1, func(p float64) float64 { return max(p, 1-p) }),
			},
		}},
	}, nil
}
