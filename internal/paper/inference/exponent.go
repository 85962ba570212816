package inference

import (
	"context"

	"settle.example/settle/internal/paper/claim"
)

var exponent = claim.Claim{
	Name: "exponent", Kind: claim.Correction, Section: aScene, Equation: "Eq 14",
	Title: "Each hypothesis's odds count only when it is asserted",
	Paper: "Eq 14 has the exponent a outside the product over hypotheses. It belongs inside, where it picks out the hypotheses that are true.",
	Method: chainText + "Here the first bias is lowered to −3, so that the odds are not all even. Eq 14 is filled in from the chain's own odds and contingencies, and compared with exact inference. " +
		"As printed, the product takes in every hypothesis whatever the state, so we let it cancel with Z, which leaves only the contingencies.",
	Criterion: mended(wholeDistribution),
	Command:   "settle best holmes --top 8",
	Run: func(ctx context.Context, _ claim.Setting) (*claim.Outcome, error) {
		world := chain()
		world.bias[0] = -3
		return correctedChain(ctx, world, func(w wiring, _ []float64) { clear(w.bias) })
	},
}
