package inference

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"settle.example/settle"
	"settle.example/settle/exact"
	"settle.example/settle/internal/paper/claim"
	"settle.example/settle/internal/plot"
)

var anySchedule = claim.Claim{
	Name: "any-schedule", Kind: claim.Finding, Section: aScene,
	Title: "Is there a schedule for any problem?",
	Paper: "No really good policy for lowering the temperature is known that does not depend on the problem, and tuning one by hand seems inappropriate.",
	Method: fmt.Sprintf("%d grids of %d × %d units have random weights, which are then multiplied by a scale: just one of the ways in which problems differ. Each is annealed once, by 64 chains for %d sweeps, and the best state found is compared with the exact best. ", grids, gridSide, gridSide, coolingSweeps) +
		"The library measures its own schedule in a short survey, which is extra work. One rival suits a scale of 1, and the other spreads its sweeps over all the scales.",
	Command: "settle best cube --method anneal --sweeps 100",
	Run:     runAnySchedule,
}

const grids, gridSide, coolingSweeps = 8, 16, 100

func runAnySchedule(ctx context.Context, s claim.Setting) (*claim.Outcome, error) {
	scales := []float64{0.001, 0.01, 0.1, 1, 10, 100, 1000}
	wide := []float64{1000, 300, 100, 30, 10, 3, 1, 0.3, 0.1, 0.03, 0.01, 0.003, 0.001, 0.0003, 0.0001}
	schedules := [][]float64{nil, {0.8, 0.05}, wide}
	layers := []plot.Layer{{Name: "self-tuned"}, {Name: "fixed, 0.8 to 0.05"}, {Name: "fixed, 1000 to 0.0001"}}
	for k := range layers {
		layers[k].X, layers[k].Y = scales, make([]float64, len(scales))
	}
	for problem := range uint64(grids) {
		var summit float64 // The exact best goodness, at a scale of 1.
		for at, scale := range scales {
			m, err := grid(rand.New(rand.NewPCG(s.Seed, problem)), scale).model()
			if err != nil {
				return nil, err
			}
			if at == 0 {
				best, err := exact.Best(ctx, m, exact.BestOptions{})
				if err != nil {
					return nil, err
				}
				summit = best[0].LogWeight / scale
			}
			for k, schedule := range schedules {
				found, err := settle.Best(ctx, m, settle.BestOptions{
					Method: settle.Anneal, Schedule: schedule, Sweeps: coolingSweeps, Seed: s.Seed*grids + problem, Threads: s.Threads, Timeout: -1,
				})
				if err != nil {
					return nil, err
				}
				layers[k].Y[at] += (summit - found.Network.Goodness/scale) / grids
			}
		}
	}
	span := func(l plot.Layer) string {
		low, high := fmt.Sprintf("%.1f", slices.Min(l.Y)), fmt.Sprintf("%.1f", slices.Max(l.Y))
		return either(low == high, low+" throughout", low+" to "+high)
	}
	return &claim.Outcome{
		Measured: fmt.Sprintf("Across scales from %g to %g, and in units of the scale, the self-tuned schedule falls short of the best goodness by %s. "+
			"The one made for a scale of 1 falls short by %s, and the one that covers all scales by %s.",
			scales[0], scales[len(scales)-1], span(layers[0]), span(layers[1]), span(layers[2])),
		Charts: []plot.Chart{{
			Title: "The same problems at seven scales (lower is better)",
			X:     plot.Axis{Label: "scale of the weights", Log: true}, Y: plot.Axis{Label: "mean shortfall in goodness ÷ scale", To: 1},
			Layers: layers,
		}},
	}, ctx.Err()
}

// grid joins each unit to its four neighbours, by weights of up to twice the scale.
func grid(r *rand.Rand, scale float64) wiring {
	w := unwired(make([]float64, gridSide*gridSide)...)
	for i := range w.bias {
		if i%gridSide > 0 {
			w.balance(i, i-1, within(r, 2*scale))
		}
		if i >= gridSide {
			w.balance(i, i-gridSide, within(r, 2*scale))
		}
	}
	return w
}
