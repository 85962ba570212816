package format

import (
	"bytes"
	"io"

	"settle.example/settle/internal/fault"
	"settle.example/settle/internal/format/pairs"
	"settle.example/settle/internal/format/text"
	"settle.example/settle/internal/format/yaml"
	"settle.example/settle/internal/graph"
)

const edgeList, qubo, byHand = "an edge list", "a QUBO", "YAML"

// streamer reads a format whose text need not be held in memory. The size may be 0.
type streamer func(r io.Reader, size int64) (*graph.Graph, []*fault.Error, error)

var streamers = map[string]streamer{edgeList: pairs.ReadEdges, qubo: pairs.ReadQUBO}

func (s streamer) whole(text []byte) (*graph.Graph, []*fault.Error, error) {
	return s(bytes.NewReader(text), int64(len(text)))
}

// parse reads a source in the format that its name or its opening gives. What
// the opening is enough to refuse is not read any further.
func parse(s *text.Source, name string) (*graph.Graph, []*fault.Error, error) {
	opening, _ := s.Peek(text.Opening) // An error comes again with the rest.
	if bytes.HasPrefix(opening, []byte("PK\x03\x04")) && byExtension(name) == nil {
		data, err := text.ReadWorkbook(s, name)
		if err != nil {
			return nil, nil, err
		}
		return parseText(data, ".xlsx")
	}
	if opening, _ = text.Decode(opening); len(bytes.TrimSpace(opening)) > 0 {
		switch c, err := choose(name, opening); {
		case err != nil:
			return nil, nil, err
		case c.name == byHand && s.Size > yaml.MaxBytes:
			return nil, nil, yaml.TooLarge()
		case streamers[c.name] != nil:
			g, warnings, err := streamers[c.name](text.NewReader(s), s.Size)
			return g, warnings, c.explain(err, name, opening)
		}
	}
	data, err := s.Text()
	if err != nil {
		return nil, nil, err
	}
	return parseText(data, name)
}

func parseText(data []byte, name string) (*graph.Graph, []*fault.Error, error) {
	c, err := choose(name, data)
	if err != nil {
		return nil, nil, err
	}
	// Counting is far quicker than building as many variables as the limit allows.
	if mark := declarations[c.extensions[0]]; mark != "" && len(data) > graph.MaxPools*len(mark) && bytes.Count(data, []byte(mark)) > graph.MaxPools {
		return nil, nil, fault.New("there are more than the limit of %d variables", graph.MaxPools)
	}
	g, warnings, err := c.read(data)
	return g, warnings, c.explain(err, name, data)
}

// declarations holds what programs write once for each variable. The readers
// enforce the limit for any other layout.
var declarations = map[string]string{".bif": "\nvariable ", ".net": "\nnode "}
