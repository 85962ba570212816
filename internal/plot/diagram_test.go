package plot

import (
	"math"
	"strings"
	"testing"
)

func TestEdgesEndOnTheRims(t *testing.T) {
	circle, box := Node{Radius: 5}, Node{X: 20, Width: 4, Height: 8}
	s := Edge{Shift: 3}.between(circle, box)
	if math.Hypot(s.X1-4, s.Y1-3) > 1e-12 || math.Hypot(s.X2-18, s.Y2-3) > 1e-12 {
		t.Errorf("got %+v, want (4, 3) to (18, 3)", s)
	}
}

func TestDiagramKeepsLabelsAsText(t *testing.T) {
	d := Diagram{Width: 4, Height: 2, Texts: []Text{{X: 2, Y: 1.5, Text: "one\n<i>"}}}
	a, b := d.Add(Node{X: 1, Y: 1, Label: "<b>"}), d.Add(Node{X: 3, Y: 1, Width: 1, Height: 1})
	d.Edges = []Edge{{From: a, To: b, Head: ArrowHead, Tail: DotHead}}
	svg := string(drawn(t, &Figure{Rows: []Row{Diagrams(100, d, Diagram{})}}, "svg"))
	if !strings.Contains(svg, "&lt;b&gt;") || !strings.Contains(svg, "&lt;i&gt;") || strings.Contains(svg, "NaN") {
		t.Errorf("the labels are wrong:\n%s", svg)
	}
}
