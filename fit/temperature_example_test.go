package fit_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"settle.example/settle/fit"
	"settle.example/settle/format"
	"settle.example/settle/table"
)

// Given a scarf, the odds of a stranger are 6 to 1. Someone who says so 36 times to 1 has squared them.
func ExampleTemperature() {
	ctx := context.Background()
	holmes, err := format.Open("holmes")
	if err != nil {
		log.Fatal(err)
	}
	responses, err := table.Read(ctx, strings.NewReader("scarf,stranger,n\nyes,yes,360\nyes,no,10\n"), "responses", table.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := fit.Temperature(ctx, holmes.Model, responses, fit.TemperatureOptions{Response: "stranger", Count: "n"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("T = %.2f\n", result.Fits[0].Parameters[0].Value)
	// Output: T = 0.50
}
