package slurm

import (
	"context"
	"errors"
	"os/user"
	"regexp"
	"strconv"
	"strings"
)

// Limits is what the site allows, as far as it can be read.
type Limits struct {
	Array int // Tasks in one array.
	Room  int // Tasks that may still be submitted.
}

// ReadLimits reads MaxArraySize, max_array_tasks, MaxJobCount and the user's MaxSubmit.
// What cannot be read is taken at Slurm's default, and sbatch has the last word.
func ReadLimits(ctx context.Context) (Limits, error) {
	config, _ := call(ctx, "", "scontrol", "show", "config")
	setting := func(name string, usual int) int {
		if found := regexp.MustCompile(`(?i)\b` + name + `\s*=\s*(\d+)`).FindStringSubmatch(config); found != nil {
			usual, _ = strconv.Atoi(found[1])
		}
		return usual
	}
	l := Limits{Array: setting("MaxArraySize", 1001), Room: setting("MaxJobCount", 10000)}
	if l.Array = min(l.Array, setting("max_array_tasks", l.Array)); l.Array < 1 {
		return l, errors.New("this site has turned job arrays off: its MaxArraySize is 0")
	}

	// Jobs that have ended count towards MaxJobCount for as long as squeue can show them.
	// The controller refuses the array that would reach it.
	all, _ := call(ctx, "", "squeue", "--noheader", "--all", "--array", "--states=all", "--format=%A")
	l.Room -= strings.Count(all, "\n") + 1

	if me, err := user.Current(); err == nil && strings.Contains(config, "accounting_storage/slurmdbd") {
		allowed, _ := call(ctx, "", "sacctmgr", "--noheader", "--parsable2", "show", "associations", "user="+me.Username, "format=MaxSubmit")
		mine, _ := call(ctx, "", "squeue", "--noheader", "--all", "--array", "--user="+me.Username, "--format=%A")
		for field := range strings.FieldsSeq(allowed) {
			// Zero closes one account, which need not be the one in use.
			if most, err := strconv.Atoi(field); err == nil && most > 0 {
				l.Room = min(l.Room, most-strings.Count(mine, "\n"))
			}
		}
	}
	l.Room = max(l.Room, 0)
	return l, nil
}
