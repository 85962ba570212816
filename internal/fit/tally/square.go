package tally

import (
	"errors"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"settle.example/settle/internal/fault"
	"settle.example/settle/table"
)

// MaxItems limits a table of paired choices.
const MaxItems = 150

// Square is paired choices.
type Square struct {
	Items    []string
	Wins     [][]float64 // How often the row's item was chosen over the column's.
	Warnings []string
}

// ReadSquare reads a table with a column and a row for each item. A first column may label the
// rows, which can then come in any order. The diagonal is ignored, and may be empty or hold a dash.
func ReadSquare(t *table.Table) (*Square, error) {
	s, err := readSquare(t)
	return s, fault.At(err, t.Name, 0, 0)
}

func readSquare(t *table.Table) (*Square, error) {
	n, columns := t.Len(), t.Columns
	if n > MaxItems {
		return nil, fault.New("the table has %d rows, and paired choices may have %d items", n, MaxItems)
	}
	if last := columns[len(columns)-1].Name; (totalling(last) || fold(last) == "all" || n > 3) && sumsUp(columns, n) {
		return nil, fault.New("column %q holds totals, which are not choices", last).WithHint("delete it, and any row of totals")
	}
	if label := columns[0].Text(n - 1); totalling(label) && !slices.ContainsFunc(columns, func(c *table.Column) bool { return c.Name == label }) {
		return nil, at(t, n-1, errTotals(label))
	}
	labelled := len(columns) == n+1
	if labelled {
		columns = columns[1:]
	}
	if len(columns) != n || n < 2 {
		return nil, fault.New("paired choices need a square table of two items or more, but this has %d rows and %d columns", n, len(t.Columns)).
			WithHint("give a header that names the items, then a row for each, and no totals; a first column may name the rows")
	}
	s := &Square{Wins: make([][]float64, n)}
	item := make([]int, n) // Of each row.
	for i, c := range columns {
		s.Items, s.Wins[i], item[i] = append(s.Items, c.Name), make([]float64, n), i
	}
	for row := 0; labelled && row < n; row++ {
		label := t.Columns[0].Text(row)
		i, hint := fault.Find(label, s.Items)
		switch {
		case i < 0:
			return nil, at(t, row, fault.New("the row of %q has no column of that name", label).WithHint("%s", hint))
		case slices.Contains(item[:row], i):
			return nil, at(t, row, fault.New("%q has a second row", label))
		}
		item[row] = i
	}
	total, diagonal := 0.0, false
	for j, c := range columns {
		own := slices.Index(item, j)
		counts, err := offDiagonal(t, c, own)
		if err != nil {
			return nil, err
		}
		for row, count := range counts {
			s.Wins[item[row]][j] = count
		}
		total += floats.Sum(counts)
		if x := number(c.Text(own)); x != 0 && x <= MaxTrials {
			diagonal = true
		}
	}
	switch {
	case total == 0:
		return nil, fault.New("the table has no choices: every count off the diagonal is 0")
	case total > MaxTrials:
		return nil, fault.New("the table has %.3g choices, and the limit is %.3g", total, MaxTrials)
	case diagonal:
		s.Warnings = append(s.Warnings, "the counts on the diagonal are ignored, since an item is not chosen over itself; a confusion matrix is not a table of paired choices")
	}
	return s, nil
}

// offDiagonal reads a column's counts, with 0 for the item's own row.
func offDiagonal(t *table.Table, c *table.Column, own int) ([]float64, error) {
	counts, err := Counts(t, c, func(row int) bool { return row == own })
	if errors.Is(err, table.ErrNotNumber) { // The diagonal's dash, if all else is digits.
		counts = make([]float64, t.Len())
		for row := range counts {
			n, bad := strconv.ParseUint(c.Text(row), 10, 32)
			if bad != nil && row != own {
				return nil, at(t, row, fault.New("column %q has %q where a count should be, in plain digits", c.Name, c.Text(row)))
			}
			counts[row] = float64(n)
		}
	} else if err != nil {
		return nil, err
	}
	counts[own] = 0
	return counts, nil
}

// sumsUp reports whether the last column is, in every row, the sum of the counts before it.
func sumsUp(columns []*table.Column, rows int) bool {
	last, total := len(columns)-1, 0.0
	for row := range rows {
		sum, first := 0.0, 0.0
		for j, c := range columns[:last] {
			if x := number(c.Text(row)); x <= MaxTrials && j == 0 {
				first = x // It may be the row's label.
			} else if x <= MaxTrials {
				sum += x
			}
		}
		if x := number(columns[last].Text(row)); x != sum && x != sum+first && (row < rows-1 || rows < 3) { // The corner may be empty.
			return false
		}
		total += sum
	}
	return total > 0
}
