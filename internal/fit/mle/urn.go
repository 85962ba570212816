package mle

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"
)

// fewTrials is as many as are cheaper to draw one by one than as a binomial.
const fewTrials = 64

// An urn draws one cell's counts.
type urn struct {
	trials float64
	p      []float64
	// For few trials of two responses, each count of the second is listed.
	chances, deviances []float64
}

func newUrn(trials float64, p []float64) urn {
	u := urn{trials: trials, p: p}
	if len(p) > 2 || trials > fewTrials {
		return u
	}
	ways := 1.0
	for k := 0.0; k <= trials; k++ {
		u.chances = append(u.chances, ways*math.Pow(p[0], trials-k)*math.Pow(p[1], k))
		u.deviances = append(u.deviances, cellDeviance([]float64{trials - k, k}, p, trials))
		ways *= (trials - k) / (k + 1)
	}
	return u
}

// pick draws an index by its chance.
func pick(random *rand.Rand, chances []float64) (i int) {
	for x := random.Float64(); i < len(chances)-1 && x >= chances[i]; i++ {
		x -= chances[i]
	}
	return i
}

// draw fills counts with a multinomial sample, and returns its G2 against the urn's own probabilities.
func (u *urn) draw(random *rand.Rand, counts []float64) float64 {
	clear(counts)
	switch {
	case u.chances != nil:
		k := pick(random, u.chances)
		counts[0], counts[1] = u.trials-float64(k), float64(k)
		return u.deviances[k]
	case u.trials <= fewTrials:
		for range int(u.trials) {
			counts[pick(random, u.p)]++
		}
	default:
		trials, left, last := u.trials, 1.0, len(counts)-1
		for r, p := range u.p[:last] {
			if p >= left {
				counts[r] = trials
			} else if trials > 0 && p > 0 {
				counts[r] = distuv.Binomial{N: trials, P: p / left, Src: random}.Rand()
			}
			trials, left = trials-counts[r], left-p
		}
		counts[last] = trials
	}
	return cellDeviance(counts, u.p, u.trials)
}
