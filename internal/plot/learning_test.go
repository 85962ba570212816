package plot

import (
	"encoding/xml"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/plot/plotter"

	"settle.example/settle/internal/learn/rule"
)

func TestLearningDrawsAwkwardInput(t *testing.T) {
	wide := rule.Layer{Name: "wide", From: []string{"<b>\x1b"}}
	for range 300 {
		wide.To, wide.Weights = append(wide.To, "unit"), append(wide.Weights, []float64{-2})
	}
	zero := rule.Layer{Name: "zero", From: []string{"a"}, To: []string{"b"}, Weights: [][]float64{{0}}}
	l := Learning{Training: plotter.XYs{{X: 1, Y: math.NaN()}, {X: 2, Y: 0}}, Layers: []rule.Layer{wide, zero, {Name: "empty"}}}

	var svg strings.Builder
	if err := l.Figure().Write(&svg, "svg"); err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal([]byte(svg.String()), new(struct{})); err != nil || strings.Contains(svg.String(), "NaN") {
		t.Errorf("the figure is malformed, or holds NaN: %v", err)
	}
	for _, want := range []string{"The first 1 by 128 of 1 by 300.", "Orange is -2,", "All are 0.", "&lt;b&gt;"} {
		if !strings.Contains(svg.String(), want) {
			t.Errorf("the figure lacks %q", want)
		}
	}
}
