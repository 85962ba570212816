package build

import "slices"

// Cause is a state that brings about an effect with probability Strength.
type Cause struct {
	Unit     Unit
	Strength float64
}

// NoisyOR gives a two-state variable the table in which each cause that is
// present, and a leak that always is, may bring about the effect on its own:
//
//	P(no effect) = (1 - leak) * product of (1 - strength) over the causes present
//
// The parents are in the order of their first causes.
func (b *Builder) NoisyOR(effect Unit, leak float64, causes []Cause) error {
	child := b.g.Pools[effect.Pool]
	if len(child.States) != 2 {
		return b.Errorf("a noisy-OR needs two states, but variable %q has %d", child.Name, len(child.States))
	}
	if !(leak >= 0 && leak <= 1) {
		return b.Errorf("the leak of %q is %v, which is not a probability", child.Name, leak)
	}
	strengths := make(map[Unit]float64, len(causes))
	listed := map[int32]bool{}
	var parents []string
	for _, c := range causes {
		if !(c.Strength >= 0 && c.Strength <= 1) {
			return b.Errorf("the strength of %q on %q is %v, which is not a probability", b.unitName(c.Unit), child.Name, c.Strength)
		}
		if _, repeated := strengths[c.Unit]; repeated {
			return b.Errorf("variable %q lists the cause %q twice", child.Name, b.unitName(c.Unit))
		}
		strengths[c.Unit] = c.Strength
		if !listed[c.Unit.Pool] {
			listed[c.Unit.Pool] = true
			parents = append(parents, b.g.Pools[c.Unit.Pool].Name)
		}
	}
	t, err := b.Conditional(child.Name, parents)
	if err != nil {
		return err
	}
	t.formula = func() []float64 { return t.noisyOR(effect, leak, strengths) }
	return t.Done()
}

func (t *Table) noisyOR(effect Unit, leak float64, strengths map[Unit]float64) []float64 {
	// Each parent, from the last, multiplies the rows so far by its states. Both
	// columns are carried, since 1 - P(no effect) would round a rare effect to zero.
	on, off := int(effect.State), 1-int(effect.State)
	values := make([]float64, 2*len(t.filled))
	values[on], values[off] = leak, 1-leak
	block := 2
	for _, pool := range slices.Backward(t.scope[:len(t.scope)-1]) {
		for state := t.b.g.Size(pool) - 1; state >= 0; state-- {
			strength := strengths[Unit{pool, int32(state)}]
			to := values[state*block:]
			for i := 0; i < block; i += 2 {
				present, absent := values[i+on], values[i+off]
				to[i+on], to[i+off] = present+float64(absent*strength), absent*(1-strength)
			}
		}
		block *= t.b.g.Size(pool)
	}
	return values
}
