package jumps

import (
	"encoding/binary"
	"fmt"
	"io"
)

// The opcodes that matter here. The others are only copied.
const (
	opUnreachable  = 0x00
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opEnd          = 0x0B
	opBr           = 0x0C
	opBrIf         = 0x0D
	opBrTable      = 0x0E
	opReturn       = 0x0F
	opCall         = 0x10
	opCallIndirect = 0x11
	opLocalGet     = 0x20
	opLocalSet     = 0x21
	opI32Const     = 0x41
	opI64Const     = 0x42
	opF32Const     = 0x43
	opF64Const     = 0x44
	opI32Eq        = 0x46
	opExtended     = 0xFC

	// noResult is the type of a block that leaves no value.
	noResult = 0x40
	// placeLocal is the parameter that says where in a function to go on. Go calls it PC_B. It is 0 in a fresh call.
	placeLocal = 0
)

type instruction struct {
	op byte
	// operand is the last number after the opcode.
	operand int
	code    []byte
}

func (i instruction) is(op byte, operand int) bool { return i.op == op && i.operand == operand }

// reader keeps its first error, and has no data after it.
type reader struct {
	data []byte
	err  error
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
	r.data = nil
}

func (r *reader) take(size int) []byte {
	if size < 0 || size > len(r.data) {
		r.fail(io.ErrUnexpectedEOF)
		return nil
	}
	taken := r.data[:size:size]
	r.data = r.data[size:]
	return taken
}

func (r *reader) byte() byte {
	if taken := r.take(1); taken != nil {
		return taken[0]
	}
	return 0
}

// number reads LEB128. Of a negative number only the length is right, which is all that copying it takes.
func (r *reader) number() int {
	n := 0
	for shift := 0; ; shift += 7 {
		b := r.byte()
		n |= int(b&0x7F) << shift
		if b < 0x80 {
			return n
		}
	}
}

func (r *reader) instruction() instruction {
	start := r.data
	i := instruction{op: r.byte()}
	for range r.passToOperands(i.op) {
		i.operand = r.number()
	}
	i.code = start[:len(start)-len(r.data)]
	return i
}

// passToOperands reads what stands between an opcode and its numbers, and returns how many of those it has.
func (r *reader) passToOperands(op byte) int {
	const (
		opElse, opDrop, opSelect   = 0x05, 0x1A, 0x1B
		opGlobalSet                = 0x24
		firstAccess, lastAccess    = 0x28, 0x3E
		opMemorySize               = 0x3F
		firstNumeric, lastNumeric  = 0x45, 0xC4
		lastConversion             = 7
		opMemoryCopy, opMemoryFill = 10, 11
	)
	switch {
	case op < opBlock, op == opElse, op == opEnd, op == opReturn, op == opDrop, op == opSelect, firstNumeric <= op && op <= lastNumeric:
		return 0
	case op <= opIf, op == opBr, op == opBrIf, op == opCall, opLocalGet <= op && op <= opGlobalSet, opMemorySize <= op && op <= opI64Const:
		return 1
	case op == opCallIndirect, firstAccess <= op && op <= lastAccess:
		return 2
	case op == opBrTable:
		return min(r.number(), len(r.data)) + 1
	case op == opF32Const:
		r.take(4)
		return 0
	case op == opF64Const:
		r.take(8)
		return 0
	case op == opExtended:
		switch extension := r.number(); {
		case extension <= lastConversion:
			return 0
		case extension == opMemoryCopy:
			return 2
		case extension == opMemoryFill:
			return 1
		}
	}
	r.fail(fmt.Errorf("unknown instruction %#x", op))
	return 0
}

// appendConstant appends an i32.const that is not negative.
func appendConstant(out []byte, n int) []byte {
	const signBit, moreBit = 0x40, 0x80
	out = binary.AppendUvarint(append(out, opI32Const), uint64(n))
	if last := &out[len(out)-1]; *last&signBit != 0 {
		*last |= moreBit
		out = append(out, 0)
	}
	return out
}
