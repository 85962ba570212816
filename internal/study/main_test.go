package study_test

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"settle.example/settle/internal/cli"
)

// TestMain lets the test binary stand in for settle, in the runner's children and in Slurm's tasks too.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-") {
		os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr))
	}
	os.Exit(m.Run())
}

// settle runs a command line in this process, and returns its output and what else it said.
func settle(t testing.TB, want int, args ...string) (out, said string) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if code := cli.Main(args, &stdout, &stderr); code != want {
		t.Fatalf("settle %q: exit code %d, want %d\n%s%s", args, code, want, &stdout, &stderr)
	}
	return stdout.String(), stderr.String()
}

// start runs a command line in a process of its own, which is killed after the limit.
func start(t *testing.T, limit time.Duration, args ...string) (*exec.Cmd, *bytes.Buffer) {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	cmd, said := exec.CommandContext(ctx, self, args...), new(bytes.Buffer)
	cmd.Stdout, cmd.Stderr = said, said
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { cancel(); _ = cmd.Wait() })
	return cmd, said
}

func save(t testing.TB, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o777); err != nil {
		t.Fatal(err)
	}
	return path
}

func newStudy(t testing.TB, text string) string {
	t.Helper()
	return save(t, filepath.Join(t.TempDir(), "s.yaml"), text)
}

func counts(t *testing.T, file string) map[string]int {
	t.Helper()
	var status struct{ Counts map[string]int }
	out, _ := settle(t, 0, "study", "status", file, "--format", "json")
	if err := json.Unmarshal([]byte(out), &status); err != nil {
		t.Fatal(err)
	}
	return status.Counts
}

// results returns each finished cell's file. It names the run that wrote it, so a cell that is done again differs.
func results(t *testing.T, file string) map[string]string {
	t.Helper()
	dir, found := filepath.Join(strings.TrimSuffix(file, ".yaml")+".results", "cells"), map[string]string{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				t.Fatal(err)
			}
			found[entry.Name()] = string(content)
		}
	}
	return found
}

func checkKept(t *testing.T, file string, before map[string]string) {
	t.Helper()
	after := results(t, file)
	for name, content := range before {
		if after[name] != content {
			t.Errorf("the result %s was lost or done again", name)
		}
	}
}

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func mustHold(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}
