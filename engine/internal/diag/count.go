package diag

import (
	"encoding/binary"
	"runtime"
	"strings"
	"unsafe"
)

// countLines returns how often a text has a line end of one byte.
func countLines(text, end string) int {
	if runtime.GOARCH == "wasm" {
		return countByWords(text, end[0])
	}
	return strings.Count(text, end)
}

// countByWords takes eight bytes at a time, where the standard library has no fast way and takes one.
func countByWords(text string, end byte) int {
	const ones, low, block = 0x0101010101010101, 0x7F7F7F7F7F7F7F7F, 32
	data, count := unsafe.Slice(unsafe.StringData(text), len(text)), 0
	// marks has a 1 in each byte of a word that is the line end. Only a byte that is 0 leaves its top bit clear in the sum.
	marks := func(word []byte) uint64 {
		differences := binary.LittleEndian.Uint64(word) ^ ones*uint64(end)
		return ^(differences&low + low | differences) >> 7 & ones
	}
	for ; len(data) >= block; data = data[block:] {
		// Multiplying adds up all the bytes in the top one.
		count += int((marks(data) + marks(data[8:]) + marks(data[16:]) + marks(data[24:])) * ones >> 56)
	}
	return count + strings.Count(text[len(text)-len(data):], string([]byte{end}))
}
