package infer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/dotnet"
)

// findFields finds how a kind's lines are cut, and what their fields hold.
func (m *Model) findFields(k *kind) {
	k.Samples = k.lines[:min(len(k.lines), maxSamples)]
	rows := make([]string, len(k.lines))
	for i, line := range k.lines {
		rows[i] = line[len(k.Tag):]
	}
	after := rows[0][:min(len(rows[0]), 1)]
	k.Prefix = k.Tag != "" && after != "" && after != " " && strings.Contains(tagEnds, after) &&
		!slices.ContainsFunc(rows, func(row string) bool { return row != "" && row[:1] != after })
	switch {
	case k.empty:
		k.Fields = []Field{}
	case k.Prefix:
		k.Delimiter = after
		k.readValues(rows)
	case m.LineEnd != "" && tableSeparator(rows) != "":
		k.Delimiter = tableSeparator(rows)
		k.readValues(rows)
	case m.LineEnd == "" || isFiller(k.lines[0]) || slices.ContainsFunc(rows, func(row string) bool { return strings.Contains(strings.TrimRight(row, " "), "  ") }) && !k.titles ||
		len(rows) > 1 && sameLength(rows, func(row string) int { return len(m.columns(row)) }) && len(m.boundaries(rows)) > 2:
		k.Positional = true
		// The space that sets a tag off is no field.
		if k.Tag != "" && !slices.ContainsFunc(rows, func(row string) bool { return len(row) < 2 || row[0] != ' ' || row[1] == ' ' }) {
			for i := range rows {
				rows[i] = rows[i][1:]
			}
			k.Tag += " "
		}
		m.readColumns(k, rows)
	default:
		k.readValues(rows)
	}
}

func (k *kind) readValues(rows []string) {
	if k.Delimiter != "" && isSpacedOut(rows, k.Delimiter) {
		k.Delimiter += " "
	}
	total, separator := len(rows), k.Delimiter
	if k.Prefix {
		rows = slices.DeleteFunc(rows, func(row string) bool { return row == "" })
		for i := range rows {
			rows[i] = rows[i][len(separator):]
		}
	}
	if items, inner := listItems(rows, separator); inner != "" && k.Prefix && len(rows) == total {
		rows, separator, total, k.ItemDelimiter = items, inner, len(items), inner
	}
	for _, values := range columnsOf(rows, separator) {
		f := Field{Optional: len(values) < total}
		// A value that starts with a quotation mark and is not wrapped in them could not be read with a wrap character.
		f.Quoted = slices.ContainsFunc(values, isQuoted) && !slices.ContainsFunc(values, func(value string) bool { return strings.HasPrefix(value, `"`) && !isQuoted(value) })
		for i, value := range values {
			if f.Quoted && isQuoted(value) {
				values[i] = strings.ReplaceAll(value[1:len(value)-1], `""`, `"`)
			}
			f.KeepsSpaces = f.KeepsSpaces || strings.HasSuffix(values[i], " ")
		}
		if f.Type, f.DateFormat = typeOf(values); k.titles {
			f.Default = values[0]
		}
		k.Fields = append(k.Fields, f)
	}
}

// isSpacedOut reports whether one space follows every separator, as in "Ann, Oslo".
func isSpacedOut(rows []string, separator string) bool {
	spaced := 0
	for _, row := range rows {
		for _, value := range splitValues(row, separator+" ") {
			if strings.HasPrefix(value, " ") || !isQuoted(value) && strings.Contains(value, separator) {
				return false
			}
		}
		spaced += strings.Count(row, separator+" ")
	}
	return spaced > 0
}

func isQuoted(value string) bool { return value != "" && quotedLength(value, "") == len(value) }

// listItems returns all values of the rows if each is itself the same number of values, and their separator.
func listItems(rows []string, separator string) (items []string, inner string) {
	for _, row := range rows {
		items = append(items, splitValues(row, separator)...)
	}
	for _, r := range "|;^" {
		if usual, share := usualCount(items, string(r)); len(items) > len(rows) && usual > 1 && share == 1 {
			return items, string(r)
		}
	}
	return nil, ""
}

// typeOf returns the narrowest type that all values have. A number with a leading zero is a code, and so a string.
func typeOf(values []string) (name, dateFormat string) {
	all := func(test func(string) bool) bool {
		return !slices.ContainsFunc(values, func(value string) bool { return !test(value) })
	}
	isInteger := func(bits int) func(string) bool {
		return func(value string) bool {
			number, err := strconv.ParseInt(value, 10, bits)
			return err == nil && strconv.FormatInt(number, 10) == value
		}
	}
	if name, dateFormat = dateType(all); name != "" {
		return name, dateFormat
	}
	switch {
	case all(isInteger(32)):
		return "int", ""
	case all(isInteger(64)):
		return "long", ""
	case all(func(value string) bool {
		whole, fraction, found := strings.Cut(value, ".")
		return (isInteger(64)(whole) || whole == "-0") && (!found || fraction != "" && strings.Trim(fraction, "0123456789") == "")
	}):
		return "decimal", ""
	case all(func(value string) bool { return value == "true" || value == "false" }):
		return "boolean", ""
	}
	return "string", ""
}

// dateType finds the one pattern that all values have. Where day and month could be either way round, it finds none.
func dateType(all func(func(string) bool) bool) (name, dateFormat string) {
	for _, form := range [...]struct {
		name, pattern string
		iso           bool
	}{
		{"date", "yyyy-MM-dd", true}, {"dateTime", "yyyy-MM-ddTHH:mm:ss", true}, {"dateTime", "yyyy-MM-ddTHH:mm:ss'Z'", true},
		{"dateTime", "yyyy-MM-ddTHH:mm:sszzz", true}, {"time", "HH:mm:ss", true}, {"dateTime", "yyyy-MM-dd HH:mm:ss", false},
		{"date", "yyyyMMdd", false}, {"date", "yyyy/MM/dd", false}, {"date", "dd.MM.yyyy", false}, {"date", "dd-MM-yyyy", false},
		{"date", "dd/MM/yyyy", false}, {"date", "MM/dd/yyyy", false}, {"date", "MM-dd-yyyy", false}, {"dateTime", "yyyyMMddHHmmss", false},
	} {
		format, err := dotnet.CompileCustomDateFormat(form.pattern, dotnet.Invariant)
		fits := err == nil && all(func(value string) bool {
			date, ok := format.Parse(value)
			year := date.Wall().Year()
			return ok && (form.name == "time" || year >= 1900 && year < 2100) && string(format.Append(nil, date)) == value
		})
		switch {
		case fits && name != "":
			return "", ""
		case fits && form.iso:
			return form.name, ""
		case fits:
			name, dateFormat = form.name, form.pattern
		}
	}
	return name, dateFormat
}
