package render

import (
	"fmt"
	"iter"
	"math"
	"strconv"

	"settle.example/settle"
)

// Filled reports rows that a learned network has completed or drawn.
type Filled struct {
	Cells    iter.Seq[[]any] // A header, and then the rows.
	NoHeader bool            // Files of rows leave the header out, as the table did.
	Seed     uint64
	Run      settle.Run[any]
}

var _ Report = Filled{}

// Rows yields the cells.
func (r Filled) Rows() iter.Seq[[]any] {
	return func(yield func([]any) bool) {
		skip := r.NoHeader
		for row := range r.Cells {
			if !skip && !yield(row) {
				return
			}
			skip = false
		}
	}
}

// Value has the keys of [Samples] that apply.
func (r Filled) Value() any {
	var rows [][]any
	for cells := range r.Cells {
		row := make([]any, len(cells))
		for i, cell := range cells {
			if x, ok := cell.(float64); !ok || !math.IsNaN(x) && !math.IsInf(x, 0) {
				row[i] = cell
			}
		}
		rows = append(rows, row)
	}
	return struct {
		Seed      uint64          `json:"seed"`
		Variables []any           `json:"variables"`
		Rows      [][]any         `json:"rows"`
		Run       settle.Run[any] `json:"run"`
	}{r.Seed, rows[0], rows[1:], r.Run}
}

// Text writes the rows in aligned columns, with five digits of each computed number.
func (r Filled) Text(p *Page) {
	p.Cells(r.Cells, func(x float64) string {
		if math.IsNaN(x) {
			return ""
		}
		return strconv.FormatFloat(x, 'g', 5, 64)
	})
}

// Cells writes a header and its rows as a table, in which numbers stand to the right.
func (p *Page) Cells(all iter.Seq[[]any], number func(float64) string) {
	var columns []Column
	var rows [][]string
	for cells := range all {
		if columns == nil {
			for _, name := range cells {
				columns = append(columns, Column{Title: fmt.Sprint(name)})
			}
			continue
		}
		row := make([]string, len(cells))
		for i, cell := range cells {
			switch cell := cell.(type) {
			case nil:
			case float64:
				row[i], columns[i].Right = number(cell), true
			default:
				row[i] = fmt.Sprint(cell)
			}
		}
		rows = append(rows, row)
	}
	p.Table(columns, rows)
}
