package study_test

import (
	"os"
	"path/filepath"
	"testing"
)

// The sample is what the first format's settle stored and collected. It is never made again.
func TestResultsOfAnEarlierVersionAreCollected(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/v1")); err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(dir, "s.yaml")
	want, err := os.ReadFile(filepath.Join(dir, "table.csv"))
	if err != nil {
		t.Fatal(err)
	}
	got, said := settle(t, 0, "study", "collect", file)
	if got != string(want) {
		t.Errorf("collected\n%s\nwant\n%s", got, want)
	}
	mustHold(t, said, "another build of settle, v0.0.1")
	got, _ = settle(t, 0, "study", "collect", file, "--format", "json")
	mustHold(t, got, `"version": "v0.0.1"`)

	// They are no more current than their inputs.
	save(t, filepath.Join(dir, "rain.yaml"), "variables:\n  wet: {states: [yes, no], table: [0.5, 0.5]}\n")
	_, said = settle(t, 1, "study", "collect", file)
	mustHold(t, said, "no results to collect")
}
