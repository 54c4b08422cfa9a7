package flatfile

import (
	"slices"
)

// presence is whether a record already has a child at some point of the program.
type presence uint8

const (
	noChild presence = iota
	maybeChild
	hasChild
)

func (p *program) emitRecord(n *node) {
	p.scopes[n.index] = p.newScope(n)
	p.entries[n.index] = p.emit(instruction{op: opOpen, node: n, scope: p.scopes[n.index]})
	p.emitChildren(n, noChild)
	p.emit(instruction{op: opClose, node: n, inspects: !p.isFrame && n.needsInspection()})
}

// emitChildren emits each stretch of children in the fastest form that fits it: a run of fields, a jump by tag, or one by one.
func (p *program) emitChildren(n *node, before presence) {
	for rest := n.children; len(rest) > 0; {
		done := p.emitRun(rest, before)
		if done == 0 {
			done = p.emitDispatched(rest, before)
		}
		if done == 0 {
			p.emitOccurrences(rest[0], before, rest[0].min)
			done = 1
		}
		for _, child := range rest[:done] {
			before = max(before, maybeChild)
			if !child.skippable() {
				before = hasChild
			}
		}
		rest = rest[done:]
	}
}

// emitRun emits one instruction for as many single fields as it can, and returns how many.
func (p *program) emitRun(nodes []*node, before presence) int {
	owner := nodes[0].owner
	if !owner.positional && (owner.holdsLines || owner.delimiter == "" || owner.order == postfix || owner.order == infix && before == maybeChild) {
		return 0
	}
	// Taking an optional field takes nothing that a later node needs, if all that follow are like it.
	greedy := !p.backtracks || nodes[0].parent == owner && (owner.sealed || owner.owner == nil) &&
		!slices.ContainsFunc(nodes[countWhile(nodes, isRequiredField):], func(n *node) bool { return !isSingleField(n) || n.min > 0 })
	count := countWhile(nodes, func(n *node) bool {
		return isSingleField(n) && (n.min > 0 || greedy || owner.positional && !n.mayVanish)
	})
	cells := make([]cell, 0, count)
	for i, n := range nodes[:count] {
		c := p.newCell(n, p.backtracks)
		c.lead = owner.order == prefix || before == hasChild || i > 0
		c.optional = n.min == 0 && (!owner.positional || n.mayVanish)
		cells = append(cells, c)
	}
	if len(cells) > 0 {
		p.emitCells(cells)
	}
	return len(cells)
}

func isSingleField(n *node) bool   { return n.kind == fieldNode && n.max == 1 }
func isRequiredField(n *node) bool { return isSingleField(n) && n.min == 1 }

func countWhile(nodes []*node, test func(*node) bool) int {
	count := 0
	for count < len(nodes) && test(nodes[count]) {
		count++
	}
	return count
}

// newCell plans a field. It is revocable if the machine may go back to a point between its record's start and it.
func (p *program) newCell(n *node, revocable bool) cell {
	c := cell{node: n, name: n.name, form: n.form, offset: n.offset, width: n.width, wrap: '"'}
	owner := n.owner
	if n.standIn != nil && revocable {
		c.name, p.tidies = n.standIn, true
	}
	if n.wrap != "" {
		c.wrap = n.wrap[0]
		c.simplyWrapped = len(n.wrap) == 1 && owner.escape == ""
	}
	c.plain = (!n.attribute || c.name == n.standIn) && !p.converts(n) && !n.right && len(n.pad) == 1
	if c.plain {
		c.pad = n.pad[0]
	}
	c.escaper = n.outerEscaper()
	c.undivided = n.isUndivided()
	c.slow = p.scopes[owner.index].stops.many || n.right && n.wrap != "" || c.escaper != nil || c.undivided
	c.takesSurplus = p.takesSurplus(n)
	c.divider = p.scopes[owner.index].ownByte
	if c.takesSurplus {
		c.divider = -1
	}
	return c
}

// converts reports whether a field's type may make its value differ from its text without padding.
func (p *program) converts(n *node) bool {
	return n.form != nil && (n.date != nil || n.pad == "0" || n.numeric && p.decimalComma)
}

// takesSurplus reports whether a field is the last of its record, and the record's delimiter can mean nothing after it.
func (l *Layout) takesSurplus(n *node) bool {
	owner := n.owner
	repeatsAsRoot := owner.owner == nil && (l.breakup || owner.order == prefix && owner.tag == "")
	return n.last && owner.bounded && owner.order != postfix && !owner.holdsLines &&
		!hasLineEnd(owner.delimiter) && !owner.shares(owner.delimiter) && !repeatsAsRoot
}

// outerEscaper returns the nearest record with an escape character, if the field's own record has none.
func (n *node) outerEscaper() *node {
	if n.owner.escape != "" || n.owner.positional {
		return nil
	}
	for outer := n.owner.owner; outer != nil; outer = outer.owner {
		if outer.escape != "" && outer.escape != n.wrap {
			return outer
		}
	}
	return nil
}

// isUndivided reports whether a field is the first of several in a record that has nothing to set them apart.
func (n *node) isUndivided() bool {
	members := n.owner.members
	return !n.owner.positional && n.owner.delimiter == "" && n.parent == n.owner && len(members) > 1 && members[0] == n && members[1].kind == fieldNode
}

func (p *program) emitCells(cells []cell) {
	owner := cells[0].node.owner
	in := instruction{op: opFields, node: owner, scope: p.scopes[owner.index], cells: cells}
	plainRun, untyped := 0, 0
	for i, c := range slices.Backward(cells) {
		plainRun++
		if !c.plain || c.slow && !owner.positional {
			plainRun = 0
		}
		untyped++
		if c.form != nil {
			untyped = 0
		}
		cells[i].plainRun, cells[i].untyped = plainRun, untyped
		if plainRun > 1 {
			cells[i].nextPlain = &cells[i+1]
		}
	}
	if owner.positional {
		in.op = opColumns
		for _, c := range cells {
			in.max = int32(grow(int(in.max), c.offset+c.width, 1))
		}
	}
	p.emit(in)
}

// emitOccurrences emits a node as often as it may occur.
func (p *program) emitOccurrences(n *node, before presence, least int) {
	s := p.scopes[n.owner.index]
	if n.isGroup() && n.mayBeBare {
		least = 0
	}
	if n.max == 1 || !n.isGroup() && s.repeating != nil {
		p.emitOptional(n, before, least == 0 || n.mayLoseValues, func() {
			p.emitOnce(n, before, func() {
				if n.max > 1 {
					p.emitLoop(n, max(least-1, 0), n.max-1, nil, func() {
						p.emit(instruction{op: opDelimiter, node: n, scope: s, mark: s.repeating})
						p.emitChild(n)
					})
				}
			})
		})
		return
	}
	before = max(before, maybeChild)
	p.emitLoop(n, least, n.max, p.newGuard(n, before), func() { p.emitOnce(n, before, func() {}) })
}

// emitOptional emits body between opTry and opCommit, if it is optional.
func (p *program) emitOptional(n *node, before presence, optional bool, body func()) {
	if !optional {
		body()
		return
	}
	try := p.emit(instruction{op: opTry, node: n, guard: p.newGuard(n, before)})
	body()
	p.emit(instruction{op: opCommit})
	if n.mayLoseValues {
		p.emit(instruction{op: opJump, target: p.here() + 2})
		p.code[try].target = p.emit(instruction{op: opValuesTaken, node: n})
		return
	}
	p.code[try].target = p.here()
}

// emitLoop emits opReset, opLoop, the body and opAgain, which jumps back to opLoop.
func (p *program) emitLoop(n *node, least, most int, g *guard, body func()) {
	in := instruction{node: n, register: p.newRegisters(2), min: int32(least), max: int32(most), guard: g}
	in.op = opReset
	p.emit(in)
	in.op = opLoop
	top := p.emit(in)
	p.loops = append(p.loops, top)
	body()
	in.op, in.target = opAgain, top
	p.emit(in)
	p.code[top].target = p.here()
}

// emitOnce emits one occurrence of a node with its delimiters. Those of a repeating delimiter go between.
func (p *program) emitOnce(n *node, before presence, repeats func()) {
	if n.isGroup() {
		p.emitGroup(n, before)
		return
	}
	owner, s := n.owner, p.scopes[n.owner.index]
	switch in := (instruction{op: opDelimiter, node: n, scope: s, mark: s.own}); {
	case s.own == nil || owner.order == postfix:
	case owner.order == prefix || before == hasChild:
		p.emit(in)
	case before == maybeChild:
		in.op = opBetween
		p.emit(in)
	}
	// The parser has already looked at the line that starts a message.
	if owner.holdsLines && len(n.firsts) == 1 && n.firsts[0] == n && !p.bizTalk && (n.avoidable || !slices.Contains(p.leaders, n)) {
		g := &guard{bytes: blanks}
		g.bytes.addTags(n.rivals)
		p.emit(instruction{op: opLine, node: n, scope: s, guard: g})
	}
	if owner.holdsLines && n.avoidable && n.mayBeEmpty {
		p.emit(instruction{op: opNotFinal, node: n})
	}
	p.emitChild(n)
	repeats()
	if s.own != nil && owner.order == postfix {
		p.emit(instruction{op: opEnd, node: n, scope: s, mark: s.own})
	}
}

// emitChild emits a field or record without its delimiters. A sealed record can end in one place only,
// so going back into it is useless, and its choices are dropped at its end.
func (p *program) emitChild(n *node) {
	if n.kind == fieldNode {
		p.emitField(n)
		return
	}
	cut := instruction{op: opMark}
	cuts := p.backtracks && n.sealed
	if cuts {
		cut.register = p.newRegisters(1)
		p.emit(cut)
	}
	p.emitRecord(n)
	if s := p.scopes[n.owner.index]; n.bounded && (cuts || n.owner.order != postfix || s.own == nil || s.repeating != nil) {
		p.emit(instruction{op: opBoundary, node: n, scope: s})
	}
	cut.op = opCut
	if cuts {
		p.emit(cut)
	}
}

func (p *program) emitField(n *node) {
	cells := []cell{p.newCell(n, p.backtracks || n.min == 0)}
	if p.isFrame || !n.needsInspection() {
		p.emitCells(cells)
		return
	}
	start := p.newRegisters(1)
	p.emit(instruction{op: opPlace, register: start})
	p.emitCells(cells)
	p.emit(instruction{op: opInspect, node: n, register: start})
}

// emitGroup emits one occurrence of a group, which must hold something.
func (p *program) emitGroup(n *node, before presence) {
	if n.kind == sequenceNode {
		size := instruction{op: opSize, node: n}
		if n.mayBeBare {
			size.register = p.newRegisters(1)
			p.loops = append(p.loops, p.emit(size))
		}
		top := p.here() - 1
		p.emitChildren(n, before)
		size.op = opGrown
		if n.mayBeBare {
			p.emit(size)
			p.code[top].target = p.here()
		}
		return
	}
	// A choice tries each branch in turn. One that matches jumps to the end, and after the last comes a failure.
	d, dispatched := p.newDispatch(n.children, func(*node) bool { return true })
	if d != nil {
		p.emit(instruction{op: opSwitch, guard: p.leadGuard(n.owner, before), dispatch: d})
	}
	var exits []int32
	for i, child := range n.children {
		try := p.emit(instruction{op: opTry, node: child, guard: p.newGuard(child, before)})
		if child.isGroup() && child.mayBeBare {
			p.emitOnce(child, before, func() {})
		} else {
			p.emitOccurrences(child, before, max(child.min, 1))
		}
		p.emit(instruction{op: opCommit})
		exits = append(exits, p.emit(instruction{op: opJump}))
		p.code[try].target = p.here()
		if i < dispatched {
			d.add(child, try)
			d.otherwise = p.here()
		}
	}
	p.emit(instruction{op: opFail})
	for _, exit := range exits {
		p.code[exit].target = p.here()
	}
}

// emitDispatched emits a run of optional tagged nodes so that the absent ones are jumped over, and returns its length.
func (p *program) emitDispatched(nodes []*node, before presence) int {
	d, count := p.newDispatch(nodes, (*node).skippable)
	for _, n := range nodes[:count] {
		p.emit(instruction{op: opSwitch, guard: p.leadGuard(n.owner, before), dispatch: d})
		d.add(n, p.here())
		p.emitOccurrences(n, before, n.min)
		before, d.otherwise = max(before, maybeChild), p.here()
	}
	return count
}
