package mle

import (
	"context"
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
)

const (
	maxSteps = 2000
	tiny     = 1e-280 // A probability below this counts as 0, since dividing by it may overflow.
	// A search ends when a step promises less than this in G2.
	fineTolerance  = 1e-9
	roughTolerance = 1e-6
)

// A climber maximises a likelihood within the parameters' ranges, by Fisher scoring with
// Levenberg's damping. gonum's optimisers take no bounds, and estimates often lie on one.
type climber struct {
	ctx    context.Context
	model  *Model
	uses   [][]int
	terms  [][]term // Each cell's free parameters.
	counts [][]float64
	totals []float64
	noise  float64 // Rounding error in G2.

	p, slopes, row         []float64
	gradient, information  []float64 // Of the log likelihood.
	step, trial, a, solved []float64
	free                   []int
}

type term struct {
	param, slopes int // Its index, and where its slopes start.
	linear        bool
}

func newClimber(ctx context.Context, m *Model, counts [][]float64) *climber {
	k, responses := len(m.Params), len(counts[0])
	vector := func(n int) []float64 { return make([]float64, n) }
	c := &climber{
		ctx: ctx, model: m, uses: m.uses(len(counts)), counts: counts, totals: vector(len(counts)),
		p: vector(responses), slopes: vector(k * responses), row: vector(k),
		gradient: vector(k), information: vector(k * k),
		step: vector(k), trial: vector(k), a: vector(k * k), solved: vector(k),
	}
	for cell, n := range counts {
		c.totals[cell] = floats.Sum(n)
		var terms []term
		for u, i := range c.uses[cell] {
			if p := m.Params[i]; !p.pinned() {
				terms = append(terms, term{i, u * responses, p.Linear})
			}
		}
		c.terms = append(c.terms, terms)
	}
	c.noise = 1e-15 * floats.Sum(c.totals)
	return c
}

// cellDeviance returns one cell's part of G2.
func cellDeviance(counts, p []float64, total float64) float64 {
	sum := 0.0
	for r, n := range counts {
		if n == 0 {
			continue
		}
		if !(p[r] > tiny) { // Also NaN.
			return math.Inf(1)
		}
		sum += n * math.Log(n/(total*p[r]))
	}
	return 2 * sum
}

// deviance returns G2: twice the log likelihood that theta gives up to the saturated model.
func (c *climber) deviance(theta []float64) float64 {
	sum := 0.0
	for cell, counts := range c.counts {
		c.model.Predict(theta, cell, c.p, nil)
		sum += cellDeviance(counts, c.p, c.totals[cell])
	}
	return sum
}

// differentiate sets the gradient and the information. Logits get the expected information
// and Linear parameters the observed, since for each that is the exact curvature.
func (c *climber) differentiate(theta []float64) {
	k, responses := len(theta), len(c.p)
	clear(c.gradient)
	clear(c.information)
	for cell, counts := range c.counts {
		total, terms := c.totals[cell], c.terms[cell]
		c.model.Predict(theta, cell, c.p, c.slopes[:len(c.uses[cell])*responses])
		if p, q := c.p[0], c.p[1]; responses == 2 && p > 1e-140 && q > 1e-140 {
			// Two responses have opposite slopes, so one pass serves both.
			a, b := counts[0]/p, counts[1]/q
			c.accumulate(terms, 1, b-a, math.Sqrt(total/(p*q)), math.Sqrt(a/p+b/q))
			continue
		}
		for r, p := range c.p {
			if p > tiny {
				c.accumulate(terms, r, counts[r]/p, math.Sqrt(total/p), math.Sqrt(counts[r])/p)
			}
		}
	}
	for i := range k {
		for j := range i {
			sum := c.information[i*k+j] + c.information[j*k+i]
			c.information[i*k+j], c.information[j*k+i] = sum, sum
		}
	}
}

// accumulate adds one response's slopes. Each pair goes to just one side of the diagonal.
func (c *climber) accumulate(terms []term, response int, ratio, expected, observed float64) {
	k, row := len(c.gradient), c.row[:len(terms)]
	for u, t := range terms {
		slope := c.slopes[t.slopes+response]
		c.gradient[t.param] += ratio * slope
		x := expected * slope
		if t.linear {
			x = observed * slope
		}
		row[u] = x
		line := c.information[t.param*k:][:k]
		for v, y := range row[:u+1] {
			line[terms[v].param] += x * y
		}
	}
}

// eliminate folds a held quantity's own parameter into the rivals that it follows.
func (c *climber) eliminate(theta []float64, held *axis) {
	k, i, h := len(theta), held.Index, c.information
	pool := held.pool(theta)
	for _, j := range held.Rivals {
		d := held.follows(theta, j, pool)
		c.gradient[j] += d * c.gradient[i]
		floats.AddScaled(h[j*k:][:k], d, h[i*k:][:k])
		for l := range k {
			h[l*k+j] += d * h[l*k+i]
		}
	}
}

// propose sets a step that climbs the damped quadratic model, stopping each parameter at the
// first bound that it meets. It returns the fall in G2 that is promised, or NaN if it needs more damping.
func (c *climber) propose(theta []float64, skip int, damping float64) float64 {
	k, params, g := len(theta), c.model.Params, c.gradient
	free := c.free[:0]
	for i, p := range params {
		blocked := theta[i] <= p.Low && g[i] <= 0 || theta[i] >= p.High && g[i] >= 0
		if i != skip && !blocked && !p.pinned() {
			free = append(free, i)
		}
	}
	c.free = free
	clear(c.step)
	for len(free) > 0 {
		n := len(free)
		for u, i := range free {
			line := c.information[i*k:][:k]
			for v, j := range free {
				c.a[u*n+v] = line[j]
			}
			extra := damping + 1e-10*line[i] + 1e-12
			if !params[i].Linear {
				extra += math.Abs(g[i]) / 8 // Limits the step where a logit has lost its curvature.
			}
			c.a[u*n+u] += extra
			c.solved[u] = g[i] - floats.Dot(line, c.step) - extra*c.step[i]
		}
		root, ok := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Lower, N: n, Stride: n, Data: c.a})
		if !ok {
			return math.NaN()
		}
		x := blas64.Vector{N: n, Inc: 1, Data: c.solved}
		blas64.Trsv(blas.NoTrans, root, x)
		blas64.Trsv(blas.Trans, root, x)

		reach, stopped, bound := 1.0, -1, 0.0
		for u, i := range free {
			limit := params[i].High
			if c.solved[u] < 0 {
				limit = params[i].Low
			}
			if t := (limit - theta[i] - c.step[i]) / c.solved[u]; c.solved[u] != 0 && t < reach {
				reach, stopped, bound = max(t, 0), u, limit
			}
		}
		for u, i := range free {
			c.step[i] += reach * c.solved[u]
		}
		if stopped < 0 {
			break
		}
		c.step[free[stopped]] = bound - theta[free[stopped]]
		free = append(free[:stopped], free[stopped+1:]...)
	}
	promise := 0.0
	for i, d := range c.step {
		promise += d * (2*g[i] - floats.Dot(c.information[i*k:][:k], c.step))
	}
	return promise
}

// A goal says what a climb holds still, and when it may stop.
type goal struct {
	held      *axis // Kept at x, unless nil.
	x         float64
	tolerance float64
	enough    float64 // A G2 below this needs no improving.
	// The tolerance grows by slack times the height of G2 above floor, for searches
	// that need to know that height only to within a fraction.
	floor, slack float64
}

// place brings theta within its ranges, and to the place that is held.
func (c *climber) place(theta []float64, g goal) {
	for i, p := range c.model.Params {
		theta[i] = min(max(theta[i], p.Low), p.High)
	}
	if g.held != nil {
		g.held.hold(theta, g.x)
	}
}

// enter moves theta towards the first start until the data are possible, and returns G2.
func (c *climber) enter(theta []float64, g goal) (deviance float64) {
	for _, pull := range []float64{0, 0.1, 0.5, 1} {
		for i, inside := range c.model.Starts[0] {
			theta[i] += pull * (inside - theta[i])
		}
		c.place(theta, g)
		if deviance = c.deviance(theta); !math.IsInf(deviance, 1) {
			break
		}
	}
	return deviance
}

// climb moves theta to a peak, and returns its G2.
func (c *climber) climb(theta []float64, g goal) (deviance float64, converged bool) {
	if deviance = c.enter(theta, g); math.IsInf(deviance, 1) {
		return deviance, true
	}
	skip := -1
	if g.held != nil {
		skip = g.held.Index
	}
	damping, stale, earlier := 0.0, true, deviance
	for steps := 1; steps <= maxSteps && c.ctx.Err() == nil; steps++ {
		if deviance < g.enough {
			return deviance, true
		}
		tolerance := g.tolerance + c.noise + g.slack*max(deviance-g.floor, 0)
		if steps%25 == 0 { // A ridge that rises for ever is followed until it is level.
			if earlier-deviance < 1000*g.tolerance+c.noise {
				return deviance, true
			}
			earlier = deviance
		}
		if stale {
			c.differentiate(theta)
			if g.held != nil {
				c.eliminate(theta, g.held)
			}
			stale = false
		}
		promise := c.propose(theta, skip, damping)
		if math.Abs(promise) < tolerance {
			return deviance, true
		}
		gain := math.NaN()
		if promise > 0 {
			floats.AddTo(c.trial, theta, c.step)
			c.place(c.trial, g)
			if next := c.deviance(c.trial); next < deviance {
				copy(theta, c.trial)
				gain, deviance, stale = deviance-next, next, true
			}
		}
		switch {
		case gain > 0.6*promise:
			damping /= 5
		case gain > 0.25*promise:
		default:
			damping = max(4*damping, min(promise/floats.Dot(c.step, c.step)/2, 1e12))
			if !(damping > 0) {
				damping = 1 + floats.Norm(c.gradient, 2)
			}
		}
	}
	return deviance, false
}
