package learning

import (
	"fmt"
	"math"

	"settle.example/settle/internal/plot"
)

// joints returns where the elbow and the tip are. The elbow's angle is from the line of the upper arm.
func joints(shoulder, elbow float64) (middle, tip [2]float64) {
	middle = [2]float64{math.Cos(shoulder), math.Sin(shoulder)}
	return middle, [2]float64{middle[0] + math.Cos(shoulder+elbow), middle[1] + math.Sin(shoulder+elbow)}
}

// armPicture is the figure that the paper refers to, but lacks.
func armPicture() plot.Row {
	const x, y, degree = 0.75, 1.0, math.Pi / 180 // The shoulder's place in the frame.
	d := plot.Diagram{Title: "Two ways to reach a point, and their average", Width: 4.4, Height: 2.25}
	poses := []struct {
		name            string
		shoulder, elbow float64
		hue             plot.Hue
	}{{"one way", 65, -110, 1}, {"the other way", -45, 110, 2}, {"their average: the tip overshoots", 10, 0, 3}}
	for i, pose := range poses {
		middle, tip := joints(pose.shoulder*degree, pose.elbow*degree)
		average, label := i == 2, middle
		d.Segments = append(d.Segments,
			plot.Segment{X1: x, Y1: y, X2: x + middle[0], Y2: y + middle[1], Thickness: 3.5, Dashed: average, Hue: pose.hue},
			plot.Segment{X1: x + middle[0], Y1: y + middle[1], X2: x + tip[0], Y2: y + tip[1], Thickness: 3.5, Dashed: average, Hue: pose.hue})
		d.Add(plot.Node{X: x + middle[0], Y: y + middle[1], Radius: 0.045, Hue: pose.hue})
		if average {
			label = tip
			d.Add(plot.Node{X: x + tip[0], Y: y + tip[1], Radius: 0.045, Hue: pose.hue})
		} else {
			label[1] += math.Copysign(0.06, label[1])
		}
		d.Texts = append(d.Texts, plot.Text{
			X: x + label[0] + 0.18, Y: y + label[1], Align: -1, Hue: pose.hue,
			Text: fmt.Sprintf("%s\nshoulder %g°, elbow %g°", pose.name, pose.shoulder, pose.elbow),
		})
	}
	_, target := joints(poses[0].shoulder*degree, poses[0].elbow*degree)
	d.Add(plot.Node{X: x, Y: y, Radius: 0.07})
	d.Add(plot.Node{X: x + target[0], Y: y + target[1], Width: 0.11, Height: 0.11})
	d.Texts = append(d.Texts,
		plot.Text{X: x - 0.13, Y: y, Text: "shoulder", Align: 1},
		plot.Text{X: x + target[0] + 0.07, Y: y + target[1] - 0.15, Text: "target (x, y)", Align: -1})
	return plot.Diagrams(270, d)
}
