package render

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"

	"settle.example/settle"
	"settle.example/settle/internal/fault"
)

// Posterior reports the answer to a query.
type Posterior struct{ *settle.Result }

var _ Report = Posterior{}

// Value returns the result itself.
func (r Posterior) Value() any { return r.Result }

// Rows yields a row per state. The columns are the same under every method; asking for log Z adds three.
func (r Posterior) Rows() iter.Seq[[]any] {
	header := []any{"variable", "state", "network", "error", "exact", "rhat", "ess"}
	var logZ []any
	if r.Run.Options.LogZ {
		header, logZ = append(header, "log_evidence", "log_evidence_estimate", "log_evidence_error"), []any{r.LogEvidence, nil, nil}
		if estimate := r.LogEvidenceEstimate; estimate != nil {
			logZ[1], logZ[2] = estimate.Value, estimate.Error
		}
	}
	return func(yield func([]any) bool) {
		if !yield(header) {
			return
		}
		for _, v := range r.Variables {
			for _, s := range v.States {
				if !yield(append([]any{v.Name, s.Name, s.Network, s.Error, s.Exact, v.RHat, v.ESS}, logZ...)) {
					return
				}
			}
		}
	}
}

// Text writes the question, a bar for each state, and the verdict.
func (r Posterior) Text(p *Page) {
	p.Line("%s", r.Question())
	if r.doubtful() {
		p.Line("NOT SETTLED: error bars marked ? cannot be trusted.")
	}
	p.Line("")
	r.table(p)
	p.Line("")
	for _, line := range r.Verdict() {
		p.Line("%s", line)
	}
	name := "Log evidence"
	if r.Undirected || r.Run.Options.Temperature != 1 {
		name = "Log Z" // Not the log of a probability (Eq 17).
	}
	if e := r.LogEvidenceEstimate; e != nil {
		p.Line("%s: %s %s (network, natural log).", name, Fixed(e.Value, 4), marginText(e.Error, 4))
	}
	if !math.IsNaN(r.LogEvidence) {
		p.Line("%s: %s (exact, natural log).", name, Fixed(r.LogEvidence, 4))
	}
}

// doubtful reports whether the error bars may be too narrow. Those of a run that
// draws the whole model at once hold however short it was.
func (r Posterior) doubtful() bool {
	n := r.Network
	return n != nil && !n.Settled && (!n.WholeModel || len(n.Disputed) > 0) && !math.IsNaN(r.LargestError())
}

func (r Posterior) table(p *Page) {
	decimals, mark := r.decimals(), ""
	if r.doubtful() {
		mark = "?"
	}
	var rows [][]string
	for _, v := range r.Variables {
		name := v.Name
		for _, s := range v.States {
			shown := s.Network
			if math.IsNaN(shown) {
				shown = s.Exact
			}
			rows = append(rows, []string{name, s.Name, probabilityBar(shown),
				Fixed(s.Network, decimals), marginText(s.Error, decimals) + mark, Fixed(s.Exact, decimals)})
			name = ""
		}
	}
	if len(rows) == 0 {
		p.Line("No variable is left to report.")
		return
	}
	p.Table([]Column{{"variable", false}, {"state", false}, {"", false}, {"network", true}, {"error", true}, {"exact", true}}, rows)
}

// decimals is enough to show a hundredth of the tolerance.
func (r Posterior) decimals() int {
	decimals := 4
	for r.Network != nil && math.Pow10(2-decimals) > r.Run.Options.Tolerance {
		decimals++
	}
	return decimals
}

// Question says in one line what was asked, such as "asia, given xray = yes".
func (r Posterior) Question() string {
	const listed = 8
	var given []string
	for _, name := range slices.Sorted(maps.Keys(r.Evidence)) {
		given = append(given, name+" = "+r.Evidence[name])
	}
	for _, name := range slices.Sorted(maps.Keys(r.Likelihoods)) {
		given = append(given, fmt.Sprintf("likelihoods %v for %s", r.Likelihoods[name], name))
	}
	if len(given) > listed {
		given = append(given[:listed], fmt.Sprintf("and %d more", len(given)-listed))
	}
	question := r.Model + ", with no evidence"
	if len(given) > 0 {
		question = r.Model + ", given " + strings.Join(given, ", ")
	}
	if t := r.Run.Options.Temperature; t != 1 {
		question += fmt.Sprintf(", at temperature %v", t)
	}
	return question
}

// Verdict says in a few lines how far the answer can be trusted.
func (r Posterior) Verdict() []string {
	n := r.Network
	if n == nil {
		return nil
	}
	var lines []string
	switch {
	case n.Settled:
		lines = append(lines, fmt.Sprintf("Settled: every probability is within %v of equilibrium, with 95%% confidence.", r.Run.Options.Tolerance))
	case n.Approximation:
		lines = append(lines, "APPROXIMATION, never settled: mean-field activations can be far from the probabilities.", "What to try: "+n.Advice+".")
	default:
		lines = unsettled(n)
		if r.doubtful() {
			lines = append(lines, "Until it settles, the estimates may be off by far more than their error bars.")
		}
		lines = append(lines, "What to try: "+n.Advice+".")
	}
	if r.Run.Options.LogZ && r.LogEvidenceEstimate == nil {
		lines = append(lines, "No estimate of log Z: the run ended before there was one.")
	}
	lines = append(append(lines, caution(n)...), effort(n))
	if r.ExactOmitted != "" {
		lines = append(lines, "No exact column: "+r.ExactOmitted+".")
	} else if miss := r.LargestMiss(); miss > 0 {
		lines = append(lines, "Largest distance from exact: "+Fixed(miss, r.decimals())+".")
	}
	return lines
}

// caution warns of a verdict that rests on the weakest basis.
func caution(n *settle.Settling) []string {
	if !n.Settled || n.Basis != "agreement" {
		return nil
	}
	return []string{"Caution: this rests only on the chains' agreeing, and all of them could have missed the same likely states."}
}

// unsettled says why a run did not settle, and where.
func unsettled(n *settle.Settling) []string {
	ending := map[settle.Stop]string{
		settle.StopSweeps:    "when the sweeps ran out",
		settle.StopStuck:     "and more sweeps cannot help",
		settle.StopTimeout:   "when time ran out",
		settle.StopInterrupt: "when it was interrupted",
	}[n.Stopped]
	lines := []string{fmt.Sprintf("NOT SETTLED %s: %s.", ending, n.Doubt)}
	if len(n.Disputed) > 0 {
		lines = append(lines, "Chains disagree on "+fault.List(n.Disputed)+".")
	}
	return lines
}

// effort describes the work done, and what the verdict rests on.
func effort(n *settle.Settling) string {
	if n.Sweeps == 0 {
		return fmt.Sprintf("No sweeps were run; seed %d.", n.Seed)
	}
	if n.Approximation {
		ending := map[settle.Stop]string{settle.StopStill: ", until no activation moved", settle.StopStuck: ", and the activations were still moving"}
		return "Ran " + Count(n.Sweeps, "sweep") + " of mean-field updates" + ending[n.Stopped] + "."
	}
	line := fmt.Sprintf("Ran %s for %s of %s updates", Count(n.Chains, "chain"), Count(n.Sweeps, "sweep"), n.Updates)
	if n.Rungs > 0 {
		line += fmt.Sprintf(" (%s, %s)", Count(n.Rungs, "rung"), Count(n.RoundTrips, "round trip"))
	}
	if n.Settled && n.Basis != "" {
		line += "; basis: " + n.Basis
	}
	return fmt.Sprintf("%s; seed %d.", line, n.Seed)
}
