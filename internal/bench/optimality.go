package main

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func optimalitySuite(ctx context.Context, b *bench, t *table) error {
	program, err := b.settle(ctx)
	if err != nil {
		return err
	}
	responses := filepath.Join(b.scratch, "responses.csv")
	participants := pick(b, 100, 3)
	if err := os.WriteFile(responses, simulatedResponses(participants), 0o600); err != nil {
		return err
	}
	audit := []string{
		"audit", b.path(query{Model: "alarm.bif"}), "--ask=HYPOVOLEMIA", "--examples=200", "--sweeps=20", "--curves",
		"--observe=CVP,PCWP,HISTORY,TPR,BP,CO,HRBP,HREKG,HRSAT,PAP,SAO2,FIO2,PRESS,EXPCO2,MINVOL,MINVOLSET",
	}
	fit := strings.Fields("fit --factors=voice,face --response=da --trials=trials --absent=none --by=participant")
	jobs := []struct {
		what  string
		args  []string
		shows string
		limit float64
	}{
		{"Audit of alarm, bayes", slices.Concat(audit, []string{"--learner=bayes"}), "whole gap", 30},
		{fmt.Sprintf("Fit of %d participants", participants), append(fit, responses), "flmp", 10},
		{"Audit of alarm, backprop", slices.Concat(audit, []string{"--learner=backprop"}), "whole gap", 30},
		{"Audit of alarm, boltzmann", slices.Concat(audit, []string{"--learner=boltzmann"}), "whole gap", 30},
		{"Audit of alarm, diffusion", slices.Concat(audit, []string{"--learner=diffusion"}), "whole gap", 30},
		{"The whole paper", []string{"reproduce", "-o", filepath.Join(b.scratch, "report")}, "corrections held", 300},
	}
	for _, job := range jobs[:pick(b, len(jobs), 2)] {
		c, err := launch(ctx, program, job.args...)
		if err != nil {
			return err
		}
		failed := !bytes.Contains(c.Output, []byte(job.shows)) || bytes.Contains(c.Output, []byte("FAILS"))
		t.add(row{what: job.what, ours: c.Wall, against: job.limit, show: seconds, atMost: 1, failed: failed, note: seconds(c.CPU) + " of CPU time"})
		t.add(row{what: job.what + ", memory", ours: c.Peak, against: 500e6, show: megabytes, atMost: 1, failed: failed})
	}
	return nil
}

// simulatedResponses returns counts from a 5 by 5 design, with each cue alone too, by the multiplicative rule.
func simulatedResponses(participants int) []byte {
	const trials = 24
	levels := []string{"none", "1", "2", "3", "4", "5"}
	random, text := rand.New(rand.NewPCG(1, 1)), []byte("participant,voice,face,da,trials\n")
	supports := func() []float64 {
		all := []float64{0.5}
		for i := range len(levels) - 1 {
			all = append(all, (float64(i)+random.Float64())/float64(len(levels)-1))
		}
		return all
	}
	for who := range participants {
		voice, face := supports(), supports()
		for cell := 1; cell < len(levels)*len(levels); cell++ {
			v, f, da := cell/len(levels), cell%len(levels), 0
			both := voice[v] * face[f]
			for range trials {
				if random.Float64() < both/(both+(1-voice[v])*(1-face[f])) {
					da++
				}
			}
			text = fmt.Appendf(text, "p%d,%s,%s,%d,%d\n", who+1, levels[v], levels[f], da, trials)
		}
	}
	return text
}
