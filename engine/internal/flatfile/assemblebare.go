package flatfile

import (
	"cmp"

	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Most values are ASCII of the right type with nothing to shield, and stand in the XML just where the layout expects them.
// They are called bare, and are written a run at a time, with none of the questions that writeField asks.

// bareField is all that writing a bare value needs to know of its field.
type bareField struct {
	name xmldoc.ID
	// A value has at most longest bytes, and is followed by spaces up to width.
	longest, width int
	form           *schema.Form
	stops          stops
}

// isOnlyPadded reports whether a field has nothing around its value, unless spaces after it.
func (n *node) isOnlyPadded() bool {
	return n.wrap == "" && n.offset == 0 && n.minWidth == 0 && (!n.owner.positional || n.width > 0 && n.pad == " " && !n.right)
}

func newBareField(n *node, h *hazards) *bareField {
	return &bareField{name: n.name.ID, longest: cmp.Or(n.width, unbounded), width: n.width, form: h.form, stops: h.stops}
}

func (b *bareField) takes(value string) bool {
	return len(value) <= b.longest && b.stops.plain(value) && (b.form == nil || b.form.Fits(value))
}

func (b *bareField) append(dst []byte, value string) []byte {
	dst = append(dst, value...)
	if b.width > len(value) {
		return appendPadding(dst, " ", b.width-len(value))
	}
	return dst
}

// bareRunOf returns the single elements that some children start with, as far as they may be bare.
func (a *Assembler) bareRunOf(children []*node) []bareField {
	if known := a.bareRuns[children[0].index]; known != nil {
		return known
	}
	record := children[0].owner
	hasSimpleDelimiter := !record.holdsLines && len(record.delimiter) <= 1 && (record.order != postfix || record.delimiter == "")
	run := make([]bareField, countWhile(children, func(n *node) bool {
		return hasSimpleDelimiter && isSingleField(n) && !n.attribute && a.hazardsOf(n).bare != nil
	}))
	for i := range run {
		run[i] = *a.hazardsOf(children[i]).bare
	}
	// The later fields share the run, which keeps a wide record linear.
	for i := range max(len(run), 1) {
		a.bareRuns[children[i].index] = run[i:]
	}
	return run
}

// writeBareFields writes the first of some children, while the XML has each next and its value is bare. It returns how many.
func (a *Assembler) writeBareFields(f *filling, children []*node) (written int) {
	run := a.bareRunOf(children)
	if len(run) == 0 {
		return 0
	}
	out, leaves, delimiter := a.out, f.next.Leaves(), f.record.delimiter
	for ; written < len(run) && len(out) < maxOutput; written++ {
		b := &run[written]
		value, isLeaf := leaves.Text(written, b.name)
		if !isLeaf || !b.takes(value) {
			break
		}
		if delimiter != "" && (written > 0 || f.previous != nil || f.record.order == prefix) {
			out = append(out, delimiter[0])
		}
		out = b.append(out, value)
	}
	if written > 0 {
		a.out = out
		f.previous = children[written-1]
		f.next = f.next.AfterLeaves(written - 1)
		a.advance(f)
	}
	return written
}
