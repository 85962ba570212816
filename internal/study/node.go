package study

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"

	ast "go.yaml.in/yaml/v3"

	"settle.example/settle/internal/fault"
	"settle.example/settle/internal/format/text"
)

// node is part of the YAML syntax tree, where a scalar is still the text that was typed.
type node = ast.Node

const quoteHint = `put quotes around text that holds punctuation, as in "smoke={smoke}"`

func errorAt(line int, format string, args ...any) *fault.Error {
	return &fault.Error{Line: line, Message: fmt.Sprintf(format, args...)}
}

// children returns a node's parts, with what each alias stands for in its place.
func children(n *node) []*node {
	for i, child := range n.Content {
		if child.Kind == ast.AliasNode {
			n.Content[i] = child.Alias
		}
	}
	return n.Content
}

// fields returns a mapping's values by key, and refuses keys that are unknown or repeated.
func fields(n *node, keys ...string) (map[string]*node, error) {
	if n.Kind != ast.MappingNode {
		return nil, errorAt(n.Line, `expected "key: value" entries, with the keys %s`, fault.List(keys))
	}
	found, parts := map[string]*node{}, children(n)
	for i := 0; i < len(parts); i += 2 {
		key := parts[i]
		k, hint := fault.Find(key.Value, keys)
		if k < 0 {
			return nil, errorAt(key.Line, "unknown key %.40q", key.Value).WithHint("%s", hint)
		}
		if found[keys[k]] != nil {
			return nil, errorAt(key.Line, "the key %q is given twice", keys[k])
		}
		found[keys[k]] = parts[i+1]
	}
	return found, nil
}

// scalar returns one value, as it was typed.
func scalar(n *node, limit int) (string, error) {
	switch {
	case n.Kind != ast.ScalarNode || n.Style&ast.TaggedStyle != 0:
		return "", errorAt(n.Line, "expected plain text or a number").WithHint(quoteHint)
	case n.Style == 0 && text.Curly(n.Value):
		return "", errorAt(n.Line, "%.40q starts with a curly quotation mark", n.Value).WithHint("type a straight one")
	case n.Value == "" && n.Style == 0:
		return "", errorAt(n.Line, "a value is missing")
	case len(n.Value) > limit:
		return "", errorAt(n.Line, "this text is longer than the limit of %d bytes", limit)
	case strings.ContainsRune(n.Value, 0):
		return "", errorAt(n.Line, "a command cannot be given a NUL character")
	}
	return n.Value, nil
}

// count reads a whole number above zero.
func count(n *node, key string) (int, error) {
	x, err := strconv.Atoi(n.Value)
	if err != nil || x < 1 || x > maxCells {
		return 0, errorAt(n.Line, "%s must be a whole number from 1 to %d, not %.40q", key, maxCells, n.Value)
	}
	return x, nil
}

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
	list, seen := make([]string, len(items)), make(map[string]bool, len(items))
	for i, item := range items {
		value, err := scalar(item, maxValue)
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
