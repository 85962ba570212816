package study

import (
	"slices"
	"strings"
	"testing"

	ast "go.yaml.in/yaml/v3"
)

func TestRangesAreExact(t *testing.T) {
	for text, want := range map[string]string{
		"{from: 0.1, to: 0.5, by: 0.1}":    "0.1 0.2 0.3 0.4 0.5",
		"{from: 1, to: 2, by: 0.25}":       "1 1.25 1.5 1.75 2",
		"{from: 010, to: 12}":              "10 11 12",
		"{from: 1, to: -1.5, by: -1}":      "1 0 -1",
		"{from: 1e-3, to: 2e-3, by: 1e-3}": "0.001 0.002",
		"[1,2,3,\n 4,5]":                   "1 2 3 4 5",
		"[0,0.5,1]":                        "0 0.5 1",
		"[01,02]":                          "01 02",
		"[[4,2], [8], 16, '1,5']":          "4,2 8 16 1,5",
		"[010, 1.50, no, ~, True, '']":     "010 1.50 no ~ True ",
	} {
		var doc node
		if err := ast.Unmarshal([]byte(text), &doc); err != nil {
			t.Fatal(err)
		}
		if got, err := values(doc.Content[0], maxCells); err != nil || !slices.Equal(got, strings.Split(want, " ")) {
			t.Errorf("%s: got %q, %v", text, got, err)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "command: infer asia\ngrid:\n  sweeps: [10, 20]\nseeds: 3\n"
	wide := []byte{0xff, 0xfe}
	for _, b := range []byte(clean) {
		wide = append(wide, b, 0)
	}
	for _, text := range []string{
		strings.ReplaceAll(clean, "\n", "\r\n"), "\ufeff" + clean, string(wide), "---\n\n" + clean + "\n---\n",
		strings.ReplaceAll(clean, " ", "\u00a0"), strings.ReplaceAll(clean, "seeds", "Seeds"),
	} {
		s, err := parse([]byte(text))
		if err != nil || s.cells != 6 || !slices.Equal(s.values(5), []string{"20", "3"}) || !slices.Equal(s.steps[0].words, []string{"infer", "asia"}) {
			t.Errorf("%q: %+v, %v", text, s, err)
		}
	}
}
