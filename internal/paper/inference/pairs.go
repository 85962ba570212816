package inference

import (
	"context"
	"fmt"
	"math"

	"settle.example/settle/internal/paper/claim"
	"settle.example/settle/internal/plot"
)

// chance adds up the states of a distribution in which some units are on and others off. Each set has a bit for each unit.
func chance(p []float64, on, off int) (sum float64) {
	for state, share := range p {
		if state&on == on && state&off == 0 {
			sum += share
		}
	}
	return sum
}

func odds(p []float64, i int) float64 { return chance(p, 1<<i, 0) / chance(p, 0, 1<<i) }

// given returns the chance that unit j is on, if unit i is on and if it is off.
func given(p []float64, j, i int) (ifOn, ifOff float64) {
	return chance(p, 1<<i|1<<j, 0) / chance(p, 1<<i, 0), chance(p, 1<<j, 1<<i) / chance(p, 0, 1<<i)
}

// contingency is c of Eq 14, with j as the evidence for i.
func contingency(p []float64, i, j int) float64 {
	ifOn, ifOff := given(p, j, i)
	return ifOn * (1 - ifOff) / (ifOff * (1 - ifOn))
}

// fromPairs wires n units by Eq 14 and 15 as corrected, from the statistics of the pairs that are linked.
func fromPairs(p []float64, n int, linked func(i, j int) bool) wiring {
	w := unwired(make([]float64, n)...)
	for i := range n {
		w.bias[i] = math.Log(odds(p, i))
		for j := range n {
			if i != j && linked(i, j) {
				ifOn, ifOff := given(p, j, i)
				w.bias[i] += math.Log((1 - ifOn) / (1 - ifOff)) // A factor of q′.
				w.weight[i][j] = math.Log(contingency(p, i, j))
			}
		}
	}
	return w
}

func neighbours(i, j int) bool { return i == j+1 || j == i+1 }
func allPairs(_, _ int) bool   { return true }

const chainText = "Four hypotheses stand in a chain, each supporting the next (weights 2; biases −1, −2, −2, −1). "

func chain() wiring {
	w := unwired(0, 0, 0, 0)
	for i := range 3 {
		w.balance(i, i+1, 2)
	}
	return w
}

// correctedChain rebuilds a chain of four from its pairs, once as corrected and once with a misprint put back.
func correctedChain(ctx context.Context, world wiring, misprint func(w wiring, p []float64)) (*claim.Outcome, error) {
	truth, err := world.joint(ctx)
	if err != nil {
		return nil, err
	}
	w := fromPairs(truth, 4, neighbours)
	corrected := w.equilibrium(1)
	misprint(w, truth)
	return correctedStates(4, "exact", truth, w.equilibrium(1), corrected), nil
}

const wholeDistribution = "The distribution over whole states, in total variation,"

// correctedStates sets two distributions over the states of n units against the right one.
func correctedStates(n int, name string, truth, printed, corrected []float64) *claim.Outcome {
	before, after := misplaced(printed, truth), misplaced(corrected, truth)
	return &claim.Outcome{
		Measured: fmt.Sprintf("As printed, %.2f of the probability is on the wrong states; as corrected, %.1g.", before, after),
		Holds:    before > plainly && after < exactly,
		Charts: []plot.Chart{{
			Title:  "The probability of each interpretation",
			X:      plot.Axis{Label: fmt.Sprintf("the %d hypotheses, in order (1 is true)", n), Names: patterns(n)},
			Y:      plot.Axis{Label: "probability"},
			Layers: []plot.Layer{bars(name, truth...), bars("as printed", printed...), bars("corrected", corrected...)},
		}},
	}
}
