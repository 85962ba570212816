package perception

import (
	"fmt"

	"settle.example/settle/internal/plot"
)

// fontPicture draws the font that the paper cites as a figure, and lacks.
func fontPicture() plot.Row {
	font := capitals()
	d := plot.Diagram{Title: "The font of Rumelhart and Siple (1974): 14 strokes, each present or absent", Width: 36, Height: 11}
	for f, feature := range font.Features {
		s := stroke(feature, 4.5, 5.5, 9.5)
		// Gaps at the ends show where one stroke stops and the next begins.
		dx, dy := 0.07*(s.X2-s.X1), 0.07*(s.Y2-s.Y1)
		d.Segments = append(d.Segments, plot.Segment{X1: s.X1 + dx, Y1: s.Y1 + dy, X2: s.X2 - dx, Y2: s.Y2 - dy, Thickness: 2, Hue: orange})
		d.Add(plot.Node{X: (s.X1 + s.X2) / 2, Y: (s.Y1 + s.Y2) / 2, Label: fmt.Sprint(f + 1), Radius: 0.45})
	}
	for letter, name := range font.Symbols {
		x, y := 12+2.8*float64(letter%9), 9.6-3.6*float64(letter/9)
		d.Segments = append(d.Segments, glyph(font, letter, x, y, 2)...)
		d.Texts = append(d.Texts, plot.Text{X: x, Y: y - 1.6, Text: name, Size: 9})
	}
	return plot.Diagrams(250, d)
}
