package message

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// The stored form is messages one after another. A number is an unsigned varint, and a text is its size and its bytes.
//
//	message  = size of the rest (4 bytes, little-endian), seq, count, part..., count, property...
//	part     = name, form, data
//	property = namespace, name, origin, flags, value
//
// The open groups of a drop folder are kept so, which makes it a released format.
const sizeBytes = 4

// The flags of a stored property.
const (
	promotedFlag = 1 << iota
	sensitiveFlag
	lostFlag
	disputedFlag
)

// ErrDamaged says that stored messages have been changed or cut short.
var ErrDamaged = errors.New("a stored message is damaged")

// AppendStored appends a message in the stored form. It copies everything, so the arguments may be lent.
func AppendStored(dst []byte, seq int, context property.List, parts ...Part) []byte {
	start := len(dst)
	dst = append(dst, make([]byte, sizeBytes)...)
	dst = appendNumber(dst, seq)
	dst = appendNumber(dst, len(parts))
	for i := range parts {
		part := &parts[i]
		dst = appendText(dst, part.Name)
		dst = appendNumber(dst, int(part.Form))
		dst = appendText(dst, xmldoc.String(part.Bytes()))
	}
	dst = appendNumber(dst, len(context))
	for i := range context {
		p := &context[i]
		dst = appendText(dst, p.Space)
		dst = appendText(dst, p.Name)
		dst = appendText(dst, p.Origin)
		dst = appendNumber(dst, flagsOf(p))
		dst = appendText(dst, p.Value)
	}
	binary.LittleEndian.PutUint32(dst[start:], uint32(len(dst)-start-sizeBytes))
	return dst
}

// AppendStored appends the message in the stored form.
func (o *Owned) AppendStored(dst []byte) []byte {
	return AppendStored(dst, o.Seq, o.Context, o.Parts...)
}

func appendNumber(dst []byte, n int) []byte { return binary.AppendUvarint(dst, uint64(n)) }

func appendText(dst []byte, text string) []byte {
	dst = appendNumber(dst, len(text))
	if len(text) > cap(dst)-len(dst) {
		// What follows a long text is mostly short, and should not have it moved again.
		dst = memory.Grow(dst, len(text)+min(len(text), 64<<10))
	}
	return append(dst, text...)
}

func flagsOf(p *property.Property) (flags int) {
	// In the order of the flags' bits.
	for bit, isSet := range [...]bool{p.Promoted, p.Sensitive, p.Lost, p.Disputed} {
		if isSet {
			flags |= 1 << bit
		}
	}
	return flags
}

// Read yields the stored messages of a stream. After an error it yields no more.
func Read(from io.Reader) iter.Seq2[*Owned, error] {
	return func(yield func(*Owned, error) bool) {
		r := reader{from: from}
		if _, isBuffered := from.(io.ByteReader); !isBuffered {
			r.from = bufio.NewReader(from)
		}
		for {
			next, err := r.next()
			if errors.Is(err, io.EOF) || !yield(next, err) || err != nil {
				return
			}
		}
	}
}

// Each yields messages that this run has stored in memory, and which therefore cannot be damaged.
// A message points into those bytes, and is valid only until the next.
func Each(stored []byte) iter.Seq[*Owned] { return new(Decoder).Each(stored) }

// Decoder keeps the memory of Each from one call to the next. The zero value is ready to use.
type Decoder struct {
	reader  reader
	message Owned
}

// Each is the function of that name.
func (d *Decoder) Each(stored []byte) iter.Seq[*Owned] {
	return func(yield func(*Owned) bool) {
		for len(stored) > 0 {
			end := sizeBytes + int(binary.LittleEndian.Uint32(stored))
			d.reader.rest = stored[sizeBytes:end]
			if d.reader.decode(&d.message) != nil || !yield(&d.message) {
				return
			}
			stored = stored[end:]
		}
	}
}

type reader struct {
	from io.Reader
	// definitions and origins are those met so far. Most messages have the same few.
	definitions []*property.Definition
	origins     []string
	// rest is the unread end of the message at hand.
	rest      []byte
	isDamaged bool
}

func (r *reader) next() (*Owned, error) {
	if err := r.fill(); err != nil {
		return nil, err
	}
	o := &Owned{}
	if err := r.decode(o); err != nil {
		return nil, err
	}
	return o, nil
}

// decode replaces a message with the one at hand.
func (r *reader) decode(o *Owned) error {
	o.Seq = r.number()
	o.Parts = o.Parts[:0]
	for range r.count() {
		o.Parts = append(o.Parts, Part{Name: r.text(), Form: Form(r.number()), Data: r.bytes()})
	}
	o.Context = o.Context[:0]
	for range r.count() {
		o.Context = append(o.Context, r.property())
	}
	if r.isDamaged || len(r.rest) > 0 {
		return ErrDamaged
	}
	return nil
}

// fill reads the next message's bytes into memory of their own. It returns io.EOF if there is none.
func (r *reader) fill() error {
	var head [sizeBytes]byte
	_, err := io.ReadFull(r.from, head[:])
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return ErrDamaged
	}
	if err != nil {
		return err
	}
	// Growing with what is there, rather than allocating what is claimed, keeps a damaged size harmless.
	const trusted = 1 << 20
	size := int64(binary.LittleEndian.Uint32(head[:]))
	r.rest = nil
	for int64(len(r.rest)) < size {
		filled := len(r.rest)
		more := int(min(size-int64(filled), int64(max(filled, trusted))))
		r.rest = memory.Resize(r.rest, filled+more, 0)[:filled+more]
		_, err := io.ReadFull(r.from, r.rest[filled:])
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return ErrDamaged
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) number() int {
	if rest := r.rest; len(rest) > 0 && rest[0] < 0x80 {
		r.rest = rest[1:]
		return int(rest[0])
	}
	const most = 1 << 48
	n, size := binary.Uvarint(r.rest)
	if size <= 0 || n > most {
		r.isDamaged = true
		return 0
	}
	r.rest = r.rest[size:]
	return int(n)
}

// count reads a number of things that take at least a byte each.
func (r *reader) count() int {
	n := r.number()
	if n > len(r.rest) {
		r.isDamaged = true
		return 0
	}
	return n
}

func (r *reader) bytes() []byte {
	// Most sizes take one byte.
	if rest := r.rest; len(rest) > 0 && rest[0] < 0x80 && int(rest[0]) < len(rest) {
		end := 1 + int(rest[0])
		r.rest = rest[end:]
		return rest[1:end:end]
	}
	size := r.count()
	data := r.rest[:size:size]
	r.rest = r.rest[size:]
	return data
}

func (r *reader) text() string { return xmldoc.String(r.bytes()) }

func (r *reader) property() property.Property {
	space := r.text()
	name := r.text()
	origin := r.origin()
	flags := r.number()
	return property.Property{
		Definition: r.definition(space, name, flags&sensitiveFlag != 0),
		Value:      r.text(),
		Origin:     origin,
		Promoted:   flags&promotedFlag != 0,
		Lost:       flags&lostFlag != 0,
		Disputed:   flags&disputedFlag != 0,
	}
}

// origin owns its memory, since a copy of a property copies only its value.
func (r *reader) origin() string {
	text := r.text()
	if i := slices.Index(r.origins, text); i >= 0 {
		return r.origins[i]
	}
	r.origins = append(r.origins, strings.Clone(text))
	return r.origins[len(r.origins)-1]
}

func (r *reader) definition(space, name string, isSensitive bool) *property.Definition {
	for _, d := range r.definitions {
		if d.Name == name && d.Space == space && d.Sensitive == isSensitive {
			return d
		}
	}
	d := property.Define(space, name)
	d.Sensitive = isSensitive
	r.definitions = append(r.definitions, d)
	return d
}
