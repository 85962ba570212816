// Package conclusion checks the paper's last section: what competitive learning (Eq 31) gets
// right, how it goes wrong, and the thesis that real observers are only quasi-optimal.
package conclusion

import "settle.example/settle/internal/paper/claim"

const section = "Conclusion: Capturing Irrational as well as Rational Behavior"

// Claims returns the section's claims, in the paper's order.
func Claims() []claim.Claim {
	return []claim.Claim{hebbianWeights, logWeights, conjecture, entrenchment, winnerRule, reinforcement, exaggeration, quasiOptimal}
}
