package cli

import (
	"time"

	"github.com/spf13/cobra"

	"settle.example/settle/internal/render"
)

// trainingOutput is the report of a command whose -o saves what was learned.
type trainingOutput struct{ outputFlags }

func (f *trainingOutput) add(cmd *cobra.Command) {
	f.addFormat(cmd, render.Table)
	cmd.Flags().Lookup("format").Usage = "form of the report (csv is the learning curve): table, json, csv"
}

// prepare sends the report to standard output, unless what is saved goes there. Saved may be nil.
func (f *trainingOutput) prepare(saved *destination) {
	f.to = &destination{name: "standard output", stream: f.cmd.OutOrStdout()}
	if saved != nil && saved.stream == f.to.stream {
		f.to = &destination{name: "standard error", stream: f.cmd.ErrOrStderr()}
	}
}

// conclude says how the training of a network or a model ended, and returns the command's outcome.
func (f *trainingOutput) conclude(what, effort string, interrupted bool, took time.Duration) error {
	if f.format == render.CSV {
		f.note("%s", effort)
	}
	if interrupted {
		warn(f.cmd, "training was cut short; --from continues from a saved "+what)
		return errNotReached
	}
	f.note("Took %v.", took.Round(time.Millisecond))
	return nil
}
