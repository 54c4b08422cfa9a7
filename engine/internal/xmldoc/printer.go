package xmldoc

import (
	"encoding/binary"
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
	// Markup is copied in whole blocks. What follows overwrites the excess.
	markupBlock = 32
	// At this much doubt, only one document in so many is searched for.
	fullDoubt = 16
)

// plate is a stencil laid out for speed. It fits only trees that share its names, as those of one parser do.
type plate struct {
	outline      []outlined
	declarations []declared
	// The last hole is at the end of the markup, and takes no value.
	holes []plateHole
	// markup is all the text around the holes, and then a block of padding.
	markup unsafe.Pointer
	// room is the most that fill writes.
	room int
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

type plateHole struct {
	// at is the hole's place in the markup, and entry the index of its value, counting from the document.
	at                unsafe.Pointer
	entry, endTagSize int
	place             valuePlace
}

// Append appends what the function Append would.
func (p *Printer) Append(dst []byte, n Node) []byte {
	entries := n.subtree()
	found := p.latest
	if found == nil || !found.fits(entries) {
		found = p.find(n)
		p.latest = found
		if found == nil {
			return Append(dst, n)
		}
	}
	// fill does all the work, but for the values that it stops at.
	holes, from := found.holes, found.markup
	for {
		dst = slices.Grow(dst, found.room)
		size, left := fill(unsafe.Add(unsafe.Pointer(unsafe.SliceData(dst)), len(dst)), &entries[0], holes, from)
		dst = dst[:len(dst)+size]
		if left == 0 {
			return dst
		}
		h := &holes[len(holes)-left]
		if value := entries[h.entry].value(); len(value) > longestFilled {
			dst = appendEscaped(dst, value, h.place == inAttribute, nil)
		} else {
			dst = appendWithEscapes(dst, value, h.place == inAttribute, nil)
		}
		holes, from = holes[len(holes)-left+1:], h.at
	}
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
	if p.misses > 4*(p.made+4) {
		p.learn(n)
	}
	return nil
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
	if s == nil {
		return nil
	}
	p := &plate{}
	for i, e := range document.subtree() {
		p.outline = append(p.outline, outlined{e.name, e.link})
		if e.kind() == Namespace {
			p.declarations = append(p.declarations, declared{i, strings.Clone(e.value())})
		}
	}
	var markup []byte
	var offsets []int
	for _, h := range s.whole.holes {
		markup = append(markup, h.before...)
		offsets = append(offsets, len(markup))
		p.holes = append(p.holes, plateHole{entry: int(h.entry) + 1, endTagSize: int(h.endTagSize), place: placeFor(h.inAttribute)})
	}
	markup = append(markup, s.whole.rest...)
	offsets = append(offsets, len(markup))
	p.holes = append(p.holes, plateHole{})
	markup = append(markup, make([]byte, markupBlock)...)
	if len(markup) > maxPlateMarkup {
		return nil
	}
	for i, offset := range offsets {
		p.holes[i].at = unsafe.Pointer(&markup[offset])
	}
	p.markup = unsafe.Pointer(&markup[0])
	p.room = len(markup) + len(p.holes)*longestFilled
	return p
}

func (p *plate) fits(entries []entry) bool {
	outline := p.outline
	if len(outline) != len(entries) {
		return false
	}
	for i := range outline {
		if outline[i].name != entries[i].name || outline[i].link != entries[i].link {
			return false
		}
	}
	return p.declarations == nil || p.declares(entries)
}

func (p *plate) declares(entries []entry) bool {
	return !slices.ContainsFunc(p.declarations, func(d declared) bool { return entries[d.entry].value() != d.uri })
}

// longestFilled is the longest value that fill takes itself.
const longestFilled = 64

// fill writes some holes of a plate, each after its markup, which starts at from. It stops before a value that is long
// or may need an escape. It returns how much it wrote, and how many holes are left.
//
// The document fits the plate, and the plate's room is there. So nothing here needs a check of bounds or a call,
// either of which would keep the loop's variables out of registers.
func fill(room unsafe.Pointer, document *entry, holes []plateHole, from unsafe.Pointer) (size, left int) {
	out := room
	for left = len(holes); left > 0; left-- {
		h := &holes[len(holes)-left]
		markupSize := distance(from, h.at)
		copyBlock(out, from)
		for i := markupBlock; i < markupSize; i += markupBlock {
			copyBlock(unsafe.Add(out, i), unsafe.Add(from, i))
		}
		out, from = unsafe.Add(out, markupSize), h.at

		e := (*entry)(unsafe.Add(unsafe.Pointer(document), uintptr(h.entry)*unsafe.Sizeof(entry{})))
		value, length := unsafe.Pointer(e.text), int(e.extent)
		// Loads overlap instead of looping over the last few bytes, because most values are short.
		var found uint64
		switch {
		case length >= 8:
			if length > longestFilled {
				return distance(room, out), left
			}
			found = h.place.mayNeedEscape(copyWord(out, value, 0)) | h.place.mayNeedEscape(copyWord(out, value, length-8))
			for i := length - 16; i > 0; i -= 8 {
				found |= h.place.mayNeedEscape(copyWord(out, value, i))
			}
		case length >= 4:
			found = h.place.mayNeedEscape(copyHalf(out, value, 0)<<32 | copyHalf(out, value, length-4))
		case length > 0:
			const harmless = ones * 'a' &^ 0xFFFFFF
			found = h.place.mayNeedEscape(harmless | copyByte(out, value, 0)<<16 | copyByte(out, value, length>>1)<<8 | copyByte(out, value, length-1))
		case h.endTagSize > 0:
			// <a></a> becomes <a/>.
			*(*[2]byte)(unsafe.Add(out, -1)) = [2]byte{'/', '>'}
			out, from = unsafe.Add(out, 1), unsafe.Add(from, h.endTagSize)
			continue
		default:
			continue
		}
		if found&highs != 0 {
			break
		}
		out = unsafe.Add(out, length)
	}
	return distance(room, out), left
}

func distance(from, to unsafe.Pointer) int { return int(uintptr(to) - uintptr(from)) }

// copyBlock copies in two halves, since the compiler would call a function for the whole.
func copyBlock(to, from unsafe.Pointer) {
	type halves = [2][markupBlock / 2]byte
	(*halves)(to)[0] = (*halves)(from)[0]
	(*halves)(to)[1] = (*halves)(from)[1]
}

// These copy eight, four or one of the bytes at an offset, and return them.

func copyWord(to, from unsafe.Pointer, at int) uint64 {
	word := loadWord(from, at)
	binary.LittleEndian.PutUint64((*[8]byte)(unsafe.Add(to, at))[:], word)
	return word
}

func copyHalf(to, from unsafe.Pointer, at int) uint64 {
	half := binary.LittleEndian.Uint32((*[4]byte)(unsafe.Add(from, at))[:])
	binary.LittleEndian.PutUint32((*[4]byte)(unsafe.Add(to, at))[:], half)
	return uint64(half)
}

func copyByte(to, from unsafe.Pointer, at int) uint64 {
	b := *(*byte)(unsafe.Add(from, at))
	*(*byte)(unsafe.Add(to, at)) = b
	return uint64(b)
}
