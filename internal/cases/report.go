package cases

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"settle.example/settle"
	"settle.example/settle/internal/render"
	"settle.example/settle/table"
)

// Report is a table of cases with their answers added.
type Report struct {
	Model   string
	Seed    *uint64 // Nil if nothing was drawn.
	Run     settle.Run[settle.Settings]
	Table   *table.Table
	Results []string // The names of the cells that an answer appends.
	Answers []Answer
}

var _ render.Report = (*Report)(nil)

// Header names the columns. One of the table's that has the name of a result gets a suffix.
func (r *Report) Header() []string {
	added := append(slices.Clip(r.Results), "status", "detail")
	isAdded, isInput := map[string]bool{}, map[string]bool{}
	for _, name := range added {
		isAdded[name] = true
	}
	for _, c := range r.Table.Columns {
		isInput[c.Name] = true
	}
	var header []string
	for _, c := range r.Table.Columns {
		name := c.Name
		for isAdded[name] || name != c.Name && isInput[name] {
			name += "_input"
		}
		header = append(header, name)
	}
	return append(header, added...)
}

// Rows yields each row as it was read, then its results, its status and the detail.
func (r *Report) Rows() iter.Seq[[]any] {
	return func(yield func([]any) bool) {
		var cells []any
		for _, name := range r.Header() {
			cells = append(cells, name)
		}
		if !yield(cells) {
			return
		}
		for row, answer := range r.Answers {
			cells = cells[:0]
			for _, c := range r.Table.Columns {
				cells = append(cells, c.Text(row))
			}
			if answer.Cells != nil {
				cells = answer.Cells(cells)
			} else {
				cells = append(cells, make([]any, len(r.Results))...)
			}
			if cells = append(cells, string(answer.Status), answer.Detail); !yield(cells) {
				return
			}
		}
	}
}

// Text lays the rows out in columns, with four decimals.
func (r *Report) Text(p *render.Page) {
	p.Cells(r.Rows(), func(x float64) string { return render.Fixed(x, 4) })
}

// Value returns the JSON, which docs/tables.md describes.
func (r *Report) Value() any {
	type entry struct {
		Line   int               `json:"line"`
		Input  map[string]string `json:"input"`
		Status Status            `json:"status"`
		Detail string            `json:"detail,omitempty"`
		Result any               `json:"result,omitempty"`
	}
	entries := make([]entry, len(r.Answers))
	for row, answer := range r.Answers {
		entries[row] = entry{r.Table.Line(row), map[string]string{}, answer.Status, answer.Detail, answer.Value}
		for _, c := range r.Table.Columns {
			entries[row].Input[c.Name] = c.Text(row)
		}
	}
	return struct {
		Model string                      `json:"model"`
		Seed  *uint64                     `json:"seed,omitempty"`
		Cases []entry                     `json:"cases"`
		Run   settle.Run[settle.Settings] `json:"run"`
	}{r.Model, r.Seed, entries, r.Run}
}

// Summary counts the rows by status, as in "3 cases: 2 ok, 1 impossible (line 4)".
func (r *Report) Summary() string {
	var firsts []int
	counts := map[Status]int{}
	for row, answer := range r.Answers {
		if counts[answer.Status]++; counts[answer.Status] == 1 {
			firsts = append(firsts, row)
		}
	}
	parts := make([]string, len(firsts))
	for i, row := range firsts {
		status := r.Answers[row].Status
		parts[i] = strings.TrimSuffix(render.Count(counts[status], ""), "s") + string(status)
		switch {
		case status == OK:
		case counts[status] == 1:
			parts[i] += fmt.Sprintf(" (line %d)", r.Table.Line(row))
		default:
			parts[i] += fmt.Sprintf(" (first on line %d)", r.Table.Line(row))
		}
	}
	return render.Count(len(r.Answers), "case") + ": " + strings.Join(parts, ", ")
}

// Finite returns x for JSON, or nil if it was not computed.
func Finite(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}
