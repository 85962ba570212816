package inference

import (
	"context"
	"fmt"

	"settle.example/settle/internal/paper/claim"
	"settle.example/settle/internal/plot"
	"settle.example/settle/network"
)

var gradient = claim.Claim{
	Name: "gradient", Kind: claim.Statement, Section: aScene, Equation: "Eq 16",
	Title: "A unit's net input is the slope of the goodness",
	Paper: "The derivative of the whole network's goodness with respect to one activation is that unit's net input, which the unit can compute locally.",
	Method: fmt.Sprintf("Goodness is linear in any one activation, so its derivative is the change when that unit goes from 0 to 1. In a random network of %d units, ", gradientUnits) +
		"the library scores each state with each unit off and on. The change is compared with the net input.",
	Criterion: fmt.Sprintf("Every change is within %g of the net input.", exactly),
	Command:   "settle best cube --method hopfield",
	Run:       runGradient,
}

const gradientUnits = 6

func runGradient(_ context.Context, s claim.Setting) (*claim.Outcome, error) {
	w := tangle(random(s), gradientUnits, 2)
	m, err := w.model()
	if err != nil {
		return nil, err
	}
	n, err := network.Compile(m)
	if err != nil {
		return nil, err
	}
	g := make([]float64, 1<<gradientUnits)
	for state := range g {
		named := map[string]string{}
		for i, v := range m.Variables() {
			named[v.Name] = v.States[state>>i&1]
		}
		if g[state], err = n.Goodness(named); err != nil {
			return nil, err
		}
	}
	flips := plot.Layer{Style: plot.Points}
	for state := range g {
		for i := range gradientUnits {
			if bit(state, i) == 0 {
				flips.Add(w.net(state, i), g[state|1<<i]-g[state])
			}
		}
	}
	miss := largestGap(flips.X, flips.Y)
	return &claim.Outcome{
		Measured: fmt.Sprintf("In all %d ways of turning one unit on, the goodness changes by the net input, to within %.1g.", len(flips.X), miss),
		Holds:    miss < exactly,
		Charts: []plot.Chart{{
			Title: "Turning one unit on",
			X:     plot.Axis{Label: "its net input"}, Y: plot.Axis{Label: "change in goodness"},
			Layers: []plot.Layer{flips}, Diagonal: true,
		}},
	}, nil
}
