package fit

import (
	"context"
	"errors"

	"settle.example/settle/table"
)

// Responses fits rules that combine cues to a table of responses.
func Responses(context.Context, *table.Table, Options) (*Result, error) {
	return nil, errors.ErrUnsupported
}
