// Package charset converts between UTF-8 and the encodings that interchanges arrive in.
//
// Decoding never fails and never loses a byte. One that is invalid in the encoding becomes a
// two-byte escape that is invalid UTF-8, so a parser reports it where it matters (Invalid), and a
// suspended message can be saved as it came (Restore).
package charset

import (
	"io"
	"unicode/utf8"
	"unsafe"
)

// Encoding is a character encoding. There is one value for each, so pointers can be compared.
type Encoding struct {
	name string
	page int
	bom  string
	// aliases are separated by spaces, in the form that Lookup reduces names to.
	aliases string
	codec   codec
}

// CodePage returns the number by which Windows, and so a schema, names the encoding.
func (e *Encoding) CodePage() int { return e.page }

type codec interface {
	// decode converts src, and leaves an unfinished last character unless atEnd.
	decode(dst, src []byte, atEnd bool) (out []byte, used int)
	// encode converts text up to the first character that is invalid or that the encoding lacks.
	encode(dst []byte, text string) (out []byte, used int)
	// runeLen is the size of a character, or of the question mark that replaces it.
	runeLen(r rune) int
}

// Name returns the name to write in an XML declaration.
func (e *Encoding) Name() string { return e.name }

// BOM returns the byte order mark, which is empty for a code page.
func (e *Encoding) BOM() []byte { return []byte(e.bom) }

// IsUnicode reports whether the encoding has every character.
func (e *Encoding) IsUnicode() bool { return e.bom != "" }

// IsSingleByte reports whether each character takes one byte.
func (e *Encoding) IsSingleByte() bool {
	_, isSingle := e.codec.(*singleByte)
	return isSingle
}

// Decode converts a whole file to UTF-8.
func (e *Encoding) Decode(data []byte) string {
	if e == UTF8 {
		return string(data)
	}
	text, _ := e.codec.decode(nil, data, true)
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// Append encodes text. It also returns the offset of the first character that the encoding lacks, or -1.
// Such characters are written as question marks.
func (e *Encoding) Append(dst []byte, text string) ([]byte, int) {
	if e == UTF8 {
		return append(dst, text...), -1
	}
	lacking := -1
	for at := 0; ; {
		var used int
		dst, used = e.codec.encode(dst, text[at:])
		at += used
		if at == len(text) {
			return dst, lacking
		}
		if lacking < 0 {
			lacking = at
		}
		dst, _ = e.codec.encode(dst, "?")
		_, size := utf8.DecodeRuneInString(text[at:])
		at += size
	}
}

// Has reports whether the encoding can write a character.
func (e *Encoding) Has(r rune) bool {
	if e.IsUnicode() || r < utf8.RuneSelf {
		return true
	}
	_, used := e.codec.encode(nil, string(r))
	return used > 0
}

// Restore appends the bytes that text was decoded from, invalid ones included.
func (e *Encoding) Restore(dst []byte, text string) []byte {
	if e == UTF8 {
		return append(dst, text...)
	}
	for {
		var used int
		dst, used = e.codec.encode(dst, text)
		text = text[used:]
		if text == "" {
			return dst
		}
		if b, ok := unescape(text); ok {
			dst, text = append(dst, b), text[escapeSize:]
			continue
		}
		_, size := utf8.DecodeRuneInString(text)
		dst, _ = e.codec.encode(dst, "?")
		text = text[size:]
	}
}

// RuneLen returns the size of a character in the encoding.
func (e *Encoding) RuneLen(r rune) int {
	if e == UTF8 {
		return max(utf8.RuneLen(r), 1)
	}
	return e.codec.runeLen(r)
}

// EncodedLen returns the size of text in the encoding.
func (e *Encoding) EncodedLen(text string) int {
	if e == UTF8 {
		return len(text)
	}
	if e.IsSingleByte() {
		return countCharacters(bytesOf(text))
	}
	total, unit := 0, e.codec.runeLen('A')
	for {
		ascii := asciiPrefix(bytesOf(text))
		total += ascii * unit
		text = text[ascii:]
		if text == "" {
			return total
		}
		if _, ok := unescape(text); ok {
			total, text = total+1, text[escapeSize:]
			continue
		}
		r, size := utf8.DecodeRuneInString(text)
		total, text = total+e.codec.runeLen(r), text[size:]
	}
}

// NewReader returns a reader of r's text as UTF-8.
func (e *Encoding) NewReader(r io.Reader) io.Reader {
	if e == UTF8 {
		return r
	}
	return &reader{codec: e.codec, input: r, raw: make([]byte, 0, 32<<10)}
}

type reader struct {
	codec        codec
	input        io.Reader
	raw, decoded []byte
	sent         int
	err          error
}

func (r *reader) Read(p []byte) (int, error) {
	for r.sent == len(r.decoded) {
		if r.err != nil {
			return 0, r.err
		}
		var n, used int
		n, r.err = r.input.Read(r.raw[len(r.raw):cap(r.raw)])
		raw := r.raw[:len(r.raw)+n]
		r.decoded, used = r.codec.decode(r.decoded[:0], raw, r.err != nil)
		r.raw, r.sent = append(r.raw[:0], raw[used:]...), 0
	}
	n := copy(p, r.decoded[r.sent:])
	r.sent += n
	return n, nil
}

// An escape starts with one of four bytes that UTF-8 never uses.
const (
	escapeLead = 0xF8
	escapeSize = 2
)

func appendEscaped(dst []byte, invalid ...byte) []byte {
	for _, b := range invalid {
		dst = append(dst, escapeLead|b>>6, 0x80|b&0x3F)
	}
	return dst
}

func unescape(text string) (b byte, ok bool) {
	if len(text) < escapeSize || text[0]&^3 != escapeLead {
		return 0, false
	}
	return text[0]<<6 | text[1]&0x3F, true
}

// bytesOf views a string as bytes, for reading only.
func bytesOf(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }
