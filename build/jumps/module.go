// Package jumps gives the WebAssembly that Go writes real branches and loops.
//
// WebAssembly has no goto, and a goroutine must be able to resume in the middle of a function. Go's compiler meets both needs
// with one table at the top of each function: every jump stores the number of its target, and goes back through that table.
// A browser's compiler then sees one great loop, in which it can keep nothing in a register.
//
// Straighten finds the loops that the function really has, and writes each jump as a branch. Only resuming still takes the
// table. No other instruction changes, and neither do the return addresses by which Go's runtime knows a place.
package jumps

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
)

const (
	preamble    = "\x00asm\x01\x00\x00\x00"
	codeSection = 10
)

// Straighten rewrites a module from Go's linker. It refuses one whose functions are not laid out as it expects.
func Straighten(module []byte) ([]byte, error) {
	if !bytes.HasPrefix(module, []byte(preamble)) {
		return nil, errors.New("not a WebAssembly module")
	}
	in := &reader{data: module[len(preamble):]}
	out := []byte(preamble)
	for len(in.data) > 0 {
		id := in.byte()
		section := in.take(in.number())
		if id == codeSection && in.err == nil {
			section, in.err = straightenCode(section)
		}
		if in.err != nil {
			return nil, in.err
		}
		out = appendSized(append(out, id), section)
	}
	return out, nil
}

func straightenCode(section []byte) ([]byte, error) {
	in := &reader{data: section}
	count, rewritten := in.number(), 0
	out := appendNumber(nil, count)
	for i := range count {
		body := in.take(in.number())
		f, err := parse(body)
		if f != nil && err == nil {
			body, err = f.write()
			rewritten++
		}
		if err != nil {
			return nil, fmt.Errorf("function %d: %w", i, err)
		}
		out = appendSized(out, body)
	}
	if rewritten == 0 {
		return nil, errors.New("no function begins with Go's table of jumps")
	}
	return out, in.err
}

func appendNumber(out []byte, n int) []byte { return binary.AppendUvarint(out, uint64(n)) }

func appendSized(out, data []byte) []byte { return append(appendNumber(out, len(data)), data...) }
