package cli

import (
	"cmp"
	"errors"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"settle.example/settle"
	"settle.example/settle/internal/cases"
	"settle.example/settle/internal/fault"
	"settle.example/settle/internal/render"
	"settle.example/settle/model"
)

// casesFlags are --cases and the flags of its table.
type casesFlags struct {
	path  string
	table tableFlags
}

func (f *casesFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.path, "cases", "", "answer for each row of a CSV, TSV or xlsx `TABLE` whose header names variables")
	f.table.add(cmd)
}

// wanted reports whether --cases was given. Without it, its table's flags are an error,
// and with it, the flags in excluded are.
func (f *casesFlags) wanted(cmd *cobra.Command, excluded ...string) (bool, error) {
	changed := cmd.Flags().Changed
	if !changed("cases") {
		if i := slices.IndexFunc(tableFlagNames, changed); i >= 0 {
			return false, usagef("--%s describes the table of --cases, which was not given", tableFlagNames[i])
		}
		return false, nil
	}
	if i := slices.IndexFunc(excluded, changed); i >= 0 {
		return false, usagef("--%s is for a single query, and cannot go with --cases", excluded[i])
	}
	if f.path == "" {
		return false, usagef("--cases needs the name of a table")
	}
	return true, nil
}

// batch is a run over a table of cases. A command opens one, names its results, and calls run.
type batch struct {
	cases.Report
	output  *outputFlags
	seed    uint64
	workers int // Rows in hand at once.
	threads int // For each of them.
	status  *progress
}

// open checks the output, which is not to replace any of the other inputs, and reads the table.
func (f *casesFlags) open(running runFlags, output *outputFlags, others ...string) (*batch, error) {
	cmd := output.cmd
	if !cmd.Flags().Changed("format") {
		output.format = render.CSV
	}
	if err := output.prepare(append(others, f.path)...); err != nil {
		return nil, err
	}
	b := &batch{output: output, seed: running.seed, status: newProgress(cmd.ErrOrStderr(), output.quiet)}
	t, input, err := f.table.open(cmd, f.path)
	if err != nil {
		return nil, err
	}
	b.Table, b.Seed = t, &b.seed
	b.Run = settle.Run[settle.Settings]{Version: settle.Version(), Inputs: []settle.Input{input}}
	threads := cmp.Or(running.threads, runtime.GOMAXPROCS(0))
	b.workers = min(threads, t.Len(), 1<<12)
	b.threads = threads / b.workers
	return b, nil
}

// bind reads the model with its own evidence, and ties the table's columns to its variables.
func (b *batch) bind(evidence *evidenceFlags, name string) (*model.Model, *cases.Evidence, error) {
	m, inputs, err := evidence.open(b.output.cmd, name)
	if err != nil {
		return nil, nil, err
	}
	b.Model, b.Run.Inputs = m.Name(), append(inputs, b.Run.Inputs...)
	rows, err := cases.Bind(m, b.Table)
	if err != nil {
		return nil, nil, err
	}
	warn(b.output.cmd, rows.Warnings...)
	return m, rows, nil
}

// run answers every row, writes the report, and returns the command's outcome.
func (b *batch) run(query cases.Query) error {
	stderr := b.output.cmd.ErrOrStderr()
	for i, name := range b.Header()[:len(b.Table.Columns)] {
		if was := b.Table.Columns[i].Name; name != was && b.output.format != render.JSON {
			say(stderr, "settle: warning: column %q has the name of a result, so it is written as %q", was, name)
		}
	}
	var shown time.Time
	ctx, stop := interruptible(b.output.cmd.Context())
	b.Answers = cases.Run(ctx, b.Table.Len(), query, cases.Options{Seed: b.seed, Workers: b.workers, Progress: func(done int) {
		if time.Since(shown) > 100*time.Millisecond {
			shown = time.Now()
			b.status.show("answered %d of %s", done, render.Count(b.Table.Len(), "case"))
		}
	}})
	stop()
	b.status.clear()
	for _, answer := range b.Answers {
		if bad, ok := errors.AsType[*settle.OptionError](answer.Cause); ok {
			return bad // No fault of the row's.
		}
	}
	if err := b.output.write(&b.Report); err != nil {
		return err
	}
	return b.conclude()
}

func (b *batch) conclude() error {
	short := slices.IndexFunc(b.Answers, func(a cases.Answer) bool { return a.Status != cases.OK })
	if short < 0 {
		b.output.note("%s.", b.Summary())
	} else {
		say(b.output.cmd.ErrOrStderr(), "settle: warning: %s", b.Summary())
	}
	if b.Seed != nil {
		b.output.note("Seed %d.", b.seed)
	}
	b.output.note("Took %v.", time.Since(b.status.start).Round(100*time.Microsecond))
	switch {
	case short < 0:
		return nil
	case slices.ContainsFunc(b.Answers, func(a cases.Answer) bool { return a.Cells != nil }):
		return errNotReached
	}
	why := cmp.Or(b.Answers[0].Detail, "the run was interrupted")
	return fault.At(fault.New("no case was answered: %s", why), b.Table.Name, b.Table.Line(0), 0)
}
