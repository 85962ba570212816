package learn

import (
	"fmt"
	"slices"

	"settle.example/settle/internal/cases/bind"
	"settle.example/settle/internal/fault"
	"settle.example/settle/internal/graph"
	"settle.example/settle/internal/learn/cells"
	"settle.example/settle/internal/learn/data"
	"settle.example/settle/model"
	"settle.example/settle/table"
)

// observations is a table as a Bayesian network sees it.
type observations struct {
	graph    *graph.Graph // Without evidence.
	pools    []int32      // For each column of rows.
	rows     *data.Rows
	warnings []string
}

// observe binds a table's columns to a model's variables. Rows that weigh or say nothing are left out.
func observe(m *model.Model, t *table.Table, weight string) (*observations, error) {
	if m == nil {
		return nil, fault.New("there is no model")
	}
	if err := checkTable(t); err != nil {
		return nil, err
	}
	g := *graph.Of(m)
	if g.Kind != graph.Bayesian {
		return nil, fault.New("the model is not a Bayesian network, so it has no conditional tables").
			WithHint("settle learn boltzmann learns undirected weights")
	}
	evidence, err := bind.Columns(m, t)
	if err != nil {
		return nil, err
	}
	names, pools := evidence.Columns()
	o := &observations{graph: &g, pools: pools, warnings: evidence.Warnings}
	if len(g.Evidence) > 0 {
		g.Evidence = nil
		o.warnings = append(o.warnings, "the model's own evidence is left out: only the table's rows count")
	}
	schema := make(data.Schema, len(pools))
	for column, pool := range pools {
		schema[column] = data.Column{Name: names[column], Type: data.Categorical, States: g.Pools[pool].States}
	}
	o.rows = data.NewRows(schema, t.Len())
	o.rows.File, o.rows.Lines = t.Name, make([]int32, t.Len())
	for row := range t.Len() {
		o.rows.Lines[row] = int32(t.Line(row))
		for column := range pools {
			state, err := evidence.State(row, column)
			if err != nil {
				return nil, fault.At(err, t.Name, t.Line(row), 0)
			}
			o.rows.SetCode(row, column, state)
		}
	}
	if weight != "" {
		column, err := t.Column(weight)
		if err != nil {
			return nil, err
		}
		if slices.Contains(names, column.Name) {
			return nil, fault.At(fault.New("column %q names a variable, and cannot also weigh the rows", column.Name), t.Name, 0, 0)
		}
		if err := cells.Weigh(o.rows, t, column); err != nil {
			return nil, err
		}
		names = append(names, column.Name)
	}
	var unused []string
	used := placesOf(names)
	for _, c := range t.Columns {
		if _, ok := used[c.Name]; !ok {
			unused = append(unused, c.Name)
		}
	}
	if unused != nil {
		o.warnings = append(o.warnings, fmt.Sprintf("%s: columns that name no variable are left out: %s; --weight names a column of counts", t.Name, fault.List(unused)))
	}
	warnings, err := dropUnanswered(o.rows)
	o.warnings = append(o.warnings, warnings...)
	return o, err
}
