package settle

import (
	"cmp"
	"runtime/debug"
	"sync"
)

// Version returns this module's version, as a release stamped it or the Go tools
// recorded it, or else "(devel)".
func Version() string { return cmp.Or(stamp, version()) }

// stamp is set by the linker: see internal/release.
var stamp string

var version = sync.OnceValue(func() string {
	const unknown = "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == "settle.example/settle" {
				return cmp.Or(module.Version, unknown)
			}
		}
	}
	return unknown
})
