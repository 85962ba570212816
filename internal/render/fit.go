package render

import (
	"fmt"
	"iter"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"settle.example/settle/fit"
)

// Fits reports rules of choice that were fitted to responses.
type Fits struct {
	*fit.Result
	Policies []fit.Policy `json:"policies,omitempty"` // One for each participant, if a temperature was fitted.

	Table string `json:"-"`
	About string `json:"-"` // What was fitted, to follow the table's name.
	// Crossed is set for a factorial design, in which the level Absent marks a cue that was not given.
	Crossed bool   `json:"-"`
	Absent  string `json:"-"`
	Paired  bool   `json:"-"` // The choices were within pairs.
	Every   bool   `json:"-"` // List the parameters of every rule, and not only of the best.
}

var _ Report = Fits{}

// Value returns the result, with the policies if there are any.
func (r Fits) Value() any { return r }

// Rows yields a row for each parameter of each fit, beside that fit's measures.
// Accuracies follow as rows of their own, whose status is "derived".
func (r Fits) Rows() iter.Seq[[]any] {
	rows := [][]any{{
		"participant", "model", "parameter", "value", "low", "high", "status", "trials", "log_likelihood",
		"free_parameters", "aic", "bic", "rmsd", "g2", "df", "p", "optimal_g2", "optimal_df", "optimal_p", "converged",
	}}
	if r.Policies != nil {
		copy(rows[0][16:], []any{"matching_g2", "matching_df", "matching_p"})
	}
	cells := func(t *fit.Test) []any {
		if t == nil {
			return make([]any, 3)
		}
		return []any{t.G2, t.DF, t.P}
	}
	policies := r.Policies
	for _, f := range r.Fits {
		var against *fit.Test
		parameters := slices.Clone(f.Parameters)
		derive := func(name string, value float64) {
			parameters = append(parameters, fit.Parameter{Name: name, Value: value, Low: math.NaN(), High: math.NaN(), Status: "derived"})
		}
		switch {
		case f.Optimality != nil:
			against = &f.Optimality.Test
			derive("accuracy", f.Optimality.Accuracy)
			derive("accuracy_lost", f.Optimality.Lost)
		case f.Model == fit.Tempered:
			against = policies[0].Test
			derive("accuracy", policies[0].Accuracy)
			derive("accuracy_lost", policies[0].Lost)
			derive("progress", policies[0].Progress)
			policies = policies[1:]
		case len(parameters) == 0:
			parameters = []fit.Parameter{{Value: math.NaN(), Low: math.NaN(), High: math.NaN()}}
		}
		measures := slices.Concat([]any{f.Trials, f.LogLikelihood, f.Free, f.AIC, f.BIC, f.RMSD}, cells(f.Goodness), cells(against), []any{f.Converged})
		for _, p := range parameters {
			rows = append(rows, append([]any{f.Participant, string(f.Model), p.Name, p.Value, p.Low, p.High, string(p.Status)}, measures...))
		}
	}
	return slices.Values(rows)
}

// Of returns one model's fits, in the order of the participants.
func (r Fits) Of(model fit.Model) (fits []fit.Fit) {
	for _, f := range r.Fits {
		if f.Model == model {
			fits = append(fits, f)
		}
	}
	return fits
}

// People returns how many participants were fitted apart.
func (r Fits) People() int { return len(r.Of(r.Comparison[0].Model)) }

// Rules lists the models, lowest AIC first. The saturated one is there only if it is alone.
func (r Fits) Rules() (rules []fit.Model) {
	for _, c := range r.Comparison {
		if c.Model != fit.Saturated || len(r.Comparison) == 1 {
			rules = append(rules, c.Model)
		}
	}
	return rules
}

// Heading says in one line what was fitted.
func (r Fits) Heading() string { return filepath.Base(r.Table) + ": " + r.About }

// Name is what people call a model. Programs always get the model's own name.
func (r Fits) Name(model fit.Model) string {
	if r.Paired && model == fit.FLMP {
		return "Luce's rule"
	}
	return string(model)
}

// Extent says how many responses there were.
func (r Fits) Extent() string {
	trials, fits := 0, r.Of(r.Comparison[0].Model)
	for _, f := range fits {
		trials += int(f.Trials)
	}
	if len(fits) == 1 {
		return Count(trials, "trial") + "."
	}
	return fmt.Sprintf("%s of %s, each fitted apart.", Count(trials, "trial"), Count(len(fits), "participant"))
}

// Verdict says in a few lines which rule won, whether it fits, and how near to optimal the responses are.
func (r Fits) Verdict() []string {
	lines := slices.Concat(r.winner(), r.adequacy(), r.optimality(), r.policy())
	stuck := 0
	for _, f := range r.Fits {
		if !f.Converged {
			stuck++
		}
	}
	if stuck > 0 {
		lines = append(lines, Count(stuck, "fit")+" did not converge, and may not be the best that there is.")
	}
	return lines
}

func (r Fits) winner() []string {
	if len(r.Comparison) < 2 {
		return nil
	}
	best, next := r.Comparison[0], r.Comparison[1]
	line := fmt.Sprintf("By AIC, %s is best, %s ahead of %s", r.Name(best.Model), Fixed(next.DeltaAIC, 1), r.Name(next.Model))
	if next.DeltaAIC < 2 {
		line = fmt.Sprintf("AIC hardly separates %s from %s, which is %s behind", r.Name(best.Model), r.Name(next.Model), Fixed(next.DeltaAIC, 1))
	}
	byBIC := r.Comparison[slices.IndexFunc(r.Comparison, func(c fit.Comparison) bool { return c.DeltaBIC == 0 })].Model
	if byBIC == best.Model && next.DeltaAIC >= 2 {
		return []string{line + "; BIC agrees."}
	}
	return []string{fmt.Sprintf("%s; BIC is lowest for %s.", line, r.Name(byBIC))}
}

// adequacy reports the test of fit of the best rule.
func (r Fits) adequacy() []string {
	rule := r.Name(r.Rules()[0])
	var tests []*fit.Test
	for _, f := range r.Of(r.Rules()[0]) {
		tests = append(tests, f.Goodness)
	}
	switch rejected, tested := rejections(tests); {
	case tested == 0:
		return nil
	case len(tests) > 1:
		return []string{fmt.Sprintf("The test of fit rejects %s for %d of %s, where chance alone would reject 1 in 20.", rule, rejected, Count(tested, "participant"))}
	case rejected > 0:
		return []string{fmt.Sprintf("The test of fit rejects %s (%s), so read its parameters with care.", rule, testText(tests[0]))}
	}
	return []string{fmt.Sprintf("The test of fit does not reject %s (%s).", rule, testText(tests[0]))}
}

func (r Fits) optimality() []string {
	var tests []*fit.Test
	lost := 0.0
	for _, f := range r.Of(fit.Weighted) {
		if f.Optimality != nil {
			tests, lost = append(tests, &f.Optimality.Test), lost+f.Optimality.Lost
		}
	}
	switch rejected, tested := rejections(tests); {
	case tested == 0:
		return nil
	case r.People() > 1:
		return []string{fmt.Sprintf("The exponents differ from the optimal 1 for %d of %s; on average they cost %s of accuracy.",
			rejected, Count(tested, "participant"), points(lost/float64(tested)))}
	case rejected > 0:
		return []string{fmt.Sprintf("The exponents differ from the optimal 1 (%s), and cost %s of accuracy.", testText(tests[0]), points(lost))}
	}
	return []string{fmt.Sprintf("The exponents may be the optimal 1 (%s); as fitted they cost %s of accuracy.", testText(tests[0]), points(lost))}
}

// policy says how far from matching towards maximising the responses are.
func (r Fits) policy() []string {
	var tests []*fit.Test
	var accuracy, matching, maximising float64
	for _, p := range r.Policies {
		n := float64(len(r.Policies))
		tests, accuracy, matching, maximising = append(tests, p.Test), accuracy+p.Accuracy/n, matching+p.Matching/n, maximising+p.Maximising/n
	}
	rejected, tested := rejections(tests)
	var test string
	switch {
	case len(tests) == 0:
		return nil
	case tested == 0:
		return []string{"These responses do not identify the temperature: show cases whose posteriors are neither even nor certain."}
	case len(tests) > 1:
		test = fmt.Sprintf("Matching (T = 1) is rejected for %d of %s.", rejected, Count(tested, "participant"))
	case rejected > 0:
		test = fmt.Sprintf("Matching (T = 1) is rejected (%s).", testText(tests[0]))
	default:
		test = fmt.Sprintf("Matching (T = 1) is not rejected (%s).", testText(tests[0]))
	}
	place := "The responses do worse than matching would"
	if progress := (accuracy - matching) / (maximising - matching); progress > -0.005 {
		place = fmt.Sprintf("The responses go %.0f%% of the way from matching to maximising", 100*max(progress, 0))
	}
	if len(tests) > 1 {
		place += ", on average"
	}
	return []string{test, place + ".", fmt.Sprintf("Their expected accuracy is %s, against %s by matching and %s by maximising: %s are lost.",
		percent(accuracy), percent(matching), percent(maximising), points(maximising-accuracy))}
}

func rejections(tests []*fit.Test) (rejected, tested int) {
	for _, t := range tests {
		if t == nil {
			continue
		}
		if tested++; t.P < 0.05 {
			rejected++
		}
	}
	return rejected, tested
}

func points(share float64) string { return Fixed(100*share, 1) + " points" }

func testText(t *fit.Test) string {
	p := pValue(t)
	if !strings.HasPrefix(p, "<") && !strings.HasPrefix(p, "≤") {
		p = "= " + p
	}
	if t.Draws > 0 {
		return fmt.Sprintf("G² = %s, bootstrap p %s", Fixed(t.G2, 2), p)
	}
	return fmt.Sprintf("G² = %s on %d df, p %s", Fixed(t.G2, 2), t.DF, p)
}

// pValue claims no more than a bootstrap's draws can show.
func pValue(t *fit.Test) string {
	switch {
	case t == nil:
		return ""
	case t.Draws > 0 && t.P*float64(t.Draws+1) < 1.5:
		return "≤ " + Fixed(math.Ceil(t.P*1000-1e-9)/1000, 3)
	case t.P < 0.001:
		return "< 0.001"
	}
	return Fixed(t.P, 3)
}
