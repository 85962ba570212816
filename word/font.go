package word

import (
	"context"

	"settle.example/settle/internal/word/script"
	"settle.example/settle/table"
)

// A Font is a table of symbols by features: letters by strokes, or phonemes by phonetic features.
type Font struct{ f *script.Font }

// OpenFont returns the built-in font "rumelhart-siple", "lowercase" or "spoken", or else
// reads a table, and names the font for its file. docs/lexicons.md has the layouts.
func OpenFont(ctx context.Context, nameOrPath string, options table.Options) (*Font, error) {
	f, err := script.OpenFont(ctx, nameOrPath, options)
	if err != nil {
		return nil, err
	}
	return &Font{f}, nil
}
