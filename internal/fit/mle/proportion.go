package mle

import "math"

// Proportion returns the estimate of a probability from its own count alone, as Intervals would.
func Proportion(count, total float64) Estimate {
	value := count / total
	switch count {
	case 0:
		return Estimate{0, 0, -math.Expm1(-boundCut / 2 / total), AtBound}
	case total:
		return Estimate{1, math.Exp(-boundCut / 2 / total), 1, AtBound}
	}
	end := func(outside float64) float64 {
		inside := value
		for range 50 {
			p := (inside + outside) / 2
			if cellDeviance([]float64{count, total - count}, []float64{p, 1 - p}, total) < interiorCut {
				inside = p
			} else {
				outside = p
			}
		}
		return inside
	}
	return Estimate{value, end(0), end(1), Estimated}
}
