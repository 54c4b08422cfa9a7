package xmldoc

import "unsafe"

// entry is a stored node. A large message has tens of millions, so it is packed into 32 bytes.
//
// Its place in the tree is relative to its own index, which the methods therefore take. So a subtree is moved by copying it.
type entry struct {
	name *Name
	// text is the first byte of the value, or the stamp of a Row.
	text *byte
	// extent is the length of the value, or else minus the number of descendants: no entry has both.
	// An open element does not count its descendants yet.
	extent int32
	link   link
	// start and stop are offsets in the source text.
	start, stop uint32
}

// link holds, from its lowest bit up, a kind, two flags, and how many entries back the parent is. A document has 0 for that.
type link uint32

const (
	kindBits      = 3
	flagBits      = 2
	distanceShift = kindBits + flagBits

	kindMask = 1<<kindBits - 1
	flagMask = 1<<flagBits - 1

	// maxEntries is the most that one tree can hold.
	maxEntries = 1 << (32 - distanceShift)
)

func newLink(kind Kind, distance int32) link { return link(distance)<<distanceShift | link(kind) }

func (e *entry) kind() Kind { return Kind(e.link & kindMask) }

// value does without the checks of unsafe.String, which cost more than all the rest.
func (e *entry) value() string {
	header := struct {
		text   *byte
		length int
	}{e.text, int(max(e.extent, 0))}
	return *(*string)(unsafe.Pointer(&header))
}

// setValue is for an entry without descendants.
func (e *entry) setValue(value string) {
	e.text = unsafe.StringData(value)
	e.extent = int32(len(value))
}

func (e *entry) hasValue() bool       { return e.extent > 0 }
func (e *entry) hasDescendants() bool { return e.extent < 0 }

func (e *entry) descendants() int32 { return -min(e.extent, 0) }

// end returns the index of the first entry after the descendants.
func (e *entry) end(index int32) int32 { return index + 1 - min(e.extent, 0) }

// next is end, for a walk among siblings. It branches, so that the processor need not wait for a leaf to know what follows.
func (e *entry) next(index int32) int32 {
	if e.extent < 0 {
		index -= e.extent
	}
	return index + 1
}

// setEnd leaves alone an entry with a value, which has no descendants.
func (e *entry) setEnd(index, end int32) {
	if !e.hasValue() {
		e.extent = index + 1 - end
	}
}

// parent returns the index of the parent. A document gives its own.
func (e *entry) parent(index int32) int32 { return index - int32(e.link>>distanceShift) }

func (e *entry) setParent(index, parent int32) {
	e.link = e.link&(1<<distanceShift-1) | link(index-parent)<<distanceShift
}

// firstFlag says where in Flags the two flags of each kind are.
var firstFlag = [1 << kindBits]uint8{Text: 0, Element: flagBits, Attribute: 2 * flagBits}

func (e *entry) flags() Flags { return Flags(e.link>>kindBits&flagMask) << firstFlag[e.kind()] }

// setFlags drops those that belong to another kind.
func (e *entry) setFlags(flags Flags) {
	own := link(flags>>firstFlag[e.kind()]) & flagMask
	e.link = e.link&^(flagMask<<kindBits) | own<<kindBits
}

// set fills the entry field by field, which is faster than assigning a whole one.
func (e *entry) set(name *Name, value string, link link, start, stop int) {
	e.name = name
	e.text = unsafe.StringData(value)
	e.place(int32(len(value)), link, start, stop)
}

// place fills the fields that hold no pointer.
func (e *entry) place(extent int32, link link, start, stop int) {
	e.extent = extent
	e.link = link
	e.start = uint32(start)
	e.stop = uint32(stop)
}

func (t *Tree) endOf(index int32) int32    { return t.entries[index].end(index) }
func (t *Tree) parentOf(index int32) int32 { return t.entries[index].parent(index) }
