package network_test

import (
	"fmt"
	"log"
	"math"
	"os"

	"settle.example/settle/model"
	"settle.example/settle/network"
)

func mustCompile(b *model.Builder) *network.Network {
	m, err := b.Build()
	if err != nil {
		log.Fatal(err)
	}
	n, err := network.Compile(m)
	if err != nil {
		log.Fatal(err)
	}
	return n
}

// The stranger's bias holds the prior odds and what silence says: log(0.5/0.5 * 0.1/0.8).
// A bark adds the log contingency, log(0.9/0.1 * 0.8/0.2).
func ExampleCompile() {
	b := model.NewBuilder("dog")
	b.Variable("stranger", "no", "yes")
	b.Variable("bark", "no", "yes")
	b.Table("stranger", nil, 0.5, 0.5)
	b.Table("bark", []string{"stranger"}, 0.8, 0.2, 0.1, 0.9)
	m, err := b.Build()
	if err != nil {
		log.Fatal(err)
	}
	n, err := network.Compile(m)
	if err != nil {
		log.Fatal(err)
	}

	for _, u := range n.Units() {
		fmt.Printf("bias of %s=%s: %.3f\n", u.Pool, u.State, u.Bias)
	}
	for w := range n.Weights() {
		fmt.Printf("weight between %s and %s: %.3f\n", w.Units[0].Pool, w.Units[1].Pool, w.Value)
	}
	goodness, err := n.Goodness(map[string]string{"stranger": "yes", "bark": "no"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("p(stranger and no bark) = %.2f\n", math.Exp(goodness))
	// Output:
	// bias of stranger=yes: -2.079
	// bias of bark=yes: -1.386
	// weight between stranger and bark: 3.584
	// p(stranger and no bark) = 0.05
}

// Zero probabilities become forbidden combinations.
func ExampleNetwork_Weights() {
	b := model.NewBuilder("or")
	b.Unit("a", "b", "either")
	b.Table("a", nil, 0.9, 0.1)
	b.Table("b", nil, 0.8, 0.2)
	b.Table("either", []string{"a", "b"}, 1, 0, 0, 1, 0, 1, 0, 1)

	for w := range mustCompile(b).Weights() {
		for _, u := range w.Units {
			fmt.Printf("%s=%s ", u.Pool, u.State)
		}
		fmt.Println(w.Value)
	}
	// Output:
	// a=on either=off -Inf
	// a=off b=off either=on -Inf
	// b=on either=off -Inf
}

func ExampleNetwork_Write() {
	b := model.NewBuilder("rivals")
	b.Unit("left", "right")
	b.Bias("left", 0.5)
	b.Weight("left", "right", -2)

	if err := mustCompile(b).Write(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {
	//   "format": "settle",
	//   "version": 1,
	//   "kind": "symmetric",
	//   "name": "rivals",
	//   "bayesian": false,
	//   "constant": 0,
	//   "pools": [
	//     {"name":"left","states":["off","on"]},
	//     {"name":"right","states":["off","on"]}
	//   ],
	//   "biases": [0.5,0],
	//   "pairs": [
	//     [0,1,-2]
	//   ]
	// }
}
