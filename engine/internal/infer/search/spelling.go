package search

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/infer/model"
)

// Letters and digits cost the same however a line is cut, so spelling counts only the rest: the signs and spaces that
// are left inside values, and the ends of the values. The right separator turns dear signs into cheap ends.
// A wrong one cuts numbers and phrases, whose signs were cheap, and leaves the right one behind.
const (
	endBits = 3
	// sameEndBits is the end of a value that is as long as the one above it, or of a column.
	sameEndBits = 1
	// paddingBits is a run of spaces inside a value, which suggests columns.
	paddingBits = 10
	// strayBits is a space at the start of a value, or a quotation mark that does not wrap it.
	strayBits = 6
)

func (c *cutting) spell() (bits float64) {
	var above, values []string
	previous := ""
	for _, l := range c.scored {
		text := l.text[:min(len(l.text), longestScored)]
		switch {
		case isSeparatorLine(text):
			if text[len(text)-1:] != c.separator {
				bits += 100
			}
		case isRule(text), c.isComment(text) && !c.isLabelled:
		case c.isMixed && ownSeparator(text) != "":
			own := cutting{dialect: mixedDialect(ownSeparator(text))}
			bits += ownSeparatorBits + own.spellValues(own.split(nil, text), nil)
		case c.isPositional():
			bits += spellColumns(text, previous)
		case c.isLabelled:
			// The signs of a label are free, and it saves the end of a value.
			label := c.labelOf(text)
			bits += min(spellColumns(text[len(label):], previous), spellColumns(text, previous)-endBits)
			if label == "" {
				bits += endBits
			}
			if label != "" && label == markOf(text) && strings.Contains(strings.TrimRight(text, " "), "  ") {
				bits += paddingBits
			}
		default:
			values = c.split(values[:0], text[len(c.segmentKey(text)):])
			bits += c.spellValues(values, above)
			above, values = values, above
		}
		// Segments that end in a sign have signs between their values too, however well they line up.
		previous = model.When(!c.endsInSign(), text)
	}
	return bits
}

// isSeparatorLine reports whether a line is the one with which Excel states the separator.
func isSeparatorLine(text string) bool {
	return len(text) == len("sep=;") && strings.EqualFold(text[:4], "sep=")
}

func (c *cutting) spellValues(values, above []string) (bits float64) {
	for i, value := range values {
		bits += endBits
		if i < len(above) && len(above[i]) == len(value) {
			bits += sameEndBits - endBits
		}
		// A key that stands in the same place in the line above shows where the value starts, and so costs nothing.
		if key := keyOf(value); key != "" && i < len(above) && strings.HasPrefix(above[i], key) {
			value = value[len(key):]
		}
		if c.isQuoted(value) {
			continue
		}
		if value == "" && c.separator == " " {
			bits += paddingBits
		}
		value = strings.TrimRight(value, " ")
		trimmed := strings.TrimLeft(value, " ")
		if len(value) == len(trimmed)+1 && !c.trimsStart {
			bits += strayBits
		}
		for at := 0; at < len(trimmed); at++ {
			switch {
			case c.escape != "" && trimmed[at] == c.escape[0]:
				at++
			case trimmed[at] == ' ' && trimmed[at-1] == ' ':
			case strings.HasPrefix(trimmed[at:], "  "):
				bits += paddingBits
			default:
				bits += signBits(trimmed, at)
			}
		}
	}
	return bits
}

// spellColumns is the spelling of a line whose values are set apart by padding, or by standing under those above.
func spellColumns(text, above string) float64 {
	bits := float64(sameEndBits)
	text = strings.TrimRight(text, " ")
	for at := range len(text) {
		isAligned := at < len(above) && above[at] == text[at]
		switch {
		case text[at] == ' ' && (at == 0 || text[at-1] == ' '):
		case text[at] == ' ' && (isAligned || text[at+1] == ' '):
			bits += sameEndBits
		case isAligned && strings.IndexByte("+*#$!:", text[at]) >= 0:
			bits += sameEndBits
		default:
			bits += signBits(text, at)
		}
	}
	return bits
}

// signBits is the surprise of a byte inside a value.
func signBits(text string, at int) float64 {
	b := text[at]
	if isDigit(b) || isUpper(b) || isLower(b) {
		return 0
	}
	afterDigit := at > 0 && isDigit(text[at-1])
	next := byte(' ')
	if at+1 < len(text) {
		next = text[at+1]
	}
	switch {
	case b == ' ' && (afterDigit || isDigit(next)):
		return 5
	case b == ' ':
		return 2
	case b == ',' && afterDigit && isDigit(next) && isInNumber(text, at):
		return 4
	case b == ',' && next == ' ':
		return 3
	case b == ';' && next == ' ':
		return 8
	case b == ':' && (afterDigit && isDigit(next) || next == '\\' || strings.HasPrefix(text[at:], "://")):
		return 1
	case b == '"':
		return strayBits
	case b == '\t' || b == '|' || b < ' ' || strings.HasPrefix(text[at:], "¦"):
		return 14
	case b == ';':
		return 12
	case b == ',' || b == '^' || b == '~' || strings.HasPrefix(text[at:], "§"):
		return 10
	case strings.IndexByte("*+#!$:=", b) >= 0:
		return 7
	}
	return 0
}

// isInNumber reports whether the comma at an offset belongs to a number, as its decimal sign or between thousands.
func isInNumber(text string, at int) bool {
	const reach = 24
	inNumber := func(b byte) bool { return isDigit(b) || b == ',' || b == '.' }
	start, end := at, at
	for start > max(at-reach, 0) && inNumber(text[start-1]) {
		start--
	}
	for end < min(at+reach, len(text)) && inNumber(text[end]) {
		end++
	}
	return isNumber(strings.Trim(text[start:end], ",."))
}

// isNumber reports whether text is a number as people write them, such as -1.234,50.
func isNumber(text string) bool {
	text = strings.Trim(text, "+-%$€£ ()")
	run, marks := 0, 0
	var first, last byte
	for i := range len(text) {
		switch b := text[i]; {
		case isDigit(b):
			run++
		case b != ',' && b != '.' && b != '\'', marks > 0 && (run != 3 || last != first):
			return false
		default:
			if marks == 0 {
				first = b
			}
			last = b
			marks++
			run = 0
		}
	}
	return run > 0 && (marks < 2 || last != first || run == 3)
}
