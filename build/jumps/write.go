package jumps

import (
	"errors"
	"slices"
)

// A function is written anew like this, and each loop in it likewise:
//
//	block block …              one for each part that a branch leads to, the last part's outermost
//	  if the place is not 0    branch to the part that has it
//	end, part, end, part …
//
// A jump is a branch to the end of a block, or to the start of a loop. It sets the place only if it comes to a loop with side
// entries: to 0 for the header, and otherwise to that of its target.

type writer struct {
	out []byte
	// labels are the open blocks and loops, the innermost last.
	labels []label
	// lacksLabel says that a branch was written to a label that is not open.
	lacksLabel bool
}

// label leads to the start of a unit: from before it, or from inside if it repeats.
type label struct {
	to      *unit
	repeats bool
}

func (f *function) write() ([]byte, error) {
	whole := f.layOut()
	// The first writing only finds out which parts need a block.
	new(writer).function(f, whole)
	w := &writer{out: f.head}
	w.function(f, whole)
	if w.lacksLabel {
		return nil, errors.New("one of its jumps leads nowhere")
	}
	return append(w.out, f.tail...), nil
}

func (w *writer) function(f *function, whole *unit) {
	w.parts(whole, func() {
		// Leaving this block leads to a trap, for a place at which nothing can resume.
		w.out = append(w.out, opBlock, noResult, opLocalGet, placeLocal, opBrTable)
		w.out = appendNumber(w.out, len(f.table)-1)
		for _, s := range f.table {
			depth := 0
			if f.mayResumeAt(s) {
				depth = w.depthOf(label{to: whole.partWith(s)}) + 2
			}
			w.out = appendNumber(w.out, depth)
		}
		w.out = append(w.out, opEnd, opUnreachable)
	})
}

func (w *writer) loop(u *unit) {
	w.open(opLoop, label{to: u, repeats: true})
	if len(u.sideEntries) == 0 {
		w.parts(u, nil)
	} else {
		w.parts(u, func() {
			for _, s := range u.sideEntries {
				w.out = appendConstant(append(w.out, opLocalGet, placeLocal), s.place)
				w.out = appendNumber(append(w.out, opI32Eq, opBrIf), w.depthOf(label{to: u.partWith(s)})+1)
			}
		})
	}
	w.close()
}

// parts writes those of a unit. dispatch, if there is one, writes what is done when the place is not 0.
func (w *writer) parts(u *unit, dispatch func()) {
	var blocks []*unit
	for _, part := range slices.Backward(u.parts) {
		if part.isTarget {
			w.open(opBlock, label{to: part})
			blocks = append(blocks, part)
		}
	}
	if dispatch != nil {
		w.out = append(w.out, opLocalGet, placeLocal, opIf, noResult)
		dispatch()
		w.out = append(w.out, opEnd)
	}
	if first := u.partWith(u.header); first != u.parts[0] {
		w.out = appendNumber(append(w.out, opBr), w.depthOf(label{to: first}))
	}
	for i, part := range u.parts {
		if last := len(blocks) - 1; last >= 0 && blocks[last] == part {
			blocks = blocks[:last]
			w.close()
		}
		var following *unit
		if i+1 < len(u.parts) {
			following = u.parts[i+1]
		}
		if part.isLoop() {
			w.loop(part)
		} else {
			w.segment(part.header, following)
		}
	}
}

func (w *writer) segment(s *segment, following *unit) {
	for i, step := range s.steps {
		switch {
		case step.target != nil && i == len(s.steps)-1:
			w.jump(s, step.target, 0, following)
		case step.target != nil:
			w.jump(s, step.target, step.depth, nil)
		case step.unwinds:
			w.out = appendNumber(append(w.out, step.op), len(w.labels)+step.depth)
		default:
			w.out = append(w.out, step.code...)
		}
	}
	if s.next != nil {
		w.jump(s, s.next, 0, following)
	}
}

// jump writes one that stands inside some blocks of its own segment. It needs no branch to reach the following unit.
func (w *writer) jump(from, to *segment, depth int, following *unit) {
	around := from.unit.parent
	for !around.has(to) {
		around = around.parent
	}
	goal := label{to: around.partWith(to)}
	if around.isLoop() && around.header == to {
		goal = label{to: around, repeats: true}
	}
	if len(goal.to.sideEntries) > 0 {
		place := to.place
		if to == goal.to.header {
			place = 0
		}
		w.out = append(appendConstant(w.out, place), opLocalSet, placeLocal)
	}
	if goal.to != following {
		w.out = appendNumber(append(w.out, opBr), w.depthOf(goal)+depth)
	}
}

func (w *writer) open(op byte, l label) {
	w.out = append(w.out, op, noResult)
	w.labels = append(w.labels, l)
}

func (w *writer) close() {
	w.out = append(w.out, opEnd)
	w.labels = w.labels[:len(w.labels)-1]
}

// depthOf returns the number by which a branch names a label, and notes that the label is needed.
func (w *writer) depthOf(l label) int {
	if !l.repeats {
		l.to.isTarget = true
	}
	at := slices.Index(w.labels, l)
	w.lacksLabel = w.lacksLabel || at < 0
	return len(w.labels) - 1 - at
}
