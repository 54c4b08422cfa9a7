//go:build js && wasm

package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// The collector shares the one thread, so it trades memory for time: about headroom bytes of garbage may gather.
const headroom = 96 << 20

// idleAfter is how long the page must be silent for the worker to count as idle.
const idleAfter = 40 * time.Millisecond

// measureHeap returns the bytes that the last collection kept, and those that have been allocated since.
func measureHeap() (kept, added uint64) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(samples)
	kept = samples[0].Value.Uint64()
	return kept, max(samples[1].Value.Uint64(), kept) - kept
}

// paceCollector sets how much garbage may gather. The worker's memory never shrinks, so a large file must not be
// allowed its own size in garbage several times over.
func paceCollector() {
	// Beside a very large file less may gather. Collecting stays quick, as a file's bytes are not searched for pointers.
	const veryLarge, percentThen, mostPercent = 300 << 20, 6, 400
	kept, added := measureHeap()
	if added > headroom {
		// That is no garbage, but a file that has just been read.
		kept += added
	}
	percent := min(100*headroom/max(kept, 1), mostPercent)
	if kept >= veryLarge {
		percent = percentThen
	}
	debug.SetGCPercent(int(percent))
}

// collectWhileIdle spares the next edit a collection, if one is near and would be short.
func collectWhileIdle() {
	if kept, added := measureHeap(); kept < headroom/2 && added > kept {
		runtime.GC()
	}
}
