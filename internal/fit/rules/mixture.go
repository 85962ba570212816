package rules

import (
	"math"

	"settle.example/settle/internal/fit/mle"
)

// Mixture returns the rule that averages supports:
//
//	P(r) = Σ_f weight(f) support(f, r) / Σ_f weight(f)    over the factors f that are present
//
// With equal weights it is the additive rule. With free ones it is the single-cue rule: on each
// trial the observer follows just one cue, picked in proportion to its weight. A weight of 1
// means always that cue, when it is there. Counts cannot tell this from a weighted average.
// The parameters are proportional to the supports or, for two responses, are the second's.
func Mixture(d Design, weighted, lapses bool) *Rule {
	support := mle.Param{High: math.Inf(1), Linear: true}
	if d.Responses == 2 {
		support.High = 1
	}
	weight := mle.Param{Low: 1, High: 1, Linear: true}
	if weighted {
		// Above 0, so that cues which are otherwise ignored can be followed when no other is present.
		weight = mle.Param{Low: 1e-12, High: math.Inf(1), Linear: true}
	}
	r := newRule(d, support, weight, lapses)
	r.Predict = r.average
	return r
}

// supports writes a cue's supports to s, and returns what its parameters were divided by.
func (r *Rule) supports(theta []float64, c cue, s []float64) (scale float64) {
	if r.width == 1 {
		s[0], s[1] = 1-theta[c.supports], theta[c.supports]
		return 1
	}
	for k := range s {
		scale += theta[c.supports+k]
	}
	for k := range s {
		s[k] = theta[c.supports+k] / scale
	}
	return scale
}

func (r *Rule) average(theta []float64, cell int, p, slopes []float64) {
	cues, n := r.cues[cell], len(p)
	clear(p)
	clear(slopes)
	if len(cues) == 0 {
		lapse(1, p, nil)
		return
	}
	total := 0.0
	for _, c := range cues {
		total += theta[c.factor]
	}
	weight := func(c cue) float64 {
		if len(cues) == 1 {
			return 1
		}
		return theta[c.factor] / total
	}
	for _, c := range cues {
		r.supports(theta, c, r.scratch)
		for k, s := range r.scratch {
			p[k] += weight(c) * s
		}
	}
	for i := 0; slopes != nil && i < len(cues); i++ {
		s := r.scratch
		w := weight(cues[i]) / r.supports(theta, cues[i], s)
		for j := range r.width {
			bySupport := slopes[(i*r.width+j)*n:][:n]
			if r.width == 1 {
				bySupport[0], bySupport[1] = -w, w
				continue
			}
			for k := range s {
				bySupport[k] = -w * s[k]
			}
			bySupport[j] += w
		}
		for k := 0; len(cues) > 1 && k < n; k++ {
			slopes[(len(cues)*r.width+i)*n+k] = (s[k] - p[k]) / total
		}
	}
	lapse(theta[len(theta)-1], p, slopes)
}
