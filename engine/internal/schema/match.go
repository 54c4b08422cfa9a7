package schema

import (
	"slices"
	"unicode/utf8"
)

// program is a pattern as a nondeterministic automaton, built by Thompson's construction: an instruction for each
// class of runes, and a fork for each alternative or optional repeat. Instruction 0 accepts.
type program struct {
	instructions []instruction
	start        int32
}

// instruction takes one rune, checks an anchor, looks ahead with the code at other or,
// as a choiceTerm, goes on at both next and other.
type instruction struct {
	kind        termKind
	next, other int32
	class       *runeClass
}

// runeClass is a runeSet with a bitmap for ASCII.
type runeClass struct {
	ascii [2]uint64
	runes runeSet
}

func (c *runeClass) has(r rune) bool {
	if r < utf8.RuneSelf {
		return c.ascii[r>>6]>>(r&63)&1 != 0
	}
	return c.runes.has(r)
}

type patternCompiler struct {
	program
	classes map[*term]*runeClass
}

func compilePattern(root *term) *program {
	c := patternCompiler{classes: map[*term]*runeClass{}}
	c.add(instruction{class: &runeClass{}})
	c.start = c.emit(root, 0)
	return &c.program
}

func (c *patternCompiler) add(i instruction) int32 {
	c.instructions = append(c.instructions, i)
	return int32(len(c.instructions) - 1)
}

func (c *patternCompiler) fork(a, b int32) int32 {
	return c.add(instruction{kind: choiceTerm, next: a, other: b})
}

// emit works backwards: it returns the entry of code that matches t and goes on at next.
func (c *patternCompiler) emit(t *term, next int32) int32 {
	switch t.kind {
	case sequenceTerm:
		for _, part := range slices.Backward(t.parts) {
			next = c.emit(part, next)
		}
		return next
	case choiceTerm:
		entry := c.emit(t.parts[0], next)
		for _, part := range t.parts[1:] {
			entry = c.fork(entry, c.emit(part, next))
		}
		return entry
	case repeatTerm:
		return c.emitRepeat(t, next)
	case aheadTerm, notAheadTerm:
		return c.add(instruction{kind: t.kind, next: next, other: c.emit(t.parts[0], 0)})
	}
	if c.classes[t] == nil {
		class := &runeClass{runes: t.runes}
		for _, span := range t.runes {
			for r := span.first; r <= min(span.last, utf8.RuneSelf-1); r++ {
				class.ascii[r>>6] |= 1 << (r & 63)
			}
		}
		c.classes[t] = class
	}
	return c.add(instruction{kind: t.kind, next: next, class: c.classes[t]})
}

// emitRepeat writes a count out: x{2,4} becomes xx(x(x)?)? and x{2,} becomes xxx*, the last part first.
func (c *patternCompiler) emitRepeat(t *term, exit int32) int32 {
	entry := exit
	if t.max == Unbounded {
		entry = c.fork(0, exit)
		body := c.emit(t.parts[0], entry)
		c.instructions[entry].next = body
	} else {
		for range t.max - t.min {
			entry = c.fork(c.emit(t.parts[0], entry), exit)
		}
	}
	for range t.min {
		entry = c.emit(t.parts[0], entry)
	}
	return entry
}

// matcher runs all paths through a program in step, so its time is linear in the text.
type matcher struct {
	active, pending []int32
	// seen holds, for each instruction, the last step that reached it.
	seen      []uint64
	step      uint64
	lookahead *matcher
}

func (m *matcher) matches(p *pattern, text string) bool {
	code := p.program()
	return m.run(code, code.start, text, 0, true)
}

// run matches from an offset in the text, either all the rest of it or any start of that.
func (m *matcher) run(code *program, entry int32, text string, from int, whole bool) bool {
	if len(m.seen) < len(code.instructions) {
		m.seen = make([]uint64, len(code.instructions))
	}
	m.pending = append(m.pending[:0], entry)
	for at, r := range text[from:] {
		if m.spread(code, text, from+at) && !whole {
			return true
		}
		for _, index := range m.active {
			if i := &code.instructions[index]; i.class.has(r) {
				m.pending = append(m.pending, i.next)
			}
		}
		if len(m.pending) == 0 {
			return false
		}
	}
	return m.spread(code, text, len(text))
}

// spread makes active every instruction that the pending ones reach without taking a rune,
// and reports whether the accepting one is among them.
func (m *matcher) spread(code *program, text string, at int) bool {
	m.step++
	active, pending := m.active[:0], m.pending
	for len(pending) > 0 {
		index := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if m.seen[index] == m.step {
			continue
		}
		m.seen[index] = m.step
		switch i := &code.instructions[index]; {
		case i.kind == runeTerm:
			active = append(active, index)
		case i.kind == choiceTerm:
			pending = append(pending, i.next, i.other)
		case m.holds(code, i, text, at):
			pending = append(pending, i.next)
		}
	}
	m.active, m.pending = active, pending
	return m.seen[0] == m.step
}

func (m *matcher) holds(code *program, i *instruction, text string, at int) bool {
	switch i.kind {
	case startTerm:
		return at == 0
	case endTerm:
		return at == len(text)
	}
	if m.lookahead == nil {
		m.lookahead = &matcher{}
	}
	return m.lookahead.run(code, i.other, text, at, false) == (i.kind == aheadTerm)
}
