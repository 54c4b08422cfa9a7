package flatfile

import (
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/charset"
)

// ruler measures text in a layout's positions: UTF-16 units, or bytes of an encoding.
type ruler struct {
	bytesOf *charset.Encoding // nil for UTF-16 units
	// asciiIsOne says that each ASCII character takes one position.
	asciiIsOne bool
	// pairIsOne says the same of each character that has two bytes in UTF-8.
	pairIsOne bool
}

func (l *Layout) ruler(encoding *charset.Encoding) ruler {
	if !l.byByte {
		return ruler{asciiIsOne: true, pairIsOne: true}
	}
	return ruler{bytesOf: encoding, asciiIsOne: encoding.RuneLen('a') == 1, pairIsOne: encoding.IsSingleByte()}
}

// first returns the positions and the bytes that the first character of text takes.
func (r ruler) first(text string) (positions, size int) {
	if text[0] < utf8.RuneSelf && r.asciiIsOne {
		return 1, 1
	}
	switch char, size := utf8.DecodeRuneInString(text); {
	case char == utf8.RuneError && size == 1:
		return 1, 1
	case r.bytesOf != nil:
		return max(r.bytesOf.RuneLen(char), 1), size
	case char > 0xFFFF:
		return 2, size
	default:
		return 1, size
	}
}

// cut returns the bytes and the positions of the longest start of text that fits a width.
func (r ruler) cut(text string, width int) (size, positions int) {
	if width <= len(text) && width > 0 && r.asciiIsOne && isASCII(text[:width]) {
		return width, width
	}
	for size < len(text) {
		more, bytes := r.first(text[size:])
		if positions+more > width {
			break
		}
		size, positions = size+bytes, positions+more
	}
	return size, positions
}

func (r ruler) width(text string) int {
	_, positions := r.cut(text, unbounded)
	return positions
}

func (r ruler) unit() string {
	if r.bytesOf != nil {
		return "byte"
	}
	return "character"
}
