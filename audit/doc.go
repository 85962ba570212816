// Package audit measures how far an observer falls short of the ideal one, and why.
//
// McClelland's "Connectionist Models and Bayesian Inference" argues that real
// observers are only quasi-optimal: their structure is a guess, their probabilities
// are estimates, they answer before they have settled, and they match rather than
// maximise. [Run] scores the ideal observer of a world, and then adds those four
// limitations one at a time, so that their costs add up to the whole gap.
package audit
