package inference

import (
	"context"

	"settle.example/settle/internal/paper/claim"
)

var logContingency = claim.Claim{
	Name: "log-contingency", Kind: claim.Correction, Section: aScene, Equation: "Eq 15",
	Title: "A weight is the log of a contingency",
	Paper: "After Eq 15, the weight between two hypotheses is said to equal their contingency. It must equal the log of it, as it does for one unit.",
	Method: chainText + "A network is wired from the chain's own odds and contingencies, with each kind of weight between neighbours. " +
		"Its goodness gives a distribution, which is compared with exact inference.",
	Criterion: mended(wholeDistribution),
	Command:   "settle compile holmes",
	Run: func(ctx context.Context, _ claim.Setting) (*claim.Outcome, error) {
		return correctedChain(ctx, chain(), func(w wiring, p []float64) {
			for i := range len(w.bias) - 1 {
				w.join(i, i+1, contingency(p, i, i+1))
			}
		})
	},
}
