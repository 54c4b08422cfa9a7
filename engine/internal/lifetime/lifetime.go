// Package lifetime tests the rule that a borrowed string is valid only until its buffer is reused.
//
// Code that keeps such a string without a clone usually seems to work, because a small input never fills a second
// window. Built with the tag lifetime, the engine reads tiny windows and overwrites each buffer as it is released,
// so that ordinary tests notice. Without the tag this costs nothing.
package lifetime

// overwritten is no character in UTF-8, and stands out in a test's output.
const overwritten = 0xFD

// Recycle ends the life of a buffer's contents, and returns an empty buffer for the next use.
func Recycle(buffer []byte) []byte {
	if !IsChecked {
		return buffer[:0]
	}
	End(buffer)
	// The same memory might be filled with the same text again, which would hide the fault.
	return make([]byte, 0, cap(buffer))
}

// End ends the life of a buffer's contents.
func End(buffer []byte) {
	if !IsChecked {
		return
	}
	for i := range buffer {
		buffer[i] = overwritten
	}
}
