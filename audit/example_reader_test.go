package audit_test

import (
	"context"
	"fmt"
	"log"

	"settle.example/settle/audit"
	"settle.example/settle/word"
)

// A reader who knows only two of four words can never name the others.
func ExampleRunReader() {
	lexicon, err := word.NewLexicon([]string{"work", "time", "lamb", "fuzz"}, []float64{4, 3, 2, 1})
	if err != nil {
		log.Fatal(err)
	}
	world, err := word.NewReader(lexicon, nil, word.ReaderOptions{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := audit.RunReader(context.Background(), world, audit.ReaderOptions{Known: 2, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s costs %.1f\n", result.Costliest, result.Gap.Accuracy)
	// Output: structure costs 0.3
}
