package search

import (
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/debatch/debatch/engine/internal/charset"
)

// dialect is a way to cut a line into values: at a separator, after a label, or else by columns.
type dialect struct {
	separator, quote, escape string
	// isLabelled says that a line is a label, such as "Name=" or ":20:", and one value.
	isLabelled bool
	// hasSignedLabels says that every label starts with a sign. "Name:" is then text that continues a value.
	hasSignedLabels bool
	// trimsStart says that spaces after a separator are padding, whether or not every separator has one.
	trimsStart bool
	// quotesAfterKeys says that a quoted value may follow a key, as in note="a b".
	quotesAfterKeys bool
	// isMixed says that tags are found by column, but that each kind of line may have a separator of its own.
	isMixed bool
	// bytesOf is set if columns count the bytes of this encoding.
	bytesOf *charset.Encoding
}

func (d dialect) isPositional() bool { return d.separator == "" && !d.isLabelled }

func (d dialect) hasOnlyColumns() bool { return d.isPositional() && !d.isMixed }

// split appends the values of a line. Quoted ones keep their quotation marks.
func (d dialect) split(values []string, text string) []string {
	for d.separator != "" {
		end := d.valueLength(text)
		if end == len(text) {
			break
		}
		values = append(values, text[:end])
		text = text[end+len(d.separator):]
	}
	return append(values, text)
}

func (d dialect) valueLength(text string) int {
	start := 0
	if d.quotesAfterKeys {
		start = len(keyOf(text))
	}
	for i := start + d.quotedLength(text[start:]); i < len(text); i++ {
		switch {
		case d.escape != "" && text[i] == d.escape[0]:
			i++
		case text[i] == d.separator[0] && strings.HasPrefix(text[i:], d.separator):
			return i
		}
	}
	return len(text)
}

// quotedLength returns the length of the quoted value that starts text, or 0 if there is none.
func (d dialect) quotedLength(text string) int {
	if d.quote == "" || text == "" || text[0] != d.quote[0] {
		return 0
	}
	for i := 1; i < len(text); i++ {
		rest := text[i+1:]
		switch {
		case text[i] != d.quote[0]:
		case rest == "" || rest[0] == '\r' || rest[0] == '\n' || strings.HasPrefix(rest, d.separator):
			return i + 1
		case rest[0] == d.quote[0]:
			i++
		default:
			return 0
		}
	}
	return 0
}

// isEmptyRow reports whether a line has separators and no value, as a spreadsheet saves a row that was cleared.
func (d dialect) isEmptyRow(text string) bool {
	return d.separator != "" && strings.Trim(text, d.separator+d.quote+" ") == ""
}

func (d dialect) isQuoted(value string) bool {
	return value != "" && d.quotedLength(value) == len(value)
}

func (d dialect) unquoted(value string) string {
	if !d.isQuoted(value) {
		return value
	}
	return strings.ReplaceAll(value[1:len(value)-1], d.quote+d.quote, d.quote)
}

// continued fills the further columns of a character that takes several.
const continued rune = -1

// columns returns a line with one entry for each column.
func (d dialect) columns(text string) []rune {
	columns := make([]rune, 0, len(text))
	for _, r := range text {
		columns = append(columns, r)
		width := utf16.RuneLen(r)
		if d.bytesOf != nil {
			width = d.bytesOf.RuneLen(r)
		}
		for range width - 1 {
			columns = append(columns, continued)
		}
	}
	return columns
}

// cellsOf returns a line with one byte for each column. A character beyond ASCII becomes a letter that no tag has.
func (d dialect) cellsOf(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return text
	}
	var cells []byte
	for _, r := range d.columns(text) {
		if r > unicode.MaxASCII || r == continued {
			r = 'é'
		}
		cells = append(cells, byte(r))
	}
	return string(cells)
}

// labelOf returns the label that starts a line, with its colon or equals sign, or "".
// A label is a few words, a code after a sign such as the first colon of ":20:", or a name in angle brackets.
func (d dialect) labelOf(text string) string {
	const longest = 32
	if strings.HasPrefix(text, "<") && !d.hasSignedLabels {
		return markOf(text)
	}
	start := 0
	if text != "" && strings.IndexByte(":{#@$%", text[0]) >= 0 {
		start = 1
	} else if d.hasSignedLabels {
		return ""
	}
	for i := start; i < min(len(text), longest); i++ {
		switch b := text[i]; {
		case (b == ':' || b == '=') && i > start:
			return text[:i+1]
		case isLetter(b), isDigit(b) && i > 0:
		case i > start && start == 0 && strings.IndexByte("_-. ", b) >= 0:
		default:
			return ""
		}
	}
	return ""
}

// labelsEnough reports whether the lines have several labels, and few lines lack one. Labels with signs are plain even among many that do.
// Labels that never recur and hold numbers are data, such as the start of a line up to a time.
func (d dialect) labelsEnough(lines []string) bool {
	labelled, numbered, last := 0, 0, 0
	distinct := map[string]bool{}
	for i, text := range lines {
		label := d.labelOf(text)
		if label == "" {
			continue
		}
		labelled++
		last = i
		if !distinct[label] && isLetter(label[0]) && strings.ContainsAny(label, "0123456789") {
			numbered++
		}
		distinct[label] = true
	}
	// Labels that all stand above lines of figures are the captions of a table.
	const fewestRows = 3
	if last+1 == labelled && len(lines)-labelled >= fewestRows && all(lines[labelled:], func(text string) bool { return isDigit(text[0]) }) {
		return false
	}
	isEnough := labelled*5 >= len(lines)*2 || d.hasSignedLabels && len(distinct) > 3 && labelled*6 >= len(lines)
	return isEnough && len(distinct) > 1 && len(distinct) <= maxKinds && numbered*2 <= len(distinct)
}
