//go:build js && wasm

package main

import (
	"runtime"
	"runtime/debug"
)

// paceCollector sets how much garbage may gather. The collector shares the one thread, so it trades memory for time.
// But the worker's memory never shrinks, so a large file must not be allowed its own size in garbage several times over.
func paceCollector() {
	const headroom, leastPercent, mostPercent = 96 << 20, 25, 400
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	debug.SetGCPercent(int(min(max(100*headroom/stats.HeapAlloc, leastPercent), mostPercent)))
}
