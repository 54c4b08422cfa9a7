package property

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"github.com/debatch/debatch/engine/internal/schema"
)

// inUTC converts a dateTime for promotion. One with no zone is left as it is, unless local says which zone it is in.
func inUTC(value string, local *time.Location) string {
	date, ok := schema.ParseDate(strings.TrimSpace(value), "dateTime")
	if !ok || date.Zone == "" && local == nil {
		return value
	}
	moment := date.Instant()
	if date.Zone == "" {
		c := date.Clock
		moment = time.Date(c.Year(), c.Month(), c.Day(), c.Hour(), c.Minute(), c.Second(), c.Nanosecond(), local)
	}
	return moment.UTC().Format(time.RFC3339Nano)
}

// demotedLayouts has the form in which BizTalk demotes each type of date.
var demotedLayouts = map[string]string{
	"dateTime":   "2006-01-02T15:04:05.0000000Z",
	"date":       "2006-01-02Z",
	"time":       "15:04:05.0000000Z",
	"gYearMonth": "2006-01Z",
	"gYear":      "2006Z",
	"gMonthDay":  "--01-02Z",
	"gMonth":     "--01--Z",
	"gDay":       "---02Z",
}

// asBizTalkDemotes returns a date or time in UTC with every digit written. Other values are unchanged.
func asBizTalkDemotes(value, builtin string) string {
	layout, isDate := demotedLayouts[builtin]
	if !isDate {
		return value
	}
	date, ok := schema.ParseDate(strings.TrimSpace(value), builtin)
	if !ok {
		return value
	}
	return date.Instant().UTC().Format(layout)
}

var numericTypes = []string{
	"decimal", "float", "double", "integer", "long", "int", "short", "byte",
	"nonNegativeInteger", "positiveInteger", "nonPositiveInteger", "negativeInteger",
	"unsignedLong", "unsignedInt", "unsignedShort", "unsignedByte",
}

// compareByType orders two texts as values of a property's type, so that 007 is the int 7 and 1 is true.
// It reports false if the type is text, or if either is not of the type.
func compareByType(builtin, a, b string) (order int, ok bool) {
	switch {
	case builtin == "" || builtin == "string":
		return 0, false
	case builtin == "boolean":
		return compareAs(parseBoolean, cmp.Compare, a, b)
	case builtin == "dateTime":
		return compareAs(parseMoment, time.Time.Compare, a, b)
	case slices.Contains(numericTypes, builtin):
		return compareAs(parseNumber, decimal.Decimal.Cmp, a, b)
	}
	return 0, false
}

func compareAs[T any](parse func(string) (T, bool), compare func(T, T) int, a, b string) (order int, ok bool) {
	first, firstFits := parse(strings.TrimSpace(a))
	second, secondFits := parse(strings.TrimSpace(b))
	if !firstFits || !secondFits {
		return 0, false
	}
	return compare(first, second), true
}

func parseBoolean(text string) (truth int, ok bool) {
	switch strings.ToLower(text) {
	case "true", "1":
		return 1, true
	case "false", "0":
		return 0, true
	}
	return 0, false
}

func parseMoment(text string) (time.Time, bool) {
	date, ok := schema.ParseDate(text, "dateTime")
	return date.Instant(), ok
}

// parseNumber takes no exponent, since comparing 1e999999999 would write out its digits.
func parseNumber(text string) (decimal.Decimal, bool) {
	number, err := decimal.NewFromString(text)
	return number, err == nil && !strings.ContainsAny(text, "eE")
}

// AppendKey appends a form of a value that is the same for all those that an Equal condition takes to be equal.
func (d *Definition) AppendKey(dst []byte, value string) []byte {
	trimmed := strings.TrimSpace(value)
	switch {
	case d.Type == "" || d.Type == "string":
	case d.Type == "boolean":
		if truth, ok := parseBoolean(trimmed); ok {
			return strconv.AppendInt(dst, int64(truth), 10)
		}
	case d.Type == "dateTime":
		if moment, ok := parseMoment(trimmed); ok {
			return moment.UTC().AppendFormat(dst, time.RFC3339Nano)
		}
	case slices.Contains(numericTypes, d.Type):
		if number, ok := parseNumber(trimmed); ok {
			return append(dst, number.String()...)
		}
	}
	for _, r := range value {
		dst = utf8.AppendRune(dst, unicode.ToLower(unicode.ToUpper(r)))
	}
	return dst
}
