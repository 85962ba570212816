package format

import (
	"bufio"
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"

	"settle.example/settle/internal/fault"
	"settle.example/settle/internal/format/bif"
	"settle.example/settle/internal/format/dot"
	"settle.example/settle/internal/format/hugin"
	"settle.example/settle/internal/format/pairs"
	"settle.example/settle/internal/format/text"
	"settle.example/settle/internal/format/uai"
	"settle.example/settle/internal/format/xdsl"
	"settle.example/settle/internal/format/xmlbif"
	"settle.example/settle/internal/format/yaml"
	"settle.example/settle/internal/graph"
	"settle.example/settle/internal/learn/stored"
	"settle.example/settle/internal/saved"
)

// codec is one file format.
type codec struct {
	name       string
	extensions []string
	// opening is a pattern for the start of the text, after any comments, or is empty.
	opening string
	// read is nil for a format that is only written, and write for one that is only read.
	read func(text []byte) (g *graph.Graph, warnings []*fault.Error, err error)
	// write warns of whatever the format cannot hold. It need not check its
	// writes: the buffer keeps the first error.
	write func(w *bufio.Writer, g *graph.Graph) (warnings []*fault.Error, err error)
}

// codecs lists the formats. The first whose opening fits is taken.
var codecs = []codec{
	{"BIF", []string{".bif"}, `(?i:(network|variable)\b[^:{]*\{|probability\s*\()`, bif.Read, bif.Write},
	{"XMLBIF", []string{".xmlbif", ".bifxml", ".xml"}, prolog + `(?i:<BIF\b)`, xmlbif.Read, xmlbif.Write},
	{"GeNIe", []string{".xdsl"}, prolog + `(?i:<smile\b)`, xdsl.Read, xdsl.Write},
	{"Hugin", []string{".net", ".oobn"}, `(?:\s|%[^\n]*\n)*(?i:net\s*\{|(class|bnet|(discrete\s+)?node)\s+\w+\s*\{)`, hugin.Read, hugin.Write},
	{"Graphviz", []string{".dot", ".gv"}, "", nil, dot.Write},
	{"a saved network", []string{".json"}, `\{`, readSaved, writeSaved},
	{byHand, []string{".yaml", ".yml"}, `---|%YAML|(?i:` + strings.Join(yaml.Keys, "|") + `) *:`, yaml.Read, yaml.Write},
	{"UAI", []string{".uai"}, `(?:c\s[^\n]*\n\s*)*(?i:BAYES|MARKOV)\s`, uai.Read, uai.Write},
	{qubo, []string{".qubo", ".coo"}, `(?:c\b[^\n]*\n\s*)*"?(?i:p[\s,;]+qubo\b|#\s*vartype)`, streamer(pairs.ReadQUBO).whole, pairs.WriteQUBO},
	{
		edgeList, []string{".edges", ".edgelist", ".gset", ".mc", ".mtx", ".col", ".clq", ".dimacs"},
		`(?:(?:c\b|%)[^\n]*\n\s*)*(?i:p[\s,;]+(?:edge|col)|[ \t",;]*\d+[ \t",;]+\d+(?:[ \t",;][^\n]*)?\n)|` + pairs.NamesOpening,
		streamer(pairs.ReadEdges).whole, nil,
	},
}

func readSaved(text []byte) (*graph.Graph, []*fault.Error, error) {
	if err := saved.CheckCounts(text); err != nil {
		return nil, nil, err
	}
	g, err := saved.Read(text)
	if err == nil || !stored.Holds(text) {
		return g, nil, err
	}
	learned, err := stored.Read(text)
	if err != nil {
		return nil, nil, err
	}
	return learned.Graph()
}

func writeSaved(w *bufio.Writer, g *graph.Graph) ([]*fault.Error, error) {
	return nil, saved.Write(w, g)
}

// comments matches the white space and comments of any format.
const comments = `(?:\s|(?:#|//)[^\n]*\n|/\*(?s:.*?)\*/)*`

// prolog matches what may come before the root of an XML document.
const prolog = `(?:<[?!](?s:.*?))?`

// tabular lists the extensions of edge lists that other files have too.
var tabular = []string{".txt", ".csv", ".tsv", ".xlsx"}

func choose(name string, text []byte) (*codec, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, fault.New("the file is empty")
	}
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, fault.New("the file is not text: it holds a zero byte").WithHint("save it as plain text, in UTF-8")
	}
	if bytes.HasPrefix(text, []byte(`{\rtf`)) {
		return nil, fault.New("the file is rich text, from a word processor").WithHint("save it as plain text, in UTF-8")
	}
	if c := byExtension(name); c != nil {
		if c.read == nil {
			return nil, fault.New("%s can be written, but not read as a model", c.name)
		}
		return c, nil
	}
	if c := byOpening(text); c != nil {
		return c, nil
	}
	if _, extension := split(name); slices.Contains(tabular, extension) {
		return byExtension(".edges"), nil
	}
	return nil, fault.New("cannot tell the format from the file's name or its first lines").
		WithHint("give the file one of these extensions: %s", extensions(func(c codec) bool { return c.read != nil }))
}

// extensions lists some of the formats for a hint.
func extensions(wanted func(codec) bool) string {
	var known []string
	for _, c := range codecs {
		if wanted(c) {
			known = append(known, c.extensions[0]+" ("+c.name+")")
		}
	}
	return strings.Join(known, ", ")
}

func byExtension(name string) *codec {
	_, extension := split(name)
	for i, c := range codecs {
		if slices.Contains(c.extensions, extension) {
			return &codecs[i]
		}
	}
	return nil
}

// byOpening compiles its patterns on each call, so that the usual run does not pay for them.
func byOpening(data []byte) *codec {
	opening := text.PlainSpaces(data[:min(len(data), text.Opening)])
	for i, c := range codecs {
		if c.opening != "" && regexp.MustCompile(`^`+comments+`(?:`+c.opening+`)`).MatchString(opening) {
			return &codecs[i]
		}
	}
	return nil
}

// explain adds the likely cause to an error: a text that is in another format, or a slip on its line.
func (c *codec) explain(err error, name string, data []byte) error {
	known, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return err
	}
	other := byOpening(data)
	switch {
	case other != nil && other != c && known.Hint == "":
		return known.WithHint("this looks like %s; if it is, give the file the extension %s", other.name, other.extensions[0])
	case other == nil && byExtension(name) == nil:
		known.Message = "read as " + c.name + ": " + known.Message
	case streamers[c.name] == nil && c.extensions[0] != ".json":
		number := 0
		for line := range bytes.Lines(data) {
			if number++; number == known.Line {
				if slip := text.Slip(string(line)); slip != "" {
					known.Hint = strings.TrimSuffix(slip+"; otherwise, "+known.Hint, "; otherwise, ")
				}
				break
			}
		}
	}
	return err
}
