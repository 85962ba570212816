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
	var columns []Column
	var rows [][]string
	for cells := range r.Cells {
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
				if columns[i].Right = true; !math.IsNaN(cell) {
					row[i] = strconv.FormatFloat(cell, 'g', 5, 64)
				}
			default:
				row[i] = fmt.Sprint(cell)
			}
		}
		rows = append(rows, row)
	}
	p.Table(columns, rows)
}
