package study_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// endless has three quick cells, and then one that runs for as long as it is let.
const endless = "command: infer asia --tolerance 0.5 --timeout 100\ngrid: {sweeps: [500, 501, 502, 5e8]}\n"

// startEndless returns a runner of that study, and the process of its last cell.
func startEndless(t *testing.T, file string) (runner *exec.Cmd, child int) {
	t.Helper()
	runner, _ = start(t, time.Minute, "study", "run", file, "--threads", "1")
	await(t, "the last cell", func() bool {
		stats, _ := filepath.Glob("/proc/[0-9]*/stat")
		for _, stat := range stats {
			content, _ := os.ReadFile(stat)
			if _, after, _ := strings.Cut(string(content), ") "); len(after) > 2 && strings.HasPrefix(after[2:], fmt.Sprint(runner.Process.Pid, " ")) {
				// Once it has used processor time, it is past its start and hears signals.
				ticks, _ := strconv.Atoi(strings.Fields(after)[11])
				child, _ = strconv.Atoi(filepath.Base(filepath.Dir(stat)))
				return ticks > 10 && len(results(t, file)) == 3
			}
		}
		return false
	})
	return runner, child
}

func TestKilledRunnerLosesNothingAndLeavesNoChild(t *testing.T) {
	file := newStudy(t, endless)
	runner, child := startEndless(t, file)
	before := results(t, file)
	_, said := settle(t, 1, "study", "run", file)
	mustHold(t, said, "another settle is running")

	if err := runner.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = runner.Wait()
	await(t, "the child to end", func() bool {
		line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", child))
		return len(line) == 0
	})
	if c := counts(t, file); c["done"] != 3 || c["missing"] != 1 {
		t.Errorf("after the kill: %v", c)
	}
	settle(t, 0, "study", "run", save(t, file, strings.Replace(endless, "5e8", "503", 1)))
	checkKept(t, file, before)
}

func TestRunAfterAKillCompletesTheSameTable(t *testing.T) {
	const text = "command: infer asia -q lung\nseeds: 60\n"
	file := newStudy(t, text)
	runner, _ := start(t, time.Minute, "study", "run", file, "--threads", "1")
	await(t, "a result", func() bool { return len(results(t, file)) > 0 })
	_ = runner.Process.Kill()
	_ = runner.Wait()
	before := results(t, file)
	if fmt.Sprint(collect(t, file)) != fmt.Sprint(collect(t, newStudy(t, text))) {
		t.Error("the table differs from that of a run that was left alone")
	}
	checkKept(t, file, before)
}

// On its own, a command answers SIGTERM with a partial answer and the code for "unsettled".
func TestCellEndedByASignalIsNoResult(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		file := newStudy(t, strings.Replace(endless, "5e8", "5e8, 503", 1))
		runner, child := startEndless(t, file)
		if err := syscall.Kill(child, signal); err != nil {
			t.Fatal(err)
		}
		_ = runner.Wait()
		out, _ := settle(t, 0, "study", "status", file)
		mustHold(t, out, "4 done, 1 failed", "ended by a signal")
	}
}

func TestAnotherBuildMakesResultsStale(t *testing.T) {
	file := newStudy(t, "command: infer asia")
	collect(t, file)
	program, err := os.ReadFile("/proc/self/exe")
	if err != nil {
		t.Fatal(err)
	}
	other := save(t, filepath.Join(t.TempDir(), "settle"), string(program)+"changed")
	out, _ := exec.CommandContext(t.Context(), other, "study", "status", file).CombinedOutput()
	mustHold(t, string(out), "1 stale", "another build of settle")
}
