package learn

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"
)

// Asking for what a run records must give the weights that the rule's own choices gave.
func TestRecordedOptionsRepeatATraining(t *testing.T) {
	const rows = "a,b,c\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n1,1,1\n"
	for _, rule := range Rules() {
		t.Run(rule.Name, func(t *testing.T) {
			o := Options{Epochs: 1, Seed: 1}
			if slices.Contains([]string{"bayes", "backprop"}, rule.Name) {
				o.Outputs = []string{"c"}
			}
			first, report, err := Train(t.Context(), rule.Name, parse(t, rows), o)
			check(t, err)
			text, err := json.Marshal(report.Run.Options)
			check(t, err)
			again := Options{Seed: report.Seed}
			check(t, json.Unmarshal(text, &again))
			if rule.Name != "bayes" && (again.Hidden == nil || again.Settings["rate"] == "") || len(again.Settings) == 0 || len(again.Types) != 3 {
				t.Errorf("choices are missing from %s", text)
			}
			second, _, err := Train(t.Context(), rule.Name, parse(t, rows), again)
			check(t, err)
			if !reflect.DeepEqual(first.Layers(), second.Layers()) {
				t.Errorf("%s gave other weights", text)
			}
		})
	}
}
