package conclusion

import (
	"context"
	"fmt"

	"settle.example/settle/internal/paper/claim"
	"settle.example/settle/internal/plot"
)

var plainProduct = claim.Claim{
	Name: "winner-rule", Kind: claim.Finding, Section: section, Equation: "Eq 31",
	Title: "Does entrenchment depend on how the winner is chosen?",
	Paper: "The unit with the strongest net input wins. The paper does not say that the weights are normalised.",
	Method: "We raise networks as for the claim on entrenchment, and choose the winner by the plain net input, or by that over the length of the unit's weights. " +
		"Under the plain rule a unit that has never won keeps its large random weights, and so can take a new sound from a trained unit. " +
		"Entrenchment is a tall bar for English from birth beside a short one for English after Japanese.",
	Command: "settle learn competitive rl-english -o native.json --winner product --epochs 1 --seed 1",
	Run:     runPlainProduct,
}

func runPlainProduct(ctx context.Context, s claim.Setting) (*claim.Outcome, error) {
	w, err := newWorld(ctx)
	if err != nil {
		return nil, err
	}
	var charts []plot.Chart
	var counts []any
	for _, rule := range [][2]string{{"product", "The plain net input, as printed"}, {"cosine", "Net input over the weights' length"}} {
		winner := map[string]string{"winner": rule[0]}
		native, err := w.cohort(ctx, s.Seed, lesson{w.english, 2, winner})
		if err != nil {
			return nil, err
		}
		late, err := w.cohort(ctx, s.Seed, lesson{w.japanese, 2, winner}, lesson{w.english, 4, winner})
		if err != nil {
			return nil, err
		}
		chart := fluency("Upbringing", []string{"English from birth", "Japanese, then English"}, native, late)
		chart.Title = rule[1]
		charts, counts = append(charts, chart), append(counts, native.fluent, listeners, late.fluent)
	}
	return &claim.Outcome{
		Measured: fmt.Sprintf("By the plain net input, %d of %d networks tell /r/ from /l/ with English from birth, and %d after Japanese. "+
			"With normalised weights it is %d of %d, and %d.", counts...),
		Charts: charts,
	}, nil
}
