package render

import (
	"strings"
	"testing"

	"settle.example/settle"
)

func TestOnlyAgreementGetsACaution(t *testing.T) {
	for _, basis := range []string{"independent draws", "renewal", "round trips", "agreement"} {
		n := &settle.Settling{Settled: true, Basis: basis, Sweeps: 1}
		for _, verdict := range [][]string{Posterior{&settle.Result{Network: n}}.Verdict(), Samples{Samples: &settle.Samples{Network: n}}.Verdict()} {
			if text := strings.Join(verdict, "\n"); strings.Contains(text, "Caution") != (basis == "agreement") {
				t.Errorf("%s:\n%s", basis, text)
			}
		}
	}
}
