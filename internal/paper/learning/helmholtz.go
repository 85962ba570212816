package learning

import (
	"context"
	"fmt"
	"math"

	"settle.example/settle/internal/paper/claim"
	"settle.example/settle/internal/plot"
	"settle.example/settle/learn"
)

func helmholtz() claim.Claim {
	const networks, needed, enough, fantasies, legal = 8, 4, allBars - 1, 1000, 0.7
	return claim.Claim{
		Name: "helmholtz", Kind: claim.Statement, Section: generative,
		Title: "A Helmholtz machine discovers a generative model",
		Paper: "The approach of Dayan and others also takes the goal of learning to be a generative model of the inputs, by more constrained means than a Boltzmann machine's.",
		Method: fmt.Sprintf("%d machines learn displays of bars by waking and sleeping, with no settling. Their constraints are a sparse prior and positive weights to the pixels. ", networks) + foundRule +
			fmt.Sprintf(" Each machine then dreams %d displays, which are legal if they are made of whole bars alone, and not blank.", fantasies),
		Criterion: fmt.Sprintf("At least %d of the %d machines find %d or more of the %d bars, and have over %g%% of their dreams legal.", needed, networks, enough, allBars, 100*legal),
		Command:   "settle learn helmholtz bars --hidden 12 --epochs 5 -o bars.json",
		Run: func(ctx context.Context, s claim.Setting) (*claim.Outcome, error) {
			runs, err := learnBars(ctx, s, networks, "helmholtz", learn.Options{})
			if err != nil {
				return nil, err
			}
			found, complete := barsFound(runs)
			shares, good := make([]float64, networks), 0
			for i, run := range runs {
				dreams, err := run.network.Sample(ctx, learn.SampleOptions{Rows: fantasies, Seed: s.Seed, Threads: s.Threads})
				if err != nil {
					return nil, err
				}
				for _, dream := range rowsOf(dreams) {
					if wholeBars(dream) {
						shares[i] += 1.0 / fantasies
					}
				}
				if found[i] >= enough && shares[i] > legal {
					good++
				}
			}
			notBlank := 1 - math.Pow(1-barChance, allBars)
			x := plot.Axis{Label: "machine", Names: numbered(networks)}
			return &claim.Outcome{
				Holds: good >= needed,
				Measured: fmt.Sprintf("%d of %d machines met the criterion, and %d found all the bars. In the median, %.0f%% of dreams were legal, against %.0f%% of real displays.",
					good, networks, complete, 100*median(shares), 100*notBlank),
				Pictures: runs[0].picture("The first machine"),
				Charts: []plot.Chart{
					{Title: "Bars with a unit of their own", X: x, Y: plot.Axis{Label: "bars found", To: allBars}, Layers: []plot.Layer{{Style: plot.Bars, Y: found}}},
					{
						Title: "Dreams made of whole bars", X: x, Y: plot.Axis{Label: "share of dreams", To: 1},
						Layers: []plot.Layer{{Style: plot.Points, Y: shares}}, Levels: []plot.Mark{{Name: "criterion", At: legal}, {Name: "real displays", At: notBlank}},
					},
				},
			}, nil
		},
	}
}

// wholeBars reports whether some pixel is lit, and every lit one lies on a fully lit row or column.
func wholeBars(pixels []any) (lit bool) {
	var counts [allBars]int
	for i, pixel := range pixels {
		if pixel == "1" {
			counts[i/side]++
			counts[side+i%side]++
			lit = true
		}
	}
	for i, pixel := range pixels {
		if pixel == "1" && max(counts[i/side], counts[side+i%side]) < side {
			return false
		}
	}
	return lit
}
