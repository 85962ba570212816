package audit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A sheet is an observer's scores, by repeat and then by case. Two sheets with equally
// many repeats are paired repeat by repeat; others are taken as independent.
type sheet [][]score

func bestOf(passes []*pass) sheet {
	s := make(sheet, len(passes))
	for r, p := range passes {
		s[r] = p.best
	}
	return s
}

// A term is a sheet with its sign in a sum.
type term struct {
	sheet
	sign float64
}

// mean returns a sheet's score, with errors.
func (cs *cases) mean(s sheet) Score {
	var total score
	for _, repeat := range s {
		var sum score
		for c, x := range repeat {
			sum.add(cs.weights[c], x)
		}
		total.add(1/float64(len(s)), sum)
	}
	return Score{total[accuracy], cs.halfWidth(accuracy, term{s, 1}), total[logLoss], cs.halfWidth(logLoss, term{s, 1})}
}

// halfWidth returns the 95% half-width of one measure of a sum of sheets. Repeats and
// drawn cases are crossed random factors: the variances of their means add, and Student's
// t takes Satterthwaite's degrees of freedom. Noise that is peculiar to one repeat of
// one case is in both, which errs a little on the wide side.
func (cs *cases) halfWidth(measure int, terms ...term) float64 {
	byCase := make([]float64, len(cs.weights))
	var factors [][]float64 // The means of repeats, for each number of them.
	for _, t := range terms {
		f := slices.IndexFunc(factors, func(means []float64) bool { return len(means) == len(t.sheet) })
		if f < 0 {
			f, factors = len(factors), append(factors, make([]float64, len(t.sheet)))
		}
		for r, repeat := range t.sheet {
			sum := 0.0
			for c, x := range repeat {
				if infinite(x[measure]) {
					return math.Inf(1)
				}
				sum += float64(cs.weights[c] * x[measure])
				byCase[c] += t.sign * x[measure] / float64(len(t.sheet))
			}
			factors[f][r] += float64(t.sign * sum)
		}
	}
	if cs.drawn {
		factors = append(factors, byCase)
	}
	var variance, spread float64
	for _, means := range factors {
		if n := float64(len(means)); n > 1 {
			v := stat.Variance(means, nil) / n
			variance, spread = variance+v, spread+v*v/(n-1)
		}
	}
	if variance < negligible*negligible {
		return 0
	}
	return distuv.StudentsT{Sigma: 1, Nu: variance * variance / spread}.Quantile(0.975) * math.Sqrt(variance)
}

// cost returns how much worse a later observer is than an earlier one. A log loss that
// was infinite, and stays so, has cost nothing more.
func (cs *cases) cost(earlier, later Score, before, after sheet) Score {
	difference := []term{{before, 1}, {after, -1}}
	cost := Score{Accuracy: earlier.Accuracy - later.Accuracy, Error: cs.halfWidth(accuracy, difference...)}
	if !infinite(earlier.LogLoss) || !infinite(later.LogLoss) {
		cost.LogLoss, cost.LogLossError = later.LogLoss-earlier.LogLoss, cs.halfWidth(logLoss, difference...)
	}
	return cost
}
