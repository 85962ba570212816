package plot

import (
	"math"
	"strings"

	gonum "gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"settle.example/settle/audit"
	"settle.example/settle/internal/render"
)

// Audit draws the waterfalls of an audit's costs, its calibration, and the curves that it has.
func Audit(r *audit.Result) *Figure {
	report := render.Audit{Result: r}
	figure := &Figure{Title: "Audit of " + report.Question()}
	for _, note := range []string{"Subject: " + r.Subject + ".", r.Verdict, report.Basis()} {
		figure.Notes = append(figure.Notes, noteLines(note)...)
	}
	lower := []*gonum.Plot{calibrationPanel(r.Calibration)}
	ideal := Mark{Name: "ideal", At: r.Steps[0].Accuracy}
	if len(r.LearningCurve) > 0 {
		lower = append(lower, auditCurve("Learning curve", "examples", r.LearningCurve, ideal, r.Steps[1], "endless examples", r.Run.Options.Examples))
	}
	if len(r.SpeedCurve) > 0 {
		lower = append(lower, auditCurve("Speed and accuracy", "sweeps", r.SpeedCurve, ideal, r.Steps[2], "fully settled", r.Run.Options.Sweeps))
	}
	if len(lower) == 1 {
		lower = append(lower, nil)
	}
	figure.Rows = []Row{
		{Height: 235, Panels: []*gonum.Plot{
			waterfallPanel(r, "What each limitation costs in accuracy", "accuracy", -1, func(s audit.Score) (float64, float64) { return s.Accuracy, s.Error }),
			waterfallPanel(r, "What each costs in log loss", "log loss (nats; lower is better)", 1, func(s audit.Score) (float64, float64) { return s.LogLoss, s.LogLossError }),
		}},
		{Height: 225, Panels: lower},
	}
	return figure
}

// noteLines breaks a sentence into lines of the figure's width.
func noteLines(text string) []string {
	const mostLines = 4
	lines := []string{""}
	for word := range strings.SplitSeq(drawable(text), " ") {
		last := len(lines) - 1
		if longer := strings.TrimPrefix(lines[last]+" "+word, " "); len(lines) == mostLines || textStyle(10.5, grey).Width(longer) <= figureWidth-2*margin {
			lines[last] = longer
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// calibrationPanel sizes each dot by its share of the beliefs, since rare ones say little.
func calibrationPanel(bins []audit.Bin) *gonum.Plot {
	p := Chart{
		Title: "Calibration", Diagonal: true,
		X: Axis{Label: "belief in an answer", To: 1}, Y: Axis{Label: "how often it is right", To: 1},
	}.Panel()
	for _, bin := range bins {
		radius := 2 + 4*vg.Length(math.Sqrt(bin.Share))
		p.Add(Dots(plotter.XYs{{X: bin.Belief, Y: bin.Truth}}, Tint(Colour(0), 0.8), radius))
	}
	LinearAxis(&p.X, 0, 1)
	LinearAxis(&p.Y, 0, 1)
	return p
}

// auditCurve draws accuracy on its way to that of the step before, and marks the point that was audited.
func auditCurve(title, over string, points []audit.Point, ideal Mark, before audit.Step, limit string, audited int) *gonum.Plot {
	chart := Chart{Title: title, X: Axis{Label: over, Log: true}, Y: Axis{Label: "accuracy"}, Layers: make([]Layer, 1)}
	var marked plotter.XYs
	low, high := min(ideal.At, before.Accuracy), ideal.At
	for _, at := range points {
		n := max(at.Examples, at.Sweeps)
		chart.Layers[0].Add(float64(n), at.Accuracy)
		chart.Layers[0].Errors = append(chart.Layers[0].Errors, at.Error)
		low, high = min(low, at.Accuracy-at.Error), max(high, at.Accuracy+at.Error)
		if n == audited {
			marked = plotter.XYs{{X: float64(n), Y: at.Accuracy}}
		}
	}
	span := max(high-low, 0.02)
	chart.Y.From, chart.Y.To = max(high-span, 0), high+0.06*span
	p := chart.Panel()
	levels := limits{ideal}
	if ideal.At-before.Accuracy < 0.002*span {
		levels[0].Name += " = " + limit
	} else {
		levels = append(levels, Mark{Name: limit, At: before.Accuracy})
	}
	p.Add(levels, Dots(marked, Colour(1), 3.6))
	if marked != nil {
		p.X.Label.Text += " (orange: as audited)"
	}
	return p
}

// limits are the levels that a curve rises towards, highest first. They are named at the left, where it is lowest.
type limits []Mark

// Plot draws the lines, with each name above its own unless that is where another is.
func (l limits) Plot(c draw.Canvas, p *gonum.Plot) {
	_, y := p.Transforms(&c)
	for i, level := range l {
		Level(level.At, grey).Plot(c, p)
		style, at := textStyle(9, grey), vg.Point{X: c.Min.X + 2, Y: y(level.At) - 1}
		if i == 0 || y(l[i-1].At)-y(level.At) > 14 {
			style.YAlign, at.Y = draw.YBottom, at.Y+3
		}
		c.FillText(style, at, level.Name)
	}
}
