package conclusion

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"settle.example/settle/learn"
	"settle.example/settle/table"
)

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

// flips draws rows of bits. The rows take the causes by turns, and a cause gives each bit's chance of being on.
func flips(ctx context.Context, random *rand.Rand, count int, causes ...[]float64) (*table.Table, [][]float64, error) {
	rows := make([][]float64, count)
	for i := range rows {
		rows[i] = make([]float64, len(causes[0]))
		for c, chance := range causes[i%len(causes)] {
			if random.Float64() < chance {
				rows[i][c] = 1
			}
		}
	}
	t, err := tabulate(ctx, rows)
	return t, rows, err
}

// weight returns a unit's weight from the input unit for one value of a bit.
func weight(l learn.Layer, unit, column, value int) float64 {
	return l.Weights[unit][slices.Index(l.From, fmt.Sprint(input(column), "=", value))]
}

// sortInto trains one pool of so many units.
func sortInto(ctx context.Context, units int, rows *table.Table, epochs int, seed uint64, settings map[string]string) (*learn.Network, error) {
	n, _, err := learn.Train(ctx, "competitive", rows, learn.Options{Hidden: []int{units}, Epochs: epochs, Settings: settings, Seed: seed, Threads: 1})
	if err != nil {
		return nil, err
	}
	return n, ctx.Err()
}
