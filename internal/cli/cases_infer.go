package cli

import (
	"context"
	"sync"

	"github.com/spf13/cobra"

	"settle.example/settle"
	"settle.example/settle/internal/cases"
	"settle.example/settle/internal/graph"
	"settle.example/settle/internal/render"
	"settle.example/settle/model"
)

func (c *inferCommand) runCases(cmd *cobra.Command, name string) error {
	b, m, rows, err := c.openCases(name)
	if err != nil {
		return err
	}
	o := c.options
	o.Threads, o.Timeout = b.threads, c.running.timeout
	if o.Query = splitQuery(m, o.Query); len(o.Query) == 0 {
		o.Query = rows.Open()
	}
	prepared, err := settle.Prepare(cmd.Context(), m, o)
	if err != nil {
		return err
	}
	reported, err := poolsNamed(m, o.Query)
	if err != nil {
		return err
	}
	for _, pool := range reported {
		for _, state := range pool.States {
			b.Results = append(b.Results, pool.Name+"="+state)
		}
	}
	if b.Results = append(b.Results, "log_evidence"); o.Method == settle.Exact {
		b.Seed = nil
	} else {
		b.Results = append(b.Results, "largest_error", "largest_miss", "seed")
	}

	var once sync.Once
	return b.run(func(ctx context.Context, row int, seed uint64) (cases.Answer, error) {
		observed, err := rows.Model(row)
		if err != nil {
			return cases.Answer{}, err
		}
		result, err := prepared.Infer(ctx, observed, seed)
		if err != nil {
			return cases.Answer{}, err
		}
		once.Do(func() { b.Run.Options = result.Run.Options })
		result.Variables = result.Variables[:len(reported)] // To the library, an empty query means all.
		return posteriorAnswer(result, len(b.Results), c.output.format == render.JSON), nil
	})
}

// poolsNamed returns the variables of a query, each once.
func poolsNamed(m *model.Model, query []string) ([]graph.Pool, error) {
	g := graph.Of(m)
	finder, seen := g.Finder(), map[int32]bool{}
	var pools []graph.Pool
	for _, name := range query {
		i, err := finder.Find(name)
		if err != nil {
			return nil, err
		}
		if !seen[i] {
			pools, seen[i] = append(pools, g.Pools[i]), true
		}
	}
	return pools, nil
}

// posteriorAnswer keeps no more of a result than will be written.
func posteriorAnswer(r *settle.Result, cells int, whole bool) cases.Answer {
	n := r.Network
	numbers := make([]float64, 0, cells)
	for _, v := range r.Variables {
		for _, s := range v.States {
			if n == nil {
				numbers = append(numbers, s.Exact)
			} else {
				numbers = append(numbers, s.Network)
			}
		}
	}
	numbers = append(numbers, r.LogEvidence)
	answer := cases.Answer{Status: cases.OK}
	if n != nil {
		numbers = append(numbers, r.LargestError(), r.LargestMiss())
		if !n.Settled {
			answer.Status, answer.Detail = cases.Unsettled, n.Doubt+"; "+n.Advice
		} else if r.ExactOmitted != "" {
			answer.Detail = "no exact values: " + r.ExactOmitted
		}
	}
	answer.Cells = func(row []any) []any {
		for _, x := range numbers {
			row = append(row, x)
		}
		if n != nil {
			row = append(row, n.Seed)
		}
		return row
	}
	if whole {
		answer.Value = struct {
			Evidence    map[string]string    `json:"evidence"`
			Likelihoods map[string][]float64 `json:"likelihoods,omitempty"`
			*settle.Settling
			LogEvidence *float64          `json:"log_evidence,omitempty"`
			Variables   []settle.Variable `json:"variables"`
		}{r.Evidence, r.Likelihoods, n, cases.Finite(r.LogEvidence), r.Variables}
	}
	return answer
}
