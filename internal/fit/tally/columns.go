package tally

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"settle.example/settle/internal/fault"
	"settle.example/settle/table"
)

// Labels is a column of names.
type Labels struct {
	Column string
	Names  []string // Numbers by size, and then words alphabetically. The absent label is left out.
	Rows   []int    // The first row that has each name.
	codes  []int32  // Each row's index in Names, or -1.
}

// fold returns what is left of a label without its letter case and spacing.
func fold(label string) string {
	return strings.ToLower(strings.Join(strings.Fields(norm.NFC.String(label)), " "))
}

// number reads a label as a number, with either decimal mark, or else returns infinity.
func number(label string) float64 {
	x, err := strconv.ParseFloat(strings.Replace(label, ",", ".", 1), 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return math.Inf(1)
	}
	return x
}

// identity is equal for labels that may be two spellings of one. Long numbers and those with
// an exponent are left as text, since they are more often codes than quantities.
func identity(label string) string {
	if x := number(label); !math.IsInf(x, 1) && len(label) < 16 && !strings.ContainsAny(label, "eExX_") {
		return strconv.FormatFloat(x+0, 'f', -1, 64)
	}
	return fold(label)
}

func readLabels(t *table.Table, c *table.Column, absent string, blanks bool) (*Labels, error) {
	type label struct {
		name  string
		value float64
		row   int
	}
	absent = fold(absent)
	var found []label
	index, spelling := map[string]int32{}, map[string]label{}
	for row := range t.Len() {
		text := c.Text(row)
		if _, seen := index[text]; seen {
			continue
		}
		index[text] = -1
		switch {
		case absent != "" && fold(text) == absent, blanks && c.Missing(row):
			continue
		case c.Missing(row):
			return nil, at(t, row, missing(t, c, row))
		}
		l := label{text, number(text), row}
		if other, seen := spelling[identity(text)]; seen {
			return nil, at(t, row, fault.New("column %q has %q here, but %q on line %d", c.Name, text, other.name, t.Line(other.row)).
				WithHint("spell them alike if they are the same, and rename one if they are not"))
		}
		found, spelling[identity(text)] = append(found, l), l
	}
	slices.SortFunc(found, func(a, b label) int {
		if order := cmp.Compare(a.value, b.value); order != 0 {
			return order
		}
		return cmp.Compare(strings.ToLower(a.name), strings.ToLower(b.name))
	})
	labels := &Labels{Column: c.Name, codes: make([]int32, t.Len())}
	for i, l := range found {
		index[l.name] = int32(i)
		labels.Names, labels.Rows = append(labels.Names, l.name), append(labels.Rows, l.row)
	}
	for row := range labels.codes {
		labels.codes[row] = index[c.Text(row)]
	}
	return labels, nil
}

// HasAbsent reports whether some row has the absent label.
func (l *Labels) HasAbsent() bool { return slices.Contains(l.codes, -1) }

func missing(t *table.Table, c *table.Column, row int) error {
	for _, other := range t.Columns {
		if totalling(other.Text(row)) {
			return errTotals(other.Text(row))
		}
	}
	if text := c.Text(row); text != "" {
		return fault.New("column %q has the missing value %q", c.Name, text).
			WithHint("delete the row or, if this marks a cue that was not given, name it as the absent label")
	}
	return fault.New("column %q has a missing value: the cell is empty", c.Name).
		WithHint("fill it in or delete the row; a cue that was not given needs a label, such as none, named as the absent one")
}

// Counts reads a column of whole numbers that are not negative. Rows that are optional may be missing, and give 0.
func Counts(t *table.Table, c *table.Column, optional func(row int) bool) ([]float64, error) {
	counts, err := c.Numbers()
	if err != nil {
		return nil, err
	}
	counts = slices.Clone(counts)
	for row, n := range counts {
		var err *fault.Error
		switch text := c.Text(row); {
		case math.IsNaN(n) && optional(row):
			counts[row] = 0
		case math.IsNaN(n):
			err = fault.New("column %q has a missing value where a count should be", c.Name).WithHint("write 0, or delete the row")
		case n < 0:
			err = fault.New("column %q has a negative count, %s", c.Name, text)
		case n > MaxTrials:
			err = fault.New("column %q has a count of %s, and the limit is %.3g", c.Name, text, MaxTrials)
		case n != math.Round(n):
			err = fault.New("column %q has a fractional count, %s", c.Name, text).
				WithHint("a likelihood needs whole numbers of trials, not proportions or means")
		}
		if err != nil {
			return nil, at(t, row, err)
		}
	}
	return counts, nil
}
