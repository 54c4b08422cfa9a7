package charset

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/diag"
)

// sampleReach is how much text on each side of a fault is used to guess the real encoding.
const sampleReach = 256

// Invalid explains the invalid UTF-8 at text[at], which stands for a byte that is invalid in the encoding.
func (e *Encoding) Invalid(text string, at int) *diag.Diagnostic {
	b := text[at]
	if escaped, ok := unescape(text[at:]); ok && e != UTF8 {
		b = escaped
	}
	d := diag.Errorf("invalid-encoding", "byte 0x%s is not valid in %s", diag.Value(fmt.Sprintf("%02X", b)), e.name).At(diag.Span{Start: at, End: at + 1})
	rest := text[at:]
	switch {
	case e == UTF8 && !utf8.FullRuneInString(rest) && len(rest) > 1, e != UTF8 && e.IsUnicode() && len(rest) == escapeSize:
		return d.Hintf("the file ends in the middle of a character, so it was probably cut short")
	case e.Suggest(d, text, at):
		return d
	case e == UTF8 && windows1252.decodesCleanly([]byte{b}):
		return d.Hintf("in windows-1252 this byte is %s; if the file is in that code page, pass --encoding windows-1252", diag.Value(windows1252.Decode([]byte{b}))).WithFix(windows1252.fix())
	}
	return d.Hintf("the file is damaged here, or is in another encoding: name that with --encoding")
}

// decodesCleanly reports whether every byte of data is valid in the encoding.
func (e *Encoding) decodesCleanly(data []byte) bool { return utf8.ValidString(e.Decode(data)) }

// Suggest gives a diagnostic a hint and a fix if the text around an offset was plainly read in the
// wrong encoding, and reports whether it did.
func (e *Encoding) Suggest(d *diag.Diagnostic, text string, at int) bool {
	from := max(at-sampleReach, 0)
	to := min(at+sampleReach, len(text))
	for from < at && !utf8.RuneStart(text[from]) {
		from++
	}
	for to > at && to < len(text) && !utf8.RuneStart(text[to]) {
		to--
	}
	raw := e.Restore(nil, text[from:to])
	var actual *Encoding
	switch wide := wideForm(raw, e.EncodedLen(text[:from])); {
	case wide != nil && wide != e:
		actual = wide
		d.Hintf("every other byte is zero, so this looks like UTF-16 without a byte order mark: pass --encoding %s", wide.name)
	case !slices.Contains(ebcdicPages, e) && isMostlyPlain(ebcdic037.Decode(raw)) && plainShare(string(raw)) < 0.5 && e.RuneLen('A') == 1:
		actual = ebcdic037
		d.Hintf("this looks like EBCDIC from a mainframe: pass --encoding ibm037, or the sender's own page, such as 500, 1047 or 1140")
	case e != UTF8 && utf8.Valid(raw) && bytes.IndexByte(raw, 0) < 0 && (asciiPrefix(raw) < len(raw) || isMostlyPlain(string(raw)) && !isMostlyPlain(text[from:to])):
		actual = UTF8
		d.Hintf("this looks like UTF-8, not %s: pass --encoding utf-8", e.name)
	default:
		return false
	}
	d.Fix = new(actual.fix())
	return true
}

func (e *Encoding) fix() diag.Fix {
	return diag.Fix{Title: "Read the file as " + e.name, Option: "encoding", Value: e.name}
}

// wideForm recognises UTF-16 of mostly Latin text, in bytes that start at an offset of their file.
func wideForm(raw []byte, offset int) *Encoding {
	var zeros [2]int
	for i, b := range raw {
		if b == 0 {
			zeros[(offset+i)%2]++
		}
	}
	switch enough := max(len(raw)/3, 2); {
	case zeros[1] >= enough && zeros[0] <= zeros[1]/8:
		return utf16LE
	case zeros[0] >= enough && zeros[1] <= zeros[0]/8:
		return utf16BE
	}
	return nil
}

func isMostlyPlain(text string) bool { return len(text) >= 4 && plainShare(text) > 0.85 }

// plainShare is the part of a text made of ASCII letters, digits, white space and common punctuation.
func plainShare(text string) float64 {
	plain, all := 0, 0
	for _, r := range text {
		all++
		if 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' || strings.ContainsRune(" \t\r\n\u0085,.;:-+/|<>=\"*", r) {
			plain++
		}
	}
	return float64(plain) / float64(max(all, 1))
}
