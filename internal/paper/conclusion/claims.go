// Package conclusion checks the paper's last section: what competitive learning (Eq 31) gets
// right, how it goes wrong, and the thesis that real observers are only quasi-optimal.
package conclusion

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"settle.example/settle/internal/paper/claim"
	"settle.example/settle/learn"
	"settle.example/settle/table"
)

const section = "Conclusion: Capturing Irrational as well as Rational Behavior"

// Claims returns the section's claims, in the paper's order.
func Claims() []claim.Claim {
	return []claim.Claim{entrenchment, plainProduct, reinforcement, exaggeration}
}

// tabulate makes a table of rows of activations, with the columns x0, x1 and so on.
func tabulate(ctx context.Context, rows [][]float64) (*table.Table, error) {
	cells := make([][]any, 1+len(rows))
	for c := range rows[0] {
		cells[0] = append(cells[0], input(c))
	}
	for i, row := range rows {
		for _, x := range row {
			cells[1+i] = append(cells[1+i], x)
		}
	}
	var text bytes.Buffer
	if err := table.Write(&text, table.CSV, slices.Values(cells)); err != nil {
		return nil, err
	}
	return table.Read(ctx, &text, "patterns", table.Options{})
}

func input(column int) string { return fmt.Sprint("x", column) }

// winners returns the unit of the last pool that wins each row, counted from 0.
func winners(ctx context.Context, n *learn.Network, rows *table.Table) (units []int, err error) {
	codes, err := n.Code(ctx, rows, learn.CodeOptions{Threads: 1})
	if err != nil {
		return nil, err
	}
	for row := range codes.Rows() {
		if winner, ok := row[len(row)-1].(float64); ok { // The header's is a name.
			units = append(units, int(winner)-1)
		}
	}
	return units, nil
}
