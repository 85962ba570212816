package pairs

import (
	"io"
	"strings"

	"settle.example/settle/internal/fault"
	"settle.example/settle/internal/graph"
)

// edgeReader reads Gset's layout, DIMACS, Matrix Market, or bare edges.
type edgeReader struct {
	list
	matrixMarket bool
	doubtful     bool // The header is two bare numbers, as an edge may be.
	warnings     []*fault.Error
}

// ReadEdges reads an edge list as a graph whose goodness is the cut. The size of
// the text, or 0, only guides how much memory is set aside.
func ReadEdges(r io.Reader, size int64) (*graph.Graph, []*fault.Error, error) {
	var e edgeReader
	l := newLines(r, size, e.comment)
	if err := e.readHeader(l); err != nil {
		return nil, nil, err
	}
	guessed := e.doubtful && len(l.fields) == 2
	if err := e.checkUnits(); err != nil && !guessed {
		return nil, nil, err
	}
	err := e.read(l, "e", func(i, j int) error {
		if i != j {
			return nil
		}
		return l.errorf("vertex %d is joined to itself: that is no edge of a cut, but may be an Ising field or a QUBO's diagonal", i).
			WithHint(`if it is a loop, delete the line; otherwise name the file .qubo, and replace any header by "# vartype=BINARY" or "# vartype=SPIN". ` +
				"The energy to be minimised is then the sum of h s and J s s, so negate the weights if yours is minus that")
	})
	if err == nil && guessed {
		err = e.weighHeader()
	}
	if err == nil {
		err = e.checkCount("edges")
	}
	if err != nil {
		return nil, nil, err
	}
	g, err := e.graph()
	return g, e.warnings, err
}

func (e *edgeReader) comment(l *lines, line string) {
	words := strings.Fields(strings.ToLower(line))
	if vartype.MatchString(line) {
		l.fail(l.errorf("a vartype marks a QUBO or an Ising model, not an edge list").WithHint("give the file the extension .qubo"))
	}
	if len(words) == 0 || words[0] != "%%matrixmarket" {
		return
	}
	e.matrixMarket = true
	if len(words) != 5 || words[2] != "coordinate" || words[3] == "complex" || words[4] != "symmetric" && words[4] != "general" {
		l.fail(l.errorf("%.80q is not an edge list", line).WithHint("save the matrix in coordinate form, as real, integer or pattern, and symmetric"))
	}
}

func (e *edgeReader) readHeader(l *lines) error {
	named := l.skipColumnNames()
	counts := func(units, lines int) {
		e.header = header{l.number, l.whole(units, "the number of vertices"), l.whole(lines, "the number of edges")}
	}
	switch {
	case l.fields == nil:
		return l.err
	case l.is(0, "p") && l.is(1, "qubo"):
		return l.errorf("this is a QUBO, not an edge list").WithHint("give the file the extension .qubo")
	case l.is(0, "p"):
		if len(l.fields) != 4 || !l.is(1, "edge") && !l.is(1, "edges") && !l.is(1, "col") {
			return l.errorf(`expected "p edge VERTICES EDGES", not %.60q`, l.text())
		}
		counts(2, 3)
	case e.matrixMarket:
		if len(l.fields) != 3 || l.whole(0, "the number of rows") != l.whole(1, "the number of columns") {
			return l.errorf(`expected the size of a square matrix, "ROWS COLUMNS ENTRIES", not %.60q`, l.text())
		}
		counts(0, 2)
	case named > 0 && len(l.fields) == named:
		e.columns = named
		return nil
	case named > 0:
		return l.errorf("%d columns are named, but the line %.60q fills %d", named, l.text(), len(l.fields)).
			WithHint("fill every cell, and leave out any column of row numbers")
	case len(l.fields) == 1:
		return l.errorf(`expected "VERTICES EDGES" or an edge, not %.60q`, l.text()).
			WithHint("start a title with #; an OR-Library QUBO, which opens with its count of problems, needs the extension .qubo")
	case len(l.fields) == 2:
		counts(0, 1)
		e.doubtful = true
	default:
		return nil
	}
	if l.next(); l.isColumnNames() {
		e.columns, e.doubtful = len(l.fields), false
		l.next()
	}
	return l.err
}

// weighHeader decides whether the first line of two columns is a header or an edge.
func (e *edgeReader) weighHeader() error {
	h := e.header
	fits, counted := e.high <= h.units, len(e.entries) == h.lines
	switch {
	case fits && counted:
		if h.lines < h.units {
			e.warn(h.line, "the line was read as a header of %d vertices and %d edges; if it is an edge, put a header above it", h.units, h.lines)
		}
	case fits || h.units == h.lines:
		return errorAt(h.line, "this is either a header that promises %d edges where %d follow, or the first of %d edges", h.lines, len(e.entries), len(e.entries)+1).
			WithHint(`check that the file is whole, and start it with the line "p edge VERTICES EDGES"`)
	default:
		e.header = header{}
		e.add(h.units, h.lines, 1, h.line)
	}
	return nil
}

func (e *edgeReader) warn(line int, format string, args ...any) {
	e.warnings = append(e.warnings, errorAt(line, format, args...))
}

// graph uses the fact that an edge is cut when x + y - 2xy is 1.
func (e *edgeReader) graph() (*graph.Graph, error) {
	first := 1
	if len(e.entries) > 0 && e.low == 0 {
		first = 0
	}
	pools, err := e.pools(first)
	if err != nil {
		return nil, err
	}
	if a, b, found := e.repeated(pools); found {
		return nil, fault.New("the edge between %s and %s is listed twice, so its weight may be meant once or twice", a, b).
			WithHint("list each edge once, in one direction, with its whole weight")
	}
	if e.line == 0 {
		e.warn(0, `there is no header "VERTICES EDGES", so every line was read as an edge of a graph to be cut; a QUBO needs the extension .qubo`)
	}
	g := &graph.Graph{Kind: graph.MaxCut, Pools: pools, Biases: make([]float64, len(pools)), Pairs: e.entries}
	for i, p := range g.Pairs {
		g.Biases[p.A] += p.Weight
		g.Biases[p.B] += p.Weight
		g.Pairs[i].Weight = -2 * p.Weight
	}
	return g, nil
}
