package jumps

import "slices"

// unit is one segment, a loop, or the whole function. The last two have parts, in an order in which every jump between them
// goes forward, unless it goes to the loop's header.
type unit struct {
	// header is the unit's segment, or the one at which it is usually entered.
	header *segment
	parts  []*unit
	parent *unit
	// sideEntries are the other segments at which a loop may be entered.
	sideEntries []*segment
	// isTarget says that some branch leads to its start.
	isTarget bool
}

func (u *unit) isLoop() bool { return u.parts != nil && u.parent != nil }

func (u *unit) has(s *segment) bool { return u.partWith(s) != nil }

// partWith returns the part that has a segment, at any depth, or nil.
func (u *unit) partWith(s *segment) *unit {
	part := s.unit
	for part != nil && part.parent != u {
		part = part.parent
	}
	return part
}

// divide makes the parts of a unit from its segments. Those that can all reach each other without passing the unit's
// header are a loop, which is divided in turn.
func (u *unit) divide(segments []*segment) {
	search := componentSearch{numbers: map[*segment]int{}, within: map[*segment]bool{}}
	for _, s := range segments {
		search.within[s] = true
	}
	search.within[u.header] = u.parent == nil
	search.visit(u.header)
	for _, s := range segments {
		if search.numbers[s] == 0 {
			search.visit(s)
		}
	}
	for _, component := range slices.Backward(search.components) {
		first := component[0]
		part := &unit{header: first, parent: u}
		u.parts = append(u.parts, part)
		isOwnHeader := u.parent != nil && first == u.header
		if len(component) > 1 || !isOwnHeader && slices.Contains(first.successors(), first) {
			part.divide(component)
		} else {
			first.unit = part
		}
	}
}

// componentSearch is Tarjan's search for strongly connected components. It finds each after all that it leads to,
// and lists first the segment at which it came in.
type componentSearch struct {
	// within has the segments that are in no component yet, and to which jumps count.
	within     map[*segment]bool
	numbers    map[*segment]int
	stack      []*segment
	components [][]*segment
}

// visit returns the lowest number that can be reached from a segment.
func (c *componentSearch) visit(s *segment) int {
	number, start := len(c.numbers)+1, len(c.stack)
	c.numbers[s] = number
	c.stack = append(c.stack, s)
	lowest := number
	for _, to := range s.successors() {
		switch {
		case !c.within[to]:
		case c.numbers[to] == 0:
			lowest = min(lowest, c.visit(to))
		default:
			lowest = min(lowest, c.numbers[to])
		}
	}
	if lowest == number {
		component := slices.Clone(c.stack[start:])
		c.stack = c.stack[:start]
		for _, member := range component {
			c.within[member] = false
		}
		c.components = append(c.components, component)
	}
	return lowest
}

// noteEntry tells the loops around a segment that it is entered from another or, if that is nil, by resuming.
func noteEntry(to, from *segment) {
	for loop := to.unit.parent; loop.isLoop() && (from == nil || !loop.has(from)); loop = loop.parent {
		if loop.header != to && !slices.Contains(loop.sideEntries, to) {
			loop.sideEntries = append(loop.sideEntries, to)
		}
	}
}

// mayResumeAt reports whether a goroutine can come back to a segment. It does so at the function's start after its stack has
// grown, and where a call returns. After a recovered panic it does so at the call of what was deferred, which is in no loop.
func (f *function) mayResumeAt(s *segment) bool {
	return s == f.segments[0] || s.followsCall || s.endsInCall && !s.unit.parent.isLoop()
}

// layOut returns the unit of the whole function.
func (f *function) layOut() *unit {
	whole := &unit{header: f.segments[0]}
	whole.divide(f.segments)
	for _, s := range f.segments {
		if f.mayResumeAt(s) {
			noteEntry(s, nil)
		}
		for _, to := range s.successors() {
			noteEntry(to, s)
		}
	}
	return whole
}
