//go:build !js

package memory

import "github.com/KimMachineGun/automemlimit/memlimit"

// containerLimit is a variable so that a test can give it other files.
var containerLimit memlimit.Provider = memlimit.FromCgroup

// systemLimit returns the memory of the container, or else of the machine.
func systemLimit() int64 {
	limit := uint64(unlimited)
	for _, provider := range []memlimit.Provider{containerLimit, memlimit.FromSystem} {
		if found, err := provider(); err == nil && found > 0 {
			limit = min(limit, found)
		}
	}
	return int64(limit)
}
