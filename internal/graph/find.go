package graph

import (
	"slices"

	"settle.example/settle/internal/fault"
)

// A Finder finds pools by the names that a user typed. It is for one goroutine.
type Finder struct {
	g       *Graph
	used    bool
	indexOf func(name string) int
}

// Finder returns a Finder of g's pools.
func (g *Graph) Finder() *Finder { return &Finder{g: g} }

// Index returns the pool of a name as fault.Find matches it, or -1.
func (f *Finder) Index(name string) int32 {
	// One exact name, the usual case, needs no list of all the names.
	if !f.used {
		f.used = true
		if pool := slices.IndexFunc(f.g.Pools, func(p Pool) bool { return p.Name == name }); pool >= 0 {
			return int32(pool)
		}
	}
	if f.indexOf == nil {
		f.indexOf = fault.Indexer(f.g.Names())
	}
	return int32(f.indexOf(name))
}

// Find is Index, with an error that suggests another name.
func (f *Finder) Find(name string) (int32, error) {
	if pool := f.Index(name); pool >= 0 {
		return pool, nil
	}
	_, hint := fault.Find(name, f.g.Names())
	return 0, fault.New("there is no variable %q", name).WithHint("%s", hint)
}
