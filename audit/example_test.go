package audit_test

import (
	"context"
	"fmt"
	"log"

	"settle.example/settle/audit"
	"settle.example/settle/model"
)

// An observer that knows its world exactly, but answers after three sweeps and matches its belief.
func ExampleRun() {
	b := model.NewBuilder("weather")
	b.Variable("rain", "no", "yes")
	b.Variable("clouds", "no", "yes")
	b.Table("rain", nil, 0.5, 0.5)
	b.Table("clouds", []string{"rain"}, 0.8, 0.2, 0.2, 0.8)
	world, err := b.Build()
	if err != nil {
		log.Fatal(err)
	}
	r, err := audit.Run(context.Background(), world, audit.Options{Observe: []string{"clouds"}, Ask: "rain", Model: world, Sweeps: 3})
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range r.Steps {
		fmt.Printf("%-10s %.4f\n", step.Name, step.Accuracy)
	}
	fmt.Println(r.Verdict)
	// Output:
	// ideal      0.8000
	// structure  0.8000
	// estimation 0.8000
	// settling   0.7376
	// policy     0.6350
	// The most accuracy is lost to policy (not always giving the likeliest answer): 10.3 percentage points, where the whole gap is 16.5; in log loss, the most is lost to settling (answering too soon).
}
