package api

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"runtime"
	"strings"
	"testing"
)

func TestEveryFileHasOneLimitOnceUnpacked(t *testing.T) {
	fill := func(w io.Writer) {
		for range LargestFile>>20 + 1 {
			_, _ = w.Write(bytes.Repeat([]byte("\n"), 1<<20))
		}
	}
	var packed, book bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	fill(packer)
	binder := zip.NewWriter(&book)
	sheet, _ := binder.Create("xl/worksheets/sheet1.xml")
	fill(sheet)
	if packer.Close() != nil || binder.Close() != nil {
		t.Fatal("cannot pack")
	}
	const words = "limit of 22 MiB, once unpacked"
	for route, key := range map[string]string{"infer": "model", "yaml": "model", "sample": "network", "subject": "subject", "script": "lexicon"} {
		refused(t, route, object{key: object{"base64": book.Bytes()}}, words)
	}
	refused(t, "table", object{"kind": "bayes", "table": object{"base64": book.Bytes()}}, words)
	refused(t, "model", object{"model": object{"base64": packed.Bytes()}}, words)
}

func TestShortFileThatDeclaresAHugeModel(t *testing.T) {
	for words, file := range map[string]object{
		"20,000 variables": {"name": "wide.edges", "text": "p edge 1000000 1\n1 2\n"},
		"1,000,000 words":  {"name": "long.uai", "text": "MARKOV 1000000" + strings.Repeat(" 2", 1_000_000) + " 0"},
		"200,000 states":   {"name": "deep.uai", "text": "MARKOV 1 200001 0"},
	} {
		refused(t, "infer", object{"model": file}, words)
		var memory runtime.MemStats
		if runtime.ReadMemStats(&memory); strings.Contains(words, "variables") && memory.HeapAlloc > 50<<20 {
			t.Errorf("%d bytes are still held", memory.HeapAlloc)
		}
	}
}

func TestSourceGivesAModelsDoubts(t *testing.T) {
	warnings, err := Source{Name: "bare.edges", Text: "1 2 1\n2 3 1\n"}.Warnings()
	if err != nil || len(warnings) != 1 || !strings.Contains(warnings[0], "no header") {
		t.Errorf("%q, %v", warnings, err)
	}
}
