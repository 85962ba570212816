package inference

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"settle.example/settle/exact"
	"settle.example/settle/internal/paper/claim"
	"settle.example/settle/internal/plot"
)

var hopfield = claim.Claim{
	Name: "hopfield", Kind: claim.Statement, Section: aScene, Equation: "Eq 16",
	Title: "Hopfield's rule climbs, but only to a local maximum",
	Paper: "If units are visited at random, and turned on just when their net input is at least 0, goodness never falls. " +
		"The network comes to rest where no single change helps, which need not be the best state.",
	Method: fmt.Sprintf("The Necker cube climbs by that rule from %d random starts, for %d cycles of 16 updates. ", climbs, climbCycles) +
		"Each final state is compared with its 16 neighbours, and with the best state, which the library finds exactly. " +
		"The lower peaks are impossible figures, which blend the two readings of the cube.",
	Criterion: "No update lowers the goodness, and every climb ends at a local maximum. Some reach the best goodness, and some do not.",
	Command:   "settle best cube --method hopfield",
	Run:       runHopfield,
}

const climbs, climbCycles = 1000, 50

func runHopfield(ctx context.Context, s claim.Setting) (*claim.Outcome, error) {
	m, w, err := example("cube")
	if err != nil {
		return nil, err
	}
	best, err := exact.Best(ctx, m, exact.BestOptions{})
	if err != nil {
		return nil, err
	}
	r, n, g := random(s), len(w.bias), w.goodnesses()
	var falls, peaks, summits int
	var shown []plot.Layer
	ends := map[float64]int{}
	for range climbs {
		state, course := r.IntN(len(g)), plot.Layer{Style: plot.Smooth}
		for update := range climbCycles * n {
			if update <= 5*n {
				course.Add(float64(update)/float64(n), g[state])
			}
			i := r.IntN(n)
			next := state &^ (1 << i)
			if w.net(state, i) >= 0 {
				next |= 1 << i
			}
			falls += count(g[next] < g[state])
			state = next
		}
		better := 0
		for i := range n {
			better += count(g[state^1<<i] > g[state])
		}
		peaks += count(better == 0)
		summits += count(g[state] > best[0].LogWeight-exactly)
		if ends[g[state]]++; ends[g[state]] <= 2 && len(shown) < 6 {
			course.Name = fmt.Sprint("climb ", len(shown)+1)
			shown = append(shown, course)
		}
	}
	tally, heights := bars(""), plot.Axis{Label: "final goodness"}
	for _, height := range slices.Sorted(maps.Keys(ends)) {
		tally.Y, heights.Names = append(tally.Y, float64(ends[height])), append(heights.Names, fmt.Sprint(height))
	}
	return &claim.Outcome{
		Measured: fmt.Sprintf("Goodness fell in %d of %d updates. Of %d climbs, %d ended at a local maximum, and %d at the best goodness, %.0f.",
			falls, climbs*climbCycles*n, climbs, peaks, summits, best[0].LogWeight),
		Holds: falls == 0 && peaks == climbs && summits > 0 && summits < climbs,
		Charts: []plot.Chart{
			{Title: "A few climbs", X: plot.Axis{Label: "cycle"}, Y: plot.Axis{Label: "goodness"}, Layers: shown},
			{Title: "Where they all ended", X: heights, Y: plot.Axis{Label: "climbs"}, Layers: []plot.Layer{tally}},
		},
	}, nil
}
