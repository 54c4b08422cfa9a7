package property

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// constantForm is how a constant is written in a filter.
type constantForm uint8

const (
	quoted  constantForm = iota // 'CA'
	numeral                     // 100
	truth                       // true()
)

// mirrored gives each operator of comparison for operands that have changed sides.
var mirrored = map[string]string{"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

func isComparison(token string) bool { return mirrored[token] != "" }

func isDigits(token string) bool { return strings.Trim(token, "0123456789") == "" }

// constantAt returns the constant with which some tokens start, and how many it takes: 0 if there is none.
func constantAt(tokens []string) (text string, form constantForm, length int) {
	if len(tokens) == 0 {
		return "", 0, 0
	}
	first := tokens[0]
	if len(first) >= 2 && (first[0] == '\'' || first[0] == '"') {
		return first[1 : len(first)-1], quoted, 1
	}
	if !math.IsNaN(xpath.ParseNumber(first)) {
		return first, numeral, 1
	}
	if (first == "true" || first == "false") && len(tokens) >= 3 && tokens[1] == "(" && tokens[2] == ")" {
		return first, truth, 3
	}
	return "", 0, 0
}

// standsAlone reports whether a range of tokens is a whole operand, so that no operator beside it binds one of its ends.
func standsAlone(tokens []string, start, end int) bool {
	isStart := start == 0 || slices.Contains([]string{"(", ",", "and", "or"}, tokens[start-1])
	return isStart && (end == len(tokens) || slices.Contains([]string{")", ",", "and", "or"}, tokens[end]))
}

// putPropertiesFirst turns each comparison such as 100 < Total round, in place.
func putPropertiesFirst(tokens []string) {
	for i := range tokens {
		_, _, length := constantAt(tokens[i:])
		end := i + length + 2
		if length == 0 || end > len(tokens) || !standsAlone(tokens, i, end) {
			continue
		}
		operator, name := tokens[end-2], tokens[end-1]
		if isComparison(operator) && xmldoc.IsName(strings.Replace(name, ":", "_", 1)) {
			copy(tokens[i:], slices.Concat([]string{name, mirrored[operator]}, tokens[i:i+length]))
		}
	}
}

// unquotedDate returns the first run of tokens such as 2024-05-01, or "".
func unquotedDate(tokens []string) string {
	for ; len(tokens) >= 5; tokens = tokens[1:] {
		year := tokens[0]
		month := tokens[2]
		day := tokens[4]
		if tokens[1] == "-" && tokens[3] == "-" && len(year) == 4 && isDigits(year+month+day) {
			return strings.Join(tokens[:5], "")
		}
	}
	return ""
}

// holds compares a property's value with the term's constant.
func (t *term) holds(value string) bool {
	order, isComparable := t.compare(value)
	switch {
	case t.operator == "!=":
		return !isComparable || order != 0
	case !isComparable:
		return false
	case order < 0:
		return t.operator[0] == '<'
	case order > 0:
		return t.operator[0] == '>'
	}
	return strings.HasSuffix(t.operator, "=")
}

// compare orders a value against the term's constant. Values that cannot be compared are unequal.
func (t *term) compare(value string) (order int, isComparable bool) {
	switch t.form {
	case numeral:
		return compareNumbers(value, t.text)
	case truth:
		return compareByType("boolean", value, t.text)
	}
	if order, isTyped := compareByType(t.Type, value, t.text); isTyped {
		return order, true
	}
	// Text ignores letter case, as in BizTalk's database.
	if t.operator == "=" || t.operator == "!=" {
		return 0, strings.EqualFold(value, t.text)
	}
	// BizTalk's bindings quote numbers too.
	if order, areNumbers := compareNumbers(value, t.text); areNumbers {
		return order, true
	}
	return strings.Compare(strings.ToLower(value), strings.ToLower(t.text)), true
}

// compareNumbers is exact. Floating point is fast, and settles all but long numbers that it rounds to the same.
func compareNumbers(a, b string) (order int, areNumbers bool) {
	const exactDigits = 15
	x, y := xpath.ParseNumber(a), xpath.ParseNumber(b)
	isNumeric := !math.IsNaN(x) && !math.IsNaN(y)
	if isNumeric && (x != y || max(len(a), len(b)) <= exactDigits) {
		return cmp.Compare(x, y), true
	}
	// This also reads what XML Schema allows and XPath does not: a plus sign.
	if order, areDecimals := compareByType("decimal", a, b); areDecimals {
		return order, true
	}
	return 0, isNumeric
}
