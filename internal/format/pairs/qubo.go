package pairs

import (
	"io"
	"regexp"
	"strings"

	"settle.example/settle/internal/fault"
	"settle.example/settle/internal/graph"
)

// Comments that bear on the energy.
var (
	vartype = regexp.MustCompile(`(?i)^[c#%]\s*vartype\s*[=:]?\s*(\S*)`)
	offset  = regexp.MustCompile(`(?i)^[c#%]\s*(offset|constant|scale)\s*[=:]?\s*([-+.\d]\S*)$`)
)

// quboReader reads qbsolv's layout, dimod's COO text, or one problem of the OR-Library.
type quboReader struct {
	list
	spins     bool
	constant  float64
	diagonal  int // Lines "i i w" that a qbsolv header promises.
	orLibrary bool
	warnings  []*fault.Error
}

// ReadQUBO reads a QUBO as a graph whose goodness is minus the energy. The size of
// the text, or 0, only guides how much memory is set aside.
func ReadQUBO(r io.Reader, size int64) (*graph.Graph, []*fault.Error, error) {
	q := quboReader{list: list{columns: 3}}
	l := newLines(r, size, q.comment)
	if err := q.readHeader(l); err != nil {
		return nil, nil, err
	}
	if err := q.checkUnits(); err != nil {
		return nil, nil, err
	}
	diagonal := 0
	err := q.read(l, "", func(i, j int) error {
		if i == j {
			diagonal++
		}
		return nil
	})
	if err == nil {
		err = q.checkCount("lines of weights")
	}
	if err == nil && q.line > 0 && !q.orLibrary && diagonal != q.diagonal {
		err = miscount(q.line, q.diagonal, diagonal, "diagonal lines")
	}
	if err != nil {
		return nil, nil, err
	}
	g, err := q.graph()
	return g, q.warnings, err
}

func (q *quboReader) comment(l *lines, line string) {
	if match := vartype.FindStringSubmatch(line); match != nil {
		if q.spins = strings.EqualFold(match[1], "spin"); !q.spins && !strings.EqualFold(match[1], "binary") {
			l.fail(l.errorf("the vartype must be BINARY or SPIN, not %.40q", match[1]))
		}
	}
	if match := offset.FindStringSubmatch(line); match != nil {
		if value := l.weight([]byte(match[2])); !strings.EqualFold(match[1], "scale") {
			q.constant += value
		} else if value != 1 {
			q.warnings = append(q.warnings, l.errorf("the scale of %v is not applied: energies are those of the lines as written", value))
		}
	}
}

func (q *quboReader) readHeader(l *lines) error {
	if l.skipColumnNames() == 2 {
		l.fail(l.errorf("only two columns are named, but a QUBO needs a third, of weights"))
	}
	switch {
	case l.is(0, "p"):
		if len(l.fields) != 6 || !l.is(1, "qubo") {
			return l.errorf(`expected "p qubo 0 VARIABLES DIAGONAL COUPLERS", not %.60q`, l.text())
		}
		q.diagonal = l.whole(4, "the number of diagonal lines")
		q.header = header{l.number, l.whole(3, "the number of variables"), q.diagonal + l.whole(5, "the number of couplers")}
	case len(l.fields) == 1:
		if problems := l.whole(0, "the number of problems"); l.err == nil && problems != 1 {
			return l.errorf("the file opens as an OR-Library file of %d problems, but a model is one", problems).
				WithHint(`copy one to a file of its own, under the line "1"`)
		}
		if l.next(); len(l.fields) != 2 {
			l.fail(l.errorf(`expected "VARIABLES ENTRIES" after the count of problems`))
			return l.err
		}
		q.header, q.orLibrary = header{l.number, l.whole(0, "the number of variables"), l.whole(1, "the number of entries")}, true
		q.warnings = append(q.warnings, l.errorf("read as the OR-Library's: entries off the diagonal count twice, and its published values are maxima (--maximize)"))
	case len(l.fields) == 2:
		l.whole(0, "the number of variables")
		l.fail(l.errorf("the header %.60q does not say whether entries off the diagonal count once or twice", l.text()).
			WithHint(`for once, delete the header; for twice, as in the OR-Library and Biq Mac, put the line "1" above it; an edge list needs the extension .txt`))
		return l.err
	default:
		return l.err
	}
	l.next()
	return l.err
}

func (q *quboReader) graph() (*graph.Graph, error) {
	first, times := 0, 1.0
	if q.orLibrary {
		first, times = 1, 2
	}
	pools, err := q.pools(first)
	if err != nil {
		return nil, err
	}
	// Only COO text, which has no header, says that repeated pairs add.
	if q.line > 0 {
		if a, b, found := q.repeated(pools); found {
			return nil, fault.New("the pair %s %s is listed twice, so its weight may be meant once or twice", a, b).
				WithHint("list each pair once, or delete the header to have repeated pairs add")
		}
	}
	g := &graph.Graph{Kind: graph.QUBO, Pools: pools, Biases: make([]float64, len(pools)), Pairs: q.entries[:0]}
	g.Constant -= q.constant
	// A spin is 2x - 1.
	for _, e := range q.entries {
		w := e.Weight
		switch {
		case e.A == e.B && q.spins:
			g.Biases[e.A] -= 2 * w
			g.Constant += w
		case e.A == e.B:
			g.Biases[e.A] -= w
		case q.spins:
			w = float64(w * times)
			g.Pairs = append(g.Pairs, graph.Pair{A: e.A, B: e.B, Weight: -4 * w})
			g.Biases[e.A] += float64(2 * w)
			g.Biases[e.B] += float64(2 * w)
			g.Constant -= w
		default:
			g.Pairs = append(g.Pairs, graph.Pair{A: e.A, B: e.B, Weight: -times * w})
		}
	}
	return g, nil
}
