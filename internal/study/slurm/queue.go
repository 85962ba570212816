package slurm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// State is where a task stands.
type State int

// The states.
const (
	Unknown State = iota // This machine has no squeue to ask.
	Queued
	Running
	Cancelled
	TimedOut
	Ended // By itself, or through a fault.
)

// Queue is what the controller knew of some arrays at one moment.
type Queue struct {
	Active []string // The numbers of the arrays that have tasks queued or running.

	tasks map[task]entry // Nil if there is no squeue.
}

type task struct{ name, index string }

type entry struct{ state, reason string }

// ended lists the states from which a task does not come back. Any other is taken as alive,
// so that a state of a later Slurm never has a cell submitted twice.
var ended = []string{
	"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT",
}

// Look asks after the arrays with these names.
func Look(ctx context.Context, names []string) (*Queue, error) {
	out, err := call(ctx, "", "squeue", "--noheader", "--all", "--array", "--states=all",
		"--name="+strings.Join(names, ","), "--format=%j|%K|%F|%T|%r")
	if errors.Is(err, exec.ErrNotFound) {
		return &Queue{}, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot tell which cells Slurm still has: %w", err)
	}
	q := &Queue{tasks: map[task]entry{}}
	for line := range strings.Lines(out) {
		if f := strings.SplitN(strings.TrimSpace(line), "|", 5); len(f) == 5 {
			q.tasks[task{f[0], f[1]}] = entry{f[3], f[4]}
			if !slices.Contains(ended, f[3]) && !slices.Contains(q.Active, f[2]) {
				q.Active = append(q.Active, f[2])
			}
		}
	}
	return q, nil
}

// Task returns a task's state, and the reason for it if there is one. The controller forgets
// a task some minutes after its end, and then the log in the array's directory tells.
func (q *Queue) Task(name, dir string, index int) (State, string) {
	e, listed := q.tasks[task{name, strconv.Itoa(index)}]
	switch {
	case e.state == "PENDING" && e.reason != "None":
		return Queued, "Slurm gives the reason " + e.reason
	case e.state == "PENDING" || strings.HasPrefix(e.state, "REQUEUE"):
		return Queued, ""
	case listed && !slices.Contains(ended, e.state):
		return Running, ""
	}
	content, err := os.ReadFile(filepath.Join(dir, strconv.Itoa(index)+".log"))
	// Of a task that was requeued, only the last start counts.
	log := string(content)
	if at := strings.LastIndex(log, "DUE TO JOB REQUEUE"); at >= 0 {
		_, log, _ = strings.Cut(log[at:], "\n")
	}
	_, due, _ := strings.Cut(log, " DUE TO ")
	due, _, _ = strings.Cut(due, " ***")
	switch {
	case e.state == "TIMEOUT" || e.state == "DEADLINE" || due == "TIME LIMIT":
		return TimedOut, "the task reached its time limit: raise time, or lower cells_per_task"
	case e.state == "OUT_OF_MEMORY" || strings.Contains(log, "oom-kill") || strings.Contains(log, "oom_kill"):
		return Ended, "the task ran out of memory: raise memory"
	case due != "":
		return Ended, "Slurm ended the task, due to " + strings.ToLower(due)
	case e.state == "CANCELLED" || strings.Contains(log, " CANCELLED AT "):
		return Cancelled, "the task was cancelled"
	case q.tasks == nil:
		return Unknown, "it was given to Slurm, and there is no squeue here to ask"
	case err != nil && !listed:
		return Cancelled, "the task left the queue without a log: it was cancelled, or its node could not write here"
	case err != nil:
		return Ended, "the task wrote no log (" + e.state + "): the nodes must share the study's directory"
	}
	lines := strings.Split(strings.TrimSpace(log), "\n")
	return Ended, strings.TrimSuffix("the task ended without this cell's result: "+strings.Join(lines[max(0, len(lines)-3):], "\n"), ": ")
}
