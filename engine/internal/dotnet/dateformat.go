package dotnet

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

// DateFormat is a compiled date pattern. It is safe for concurrent use.
type DateFormat struct {
	parts   []datePart
	culture *Culture
	// standard is the letter of a standard format, or 0.
	standard byte
}

// datePart is a run of one specifier, or literal text if the letter is 0.
type datePart struct {
	letter byte
	count  int
	text   string
}

// CompileDateFormat compiles the argument of DateTime.ToString, in which a lone letter names a standard format.
func CompileDateFormat(format string, c *Culture) (*DateFormat, error) {
	if len(format) > 1 {
		return CompileCustomDateFormat(format, c)
	}
	letter := cmp.Or(format, "G")[0]
	switch letter {
	case 'd':
		format = c.ShortDate
	case 'D':
		format = c.LongDate
	case 'f':
		format = c.LongDate + " " + c.ShortTime
	case 'F', 'U':
		format = c.LongDate + " " + c.LongTime
	case 'g':
		format = c.ShortDate + " " + c.ShortTime
	case 'G':
		format = c.ShortDate + " " + c.LongTime
	case 'm', 'M':
		format = c.MonthDay
	case 'y', 'Y':
		format = c.YearMonth
	case 't':
		format = c.ShortTime
	case 'T':
		format = c.LongTime
	case 'o', 'O':
		format = "yyyy-MM-ddTHH:mm:ss.fffffffK"
		c = Invariant
	case 'r', 'R':
		format = "ddd, dd MMM yyyy HH:mm:ss 'GMT'"
		c = Invariant
	case 's':
		format = "yyyy-MM-ddTHH:mm:ss"
		c = Invariant
	case 'u':
		format = "yyyy-MM-dd HH:mm:ss'Z'"
		c = Invariant
	default:
		return nil, fmt.Errorf("%q is not a standard date format", format)
	}
	f, err := CompileCustomDateFormat(format, c)
	if err == nil {
		f.standard = letter
	}
	return f, err
}

// CompileCustomDateFormat compiles a pattern such as yyyyMMdd. A lone letter is a custom specifier.
func CompileCustomDateFormat(pattern string, c *Culture) (*DateFormat, error) {
	parts, err := splitPattern(pattern, "dfFghHKmMstyzZ/:")
	for i, part := range parts {
		switch part.letter {
		case '/':
			parts[i] = datePart{text: strings.Repeat(c.DateSeparator, part.count)}
		case ':':
			parts[i] = datePart{text: strings.Repeat(c.TimeSeparator, part.count)}
		}
	}
	if err != nil {
		return nil, err
	}
	return &DateFormat{parts: parts, culture: c}, nil
}

// splitPattern cuts a date or duration pattern into runs of specifiers and literal text.
func splitPattern(pattern, specifiers string) (parts []datePart, err error) {
	var quote byte
	for i := 0; i < len(pattern); i++ {
		switch b := pattern[i]; {
		case b == '\\' || b == '%' && quote == 0:
			if i+1 == len(pattern) {
				return nil, fmt.Errorf("the format ends in %c", b)
			}
			if b == '\\' {
				i++
				parts = append(parts, datePart{text: pattern[i : i+1]})
			}
		case quote != 0 && b == quote:
			quote = 0
		case quote == 0 && (b == '\'' || b == '"'):
			quote = b
		case quote == 0 && strings.IndexByte(specifiers, b) >= 0:
			count := len(pattern[i:]) - len(strings.TrimLeft(pattern[i:], pattern[i:i+1]))
			if upper(b) == 'F' && count > 7 {
				return nil, errors.New("a format has at most 7 digits for fractions of a second")
			}
			parts = append(parts, datePart{letter: b, count: count})
			i += count - 1
		default:
			parts = append(parts, datePart{text: pattern[i : i+1]})
		}
	}
	if quote != 0 {
		return nil, fmt.Errorf("the format has no closing %c", quote)
	}
	return parts, nil
}

// HasZone reports whether the pattern prints an offset from UTC.
func (f *DateFormat) HasZone() bool {
	for _, part := range f.parts {
		if part.letter == 'z' || part.letter == 'K' {
			return true
		}
	}
	return f.standard == 'U'
}

// Append writes a date.
func (f *DateFormat) Append(dst []byte, d DateTime) []byte {
	if f.standard == 'U' || d.Kind == Zoned && (f.standard == 'u' || upper(f.standard) == 'R') {
		d = d.Universal()
	}
	t := d.Wall()
	c := f.culture
	start := len(dst)
	year, month, day := t.Date()
	hour, minute, second := t.Clock()
	for _, part := range f.parts {
		width := min(part.count, 2)
		switch part.letter {
		case 0:
			dst = append(dst, part.text...)
		case 'y':
			if part.count <= 2 {
				dst = appendPadded(dst, year%100, width)
			} else {
				dst = appendPadded(dst, year, part.count)
			}
		case 'M':
			dst = appendNamed(dst, part.count, int(month), c.ShortMonths[month-1], c.Months[month-1])
		case 'd':
			dst = appendNamed(dst, part.count, day, c.ShortDays[t.Weekday()], c.Days[t.Weekday()])
		case 'H':
			dst = appendPadded(dst, hour, width)
		case 'h':
			dst = appendPadded(dst, (hour+11)%12+1, width)
		case 'm':
			dst = appendPadded(dst, minute, width)
		case 's':
			dst = appendPadded(dst, second, width)
		case 'f', 'F':
			before := len(dst)
			dst = appendTicks(dst, d.Ticks, part)
			// An F that writes nothing takes its point with it.
			if len(dst) == before && before > start && dst[before-1] == '.' {
				dst = dst[:before-1]
			}
		case 't':
			dst = append(dst, c.designator(hour >= 12, part.count)...)
		case 'g':
			dst = append(dst, "A.D."...)
		case 'Z':
			dst = append(dst, strings.Repeat("Z", part.count)...)
		case 'z':
			dst = appendOffset(dst, int(d.Offset), part.count)
		case 'K':
			if d.Kind == UTC {
				dst = append(dst, 'Z')
			} else if d.Kind != Unspecified {
				dst = appendOffset(dst, int(d.Offset), 3)
			}
		}
	}
	return dst
}

// designator returns the culture's AM or PM, or for a count of 1 its first letter.
func (c *Culture) designator(afternoon bool, count int) string {
	text := c.AM
	if afternoon {
		text = c.PM
	}
	for i := range text {
		if count == 1 && i > 0 {
			return text[:i]
		}
	}
	return text
}

func appendNamed(dst []byte, count, number int, short, long string) []byte {
	switch count {
	case 1, 2:
		return appendPadded(dst, number, count)
	case 3:
		return append(dst, short...)
	}
	return append(dst, long...)
}

// appendTicks writes the fraction of a second; F drops its trailing zeros.
func appendTicks(dst []byte, ticks int64, part datePart) []byte {
	start := len(dst)
	dst = appendPadded(dst, int(ticks%TicksPerSecond), 7)[:start+part.count]
	for part.letter == 'F' && len(dst) > start && dst[len(dst)-1] == '0' {
		dst = dst[:len(dst)-1]
	}
	return dst
}

func appendOffset(dst []byte, minutes, count int) []byte {
	sign := byte('+')
	if minutes < 0 {
		sign, minutes = '-', -minutes
	}
	dst = appendPadded(append(dst, sign), minutes/60, min(count, 2))
	if count > 2 {
		dst = appendPadded(append(dst, ':'), minutes%60, 2)
	}
	return dst
}
