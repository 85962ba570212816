package audit

import "settle.example/settle"

// Result is an audit. Every error is the half-width of a 95% interval. A log loss can
// be infinite, and so can its cost and its error; from one infinite log loss to another
// the cost is NaN. All these are null in JSON, and Notes says why.
type Result struct {
	World    string            `json:"world"`
	Evidence map[string]string `json:"evidence,omitempty"` // The world's own.
	// Likelihoods is the world's uncertain evidence.
	Likelihoods map[string][]float64 `json:"likelihoods,omitempty"`

	Observe []string `json:"observe"`
	Ask     string   `json:"ask"`
	Answers []string `json:"answers"` // The states of Ask, in the order of every belief.
	Subject string   `json:"subject"` // In a few words.
	Seed    uint64   `json:"seed"`

	Cases int    `json:"cases"` // How many were scored.
	Drawn bool   `json:"drawn"` // They were drawn from the world, not enumerated.
	Steps []Step `json:"steps"` // Always ideal, structure, estimation, settling and policy.
	Gap   Score  `json:"gap"`   // The cost of all four limitations: the sum of the steps' costs.

	// Verdict says in a sentence which limitation costs most. Costliest is that step's
	// name, or empty if none stands clear of the others and of zero.
	Verdict   string `json:"verdict"`
	Costliest string `json:"costliest,omitempty"`

	Worst       []Case `json:"worst"`       // Up to ten, with the largest share of the gap first.
	Calibration []Bin  `json:"calibration"` // Of the beliefs at the settling step. Empty bins are left out.

	// LearningCurve is the estimation step by number of examples, and SpeedCurve the
	// settling step by number of sweeps. They need Options.Curves, and the first a learner.
	LearningCurve []Point `json:"learning_curve,omitempty"`
	SpeedCurve    []Point `json:"speed_curve,omitempty"`
	// Interrupted says that the context ended before the curves were complete. The steps are.
	Interrupted bool `json:"interrupted,omitempty"`

	Notes []string             `json:"notes,omitempty"` // What a reader of the numbers should know.
	Run   settle.Run[Settings] `json:"run"`
}

// Score is how well an observer does or, as a cost, how much worse than another. A
// cost is positive when accuracy falls, and when log loss rises.
type Score struct {
	Accuracy     float64 `json:"accuracy"`       // The chance of a right answer.
	Error        float64 `json:"error"`          // Of the accuracy.
	LogLoss      float64 `json:"log_loss"`       // The mean of -log(belief in the truth), in nats.
	LogLossError float64 `json:"log_loss_error"` // Of the log loss.
}

// Step is one of the five observers. In JSON, the keys of its Score are its own.
type Step struct {
	Name string `json:"name"`
	Score
	Cost   Score  `json:"cost"` // Against the step before, with errors from paired differences.
	Method Method `json:"method"`
	// Skipped says that the step adds no limitation that could be measured, so that it
	// repeats the step before.
	Skipped bool   `json:"skipped,omitempty"`
	Detail  string `json:"detail"` // Who this observer is, in a phrase.
}

// Method is how a step's score was obtained.
type Method string

// The methods.
const (
	Enumerated  Method = "enumerated"  // Summed over every case, with no error.
	Simulated   Method = "simulated"   // Averaged over draws, which the errors cover.
	Approximate Method = "approximate" // May also be off in a way that the errors do not cover.
)

// Case is one joint state of the cues.
type Case struct {
	Cues        []string  `json:"cues"`        // The state of each of Result.Observe.
	Probability float64   `json:"probability"` // Of these cues, in the world.
	Ideal       []float64 `json:"ideal"`       // The exact posterior over Result.Answers.
	Subject     []float64 `json:"subject"`     // The belief at the settling step, averaged over repeats.
	// Share is this case's part of the gap in accuracy or, if there is none, in log loss.
	// Where cases were drawn, it is a part of the gap on those.
	Share float64 `json:"share"`
}

// Bin gathers the beliefs, in any answer, that lie from Low to High.
type Bin struct {
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
	Belief float64 `json:"belief"` // Their mean.
	Truth  float64 `json:"truth"`  // How often those answers are right.
	Share  float64 `json:"share"`  // Of all beliefs.
}

// Point is a score at some number of examples or of sweeps. In JSON, the keys of its Score are its own.
type Point struct {
	Examples int `json:"examples,omitempty"`
	Sweeps   int `json:"sweeps,omitempty"`
	Score
}

// Settings are the options that shaped a result, with the defaults filled in.
// Those that played no part are zero.
type Settings struct {
	Learner     string            `json:"learner,omitempty"`
	Examples    int               `json:"examples,omitempty"`
	Hidden      []int             `json:"hidden,omitempty"`
	Epochs      int               `json:"epochs,omitempty"`
	Settings    map[string]string `json:"settings,omitempty"`
	Sweeps      int               `json:"sweeps,omitempty"`
	Temperature float64           `json:"temperature,omitempty"`
	Maximize    bool              `json:"maximize,omitempty"`
	Trials      int               `json:"trials,omitempty"`
	Repeats     int               `json:"repeats,omitempty"`
	Curves      bool              `json:"curves,omitempty"`
}
