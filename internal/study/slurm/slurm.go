// Package slurm submits job arrays and asks after them, through Slurm's own commands.
// It needs no accounting database, and schedules nothing.
package slurm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"settle.example/settle/internal/fault"
)

// Reserved lists the options of sbatch that Submit sets, or that would hide its job from [Look].
var Reserved = []string{
	"--array", "--chdir", "--clusters", "--cpus-per-task", "--error", "--job-name", "--output", "--test-only", "--wait", "--wrap",
}

// Array is a job array. Task i logs to i.log in Dir, where it also runs.
type Array struct {
	Name    string
	Dir     string
	Command []string
	Tasks   int
	CPUs    int      // For each task.
	AtOnce  int      // The most tasks that may run together; 0 for any number.
	After   []string // Jobs that share that limit, and so must end first.
	Options []string // More arguments for sbatch.
}

// Present checks that there is a Slurm to submit to.
func Present() error {
	if _, err := exec.LookPath("sbatch"); err != nil {
		return fault.New("cannot use Slurm: there is no sbatch on the PATH").
			WithHint("run this on the cluster's login node, or use --on local")
	}
	return nil
}

var jobNumber = regexp.MustCompile(`(?m)^\d+\b`)

// Submit queues an array and returns its job number.
func Submit(ctx context.Context, a Array) (string, error) {
	// The log's whole path is a pattern, which a backslash would turn off.
	if strings.Contains(a.Dir, `\`) {
		return "", fault.New("Slurm cannot write logs in %s, since its path has a backslash", a.Dir)
	}
	log := strings.ReplaceAll(a.Dir, "%", "%%") + "/%a.log"
	args := []string{
		"--parsable", "--job-name=" + a.Name, "--chdir=" + a.Dir, "--output=" + log, "--open-mode=append",
		"--nodes=1", "--ntasks=1", "--cpus-per-task=" + strconv.Itoa(a.CPUs),
	}
	array := fmt.Sprintf("--array=0-%d", a.Tasks-1)
	if a.AtOnce > 0 {
		array += "%" + strconv.Itoa(a.AtOnce)
		if len(a.After) > 0 {
			args = append(args, "--dependency=afterany:"+strings.Join(a.After, ":"))
		}
	}
	out, err := call(ctx, script(a.Command), "sbatch", slices.Concat(args, []string{array}, a.Options)...)
	if err != nil {
		return "", fault.New("Slurm did not take the job: %v", err).WithHint(`check the settings under "slurm" in the study file`)
	}
	return cmp.Or(jobNumber.FindString(out), strings.TrimSpace(out)), nil
}

// script returns a batch script in which every word is quoted.
func script(command []string) string {
	text := "#!/bin/sh\nexec"
	for _, word := range command {
		text += " '" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return text + "\n"
}

// TaskIndex returns the place in its array of the task that this process belongs to.
func TaskIndex() (int, error) {
	index, err := strconv.ParseUint(os.Getenv("SLURM_ARRAY_TASK_ID"), 10, 31)
	if err != nil {
		return 0, errors.New("this command is for Slurm to run, as a task of a job array")
	}
	return int(index), nil
}

// call runs one of Slurm's commands. Its error holds Slurm's own words.
func call(ctx context.Context, input, name string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	var said bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &said
	// A user's defaults for squeue could filter our jobs out.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "SQUEUE_") })
	out, err := cmd.Output()
	if words := strings.TrimSpace(said.String()); err != nil && words != "" {
		return "", errors.New(words)
	} else if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return string(out), nil
}
