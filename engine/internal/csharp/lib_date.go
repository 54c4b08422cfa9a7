package csharp

import (
	"math"
	"time"

	"github.com/debatch/debatch/engine/internal/dotnet"
)

func (in *Instance) zone() *time.Location { return in.env.Now().Location() }

// withOffset returns a DateTime with the local zone's offset, or a DateTimeOffset with its own.
func (in *Instance) withOffset(v value) dotnet.DateTime { return v.date().WithOffsetIn(in.zone()) }

func ofZoned(d dotnet.DateTime) value {
	d.Kind = dotnet.Zoned
	return value{ref: d}
}

// ofMoment returns a DateTime or a DateTimeOffset, by the kind.
func ofMoment(d dotnet.DateTime) value {
	if d.Kind == dotnet.Zoned {
		return ofZoned(d)
	}
	return ofDate(d)
}

// ofParsedDate makes a value of a parsed date.
func (in *Instance) ofParsedDate(t *typ, d dotnet.DateTime, styles dotnet.DateStyles) value {
	switch {
	case t == tDateTime && d.Kind == dotnet.Unspecified && styles == 0:
		return ofDate(d)
	case t == tDateTime:
		return ofDate(d.ApplyStyles(styles, in.zone()))
	case styles&dotnet.AssumeUniversal == 0:
		d = d.WithOffsetIn(in.zone())
	}
	if styles&dotnet.AdjustToUniversal != 0 {
		d = d.Universal()
	}
	return ofZoned(d)
}

// dateFormat returns nil for a format that is not valid.
func (in *Instance) dateFormat(format string, c *dotnet.Culture) *dotnet.DateFormat {
	return in.class.cached(cacheKey{format, c}, func() any {
		in.allocate(64 * len(format))
		f, _ := dotnet.CompileDateFormat(format, c)
		return f
	}).(*dotnet.DateFormat)
}

func (in *Instance) formatDate(v value, format string, c *dotnet.Culture) string {
	d := v.date()
	if format == "" && d.Kind == dotnet.Zoned {
		format = c.ShortDate + " " + c.LongTime + " zzz"
	}
	f := in.dateFormat(format, c)
	if f == nil {
		panic(in.badFormat())
	}
	if f.HasZone() {
		d = in.withOffset(v)
	}
	return ofBuffer(f.Append(make([]byte, 0, 32), d)).string()
}

// parseExact takes the text, a format or an array of them, a provider and styles.
func (in *Instance) parseExact(t *typ, a []value) (value, parseOutcome) {
	formats, styles := a[1:2], dotnet.DateStyles(a[3].n)
	if list := a[1].object(); list != nil {
		formats = list.items
	}
	for _, format := range formats {
		in.spend(heavyCost / 2)
		if f := in.dateFormat(format.string(), in.cultureOf(a[2])); f != nil && format.n > 0 {
			if d, ok := f.ParseExact(a[0].string(), styles, in.env.Now()); ok {
				return in.ofParsedDate(t, d, styles), parsed
			}
		}
	}
	return value{}, malformed
}

func (in *Instance) inRange(d dotnet.DateTime, ok bool) value {
	if !ok || !d.Valid() {
		panic(in.outOfRange("value", "The added or subtracted value results in an un-representable DateTime."))
	}
	return ofMoment(d)
}

func (in *Instance) addTicks(v value, ticks int64) value {
	d := v.date()
	d.Ticks += ticks
	return in.inRange(d, ticks >= -dotnet.MaxTicks && ticks <= dotnet.MaxTicks)
}

const ticksPerMillisecond = dotnet.TicksPerSecond / 1000

// timeUnit is a unit of which durations have a part and a total.
type timeUnit struct {
	name         string
	ticks, cycle int64
}

var timeUnits = [...]timeUnit{
	{"Day", dotnet.TicksPerDay, math.MaxInt64}, {"Hour", dotnet.TicksPerHour, 24}, {"Minute", dotnet.TicksPerMinute, 60},
	{"Second", dotnet.TicksPerSecond, 60}, {"Millisecond", ticksPerMillisecond, 1000},
}

// span converts an amount of the unit to ticks, in whole milliseconds as the .NET Framework does.
func (u timeUnit) span(amount value) (ticks int64, ok bool) {
	milliseconds := math.Round(amount.float() * float64(u.ticks/ticksPerMillisecond))
	if !(math.Abs(milliseconds) < float64(math.MaxInt64/ticksPerMillisecond)) {
		return math.MaxInt64, false
	}
	return int64(milliseconds) * ticksPerMillisecond, true
}

func datePart(name string, part func(t time.Time) int) member {
	return member{name, func(_ *Instance, a []value) value { return ofInt(part(a[0].date().Wall())) }}
}

// momentMembers returns what DateTime and DateTimeOffset share.
func momentMembers(t *typ) []member {
	add := func(in *Instance, a []value) value { return in.addTicks(a[0], a[1].n) }
	subtract := func(in *Instance, a []value) value { return in.addTicks(a[0], -a[1].n) }
	between := func(_ *Instance, a []value) value {
		return value{n: a[0].date().Universal().Ticks - a[1].date().Universal().Ticks}
	}
	exact := func(in *Instance, a []value) value {
		in.notNull(a[0], "s")
		v, result := in.parseExact(t, a)
		return in.orThrow(t, v, result)
	}
	tryExact := func(in *Instance, a []value) value {
		v, result := in.parseExact(t, a)
		return endTryParse(a, v, result)
	}
	members := append(scalarMembers(t)(), []member{
		constant("Self MinValue", value{}),
		datePart("int Year", time.Time.Year), datePart("int Day", time.Time.Day), datePart("int DayOfYear", time.Time.YearDay),
		datePart("int Month", func(t time.Time) int { return int(t.Month()) }),
		datePart("DayOfWeek DayOfWeek", func(t time.Time) int { return int(t.Weekday()) }),
		{"long Ticks", func(_ *Instance, a []value) value { return value{n: a[0].date().Ticks} }},
		{"TimeSpan TimeOfDay", func(_ *Instance, a []value) value { return value{n: a[0].date().Ticks % dotnet.TicksPerDay} }},
		{"DateTime Date", func(_ *Instance, a []value) value { return midnight(a[0].date()) }},
		{"Self AddTicks(long)", add}, {"Self Add(TimeSpan)", add}, {"static Self +(Self, TimeSpan)", add},
		{"Self Subtract(TimeSpan)", subtract}, {"static Self -(Self, TimeSpan)", subtract},
		{"TimeSpan Subtract(Self)", between}, {"static TimeSpan -(Self, Self)", between},
		{"Self AddMonths(int)", func(in *Instance, a []value) value { return in.inRange(a[0].date().AddMonths(a[1].int())) }},
		{"Self AddYears(int)", func(in *Instance, a []value) value { return in.inRange(a[0].date().AddMonths(12 * a[1].int())) }},
		{"static int Compare(Self, Self)", compareValues},
		{"static Self ParseExact(string, string, IFormatProvider, [DateTimeStyles])", exact},
		{"static Self ParseExact(string, string[], IFormatProvider, DateTimeStyles)", exact},
		{"static bool TryParseExact(string, string, IFormatProvider, DateTimeStyles, out Self)", tryExact},
		{"static bool TryParseExact(string, string[], IFormatProvider, DateTimeStyles, out Self)", tryExact},
	}...)
	for i, unit := range timeUnits {
		members = append(members, member{"Self Add" + unit.name + "s(double)", func(in *Instance, a []value) value {
			ticks, _ := unit.span(a[1])
			return in.addTicks(a[0], ticks)
		}})
		if i > 0 {
			members = append(members, member{"int " + unit.name, func(_ *Instance, a []value) value { return value{n: a[0].date().Ticks / unit.ticks % unit.cycle} }})
		}
	}
	return members
}

// midnight returns the start of a day as a DateTime. The remainder turns the kind of a DateTimeOffset into Unspecified.
func midnight(d dotnet.DateTime) value {
	return ofDate(dotnet.DateTime{Ticks: d.Ticks - d.Ticks%dotnet.TicksPerDay, Kind: d.Kind % dotnet.Zoned})
}

// newDate takes a year, month and day, then an optional hour, minute, second and millisecond.
func (in *Instance) newDate(a []value) dotnet.DateTime {
	d, ok := dotnet.NewDate(a[0].int(), a[1].int(), a[2].int())
	if !ok {
		panic(in.exception("ArgumentOutOfRangeException", "Year, Month, and Day parameters describe an un-representable DateTime."))
	}
	for i, unit := range timeUnits[1:] {
		if a[3+i].n < 0 || a[3+i].n >= unit.cycle {
			panic(in.exception("ArgumentOutOfRangeException", "Hour, Minute, and Second parameters describe an un-representable DateTime."))
		}
		d.Ticks += a[3+i].n * unit.ticks
	}
	return d
}

func withKind(d dotnet.DateTime, kind value) value {
	d.Kind = dotnet.Kind(kind.n) % dotnet.Zoned
	return ofDate(d)
}

func (in *Instance) now() dotnet.DateTime { return dotnet.FromTime(in.env.Now()) }

func toUniversal(in *Instance, a []value) value {
	return ofDate(in.withOffset(a[len(a)-1]).Universal())
}

func toLocal(in *Instance, a []value) value {
	if d := a[len(a)-1].date(); d.Kind != dotnet.Local {
		return ofDate(d.In(in.zone()))
	}
	return a[len(a)-1]
}

// oleEpoch is 30 December 1899, from which spreadsheets count days.
const oleEpoch = 693_593 * dotnet.TicksPerDay

func dateTimeMembers() []member {
	standard := func(name, format string) member {
		return member{"string " + name + "()", func(in *Instance, a []value) value {
			return ofString(in.formatDate(a[0], format, in.cultureOf(value{})))
		}}
	}
	return append(momentMembers(tDateTime), []member{
		constant("Self MaxValue", value{n: dotnet.MaxTicks}),
		{"new(int, int, int, [int], [int], [int], [int], [DateTimeKind], [Calendar])", func(in *Instance, a []value) value { return withKind(in.newDate(a), a[7]) }},
		{"new(long, [DateTimeKind])", func(in *Instance, a []value) value { return withKind(in.addTicks(value{}, a[0].n).date(), a[1]) }},
		{"static Self Now", func(in *Instance, _ []value) value { return ofDate(in.now()) }},
		{"static Self UtcNow", func(in *Instance, _ []value) value { return ofDate(in.now().Universal()) }},
		{"static Self Today", func(in *Instance, _ []value) value { return midnight(in.now()) }},
		{"DateTimeKind Kind", func(_ *Instance, a []value) value { return ofInt(int(a[0].date().Kind)) }},
		{"static Self SpecifyKind(Self, DateTimeKind)", func(_ *Instance, a []value) value { return withKind(a[0].date(), a[1]) }},
		{"Self ToUniversalTime()", toUniversal},
		{"Self ToLocalTime()", toLocal},
		{"bool IsDaylightSavingTime()", isDaylightSavingTime},
		standard("ToShortDateString", "d"), standard("ToLongDateString", "D"), standard("ToShortTimeString", "t"), standard("ToLongTimeString", "T"),
		{"static int DaysInMonth(int, int)", func(in *Instance, a []value) value { return in.daysInMonth(a[0], a[1]) }},
		{"static bool IsLeapYear(int)", func(in *Instance, a []value) value { return ofBool(in.daysInMonth(a[0], ofInt(2)).n == 29) }},
		{"double ToOADate()", func(_ *Instance, a []value) value {
			return ofFloat(float64((a[0].date().Ticks-oleEpoch)/ticksPerMillisecond) / 86_400_000)
		}},
		{"static Self FromOADate(double)", func(in *Instance, a []value) value {
			days, fraction := math.Modf(a[0].float())
			ticks, _ := timeUnits[0].span(ofFloat(days + math.Abs(fraction)))
			return in.addTicks(value{n: oleEpoch}, ticks)
		}},
	}...)
}

func isDaylightSavingTime(in *Instance, a []value) value {
	d := a[len(a)-1]
	return ofBool(d.date().Kind != dotnet.UTC && in.withOffset(d).Time().In(in.zone()).IsDST())
}

func (in *Instance) daysInMonth(year, month value) value {
	if _, ok := dotnet.NewDate(year.int(), month.int(), 1); !ok {
		panic(in.outOfRange("month", "Month must be between one and twelve, and year between 1 and 9999."))
	}
	return ofInt(dotnet.DaysInMonth(year.int(), month.int()))
}
