package xslt

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// numberStyle is how xsl:number writes its numbers.
type numberStyle struct{ pattern, separator, groupSize expression }

func (c *compiler) numberStyle(e element) *numberStyle {
	return &numberStyle{c.optionalTemplate(e, "format", "1"), c.optionalTemplate(e, "grouping-separator", ""), c.optionalTemplate(e, "grouping-size", "")}
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// cutToken returns the punctuation that starts a pattern, the token after it, and the rest.
func cutToken(pattern string) (punctuation, token, rest string) {
	fromToken := strings.TrimLeftFunc(pattern, func(r rune) bool { return !isAlphanumeric(r) })
	rest = strings.TrimLeftFunc(fromToken, isAlphanumeric)
	return pattern[:len(pattern)-len(fromToken)], fromToken[:len(fromToken)-len(rest)], rest
}

// format gives each number the next token of the pattern, and the punctuation before that. The last pair serves for any
// numbers that are left.
func (s *numberStyle) format(r *Runner, n xmldoc.Node, numbers []int) string {
	pattern := r.stringOf(s.pattern, n)
	groups := grouping{separator: r.stringOf(s.separator, n)}
	if size := xpath.Round(xpath.ParseNumber(r.stringOf(s.groupSize, n))); size >= 1 && size < 100 {
		groups.size = int(size)
	}
	if utf8.RuneCountInString(groups.separator) > 1 {
		r.Fail(invalid("grouping-separator must be one character, not %.40q", diag.Value(groups.separator)))
	}
	r.Spend(len(pattern) * (1 + len(numbers)))
	suffix := pattern[len(strings.TrimRightFunc(pattern, func(r rune) bool { return !isAlphanumeric(r) })):]
	prefix, token, rest := cutToken(pattern)
	text, separator := append(r.scratch[:0], prefix...), "."
	for i, number := range numbers {
		if i > 0 {
			if punctuation, next, after := cutToken(rest); next != "" {
				separator = punctuation
				token = next
				rest = after
			}
			text = append(text, separator...)
		}
		text = appendNumber(text, number, token, groups)
	}
	r.scratch = append(text, suffix...)
	return r.Keep(r.scratch)
}

func appendNumber(text []byte, number int, token string, groups grouping) []byte {
	const greatestRoman = 32767
	switch {
	case token == "a" || token == "A":
		start := len(text)
		for ; number > 0; number = (number - 1) / 26 {
			text = append(text, token[0]+byte((number-1)%26))
		}
		slices.Reverse(text[start:])
		return text
	case token == "i" && number <= greatestRoman:
		return append(text, strings.ToLower(roman(number))...)
	case token == "I" && number <= greatestRoman:
		return append(text, roman(number)...)
	}
	// A token of digits, in any script, is zeros and a final one. Any other token stands for 1.
	zero, width := '0', 1
	one, size := utf8.DecodeLastRuneInString(token)
	isOne := unicode.IsDigit(one) && unicode.IsDigit(one-1) && !unicode.IsDigit(one-2)
	if isOne && strings.Trim(token[:len(token)-size], string(one-1)) == "" {
		zero = one - 1
		width = utf8.RuneCountInString(token)
	}
	digits := strconv.AppendInt(make([]byte, 0, 20), int64(number), 10)
	for place := max(width, len(digits)) - 1; place >= 0; place-- {
		digit := zero
		if place < len(digits) {
			digit += rune(digits[len(digits)-1-place] - '0')
		}
		text = groups.appendDigit(text, digit, place)
	}
	return text
}

type grouping struct {
	separator string
	size      int
}

// appendDigit appends the digit that has place others after it, and the separator if a group ends there.
func (g grouping) appendDigit(text []byte, digit rune, place int) []byte {
	text = utf8.AppendRune(text, digit)
	if g.size > 0 && place > 0 && place%g.size == 0 {
		text = append(text, g.separator...)
	}
	return text
}

func roman(number int) string {
	var text strings.Builder
	values := [...]int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1}
	for i, numeral := range [...]string{"M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"} {
		for ; number >= values[i]; number -= values[i] {
			text.WriteString(numeral)
		}
	}
	return text.String()
}
