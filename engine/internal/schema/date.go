package schema

import (
	"strconv"
	"strings"
	"time"
)

// dateLayout returns the shape of a date or time type, in the notation of package time.
func dateLayout(builtin string) string {
	switch builtin {
	case "date":
		return "2006-01-02"
	case "time":
		return "15:04:05"
	case "gYear":
		return "2006"
	case "gYearMonth":
		return "2006-01"
	case "gMonth":
		return "--01"
	case "gMonthDay":
		return "--01-02"
	case "gDay":
		return "---02"
	}
	return "2006-01-02T15:04:05"
}

func sampleDate(builtin string) string {
	return time.Date(2024, time.May, 31, 17, 30, 0, 0, time.UTC).Format(dateLayout(builtin))
}

// Date is a value of one of XSD's date and time types.
type Date struct {
	// Clock is the date and time as written, labelled UTC whatever the zone. What the type lacks is that of 1 January 1904, a leap year.
	Clock time.Time
	// Offset is the zone's distance east of UTC, in seconds.
	Offset int
	// Zone is the zone as written: "", "Z", or such as "+02:00".
	Zone string
	// fraction holds every decimal of the seconds but trailing zeros. Clock has only nine.
	fraction string
}

// Instant returns the moment that the date stands for. One with no zone counts as UTC.
func (d Date) Instant() time.Time { return d.Clock.Add(-time.Duration(d.Offset) * time.Second) }

// ParseDate reads a value of the built-in type date, time, dateTime, gYear, gYearMonth, gMonth, gMonthDay or gDay.
// It takes the years 1 to 9999, as .NET does, and no white space.
func ParseDate(text, builtin string) (Date, bool) {
	layout := dateLayout(builtin)
	clock, ok := parseClock(text, layout)
	if !ok {
		return Date{}, false
	}
	date := Date{Clock: clock}
	rest := text[len(layout):]
	if strings.HasSuffix(layout, "05") && strings.HasPrefix(rest, ".") {
		var digits string
		digits, rest = cutDigits(rest[1:])
		if digits == "" {
			return Date{}, false
		}
		date.fraction = strings.TrimRight(digits, "0")
		date.Clock = clock.Add(nanoseconds(digits))
	}
	if builtin == "gMonth" {
		rest = strings.TrimPrefix(rest, "--") // the form in the first edition of XSD
	}
	date.Zone = rest
	date.Offset, ok = parseZone(rest)
	return date, ok
}

// parseClock reads the start of a text, which must have a digit wherever the layout has one, and its other characters.
// It is several times as fast as time.Parse, and stricter.
func parseClock(text, layout string) (time.Time, bool) {
	if len(text) < len(layout) {
		return time.Time{}, false
	}
	// Each field is known by the last digit of its place in the layout, but for the hour's 15, which ends as the seconds do.
	const month, day, minute, second, year, hour = 1, 2, 4, 5, 6, 0
	fields := [7]int{year: 1904, month: 1, day: 1}
	number := 0
	for i := range len(layout) {
		if layout[i]-'0' > 9 {
			if text[i] != layout[i] {
				return time.Time{}, false
			}
			continue
		}
		if text[i]-'0' > 9 {
			return time.Time{}, false
		}
		number = number*10 + int(text[i]-'0')
		if i+1 < len(layout) && layout[i+1]-'0' <= 9 {
			continue
		}
		field := layout[i] - '0'
		if layout[i-1] == '1' {
			field = hour
		}
		fields[field] = number
		number = 0
	}
	clock := time.Date(fields[year], time.Month(fields[month]), fields[day], fields[hour], fields[minute], fields[second], 0, time.UTC)
	isDay := fields[year] > 0 && fields[month] >= 1 && fields[month] <= 12 && fields[day] <= 31 && clock.Day() == fields[day]
	return clock, isDay && fields[hour] < 24 && fields[minute] < 60 && fields[second] < 60
}

// nanoseconds converts the decimals of a second.
func nanoseconds(decimals string) time.Duration {
	var total time.Duration
	unit := time.Second
	for i := range min(len(decimals), 9) {
		unit /= 10
		total += time.Duration(decimals[i]-'0') * unit
	}
	return total
}

func parseDate(text, builtin string) (value, bool) {
	date, ok := ParseDate(text, builtin)
	return value{kind: dateKind, number: float64(date.Clock.Unix() - int64(date.Offset)), fraction: date.fraction}, ok
}

// parseZone is as lenient as .NET, which bounds neither hours nor minutes.
func parseZone(text string) (seconds int, ok bool) {
	if text == "" || text == "Z" || text == "z" {
		return 0, true
	}
	negative, rest := cutSign(text)
	hours, rest := cutDigits(rest)
	minutes, rest := cutDigits(strings.TrimPrefix(rest, ":"))
	if len(text) != len("+00:00") || len(hours) != 2 || len(minutes) != 2 || rest != "" {
		return 0, false
	}
	h, _ := strconv.Atoi(hours)
	m, _ := strconv.Atoi(minutes)
	seconds = h*3600 + m*60
	if negative {
		seconds = -seconds
	}
	return seconds, true
}

// parseDuration counts a year as 365 days and a month as 30, as .NET does.
func parseDuration(text string) (value, bool) {
	const day = 86400
	v := value{kind: durationKind}
	rest, negative := strings.CutPrefix(text, "-")
	rest, ok := strings.CutPrefix(rest, "P")
	days, clock, hasClock := strings.Cut(rest, "T")
	if !ok || rest == "" || hasClock && clock == "" {
		return v, false
	}
	long, longOK := sumUnits(days, "YMD", [3]float64{365 * day, 30 * day, day})
	short, shortOK := sumUnits(clock, "HMS", [3]float64{3600, 60, 1})
	v.number = long + short
	if negative {
		v.number = -v.number
	}
	return v, longOK && shortOK
}

func sumUnits(text, units string, seconds [3]float64) (sum float64, ok bool) {
	for i := range len(units) {
		digits, rest := cutDigits(text)
		if units[i] == 'S' && strings.HasPrefix(rest, ".") {
			_, rest = cutDigits(rest[1:])
			digits = text[:len(text)-len(rest)]
		}
		if digits != "" && rest != "" && rest[0] == units[i] {
			count, err := strconv.ParseFloat(digits, 64)
			if err != nil {
				return 0, false
			}
			sum, text = sum+count*seconds[i], rest[1:]
		}
	}
	return sum, text == ""
}
