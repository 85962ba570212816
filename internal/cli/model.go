package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"settle.example/settle"
	"settle.example/settle/format"
	"settle.example/settle/internal/fault"
	"settle.example/settle/internal/graph"
	"settle.example/settle/model"
)

const modelHelp = `MODEL is a model file (which may be gzipped), a saved network, "-" for standard
input, or the name of a built-in example: see "settle examples".`

// oneModel checks the arguments of a command that takes a MODEL.
func oneModel(_ *cobra.Command, args []string) error {
	switch {
	case len(args) == 0:
		return errors.New("name a model: a file, or one of those that \"settle examples\" lists")
	case len(args) == 1:
		return nil
	}
	err := fault.New("expected one model, but got %s", fault.List(args))
	if strings.Contains(strings.Join(args, ""), "=") {
		return err.WithHint("each observation needs its own -e, and quotes if it has spaces")
	}
	return err
}

// openModel reads a model, and passes its reader's warnings on.
func openModel(cmd *cobra.Command, name string) (*model.Model, settle.Input, error) {
	file, err := format.Open(name)
	if err != nil {
		return nil, settle.Input{}, err
	}
	warn(cmd, file.Warnings...)
	return file.Model, settle.Input{Name: name, SHA256: file.SHA256}, nil
}

func addQuery(cmd *cobra.Command, to *[]string) {
	cmd.Flags().StringArrayVarP(to, "query", "q", nil, "report only these variables, as `VAR,...`; repeatable")
	completeFlag(cmd, "query", completeVariable(""))
}

// splitQuery reads "a,b" as two variables, unless one has that name.
func splitQuery(m *model.Model, query []string) []string {
	names := graph.Of(m).Names()
	var split []string
	for _, item := range query {
		if i, _ := fault.Find(item, names); i >= 0 {
			split = append(split, item)
			continue
		}
		for name := range strings.SplitSeq(item, ",") {
			split = append(split, strings.TrimSpace(name))
		}
	}
	return split
}
