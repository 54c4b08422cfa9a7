package text

import (
	"slices"
	"strings"
)

// LineEnds names the line ends of a file.
type LineEnds string

// The kinds of line end.
const (
	CRLF  LineEnds = "CRLF"
	LF    LineEnds = "LF"
	CR    LineEnds = "CR"
	Mixed LineEnds = "Mixed"
	None  LineEnds = "No line ends"
)

// Typed returns what the Enter key writes.
func (l LineEnds) Typed() string {
	switch l {
	case LF:
		return "\n"
	case CR:
		return "\r"
	}
	return "\r\n"
}

// Break returns the character at which an editor starts a new line.
func (l LineEnds) Break() string {
	typed := l.Typed()
	return typed[len(typed)-1:]
}

// LineEnds returns the kind of line end that the document has in its Beginning.
func (d *Document) LineEnds() LineEnds {
	if d.lineEnds == "" {
		d.lineEnds = lineEndsOf(d.Beginning())
	}
	return d.lineEnds
}

func lineEndsOf(text string) LineEnds {
	found := None
	for line := range strings.Lines(text) {
		kind := LF
		if strings.HasSuffix(line, "\r\n") {
			kind = CRLF
		} else if !strings.HasSuffix(line, "\n") {
			break
		}
		if found != None && found != kind {
			return Mixed
		}
		found = kind
	}
	if found == None && strings.Contains(text, "\r") {
		return CR
	}
	return found
}

// WithLineEnds returns a text with every line end changed to one kind.
func WithLineEnds(text string, to LineEnds) string {
	end := to.Typed()
	return strings.NewReplacer("\r\n", end, "\n", end, "\r", end).Replace(text)
}

// ConvertLineEnds returns the file's bytes with every line end changed to one kind. The lines themselves are copied and not
// encoded again, since an encoding such as Shift_JIS has two spellings of some characters.
func (d *Document) ConvertLineEnds(to LineEnds) []byte {
	converted := slices.Clone(d.BOM)
	lineEnd := d.Encoding.Restore(nil, to.Typed())
	text, data := d.Text, d.Data[len(d.BOM):]
	for {
		start := strings.IndexAny(text, "\r\n")
		if start < 0 {
			return append(converted, data...)
		}
		end := start + 1
		if strings.HasPrefix(text[start:], "\r\n") {
			end++
		}
		lineSize := min(d.Encoding.EncodedLen(text[:start]), len(data))
		endSize := min(d.Encoding.EncodedLen(text[start:end]), len(data)-lineSize)
		converted = append(append(converted, data[:lineSize]...), lineEnd...)
		text, data = text[end:], data[lineSize+endSize:]
	}
}
