package dotnet

import (
	"cmp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// ParseDate is DateTime.Parse. The local zone and any absent fields come from now.
func ParseDate(s string, c *Culture, now time.Time) (DateTime, bool) {
	d, ok := ParseDateAsWritten(s, c, 0, now)
	return d.ApplyStyles(0, now.Location()), ok
}

// looseDate reads a date whose format is unknown, piece by piece from the left. Most pieces say what they are: a number
// before a colon starts a time, one of three or more digits is the year, and a word is a month, a weekday, AM, PM or a
// zone. The short numbers that remain are set aside, and assign gives them their meaning at the end.
type looseDate struct {
	dateFields
	in                    cursor
	culture               *Culture
	numbers               [3]int // those of one or two digits, whose meaning depends on the rest
	count                 int
	yearFirst, monthFirst bool
}

// ParseDateAsWritten is ParseDate without the conversion to local time.
func ParseDateAsWritten(s string, c *Culture, styles DateStyles, today time.Time) (DateTime, bool) {
	p := looseDate{dateFields: noFields(), in: cursor{strings.TrimRight(s, "\x00")}, culture: c}
	for p.in.skipSpace(); p.in.rest != ""; p.in.skipSpace() {
		if !p.readPiece() {
			return DateTime{}, false
		}
	}
	if !p.assign() {
		return DateTime{}, false
	}
	return p.date(today, styles)
}

func (p *looseDate) hasFullDate() bool {
	parts := p.count
	if p.year >= 0 {
		parts++
	}
	if p.month >= 0 {
		parts++
	}
	return parts == 3
}

func (p *looseDate) readPiece() bool {
	switch b := p.in.rest[0]; {
	case isDigit(b):
		return p.readNumber()
	// A hyphen is a sign only where it can no longer divide the parts of a date.
	case b == '+' || b == '-' && (p.hasFullDate() || p.hour >= 0 && p.count == 0 && p.year < 0):
		if p.kind == Zoned {
			return false
		}
		digits := p.in.rest[1:]
		if _, size := leadingDigits(digits, 3); size < 3 && !strings.HasPrefix(digits[size:], ":") {
			return p.readOffset(&p.in, 1)
		}
		return p.readOffset(&p.in, 3)
	case b == '-' || b == '/':
		p.in.rest = p.in.rest[1:]
		return (p.count > 0 || p.year >= 0 || p.month >= 0) && !p.in.take(string(b))
	}
	return p.in.take(",") || p.in.take(".") || p.in.take("\u00a0") || p.in.take("年") || p.in.take("月") || p.in.take("日") || p.readWord()
}

func (p *looseDate) readNumber() bool {
	value, size := p.in.digits(9)
	after := p.in
	after.skipSpace()
	switch {
	case after.take(":") || p.hasFullDate() && after.take(p.culture.TimeSeparator):
		p.in = after
		return size <= 2 && p.readTime(value)
	case p.hour < 0 && size <= 2 && p.word(&after, []string{"AM", "PM"}) >= 0:
		p.hour = value
	case p.hasFullDate() || size > 2 && p.year >= 0:
		return false
	case size > 2:
		p.year, p.yearFirst = value, p.count == 0
	default:
		p.numbers[p.count] = value
		p.count++
	}
	return true
}

func (p *looseDate) readTime(hour int) bool {
	if p.hour >= 0 {
		return false
	}
	var size int
	p.in.skipSpace()
	p.hour = hour
	p.minute, size = p.in.digits(2)
	if size > 0 && (p.in.take(":") || p.in.take(p.culture.TimeSeparator)) {
		p.second, size = p.in.digits(2)
		if size > 0 && p.in.take(".") {
			p.fraction, _ = p.in.fraction(7)
			if next, _ := p.in.digits(1); next >= 5 {
				p.fraction++
			}
			p.in.rest = strings.TrimLeft(p.in.rest, "0123456789")
		}
	}
	return size > 0 && (p.in.rest == "" || !isDigit(p.in.rest[0]))
}

// word takes a whole word from one of the lists, and returns its index there or -1.
func (p *looseDate) word(in *cursor, lists ...[]string) int {
	for _, names := range lists {
		after := *in
		index := after.name(names)
		if next, _ := utf8.DecodeRuneInString(after.rest); index >= 0 && !unicode.IsLetter(next) {
			*in = after
			return index
		}
	}
	return -1
}

func (p *looseDate) readWord() bool {
	c := p.culture
	if month := p.word(&p.in, c.Months, c.ShortMonths, Invariant.Months, Invariant.ShortMonths); month >= 0 {
		fresh := p.month < 0 && !p.hasFullDate()
		p.month = month + 1
		p.monthFirst = p.count == 0
		return fresh
	}
	if day := p.word(&p.in, c.Days, c.ShortDays, Invariant.Days, Invariant.ShortDays); day >= 0 {
		p.weekday = day
		return true
	}
	if half := p.word(&p.in, []string{c.AM, c.PM}, []string{"AM", "PM"}); half >= 0 {
		p.afternoon = half
		return true
	}
	if p.word(&p.in, []string{"Z", "GMT"}) >= 0 {
		p.kind = UTC
		return true
	}
	if p.word(&p.in, []string{"T"}) >= 0 {
		hour, size := p.in.digits(2)
		return size == 2 && p.in.take(":") && p.readTime(hour)
	}
	return strings.Contains(c.LongDate, "'de") && p.word(&p.in, []string{"de", "den"}) >= 0
}

// assign gives the short numbers their meaning, by the order of the culture's short date.
// It reports whether the pieces make a date or a time.
func (p *looseDate) assign() bool {
	n := p.numbers
	leading := cmp.Or(p.culture.ShortDate, "M")[0] // d, M or y
	hasMonth := p.month >= 0
	hasYear := p.year >= 0
	switch {
	case p.count == 0: // May 2024, or a time alone
		return hasMonth == hasYear && (hasYear || p.hour >= 0)
	case p.count == 1 && hasMonth && !hasYear && !p.monthFirst && p.culture.YearMonth[0] == 'y': // 24 May, where the year leads
		p.year = fullYear(n[0])
	case p.count == 1 && hasMonth: // 5 May
		p.day = n[0]
	case p.count == 1: // 2024-05
		p.month = n[0]
		return hasYear
	case hasMonth: // 05-May-24, or the other way round if the month has no such day
		day, year := n[0], n[1]
		if leading == 'y' {
			day, year = year, day
		}
		if day > DaysInMonth(fullYear(year), p.month) {
			day, year = year, day
		}
		p.day = day
		p.year = fullYear(year)
	case p.count == 3 && leading == 'y':
		p.year = fullYear(n[0])
		p.month = n[1]
		p.day = n[2]
	default: // after a full year, the month comes first in every culture
		p.month, p.day = n[0], n[1]
		if leading == 'd' && !p.yearFirst {
			p.month, p.day = p.day, p.month
		}
		if p.count == 3 {
			p.year = fullYear(n[2])
		}
	}
	return true
}
