package xmldoc

import (
	"slices"
	"strings"
	"unsafe"
)

// Printer writes many documents as Append does, on one goroutine. The zero value is ready to use.
//
// It keeps a plate for each shape that it has met often. A document with a plate costs a comparison for each
// node, and a copy of each value and of the markup before it. Any other document goes to Append.
type Printer struct {
	// plates has each plate in one of the two places that placeOf gives, where a newer one may replace it.
	plates *[placeCount][2]*plate
	latest *plate
	// stamp is nil, or that of the rows which the latest plate fits.
	stamp *byte
	// made counts the plates so far, and misses the documents without one since the last.
	made, misses int
	// doubt grows with each search that finds no plate. Where there are too many shapes, searching only costs.
	doubt int
}

const (
	placeBits  = 7
	placeCount = 1 << placeBits
	// These bound the memory of a plate.
	maxPlateEntries = 256
	maxPlateMarkup  = 12 << 10
	// At this much doubt, only one document in so many is searched for.
	fullDoubt = 16
	// From this many plates on, a new one will mostly just replace another.
	manyPlates = 96
)

// plate is a stencil's text, with a quicker test of shape. It fits only trees that share its names, as those of one parser do.
type plate struct {
	outline      []outlined
	declarations []declared
	form
}

// outlined is what a plate asks of an entry. Equal links mean equal kinds, flags and nesting.
type outlined struct {
	name *Name
	link link
}

// declared is the namespace that an entry must declare.
type declared struct {
	entry int
	uri   string
}

// Append appends what the function Append would.
func (p *Printer) Append(dst []byte, n Node) []byte {
	top := n.entry()
	if top.text != p.stamp || top.text == nil {
		if p.latest == nil || !p.latest.fits(n.subtree()) {
			p.latest, p.stamp = p.find(n), nil
			if p.latest == nil {
				return Append(dst, n)
			}
		}
		p.stamp = top.stamp()
	}
	return p.latest.fill(dst, following(top))
}

// find returns the plate of a node, or nil.
func (p *Printer) find(n Node) *plate {
	entries := n.subtree()
	if len(entries) < 3 || len(entries) > maxPlateEntries {
		return nil
	}
	if p.plates != nil && (p.doubt < fullDoubt || p.misses%fullDoubt == 0) {
		for _, known := range &p.plates[placeOf(entries)] {
			if known != nil && known.fits(entries) {
				p.doubt = max(p.doubt-2, 0)
				return known
			}
		}
		p.doubt = min(p.doubt+1, 2*fullDoubt)
	}
	// Each plate waits for more misses than the one before, so that shapes which never repeat cost little.
	p.misses++
	if p.misses > p.patience() {
		p.learn(n)
	}
	return nil
}

// patience returns how many misses the next plate waits for.
func (p *Printer) patience() int {
	misses := 4 * (p.made + 4)
	if p.made >= manyPlates {
		misses *= 32
	}
	return misses
}

// placeOf tells most shapes apart by their size, their first element below the root, and their last node.
func placeOf(entries []entry) uint64 {
	const golden = 0x9E3779B97F4A7C15
	first, last := unsafe.Pointer(entries[2].name), unsafe.Pointer(entries[len(entries)-1].name)
	return (uint64(uintptr(first)) + uint64(uintptr(last))<<1 + uint64(len(entries))) * golden >> (64 - placeBits)
}

func (p *Printer) learn(document Node) {
	p.made++
	p.misses = 0
	if document.Kind() != Document || !document.OnlyChild().Valid() {
		return
	}
	if p.plates == nil {
		p.plates = new([placeCount][2]*plate)
	}
	if made := newPlate(document); made != nil {
		place := &p.plates[placeOf(document.subtree())]
		place[1] = place[0]
		place[0] = made
	}
}

// newPlate returns nil for a document that has no stencil, or too much markup.
func newPlate(document Node) *plate {
	s := newStencil(document.OnlyChild())
	if s == nil || len(s.whole.markup) > maxPlateMarkup {
		return nil
	}
	p := &plate{form: s.whole}
	for i, e := range document.subtree() {
		p.outline = append(p.outline, outlined{e.name, e.link})
		if e.kind() == Namespace {
			p.declarations = append(p.declarations, declared{i, strings.Clone(e.value())})
		}
	}
	return p
}

func (p *plate) fits(entries []entry) bool {
	if len(p.outline) != len(entries) {
		return false
	}
	// Stepping pointers takes fewer instructions than indexing, and this runs for every message.
	want, got := unsafe.SliceData(p.outline), unsafe.SliceData(entries)
	last := &entries[len(entries)-1]
	for want.name == got.name && want.link == got.link {
		if got == last {
			return p.declarations == nil || p.declares(entries)
		}
		want, got = following(want), following(got)
	}
	return false
}

func (p *plate) declares(entries []entry) bool {
	return !slices.ContainsFunc(p.declarations, func(d declared) bool { return entries[d.entry].value() != d.uri })
}
