package perception

import (
	"context"
	"fmt"

	"settle.example/settle"
	"settle.example/settle/internal/paper/claim"
	"settle.example/settle/internal/plot"
	"settle.example/settle/word"
)

const weak, severalWords, helped = 1.0, 2.0, 0.1

var pseudowords = claim.Claim{
	Name: "pseudowords", Kind: claim.Statement, Section: section, Equation: "Footnote 3",
	Title: "Weak inhibition lets several words help a pseudoword",
	Paper: "With little inhibition between words, several are partly active at once, and letters are seen better in pseudowords as well as in words.",
	Method: "A network of seven words sees a faint A, whose features it trusts only 60%, in the word HAVE, the pseudoword MAVE and the jumble XAQJ. " +
		"As inhibition weakens, more of MAVE's neighbours are on together, and each lends its support.",
	Criterion: fmt.Sprintf("With g = −%g the network settles, MAVE has over %g words on at once on average, "+
		"and A is on more often in HAVE and in MAVE than in XAQJ, by over %g.", weak, severalWords, helped),
	Command: "settle read MAVE --model ia1981",
	Run:     runPseudowords,
}

func runPseudowords(ctx context.Context, s claim.Setting) (*claim.Outcome, error) {
	reader, err := newReader([]string{"HAVE", "MAKE", "MOVE", "GAVE", "SAVE", "WORK", "WITH"})
	if err != nil {
		return nil, err
	}
	var active, seen []plot.Layer
	settled := true
	for i, stimulus := range []string{"HAVE", "MAVE", "XAQJ"} {
		words, letter := plot.Layer{Name: stimulus}, plot.Layer{Name: stimulus}
		for _, g := range []float64{weak, 2, 4, 8} {
			reading, err := read(ctx, reader, stimulus, word.Options{
				Model: word.Boltzmann, Method: settle.Network, WordInhibition: g, Tolerance: closeEnough, Seed: stream(s.Seed, i),
				LetterAccuracy: 0.3, FeatureAccuracy: []float64{0.95, 0.6, 0.95, 0.95},
			})
			if err != nil {
				return nil, err
			}
			on := 0.0
			for _, state := range reading.Variables[0].States {
				on += state.Network
			}
			a, err := reading.State("letter2", "A")
			if err != nil {
				return nil, err
			}
			words.Add(g, on)
			letter.Add(g, a.Network)
			settled = settled && reading.Network.Settled
		}
		active, seen = append(active, words), append(seen, letter)
	}
	inWord, inPseudoword, inJumble := seen[0].Y[0], seen[1].Y[0], seen[2].Y[0]
	inhibition := plot.Axis{Label: "inhibition between words, −g"}
	return &claim.Outcome{
		Holds: settled && active[1].Y[0] > severalWords && min(inWord, inPseudoword) > inJumble+helped,
		Measured: fmt.Sprintf("With g = −%g, MAVE has %.1f words on at once. The faint A is on %.0f%% of the time in HAVE, %.0f%% in MAVE and %.0f%% in XAQJ.",
			weak, active[1].Y[0], 100*inWord, 100*inPseudoword, 100*inJumble),
		Charts: []plot.Chart{
			{Title: "Words on at once", X: inhibition, Y: plot.Axis{Label: "mean number", To: 1}, Layers: active},
			{Title: "The faint A", X: inhibition, Y: plot.Axis{Label: "share of visits", To: 1}, Layers: seen},
		},
	}, nil
}
