package fit_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"settle.example/settle/fit"
	"settle.example/settle/table"
	"settle.example/settle/word"
)

// These counts are exactly those of strengths in the ratio 6 to 3 to 1.
func ExamplePairs() {
	ctx := context.Background()
	const choices = ",assam,oolong,mint\nassam,0,60,60\noolong,30,0,30\nmint,10,10,0\n"
	t, err := table.Read(ctx, strings.NewReader(choices), "teas.csv", table.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := fit.Pairs(ctx, t, fit.PairsOptions{Models: []fit.Model{fit.FLMP}})
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range result.Fits[0].Parameters {
		fmt.Printf("%s %.3f\n", p.Name, p.Value)
	}
	// Output:
	// strength(assam) 0.600
	// strength(oolong) 0.300
	// strength(mint) 0.100
}

// Where the stimulus cannot tell two words apart, reports follow their frequencies.
func ExampleWords() {
	ctx := context.Background()
	lexicon, err := word.NewLexicon([]string{"work", "word"}, []float64{3, 1})
	if err != nil {
		log.Fatal(err)
	}
	reader, err := word.NewReader(lexicon, nil, word.ReaderOptions{})
	if err != nil {
		log.Fatal(err)
	}
	const reports = "stimulus,response,n\nWOR_,WORK,70\nWOR_,WORD,30\n"
	t, err := table.Read(ctx, strings.NewReader(reports), "reports.csv", table.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := fit.Words(ctx, reader, t, fit.WordsOptions{Count: "n"})
	if err != nil {
		log.Fatal(err)
	}
	for _, cell := range result.Fits[0].Cells {
		fmt.Printf("%s: observed %.2f, predicted %.2f\n", cell.Levels[len(cell.Levels)-1], cell.Observed[0], cell.Predicted[0])
	}
	// Output:
	// WORK: observed 0.70, predicted 0.75
	// WORD: observed 0.30, predicted 0.25
}
