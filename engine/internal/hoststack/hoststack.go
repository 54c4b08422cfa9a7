// Package hoststack lets deep recursion run in a browser.
//
// In WebAssembly each Go call is also a call on the browser's own stack, which is small and cannot grow. When a
// goroutine yields, the runtime unwinds that stack, and enters each frame again only as it is returned to.
// So a recursion whose depth the user decides must yield now and then on its way down.
package hoststack

import "runtime"

// Descend is for a recursion to call at each level.
func Descend(depth int) { DescendBy(1, depth, 64) }

// DescendBy is for a recursion that has come several levels at once to reach a depth.
// It unwinds the stack if that has passed a multiple of the interval.
func DescendBy(levels, depth, interval int) {
	if runtime.GOARCH == "wasm" && depth%interval < levels {
		runtime.Gosched()
	}
}
