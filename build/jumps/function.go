package jumps

import (
	"cmp"
	"errors"
	"slices"
)

// Go lays a function out like this. Each line in brackets is left out where nothing needs it.
//
//	locals, and a copy of the stack pointer
//	[block]                    leaving it returns 1, which unwinds the stack for another goroutine to run
//	  [loop]                   a jump is: i32.const PLACE, local.set 0, br to here
//	    block block block …
//	      local.get 0, br_table
//	    end, segment 0, end, segment 1, end, segment 2 …
//	  [end]
//	  unreachable
//	[end, i32.const 1]

// function is one of those, taken apart.
type function struct {
	// head and tail are the code before and after the loop.
	head, tail []byte
	segments   []*segment
	// table has the segment of each place. Later places are in the last segment.
	table []*segment
}

// segment is code that is entered only at its start. It ends where a jump may land, or where a call returns.
type segment struct {
	steps []step
	// place is the first that the table has for it.
	place int
	// next is the segment that it runs into, or nil.
	next *segment
	// endsInCall says that a goroutine may be suspended at its end, and followsCall that one may resume at its start.
	endsInCall, followsCall bool
	// unit is its place in the new layout.
	unit *unit
}

// step is an instruction, or else the jump to a target.
type step struct {
	instruction
	target *segment
	// unwinds says that the instruction is a branch to the outermost block.
	unwinds bool
	// depth counts the segment's own blocks around it.
	depth int
}

// successors has the segment that it runs into last.
func (s *segment) successors() []*segment {
	var all []*segment
	for _, step := range s.steps {
		if step.target != nil {
			all = append(all, step.target)
		}
	}
	if s.next != nil {
		all = append(all, s.next)
	}
	return all
}

var errLayout = errors.New("its layout is not the one that Go's compiler is known to write")

// parse returns nil for a function that has no table.
func parse(body []byte) (*function, error) {
	in := &reader{data: body}
	for range in.number() {
		// A count of locals, and their type.
		in.number()
		in.byte()
	}
	f := &function{head: slices.Clone(body[:len(body)-len(in.data)])}
	var code []instruction
	for len(in.data) > 0 {
		code = append(code, in.instruction())
	}
	at := slices.IndexFunc(code, func(i instruction) bool { return i.op == opBrTable })
	if in.err != nil || at < 1 || !code[at-1].is(opLocalGet, placeLocal) {
		return nil, in.err
	}
	if err := f.readTable(code[at]); err != nil {
		return nil, err
	}
	start := at - 1 - len(f.segments)
	if start < 0 || slices.ContainsFunc(code[start:at-1], func(i instruction) bool { return i.op != opBlock }) {
		return nil, errLayout
	}
	hasLoop := start > 0 && code[start-1].op == opLoop
	if hasLoop {
		start--
	}
	f.head = appendAll(f.head, code[:start])

	// The segments follow the end of the table's block. The last has no block of its own, and goes as far as the tail.
	rest := code[min(at+2, len(code)):]
	end := len(rest) - len([]byte{opUnreachable, opEnd})
	if start > 0 && code[start-1].op == opBlock {
		end -= len([]byte{opEnd, opI32Const})
	}
	if end < 1 || rest[end].op != opUnreachable {
		return nil, errLayout
	}
	f.tail = appendAll(nil, rest[end:])
	if hasLoop {
		end--
	}
	return f, f.readSegments(rest[:end], hasLoop)
}

func appendAll(out []byte, code []instruction) []byte {
	for _, i := range code {
		out = append(out, i.code...)
	}
	return out
}

// readTable makes the segments. The table must name them all, in order.
func (f *function) readTable(table instruction) error {
	in := &reader{data: table.code[1:]}
	for place := range in.number() + 1 {
		number := in.number()
		if number == len(f.segments) {
			f.segments = append(f.segments, &segment{place: place})
		}
		if number != len(f.segments)-1 {
			return errLayout
		}
		f.table = append(f.table, f.segments[number])
	}
	return nil
}

func (f *function) readSegments(code []instruction, hasLoop bool) error {
	number, depth := 0, 0
	for _, i := range code {
		s := f.segments[number]
		next := step{instruction: i, depth: depth}
		// From here a branch has this many blocks to leave before it comes to the loop.
		toLoop := depth + len(f.segments) - 1 - number
		isBranch := i.op == opBr || i.op == opBrIf
		switch {
		case i.op == opBlock || i.op == opLoop || i.op == opIf:
			depth++
		case i.op == opEnd && depth > 0:
			depth--
		case i.op == opEnd:
			number++
			if number == len(f.segments) {
				return errLayout
			}
			s.endBefore(f.segments[number])
			continue
		case i.op == opBrTable, isBranch && i.operand >= depth && i.operand < toLoop:
			return errLayout
		case isBranch && hasLoop && i.operand == toLoop:
			place, err := s.takePlace()
			if err != nil || i.op != opBr {
				return cmp.Or(err, errLayout)
			}
			next.target = f.table[min(place, len(f.table)-1)]
		case isBranch && i.operand >= toLoop:
			next.unwinds = true
		}
		s.steps = append(s.steps, next)
	}
	if number != len(f.segments)-1 {
		return errLayout
	}
	return nil
}

// takePlace removes the two instructions with which a jump stores its place.
func (s *segment) takePlace() (int, error) {
	at := len(s.steps) - 2
	if at < 0 || s.steps[at].op != opI32Const || !s.steps[at+1].is(opLocalSet, placeLocal) {
		return 0, errLayout
	}
	place := s.steps[at].operand
	s.steps = s.steps[:at]
	return place, nil
}

func (s *segment) endBefore(next *segment) {
	s.next = next
	if len(s.steps) == 0 {
		return
	}
	last := s.steps[len(s.steps)-1]
	if last.op == opBr || last.op == opReturn || last.op == opUnreachable {
		s.next = nil
	}
	s.endsInCall = last.unwinds
	next.followsCall = last.unwinds
}
