package paper

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"settle.example/settle"
	"settle.example/settle/internal/paper/claim"
	"settle.example/settle/internal/render"
)

var _ render.Report = (*Report)(nil)

// Status says in a word or two how a claim came out.
func (c Checked) Status() string {
	switch {
	case c.Kind == claim.Finding:
		return "finding"
	case !c.Holds:
		return "FAILS"
	case c.Kind == claim.Correction:
		return "corrected"
	}
	return "holds"
}

// verdict is nil for a finding, which has no criterion.
func (c Checked) verdict() any {
	if c.Kind == claim.Finding {
		return nil
	}
	return c.Holds
}

// Data yields a header, and then the points of the claim's charts.
func (c Checked) Data() iter.Seq[[]any] {
	rows := [][]any{{"chart", "series", "x_axis", "x", "y_axis", "y", "error"}}
	for _, chart := range c.Charts {
		for _, layer := range chart.Layers {
			for i := range layer.Y {
				x, y := layer.At(i)
				row := []any{chart.Title, layer.Name, chart.X.Label, x, chart.Y.Label, y, nil}
				if k := int(x + 0.5); k >= 0 && k < len(chart.X.Names) {
					row[3] = chart.X.Names[k]
				}
				if layer.Errors != nil {
					row[6] = layer.Errors[i]
				}
				rows = append(rows, row)
			}
		}
	}
	return slices.Values(rows)
}

// Verdict sums the report up in a sentence or two.
func (r *Report) Verdict() string {
	total, held := map[claim.Kind]int{}, map[claim.Kind]int{}
	for _, c := range r.Claims {
		total[c.Kind]++
		if c.Holds {
			held[c.Kind]++
		}
	}
	var sentences []string
	for _, kind := range []claim.Kind{claim.Statement, claim.Correction} {
		if total[kind] > 0 {
			sentences = append(sentences, fmt.Sprintf("%d of %s held.", held[kind], render.Count(total[kind], string(kind))))
		}
	}
	if n := total[claim.Finding]; n > 0 {
		sentences = append(sentences, render.Count(n, "finding")+" on open questions.")
	}
	if failed := r.Failed(); failed != nil {
		sentences = append(sentences, "Failed: "+strings.Join(failed, ", ")+".")
	}
	if n := len(r.Unchecked); n > 0 {
		sentences = append(sentences, fmt.Sprintf("The run was cut short, with %d unchecked.", n))
	}
	return strings.Join(sentences, " ")
}

// Text lists the claims, and tells all about them if they are few.
func (r *Report) Text(p *render.Page) {
	const mostInFull = 5
	if len(r.Claims) > mostInFull {
		var rows [][]string
		for _, c := range r.Claims {
			rows = append(rows, []string{c.Name, c.Equation, c.Status(), c.Title})
		}
		p.Table([]render.Column{{Title: "name"}, {Title: "where"}, {Title: "result"}, {Title: "what"}}, rows)
		p.Line("")
	} else {
		for _, c := range r.Claims {
			c.text(p)
		}
	}
	p.Line("%s Seed %d.", r.Verdict(), r.Seed)
}

func (c Checked) text(p *render.Page) {
	p.Line("%s (%s): %s", c.Title, cmp.Or(c.Equation, c.Section), c.Status())
	for _, part := range [][2]string{{"paper", c.Paper}, {"method", c.Method}, {"criterion", c.Criterion}, {"measured", c.Measured}} {
		p.Entry(part[0], part[1])
	}
	p.Line("  %-10s %s", "explore", c.Command)
	p.Line("")
}

// Rows yields a row for each claim.
func (r *Report) Rows() iter.Seq[[]any] {
	rows := [][]any{{"name", "kind", "section", "equation", "title", "paper", "criterion", "measured", "holds", "command"}}
	for _, c := range r.Claims {
		rows = append(rows, []any{c.Name, string(c.Kind), c.Section, c.Equation, c.Title, c.Paper, c.Criterion, c.Measured, c.verdict(), c.Command})
	}
	return slices.Values(rows)
}

// Value returns the report as docs/reproduce.md describes its JSON.
func (r *Report) Value() any {
	type checked struct {
		Name      string     `json:"name"`
		Kind      claim.Kind `json:"kind"`
		Title     string     `json:"title"`
		Section   string     `json:"section"`
		Equation  string     `json:"equation,omitempty"`
		Paper     string     `json:"paper"`
		Method    string     `json:"method"`
		Criterion string     `json:"criterion,omitempty"`
		Measured  string     `json:"measured"`
		Holds     any        `json:"holds,omitempty"`
		Command   string     `json:"command"`
	}
	claims := []checked{}
	for _, c := range r.Claims {
		claims = append(claims, checked{c.Name, c.Kind, c.Title, c.Section, c.Equation, c.Paper, c.Method, c.Criterion, c.Measured, c.verdict(), c.Command})
	}
	return struct {
		Seed      uint64          `json:"seed"`
		Claims    []checked       `json:"claims"`
		Unchecked []string        `json:"unchecked,omitempty"`
		Run       settle.Run[any] `json:"run"`
	}{r.Seed, claims, r.Unchecked, settle.Run[any]{Version: settle.Version()}}
}

// Contents lists claims without checking them.
type Contents []claim.Claim

// Text writes a line for each claim.
func (l Contents) Text(p *render.Page) {
	var rows [][]string
	for _, c := range l {
		rows = append(rows, []string{c.Name, string(c.Kind), c.Equation, c.Title})
	}
	p.Table([]render.Column{{Title: "name"}, {Title: "kind"}, {Title: "where"}, {Title: "what"}}, rows)
}

// Rows yields a row for each claim.
func (l Contents) Rows() iter.Seq[[]any] {
	rows := [][]any{{"name", "kind", "equation", "title"}}
	for _, c := range l {
		rows = append(rows, []any{c.Name, string(c.Kind), c.Equation, c.Title})
	}
	return slices.Values(rows)
}

// Value has the columns of Rows as keys.
func (l Contents) Value() any {
	var claims []map[string]string
	for _, c := range l {
		claims = append(claims, map[string]string{"name": c.Name, "kind": string(c.Kind), "equation": c.Equation, "title": c.Title})
	}
	return map[string]any{"claims": claims}
}
