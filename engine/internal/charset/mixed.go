package charset

import (
	"bufio"
	"bytes"
	"io"
	"math"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/diag"
)

// mixGuard passes on an input in a single-byte code page, up to the first word that is plainly in UTF-8.
// Files get such words when they are joined, or when a program appends to them.
//
// A valid sequence proves nothing, since a code page spells one by accident now and then. But the accented
// letters of Western Europe all start with the byte C3, which is a capital in every page, and no word has
// that capital and a symbol beside a small letter, as in "cafÃ©".
type mixGuard struct {
	encoding *Encoding
	input    *bufio.Reader
	// previous is the last byte that was passed on.
	previous byte
	// err follows the bytes that input still holds.
	err error
}

const (
	accentLead = 0xC3
	// afterLead is how many bytes after that one decide: the rest of the character, and the next.
	afterLead = 2
)

func (e *Encoding) newMixGuard(r io.Reader) io.Reader {
	page, isSingleByte := e.codec.(*singleByte)
	if !isSingleByte || !page.load().keepsASCII {
		return r
	}
	return &mixGuard{encoding: e, input: bufio.NewReaderSize(r, checkChunk)}
}

func (g *mixGuard) Read(p []byte) (int, error) {
	if g.err == nil {
		_, g.err = g.input.Peek(1 + afterLead)
	}
	held, _ := g.input.Peek(g.input.Buffered()) // these bytes are there
	if len(held) == 0 {
		return 0, g.err
	}
	size := len(held)
	if g.err == nil {
		size -= afterLead
	}
	size = g.cleanPrefix(held, min(size, len(p)))
	if size == 0 && len(p) > 0 {
		return 0, g.encoding.mixed(held[:2])
	}
	n, err := g.input.Read(p[:size])
	if n > 0 {
		g.previous = p[n-1]
	}
	return n, err
}

// cleanPrefix returns the offset of the first letter in UTF-8 that starts before limit, or limit.
func (g *mixGuard) cleanPrefix(text []byte, limit int) int {
	for at := 0; ; at++ {
		next := bytes.IndexByte(text[at:limit], accentLead)
		if next < 0 {
			return limit
		}
		at += next
		before := g.previous
		if at > 0 {
			before = text[at-1]
		}
		if isLetterInUTF8(before, text[at:]) {
			return at
		}
	}
}

// isLetterInUTF8 judges the character that starts text by the bytes on either side.
func isLetterInUTF8(before byte, text []byte) bool {
	if _, size := utf8.DecodeRune(text); size != 2 {
		return false
	}
	var after byte
	if len(text) > 2 {
		after = text[2]
	}
	if isSmall(before) {
		return true
	}
	// A Portuguese word in capitals may end in Ã, and be followed by an apostrophe or a no-break space.
	mayEndWord := text[1] == 0x92 || text[1] == 0xA0
	return !mayEndWord && (isSmall(after) || isCapital(before) && isCapital(after))
}

func isSmall(b byte) bool   { return 'a' <= b && b <= 'z' }
func isCapital(b byte) bool { return 'A' <= b && b <= 'Z' }

// mixed is the error for a UTF-8 character in an input that is otherwise in a code page.
func (e *Encoding) mixed(character []byte) *diag.Diagnostic {
	return diag.Errorf("wrong-encoding", "the file mixes %s with UTF-8, so the %s here would be read as %s", e.name, diag.Value(string(character)), diag.Value(e.Decode(character))).
		Hintf("two files were probably joined: convert them to one encoding. --encoding %d insists on %s", e.page, e.name).
		At(diag.Span{Start: math.MaxInt})
}
