package perception

import (
	"context"
	"fmt"
	"slices"

	"settle.example/settle/internal/paper/claim"
	"settle.example/settle/internal/plot"
)

const plainlyWrong = 0.1

var letterPrior = claim.Claim{
	Name: "letter-prior", Kind: claim.Correction, Section: section, Equation: "Eq 22 to 23",
	Title: "A bias on the letters counts the prior twice",
	Paper: "Each letter unit has the bias log p(letter), and exp(goodness) is then the likelihood of the interpretation.",
	Method: "In the story a letter comes from its word, so it has no prior of its own. We enumerate the network of " + toyWorld +
		", with the printed letter bias and with none, and compare its well-formed states with Bayes' rule. " +
		"With nothing shown the answer must be the words' priors, but the printed network favours the common word further.",
	Criterion: fmt.Sprintf("On the worst of all 81 displays, the total variation from the posterior is over %g as printed, and under %g with no letter bias.", plainlyWrong, rounding),
	Command:   "settle read '????' --model boltzmann --top 5",
	Run:       runLetterPrior,
}

func runLetterPrior(ctx context.Context, _ claim.Setting) (*claim.Outcome, error) {
	printed, corrected := safe(0.001), safe(0.001)
	printed.letterPrior = true
	chart := func(title string, d display) plot.Chart {
		return plot.Chart{
			Title: title, X: plot.Axis{Label: "word", Names: toyWords}, Y: plot.Axis{Label: "probability", To: 1},
			Layers: []plot.Layer{{Name: "Bayes' rule", Style: plot.Bars, Y: byWord(d.posterior())}},
		}
	}
	charts := []plot.Chart{chart("Nothing is shown", blank), chart("BC is shown", showsBC)}
	var worst [2]float64
	for i, w := range []wiring{printed, corrected} {
		s, err := w.survey(ctx)
		if err != nil {
			return nil, err
		}
		worst[i] = slices.Max(s.distances)
		for c, d := range []display{blank, showsBC} {
			joint, _, err := w.equilibrium(ctx, d)
			if err != nil {
				return nil, err
			}
			charts[c].Layers = append(charts[c].Layers, plot.Layer{Name: []string{"As printed", "No letter bias"}[i], Style: plot.Bars, Y: byWord(joint)})
		}
	}
	return &claim.Outcome{
		Holds: worst[0] > plainlyWrong && worst[1] < rounding,
		Measured: fmt.Sprintf("With nothing shown, the printed network gives %.3f to the word whose prior is %g. "+
			"On the worst display it is %.2f from the posterior; with no letter bias, %.0e.", charts[0].Layers[1].Y[0], toyPriors[0], worst[0], worst[1]),
		Charts: charts,
	}, nil
}
