package perception

import (
	"settle.example/settle/internal/plot"
	"settle.example/settle/internal/word/script"
)

// The hues of the pictures.
const (
	neutral plot.Hue = iota
	blue
	orange
	green
)

func capitals() *script.Font {
	font, _ := script.BuiltinFont(script.DefaultFont)
	return font
}

// stroke places a feature in a glyph of some height, centred on x and y.
func stroke(f script.Feature, x, y, height float64) plot.Segment {
	across, up := 0.36*height, 0.5*height
	return plot.Segment{
		X1: x + across*(f.Stroke[0]-1), Y1: y - up*(f.Stroke[1]-1),
		X2: x + across*(f.Stroke[2]-1), Y2: y - up*(f.Stroke[3]-1),
	}
}

// glyph draws the strokes that a letter has.
func glyph(font *script.Font, letter int, x, y, height float64) (strokes []plot.Segment) {
	for f, feature := range font.Features {
		if font.Glyphs[letter][f] == script.Present {
			s := stroke(feature, x, y, height)
			s.Thickness, s.Hue = 2, blue
			strokes = append(strokes, s)
		}
	}
	return strokes
}
