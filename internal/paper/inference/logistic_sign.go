package inference

import (
	"context"
	"math"

	"settle.example/settle/internal/paper/claim"
)

var logisticSign = claim.Claim{
	Name: "logistic-sign", Kind: claim.Correction, Section: aUnit, Equation: "Eq 9",
	Title: "The minus sign covers the whole net input",
	Paper: "Eq 9 has the exponent −log(qo) + Σ a log c. It needs brackets: −(log(qo) + Σ a log c).",
	Method: threeCluesText + "Both exponents are tried under every pattern of clues, and compared with exact inference. " +
		"Without the brackets, a clue that favours the hypothesis counts against it.",
	Criterion: mended("The posterior"),
	Command:   "settle infer holmes -e bark=yes -e scarf=yes -e forced=no -e drugged=no",
	Run:       runLogisticSign,
}

func runLogisticSign(ctx context.Context, _ claim.Setting) (*claim.Outcome, error) {
	c := threeClues
	_, truth, err := c.cases(ctx)
	if err != nil {
		return nil, err
	}
	bias := math.Log(c.absence() * c.odds())
	var printed, corrected []float64
	for pattern := range truth {
		printed = append(printed, 1/(1+math.Exp(-bias+c.support(pattern))))
		corrected = append(corrected, 1/(1+math.Exp(-(bias+c.support(pattern)))))
	}
	return correctedUnit(truth, printed, corrected), nil
}
