package csharp

import (
	"math"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

const xmlDateFormat = "yyyy-MM-ddTHH:mm:ss.FFFFFFFK"

// fromXML reads the lexical form of an XML Schema type.
func (in *Instance) fromXML(t *typ, text value) value {
	s := strings.TrimSpace(in.notNull(text, "s").string())
	switch {
	case t == tBool && hasWord(" true false 1 0 ", s) && !strings.Contains(s, " "):
		return ofBool(s == "true" || s == "1")
	case t.kind == floatKind && s == "INF":
		return ofFloat(math.Inf(1))
	case t.kind == floatKind && s == "-INF":
		return ofFloat(math.Inf(-1))
	case t.isNumeric():
		style := dotnet.IntegerStyle
		if t.kind != integerKind {
			style |= dotnet.AllowDecimalPoint
		}
		if t.kind == floatKind {
			style |= dotnet.AllowExponent
		}
		return in.mustParse(t, text, ofInt(int(style)), dotnet.Invariant)
	case t != tBool:
		if d, ok := in.schemaDate(s); ok {
			return in.ofParsedDate(t, d, dotnet.RoundtripKind)
		}
	}
	panic(in.exception("FormatException", "The string '%s' is not a valid %s value.", diag.Value(s), t.shortName()))
}

// schemaDate reads any of XML Schema's dates and times, as it is written. A time alone is today's.
func (in *Instance) schemaDate(text string) (dotnet.DateTime, bool) {
	for _, builtin := range [...]string{"dateTime", "date", "time", "gYearMonth", "gYear", "gMonthDay", "gDay", "gMonth"} {
		date, ok := schema.ParseDate(text, builtin)
		if !ok {
			continue
		}
		d := dotnet.DateTime{Ticks: dotnet.FromTime(date.Clock).Ticks, Offset: int16(date.Offset / 60)}
		if builtin == "time" {
			d.Ticks = midnight(in.now()).date().Ticks + d.Ticks%dotnet.TicksPerDay
		}
		if date.Zone == "Z" {
			d.Kind = dotnet.UTC
		} else if date.Zone != "" {
			d.Kind = dotnet.Zoned
		}
		return d, true
	}
	return dotnet.DateTime{}, false
}

// inMode applies an XmlDateTimeSerializationMode. A time of no kind is only labelled, and any other is converted.
func (in *Instance) inMode(v, mode value) value {
	const local, utc, noKind = 0, 1, 2
	switch unspecified := v.date().Kind == dotnet.Unspecified; {
	case mode.n == local && unspecified:
		return withKind(v.date(), ofInt(int(dotnet.Local)))
	case mode.n == local:
		return toLocal(in, []value{v})
	case mode.n == utc && unspecified:
		return withKind(v.date(), ofInt(int(dotnet.UTC)))
	case mode.n == utc:
		return toUniversal(in, []value{v})
	case mode.n == noKind:
		return withKind(v.date(), value{})
	}
	return v
}

func xmlConvertMembers() []member {
	members := []member{
		{"static string ToString(object)", func(in *Instance, a []value) value {
			if a[0].typ() == tDateTime {
				return ofString(in.formatDate(a[0], "yyyy-MM-ddTHH:mm:ss.fffffffzzz", dotnet.Invariant))
			}
			return ofString(in.ToXMLText(a[0]))
		}},
		{"static string ToString(DateTime, string)", func(in *Instance, a []value) value {
			return ofString(in.formatDate(a[0], a[1].string(), dotnet.Invariant))
		}},
		{"static string ToString(DateTime, XmlDateTimeSerializationMode)", func(in *Instance, a []value) value {
			return ofString(in.formatDate(in.inMode(a[0], a[1]), xmlDateFormat, dotnet.Invariant))
		}},
		{"static DateTime ToDateTime(string, [XmlDateTimeSerializationMode])", func(in *Instance, a []value) value {
			d := in.fromXML(tDateTime, a[0])
			if !a[1].given() && d.date().Kind == dotnet.Unspecified {
				return d
			}
			return in.inMode(d, a[1])
		}},
		{"static DateTime ToDateTime(string, string)", func(in *Instance, a []value) value {
			v, result := in.parseExact(tDateTime, []value{a[0], a[1], {}, ofInt(int(dotnet.DateLeadingWhite | dotnet.DateTrailingWhite))})
			return in.orThrow(tDateTime, v, result)
		}},
		{"static bool IsXmlChar(char)", func(_ *Instance, a []value) value { return ofBool(xmldoc.InvalidAt(charString(a[0]).string()) < 0) }},
	}
	for _, t := range [...]*typ{tBool, tShort, tInt, tLong, tFloat, tDouble, tDecimal, tDateTimeOffset} {
		members = append(members, member{"static " + t.name + " To" + t.shortName() + "(string)", func(in *Instance, a []value) value { return in.fromXML(t, a[0]) }})
	}
	return members
}

// ToXMLText writes a boxed value in the lexical form of its XML Schema type.
func (in *Instance) ToXMLText(v Value) string {
	switch t := v.typ(); {
	case t == tBool:
		return strings.ToLower(in.toString(v))
	case t.kind == floatKind:
		return strings.Replace(in.format(v, "R", dotnet.Invariant), "Infinity", "INF", 1)
	case t == tDateTime:
		return in.formatDate(v, xmlDateFormat, dotnet.Invariant)
	case t == tDateTimeOffset:
		return strings.Replace(in.formatDate(v, xmlDateFormat, dotnet.Invariant), "+00:00", "Z", 1)
	case t == tTimeSpan:
		in.refuse(syntax.Unsupported(diag.Span{}, "System.Xml.XmlConvert.ToString(TimeSpan)"))
	}
	return in.format(v, "", dotnet.Invariant)
}

// FromXMLText reads the lexical form of an XML Schema type, and returns it boxed.
func (in *Instance) FromXMLText(text string, t *Type) Value {
	t = t.underlying()
	switch {
	case t == tString || t == tObject:
		return ofString(text)
	case t.kind == enumKind:
		return in.parseEnum(t, text, false)
	case t == tGUID || t == tChar || t == tTimeSpan:
		return in.changeType(ofString(text), t, dotnet.Invariant).boxed(t)
	}
	return in.fromXML(t, ofString(text)).boxed(t)
}
