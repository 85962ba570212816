package mle

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Solution is a model at its best parameters. Intervals may still improve it, so read it afterwards.
type Solution struct {
	Theta     []float64
	Deviance  float64 // G2.
	Converged bool
	Design    *Design

	climber *climber
	peaks   [][]float64 // Lesser ones that an interval may have to take in.
}

// errImpossible says that no start gave every observed response some probability.
var errImpossible = errors.New("the model gives an observed response no chance at all")

// Maximise fits m to counts, which has a row for each cell and a column for each response.
// There is at least one cell, and each has a trial.
func Maximise(ctx context.Context, m *Model, counts [][]float64) (*Solution, error) {
	s := &Solution{Deviance: math.Inf(1), climber: newClimber(ctx, m, counts)}
	var heights []float64
	for _, start := range m.Starts {
		theta := slices.Clone(start)
		deviance, converged := s.climber.climb(theta, goal{tolerance: fineTolerance})
		if deviance < s.Deviance-1e-7 {
			s.Theta, s.Deviance, s.Converged = theta, deviance, converged
		}
		if !slices.ContainsFunc(heights, func(h float64) bool { return math.Abs(h-deviance) < 1e-3 }) {
			heights, s.peaks = append(heights, deviance), append(s.peaks, theta)
		}
		if m.Concave && s.Converged {
			break
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if s.Theta == nil {
		return nil, errImpossible
	}
	s.Design = Identify(m, len(counts), len(counts[0]))
	return s, nil
}

// Predicted returns the probabilities of each cell's responses.
func (s *Solution) Predicted() [][]float64 {
	c := s.climber
	predicted := make([][]float64, len(c.counts))
	for cell := range predicted {
		predicted[cell] = make([]float64, len(c.p))
		c.model.Predict(s.Theta, cell, predicted[cell], nil)
	}
	return predicted
}

// Scores measure a fit.
type Scores struct {
	Trials        float64
	LogLikelihood float64 // With each cell's multinomial coefficient.
	AIC, BIC      float64
	RMSD          float64 // Of predicted from observed proportions, over cells and responses.
}

// Score measures predictions that were made with so many free parameters.
func Score(counts, predicted [][]float64, free int) Scores {
	logFactorial := func(n float64) float64 {
		value, _ := math.Lgamma(n + 1)
		return value
	}
	var s Scores
	for cell, row := range counts {
		total := floats.Sum(row)
		s.Trials += total
		s.LogLikelihood += logFactorial(total)
		for r, n := range row {
			p := predicted[cell][r]
			if n > 0 {
				s.LogLikelihood += n*math.Log(p) - logFactorial(n)
			}
			s.RMSD += (n/total - p) * (n/total - p)
		}
	}
	s.AIC = 2*float64(free) - 2*s.LogLikelihood
	s.BIC = math.Log(s.Trials)*float64(free) - 2*s.LogLikelihood
	s.RMSD = math.Sqrt(s.RMSD / float64(len(counts)*len(counts[0])))
	return s
}
