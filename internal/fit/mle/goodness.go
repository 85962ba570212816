package mle

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// Test is a likelihood-ratio test.
type Test struct {
	G2    float64
	DF    int
	P     float64
	Draws int // Of the bootstrap, or 0 if P comes from chi-square.
}

// ChiSquare tests a rise in G2 on so many degrees of freedom, of which there is at least one.
func ChiSquare(g2 float64, df int) Test {
	g2 = max(g2, 0)
	return Test{G2: g2, DF: df, P: distuv.ChiSquared{K: float64(df)}.Survival(g2)}
}

// The bootstrap is sequential (Besag and Clifford, 1991): it stops once so many tables
// have fitted as badly as the data, which keeps P valid and spends its draws on small ones.
const (
	maxDraws    = 499
	enoughWorse = 20
)

// Goodness tests the fit against the saturated model. DF is 0 if nothing is left to test.
// Where cells are too sparse for chi-square, it refits tables drawn from the fitted model.
// That is approximate too: near ceiling it rejects a true model about 7% of the time at P < 0.05.
func (s *Solution) Goodness(random *rand.Rand) (Test, error) {
	c, predicted := s.climber, s.Predicted()
	df := len(c.counts)*(len(c.p)-1) - s.Design.Free
	if df <= 0 {
		return Test{}, nil
	}
	test := ChiSquare(s.Deviance, df)
	if !sparse(predicted, c.totals) {
		return test, nil
	}

	drawn, urns := make([][]float64, len(c.counts)), make([]urn, len(c.counts))
	for cell := range drawn {
		drawn[cell], urns[cell] = slices.Clone(c.counts[cell]), newUrn(c.totals[cell], predicted[cell])
	}
	refit := newClimber(c.ctx, c.model, drawn)
	starts := [][]float64{c.model.soften(s.Theta)}
	reach := math.Inf(1) // How far above the bar a table may be, and still be worth another start.
	slack := 0.01        // A refit gives up when a step promises less than this share of the way to the bar.
	switch {
	case c.model.Concave:
	case slices.Contains(c.model.Params, Logit):
		starts = append(starts, c.model.Starts[0], s.Theta)
	default: // With no logit to strand on a plateau, promises are reliable and a second start gains little.
		starts, reach, slack = append(starts, c.model.Starts[0]), interiorCut, 0.25
	}
	if c.model.Revisit != nil {
		c.model.Revisit(starts[0])
	}
	theta, bar := make([]float64, len(s.Theta)), s.Deviance-1e-5
	worse := 0
	for test.Draws < maxDraws && worse < enoughWorse {
		if err := c.ctx.Err(); err != nil {
			return Test{}, err
		}
		test.Draws++
		deviance := 0.0
		for cell := range urns {
			deviance += urns[cell].draw(random, drawn[cell])
		}
		// Refitting only lowers G2, so it can stop as soon as it passes the bar.
		for i := 0; i < len(starts) && deviance >= bar && (i == 0 || deviance < bar+reach); i++ {
			copy(theta, starts[i])
			deviance, _ = refit.climb(theta, goal{tolerance: roughTolerance, enough: bar, floor: bar, slack: slack})
		}
		if deviance >= bar {
			worse++
		}
	}
	test.P = float64(worse+1) / float64(test.Draws+1)
	if worse == enoughWorse {
		test.P = float64(worse) / float64(test.Draws)
	}
	return test, c.ctx.Err()
}

// sparse applies Cochran's rule: no expected count below 1, and at most a fifth below 5.
func sparse(predicted [][]float64, totals []float64) bool {
	small := 0
	for cell, row := range predicted {
		for _, p := range row {
			switch expected := p * totals[cell]; {
			case expected < 1:
				return true
			case expected < 5:
				small++
			}
		}
	}
	return 5*small > len(predicted)*len(predicted[0])
}
