package inference

import (
	"context"
	"fmt"
	"slices"

	"settle.example/settle/internal/paper/claim"
	"settle.example/settle/internal/plot"
)

var annealing = claim.Claim{
	Name: "annealing", Kind: claim.Statement, Section: aScene, Equation: "Eq 17",
	Title: "Annealing finds the best state, but is never sure to",
	Paper: "Starting hot and cooling gradually often finds the best state, but only an infinite time could guarantee it.",
	Method: trapText + fmt.Sprintf("From a random state it is cooled evenly from T = %g to %g, or held at either for as long. ", annealFrom, annealTo) +
		"The probability of each state is followed exactly. Held warm it keeps leaving the best state, and held cold it stays wherever it first lands.",
	Criterion: fmt.Sprintf("Slower cooling always does better. The slowest finds the best state with a chance above %g, which neither fixed temperature does, yet fails with a chance above %g.", annealSure, annealDoubt),
	Command:   "settle best cube --method anneal --schedule 2,0.5,0.1 --sweeps 40",
	Run:       runAnnealing,
}

const annealFrom, annealTo, annealSure, annealDoubt = 1.5, 0.1, 0.95, 1e-6

func runAnnealing(ctx context.Context, _ claim.Setting) (*claim.Outcome, error) {
	w := trap()
	success := func(from, to float64, cycles int) float64 {
		p := slices.Repeat([]float64{1.0 / 16}, 16)
		for c := range cycles {
			p = w.dynamics(from + (to-from)*float64(c)/float64(cycles-1)).cycle(p)
		}
		return p[allOn]
	}
	cooled, warm, cold := plot.Layer{Name: "annealed"}, plot.Layer{Name: "held warm"}, plot.Layer{Name: "held cold"}
	var failures plot.Layer
	for _, cycles := range []int{10, 30, 100, 300, 1000, 3000, 10_000} {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		x, p := float64(cycles), success(annealFrom, annealTo, cycles)
		cooled.Add(x, p)
		failures.Add(x, 1-p)
		warm.Add(x, success(annealFrom, annealFrom, cycles))
		cold.Add(x, success(annealTo, annealTo, cycles))
	}
	last, x := len(cooled.Y)-1, plot.Axis{Label: "cycles", Log: true}
	return &claim.Outcome{
		Measured: fmt.Sprintf("Cooling over %.0f cycles ends in the best state with chance %.2f, and over %.0f with %.4f. Held warm for as long the chance is %.2f, and held cold %.2f.",
			cooled.X[0], cooled.Y[0], cooled.X[last], cooled.Y[last], warm.Y[last], cold.Y[last]),
		Holds: rising(cooled.Y) && cooled.Y[last] > annealSure && max(warm.Y[last], cold.Y[last]) < annealSure && failures.Y[last] > annealDoubt,
		Charts: []plot.Chart{
			{Title: "Ending in the best state", X: x, Y: plot.Axis{Label: "probability", To: 1}, Layers: []plot.Layer{cooled, warm, cold}},
			{Title: "Annealing's failures dwindle slowly", X: x, Y: plot.Axis{Label: "probability", Log: true}, Layers: []plot.Layer{failures}},
		},
	}, nil
}
