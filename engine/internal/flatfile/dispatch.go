package flatfile

import "slices"

// guard is a cheap test of whether a node can start here.
type guard struct {
	lead     *delimiter
	leadOnly bool // there is no such delimiter before a first child
	bytes    byteSet
	// tag stands at offset, if there is only one.
	tag    string
	offset int
}

// leadGuard returns a guard that knows only the delimiter before a child of the record.
func (p *program) leadGuard(record *node, before presence) *guard {
	g := &guard{bytes: blanks}
	if record.order == prefix || record.order == infix && before != noChild {
		g.lead = p.scopes[record.index].own
		g.leadOnly = record.order == infix && before == maybeChild
	}
	return g
}

// newGuard returns the test of whether n can start, or nil if there is no cheap one.
func (p *program) newGuard(n *node, before presence) *guard {
	g := p.leadGuard(n.owner, before)
	if !n.needsTag() {
		g.bytes.addAll()
		if g.lead == nil {
			return nil
		}
		return g
	}
	g.bytes.addTags(n.firsts)
	if len(n.firsts) == 1 && p.asciiIsOne {
		g.tag, g.offset = n.firsts[0].tag, n.firsts[0].tagOffset
	}
	return g
}

// needsTag reports whether n can match only where one of its first tags stands.
func (n *node) needsTag() bool { return n.allTagged() && !n.holdsBareRecord() }

func (n *node) holdsBareRecord() bool {
	if n.kind == recordNode && (n.tag != "" || n.mayBeBare) {
		return n.tag == ""
	}
	return slices.ContainsFunc(n.children, (*node).holdsBareRecord)
}

// afterLead returns where a guarded node would start, and whether the delimiter before it is there.
func (m *machine) afterLead(g *guard, pos int) (int, bool) {
	if g.lead == nil || g.leadOnly && !m.hasChild() {
		return pos, true
	}
	size := m.lengthAt(g.lead, pos)
	return pos + size, size > 0
}

func (m *machine) allows(g *guard, pos int) bool {
	pos, found := m.afterLead(g, pos)
	end := pos + g.offset + len(g.tag)
	if !found || end >= len(m.text) {
		return found
	}
	first := m.text[pos]
	return g.bytes.has(first) && (m.has(g.tag, pos+g.offset) || blanks.has(first) || !isASCII(m.text[pos:end]))
}

// dispatch finds which of many nodes a line's tag selects, in time that does not grow with their number.
type dispatch struct {
	offset int
	root   trie
	// otherwise is where to go if no tag matches.
	otherwise int32
}

// trie holds the tags that start with some text.
type trie struct {
	// targets are the instructions of the nodes whose whole tag that text is, in order.
	targets []int32
	lowest  byte
	next    []trie // by the next byte, less lowest
}

// fewestToDispatch is how many nodes make a dispatch faster than their guards.
const fewestToDispatch = 3

// newDispatch returns a dispatch for as many of the nodes as have tags at one offset, and how many that is.
func (p *program) newDispatch(nodes []*node, fits func(*node) bool) (*dispatch, int) {
	d := &dispatch{}
	count := countWhile(nodes, func(n *node) bool {
		if !fits(n) || !n.needsTag() {
			return false
		}
		d.offset = nodes[0].firsts[0].tagOffset
		return !slices.ContainsFunc(n.firsts, func(first *node) bool { return first.tagOffset != d.offset })
	})
	if count < fewestToDispatch || !p.asciiIsOne {
		return nil, 0
	}
	return d, count
}

func (d *dispatch) add(n *node, target int32) {
	for _, first := range n.firsts {
		t := &d.root
		for _, b := range []byte(first.tag) {
			if len(t.next) == 0 {
				t.lowest = b
			}
			if b < t.lowest {
				t.lowest, t.next = b, append(make([]trie, t.lowest-b), t.next...)
			}
			t.next = append(t.next, make([]trie, max(int(b-t.lowest)+1-len(t.next), 0))...)
			t = &t.next[b-t.lowest]
		}
		t.targets = append(t.targets, target)
	}
}

// jump returns the first instruction from pc on whose node's tag is at pos. In any doubt that is pc.
// selected is the same if the tag was found, and otherwise -1.
func (m *machine) jump(in *instruction, pc int32, pos int) (next, selected int32) {
	d, text := in.dispatch, m.text
	pos, found := m.afterLead(in.guard, pos)
	// Blank lines, byte order marks and wide characters all move the tag, so they take the slow way.
	if !found || pos+d.offset >= len(text) || blanks.has(text[pos]) && (m.blankLineAt(pos) > 0 || m.has(byteOrderMark, pos)) || !isASCII(text[pos:pos+d.offset]) {
		return pc, -1
	}
	// Walk the trie of tags along the text. Every tag on the way matches, and the earliest instruction not yet passed wins.
	next, selected = d.otherwise, -1
	for t, at := &d.root, pos+d.offset; at < len(text); at++ {
		branch := int(text[at]) - int(t.lowest)
		if branch < 0 || branch >= len(t.next) {
			return next, selected
		}
		t = &t.next[branch]
		for _, target := range t.targets {
			if target >= pc && target < next {
				next, selected = target, target
			}
		}
	}
	return pc, -1
}
