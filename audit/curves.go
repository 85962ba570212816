package audit

import (
	"context"
	"slices"

	"settle.example/settle/internal/engine/simd"
)

const (
	mostCurveRepeats = 20
	// curveWork bounds the weights that chains visit for a curve's sake alone, at some seconds.
	curveWork = 5e9
)

func (a *auditor) curveRepeats() int { return min(a.Repeats, mostCurveRepeats) }

// rungs returns 1, 3, 10, 30 and so on up to top, and own if that is above 0, in order.
func rungs(top, own int) (list []int) {
	for n := 1; n <= top; n *= 10 {
		if list = append(list, n); 3*n <= top {
			list = append(list, 3*n)
		}
	}
	if own > 0 {
		list = append(list, own)
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// sweepWork is about the weights that one sweep visits, in all chains, cases and repeats.
func (a *auditor) sweepWork(m *mind) float64 {
	return m.chainWork() * simd.Width * float64(len(a.alike)*a.Repeats)
}

// sweepCounts lists the numbers of sweeps to score, in order.
func (a *auditor) sweepCounts(m *mind) []int {
	if !a.Curves {
		return rungs(0, a.Sweeps)
	}
	top := 1000.0
	if m.graph != nil {
		top = min(max(curveWork/a.sweepWork(m), 10), top)
	}
	return rungs(max(int(top), a.Sweeps), a.Sweeps)
}

// learningCurve repeats the estimation step with other numbers of examples. A repeat's
// smaller training sets are the beginnings of its larger ones.
func (a *auditor) learningCurve(ctx context.Context) error {
	if !a.Curves || a.learner == nil {
		return nil
	}
	top := 1000
	if a.learner.counts() {
		top = 3000
	}
	sizes, repeats := rungs(max(top, a.Examples), a.Examples), a.curveRepeats()
	if a.drawn && !a.learner.counts() {
		// Training takes long in a large world, so only the powers of ten are kept.
		sizes = slices.DeleteFunc(sizes, func(n int) bool { return n%3 == 0 && n != a.Examples })
	}
	rows := make(sheet, len(sizes)*repeats)
	err := each(ctx, len(rows), a.Threads, func(ctx context.Context, i int) error {
		if sizes[i/repeats] == a.Examples {
			return nil
		}
		m, err := a.learner.limited(ctx, a.seed(forExamples, i%repeats), sizes[i/repeats])
		if err == nil {
			rows[i] = a.newPass().addAll(m.beliefs).best
		}
		return err
	})
	for i := 0; err == nil && i < len(sizes); i++ {
		a.result.LearningCurve = append(a.result.LearningCurve, Point{Examples: sizes[i], Score: a.mean(rows[i*repeats:][:repeats])})
	}
	return err
}

// alignCurves makes each curve pass through its step.
func (a *auditor) alignCurves() {
	r := a.result
	if i := slices.IndexFunc(r.LearningCurve, func(p Point) bool { return p.Examples == a.Examples }); i >= 0 {
		r.LearningCurve[i].Score = r.Steps[estimationStep].Score
	}
	if i := slices.IndexFunc(r.SpeedCurve, func(p Point) bool { return p.Sweeps == a.Sweeps }); i >= 0 {
		r.SpeedCurve[i].Score = r.Steps[settlingStep].Score
	}
}
