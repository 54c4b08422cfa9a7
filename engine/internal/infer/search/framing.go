package search

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

func checkSample(text string) error {
	trimmed := strings.TrimSpace(text)
	switch {
	case trimmed == "":
		return unfit("the sample is empty").Hintf("give a few lines of the flat file")
	case isJSON(trimmed):
		return unfit("the sample is JSON, not a flat file").Hintf("JSON needs no flat-file schema; a pipeline with the JSON decoder reads it")
	case strings.Contains(text, "\x00") || !utf8.ValidString(text):
		return unfit("the sample is not text in this encoding").Hintf("if it is UTF-16 or EBCDIC, say so with --encoding; a workbook must first be saved as CSV")
	}
	return nil
}

// isJSON reports whether text is an object or an array of them, or has an object on its first line.
func isJSON(text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	hasObject := strings.HasPrefix(strings.TrimLeft(text, "[ \t\r\n"), "{")
	return hasObject && (json.Valid([]byte(text)) || first != text && json.Valid([]byte(first)) && strings.HasSuffix(text, "}"))
}

// framing is a sample cut into records. They are called lines, whatever ends them.
type framing struct {
	terminator string
	// isOpenEnded says that the last line has no terminator.
	isOpenEnded bool
	// lines leaves out those that are blank.
	lines []string
	// hadBorder marks the lines that stand inside the border in the sample.
	border    border
	hadBorder map[string]bool
	// text is the whole sample.
	text string
}

// numberOf returns the number that an editor shows for one of the lines, counting from 1.
func (f framing) numberOf(index int) int {
	_, start := f.gapBefore(index)
	return 1 + max(countLineEnds(f.text[:start]), index)
}

// blanksBefore returns the number of blank lines directly above one of the lines.
func (f framing) blanksBefore(index int) int {
	end, start := f.gapBefore(index)
	return max(countLineEnds(f.text[end:start])-min(index, 1), 0)
}

// gapBefore returns the offsets at which the line before one of the lines ends, and at which that one starts.
func (f framing) gapBefore(index int) (end, start int) {
	for _, text := range f.lines[:index] {
		end += strings.Index(f.text[end:], text) + len(text)
	}
	return end, end + strings.Index(f.text[end:], f.lines[index])
}

func countLineEnds(text string) int { return max(strings.Count(text, "\n"), strings.Count(text, "\r")) }

// endsInSign reports whether records end in a character of their own, as the segments of EDI do.
func (f framing) endsInSign() bool { return strings.Trim(f.terminator, "\r\n") != "" }

// terminators are the signs that may end records.
const terminators = "~'/;!$#|^\x1C\x1D\x1E\x03\x15\u0085"

// frame cuts text into lines, outside the quoted values of a dialect.
// If every line ends in one of the terminators, which is not the separator, that ends the records.
func frame(text string, d dialect) framing {
	f := splitLines(text, d)
	sign, _ := utf8.DecodeLastRuneInString(f.lines[0])
	end := string(sign)
	if !strings.ContainsRune(terminators, sign) || strings.Contains(d.separator, end) || end == d.quote ||
		slices.ContainsFunc(f.lines, func(line string) bool { return !strings.HasSuffix(line, end) }) {
		return f
	}
	if len(f.lines) == 1 {
		segments := dialect{separator: end, escape: d.escape}.split(nil, strings.TrimSuffix(f.lines[0], end))
		if len(segments) == 1 || d.isPositional() && strings.ContainsRune(";|/^", sign) || slices.Contains(segments, "") {
			return f
		}
		return framing{terminator: end, lines: segments}
	}
	lines := make([]string, len(f.lines))
	for i, line := range f.lines {
		lines[i] = strings.TrimSuffix(line, end)
		if lines[i] == "" || strings.ContainsRune(";|^", sign) && strings.Contains(lines[i], end) {
			return f
		}
	}
	// The parser skips no blank line after such a sign, so one after every record is part of its end.
	end += f.terminator
	if strings.Count(text, end+f.terminator) >= len(lines)-1 {
		end += f.terminator
	}
	return framing{terminator: end, lines: lines}
}

// splitLines cuts text at its line ends. The first of them is taken for the file's.
func splitLines(text string, d dialect) (f framing) {
	keep := func(line string) {
		if strings.Trim(line, " ") != "" {
			f.lines = append(f.lines, line)
		}
	}
	start := 0
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\r' || text[i] == '\n':
			end := text[i : i+1]
			if strings.HasPrefix(text[i:], "\r\n") {
				end = "\r\n"
			}
			f.terminator = cmp.Or(f.terminator, end)
			keep(text[start:i])
			start = i + len(end)
			i = start - 1
		case d.quote != "" && text[i] == d.quote[0] && (i == start || strings.HasSuffix(text[start:i], d.separator)):
			i += max(d.quotedLength(text[i:])-1, 0)
		}
	}
	keep(text[start:])
	f.isOpenEnded = start < len(text)
	f.terminator = cmp.Or(f.terminator, "\r\n")
	return f
}

// class is what a character or a value is, as far as layout goes.
type class uint8

const (
	blank  class = iota
	digit        // or a number
	letter       // or words
	sign         // or digits with signs between them, such as a date
	mixed        // a value of letters and digits
	classes
)

func classOf(r rune) class {
	switch {
	case r == ' ' || r == '\u00A0':
		return blank
	case r >= '0' && r <= '9':
		return digit
	case r >= 'a' && r <= 'z', r >= 'A' && r <= 'Z', r >= utf8.RuneSelf && unicode.IsLetter(r), r == continued:
		return letter
	}
	return sign
}

func isDigit(b byte) bool  { return b >= '0' && b <= '9' }
func isUpper(b byte) bool  { return b >= 'A' && b <= 'Z' }
func isLower(b byte) bool  { return b >= 'a' && b <= 'z' }
func isLetter(b byte) bool { return isUpper(b) || isLower(b) || b >= utf8.RuneSelf }

// formOf returns a text with a mark for the class of each character, so that texts which are written alike become equal.
func formOf(text string) string {
	return strings.Map(func(r rune) rune { return '0' + rune(classOf(r)) }, text)
}
