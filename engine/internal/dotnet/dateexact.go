package dotnet

import (
	"strings"
	"time"
)

// DateStyles adjusts how a date is parsed. The values are those of DateTimeStyles.
type DateStyles int

// The styles.
const (
	DateLeadingWhite DateStyles = 1 << iota
	DateTrailingWhite
	DateInnerWhite
	NoCurrentDateDefault
	AdjustToUniversal
	AssumeLocal
	AssumeUniversal
	RoundtripKind
)

// dateFields is what a text said about a date. Absent numbers are -1.
type dateFields struct {
	year, month, day, weekday int
	hour, minute, second      int
	afternoon                 int  // 0 for AM and 1 for PM
	is24Hour                  bool // the hour is on a 24-hour clock, and must agree with AM or PM
	fraction                  int64
	offset                    int
	kind                      Kind
}

func noFields() dateFields {
	return dateFields{year: -1, month: -1, day: -1, weekday: -1, hour: -1, minute: -1, second: -1, afternoon: -1}
}

// fullYear places a two-digit year in 1930 to 2029.
func fullYear(year int) int {
	if year < 30 {
		return 2000 + year
	}
	return 1900 + year
}

// date checks the fields and fills in what is absent from today's date. NoCurrentDateDefault puts a time
// alone on 1 January of the year 1; a day with no year is still in the present year.
func (p *dateFields) date(today time.Time, styles DateStyles) (DateTime, bool) {
	if p.year < 0 && p.month < 0 && p.day < 0 {
		if styles&NoCurrentDateDefault != 0 {
			today = time.Time{}
		}
		p.month = int(today.Month())
		p.day = today.Day()
	}
	if p.year < 0 {
		p.year = today.Year()
	}
	if p.month < 0 {
		p.month = 1
	}
	if p.day < 0 {
		p.day = 1
	}
	d, ok := NewDate(p.year, p.month, p.day)
	if p.afternoon == 0 && p.hour > 12 || p.is24Hour && p.afternoon >= 0 && p.hour/12 != p.afternoon {
		return d, false
	}
	p.hour = max(p.hour, 0)
	if p.afternoon >= 0 && p.hour <= 12 {
		p.hour = p.hour%12 + 12*p.afternoon
	}
	ok = ok && p.hour < 24 && p.minute < 60 && p.second < 60 && max(p.offset, -p.offset) <= 14*60 &&
		(p.weekday < 0 || p.weekday == int(d.Wall().Weekday()))
	d.Ticks += int64(p.hour*3600+max(p.minute, 0)*60+max(p.second, 0))*TicksPerSecond + p.fraction
	d.Offset = int16(p.offset)
	d.Kind = p.kind
	return d, ok && d.Valid()
}

// ApplyStyles turns a date as written into the DateTime that .NET returns: one with a zone becomes local time.
func (d DateTime) ApplyStyles(styles DateStyles, zone *time.Location) DateTime {
	switch {
	case d.Kind == UTC && styles&RoundtripKind != 0:
		return d
	case d.Kind != Unspecified:
	case styles&AssumeUniversal != 0:
		d.Kind = UTC
	case styles&AssumeLocal != 0:
		d.Kind = Local
		d = d.WithOffsetIn(zone)
	default:
		return d
	}
	if styles&AdjustToUniversal != 0 {
		return d.Universal()
	}
	return d.In(zone)
}

// Parse reads text that matches the pattern exactly. The result is as written: Zoned if the text has
// an offset, UTC if it has a Z, and on 1 January of the year 1 if it has no date.
func (f *DateFormat) Parse(s string) (DateTime, bool) { return f.ParseExact(s, 0, time.Time{}) }

// ParseExact is Parse with styles for white space, and a date to take absent fields from.
func (f *DateFormat) ParseExact(s string, styles DateStyles, today time.Time) (DateTime, bool) {
	if styles&DateLeadingWhite != 0 {
		s = strings.TrimLeft(s, " \t\r\n")
	}
	if styles&DateTrailingWhite != 0 {
		s = strings.TrimRight(s, " \t\r\n")
	}
	in, p := cursor{s}, noFields()
	for i := 0; i < len(f.parts); i++ {
		part := f.parts[i]
		if styles&DateInnerWhite != 0 {
			in.skipSpace()
			if part.text == " " {
				continue
			}
		}
		switch {
		// GMT is a zone even without quotes, though its M has been taken for a month.
		case part.text == "G" && i+2 < len(f.parts) && f.parts[i+1].letter == 'M' && f.parts[i+2].text == "T" && in.take("GMT"):
			p.kind = UTC
			i += 2
		case part.letter != 0:
			if !p.read(&in, part, f.culture) {
				return DateTime{}, false
			}
		case in.take(part.text) || part.text == "":
		// A fraction written with F may be missing, and its point with it.
		case part.text == "." && i+1 < len(f.parts) && f.parts[i+1].letter == 'F':
			i++
		default:
			return DateTime{}, false
		}
	}
	if f.standard == 'U' {
		p.kind = UTC
	}
	d, ok := p.date(today, styles)
	return d, ok && in.rest == "" && s != ""
}

// read takes one specifier's text. A field that the pattern has twice must have the same value both times.
func (p *dateFields) read(in *cursor, part datePart, c *Culture) bool {
	set := func(field *int, value int, ok bool) bool {
		ok = ok && (*field < 0 || *field == value)
		*field = value
		return ok
	}
	number := func(field *int) bool {
		value, size := in.digits(2)
		return set(field, value, size >= min(part.count, 2))
	}
	name := func(field *int, first int, short, long []string) bool {
		if part.count == 3 {
			long = short
		}
		index := in.name(long)
		return set(field, first+index, index >= 0)
	}
	switch part.letter {
	case 'y':
		year, size := in.digits(min(max(part.count, 2), 9))
		if part.count <= 2 {
			year = fullYear(year)
		}
		return set(&p.year, year, size >= part.count)
	case 'M':
		if part.count > 2 {
			return name(&p.month, 1, c.ShortMonths, c.Months)
		}
		return number(&p.month)
	case 'd':
		if part.count > 2 {
			return name(&p.weekday, 0, c.ShortDays, c.Days)
		}
		return number(&p.day)
	case 'H':
		p.is24Hour = true
		return number(&p.hour)
	case 'h':
		p.afternoon = max(p.afternoon, 0)
		return number(&p.hour)
	case 'm':
		return number(&p.minute)
	case 's':
		return number(&p.second)
	case 'f', 'F':
		var size int
		p.fraction, size = in.fraction(part.count)
		return size == part.count || part.letter == 'F'
	case 't':
		p.afternoon = in.name([]string{c.designator(false, part.count), c.designator(true, part.count)})
		return p.afternoon >= 0 || c.AM == ""
	case 'g':
		return in.takeFold("A.D.") || in.takeFold("AD")
	case 'Z':
		p.kind = UTC
		return in.takeFold("Z") || in.takeFold("GMT")
	case 'K':
		if in.take("Z") {
			p.kind = UTC
			return true
		}
		return in.rest == "" || in.rest[0] != '+' && in.rest[0] != '-' || p.readOffset(in, 3)
	}
	return p.readOffset(in, part.count)
}

// readOffset reads +hh, or with a count of 3 +hh:mm or +hhmm.
func (p *dateFields) readOffset(in *cursor, count int) bool {
	negative := in.take("-")
	if !negative && !in.take("+") {
		return false
	}
	hours, size := in.digits(2)
	p.offset = hours * 60
	p.kind = Zoned
	ok := size == 2 || size == 1 && count != 2
	if count > 2 {
		in.take(":")
		minutes, size := in.digits(2)
		p.offset += minutes
		ok = ok && size == 2 && minutes < 60
	}
	if negative {
		p.offset = -p.offset
	}
	return ok
}

// name takes the longest of the names that the text starts with, and returns its index or -1.
func (c *cursor) name(names []string) int {
	found, after := -1, *c
	for i, name := range names {
		try := *c
		if try.takeFold(name) && len(try.rest) < len(after.rest) {
			found, after = i, try
		}
	}
	*c = after
	return found
}

// fraction reads up to 7 digits after a point, as ticks.
func (c *cursor) fraction(limit int) (ticks int64, size int) {
	value, size := c.digits(limit)
	for range 7 - size {
		value *= 10
	}
	return int64(value), size
}
