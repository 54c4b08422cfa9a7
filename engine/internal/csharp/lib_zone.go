package csharp

import (
	"strconv"
	"strings"
	"time"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
)

// zoneRows gives Windows' time zones their present rules, as POSIX TZ strings.
const zoneRows = `UTC0|UTC|Greenwich
GMT0BST,M3.5.0/1,M10.5.0|GMT
CET-1CEST,M3.5.0,M10.5.0/3|W. Europe|Central Europe|Central European|Romance
EET-2EEST,M3.5.0/3,M10.5.0/4|FLE|GTB|E. Europe
AST4ADT,M3.2.0,M11.1.0|Atlantic
EST5EDT,M3.2.0,M11.1.0|Eastern|US Eastern
CST6CDT,M3.2.0,M11.1.0|Central
MST7MDT,M3.2.0,M11.1.0|Mountain
MST7|US Mountain
PST8PDT,M3.2.0,M11.1.0|Pacific
AKST9AKDT,M3.2.0,M11.1.0|Alaskan
HST10|Hawaiian
SAST-2|South Africa
GST-4|Arabian
IST-5:30|India
CST-8|China|Singapore|Taipei|W. Australia
JST-9|Tokyo|Korea
AEST-10|E. Australia
AEST-10AEDT,M10.1.0,M4.1.0/3|AUS Eastern
NZST-12NZDT,M9.5.0,M4.1.0/3|New Zealand`

// namedZone returns one of the zones in zoneRows, and refuses any other.
func (in *Instance) namedZone(id value) *time.Location {
	name := strings.TrimSuffix(in.notNull(id, "id").string(), " Standard Time")
	zone := in.class.cached(cacheKey{id.string(), tDateTime}, func() any {
		for row := range strings.SplitSeq(zoneRows, "\n") {
			if rule, names, _ := strings.Cut(row, "|"); strings.Contains("|"+names+"|", "|"+name+"|") {
				// A zone file with one type and no transitions, so that its closing rule covers all time.
				part := "TZif2" + strings.Repeat("\x00", 34) + "\x01\x00\x00\x00\x01" + strings.Repeat("\x00", 7)
				zone, _ := time.LoadLocationFromTZData(strings.Clone(id.string()), []byte(part+part+"\n"+rule+"\n"))
				return zone
			}
		}
		return (*time.Location)(nil)
	}).(*time.Location)
	if zone == nil {
		in.refuse(unsupportedValue("time zone", id.string()))
	}
	return zone
}

// zoneOf returns a TimeZoneInfo's zone. The local one is kept as nil, since each instance has its own.
func (in *Instance) zoneOf(v value) *time.Location {
	if zone, _ := in.notNull(v, "timeZone").object().data.(*time.Location); zone != nil {
		return zone
	}
	return in.zone()
}

// inZone returns a moment's reading in a zone, with the kind that .NET gives it.
func (in *Instance) inZone(d dotnet.DateTime, zone *time.Location) value {
	in.checkRules(d, zone)
	moved := d.In(zone)
	switch {
	case d.Kind == dotnet.Zoned:
		return ofZoned(moved)
	case zone.String() == "UTC":
		moved.Kind = dotnet.UTC
	case zone != in.zone():
		moved.Kind = dotnet.Unspecified
	}
	return ofDate(moved)
}

// checkRules refuses a year in which Windows gives a zone other daylight-saving rules than it has now.
func (in *Instance) checkRules(d dotnet.DateTime, zone *time.Location) {
	since := 0
	switch name := strings.TrimSuffix(zone.String(), " Standard Time"); name {
	case "Atlantic", "Eastern", "US Eastern", "Central", "Mountain", "Pacific", "Alaskan":
		since = 2007
	case "AUS Eastern", "New Zealand":
		since = 2008
	case "W. Australia":
		since = 2010
	}
	// The year 1 stands for no date, in a time alone or in DateTime.MinValue.
	if year := d.Wall().Year(); year > 1 && year < since {
		in.refuseUnlessAccepted(diag.Errorf("script-unsupported", "the rules of %s before %d are not supported in scripts, and the date is in %s",
			zone, since, diag.Value(strconv.Itoa(year))).
			Hintf("add the offset for such dates in the script, or accept the present rules, which may be an hour off"))
	}
}

// readAs is readIn for a conversion, which needs a reading that the zone's clocks can show.
func (in *Instance) readAs(v value, zone *time.Location, param string) dotnet.DateTime {
	d := v.date()
	isLocal := zone == in.zone()
	switch {
	case d.Kind == dotnet.Local && !isLocal, d.Kind == dotnet.UTC && zone.String() != "UTC":
		panic(in.badArgument("ArgumentException", param, "The conversion could not be completed because the supplied DateTime did not have the Kind "+
			"property set correctly.  For example, when the Kind property is DateTimeKind.Local, the source time zone must be TimeZoneInfo.Local."))
	case !d.ExistsIn(zone):
		panic(in.badArgument("ArgumentException", "dateTime", "The supplied DateTime represents an invalid time.  "+
			"For example, when the clock is adjusted forward, any time in the period that is skipped is invalid."))
	}
	return in.readIn(v, zone)
}

// readInOwnZone is readAs in the zone that the kind implies.
func (in *Instance) readInOwnZone(v value) dotnet.DateTime {
	if kind := v.date().Kind; kind == dotnet.UTC || kind == dotnet.Zoned {
		return v.date()
	}
	return in.readAs(v, in.zone(), "dateTime")
}

// readIn takes a time of no kind for a reading in the zone.
func (in *Instance) readIn(v value, zone *time.Location) dotnet.DateTime {
	in.checkRules(v.date(), zone)
	if d := v.date(); d.Kind == dotnet.Unspecified {
		return d.WithOffsetIn(zone)
	}
	return in.withOffset(v)
}

// timeZoneMembers serves TimeZoneInfo, and the older TimeZone.
func timeZoneMembers() []member {
	local := func(*Instance, []value) value { return ofData(nil) }
	convert := func(in *Instance, a []value) value { return in.inZone(in.readInOwnZone(a[0]), in.zoneOf(a[1])) }
	convertByID := func(in *Instance, a []value) value { return in.inZone(in.readInOwnZone(a[0]), in.namedZone(a[1])) }
	return []member{
		{"const Self CurrentTimeZone", local}, {"const Self Local", local},
		{"const Self Utc", func(*Instance, []value) value { return ofData(time.UTC) }},
		{"early static Self FindSystemTimeZoneById(string)", func(in *Instance, a []value) value { return ofData(in.namedZone(a[0])) }},
		{"TimeSpan GetUtcOffset(DateTime)", func(in *Instance, a []value) value {
			return offsetOf(in.readIn(a[1], in.zoneOf(a[0])).In(in.zoneOf(a[0])))
		}},
		{"bool IsDaylightSavingTime(DateTime)", func(in *Instance, a []value) value {
			return ofBool(in.readIn(a[1], in.zoneOf(a[0])).Time().In(in.zoneOf(a[0])).IsDST())
		}},
		{"DateTime ToUniversalTime(DateTime)", toUniversal}, {"DateTime ToLocalTime(DateTime)", toLocal},
		{"static DateTime ConvertTimeToUtc(DateTime)", func(in *Instance, a []value) value { return ofDate(in.readInOwnZone(a[0]).Universal()) }},
		{"static DateTime ConvertTimeToUtc(DateTime, Self)", func(in *Instance, a []value) value {
			return ofDate(in.readAs(a[0], in.zoneOf(a[1]), "sourceTimeZone").Universal())
		}},
		{"static DateTime ConvertTimeFromUtc(DateTime, Self)", func(in *Instance, a []value) value {
			return in.inZone(in.readAs(a[0], time.UTC, "sourceTimeZone"), in.zoneOf(a[1]))
		}},
		{"static DateTime ConvertTime(DateTime, Self)", convert},
		{"static DateTimeOffset ConvertTime(DateTimeOffset, Self)", convert},
		{"static DateTime ConvertTime(DateTime, Self, Self)", func(in *Instance, a []value) value {
			return in.inZone(in.readAs(a[0], in.zoneOf(a[1]), "sourceTimeZone"), in.zoneOf(a[2]))
		}},
		{"static DateTime ConvertTimeBySystemTimeZoneId(DateTime, string)", convertByID},
		{"static DateTimeOffset ConvertTimeBySystemTimeZoneId(DateTimeOffset, string)", convertByID},
		{"static DateTime ConvertTimeBySystemTimeZoneId(DateTime, string, string)", func(in *Instance, a []value) value {
			source := in.namedZone(a[1])
			if a[0].date().Kind == dotnet.Local { // the name may be that of the local zone, which is known by another
				return in.inZone(in.readIn(a[0], source), in.namedZone(a[2]))
			}
			return in.inZone(in.readAs(a[0], source, "sourceTimeZone"), in.namedZone(a[2]))
		}},
	}
}
