package inference

import (
	"context"
	"fmt"
	"math"

	"settle.example/settle/internal/paper/claim"
	"settle.example/settle/internal/plot"
)

var symmetry = claim.Claim{
	Name: "symmetry", Kind: claim.Statement, Section: aScene, Equation: "Eq 14",
	Title: "A contingency is the same in both directions",
	Paper: "The contingency between two hypotheses does not depend on which is taken as evidence for the other. That is why one weight can serve both directions.",
	Method: fmt.Sprintf("We make %d random networks of five units. For each pair of units, the contingency is worked out from the conditional probabilities in each direction, ", symmetryWorlds) +
		"and from the joint probabilities. The conditional probabilities themselves are far from symmetric.",
	Criterion: fmt.Sprintf("The logs of the three agree within %g, though some conditional probability differs from its reverse by more than %g.", exactly, plainly),
	Command:   "settle compile holmes",
	Run:       runSymmetry,
}

const symmetryWorlds = 10

func runSymmetry(ctx context.Context, s claim.Setting) (*claim.Outcome, error) {
	const n = 5
	r := random(s)
	conditional, logs := plot.Layer{Style: plot.Points}, plot.Layer{Style: plot.Points}
	var fromJoint []float64
	for range symmetryWorlds {
		w := tangle(r, n, 2)
		for i := range n {
			w.bias[i] += within(r, 1.5)
		}
		p, err := w.joint(ctx)
		if err != nil {
			return nil, err
		}
		for i := range n {
			for j := range i {
				forward, _ := given(p, j, i)
				backward, _ := given(p, i, j)
				conditional.Add(forward, backward)
				logs.Add(math.Log(contingency(p, i, j)), math.Log(contingency(p, j, i)))
				a, b := 1<<i, 1<<j
				fromJoint = append(fromJoint, math.Log(chance(p, a|b, 0)*chance(p, 0, a|b)/(chance(p, a, b)*chance(p, b, a))))
			}
		}
	}
	miss := max(largestGap(logs.X, logs.Y), largestGap(logs.X, fromJoint), largestGap(logs.Y, fromJoint))
	lopsided := largestGap(conditional.X, conditional.Y)
	return &claim.Outcome{
		Measured: fmt.Sprintf("In %d pairs the log contingencies agree within %.1g, while a conditional probability differs from its reverse by up to %.2f.", len(fromJoint), miss, lopsided),
		Holds:    miss < exactly && lopsided > plainly,
		Charts: []plot.Chart{
			{Title: "Conditional probabilities", X: plot.Axis{Label: "p(j | i)", To: 1}, Y: plot.Axis{Label: "p(i | j)"}, Layers: []plot.Layer{conditional}, Diagonal: true},
			{Title: "Log contingencies", X: plot.Axis{Label: "j as evidence for i"}, Y: plot.Axis{Label: "i as evidence for j"}, Layers: []plot.Layer{logs}, Diagonal: true},
		},
	}, nil
}
