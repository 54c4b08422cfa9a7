package flatfile

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
)

// shape is what follows from a node's place in its layout.
type shape struct {
	// holdsLines marks a record whose children are whole lines.
	holdsLines bool
	// bounded says that a delimiter, or the end of the message, must follow the node.
	bounded bool
	// sealed marks a bounded record that shares no delimiter with those around it, and so can end in one place only.
	sealed bool
	// last says that nothing else of the same record can follow.
	last bool
	// mayFallShort and mayVanish say how a positional field may meet the end of its record.
	mayFallShort, mayVanish bool
	// mayLoseValues marks a required record whose values the optional fields before it may take.
	mayLoseValues bool

	// firsts are the tagged records, single lines and fields with which the node may start.
	firsts []*node
	// mayBeBare says that the node's content may have no child at all.
	mayBeBare bool
	// mayBeEmpty says that the node's content may take no character, and canConsume that it may take some.
	mayBeEmpty, canConsume bool
	// fixedWidth is the width of one occurrence, or -1 if it varies.
	fixedWidth int
	maxLines   int

	// avoidable says that the parser has another way on, if the node does not match.
	avoidable bool
	// skipsBlanks says that no record wants a blank line where the node is tried.
	skipsBlanks bool
	// rivals are the tagged records that could stand where this untagged node is tried.
	rivals []*node
	// longerTags are the records whose tags start with this one's.
	longerTags []*node

	// isRow marks a line that makes up the data of its file, and heads is the row whose titles a line may hold.
	isRow bool
	heads *node
	// isSimpleRow marks a row without a tag, that starts with an element and a delimiter of one byte.
	isSimpleRow bool
	// titles is set for each line whose fields' names are ever looked for.
	titles *titles
}

// maxRivals bounds the records that compete for one line. A layout with more tags tells its lines apart by them anyway.
const maxRivals = 64

// analyse works out the shape of every node. Each pass relies on those before it.
func (c *compiler) analyse() {
	for _, n := range c.nodes {
		c.shields = c.shields || n.wrap != "" || n.escape != ""
		c.hasChoices = c.hasChoices || n.max > n.min || n.kind == choiceNode
	}
	c.findLineEnd()
	root := c.root
	root.bounded = !c.endsItself()
	c.descend(root)
	c.findRows()
	c.follow(root, sequel{rivals: withTags(root.firsts)})
	c.tails = tailsOf(root)
	c.leaders = leadersOf(root)
	c.closer = closerOf(root)
	c.findLongerTags()
	c.findQuoting()
	if !root.canConsume {
		c.refuseEmpty(root)
	}
}

func (c *compiler) findLineEnd() {
	var kinds []string
	for _, n := range c.nodes {
		for _, delimiter := range [...]string{n.delimiter, n.repeating} {
			if end := lineEndIn(delimiter); end != "" && !slices.Contains(kinds, end) {
				kinds = append(kinds, end)
			}
		}
	}
	c.hasLineEnds = len(kinds) > 0
	if len(kinds) == 1 {
		c.lineEnd = kinds[0]
	}
}

func (c *compiler) refuseEmpty(n *node) {
	what := "this group"
	if !n.isGroup() {
		what = n.label()
	}
	c.report(n.location, diag.Errorf("matches-nothing", "%s takes no text, so reading it again and again would match nothing for ever", what).
		Hintf("give it a field, a tag or a delimiter"))
}

// descend works out what a node's ancestors decide, then its children, then what they decide.
func (c *compiler) descend(n *node) {
	if n.kind == recordNode {
		n.holdsLines = c.holdsLines(n)
		if n.holdsLines && c.terminator == "" {
			c.terminator = n.delimiter
		}
		n.sealed = n.bounded && !n.holdsLines && n.owner != nil && !n.shares(n.delimiter) && !n.shares(n.repeating)
		if n.tag != "" && n.isLine() {
			c.tagged = append(c.tagged, n)
		}
	}
	owner := n
	if n.isGroup() {
		owner = n.owner
	}
	final := !n.isGroup() || n.last
	optionalAfter := !n.isGroup() || n.mayFallShort
	if n.positional && n.owner != nil && n.owner.positional && !n.owner.holdsLines {
		optionalAfter = n.mayFallShort
	}
	// Whether a child may end its record depends on the children after it, so go from the last to the first.
	for _, child := range slices.Backward(n.children) {
		child.last = final && child.max == 1
		child.bounded = owner.delimiter != "" && (owner.order == postfix || owner.bounded) || owner.bounded && child.last
		child.mayFallShort = c.earlyEnd && optionalAfter
		child.mayVanish = child.min == 0 && (child.max > 1 || c.earlyEnd)
		if n.kind != choiceNode {
			final = false
			optionalAfter = optionalAfter && child.min == 0
		}
	}
	for i, child := range n.children {
		c.descend(child)
		if child.max == unbounded && !child.canConsume && owner.delimiter == "" && owner.repeating == "" {
			c.refuseEmpty(child)
		}
		child.mayLoseValues = !c.complexity && n.kind == recordNode && i > 0 && child.losesValuesTo(n.children[i-1])
	}
	n.measure()
}

// losesValuesTo reports whether an optional field before a record can take its values, as they share a delimiter.
func (n *node) losesValuesTo(before *node) bool {
	return n.kind == recordNode && n.min == 1 && n.last && n.tag == "" && n.delimiter != "" && !hasLineEnd(n.delimiter) &&
		n.delimiter == n.owner.delimiter && before.kind == fieldNode && before.min == 0
}

// holdsLines reports whether the children of a record are whole lines. A line end in its delimiter shows that.
// Without one, it must hold records, and stand inside nothing but records that hold lines too.
func (c *compiler) holdsLines(n *node) bool {
	hasRecords := slices.ContainsFunc(n.members, func(member *node) bool {
		return member.kind == recordNode && (!n.positional || member.tag != "" || member.max > 1)
	})
	switch {
	case n.owner == nil && n.delimiter != "":
		return hasLineEnd(n.delimiter) || hasRecords && (n.order == postfix || c.breakup || n.order == prefix && n.tag == "")
	case n.owner != nil && !n.owner.holdsLines:
		return false
	case n.delimiter == "":
		return hasRecords && (n.owner == nil || !n.bounded || n.owner.delimiter == "")
	}
	return hasLineEnd(n.delimiter) || n.delimiter == c.terminator || c.terminator == "" && n.order == postfix && hasRecords
}

// isLine reports whether a field or record starts where a line does.
func (n *node) isLine() bool { return !n.isGroup() && (n.owner == nil || n.owner.holdsLines) }

// shares reports whether a record around n uses the delimiter.
func (n *node) shares(delimiter string) bool {
	for outer := n.owner; outer != nil && delimiter != ""; outer = outer.owner {
		if outer.delimiter == delimiter || outer.repeating == delimiter {
			return true
		}
	}
	return false
}

func (n *node) skippable() bool { return n.min == 0 || n.isGroup() && n.mayBeBare }

// measure works out what a node's children decide.
func (n *node) measure() {
	if n.kind == fieldNode {
		n.firsts = []*node{n}
		n.maxLines = 1
		n.fixedWidth = -1
		n.mayBeEmpty = true
		n.canConsume = true
		if n.owner.positional {
			n.fixedWidth = n.offset + n.width
			n.mayBeEmpty = n.mayFallShort || n.mayVanish
			n.canConsume = n.fixedWidth > 0
		}
		return
	}
	if n.kind == choiceNode {
		n.measureChoice()
		n.indexBranches()
		return
	}
	// A sequence can start with any child up to its first required one. It has a fixed width only if every child has.
	n.mayBeBare, n.mayBeEmpty = true, true
	required := 0
	for _, child := range n.children {
		if n.mayBeBare {
			n.firsts = append(n.firsts, child.firsts...)
		}
		if !child.skippable() {
			n.mayBeBare, required = false, required+min(child.min, 2)
			n.mayBeEmpty = n.mayBeEmpty && child.mayBeEmpty
		}
		n.canConsume = n.canConsume || child.canConsume
		n.maxLines = grow(n.maxLines, child.maxLines, child.max)
		if n.fixedWidth < 0 || child.fixedWidth < 0 || child.max > 1 && child.min != child.max || child.min == 0 && child.kind != fieldNode {
			n.fixedWidth = -1
		} else {
			n.fixedWidth = grow(n.fixedWidth, child.fixedWidth, child.max)
		}
	}
	if n.kind == recordNode {
		n.measureRecord(required)
	}
}

func (n *node) measureChoice() {
	for i, child := range n.children {
		n.firsts = append(n.firsts, child.firsts...)
		n.mayBeBare = n.mayBeBare || child.skippable()
		n.mayBeEmpty = n.mayBeEmpty || child.mayBeEmpty
		n.canConsume = n.canConsume || child.canConsume
		n.maxLines = max(n.maxLines, grow(0, child.maxLines, child.max))
		if i == 0 {
			n.fixedWidth = child.fixedWidth
		}
		if child.fixedWidth != n.fixedWidth || child.max > 1 {
			n.fixedWidth = -1
		}
	}
}

// measureRecord adds what a record's own tag and delimiters decide. required counts the children that must occur.
func (n *node) measureRecord(required int) {
	if n.tag != "" || !n.holdsLines || n.order == prefix {
		n.firsts = []*node{n}
	}
	if n.tag != "" || n.delimiter != "" && (required > 1 || required == 1 && n.order != infix) {
		n.mayBeEmpty = false
	}
	if !n.positional && (n.tag != "" || n.delimiter != "") {
		n.fixedWidth = -1
		n.canConsume = n.canConsume || n.tag != "" || len(n.children) > 1 || len(n.children) == 1 && (n.order != infix || n.children[0].max > 1)
	}
	if !n.holdsLines && !hasLineEnd(n.delimiter+n.repeating) {
		n.maxLines = 1
	}
}

// grow returns sum + size*times, or unbounded if that is more.
func grow(sum, size, times int) int {
	return int(min(int64(sum)+int64(size)*int64(times), unbounded))
}

// takesBlank reports whether the node may start by matching a blank line.
// A row of several columns could, if they are optional, but nobody means a blank line as one.
func (n *node) takesBlank() bool {
	return n.kind == recordNode && n.tag == "" && n.mayBeBare && n.min > 0 && !n.isTable() || slices.ContainsFunc(n.firsts, func(first *node) bool {
		return first.mayBeEmpty && !first.isTable() || first.tag == "" && first.order == prefix && hasLineEnd(first.delimiter) || strings.IndexAny(first.tag, crlf) == 0
	})
}

// allTagged reports whether every way to start the node is a tag.
func (n *node) allTagged() bool {
	return len(n.firsts) > 0 && !slices.ContainsFunc(n.firsts, (*node).untagged)
}

func (n *node) untagged() bool { return n.tag == "" }

func withTags(nodes []*node) []*node { return slices.DeleteFunc(slices.Clone(nodes), (*node).untagged) }
