package fit_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"settle.example/settle/fit"
	"settle.example/settle/table"
)

// Alone, the cues give odds of 4 and 3, or their inverses. Together, these made-up counts have their product.
func ExampleResponses() {
	const counts = `sound,lips,da,trials
ba,none,20,100
da,none,80,100
none,ba,25,100
none,da,75,100
ba,ba,7,91
ba,da,39,91
da,ba,52,91
da,da,84,91
`
	ctx := context.Background()
	data, err := table.Read(ctx, strings.NewReader(counts), "counts.csv", table.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := fit.Responses(ctx, data, fit.Options{
		Factors: []string{"sound", "lips"}, Response: "da", Trials: "trials", Absent: "none",
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("lowest AIC:", result.Comparison[0].Model)
	for _, p := range result.Fits[0].Parameters {
		fmt.Printf("%s = %.2f (%.2f to %.2f)\n", p.Name, p.Value, p.Low, p.High)
	}
	// Output:
	// lowest AIC: flmp
	// P(da | sound=ba) = 0.20 (0.15 to 0.26)
	// P(da | sound=da) = 0.80 (0.74 to 0.85)
	// P(da | lips=ba) = 0.25 (0.19 to 0.32)
	// P(da | lips=da) = 0.75 (0.68 to 0.81)
}
