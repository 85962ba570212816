package learning

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"settle.example/settle/internal/paper/claim"
	"settle.example/settle/internal/plot"
	"settle.example/settle/learn"
)

func inputWeights() claim.Claim {
	const common, rare, near, far, settles = 0.9, 0.1, 0.03, 0.2, 20000
	return claim.Claim{
		Name: "input-weights", Kind: claim.Correction, Section: matching, Equation: "Eq 25",
		Title: "Eq 25 must weigh each input by how often it occurs",
		Paper: "The two-phase rule minimises the information gain, summed over all inputs with equal weight.",
		Method: fmt.Sprintf("One input comes on %g of trials and turns the output on with probability %g; for the other, both figures are %g. "+
			"The output unit has no connection from the input, so it must strike one compromise. "+
			"The chart shows which one each measure prefers, and where the rule ends after %d settles in each phase.", common, common, rare, settles),
		Criterion: fmt.Sprintf("The rule ends more than %g from the minimum of Eq 25 as printed, and within %g of the minimum when each input is weighted by P(I).", far, near),
		Command:   "settle learn boltzmann translation --outputs spanish -o translation.json",
		Run: func(ctx context.Context, s claim.Setting) (*claim.Outcome, error) {
			measures := func(on float64) (printed, weighted float64) {
				for _, p := range []float64{common, rare} {
					g := gain([]float64{p, 1 - p}, []float64{on, 1 - on})
					printed, weighted = printed+g, weighted+p*g
				}
				return printed, weighted
			}
			printed, weighted := plot.Layer{Name: "as printed", Style: plot.Smooth}, plot.Layer{Name: "weighted by P(I)", Style: plot.Smooth}
			for step := 10; step < 98; step++ {
				on := float64(step) / 100
				a, b := measures(on)
				printed.Add(on, a)
				weighted.Add(on, b)
			}

			lines := []string{"input,output,share"}
			for i, p := range []float64{common, rare} {
				lines = append(lines, fmt.Sprintf("%d,1,%.4f", i, p*p), fmt.Sprintf("%d,0,%.4f", i, p*(1-p)))
			}
			settings := bySettling(settles)
			settings["rate"] = "0.02"
			network, _, err := train(ctx, "boltzmann", lines, learn.Options{
				Types: map[string]string{"input": "ignore"}, Weight: "share", Hidden: []int{1}, Settings: settings, Seed: s.Seed,
			})
			if err != nil {
				return nil, err
			}
			m, err := network.Model()
			if err != nil {
				return nil, err
			}
			output, err := patterns(ctx, m, 1)
			if err != nil {
				return nil, err
			}
			ended := output[1]
			a, b := measures(ended)
			wrong, right := printed.X[floats.MinIdx(printed.Y)], weighted.X[floats.MinIdx(weighted.Y)]
			return &claim.Outcome{
				Holds:    math.Abs(ended-wrong) > far && math.Abs(ended-right) < near,
				Measured: fmt.Sprintf("The printed measure is least at %.2f, and the weighted one at %.2f. The rule ended at %.3f.", wrong, right, ended),
				Charts: []plot.Chart{{
					Title: "Which measure does the rule minimise?",
					X:     plot.Axis{Label: "probability that the output is on"}, Y: plot.Axis{Label: "information gain (nats)", To: 1},
					Layers: []plot.Layer{printed, weighted, {Name: "where the rule ended", Style: plot.Points, X: []float64{ended, ended}, Y: []float64{a, b}}},
				}},
			}, nil
		},
	}
}
