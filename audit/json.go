package audit

import (
	"encoding/json"
	"math"
)

// scoreKeys is a Score in which what is not finite is null.
type scoreKeys struct {
	Accuracy     float64  `json:"accuracy"`
	Error        float64  `json:"error"`
	LogLoss      *float64 `json:"log_loss"`
	LogLossError *float64 `json:"log_loss_error"`
}

func (s Score) keys() scoreKeys {
	if math.IsInf(s.LogLoss, 0) || math.IsNaN(s.LogLoss) {
		return scoreKeys{Accuracy: s.Accuracy, Error: s.Error}
	}
	return scoreKeys{s.Accuracy, s.Error, &s.LogLoss, &s.LogLossError}
}

// MarshalJSON writes a log loss that is infinite or undefined, and its error, as null.
func (s Score) MarshalJSON() ([]byte, error) { return json.Marshal(s.keys()) }

// MarshalJSON writes the score's keys among the step's own.
func (s Step) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Name string `json:"name"`
		scoreKeys
		Cost    Score  `json:"cost"`
		Method  Method `json:"method"`
		Skipped bool   `json:"skipped,omitempty"`
		Detail  string `json:"detail"`
	}{s.Name, s.keys(), s.Cost, s.Method, s.Skipped, s.Detail})
}

// MarshalJSON writes the score's keys among the point's own.
func (p Point) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Examples int `json:"examples,omitempty"`
		Sweeps   int `json:"sweeps,omitempty"`
		scoreKeys
	}{p.Examples, p.Sweeps, p.keys()})
}
