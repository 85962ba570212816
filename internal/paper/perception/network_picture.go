package perception

import (
	"fmt"

	"settle.example/settle/internal/plot"
)

// networkPicture draws the network that the paper cites as a figure, and lacks, as it reads WORK.
func networkPicture() plot.Row {
	const wordRow, letterRow, featureRow = 13.0, 7.0, 2.0
	font := capitals()
	d := plot.Diagram{Title: "The word network, with a few of its units and weights", Width: 36, Height: 15}
	words := []string{"FORK", "WORD", "WORK", "WEAK", "FEAR"}
	var wordUnits []int
	for i, w := range words {
		wordUnits = append(wordUnits, d.Add(plot.Node{X: 7 + 4.25*float64(i), Y: wordRow, Width: 2.6, Height: 1.2, Label: w, Hue: lit(w == "WORK")}))
	}
	inhibit(&d, wordUnits)
	for position, pool := range []string{"FWT", "EOI", "ARN", "DKR"} {
		x, shown := 5.3+6.8*float64(position), "WORK"[position]
		var units []int
		for i := range len(pool) {
			unit := d.Add(plot.Node{X: x + 2.2*float64(i-1), Y: letterRow, Radius: 0.6, Label: pool[i : i+1], Hue: lit(pool[i] == shown)})
			units = append(units, unit)
			d.Segments = append(d.Segments, plot.Segment{
				X1: x + 0.5*float64(i-1), Y1: featureRow + 1.5, X2: x + 2*float64(i-1), Y2: letterRow - 0.7, Head: plot.ArrowHead, Hue: green,
			})
			for k, w := range words {
				if w[position] == pool[i] {
					d.Edges = append(d.Edges, plot.Edge{From: unit, To: wordUnits[k], Head: plot.ArrowHead, Tail: plot.ArrowHead, Hue: lit(w == "WORK")})
				}
			}
		}
		inhibit(&d, units)
		d.Segments = append(d.Segments, glyph(font, int(shown-'A'), x, featureRow, 2)...)
		d.Texts = append(d.Texts, plot.Text{X: x, Y: 0.1, Text: fmt.Sprint("Position ", position+1), Size: 9})
	}
	for _, level := range []struct {
		y    float64
		text string
	}{
		{wordRow, "Words: bias log p(word)"},
		{10, "Both ways:\nlog p(letter | word)"},
		{letterRow, "Letters: 26 a position"},
		{4.6, "One way:\nlog p(feature | letter)"},
		{featureRow, "Features, clamped: a unit\nfor each stroke's presence,\nand one for its absence"},
	} {
		d.Texts = append(d.Texts, plot.Text{X: 29.6, Y: level.y, Text: level.text, Align: -1})
	}
	d.Texts = append(d.Texts, plot.Text{X: 15.5, Y: 14.4, Text: "Within each pool, every unit inhibits every other, by g", Hue: orange})
	return plot.Diagrams(330, d)
}

func lit(on bool) plot.Hue {
	if on {
		return blue
	}
	return neutral
}

// inhibit joins the neighbours in a pool.
func inhibit(d *plot.Diagram, units []int) {
	for i := range units[1:] {
		d.Edges = append(d.Edges, plot.Edge{From: units[i], To: units[i+1], Head: plot.DotHead, Tail: plot.DotHead, Hue: orange})
	}
}
