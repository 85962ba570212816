package judge

import "math"

// A Doubt is a reason not to trust a run. The empty one is none.
type Doubt string

// The doubts that counts can raise.
const (
	Short      Doubt = "the run was too short to check"
	Apart      Doubt = "chains are frozen in different states"
	Slow       Doubt = "chains disagree"
	Drifting   Doubt = "the estimates are still drifting"
	Remembered Doubt = "chains still remember how they started"
)

const (
	// mixedRHat allows a chain's half about ten independent visits, and no fewer.
	mixedRHat = 1.05
	// rareRHat is the limit for a state too rare to matter. One long stay inflates
	// its R-hat, and all that counts is that the stay was seen to end.
	rareRHat = 1.3
)

// unit is what the counts say of one state of one pool.
type unit struct {
	p, ess, rhat float64
	rare         bool
	doubt        Doubt
}

// examiner checks the counts of one unit after another.
type examiner struct {
	*Window
	tolerance float64
	alarm     float64 // The z score from which a difference is believed.
	// independent visits need no checks, and each counts in full.
	independent bool
}

// examine judges a unit from each group's visits, in all and in the first part.
func (e *examiner) examine(all, early []float64) unit {
	n, groups := float64(e.Sweeps), float64(len(all))
	members := float64(e.Chains()) / groups
	visits := n * float64(e.Chains())
	var sum, sumEarly float64
	for g := range all {
		sum, sumEarly = sum+all[g], sumEarly+early[g]
	}
	u := unit{p: sum / visits, ess: visits, rhat: math.NaN()}
	u.rare = min(u.p, 1-u.p) < e.tolerance/8
	nEarly, nLate := float64(e.Early), float64(e.Sweeps-e.Early)
	if e.Sweeps < 4 || nEarly == 0 || nLate == 0 {
		if !e.independent {
			u.doubt, u.ess = Short, float64(e.Chains())
		}
		return u
	}
	if sum == 0 || sum == visits {
		u.rhat = 1
		return u
	}

	// a and b are a group's departures from the mean of the first and second parts.
	pEarly, pLate := sumEarly/(nEarly*members*groups), (sum-sumEarly)/(nLate*members*groups)
	perEarly, perLate := 1/(nEarly*members), 1/(nLate*members)
	var aa, ab, bb, stray, strayA, strayB float64
	var kinds [Kinds]float64
	for g := range all {
		a, b := float64(early[g]*perEarly)-pEarly, float64((all[g]-early[g])*perLate)-pLate
		aa, ab, bb = aa+float64(a*a), ab+float64(a*b), bb+float64(b*b)
		kinds[g%Kinds] += all[g]
		if both := float64(a * b); both > stray {
			stray, strayA, strayB = both, a, b
		}
	}
	wa, wb := nEarly/n, nLate/n
	drift, spread := pEarly-pLate, float64(u.p*(1-u.p))

	// Split R-hat (Gelman and others): an indicator's whole variance is p(1-p), so
	// the part within half chains is what the part between them leaves.
	between := float64(members*(float64(wa*aa)+float64(wb*bb))/groups) + float64(wa*wb*drift*drift)
	u.rhat = math.Inf(1)
	if within := spread - between; within > 1e-12*spread {
		u.rhat = math.Sqrt((1 - 2/n) * spread / within)
	}
	if e.independent {
		return u
	}
	variance := (float64(wa*wa*aa) + float64(2*wa*wb*ab) + float64(wb*wb*bb)) / (groups - 1) / groups
	u.ess = min(visits, spread/max(variance, 0))

	// A difference must be both beyond chance and large enough to matter.
	believed := func(difference, variance float64) bool {
		return math.Abs(difference) > max(e.tolerance/2, e.alarm*math.Sqrt(max(variance, 0)))
	}
	// Nested R-hat's comparison (Margossian and others): chains that share a kind of start.
	unlike := false
	for _, count := range kinds {
		unlike = unlike || believed(float64(count*Kinds/visits)-u.p, (Kinds-1)*variance)
	}
	// R-hat overlooks a small slow part under much fast noise. It shows as chains
	// that depart the same way in both parts: many a little, or one by a lot.
	persistent := ab/groups > e.tolerance*e.tolerance && ab > (0.1+e.alarm/math.Sqrt(groups))*math.Sqrt(aa*bb)
	outlying := func(x, squares float64) bool {
		return math.Abs(x) > 0.1 && x*x > 49*(squares-float64(x*x))/groups
	}

	switch {
	case math.IsInf(u.rhat, 1):
		u.doubt = Apart
	case u.rhat > rareRHat, u.rhat > mixedRHat && !u.rare:
		u.doubt = Slow
	case unlike, persistent, outlying(strayA, aa) && outlying(strayB, bb):
		u.doubt = Remembered
	case believed(drift, (aa-float64(2*ab)+bb)/(groups-1)/groups):
		u.doubt = Drifting
	}
	return u
}
