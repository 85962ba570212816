// Package inference checks the paper from its start through Eq 17: one unit, a pool of
// rivals, and whole interpretations. Each claim has a file of its own.
package inference

import "settle.example/settle/internal/paper/claim"

// The paper's headings.
const (
	aUnit  = "How individual connectionist units can calculate a posterior probability"
	aPool  = "How a collection of connectionist units can select the most likely one of several mutually exclusive hypotheses"
	aScene = "Finding a Complete Interpretation of a Scene"
)

// Claims returns the claims, in the paper's order.
func Claims() []claim.Claim {
	return []claim.Claim{
		absentEvidence, posteriorOdds, silentDog, contingencyTerm, logisticSign, oneUnit,
		matching, unitTemperature, independence, noisyBits,

		softmaxPool, twoRivals, luce, feedforward, grossberg, policies, averaging,

		exponent, qPrime, onlyTrees, symmetry, logContingency, goodness, gradient, hopfield,
		boltzmann, oneAtATime, coldLimit, coldTrap, annealing, anySchedule,
		detectingEquilibrium, hundredCycles, subjective,
	}
}
