package inference

import (
	"context"
	"fmt"

	"settle.example/settle/internal/paper/claim"
	"settle.example/settle/internal/plot"
)

var coldTrap = claim.Claim{
	Name: "cold-trap", Kind: claim.Statement, Section: aScene, Equation: "Eq 17",
	Title: "A cold network is very slow to reach equilibrium",
	Paper: "The lower the temperature, the less likely a network is to escape a local maximum in a given time, so equilibrium is very hard to reach when it is cold.",
	Method: trapText + fmt.Sprintf("It starts with all off, and the probability of each state is followed exactly until only %g is misplaced. ", arrived) +
		"The way out leads through states of goodness −3, so the wait should grow about as exp(3/T): a straight line in the figure.",
	Criterion: fmt.Sprintf("It arrives at every temperature, later at each colder one, and at T = %g takes over %d times as long as at 1.", trapCold, trapSlowing),
	Command:   "settle infer cube --updates pool --temperature 0.1 --sweeps 1000",
	Run:       runColdTrap,
}

// exp(3/T) grows about 1,100 times between the two temperatures.
const trapCold, trapSlowing = 0.3, 100

func runColdTrap(ctx context.Context, _ claim.Setting) (*claim.Outcome, error) {
	const most = 1_000_000
	var waits plot.Layer
	for _, t := range []float64{2, 1, 0.7, 0.5, 0.4, 0.35, trapCold} {
		course, err := trap().approach(ctx, allOff, t, most)
		if err != nil {
			return nil, err
		}
		waits.Add(1/t, float64(len(course)-1))
	}
	warm, cold := waits.Y[1], waits.Y[len(waits.Y)-1]
	return &claim.Outcome{
		Measured: fmt.Sprintf("Equilibrium takes %.0f cycles at T = 1, and %.0f at T = %g: %.0f times as long.", warm, cold, trapCold, cold/warm),
		Holds:    rising(waits.Y) && cold < most && cold > trapSlowing*warm,
		Charts: []plot.Chart{{
			Title: "Time to equilibrium, from a local maximum",
			X:     plot.Axis{Label: "coldness, 1/T"}, Y: plot.Axis{Label: "cycles", Log: true},
			Layers: []plot.Layer{waits},
		}},
	}, nil
}
