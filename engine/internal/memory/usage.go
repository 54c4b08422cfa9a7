package memory

import (
	"runtime/metrics"
	"sync"
)

// There are two kinds of limit. One is on memory that is in use, such as a container's. The other is on addresses, as
// with ulimit -v and in WebAssembly. Go never gives addresses back, so under that kind a large block needs either new ones
// or the hole that another has left.

// usage is the state of the process's memory, in bytes.
type usage struct {
	// objects includes garbage. idle is the part of the heap that holds nothing.
	objects, resident, idle int64
	// unused is what remains of the limit on memory, and addresses of that on addresses.
	unused, addresses int64
}

const (
	unlimited = 1 << 60
	// reserve is kept back from a limit on memory, for the program's own code and for reporting the failure.
	reserve = 32 << 20
)

// residentLimit is a variable so that a test can lower it.
var residentLimit = sync.OnceValue(systemLimit)

func measure() usage {
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
		{Name: "/memory/classes/heap/objects:bytes"},
	}
	metrics.Read(samples)
	read := func(i int) int64 { return int64(samples[i].Value.Uint64()) }
	mapped, released, free, objects := read(0), read(1), read(2), read(3)
	return usage{
		objects:   objects,
		resident:  mapped - released,
		idle:      released + free,
		unused:    residentLimit() - reserve - (mapped - released),
		addresses: freeAddresses(mapped),
	}
}

// hasRoom reports whether small objects of some size in all can be made.
func (u usage) hasRoom(size int64) bool { return size <= u.unused && size <= u.addresses+u.idle }

// fits reports whether one block of some size can be made. Many small objects may have settled in any hole.
func (u usage) fits(size int64) bool {
	trustsHoles := u.objects-liveBlocks() < 4*Large
	return u.hasRoom(size) && (size <= u.addresses || trustsHoles && hasHole(size))
}

func (u usage) refuse(size int64) {
	Refuse("this message is too large for the memory at hand: %d MB are in use, and %d MB more cannot be had", u.objects>>20, size>>20)
}
