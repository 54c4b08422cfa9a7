package search

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/infer/model"
)

// findWholeValue gives a record one field for all that follows its tag, or none if nothing does.
func (b *builder) findWholeValue(k *kind) {
	values := make([]string, len(k.lines))
	for i, text := range k.lines {
		values[i] = text[len(k.tag.text):]
	}
	// The space in "Name: Ann" belongs to the label.
	if b.isLabelled && k.tag.text != "" && !slices.ContainsFunc(values, func(value string) bool { return !strings.HasPrefix(value, " ") }) {
		k.record.Tag += " "
		for i := range values {
			values[i] = values[i][1:]
		}
	}
	if k.tag.text != "" && (!b.isLabelled || k.tag.text == markOf(k.tag.text) || bracketLine.MatchString(k.tag.text)) && !slices.ContainsFunc(values, func(value string) bool { return value != "" }) {
		return
	}
	if b.isLabelled && k.tag.text == sectionTag {
		k.record.Delimiter, k.record.Postfix = "]", true
	}
	field := model.Field{Name: "Value"}
	if b.isLabelled && k.tag.text != "" {
		field = b.typed(field, k, values)
	}
	k.record.Fields = []model.Field{field}
}

// findValues gives a delimited record a field for each place that any of its lines fills.
func (b *builder) findValues(k, titles *kind) {
	r := k.record
	r.Delimiter, r.Escape = b.separator, b.escape
	rests := make([]string, len(k.lines))
	for i, text := range k.lines {
		rests[i] = text[len(k.tag.text):]
	}
	// A header that declares the escape holds it as data.
	if r.Escape != "" && len(k.lines) == 1 && strings.HasSuffix(strings.TrimRight(k.lines[0], " "), r.Escape) {
		r.Escape = ""
	}
	r.Prefix = k.tag.text != "" && !slices.ContainsFunc(rests, func(rest string) bool { return rest != "" && !strings.HasPrefix(rest, b.separator) })
	if strings.HasPrefix(k.tag.text, `"`) && strings.Count(k.tag.text, `"`)%2 == 1 {
		b.findWholeValue(k) // the tag ends inside a quoted value
		return
	}
	var columns [][]string
	var values []string
	for _, rest := range rests {
		if r.Prefix && rest == "" {
			continue
		}
		values = b.split(values[:0], rest)
		if r.Prefix {
			values = slices.Delete(values, 0, 1)
		}
		columns = appendRow(columns, values)
	}
	if len(columns) > maxFields {
		r.Fields = make([]model.Field, len(columns))
		return
	}
	// A line of any number of like items is a list.
	if r.Prefix && len(columns) > 1 && len(columns[len(columns)-1]) < len(rests) && len(columns[0]) == len(rests) {
		if item := b.valueField(k, "Item", slices.Concat(columns...)); item.Parts != nil && !item.Parts.Fields[len(item.Parts.Fields)-1].Optional {
			item.Repeats = true
			r.Fields = []model.Field{item}
			return
		}
	}
	var names []string
	if titles != nil {
		names = b.split(nil, titles.lines[0])
	}
	// A separator at the end of every line, the titles too, starts no column.
	if last := len(columns) - 1; last > 0 && len(names) == len(columns) && names[last] == "" && len(columns[last]) == len(rests) &&
		!slices.ContainsFunc(columns[last], func(value string) bool { return value != "" }) {
		r.Postfix, columns = true, columns[:last]
	}
	taken := model.Names{}
	for i, column := range columns {
		name := fieldName(i)
		if i < len(names) {
			name = model.NameFrom(names[i], name)
		}
		field := b.valueField(k, taken.Unique(name), column)
		field.Optional = len(column) < len(rests)
		// Free text may hold the separator, and the space after that belongs to no value.
		if r.Prefix && i > 0 && field.Type == "string" && field.Wrap == "" && slices.ContainsFunc(column, followsPhrase) {
			field.Right, field.KeepsSpaces = true, false
		}
		r.Fields = append(r.Fields, field)
	}
	// Rows may stop before columns that have titles.
	for i := len(columns); i < len(names) && names[i] != ""; i++ {
		r.Fields = append(r.Fields, model.Field{Name: taken.Unique(model.NameFrom(names[i], fieldName(i))), Optional: true})
	}
}

// followsPhrase reports whether a value starts with one space, as the words after a comma do.
func followsPhrase(value string) bool { return len(value) > 1 && value[0] == ' ' && value[1] != ' ' }

func appendRow(columns [][]string, values []string) [][]string {
	for i, value := range values {
		if i == len(columns) {
			columns = append(columns, nil)
		}
		columns[i] = append(columns[i], value)
	}
	return columns
}

// valueField returns the field for a column of delimited values, which it unwraps in place.
func (b *builder) valueField(k *kind, name string, values []string) model.Field {
	field := model.Field{Name: name}
	if b.unwrap(values) {
		field.Wrap = b.quote
	} else if key := sharedKey(values); key != "" {
		for i, value := range values {
			values[i] = value[len(key):]
		}
		field.Name = model.NameFrom(key, name)
		value := model.Field{Name: field.Name}
		quoting := dialect{separator: b.separator, quote: `"`}
		if quoting.unwrap(values) {
			value.Wrap = quoting.quote
		}
		value = b.typed(value, k, values)
		value.Name = "Value"
		field.Parts = &model.Record{Tag: key, Fields: []model.Field{value}}
		return field
	} else if separator := b.partSeparator(k, values); separator != "" {
		field.Parts = b.parts(k, name, separator, values)
		return field
	}
	// Spaces are padding if they make all values one length, and otherwise data.
	isPadded := b.hasSpacedBars() || len(values) > 1 && !slices.ContainsFunc(values, func(value string) bool { return len([]rune(value)) != len([]rune(values[0])) })
	hasEnd := func(test func(string, string) bool) bool {
		return slices.ContainsFunc(values, func(value string) bool { return test(value, " ") })
	}
	field.KeepsSpaces = !isPadded && hasEnd(strings.HasSuffix)
	if isPadded || b.trimsStart {
		field.KeepsSpaces = false
		field.Right = b.trimsStart || hasEnd(strings.HasPrefix) && !hasEnd(strings.HasSuffix)
		if hasEnd(strings.HasSuffix) || field.Right && !b.trimsStart {
			field.MinWidth = len([]rune(slices.MinFunc(values, func(a, b string) int { return len([]rune(a)) - len([]rune(b)) })))
		}
		for i, value := range values {
			values[i] = trimPadding(value, field.Right)
		}
	}
	return b.typed(field, k, values)
}

// unwrap takes the quotation marks off some values, and reports whether it did.
// It does not if a value starts with one and is not wrapped in them, since that could not be read with a wrap character.
func (d dialect) unwrap(values []string) bool {
	isStray := func(value string) bool { return strings.HasPrefix(value, d.quote) && !d.isQuoted(value) }
	if !slices.ContainsFunc(values, d.isQuoted) || slices.ContainsFunc(values, isStray) {
		return false
	}
	for i, value := range values {
		values[i] = d.unquoted(value)
	}
	return true
}

// sharedKey returns the start of several values, such as "size=", if all have it.
func sharedKey(values []string) string {
	key := keyOf(values[0])
	// Words with further keys are a list of their own.
	rest := values[0][len(key):]
	hasMoreKeys := !strings.HasPrefix(rest, `"`) && strings.Contains(rest, " ") && strings.Contains(rest, "=")
	if len(values) < 2 || key == "" || hasMoreKeys || slices.ContainsFunc(values, func(value string) bool { return !strings.HasPrefix(value, key) }) {
		return ""
	}
	return key
}

// keyOf returns the name or number with which a value starts, and the equals sign after that, or "".
// A spreadsheet's ="007" has the sign alone.
func keyOf(value string) string {
	const longest = 32
	end := strings.IndexByte(value[:min(len(value), longest)], '=')
	isInName := func(r rune) bool {
		return classOf(r) == letter || classOf(r) == digit || strings.ContainsRune("_-. ", r)
	}
	if end < 0 || strings.TrimFunc(value[:end], isInName) != "" || end == 0 && !strings.HasPrefix(value, `="`) {
		return ""
	}
	return value[:end+1]
}

func trimPadding(value string, isRight bool) string {
	if isRight {
		return strings.TrimLeft(value, " ")
	}
	return strings.TrimRight(value, " ")
}

// partSeparator returns the sign that divides the values of a column into parts, or "".
// It must stand equally often in every value, and not as in a phrase or a time. In segments, whose signs are all
// reserved, the values may have fewer parts.
func (b *builder) partSeparator(k *kind, values []string) string {
	isTagged := k.tag.text != ""
	candidates := "^|;~"
	if b.endsInSign() && b.separator != "," {
		candidates = "^:>"
	} else if len(values) < 2 && !isTagged {
		return ""
	}
	for _, r := range candidates {
		separator := string(r)
		if strings.Contains(b.separator+b.terminator, separator) {
			continue
		}
		parts := dialect{separator: separator, escape: b.escape}
		mayVary := isTagged && (b.endsInSign() && b.separator != "," || r == '^')
		most, fits := 1, true
		var pieces []string
		for i := 0; i < len(values) && fits; i++ {
			pieces = parts.split(pieces[:0], values[i])
			fits = !strings.Contains(values[i], separator+" ") && (mayVary || len(pieces) > 1 && (i == 0 || len(pieces) == most))
			most = max(most, len(pieces))
		}
		// A header that declares the separators holds them as data.
		if fits && most > 1 && most < maxFields && slices.ContainsFunc(values, func(value string) bool { return strings.Contains(value, separator) && classOfValue(value) != blank }) {
			return separator
		}
	}
	return ""
}

func (b *builder) parts(k *kind, name, separator string, values []string) *model.Record {
	record := &model.Record{Delimiter: separator, Escape: b.escape}
	var columns [][]string
	for _, value := range values {
		columns = appendRow(columns, dialect{separator: separator, escape: b.escape}.split(nil, value))
	}
	for i, column := range columns {
		part := model.Field{Name: name + "_" + strings.TrimPrefix(fieldName(i), "Field"), Optional: len(column) < len(values)}
		record.Fields = append(record.Fields, b.typed(part, k, column))
	}
	return record
}
