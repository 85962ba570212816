package audit

import (
	"context"
	"errors"

	"settle.example/settle/model"
)

// Run audits a subject in a world.
func Run(ctx context.Context, world *model.Model, options Options) (*Result, error) {
	return nil, errors.ErrUnsupported
}
