package study

import (
	"math/big"
	"regexp"
	"strings"
	"sync"

	ast "go.yaml.in/yaml/v3"
)

// values reads one value, a list or a range. It refuses more than room of them.
func values(n *node, room int) ([]string, error) {
	items := []*node{n}
	switch n.Kind {
	case ast.MappingNode:
		return span(n, room)
	case ast.SequenceNode:
		items = children(n)
	}
	if len(items) == 0 {
		return nil, errorAt(n.Line, "this list is empty")
	} else if len(items) > room {
		return nil, tooManyCells(n)
	}
	if err := checkCommas(n); err != nil {
		return nil, err
	}
	list, seen := make([]string, len(items)), make(map[string]bool, len(items))
	for i, item := range items {
		value, err := joined(item)
		if err != nil {
			return nil, err
		}
		if seen[value] {
			return nil, errorAt(item.Line, "%.40q is listed twice", value).WithHint("seeds or participants repeat a condition")
		}
		list[i], seen[value] = value, true
	}
	return list, nil
}

// joined reads a value. One that is itself a list is written as flags take it: [4, 2] is 4,2.
func joined(n *node) (string, error) {
	if n.Kind != ast.SequenceNode || len(n.Content) == 0 {
		return scalar(n, maxValue)
	}
	var list string
	for _, item := range children(n) {
		word, err := scalar(item, maxValue)
		if err != nil {
			return "", err
		}
		if list += "," + word; len(list) > maxValue+1 {
			return "", errorAt(n.Line, "this list is longer than the limit of %d bytes", maxValue)
		}
	}
	return list[1:], checkCommas(n)
}

// checkCommas refuses numbers that YAML has cut at a comma which seems meant to join them,
// as in [0,5, 1,5] and {from: 0,5}. A list such as [1,2,3] is spaced evenly, and so is plain.
func checkCommas(n *node) error {
	var first, second *node
	meant := n.Kind == ast.MappingNode
	for i := 1; i < len(n.Content); i++ {
		a, b := n.Content[i-1], n.Content[i]
		switch {
		case a.Line != b.Line || a.Kind != ast.ScalarNode || a.Style != 0:
		case b.Column > a.Column+len(a.Value)+1:
			meant = true
		case b.Style == 0 && b.Column == a.Column+len(a.Value)+1 && decimal().MatchString(a.Value) && decimal().MatchString(b.Value):
			if first == nil {
				first, second = a, b
			}
			// Nobody follows 1 with the number 05 or 000.
			meant = meant || len(b.Value) > len(a.Value) && b.Value[0] == '0' && !strings.Contains(b.Value, ".")
		}
	}
	if first == nil || !meant {
		return nil
	}
	return errorAt(first.Line, "%s,%s could be one value or two", first.Value, second.Value).
		WithHint("write decimals with a point, a space after a comma that parts values, and quotes around a value that holds one")
}

func tooManyCells(n *node) error {
	return errorAt(n.Line, "this takes the study past the limit of %d cells", maxCells).WithHint("split it into several files")
}

// decimal is compiled on use, since every start of settle would pay for it.
var decimal = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-+]?(\d{1,20}\.?\d{0,20}|\.\d{1,20})([eE][-+]?[012]?\d)?$`)
})

// span writes out a range in exact decimals. Each has its shortest spelling, so that a
// finer range keeps the cells of a coarser one.
func span(n *node, room int) ([]string, error) {
	f, err := fields(n, "from", "to", "by")
	if err != nil {
		return nil, err
	}
	if f["from"] == nil || f["to"] == nil {
		return nil, errorAt(n.Line, `a range needs "from" and "to"`).WithHint("write it like {from: 0.5, to: 2, by: 0.25}")
	}
	from, to, by := new(big.Rat), new(big.Rat), big.NewRat(1, 1)
	for i, key := range []string{"from", "to", "by"} {
		if end := f[key]; end != nil && !decimal().MatchString(end.Value) {
			return nil, errorAt(end.Line, "%q must be a number such as 0.25, not %.40q", key, end.Value)
		} else if end != nil {
			[]*big.Rat{from, to, by}[i].SetString(end.Value)
		}
	}
	if by.Sign() == 0 || to.Cmp(from)*by.Sign() < 0 {
		return nil, errorAt(n.Line, "this range never reaches %s", f["to"].Value).WithHint(`set "by" to a step that leads there`)
	}
	steps := to.Quo(to.Sub(to, from), by)
	last := new(big.Int).Quo(steps.Num(), steps.Denom())
	if last.Cmp(big.NewInt(int64(room))) >= 0 {
		return nil, tooManyCells(n)
	}
	list := make([]string, last.Int64()+1)
	for i := range list {
		digits, _ := from.FloatPrec()
		list[i] = from.FloatString(digits)
		from.Add(from, by)
	}
	return list, nil
}
