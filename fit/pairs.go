package fit

import (
	"context"
	"errors"

	"settle.example/settle/table"
)

// Pairs fits Luce's rule to a square table of paired choices.
func Pairs(context.Context, *table.Table, PairsOptions) (*Result, error) {
	return nil, errors.ErrUnsupported
}
