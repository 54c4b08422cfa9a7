package memory

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// arenaSize is the unit in which Go takes addresses.
const arenaSize = 64 << 20

// freeAddresses returns what remains under ulimit -v and ulimit -d.
func freeAddresses(int64) int64 {
	allLimit, dataLimit := limitOn(unix.RLIMIT_AS), limitOn(unix.RLIMIT_DATA)
	if allLimit == unlimited && dataLimit == unlimited {
		return unlimited
	}
	status, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return unlimited
	}
	var all, data, other int64
	if _, err := fmt.Sscan(string(status), &all, &other, &other, &other, &other, &data); err != nil {
		return unlimited
	}
	page := int64(os.Getpagesize())
	// A block is rounded up to whole arenas, and the small objects that follow may need another.
	return min(allLimit-all*page-2*arenaSize, dataLimit-data*page-reserve)
}

func limitOn(resource int) int64 {
	var limit unix.Rlimit
	if err := unix.Getrlimit(resource, &limit); err != nil {
		return unlimited
	}
	return int64(min(limit.Cur, unlimited))
}
