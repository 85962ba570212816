package slurm

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTaskStates(t *testing.T) {
	const stop = "slurmstepd: error: *** JOB 7 ON node1 CANCELLED AT 2026-01-01T10:00:00"
	for _, c := range []struct {
		queue, log string
		want       State
		reason     string
	}{
		{"PENDING", "", Queued, "Priority"},
		{"COMPLETING", stop + " ***\n", Running, ""},
		{"TIMEOUT", "", TimedOut, "time limit"},
		{"FAILED", "", Ended, "no log"},
		{"", "", Cancelled, "without a log"},
		{"", stop + " ***\n", Cancelled, "cancelled"},
		{"", stop + " DUE TO TIME LIMIT ***\n", TimedOut, "time limit"},
		{"", stop + " DUE TO PREEMPTION ***\n", Ended, "preemption"},
		{"", stop + " DUE TO JOB REQUEUE ***\nsettle: disk full\n", Ended, "disk full"},
		{"", "error: Detected 1 oom-kill event(s)\n", Ended, "memory"},
	} {
		q, dir := Queue{tasks: map[task]entry{}}, t.TempDir()
		if c.queue != "" {
			q.tasks[task{"job", "3"}] = entry{c.queue, "Priority"}
		}
		if c.log != "" {
			if err := os.WriteFile(filepath.Join(dir, "3.log"), []byte(c.log), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if state, reason := q.Task("job", dir, 3); state != c.want || !strings.Contains(reason, c.reason) {
			t.Errorf("%+v: got %v, %q", c, state, reason)
		}
	}
}
