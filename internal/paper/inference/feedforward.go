package inference

import (
	"context"
	"fmt"

	"settle.example/settle/internal/paper/claim"
	"settle.example/settle/internal/plot"
)

var feedforward = claim.Claim{
	Name: "feedforward", Kind: claim.Statement, Section: aPool, Equation: "Eq 13",
	Title: "A feedforward network computes softmax exactly",
	Paper: "Exponential units feed one unit that sums them, and each output divides its exponential by that sum. " +
		"The paper refers to a figure of this network, which our copy lacks.",
	Method: fmt.Sprintf("The network is drawn here for three hypotheses. It is simulated from rest, until it stops changing, on %d pools of %d random net inputs. ", circuitPools, circuitUnits) +
		"The sum lags behind the exponentials, so the outputs overshoot before they come to rest.",
	Criterion: fmt.Sprintf("Every output ends within %g of Eq 13.", feedforwardError),
	Command:   "settle circuit 2,1,-0.5",
	Run:       runFeedforward,
}

// The simulation stops at changes of 1e-7 a cycle, which leaves an error some ten times that.
const feedforwardError = 1e-5

func runFeedforward(ctx context.Context, s claim.Setting) (*claim.Outcome, error) {
	shown, pools, err := circuits(ctx, s)
	if err != nil {
		return nil, err
	}
	miss, cycles := 0.0, 0
	for _, pool := range pools {
		miss = max(miss, largestGap(pool.FeedForward.Outputs, softmax(pool.nets, 1)))
		cycles = max(cycles, pool.FeedForward.Cycles())
	}
	return &claim.Outcome{
		Measured: fmt.Sprintf("In %d pools the largest error is %.1g, after at most %d cycles.", len(pools), miss, cycles),
		Holds:    miss < feedforwardError,
		Pictures: []plot.Row{plot.Diagrams(300, feedforwardDiagram())},
		Charts:   []plot.Chart{courses("The outputs, for net inputs of 2, 1 and −0.5", shown.FeedForward, shown.Softmax)},
	}, nil
}

func feedforwardDiagram() plot.Diagram {
	const inputs, hidden, sum, outputs, middle = 0.6, 3, 5, 7, 8.5
	d := plot.Diagram{Width: 18, Height: 7.6}
	link := func(from, to int, head plot.Head) {
		d.Edges = append(d.Edges, plot.Edge{From: from, To: to, Head: head})
	}
	for j := range 4 {
		d.Add(plot.Node{X: middle - 3.9 + 2.6*float64(j), Y: inputs, Label: fmt.Sprint("e", j+1), Radius: 0.45})
	}
	// The sum stands between two columns, clear of the links that pass it.
	total := d.Add(plot.Node{X: middle + 1.5, Y: sum, Label: "Σ", Radius: 0.45})
	for i := range 3 {
		x, hue := middle+3*float64(i-1), plot.Hue(i+1)
		exponential := d.Add(plot.Node{X: x, Y: hidden, Label: "exp", Radius: 0.5, Hue: hue})
		ratio := d.Add(plot.Node{X: x, Y: outputs, Label: "÷", Radius: 0.5, Hue: hue})
		for j := range 4 {
			link(j, exponential, plot.ArrowHead)
		}
		link(exponential, total, plot.ArrowHead)
		link(total, ratio, plot.DotHead)
		d.Edges = append(d.Edges, plot.Edge{From: exponential, To: ratio, Head: plot.ArrowHead, Hue: hue})
	}
	for _, layer := range []struct {
		y         float64
		name, job string
	}{
		{inputs, "Input", "the evidence: 1 or 0"},
		{hidden, "Hidden", "exp(net input),\none for each hypothesis"},
		{sum, "Aggregation", "the sum of the exponentials"},
		{outputs, "Output", "each exponential, divided\nby the sum (dots): Eq 13"},
	} {
		d.Texts = append(d.Texts, plot.Text{X: 1, Y: layer.y, Text: layer.name, Size: 12, Align: -1}, plot.Text{X: 13.8, Y: layer.y, Text: layer.job, Align: -1})
	}
	return d
}
