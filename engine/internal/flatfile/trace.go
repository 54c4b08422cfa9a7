package flatfile

import (
	"cmp"
	"slices"
)

// reason is why a node did not match, from the least telling to the most.
type reason uint8

const (
	anothersLine reason = iota
	wrongTag
	noDelimiter
	leftover
	tooShort
	afterWrap
	unclosedWrap
)

// attempt is one failure of a node to match.
type attempt struct {
	reason reason
	node   *node
	pos    int
	// line is where the node's line starts.
	line   int
	serial int
}

// trace collects the furthest attempts of a run. A second run can stop at one of them, which
// leaves in the tree what had been read until then.
type trace struct {
	attempts []attempt
	start    int // of the message
	serial   int
	haltAt   int
	halted   bool
	// The last search for the start of a line began at searched, and found lineStart.
	searched, lineStart int
}

func (t *trace) reset(start, haltAt int) {
	*t = trace{attempts: t.attempts[:0], start: start, haltAt: haltAt, searched: start, lineStart: start}
}

// miss records, while tracing, that a node did not match.
func (m *machine) miss(why reason, n *node, pos int) {
	if m.trace != nil {
		m.note(why, n, pos)
	}
}

func (m *machine) note(why reason, n *node, pos int) {
	const most = 512
	t := m.trace
	t.serial++
	if t.haltAt > 0 {
		t.halted = t.serial >= t.haltAt
		return
	}
	if len(t.attempts) == most {
		slices.SortFunc(t.attempts, func(a, b attempt) int { return b.compare(a) })
		t.attempts = t.attempts[:most/2]
	}
	t.attempts = append(t.attempts, attempt{why, n, pos, m.lineOf(why, n, pos), t.serial})
}

// lineOf returns where the line of a failed attempt starts.
func (m *machine) lineOf(why reason, n *node, pos int) int {
	t := m.trace
	afterTag := n.owner != nil && n.owner.tag != "" && !m.hasChild()
	if n.isLine() && !afterTag && (why < noDelimiter || why == noDelimiter && pos == len(m.text)) {
		return pos
	}
	if !n.isLine() || m.terminator == "" {
		open := m.tree.Current()
		for record := n.owner; record != nil && !record.isLine(); record = record.owner {
			open = open.Parent()
		}
		return max(open.Span().Start, t.start)
	}
	// Attempts mostly move forward, so search only the text since the last one. That keeps a long line linear.
	if pos < t.lineStart {
		t.searched, t.lineStart = t.start, t.start
	}
	if from := min(t.searched, pos); m.lineStart(m.text, from, pos) > from {
		t.lineStart = m.lineStart(m.text, from, pos)
	}
	t.searched = max(t.lineStart, pos-len(m.terminator))
	return t.lineStart
}

// line returns the record or field whose line holds n.
func (n *node) line() *node {
	for !n.isLine() {
		n = n.owner
	}
	return n
}

// compare orders attempts by how much they tell: the furthest line, a record that was really
// wanted, one whose tag matched, and then the furthest point.
func (a attempt) compare(b attempt) int {
	return cmp.Or(cmp.Compare(a.line, b.line), cmp.Compare(a.weight(), b.weight()), cmp.Compare(a.pos, b.pos),
		cmp.Compare(a.reason, b.reason), cmp.Compare(a.serial, b.serial))
}

func (a attempt) weight() int {
	switch line := a.node.line(); {
	case a.reason == noDelimiter && (a.node.min == 0 || a.node.max > 1 || a.node.parent.isGroup() && a.node.parent.children[0] == a.node):
		return 0
	case line.tag != "" && (line != a.node || a.reason > noDelimiter):
		return 2
	}
	return 1
}

// furthest returns the attempts on the furthest line, the most telling first.
func (t *trace) furthest() []attempt {
	slices.SortFunc(t.attempts, func(a, b attempt) int { return b.compare(a) })
	end := slices.IndexFunc(t.attempts, func(a attempt) bool { return a.line != t.attempts[0].line })
	if end < 0 {
		end = len(t.attempts)
	}
	return slices.Clone(t.attempts[:end])
}
