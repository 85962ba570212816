package study

import (
	"context"
	"strings"

	"settle.example/settle"
)

// Version returns that of the settle whose results count.
func (s *Study) Version() string { return s.program.Name }

// asEarlier surveys the study as the build that last added to it would, so that upgrading
// settle does not put finished work out of reach. It returns nil if there was no other build.
func (s *Study) asEarlier(ctx context.Context) (*Survey, error) {
	names, err := s.store.list(cellsDir)
	if err != nil {
		return nil, err
	}
	var last record
	seen := map[string]bool{}
	for _, name := range names {
		id, state, _ := strings.Cut(name, ".")
		if len(id) <= keyLength || !State(state).finished() || seen[id[keyLength:]] {
			continue
		}
		seen[id[keyLength:]] = true
		r, _, err := s.store.read(cellsDir, name)
		if err != nil {
			return nil, err
		}
		if r.Build != s.program.SHA256 && r.Attempt > last.Attempt {
			last = r
		}
	}
	if last.Build == "" {
		return nil, nil
	}
	earlier := *s
	earlier.program = &input{Input: settle.Input{Name: last.Version, SHA256: last.Build}}
	if err := earlier.plan(); err != nil {
		return nil, err
	}
	return earlier.Survey(ctx)
}
