package inference

import (
	"context"
	"slices"
)

// dynamics is the paper's stochastic rule, followed without sampling: it moves the probability of
// every state at once, as if infinitely many copies of the network were running.
type dynamics struct {
	units int
	flip  []float64 // For each state and unit, the chance that an update picks that unit and changes it.
}

func (w wiring) dynamics(temperature float64) dynamics {
	d := dynamics{units: len(w.bias)}
	for state := range 1 << d.units {
		for i := range d.units {
			towards := 1 - 2*bit(state, i)
			d.flip = append(d.flip, logistic(towards*w.net(state, i)/temperature)/float64(d.units))
		}
	}
	return d
}

// cycle returns the distribution after as many updates as there are units, each of a unit picked at random.
func (d dynamics) cycle(p []float64) []float64 {
	p, next := slices.Clone(p), make([]float64, len(p))
	for range d.units {
		for state, share := range p {
			for i := range d.units {
				other := state ^ 1<<i
				share += float64(p[other]*d.flip[other*d.units+i]) - float64(p[state]*d.flip[state*d.units+i])
			}
			next[state] = share
		}
		p, next = next, p
	}
	return p
}

// arrived is how much probability may still be misplaced in a network that we call at equilibrium.
const arrived = 0.01

// approach starts a network in one state, and returns the probability that is misplaced at each
// cycle from 0, until it has arrived or has run the most cycles.
func (w wiring) approach(ctx context.Context, start int, temperature float64, most int) ([]float64, error) {
	d, goal, p := w.dynamics(temperature), w.equilibrium(temperature), w.certainly(start)
	course := []float64{misplaced(p, goal)}
	for len(course) <= most && course[len(course)-1] > arrived && ctx.Err() == nil {
		p = d.cycle(p)
		course = append(course, misplaced(p, goal))
	}
	return course, ctx.Err()
}

func (w wiring) certainly(state int) []float64 {
	p := make([]float64, 1<<len(w.bias))
	p[state] = 1
	return p
}

const trapText = "Four units all support each other (weights 2, biases −2.5), so that all on is the best state, with goodness 2, but all off is a local maximum, with goodness 0. "

func trap() wiring {
	w := unwired(0.5, 0.5, 0.5, 0.5)
	for i := range 4 {
		for j := range i {
			w.balance(i, j, 2)
		}
	}
	return w
}

const allOff, allOn = 0b0000, 0b1111
