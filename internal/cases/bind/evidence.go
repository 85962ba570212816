// Package bind ties a table's columns to a model's variables, and its cells to their states.
package bind

import (
	"fmt"
	"slices"
	"strings"

	"settle.example/settle/internal/build"
	"settle.example/settle/internal/fault"
	"settle.example/settle/internal/format/text"
	"settle.example/settle/internal/graph"
	"settle.example/settle/internal/label"
	"settle.example/settle/model"
	"settle.example/settle/table"
)

// Evidence reads a table's rows as observations of a model's variables.
type Evidence struct {
	Warnings []string // About the columns that pass through.

	graph   *graph.Graph
	columns []binding
}

// binding ties a column to a variable.
type binding struct {
	*table.Column
	pool    int32
	earlier int              // The model's own evidence about the pool, or -1.
	states  map[string]int32 // For each text in the column.
	gaps    bool             // Some row leaves the variable unobserved.
}

// What a cell holds, if not a state.
const (
	unobserved = -1
	unknown    = -2
)

// Columns finds the columns that name variables. It is an error if none does, or two name the same.
func Columns(m *model.Model, t *table.Table) (*Evidence, error) {
	e := &Evidence{graph: graph.Of(m)}
	names := e.graph.Names()
	variables := newIndex(names)
	taken := map[string]string{}
	var others []string
	for _, c := range t.Columns {
		pool := variables.find(c.Name)
		if pool < 0 {
			others = append(others, c.Name)
			continue
		}
		if first, ok := taken[names[pool]]; ok {
			return nil, fault.At(fault.New("columns %q and %q both name the variable %q", first, c.Name, names[pool]).
				WithHint("rename one of them"), t.Name, 0, 0)
		}
		taken[names[pool]] = c.Name
		e.columns = append(e.columns, e.bind(c, pool, t.Len()))
	}
	if len(e.columns) == 0 {
		return nil, fault.At(fault.New("no column names a variable: the header has %s", fault.List(others)).
			WithHint("the variables are %s; --separator names another separator, and --skip passes over a title", fault.List(names)), t.Name, 0, 0)
	}
	left := slices.DeleteFunc(names, func(name string) bool { return taken[name] != "" })
	for _, name := range others {
		if near, ok := fault.Nearest(name, left); ok {
			e.Warnings = append(e.Warnings, fmt.Sprintf("%s: column %q names no variable, and is not used as evidence; did you mean %q?", t.Name, name, near))
		}
	}
	return e, nil
}

func (e *Evidence) bind(c *table.Column, pool int32, rows int) binding {
	b := binding{Column: c, pool: pool, states: map[string]int32{}}
	b.earlier = slices.IndexFunc(e.graph.Evidence, func(o graph.Observation) bool { return o.Pool == pool })
	states := newIndex(e.graph.Pools[pool].States)
	for row := range rows {
		cell := c.Text(row)
		if _, ok := b.states[cell]; ok {
			continue
		}
		// A state comes first, since one may be called NA.
		state := states.find(cell)
		switch {
		case cell == "" || state < 0 && c.Missing(row):
			state, b.gaps = unobserved, true
		case state < 0:
			state = states.findNumber(cell)
		}
		b.states[cell] = state
	}
	return b
}

// Open lists the variables that are worth reporting: those that are not hidden, and
// that some row leaves unobserved.
func (e *Evidence) Open() []string {
	closed := make([]bool, len(e.graph.Pools))
	for _, b := range e.columns {
		closed[b.pool] = !b.gaps
	}
	for _, seen := range e.graph.Evidence {
		closed[seen.Pool] = closed[seen.Pool] || seen.State >= 0
	}
	var names []string
	for i, pool := range e.graph.Pools {
		if !closed[i] && !pool.Hidden {
			names = append(names, pool.Name)
		}
	}
	return names
}

// UnknownStateError is a cell that names no state of its variable.
type UnknownStateError struct{ error }

// ConflictError is a cell that contradicts the model's own evidence.
type ConflictError struct{ error }

// Model returns the model with a row's observations added.
func (e *Evidence) Model(row int) (*model.Model, error) {
	g := *e.graph
	g.Evidence = slices.Grow(slices.Clip(g.Evidence), len(e.columns))
	for column, b := range e.columns {
		state, err := e.State(row, column)
		switch seen := (graph.Observation{Pool: b.pool, State: state}); {
		case err != nil:
			return nil, UnknownStateError{err}
		case seen.State == unobserved:
		case b.earlier < 0:
			g.Evidence = append(g.Evidence, seen)
		default:
			earlier := &g.Evidence[b.earlier]
			if _, err := build.Combine(&g.Pools[b.pool], earlier, seen); err != nil && earlier.State >= 0 {
				return nil, ConflictError{err}
			} else if err != nil {
				return nil, err
			}
		}
	}
	return graph.Seal[model.Model](&g), nil
}

// index finds names as spreadsheets respell them, where only one fits.
type index struct {
	exact, folded map[string]int32
	numbers       map[float64]int32
}

func newIndex(names []string) index {
	x := index{map[string]int32{}, map[string]int32{}, map[float64]int32{}}
	for i, name := range names {
		x.exact[name] = int32(i)
		enter(x.folded, label.Fold(name), i)
		if number, err := text.Number(name); err == nil {
			enter(x.numbers, number, i)
		}
	}
	return x
}

func enter[K comparable](m map[K]int32, key K, i int) {
	if _, twice := m[key]; twice {
		i = unknown
	}
	m[key] = int32(i)
}

func (x index) find(name string) int32 {
	if i, ok := x.exact[name]; ok {
		return i
	}
	if i, ok := x.folded[label.Fold(name)]; ok {
		return i
	}
	return unknown
}

// findNumber takes 1.0 or 1,0 for the state 1. It leaves 1,000 alone, which could be either.
func (x index) findNumber(cell string) int32 {
	if whole, fraction, ok := strings.Cut(cell, ","); ok && len(fraction) != 3 {
		cell = whole + "." + fraction
	}
	if number, err := text.Number(cell); err == nil {
		if i, ok := x.numbers[number]; ok {
			return i
		}
	}
	return unknown
}
