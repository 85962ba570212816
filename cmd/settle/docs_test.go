package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"settle.example/settle/internal/examples"
	"settle.example/settle/internal/testenv"
)

// A page's commands are the lines of its code blocks that call settle. They run in
// order, in a shell, in an empty directory that has ../shared beside it.
//
//   - A command must succeed, unless it ends in a comment such as "# exits 3".
//   - A synopsis, which has a word such as MODEL, is not run. Nor is a command that
//     ends in "# runs until stopped".
//   - A fenced block whose first line is a comment with only a file's name, such as
//     "# rain.yaml", is saved under that name.
var (
	callsSettle  = regexp.MustCompile(`^(?:\$ )?((?:\w+=\S+ |.*\| )*settle [a-z-].*)`)
	notRun       = regexp.MustCompile(`\s\[?(MODEL|FILE|NAME|TABLE|STIMULUS|WORLD|COMMAND)\b|# runs until stopped$`)
	statesCode   = regexp.MustCompile(`#.*\bexits (\d)`)
	namesFile    = regexp.MustCompile(`^(?:#|//) ([\w-]+\.\w+)\n`)
	indentedCode = regexp.MustCompile(`^#? {2,}`)
)

func TestCommandsInDocs(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(testenv.Root(), "docs", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range append(pages, filepath.Join(testenv.Root(), "README.md")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			page, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if runPage(t, string(page)) == 0 && filepath.Base(path) == "README.md" {
				t.Error("found no commands")
			}
		})
	}
}

func TestCommandsInHelp(t *testing.T) {
	for _, command := range append(subcommands(t), "") {
		if command == "help" || command == "completion" {
			continue // Cobra's own.
		}
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			help := output(t, strings.Fields(command+" --help")...)
			_, shown, _ := strings.Cut(help, "\nExamples:\n")
			shown, _, _ = strings.Cut(shown, "\n\n")
			if runPage(t, shown); !strings.Contains(shown, "settle ") {
				t.Error("the help has no examples")
			}
		})
	}
}

func TestCommandsInExamples(t *testing.T) {
	for _, example := range examples.List() {
		text, _ := examples.Text(example.Name)
		t.Run(example.Name, func(t *testing.T) { runPage(t, string(text)) })
	}
}

func TestEveryFlagIsDocumented(t *testing.T) {
	pages, _ := filepath.Glob(filepath.Join(testenv.Root(), "docs", "*.md"))
	var docs []byte
	for _, path := range pages {
		page, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		docs = append(docs, page...)
	}
	for _, command := range subcommands(t) {
		for _, flag := range regexp.MustCompile(`--[a-z-]+`).FindAllString(output(t, command, "--help"), -1) {
			if !strings.Contains(string(docs), flag) {
				t.Errorf("no page mentions %s of settle %s", flag, command)
			}
		}
	}
}

func subcommands(t *testing.T) []string {
	var names []string
	for line := range strings.Lines(output(t, "__complete", "")) {
		if name, _, ok := strings.Cut(line, "\t"); ok {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		t.Fatal("found no subcommands")
	}
	return names
}

func output(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "settle", args...).Output()
	if err != nil {
		t.Fatalf("settle %v: %v", args, err)
	}
	return string(out)
}

// runPage runs the commands that a page shows, and returns how many there were.
func runPage(t *testing.T, page string) (commands int) {
	if _, err := exec.LookPath("sh"); err != nil {
		testenv.Missing(t, "a POSIX shell")
	}
	dir := filepath.Join(t.TempDir(), "work")
	if err := os.Mkdir(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(filepath.Join(testenv.Root(), "..", "shared"), filepath.Join(dir, "..", "shared")); err != nil {
		t.Fatal(err)
	}
	for i, part := range strings.Split(strings.ReplaceAll(page, "\\\n", " "), "```") {
		fenced := i%2 == 1
		if fenced {
			_, part, _ = strings.Cut(part, "\n")
			if file := namesFile.FindStringSubmatch(part); file != nil {
				if err := os.WriteFile(filepath.Join(dir, file[1]), []byte(part), 0o666); err != nil {
					t.Fatal(err)
				}
			}
		}
		for line := range strings.Lines(part) {
			code := indentedCode.ReplaceAllString(line, "")
			call := callsSettle.FindStringSubmatch(code)
			if call != nil && (fenced || code != line) && !notRun.MatchString(call[1]) {
				commands++
				t.Run(strconv.Itoa(commands), func(t *testing.T) { runCommand(t, dir, call[1]) })
			}
		}
	}
	return commands
}

func runCommand(t *testing.T, dir, command string) {
	if strings.Contains(command, "../shared/") {
		testenv.Shared(t, "data")
	}
	want := 0
	if stated := statesCode.FindStringSubmatch(command); stated != nil {
		want, _ = strconv.Atoi(stated[1])
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	shell := exec.CommandContext(ctx, "sh", "-c", command)
	shell.Dir, shell.WaitDelay = dir, time.Second
	out, err := shell.CombinedOutput()
	if code := exitCode(err); code != want {
		t.Errorf("%s\nexit code %d, want %d:\n%s", command, code, want, out)
	}
}
