package dotnet

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// FormatTimeSpan is TimeSpan.ToString for a duration in ticks. It reports whether the format is valid.
func FormatTimeSpan(ticks int64, format string, c *Culture) (string, bool) {
	size := uint64(max(ticks, -ticks))
	if ticks == -1<<63 {
		size = 1 << 63
	}
	days := int(size / uint64(TicksPerDay))
	rest := int64(size % uint64(TicksPerDay))
	var text []byte
	if len(format) <= 1 {
		if ticks < 0 {
			text = append(text, '-')
		}
		format = standardSpanFormat(format, days > 0, rest%TicksPerSecond > 0, c)
	}
	parts, err := splitPattern(format, "dhmsfF:.-/ HMy")
	for _, part := range parts {
		switch unit := strings.IndexByte("hms", part.letter); {
		case part.letter == 0:
			text = append(text, part.text...)
		case part.letter == 'd':
			text = appendPadded(text, days, part.count)
		case upper(part.letter) == 'F':
			text = appendTicks(text, rest, part)
		case unit >= 0 && part.count <= 2:
			text = appendPadded(text, int(rest/spanUnits[unit]%60), part.count)
		default:
			return "", false
		}
	}
	return string(text), err == nil && format != ""
}

var spanUnits = [...]int64{TicksPerHour, TicksPerMinute, TicksPerSecond}

func standardSpanFormat(letter string, hasDays, hasFraction bool, c *Culture) string {
	var days, clock, fraction string
	switch letter {
	case "", "c", "t", "T":
		days = `d\.`
		clock = `hh\:mm\:ss`
		fraction = `\.fffffff`
	case "g":
		days = `d\:`
		clock = `h\:mm\:ss`
		fraction = "'" + c.Decimal + "'FFFFFFF"
	case "G":
		return `d\:hh\:mm\:ss'` + c.Decimal + "'fffffff"
	}
	if hasDays {
		clock = days + clock
	}
	if hasFraction {
		clock += fraction
	}
	return clock
}

// Errors of ParseTimeSpan.
var (
	ErrSpanFormat = errors.New("the text is not a duration")
	ErrSpanRange  = errors.New("a part of the duration is out of range")
)

// ParseTimeSpan is TimeSpan.Parse: days alone, or [days.]hours:minutes[:seconds[.fraction]]. A colon may follow the days too.
func ParseTimeSpan(s string) (ticks int64, err error) {
	s, isNegative := strings.CutPrefix(strings.TrimSpace(s), "-")
	// The marks between the numbers tell which number is which.
	isMark := func(r rune) bool { return r < '0' || r > '9' }
	numbers := strings.FieldsFunc(s, isMark)
	marks := strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !isMark(r) }), "")
	if len(numbers) != len(marks)+1 {
		return 0, ErrSpanFormat
	}
	units := map[string]string{
		"": "d", ":": "hm", "::": "hms", "::.": "hmsf", ".:": "dhm", ".::": "dhms", ".::.": "dhmsf", ":::": "dhms", ":::.": "dhmsf",
	}[marks]
	if units == "" {
		return 0, ErrSpanFormat
	}
	if first, _ := strconv.Atoi(numbers[0]); units == "hms" && first > 23 {
		units = "dhm"
	}
	for i, digits := range numbers {
		part, ok := spanPart(units[i], digits)
		if !ok || ticks > math.MaxInt64-part {
			return 0, ErrSpanRange
		}
		ticks += part
	}
	if isNegative {
		ticks = -ticks
	}
	return ticks, nil
}

// spanPart returns the ticks in so many days, hours, minutes or seconds, or in the decimals of a second.
func spanPart(unit byte, digits string) (ticks int64, ok bool) {
	n, err := strconv.ParseInt(digits, 10, 32)
	switch unit {
	case 'd':
		return n * TicksPerDay, err == nil && n <= math.MaxInt64/TicksPerDay
	case 'h':
		return n * TicksPerHour, err == nil && n < 24
	case 'm':
		return n * TicksPerMinute, err == nil && n < 60
	case 's':
		return n * TicksPerSecond, err == nil && n < 60
	}
	in := cursor{digits}
	ticks, _ = in.fraction(7)
	return ticks, strings.Trim(in.rest, "0") == "" && (in.rest == "" || ticks == 0)
}
