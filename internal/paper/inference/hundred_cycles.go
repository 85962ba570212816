package inference

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"settle.example/settle/internal/paper/claim"
	"settle.example/settle/internal/plot"
)

var hundredCycles = claim.Claim{
	Name: "hundred-cycles", Kind: claim.Finding, Section: aScene,
	Title: "Do small networks reach equilibrium in well under 100 cycles?",
	Paper: "In a couple of particular problems, equilibrium tended to come in “well under 100 cycles”, where a cycle updates each unit once on average.",
	Method: fmt.Sprintf("Each network starts in a random state, at T = 1. The probability of every state is followed exactly, until only %g of it is misplaced, or for %d cycles. ", arrived, mostCycles) +
		fmt.Sprintf("We try two built-in examples, and %d random networks of %d units at each of several strengths of weight. A weight of 4 is a contingency of about 55.", timedNetworks, timedUnits),
	Command: "settle infer cube --updates pool --sweeps 100",
	Run:     runHundredCycles,
}

const timedNetworks, timedUnits, mostCycles = 11, 8, 1000

func runHundredCycles(ctx context.Context, s claim.Setting) (*claim.Outcome, error) {
	r := random(s)
	wait := func(w wiring) ([]float64, error) { return w.approach(ctx, r.IntN(1<<len(w.bias)), 1, mostCycles) }
	var courses []plot.Layer
	for _, name := range []string{"holmes", "cube"} {
		_, w, err := example(name)
		if err != nil {
			return nil, err
		}
		course, err := wait(w)
		if err != nil {
			return nil, err
		}
		courses = append(courses, plot.Layer{Name: name, Style: plot.Smooth, Y: course})
	}
	each, median := plot.Layer{Name: "each network", Style: plot.Points}, plot.Layer{Name: "median"}
	var strengths, quick []string
	for _, strength := range []float64{1, 2, 4, 6, 8, 12} {
		var cycles []float64
		for range timedNetworks {
			course, err := wait(tangle(r, timedUnits, strength))
			if err != nil {
				return nil, err
			}
			cycles = append(cycles, float64(len(course)-1))
			each.Add(strength, float64(len(course)-1))
		}
		slices.Sort(cycles)
		median.Add(strength, cycles[timedNetworks/2])
		strengths = append(strengths, fmt.Sprint(strength))
		quick = append(quick, fmt.Sprint(floats.Count(func(c float64) bool { return c < 100 }, cycles)))
	}
	return &claim.Outcome{
		Measured: fmt.Sprintf("The example holmes took %d cycles, and the Necker cube %d. With weights of up to %s, the numbers of random networks that took under 100 were %s, out of %d.",
			len(courses[0].Y)-1, len(courses[1].Y)-1, listed(strengths), listed(quick), timedNetworks),
		Charts: []plot.Chart{{
			Title: "Two examples: probability on the wrong states", X: plot.Axis{Label: "cycle", To: 100}, Y: plot.Axis{Label: "misplaced", Log: true},
			Layers: courses, Levels: []plot.Mark{{Name: "equilibrium", At: arrived}},
		}, {
			Title: fmt.Sprintf("Random networks: time to equilibrium, cut off at %d", mostCycles), X: plot.Axis{Label: "strength of the weights"},
			Y:      plot.Axis{Label: "cycles", Log: true},
			Layers: []plot.Layer{each, median}, Levels: []plot.Mark{{Name: "100 cycles", At: 100}},
		}},
	}, nil
}

func listed(items []string) string {
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
