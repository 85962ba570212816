package plot

import (
	"image/color"
	"math"

	gonum "gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"settle.example/settle/audit"
	"settle.example/settle/internal/render"
)

// A fall is one bar of a waterfall.
type fall struct {
	from, to, halfWidth float64
	label               string
	colour              color.NRGBA
}

// waterfall is the ideal observer's score, the change at each step, and the subject's score.
type waterfall []fall

// waterfallPanel draws one measure, which a cost moves in the direction of sign.
func waterfallPanel(r *audit.Result, title, label string, sign float64, measure func(audit.Score) (x, halfWidth float64)) *gonum.Plot {
	level, halfWidth := measure(r.Steps[0].Score)
	bars, names := waterfall{{0, level, halfWidth, render.Fixed(level, 3), Colour(0)}}, []string{r.Steps[0].Name}
	for _, step := range r.Steps[1:] {
		cost, halfWidth := measure(step.Cost)
		bar := fall{level, level + sign*cost, halfWidth, signed(sign * cost), Colour(1)}
		switch {
		case step.Skipped:
			bar.label, bar.colour = "skipped", grey
		case math.IsInf(cost, 0):
			// It runs off the scale, and later costs are drawn from where it began.
			bar.halfWidth = 0
		case cost < 0:
			bar.colour = Colour(2)
		}
		if !math.IsInf(cost, 0) {
			level = bar.to
		}
		bars, names = append(bars, bar), append(names, step.Name)
	}
	last, halfWidth := measure(r.Steps[len(r.Steps)-1].Score)
	bars = append(bars, fall{0, last, halfWidth, render.Fixed(last, 3), Colour(0)})

	top := 0.0
	for i, bar := range bars {
		if math.IsInf(bar.to, 0) {
			bars[i].label, bars[i].halfWidth = "infinite", 0
		} else if !math.IsInf(bar.halfWidth, 0) {
			top = max(top, bar.from, bar.to+bar.halfWidth)
		}
	}
	if top == 0 {
		top = 1
	}
	p := NewPanel(title, "", label)
	p.Add(bars)
	newExtent(Axis{Names: append(names, "subject")}).apply(&p.X)
	LinearAxis(&p.Y, 0, 1.1*top)
	return p
}

func signed(x float64) string {
	switch text := render.Fixed(math.Abs(x), 3); {
	case math.Abs(x) < 1e-9:
		return "0"
	case x < 0:
		return "−" + text
	default:
		return "+" + text
	}
}

// Plot draws the bars, the lines that join them, and their values.
func (w waterfall) Plot(c draw.Canvas, p *gonum.Plot) {
	const half = 0.33
	x, y := p.Transforms(&c)
	for i, bar := range w {
		at, endless := float64(i), math.IsInf(bar.to, 0)
		to, colour := min(max(bar.to, 0), p.Y.Max), bar.colour
		if endless {
			colour = Tint(colour, 0.35)
		}
		low, high := y(min(bar.from, to)), y(max(bar.from, to))
		c.FillPolygon(colour, corners(x(at-half), low, x(at+half), max(high, low+0.8)))
		if i+1 < len(w) && !endless && !math.IsInf(w[len(w)-1].to, 0) {
			c.StrokeLine2(draw.LineStyle{Color: grey, Width: 0.6}, x(at+half), y(to), x(at+1-half), y(to))
		}
		Whiskers{plotter.XYs{{X: at, Y: to}}, []float64{min(bar.halfWidth, p.Y.Max)}, ink}.Plot(c, p)

		style := textStyle(9.5, ink)
		style.XAlign, style.YAlign = draw.XCenter, draw.YBottom
		if bar.colour == grey {
			style.Color = grey
		}
		c.FillText(style, vg.Point{X: x(at), Y: min(max(high, y(to+bar.halfWidth))+2, c.Max.Y-12)}, bar.label)
	}
}
