package dotnet

import "time"

// Lengths of time in ticks of 100 nanoseconds.
const (
	TicksPerSecond int64 = 10_000_000
	TicksPerMinute       = 60 * TicksPerSecond
	TicksPerHour         = 60 * TicksPerMinute
	TicksPerDay          = 24 * TicksPerHour
	// MaxTicks is the last moment of the year 9999.
	MaxTicks = 3_652_059*TicksPerDay - 1

	unixEpoch = 62_135_596_800 // seconds from the year 1 to 1970
)

// Kind says which clock a DateTime was read from. The first three are those of .NET's enum.
type Kind uint8

// The kinds.
const (
	Unspecified Kind = iota
	UTC
	Local
	// Zoned is a DateTimeOffset, or a time parsed with its offset and not yet converted.
	Zoned
)

// DateTime is a reading of a clock. The zero value is the start of the year 1.
type DateTime struct {
	Ticks int64
	// Offset is how many minutes the clock is ahead of UTC.
	Offset int16
	Kind   Kind
	// IsFirstOfTwo marks a local time whose reading comes again once the clocks have gone back.
	IsFirstOfTwo bool
}

// FromTime returns the local time that t shows.
func FromTime(t time.Time) DateTime {
	_, offset := t.Zone()
	ticks := (t.Unix()+int64(offset)+unixEpoch)*TicksPerSecond + int64(t.Nanosecond()/100)
	d := DateTime{Ticks: ticks, Offset: int16(offset / 60), Kind: Local}
	if t.Location() != time.UTC && t.IsDST() {
		_, later := t.Add(time.Hour).Zone()
		d.IsFirstOfTwo = later < offset
	}
	return d
}

// NewDate returns midnight on a day, and whether the day exists.
func NewDate(year, month, day int) (DateTime, bool) {
	if year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 || day > DaysInMonth(year, month) {
		return DateTime{}, false
	}
	return DateTime{Ticks: FromTime(time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)).Ticks}, true
}

// DaysInMonth returns the length of a month.
func DaysInMonth(year, month int) int {
	return time.Date(year, time.Month(month)+1, 0, 0, 0, 0, 0, time.UTC).Day()
}

// Valid reports whether d lies in the years 1 to 9999.
func (d DateTime) Valid() bool { return d.Ticks >= 0 && d.Ticks <= MaxTicks }

// Wall returns a time in UTC that shows the same reading as d.
func (d DateTime) Wall() time.Time {
	return time.Unix(d.Ticks/TicksPerSecond-unixEpoch, d.Ticks%TicksPerSecond*100).UTC()
}

// Time returns a time that shows the same reading as d, at its offset.
func (d DateTime) Time() time.Time {
	if d.Offset == 0 {
		return d.Wall()
	}
	return d.Universal().Wall().In(time.FixedZone("", int(d.Offset)*60))
}

// Universal returns the same moment in UTC.
func (d DateTime) Universal() DateTime {
	return DateTime{Ticks: min(max(d.Ticks-int64(d.Offset)*TicksPerMinute, 0), MaxTicks), Kind: UTC}
}

// In returns the same moment as a local time in a zone.
func (d DateTime) In(zone *time.Location) DateTime {
	local := FromTime(d.Universal().Wall().In(zone))
	local.Ticks = min(max(local.Ticks, 0), MaxTicks)
	return local
}

// WithOffsetIn gives a local or unspecified reading the offset that a zone has at that time. When the clocks change,
// a reading occurs twice or never; .NET takes both for standard time, unless it knows better.
func (d DateTime) WithOffsetIn(zone *time.Location) DateTime {
	if d.Kind == Unspecified || d.Kind == Local {
		d.Offset, _ = d.offsetIn(zone)
	}
	return d
}

// ExistsIn reports whether a zone's clocks ever show this reading.
func (d DateTime) ExistsIn(zone *time.Location) bool {
	_, exists := d.offsetIn(zone)
	return exists
}

// offsetIn tries the offsets that the zone has a day before and a day after. One fits if the zone has it at
// the moment which it makes of the reading. If both fit or neither does, the lesser is standard time.
func (d DateTime) offsetIn(zone *time.Location) (minutes int16, exists bool) {
	offsetAt := func(shift int) int {
		_, seconds := d.Wall().Add(time.Duration(shift) * time.Second).In(zone).Zone()
		return seconds
	}
	const day = 24 * 60 * 60
	before, after := offsetAt(-day), offsetAt(day)
	standard, summer := min(before, after), max(before, after)
	switch {
	case d.IsFirstOfTwo && offsetAt(-summer) == summer:
		return int16(summer / 60), true
	case standard == summer || offsetAt(-standard) == standard:
		return int16(standard / 60), true
	case offsetAt(-summer) == summer:
		return int16(summer / 60), true
	}
	return int16(standard / 60), false
}

// AddMonths moves by whole months, to the last day of a month that is too short.
func (d DateTime) AddMonths(months int) (DateTime, bool) {
	year, month, day := d.Wall().Date()
	months += year*12 + int(month) - 1
	moved, ok := NewDate(months/12, months%12+1, min(day, DaysInMonth(months/12, months%12+1)))
	d.Ticks = moved.Ticks + d.Ticks%TicksPerDay
	return d, ok
}

// WeekRule says which week is the first of a year. The values are those of CalendarWeekRule.
type WeekRule int

// The rules.
const (
	FirstDay WeekRule = iota
	FirstFullWeek
	FirstFourDayWeek
)

// Week is Calendar.GetWeekOfYear. Unlike ISO 8601, it never gives December's last days to the next year.
func (d DateTime) Week(rule WeekRule, first time.Weekday) int {
	t := d.Wall()
	day := t.YearDay() - 1
	lead := (int(t.Weekday()) - day%7 - int(first) + 14) % 7 // days of the week of 1 January that precede it
	week := (day + lead) / 7
	if rule == FirstDay || lead == 0 || rule == FirstFourDayWeek && lead <= 3 {
		week++
	}
	if week == 0 { // the days before the first week belong to the last of the year before
		return DateTime{Ticks: d.Ticks - int64(day+1)*TicksPerDay}.Week(rule, first)
	}
	return week
}
