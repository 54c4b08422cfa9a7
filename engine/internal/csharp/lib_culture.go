package csharp

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
)

// cultureCell is shared by a CultureInfo and its two format objects. A change replaces the culture in it.
type cultureCell struct {
	*dotnet.Culture
	readOnly bool
}

func (c *cultureCell) text() string { return c.Name }
func (c *cultureCell) size() int    { return 400 }

func (c *cultureCell) copyFor(_ *object, all *twins) any {
	if all.cultures[c] == nil {
		all.cultures[c] = new(*c)
	}
	return all.cultures[c]
}

// cultureOf returns the culture of an optional provider. Without one it is the current culture,
// which is the host's until the script sets it.
func (in *Instance) cultureOf(provider value) *dotnet.Culture {
	if o := provider.object(); o != nil {
		return o.data.(*cultureCell).Culture
	}
	if in.culture != nil {
		return in.culture.Culture
	}
	return hostCulture()
}

// hostCulture is that of a Windows server as it is installed. No BizTalk host runs in the invariant one.
var hostCulture = sync.OnceValue(func() *dotnet.Culture {
	c, _ := dotnet.LookupCulture("en-US")
	return c
})

func ofHostCulture(*Instance, []value) value { return ofData(&cultureCell{hostCulture(), true}) }

func threadCulture(in *Instance, a []value) value {
	if in.culture == nil {
		return ofHostCulture(in, a)
	}
	return ofData(in.culture)
}

func threadMembers() []member {
	return []member{
		{"const Self CurrentThread", func(*Instance, []value) value { return ofData(nil) }},
		{"static void Sleep(int)", nothing}, {"static void Sleep(TimeSpan)", nothing},
		{"CultureInfo CurrentCulture", threadCulture},
		{"set CultureInfo CurrentCulture", func(in *Instance, a []value) value {
			in.culture = in.notNull(a[1], "value").object().data.(*cultureCell)
			return value{}
		}},
	}
}

func invariant(*Instance, []value) value { return ofData(&cultureCell{dotnet.Invariant, true}) }

func cloneCulture(in *Instance, a []value) value {
	return value{ref: &object{t: a[0].typ(), data: &cultureCell{Culture: in.cultureOf(a[0])}}}
}

func unknownCulture(name string) *diag.Diagnostic {
	var names []string
	for _, c := range dotnet.Cultures() {
		names = append(names, c.Name)
	}
	return unsupportedValue("culture", name).Hintf("the cultures are %s", strings.Join(names, ", "))
}

func namedCulture(in *Instance, a []value) value {
	name := in.notNull(a[0], "name").string()
	c, ok := dotnet.LookupCulture(name)
	language, _, _ := strings.Cut(name, "-")
	if !ok && (len(language) < 2 || len(language) > 3) {
		panic(in.badArgument("CultureNotFoundException", "name", "Culture is not supported."))
	}
	if !ok { // .NET may know it, so the script must not carry on as if it did not
		in.refuse(unknownCulture(name))
	}
	return ofData(&cultureCell{Culture: c})
}

// localeIDs are Windows's numbers for the cultures.
const localeIDs = " 127= 1033=en-US 2057=en-GB 6153=en-IE 3081=en-AU 5129=en-NZ 4105=en-CA 1031=de-DE 3079=de-AT 2055=de-CH 1036=fr-FR" +
	" 2060=fr-BE 3084=fr-CA 1043=nl-NL 2067=nl-BE 3082=es-ES 2058=es-MX 1040=it-IT 1046=pt-BR 2070=pt-PT 1053=sv-SE 1044=nb-NO" +
	" 2068=nn-NO 1030=da-DK 1035=fi-FI 1045=pl-PL 1041=ja-JP 2052=zh-CN"

func numberedCulture(in *Instance, a []value) value {
	id := strconv.Itoa(a[0].int())
	_, rest, known := strings.Cut(localeIDs, " "+id+"=")
	if !known {
		in.refuse(unknownCulture(id))
	}
	name, _, _ := strings.Cut(rest, " ")
	return namedCulture(in, []value{ofString(name)})
}

func cultureMembers() []member {
	return []member{
		{"const Self InvariantCulture", invariant}, {"static Self CurrentCulture", threadCulture},
		{"const Self CurrentUICulture", ofHostCulture}, {"const Self InstalledUICulture", ofHostCulture},
		{"early new(int, [bool])", numberedCulture}, {"early static Self GetCultureInfo(int)", numberedCulture},
		{"early new(string, [bool])", namedCulture},
		{"early static Self GetCultureInfo(string)", namedCulture},
		{"early static Self CreateSpecificCulture(string)", namedCulture},
		{"string Name", func(in *Instance, a []value) value { return ofString(in.cultureOf(a[0]).Name) }},
		{"string TwoLetterISOLanguageName", func(in *Instance, a []value) value {
			return ofString(cmp.Or(in.cultureOf(a[0]).Name, "iv")[:2])
		}},
		{"NumberFormatInfo NumberFormat", itself}, {"DateTimeFormatInfo DateTimeFormat", itself},
		{"TextInfo TextInfo", itself}, {"Calendar Calendar", itself},
		{"object Clone()", cloneCulture},
	}
}

func (in *Instance) changeCulture(v value) *dotnet.Culture {
	cell := v.object().data.(*cultureCell)
	if cell.readOnly {
		panic(in.exception("InvalidOperationException", "Instance is read-only."))
	}
	changed := *cell.Culture
	cell.Culture = &changed
	in.spend(heavyCost)
	return cell.Culture
}

// formatInfo returns what the two format objects share, with a getter and a setter for each text setting.
func formatInfo(names string, fields func(c *dotnet.Culture) []*string) []member {
	members := []member{
		{"const Self InvariantInfo", invariant}, {"static Self CurrentInfo", threadCulture}, {"object Clone()", cloneCulture},
		{"new()", func(*Instance, []value) value { return ofData(&cultureCell{Culture: dotnet.Invariant}) }},
	}
	for i, name := range strings.Fields(names) {
		members = append(members,
			member{"string " + name, func(in *Instance, a []value) value { return ofString(*fields(in.cultureOf(a[0]))[i]) }},
			member{"set string " + name, func(in *Instance, a []value) value {
				in.position(a[1], 100, "value") // its length multiplies that of what is formatted
				*fields(in.changeCulture(a[0]))[i] = in.notNull(a[1], "value").string()
				return value{}
			}})
	}
	return members
}

func numberFormatMembers() []member {
	return append(formatInfo("NumberDecimalSeparator NumberGroupSeparator CurrencySymbol", func(c *dotnet.Culture) []*string {
		return []*string{&c.Decimal, &c.Group, &c.Currency}
	}), []member{
		{"string CurrencyDecimalSeparator", func(in *Instance, a []value) value { return ofString(in.cultureOf(a[0]).Decimal) }},
		{"string CurrencyGroupSeparator", func(in *Instance, a []value) value { return ofString(in.cultureOf(a[0]).Group) }},
		{"string NegativeSign", func(*Instance, []value) value { return ofString("-") }},
		{"int NumberDecimalDigits", func(in *Instance, a []value) value { return ofInt(in.cultureOf(a[0]).NumberDigits) }},
		{"set int NumberDecimalDigits", func(in *Instance, a []value) value {
			in.changeCulture(a[0]).NumberDigits = in.position(a[1], 99, "value")
			return value{}
		}},
	}...)
}

func dateFormatMembers() []member {
	members := append(formatInfo("DateSeparator TimeSeparator ShortDatePattern LongDatePattern ShortTimePattern LongTimePattern AMDesignator PMDesignator",
		func(c *dotnet.Culture) []*string {
			return []*string{&c.DateSeparator, &c.TimeSeparator, &c.ShortDate, &c.LongDate, &c.ShortTime, &c.LongTime, &c.AM, &c.PM}
		}), []member{
		{"Calendar Calendar", itself},
		{"DayOfWeek FirstDayOfWeek", func(in *Instance, a []value) value { return ofInt(int(in.cultureOf(a[0]).FirstDay)) }},
		{"CalendarWeekRule CalendarWeekRule", func(in *Instance, a []value) value { return ofInt(int(in.cultureOf(a[0]).WeekRule)) }},
		{"string SortableDateTimePattern", func(*Instance, []value) value { return ofString("yyyy'-'MM'-'dd'T'HH':'mm':'ss") }},
	}...)
	return slices.Concat(members,
		nameMembers("Month", true, func(c *dotnet.Culture) []string { return c.Months }),
		nameMembers("AbbreviatedMonth", true, func(c *dotnet.Culture) []string { return c.ShortMonths }),
		nameMembers("Day", false, func(c *dotnet.Culture) []string { return c.Days }),
		nameMembers("AbbreviatedDay", false, func(c *dotnet.Culture) []string { return c.ShortDays }))
}

// nameMembers returns a pair such as MonthNames and GetMonthName.
func nameMembers(what string, isMonth bool, namesIn func(*dotnet.Culture) []string) []member {
	first, indexType := 0, "DayOfWeek"
	if isMonth {
		first, indexType = 1, "int"
	}
	names := func(in *Instance, v value) (all []value) {
		for _, name := range namesIn(in.cultureOf(v)) {
			all = append(all, ofString(name))
		}
		if isMonth { // some calendars have a thirteenth
			all = append(all, ofString(""))
		}
		return all
	}
	return []member{
		{"string[] " + what + "Names", func(in *Instance, a []value) value { return ofItems(names(in, a[0])) }},
		{"string Get" + what + "Name(" + indexType + ")", func(in *Instance, a []value) value {
			all := names(in, a[0])
			return all[in.position(ofInt(a[1].int()-first), len(all)-1, strings.ToLower(what))]
		}},
	}
}

func calendarMembers() []member {
	members := []member{
		{"new()", invariant},
		{"int GetWeekOfYear(DateTime, CalendarWeekRule, DayOfWeek)", func(in *Instance, a []value) value {
			rule := dotnet.WeekRule(in.position(a[2], int(dotnet.FirstFourDayWeek), "rule"))
			firstDay := time.Weekday(in.position(a[3], int(time.Saturday), "firstDayOfWeek"))
			return ofInt(a[1].date().Week(rule, firstDay))
		}},
		{"int GetDaysInMonth(int, int)", func(in *Instance, a []value) value { return in.daysInMonth(a[1], a[2]) }},
		{"int GetDaysInYear(int)", func(in *Instance, a []value) value {
			const outsideFebruary = 337
			return value{n: outsideFebruary + in.daysInMonth(a[1], ofInt(2)).n}
		}},
		{"DateTime AddWeeks(DateTime, int)", func(in *Instance, a []value) value {
			ticks, _ := timeUnits[0].span(ofFloat(7 * float64(a[2].n)))
			return in.addTicks(a[1], ticks)
		}},
		{"DateTime AddDays(DateTime, double)", onDate("AddDays")},
	}
	for _, line := range [...][2]string{
		{"int GetYear(DateTime)", "Year"}, {"int GetMonth(DateTime)", "Month"}, {"int GetDayOfMonth(DateTime)", "Day"},
		{"int GetDayOfYear(DateTime)", "DayOfYear"}, {"DayOfWeek GetDayOfWeek(DateTime)", "DayOfWeek"}, {"bool IsLeapYear(int)", "IsLeapYear"},
		{"DateTime AddMonths(DateTime, int)", "AddMonths"}, {"DateTime AddYears(DateTime, int)", "AddYears"},
	} {
		members = append(members, member{line[0], onDate(line[1])})
	}
	return members
}

// onDate passes a calendar's arguments to a member of DateTime.
func onDate(name string) native {
	members := tDateTime.table()
	run := members[slices.IndexFunc(members, func(m member) bool { return m.name() == name })].run
	return func(in *Instance, a []value) value { return run(in, a[1:]) }
}

func textInfoMembers() []member {
	return []member{
		{"string ToUpper(string)", func(in *Instance, a []value) value { return caseMapper(true)(in, []value{a[1], a[0]}) }},
		{"string ToLower(string)", func(in *Instance, a []value) value { return caseMapper(false)(in, []value{a[1], a[0]}) }},
		{"string ToTitleCase(string)", func(in *Instance, a []value) value {
			in.spend(2 * a[1].int())
			return ofBuffer(titleCase(in.cultureOf(a[0]), in.notNull(a[1], "str").string()))
		}},
	}
}

// titleCase leaves a word that is all capitals as it is, taking it for an acronym.
func titleCase(c *dotnet.Culture, s string) []byte {
	text := make([]byte, 0, len(s))
	for {
		start := strings.IndexFunc(s, unicode.IsLetter)
		if start < 0 {
			return append(text, s...)
		}
		rest := strings.TrimLeftFunc(s[start:], func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) || r == '\'' })
		word := s[start : len(s)-len(rest)]
		text = append(text, s[:start]...)
		s = rest
		acronym := !strings.ContainsFunc(word, unicode.IsLower)
		for i, r := range word {
			text = dotnet.AppendChar(text, mapRuneIn(c, r, i == 0 || acronym))
		}
	}
}
