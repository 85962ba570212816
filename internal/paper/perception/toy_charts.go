package perception

import (
	"context"

	"settle.example/settle/internal/plot"
)

// againstBayes plots a wiring's equilibrium against the posterior, and returns their greatest distance on any display.
func againstBayes(ctx context.Context, name string, w wiring) (chart plot.Chart, furthest float64, err error) {
	dots := plot.Layer{Name: name, Style: plot.Points}
	for _, d := range displays() {
		joint, _, err := w.equilibrium(ctx, d)
		if err != nil {
			return chart, 0, err
		}
		posterior := d.posterior()
		furthest = max(furthest, distance(joint, posterior))
		for i, p := range posterior {
			if p > 0.02 { // The rest would be a blot at the origin.
				dots.Add(p, joint[i])
			}
		}
	}
	return plot.Chart{
		Title: "Well-formed states keep their odds", Layers: []plot.Layer{dots}, Diagonal: true,
		X: plot.Axis{Label: "posterior, by Bayes' rule", To: 1}, Y: plot.Axis{Label: "probability in the network", To: 1},
	}, furthest, nil
}

// againstInhibition plots each wiring's ill-formed states as the inhibition between words grows.
func againstInhibition(ctx context.Context, names []string, wirings ...wiring) (plot.Chart, error) {
	chart := plot.Chart{
		Title: "Blends of words change",
		X:     plot.Axis{Label: "inhibition between words, −g"}, Y: plot.Axis{Label: "probability of ill-formed states", To: 1},
	}
	for i, w := range wirings {
		curve := plot.Layer{Name: names[i], Style: plot.Smooth}
		for g := range 80 {
			w.wordInhibition = float64(g) / 2
			_, illFormed, err := w.equilibrium(ctx, showsAB)
			if err != nil {
				return chart, err
			}
			curve.Add(w.wordInhibition, illFormed)
		}
		chart.Layers = append(chart.Layers, curve)
	}
	return chart, nil
}
