package main

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// A usual run that costs less than these, beyond an idle process, is lost in the
// clock's and the garbage collector's noise, and is counted as costing this much.
const (
	leastCPU  = 0.01
	leastPeak = 4e6
)

// A growthJob is a command that is run at a usual size, and at ten times that. In its
// line, @ starts the name of a file of that size, and # a number that grows with it.
// The file is one of growthInputs, or an earlier job has written it.
type growthJob struct{ what, line string }

func growthJobs() []growthJob {
	const (
		run     = " --seed=1 --threads=1 --quiet"
		network = " --method=network --sweeps=32 --chains=64" + run
		exact   = " --method=exact" + run
	)
	jobs := []growthJob{
		{"infer, network", "infer @net.bif" + network},
		{"infer, exact", "infer @net.bif" + exact},
		{"infer, both and plot", "infer @net.bif --sweeps=32 --chains=64 --plot @plot.svg" + run},
		{"infer, JSON", "infer @net.bif --format=json" + exact},
		{"infer, CSV", "infer @net.bif --format=csv" + exact},
		{"infer, xlsx", "infer @net.bif -o @out.xlsx" + exact},
		{"infer, evidence", "infer @net.bif --evidence-file @evidence.txt" + exact},
		{"infer, states", "infer @states.bif --sweeps=32 --chains=64" + run},
		{"infer, children of one variable", "infer @star.bif --sweeps=32 --chains=64" + run},
		{"infer, binary units", "infer @ring.txt" + network},
		{"infer, cases", "infer @small.bif --cases @cases.csv" + exact},
		{"infer, cases' columns", "infer @net.bif --cases @wide-cases.csv" + exact},
		{"best", "best @net.bif --sweeps=32 --plot @plot.svg" + run},
		{"best, binary units", "best @ring.txt --method=anneal --sweeps=32" + run},
		{"best, states listed", "best @small.bif --top #100" + exact},
		{"sample, variables", "sample @net.bif --sweeps=32 --chains=64" + run},
		{"sample, rows", "sample @small.bif -n #2000 -o @sample.csv" + run},
		{"step, units", "step @ring.txt --sweeps=20 --seed=1 --plot @plot.svg"},
		{"step, variables", "step @net.bif --sweeps=20 --seed=1"},
		{"step, sweeps", "step @small.bif --sweeps #2000 --seed=1 --plot @plot.svg"},
		{"compile", "compile @net.bif"},
		{"compile, binary", "compile @net.bif --binary -o @binary.json"},
		{"convert to dot", "convert @net.bif @out.dot"},
	}
	for _, format := range []string{"bif", "xmlbif", "net", "xdsl", "uai", "yaml", "json", "qubo"} {
		from, back := "net.bif", "back.bif"
		if format == "qubo" {
			from, back = "ring.txt", "back.yaml"
		}
		jobs = append(jobs,
			growthJob{"convert to " + format, "convert @" + from + " @out." + format},
			growthJob{"convert from " + format, "convert @out." + format + " @" + back})
	}
	jobs = append(jobs, []growthJob{
		{"activate, units", "activate @back.yaml --input 1 --cycles=20 --plot @plot.svg"},
		{"activate, cycles", "activate band --input trumpet --cycles #500 --trace --format=csv"},
		{"circuit", "circuit NETS --plot @plot.svg"},
		{"read, lexicon", "read SETTL[EF] --lexicon @lexicon.csv --cycles=5 --sweeps=32 --chains=64 --plot @plot.svg" + run},
		{"read, cases", "read --cases @stimuli.csv" + exact},
	}...)
	for _, kind := range []string{"boltzmann", "diffusion", "bayes", "backprop", "mdl", "helmholtz", "competitive"} {
		flags := map[string]string{"bayes": " --outputs=c0", "backprop": " --outputs=c0", "diffusion": " --outputs=c0"}[kind] + run
		if kind != "bayes" {
			flags += " --hidden=4 --epochs=2"
		}
		for _, grows := range []string{"rows", "columns"} {
			what, net, name := kind+", "+grows, " @"+grows+".json", grows
			if kind == "diffusion" { // Each row costs it many settles.
				name = "tiny-" + grows
			}
			jobs = append(jobs,
				growthJob{"learn " + what, "learn " + kind + " @" + name + ".csv -o" + net + flags},
				growthJob{"score " + what, "score" + net + " @" + name + ".csv" + run},
				growthJob{"predict " + what, "predict" + net + " @" + name + "-gaps.csv" + run})
		}
	}
	return append(jobs, []growthJob{
		{"score, columns in another letter case", "score @columns.json @capitals.csv" + run},
		{"learn tables, rows", "learn tables @cases.csv --from @small.bif --epochs=2 -o @back.bif" + run},
		{"learn tables, variables", "learn tables @wide-cases.csv --from @net.bif --epochs=2 -o @back.bif" + run},
		{"predict, tables", "predict @net.bif @wide-cases.csv" + run},
		{"audit, cues", "audit @cues.bif --ask=v0 --learner=bayes --trials=100 --repeats=2" + run},
		{"audit, trials", "audit @small.bif --ask=v0 --learner=bayes --trials #200 --repeats=2" + run},
		{"fit, participants", "fit @people.csv --factors=voice,face --response=said --by=participant --model=flmp --plot @plot.svg" + run},
		{"fit, rows", "fit @trials.csv --factors=voice,face --response=said --model=flmp" + run},
	}...)
}

// args returns the job's arguments for the files in dir, which are of so many times the usual size.
func (j growthJob) args(dir string, times int) []string {
	args := strings.Fields(j.line)
	for i, arg := range args {
		switch n, err := strconv.Atoi(arg[1:]); {
		case arg[0] == '@':
			args[i] = filepath.Join(dir, arg[1:])
		case arg[0] == '#' && err == nil:
			args[i] = strconv.Itoa(n * times)
		case arg == "NETS":
			args[i] = netInputs(50 * times)
		}
	}
	return args
}

func growthSuite(ctx context.Context, b *bench, t *table) error {
	program, err := b.settle(ctx)
	if err != nil {
		return err
	}
	dir := func(times int) string { return filepath.Join(b.scratch, "growth"+strconv.Itoa(times)) }
	for _, times := range []int{1, 10} {
		if err := os.Mkdir(dir(times), 0o700); err != nil {
			return err
		}
		for name, text := range growthInputs(times) {
			if err := os.WriteFile(filepath.Join(dir(times), name), text, 0o600); err != nil {
				return err
			}
		}
	}
	idle, err := leastOf(ctx, 5, program, "version")
	if err != nil {
		return err
	}
	for _, job := range growthJobs() {
		var large cost
		usual, err := leastOf(ctx, pick(b, 2, 1), program, job.args(dir(1), 1)...)
		if err == nil {
			large, err = launch(ctx, program, job.args(dir(10), 10)...)
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			t.unmeasured(job.what, err)
			continue
		}
		t.add(growthRow(job.what+": time", usual.CPU-idle.CPU, large.CPU-idle.CPU, leastCPU, seconds))
		t.add(growthRow(job.what+": peak", usual.Peak-idle.Peak, large.Peak-idle.Peak, leastPeak, megabytes))
	}
	t.remark(`Figures are beyond an idle process's %s and %s. "Against" is the usual size's, and at least %s or %s.`,
		seconds(idle.CPU), megabytes(idle.Peak), seconds(leastCPU), megabytes(leastPeak))
	return nil
}

func growthRow(what string, usual, large, least float64, show func(float64) string) row {
	return row{what: what, ours: max(large, least), against: max(usual, least), show: show, atMost: 10 * growthSlack}
}

// leastOf returns the least time and the least memory of some runs.
func leastOf(ctx context.Context, runs int, program string, args ...string) (cost, error) {
	least, err := launch(ctx, program, args...)
	for ; runs > 1 && err == nil; runs-- {
		var c cost
		c, err = launch(ctx, program, args...)
		least.CPU, least.Peak = min(least.CPU, c.CPU), min(least.Peak, c.Peak)
	}
	return least, err
}
