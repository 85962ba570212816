package perception

import (
	"context"

	"settle.example/settle"
	"settle.example/settle/table"
	"settle.example/settle/word"
)

// A network that is run to the default tolerance of 0.01, at 95%, passes twice that less than once in 10,000.
const closeEnough = 0.02

// common is the lexicon where English would be needlessly slow.
var common = []string{
	"THAT", "WITH", "THIS", "FROM", "HAVE", "THEY", "WERE", "BEEN", "WHEN", "WILL",
	"MORE", "THAN", "THEM", "SOME", "TIME", "WHAT", "THEN", "WORK", "MAKE", "WELL",
}

// newReader returns a reader of words whose frequencies fall with their rank, by Zipf's law.
func newReader(words []string) (*word.Reader, error) {
	var frequencies []float64
	for rank := range words {
		frequencies = append(frequencies, 1/float64(rank+1))
	}
	lexicon, err := word.NewLexicon(words, frequencies)
	if err != nil {
		return nil, err
	}
	return word.NewReader(lexicon, nil, word.ReaderOptions{})
}

// bothFonts returns a reader of the capitals and the small letters.
func bothFonts(ctx context.Context, lexicon *word.Lexicon, options word.ReaderOptions) (*word.Reader, error) {
	var fonts []*word.Font
	for _, name := range []string{"rumelhart-siple", "lowercase"} {
		font, err := word.OpenFont(ctx, name, table.Options{})
		if err != nil {
			return nil, err
		}
		fonts = append(fonts, font)
	}
	return word.NewReader(lexicon, fonts, options)
}

// read reports every state, and runs the network with no limit of time.
func read(ctx context.Context, r *word.Reader, stimulus string, options word.Options) (*word.Reading, error) {
	options.Top, options.Threads, options.Timeout = -1, 1, -1
	reading, err := r.Read(ctx, stimulus, options)
	if err != nil {
		return nil, err
	}
	return reading, ctx.Err()
}

// readState is read, for one state.
func readState(ctx context.Context, r *word.Reader, stimulus string, options word.Options, variable, state string) (settle.State, error) {
	reading, err := read(ctx, r, stimulus, options)
	if err != nil {
		return settle.State{}, err
	}
	return reading.State(variable, state)
}

// stream gives each of a claim's runs its own seed.
func stream(seed uint64, run int) uint64 { return seed<<20 + uint64(run) }

// course returns a traced unit's activation at each cycle, or nil if it was not among the leaders.
func course(reading *word.Reading, variable, state string) []float64 {
	for _, series := range reading.Course {
		if series.Variable == variable && series.State == state {
			return series.Activations
		}
	}
	return nil
}
