package flatfile

import (
	"strings"
	"time"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/schema"
)

// dateCodec converts between a field's datetime_format and the ISO 8601 form of its XSD type.
type dateCodec struct {
	pattern, builtin string
	file, iso        *dotnet.DateFormat
	// needsYear says that the type has a year, and the pattern has none.
	needsYear bool
}

func isoPattern(builtin string) string {
	switch builtin {
	case "dateTime":
		return "yyyy-MM-ddTHH:mm:ss.FFFFFFFK"
	case "date":
		return "yyyy-MM-ddK"
	case "time":
		return "HH:mm:ss.FFFFFFFK"
	case "gYearMonth":
		return "yyyy-MMK"
	case "gYear":
		return "yyyyK"
	case "gMonthDay":
		return "--MM-ddK"
	case "gMonth":
		return "--MMK"
	case "gDay":
		return "---ddK"
	}
	return ""
}

func (c *compiler) readDateFormat(n *node, pattern, builtin string) {
	if isoPattern(builtin) == "" {
		c.report(n.location, diag.Warnf("unused-date-format", "datetime_format has no effect on %s, whose type is not a date or time", n.label()).
			Hintf("to convert its values, give it a type such as xs:date"))
		return
	}
	file, err := dotnet.CompileCustomDateFormat(pattern, c.culture())
	if err != nil {
		c.refuseValue(n.info, "datetime_format", "a .NET date pattern such as yyyyMMdd")
		return
	}
	iso, _ := dotnet.CompileCustomDateFormat(isoPattern(builtin), dotnet.Invariant) // our own patterns are valid
	needsYear := strings.Contains(isoPattern(builtin), "y") && !strings.Contains(pattern, "y")
	n.date = &dateCodec{pattern: pattern, builtin: builtin, file: file, iso: iso, needsYear: needsYear}
}

// inLeapYear stands for today where the year does not matter, so that 29 February can be read.
var inLeapYear = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// today returns the date from which a value takes what its pattern lacks, as in .NET. The clock may be nil.
func (c *dateCodec) today(clock func() time.Time) time.Time {
	if c.needsYear && clock != nil {
		return clock()
	}
	return inLeapYear
}

func (c *dateCodec) appendISOAsOf(dst []byte, text string, today time.Time) ([]byte, bool) {
	date, ok := c.file.ParseExact(text, 0, today)
	if !ok {
		date, ok = c.file.ParseExact(strings.TrimSpace(text), 0, today)
	}
	return c.iso.Append(dst, date), ok
}

// appendFormatted writes a value of the XML in the file's pattern. Maps often put a whole dateTime in a date.
func (c *dateCodec) appendFormatted(dst []byte, iso string) ([]byte, bool) {
	for _, builtin := range [...]string{c.builtin, "dateTime", "date"} {
		parsed, ok := schema.ParseDate(strings.TrimSpace(iso), builtin)
		if !ok {
			continue
		}
		date := dotnet.FromTime(parsed.Clock)
		date.Offset = int16(parsed.Offset / 60)
		switch parsed.Zone {
		case "":
			date.Kind = dotnet.Unspecified
		case "Z":
			date.Kind = dotnet.UTC
		default:
			date.Kind = dotnet.Zoned
		}
		return c.file.Append(dst, date), true
	}
	return dst, false
}
