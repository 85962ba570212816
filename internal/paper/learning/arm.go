package learning

import (
	"context"
	"fmt"
	"math"
	"strings"

	"settle.example/settle/internal/paper/claim"
	"settle.example/settle/internal/plot"
	"settle.example/settle/learn"
)

func arm() claim.Claim {
	const taught, near, few, most, uneven = 3000, 0.25, 0.35, 0.6, 0.25
	return claim.Claim{
		Name: "arm", Kind: claim.Statement, Section: matching,
		Title: "The average of two good reaches misses",
		Paper: "Two pairs of joint angles can reach the same point, while their average does not. Back-propagation learns the average; a stochastic network learns to give one or the other.",
		Method: fmt.Sprintf("Three networks learn shoulder and elbow angles from %d reaches of an arm with two links of length 1, and each then reaches once for 1,000 new targets. "+
			"A reach hits if it ends within %g of its target. "+
			"The right chart shows why back-propagation fails: it holds the elbow nearly straight, as no example did.", taught, near),
		Criterion: fmt.Sprintf("Back-propagation hits under %g%% of the targets. The Boltzmann machine and the diffusion network each hit over %g%%, "+
			"and bend the elbow each way on %g%% to %g%% of reaches.", 100*few, 100*most, 50-100*uneven, 50+100*uneven),
		Command: "settle learn boltzmann arm --outputs shoulder,elbow --epochs 1 --bins 12 -o arm.json",
		Run: func(ctx context.Context, s claim.Setting) (*claim.Outcome, error) {
			lines := builtIn("arm")
			targets := []string{"x,y"}
			for _, reach := range lines[1+taught:] {
				targets = append(targets, strings.Join(strings.Split(reach, ",")[:2], ","))
			}
			learners := []struct {
				name, kind string
				epochs     int
				policy     learn.Policy
			}{
				{"diffusion", "diffusion", 12, learn.Match},
				{"Boltzmann", "boltzmann", 10, learn.Match},
				{"back-propagation", "backprop", 0, learn.Mean},
			}
			reaches, err := several(ctx, s, len(learners), func(i int, seed uint64) ([][]any, error) {
				network, _, err := train(ctx, learners[i].kind, lines[:1+taught], learn.Options{Outputs: []string{"shoulder", "elbow"}, Epochs: learners[i].epochs, Seed: seed})
				if err != nil {
					return nil, err
				}
				return answer(ctx, network, targets, learners[i].policy, seed)
			})
			if err != nil {
				return nil, err
			}
			var hits, left [3]float64
			var names []string
			var elbows []plot.Layer
			for i, rows := range reaches {
				const bins, width = 17, 0.3
				histogram, share := plot.Layer{Name: learners[i].name}, 1/float64(len(rows))
				for bin := range bins {
					histogram.Add(width*float64(bin-bins/2), 0)
				}
				for _, row := range rows {
					elbow := row[3].(float64)
					if _, tip := joints(row[2].(float64), elbow); math.Hypot(tip[0]-row[0].(float64), tip[1]-row[1].(float64)) < near {
						hits[i] += share
					}
					if elbow > 0 {
						left[i] += share
					}
					histogram.Y[min(max(int(math.Round(elbow/width))+bins/2, 0), bins-1)] += share
				}
				names, elbows = append(names, learners[i].name), append(elbows, histogram)
			}
			return &claim.Outcome{
				Holds: hits[2] < few && min(hits[0], hits[1]) > most && max(math.Abs(left[0]-0.5), math.Abs(left[1]-0.5)) < uneven,
				Measured: fmt.Sprintf("Back-propagation hit %.0f%% of the targets, the Boltzmann machine %.0f%% and the diffusion network %.0f%%. "+
					"The last two bent the elbow to the left on %.0f%% and %.0f%% of reaches.", 100*hits[2], 100*hits[1], 100*hits[0], 100*left[1], 100*left[0]),
				Pictures: []plot.Row{armPicture()},
				Charts: []plot.Chart{{
					Title: "Targets hit", Layers: []plot.Layer{{Style: plot.Bars, Y: hits[:]}},
					X: plot.Axis{Label: "network", Names: names}, Y: plot.Axis{Label: "share of targets", To: 1},
				}, {
					Title: "How the elbow is bent", Layers: elbows,
					X: plot.Axis{Label: "elbow angle (radians; 0 is straight)"}, Y: plot.Axis{Label: "share of reaches"},
				}},
			}, nil
		},
	}
}
