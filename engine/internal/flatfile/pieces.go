package flatfile

import (
	"slices"
	"strings"
	"unicode"
)

// The checks on rows need the values of a line as a person sees them, whether or not the line matches its record.

// afterFirstValue returns what follows the first value of a delimited line and its delimiter, if there is one.
func afterFirstValue(n *node, line string) (rest string, divided bool) {
	line = line[len(n.tag):]
	if n.order == prefix {
		line = strings.TrimPrefix(line, n.delimiter)
	}
	if line != "" && line[0] == '"' {
		line = line[quotedLength(line):]
	}
	end := strings.IndexByte(line, n.delimiter[0])
	if end < 0 || end+len(n.delimiter) > len(line) {
		return "", false
	}
	return line[end+len(n.delimiter):], true
}

// quotedLength returns the length of the quoted value that starts text, or 0 if there is none.
func quotedLength(text string) int {
	end := 0
	for strings.HasPrefix(text[end:], `"`) {
		closing := strings.IndexByte(text[end+1:], '"')
		if closing < 0 {
			return 0
		}
		end += closing + len(`""`)
	}
	return end
}

// piecesOf appends the text of each column of a line, as the record would cut it.
func (p *program) piecesOf(pieces []string, n *node, line string) []string {
	if n.positional {
		pieces = slices.Grow(pieces, len(n.members)+1)
		for _, member := range n.members {
			if member.fixedWidth < 0 {
				break
			}
			size, _ := p.cut(line, member.fixedWidth)
			pieces = append(pieces, line[:size])
			line = line[size:]
		}
		return append(pieces, line)[:max(len(pieces), 1)]
	}
	if n.delimiter == "" {
		return append(pieces, line)
	}
	line = strings.TrimPrefix(line, n.tag)
	switch n.order {
	case prefix:
		line = strings.TrimPrefix(line, n.delimiter)
	case postfix:
		line = strings.TrimSuffix(line, n.delimiter)
	}
	for {
		quoted := quotedLength(line)
		end := strings.Index(line[quoted:], n.delimiter)
		if end < 0 {
			return append(pieces, line)
		}
		pieces = append(pieces, line[:quoted+end])
		line = line[quoted+end+len(n.delimiter):]
	}
}

// valuesOf is piecesOf without the spaces and quotation marks around each. It reuses the memory of spare.
func (p *program) valuesOf(spare []string, n *node, line string) []string {
	values := p.piecesOf(spare[:0], n, line)
	for i, value := range values {
		values[i] = strings.Trim(value, ` "`)
	}
	return values
}

const digitCharacters = "0123456789"

func looksNumeric(value string) bool {
	return strings.ContainsAny(value, digitCharacters) && strings.Trim(value, digitCharacters+"+-., ") == ""
}

// isFigure reports whether a value has digits and no letter: a number, a date, a time or an amount such as $5.
func isFigure(value string) bool {
	return strings.ContainsAny(value, digitCharacters) && !hasLetter(value)
}

// patternOf spells each digit of a value as 9 and each letter as a, so that ORD-17 and INV-20 are alike.
func patternOf(value string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsDigit(r):
			return '9'
		case unicode.IsLetter(r):
			return 'a'
		}
		return r
	}, value)
}
