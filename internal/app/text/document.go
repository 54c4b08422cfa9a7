// Package text lets an editor work on a file's text while the file's bytes stay exact.
//
// Three kinds of offset meet here. The engine counts bytes of the decoded text, in UTF-8; an editor counts
// UTF-16 units; and the file has bytes of its own encoding. A byte that is invalid in that encoding goes to the
// editor as U+EF00 plus its value, and comes back as the byte.
package text

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/inspect"
)

const (
	invalidByte = 0xEF00
	// stride is the distance between checkpoints, which bounds the cost of converting one offset.
	stride = 256
)

// Document is an immutable file in one encoding.
type Document struct {
	Data     []byte
	Encoding *inspect.Encoding
	BOM      []byte
	Text     string

	room Room
	// checkpoints is empty for ASCII, where offsets and units are the same.
	checkpoints []checkpoint
	indexed     bool
	lineEnds    LineEnds
	// page is the excerpt that was wanted last, and counted the place up to which lines were counted last.
	page    *Excerpt
	counted struct{ offset, lines int }
}

type checkpoint struct{ offset, units int }

// New decodes a file.
func New(data []byte, encoding *inspect.Encoding) *Document {
	d := &Document{Data: data, Encoding: encoding}
	d.BOM, d.Text = inspect.Decode(encoding, data)
	return d
}

func isASCII(text string) bool {
	var seen uint64
	for ; len(text) >= 8; text = text[8:] {
		seen |= binary.LittleEndian.Uint64([]byte(text[:8]))
	}
	for i := range len(text) {
		seen |= uint64(text[i])
	}
	return seen&0x8080808080808080 == 0
}

func (d *Document) index() []checkpoint {
	if !d.indexed && !isASCII(d.Text) {
		units := 0
		for offset, r := range d.Text {
			if offset >= len(d.checkpoints)*stride {
				d.checkpoints = append(d.checkpoints, checkpoint{offset, units})
			}
			units += utf16.RuneLen(r)
		}
	}
	d.indexed = true
	return d.checkpoints
}

// Units converts an offset in Text to an editor's.
func (d *Document) Units(offset int) int {
	offset = d.Clamp(offset)
	points := d.index()
	if len(points) == 0 {
		return offset
	}
	from := points[sort.Search(len(points), func(i int) bool { return points[i].offset > offset })-1]
	for at, r := range d.Text[from.offset:] {
		if from.offset+at >= offset {
			break
		}
		from.units += utf16.RuneLen(r)
	}
	return from.units
}

// Offset converts an editor's offset to one in Text.
func (d *Document) Offset(units int) int {
	points := d.index()
	if len(points) == 0 || units <= 0 {
		return d.Clamp(units)
	}
	from := points[sort.Search(len(points), func(i int) bool { return points[i].units > units })-1]
	for at, r := range d.Text[from.offset:] {
		if from.units >= units {
			return from.offset + at
		}
		from.units += utf16.RuneLen(r)
	}
	return len(d.Text)
}

// Clamp returns the offset in Text that is nearest to another.
func (d *Document) Clamp(offset int) int { return min(max(offset, 0), len(d.Text)) }

// ByteOffset converts an offset in Text to one in Data.
func (d *Document) ByteOffset(offset int) int {
	return min(len(d.BOM)+d.Encoding.EncodedLen(d.Text[:d.Clamp(offset)]), len(d.Data))
}

// Position returns the line and column of an offset, both from 1.
func (d *Document) Position(offset int) (line, column int) {
	before := d.Text[:d.Clamp(offset)]
	end := d.LineEnds().Break()
	// In a large file, the last place that was asked for is mostly nearer than the start.
	switch last := &d.counted; {
	case len(before) >= last.offset:
		last.lines += strings.Count(before[last.offset:], end)
	case len(before) > last.offset/2:
		last.lines -= strings.Count(d.Text[len(before):last.offset], end)
	default:
		last.lines = strings.Count(before, end)
	}
	d.counted.offset = len(before)
	return d.counted.lines + 1, utf8.RuneCountInString(before[strings.LastIndex(before, end)+1:]) + 1
}

// ForEditor returns the text as valid UTF-8.
func (d *Document) ForEditor() []byte {
	if len(d.index()) == 0 || utf8.ValidString(d.Text) {
		return []byte(d.Text)
	}
	out := make([]byte, 0, len(d.Text)+64)
	for text := d.Text; text != ""; {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			r = invalidByte + rune(text[0])
		}
		out, text = utf8.AppendRune(out, r), text[size:]
	}
	return out
}

// Splice replaces a range of a file's bytes.
type Splice struct {
	From, To int
	Insert   []byte
}

// Apply returns the changed bytes, and leaves data as it is.
func (s Splice) Apply(data []byte) []byte {
	return slices.Concat(data[:s.From], s.Insert, data[s.To:])
}

// Splice returns the change of bytes that replaces a range of Text. It fails if the encoding lacks a character.
func (d *Document) Splice(span inspect.Span, typed string) (Splice, error) {
	var restored []byte
	for _, r := range typed {
		if r&^0xFF == invalidByte {
			restored = append(restored, byte(r))
		} else {
			restored = utf8.AppendRune(restored, r)
		}
	}
	if r, lacks := firstLacking(d.Encoding, strings.ToValidUTF8(string(restored), "")); lacks {
		refused := "it was left out"
		if utf8.RuneCountInString(typed) > 1 {
			refused = "none of that text was put in"
		}
		return Splice{}, fmt.Errorf("%s has no %q, so %s; convert the file to UTF-8 first", d.Encoding.Name(), r, refused)
	}
	return Splice{d.ByteOffset(span.Start), d.ByteOffset(max(span.Start, span.End)), d.Encoding.Restore(nil, string(restored))}, nil
}

// firstLacking returns the first character of a text that an encoding cannot write, if there is one.
func firstLacking(encoding *inspect.Encoding, text string) (r rune, lacks bool) {
	_, at := encoding.Append(nil, text)
	if at < 0 {
		return 0, false
	}
	r, _ = utf8.DecodeRuneInString(text[at:])
	return r, true
}

// Difference returns the one splice that turns old into data, without the start and the end that they share.
func Difference(old, data []byte) Splice {
	shorter := min(len(old), len(data))
	start := 0
	for start+wordSize <= shorter && isSameWord(old[start:], data[start:]) {
		start += wordSize
	}
	for start < shorter && old[start] == data[start] {
		start++
	}
	end := 0
	for end+wordSize <= shorter-start && isSameWord(old[len(old)-end-wordSize:], data[len(data)-end-wordSize:]) {
		end += wordSize
	}
	for end < shorter-start && old[len(old)-1-end] == data[len(data)-1-end] {
		end++
	}
	return Splice{From: start, To: len(old) - end, Insert: data[start : len(data)-end]}
}

const wordSize = 8

// isSameWord compares the first bytes of two slices in one step, which bytes.Equal does not do in WebAssembly.
func isSameWord(a, b []byte) bool {
	return binary.LittleEndian.Uint64(a) == binary.LittleEndian.Uint64(b)
}

// With returns the bytes of the file if it had another text.
func (d *Document) With(text string) []byte { return d.Encoding.Restore(slices.Clone(d.BOM), text) }

// Convert returns the same text in another encoding, with an XML declaration changed to match.
func (d *Document) Convert(to *inspect.Encoding, bom bool) ([]byte, error) {
	if !utf8.ValidString(d.Text) {
		return nil, fmt.Errorf("the file has bytes that are not valid %s; read it in the right encoding before you convert it", d.Encoding.Name())
	}
	if r, lacks := firstLacking(to, d.Text); lacks {
		return nil, fmt.Errorf("%s has no %q, so the file was left as it was", to.Name(), r)
	}
	var data []byte
	if bom {
		data = slices.Clone(to.BOM())
	}
	return to.Restore(data, redeclare(d.Text, to)), nil
}

func redeclare(text string, to *inspect.Encoding) string {
	declaration, _, _ := strings.Cut(text[:min(len(text), 200)], "?>")
	_, value, found := strings.Cut(declaration, "encoding=")
	if !found || value == "" || !strings.HasPrefix(text, "<?xml") {
		return text
	}
	start := len(declaration) - len(value) + 1
	name := strings.ToLower(to.Name())
	if strings.HasPrefix(name, "utf-16") {
		name = "utf-16"
	}
	return text[:start] + name + text[start+max(strings.IndexByte(value[1:], value[0]), 0):]
}
