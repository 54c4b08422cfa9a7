package xslt

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// optional returns an argument, or "" if it was left out.
func optional(args []string, index int) string {
	if index < len(args) {
		return args[index]
	}
	return ""
}

func localPart(_ *Runner, args []string) string {
	_, local, _ := splitName(args[0]) // anything but a name has no local part
	return local
}

func namespacePart(_ *compiler, _ element, args []*xpath.Expr) (xpath.Expr, error) {
	return xpath.Expr{Type: xpath.String, Uses: xpath.UsesNode, AsString: func(c *xpath.Context, n xmldoc.Node) string {
		prefix, _, err := splitName(args[0].AsString(c, n))
		if err != nil {
			return ""
		}
		space, _ := n.LookupPrefix(prefix)
		return space
	}}, nil
}

// schemaNumber reads a number as XML Schema writes it, with an exponent or INF.
func schemaNumber(_ *compiler, _ element, args []*xpath.Expr) (xpath.Expr, error) {
	return xpath.Expr{Type: xpath.Number, AsNumber: func(c *xpath.Context, n xmldoc.Node) float64 {
		defer c.Release(c.Mark())
		value := args[0].AsValue(c, n)
		if value.Type == xpath.Number || value.Type == xpath.Boolean {
			return value.Number
		}
		text := xpath.TrimSpace(value.AsString(c))
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || strings.Trim(text, "0123456789+-.eE") != "" && strings.TrimPrefix(text, "-") != "INF" {
			return math.NaN()
		}
		return number
	}}, nil
}

func stringCompare(_ *compiler, _ element, args []*xpath.Expr) (xpath.Expr, error) {
	return xpath.Expr{Type: xpath.Number, AsNumber: func(c *xpath.Context, n xmldoc.Node) float64 {
		texts := stringsOf(c, args, n)
		options := optional(texts, 3)
		order := dotnet.NewCollation(optional(texts, 2))
		order.IgnoreCase = strings.Contains(options, "i")
		order.UpperFirst = strings.Contains(options, "u")
		return float64(order.Compare(texts[0], texts[1]))
	}}, nil
}

// parseMoment reads a date or time of XML Schema as UTC. It also returns which parts of a date were given,
// in the notation of package time.
func parseMoment(text string) (moment time.Time, given string, ok bool) {
	for _, form := range [...]struct{ builtin, given string }{
		{"dateTime", "2006 01 02"}, {"date", "2006 01 02"}, {"time", ""}, {"gYearMonth", "2006 01"},
		{"gYear", "2006"}, {"gMonthDay", "01 02"}, {"gDay", "02"}, {"gMonth", "01"},
	} {
		if date, ok := schema.ParseDate(xpath.TrimSpace(text), form.builtin); ok {
			return date.Instant(), form.given, true
		}
	}
	return time.Time{}, "", false
}

// universalTime writes hyphens for the parts of the date that were not given.
func universalTime(_ *Runner, args []string) string {
	moment, given, ok := parseMoment(args[0])
	if !ok {
		return ""
	}
	var parts []string
	for _, part := range [...]string{"2006", "01", "02"} {
		if strings.Contains(given, part) {
			parts = append(parts, moment.Format(part))
		} else {
			parts = append(parts, strings.Repeat("-", len(part)))
		}
	}
	return strings.Join(parts, "-") + moment.Format("T15:04:05.000")
}

func (r *Runner) formatMoment(args []string, isDate bool) string {
	moment, _, ok := parseMoment(args[0])
	if !ok {
		return ""
	}
	culture, known := dotnet.LookupCulture(optional(args, 2))
	if !known {
		r.Fail(failed("the language %q is not one of the supported cultures", diag.Value(args[2])))
	}
	pattern := optional(args, 1)
	switch {
	case pattern != "":
	case isDate:
		pattern = culture.ShortDate
	default:
		pattern = culture.LongTime
	}
	format, err := dotnet.CompileCustomDateFormat(pattern, culture)
	if err != nil {
		r.Fail(failed("%q is not a date format: %v", diag.Value(pattern), diag.Value(err.Error())))
	}
	r.Spend(100)
	return string(format.Append(nil, dotnet.FromTime(moment.AddDate(max(1-moment.Year(), 0), 0, 0))))
}
