package tally

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"settle.example/settle/internal/fault"
)

// totalling reports whether a label is one that spreadsheets give to a row of totals.
func totalling(label string) bool {
	words := strings.Fields(strings.Trim(fold(label), ":()*_"))
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"total", "totals", "subtotal", "sum", "overall"}, word)
	})
}

func errTotals(label string) error {
	return fault.New("the row marked %q holds totals, which would count its trials twice", label).
		WithHint("delete it or, if it is real data, give it another label")
}

// refuseTotals finds labels whose rows repeat the others. A level may really be called
// "total", so the name alone earns only a warning.
func (r *reader) refuseTotals() error {
	columns := slices.Clone(r.Conditions)
	if r.by != nil {
		columns = append(columns, r.by)
	}
	if r.trials == nil {
		columns = append(columns, r.Responses)
	}
	for _, c := range columns {
		for i, name := range c.Names {
			named, last := totalling(name), c.Rows[i] == r.t.Len()-1 && r.t.Len() > 4
			switch suspect := named || last || fold(name) == "all"; {
			case suspect && r.counts != nil && r.repeats(c, int32(i)):
				return at(r.t, c.Rows[i], errTotals(name))
			case named:
				r.Warnings = append(r.Warnings, fmt.Sprintf("line %d: %q in column %q is read as data; delete its rows if they hold totals",
					r.t.Line(c.Rows[i]), name, c.Column))
			}
		}
	}
	return nil
}

// repeats reports whether the rows with one label add up to the same as all the rest.
func (r *reader) repeats(c *Labels, code int32) bool {
	own, rest := make([]float64, len(r.Responses.Names)), make([]float64, len(r.Responses.Names))
	for row, other := range c.codes {
		if other == code {
			r.count(row, own)
		} else {
			r.count(row, rest)
		}
	}
	if !totalling(c.Names[code]) && len(c.Names) < 3 {
		return false // Two levels may simply agree.
	}
	if c == r.Responses {
		return floats.Sum(own) == floats.Sum(rest)
	}
	return slices.Equal(own, rest)
}
