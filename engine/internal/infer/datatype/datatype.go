// Package datatype finds the XSD type of a column of values. A type is given only if every value has it and loses nothing by it.
package datatype

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/debatch/debatch/engine/internal/dotnet"
)

// Type is a built-in type of XSD.
type Type struct {
	Name string
	// DateFormat is the .NET pattern of dates that are not written as XML writes them.
	DateFormat string
	// Doubt says why values that look like numbers or dates stay text.
	Doubt Doubt
}

// Doubt is a reason to leave values as text.
type Doubt string

// Note says in a sentence that some fields are left as text, and why.
func (d Doubt) Note(fields []string) string {
	const mostShown = 5
	names := strings.Join(fields[:min(len(fields), mostShown)], ", ")
	if len(fields) > mostShown {
		names += " and " + strconv.Itoa(len(fields)-mostShown) + " more"
	}
	return names + ": left as text, since " + string(d) + "."
}

// The doubts.
const (
	DayOrMonth   Doubt = "the day and the month could be either way round. Give the type xs:date and a datetime_format"
	DecimalComma Doubt = "the numbers have a decimal comma. Give the type xs:decimal, and run with decimalComma"
	Thousands    Doubt = "a dot or comma in the numbers may set thousands apart"
	LeadingZeros Doubt = "a number would lose its leading zeros"
)

// Of returns the narrowest type of the values. An empty value is no number or date, so it makes the type string.
func Of(values []string) Type {
	if len(values) == 0 || slices.Contains(values, "") {
		return Type{Name: "string"}
	}
	all := func(test func(string) bool) bool {
		return !slices.ContainsFunc(values, func(value string) bool { return !test(value) })
	}
	if date := dateType(all); date.Name != "" {
		return date
	}
	switch {
	case all(func(value string) bool { return isInteger(value, 32) }):
		return Type{Name: "int"}
	case all(func(value string) bool { return isInteger(value, 64) && len(value) <= longestQuantity }):
		return Type{Name: "long"}
	case all(IsDigits):
		if slices.ContainsFunc(values, func(value string) bool { return value[0] == '0' }) {
			return Type{Name: "string", Doubt: LeadingZeros}
		}
	case all(func(value string) bool { return isGrouped(value, ".") }), all(func(value string) bool { return isGrouped(value, ",") }):
		return Type{Name: "string", Doubt: Thousands}
	case all(func(value string) bool { return isDecimal(value, ".") }):
		return Type{Name: "decimal"}
	case all(func(value string) bool { return isDecimal(value, ",") }):
		return Type{Name: "string", Doubt: DecimalComma}
	case all(func(value string) bool { return value == "true" || value == "false" }):
		return Type{Name: "boolean"}
	}
	return Type{Name: "string"}
}

// longestQuantity is the number of digits that survive a map, whose arithmetic is in floating point.
const longestQuantity = 15

// IsDigits reports whether text is one or more digits.
func IsDigits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return text != ""
}

// isWhole reports whether text is a whole number with no leading zero.
func isWhole(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	return IsDigits(digits) && (digits[0] != '0' || len(digits) == 1)
}

func isInteger(text string, bits int) bool {
	if !isWhole(text) || text == "-0" {
		return false
	}
	_, err := strconv.ParseInt(text, 10, bits)
	return err == nil
}

func isDecimal(text, point string) bool {
	const mostDigits = 28 // of a .NET decimal
	whole, fraction, hasPoint := strings.Cut(text, point)
	return isWhole(whole) && (!hasPoint || IsDigits(fraction)) && len(text) <= mostDigits
}

// isGrouped reports whether text could be a whole number below a million, with a mark between its thousands.
func isGrouped(text, mark string) bool {
	whole, rest, hasMark := strings.Cut(strings.TrimPrefix(text, "-"), mark)
	return isWhole(whole) && len(whole) <= 3 && (!hasMark || whole != "0" && len(rest) == 3 && IsDigits(rest))
}

// dateForm is one way to write dates or times.
type dateForm struct {
	Type
	format *dotnet.DateFormat
	// order is "dM" or "Md" where the day and month are both numbers before the year.
	order string
}

func orderOf(pattern string) string {
	switch {
	case strings.Contains(pattern, "MMM"):
	case pattern[0] == 'd':
		return "dM"
	case pattern[0] == 'M':
		return "Md"
	}
	return ""
}

// dateForms leaves out years of two digits, since their century would be a guess.
var dateForms = sync.OnceValue(func() (forms []dateForm) {
	add := func(name, pattern string, isISO bool) {
		format, _ := dotnet.CompileCustomDateFormat(pattern, dotnet.Invariant) // our own patterns are valid
		form := dateForm{Type: Type{Name: name}, format: format, order: orderOf(pattern)}
		if !isISO {
			form.DateFormat = pattern
		}
		forms = append(forms, form)
	}
	add("date", "yyyy-MM-dd", true)
	add("time", "HH:mm:ss", true)
	for _, fraction := range []string{"", ".fff", ".ffffff", ".fffffff"} {
		for _, zone := range []string{"", "'Z'", "zzz"} {
			add("dateTime", "yyyy-MM-ddTHH:mm:ss"+fraction+zone, true)
		}
	}
	add("date", "yyyyMMdd", false)
	add("dateTime", "yyyyMMddHHmmss", false)
	add("dateTime", "yyyyMMddHHmm", false)
	for _, day := range []string{
		"yyyy-MM-dd", "yyyy/MM/dd", "yyyy.MM.dd", "dd.MM.yyyy", "d.M.yyyy", "dd/MM/yyyy", "MM/dd/yyyy", "d/M/yyyy", "M/d/yyyy",
		"dd-MM-yyyy", "MM-dd-yyyy", "dd-MMM-yyyy", "d-MMM-yyyy", "dd MMM yyyy", "d MMM yyyy", "MMM d, yyyy",
	} {
		add("date", day, false)
		add("dateTime", day+" HH:mm:ss", false)
		add("dateTime", day+" HH:mm", false)
	}
	return forms
})

// read returns the moment in a value, if the form writes that back as it was and the year is likely.
func (form dateForm) read(value string) (moment time.Time, isRead bool) {
	date, isRead := form.format.Parse(value)
	if !isRead {
		return moment, false
	}
	var room [32]byte
	moment = date.Wall()
	isLikely := form.Name == "time" || moment.Year() >= 1900 && moment.Year() < 2100
	return moment, isLikely && string(form.format.Append(room[:0], date)) == value
}

// dateType finds the first pattern that reads every value and writes it back as it was.
// If another does so with the day and month swapped, the values stay text.
func dateType(all func(func(string) bool) bool) Type {
	var found dateForm
	for _, form := range dateForms() {
		if found.Name != "" && (found.order == "" || form.order == "" || form.order == found.order) {
			continue
		}
		fits := all(func(value string) bool {
			if len(value) < len("1.1.2000") || value[len(value)-1] > '9' && value[len(value)-1] != 'Z' {
				return false
			}
			_, isRead := form.read(value)
			return isRead
		})
		switch {
		case fits && found.Name != "":
			return Type{Name: "string", Doubt: DayOrMonth}
		case fits:
			found = form
		}
	}
	return found.Type
}
