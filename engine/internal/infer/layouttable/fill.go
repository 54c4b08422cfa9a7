package layouttable

import (
	"cmp"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/infer/datatype"
	"github.com/debatch/debatch/engine/internal/infer/model"
)

const digitsDoubt datatype.Doubt = "digits may be a code with leading zeros, or an amount whose decimal point is implied"

// Fill gives a model the records that a table lists. An error is pending, at a line of the text.
func Fill(m *model.Model, text string) (summary string, notes []string, err error) {
	entries, _ := read(text)
	if len(entries) == 0 {
		return "", nil, diag.Errorf("unfit-sample", "the text is not a layout table").
			Hintf("give a line for each field, under titles such as Name, Start, Length and Type")
	}
	separator, isGuess := statedSeparator(text[:entries[0].span.Start], entries)
	dropOrdinals(entries)
	makeEndsInclusive(entries)
	groups := byRecord(entries)
	if separator != "" {
		forgetColumns(entries)
	}
	var found findings
	nodes, err := found.recordsOf(groups)
	if err != nil {
		return "", nil, err
	}
	if len(nodes) > 1 {
		findTags(nodes, groups)
	}
	form := "Columns of fixed width"
	if separator != "" {
		form = "Values set apart by " + separator + "s"
		for _, n := range nodes {
			delimit(n.Record, separators[separator])
		}
	}
	notes = found.notes(nodes)
	if isGuess {
		notes = append(notes, "The table has no positions and names no separator, so commas are a guess. A line above it, such as “Tab-separated” or “Fixed width”, settles that.")
	}
	arrange(m, nodes)
	return form + ", in " + model.Count(len(entries), "field") + ". The records are " + m.Outline() + ".", notes, nil
}

// findings are what the user is told about the fields.
type findings struct {
	// digits names the fields that hold digits as text.
	digits []string
	// repeats has a sentence for each field or group that repeats.
	repeats []string
}

func (f *findings) notes(nodes []*model.Node) []string {
	notes := f.repeats
	if len(f.digits) > 0 {
		notes = append(notes, digitsDoubt.Note(f.digits))
	}
	if len(nodes) == 1 {
		return notes
	}
	notes = append(notes, "A table does not say how its records repeat and nest. Check that against the specification.")
	if slices.ContainsFunc(nodes, func(n *model.Node) bool { return n.Record.Tag == "" }) {
		notes = append(notes, "Some records have no tag, since the table gives no constant for them. Give each a tag_name.")
	}
	return notes
}

// recordsOf returns a record for each group of entries.
func (f *findings) recordsOf(groups [][]entry) (nodes []*model.Node, err error) {
	for i, group := range groups {
		name := "Row"
		if len(groups) > 1 {
			name = model.NameFrom(cmp.Or(group[0].record, group[0].caption), "Record"+strconv.Itoa(i+1))
		}
		entries, err := nest(withoutTotal(group))
		if err != nil {
			return nil, err
		}
		firstColumn := 1
		if entries[0].start == 0 {
			firstColumn = 0
		}
		record, _, err := f.recordOf(entries, firstColumn)
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, &model.Node{Name: name, Record: record})
	}
	return nodes, nil
}

// dropOrdinals forgets starts that only number the fields, as a column called "Pos." often does.
func dropOrdinals(entries []entry) {
	const fewest = 3
	overlaps := 0
	for i, e := range entries {
		if e.start != i+1 || e.end >= 0 || e.length < 0 {
			return
		}
		if e.length > 1 {
			overlaps++
		}
	}
	if overlaps >= fewest {
		for i := range entries {
			entries[i].start = -1
		}
	}
}

// byRecord cuts the entries into those of each record.
func byRecord(entries []entry) (groups [][]entry) {
	start := 0
	for i := 1; i <= len(entries); i++ {
		if i == len(entries) || startsRecord(entries[i], entries[start:i]) {
			groups = append(groups, entries[start:i])
			start = i
		}
	}
	return groups
}

var recordWords = regexp.MustCompile(`(?i)\b(?:record|segment|header|detail|trailer|footer)\b|satz\b`)

// startsRecord reports whether an entry starts another record than that of the entries before it.
func startsRecord(e entry, before []entry) bool {
	first := before[0]
	switch {
	case e.record != "" && e.record != first.record:
		return true
	case e.start >= 0:
		// A start that the line above has too is a part of that field, and is refused as an overlap.
		return e.start <= first.start && !redefines.MatchString(e.name+" "+e.description) && (len(before) > 1 || e.caption != "")
	}
	if first.start >= 0 || e.caption == "" || e.opensGroup() {
		return false
	}
	// Without positions only a caption shows a record, and such a line may also be the rest of the cell above it.
	if e.name == first.name || e.followsTitles {
		return true
	}
	initial, _ := utf8.DecodeRuneInString(e.caption)
	followsDescription := before[len(before)-1].description != ""
	return !unicode.IsLower(initial) && (!followsDescription || recordWords.MatchString(e.caption))
}

// makeEndsInclusive has each end from which a length is taken be the field's own last column.
func makeEndsInclusive(entries []entry) {
	if !endsAreExclusive(entries) {
		return
	}
	for i := range entries {
		if entries[i].length < 0 && entries[i].end > 0 {
			entries[i].end--
		}
	}
}

// endsAreExclusive reports whether the table gives the first column after each field as its end.
// It must do so throughout, since one such field among others is an overlap.
func endsAreExclusive(entries []entry) (found bool) {
	for i := 1; i < len(entries); i++ {
		before := entries[i-1]
		if before.end < 0 {
			continue
		}
		if before.end+1 == entries[i].start || before.end == before.start {
			return false
		}
		found = found || before.end == entries[i].start
	}
	return found
}

var totalWords = regexp.MustCompile(`(?i)^(?:total|sum|summe|gesamt|totaal|record length|total (?:record )?length|satzlänge):?$`)

// withoutTotal drops a last row that only adds up the lengths.
func withoutTotal(entries []entry) []entry {
	fields, last := entries[:len(entries)-1], entries[len(entries)-1]
	if len(fields) == 0 || last.start >= 0 || last.name != "" && !totalWords.MatchString(last.name) {
		return entries
	}
	sum := 0
	for _, e := range fields {
		sum += e.length
	}
	if fields[0].start >= 0 || last.length == sum && last.format == "" {
		return fields
	}
	return entries
}

// recordOf lays some entries out from a column on, as the table counts. It also returns how many columns they take.
func (f *findings) recordOf(entries []entry, firstColumn int) (record *model.Record, width int, err error) {
	record = &model.Record{Positional: true}
	next := firstColumn
	for i, e := range entries {
		if err := checkReadable(e); err != nil {
			return nil, 0, err
		}
		if e.start < 0 {
			e.start = next
		}
		field, err := f.fieldOf(e, entries[i+1:], "Field"+strconv.Itoa(i+1))
		if err != nil {
			return nil, 0, err
		}
		if e.start < next {
			return nil, 0, diag.Errorf("unfit-sample", "%s starts at %d, inside the field before it, which ends at %d", diag.Value(e.name), e.start, next-1).
				At(e.span).Hintf("correct the table; if a field is listed both whole and in parts, keep one of the two")
		}
		if e.start > next {
			record.Fields = append(record.Fields, model.Field{Name: "Filler", Width: e.start - next})
		}
		record.Fields = append(record.Fields, field)
		next = e.start + field.Width*e.times
	}
	return record, next - firstColumn, nil
}

// fieldOf returns the field or the group of an entry whose start is known.
func (f *findings) fieldOf(e entry, later []entry, fallbackName string) (field model.Field, err error) {
	field.Name = model.NameFrom(countPhrase.ReplaceAllString(e.name, ""), fallbackName)
	field.Description = diag.Visible(e.description)
	if e.parts != nil {
		field.Parts, field.Width, err = f.recordOf(e.parts, e.start)
	} else {
		field.Width, err = widthOf(e, later)
		if typeField(&field, e) {
			f.digits = append(f.digits, field.Name)
		}
	}
	if e.times > 1 {
		field.Times = e.times
		f.repeats = append(f.repeats, fmt.Sprintf("%s occurs %d times in a row, with a length of %d each time.", field.Name, e.times, field.Width))
	}
	return field, err
}

// checkReadable refuses a field whose place is unclear or that is not text, since each column after it would be wrong.
func checkReadable(e entry) error {
	if e.unclearPosition != "" {
		return diag.Errorf("unfit-sample", "the position of %s is given as %s", diag.Value(e.name), diag.Value(e.unclearPosition)).
			At(e.span).Hintf("give one whole number, or a range such as 9-28")
	}
	if e.parts != nil && strings.Contains(strings.ToUpper(e.format), "SEPARATE") {
		return diag.Errorf("unfit-sample", "the group %s gives its numbers a column for their sign", diag.Value(e.name)).
			At(e.span).Hintf("move SIGN SEPARATE to each signed field of the group")
	}
	if binaryUsage.MatchString(e.format) {
		return diag.Errorf("unfit-sample", "%s is packed or binary, and a flat-file schema reads only text", diag.Value(e.name)).
			At(e.span).Hintf("ask for the file with its numbers as text; if they already are, take the usage out of the table")
	}
	return nil
}

// widthOf returns the width of one occurrence of a field whose start is known.
func widthOf(e entry, later []entry) (int, error) {
	start, width := e.start, e.width()
	switch {
	case e.end >= 0 && e.length >= 0 && e.end-start+1 != e.length && e.end-start != e.length:
		return 0, diag.Errorf("unfit-sample", "%s runs from %d to %d, but its length is given as %d", diag.Value(e.name), start, e.end, e.length).
			At(e.span).Hintf("correct whichever is wrong")
	case e.length < 0 && e.end < 0 && len(later) > 0:
		width = (later[0].start - start) / e.times
	}
	if width <= 0 {
		return 0, diag.Errorf("unfit-sample", "the table gives %s no length", diag.Value(e.name)).At(e.span).Hintf("give its length, or its last column")
	}
	return width, nil
}

var (
	quotedConstant = regexp.MustCompile(`(?:^|[^\pL])["'‘“„]([^"'’”“]+)["'’”“]`)
	statedConstant = regexp.MustCompile(`(?i:always|constant|value|must be|fixed|=) *:? *([A-Z0-9]+)\b`)
)

// constant is a value that a field always has.
type constant struct {
	text   string
	offset int
}

// findTags gives each record as its tag the first constant that not all records share. The field stays, and is written with that value.
func findTags(nodes []*model.Node, groups [][]entry) {
	holders := map[constant]int{}
	for i, n := range nodes {
		for c := range constantsOf(n.Record, groups[i]) {
			holders[c]++
		}
	}
	for i, n := range nodes {
		for c, field := range constantsOf(n.Record, groups[i]) {
			if holders[c] < len(nodes) {
				n.Record.Tag = c.text
				n.Record.TagOffset = c.offset
				*field = model.Field{Name: field.Name, Width: field.Width, Description: field.Description, Default: c.text}
				break
			}
		}
	}
}

// constantsOf yields the constants of a record that fit their fields.
func constantsOf(record *model.Record, entries []entry) iter.Seq2[constant, *model.Field] {
	texts := map[string]string{}
	for _, e := range slices.Backward(entries) {
		texts[model.NameFrom(e.name, "")] = constantOf(e)
	}
	return func(yield func(constant, *model.Field) bool) {
		offset := 0
		for i := range record.Fields {
			field := &record.Fields[i]
			text := texts[field.Name]
			fits := text != "" && len(text) <= field.Width && field.DateFormat == "" && field.Parts == nil && field.Times == 0
			if fits && !yield(constant{text: text, offset: offset}, field) {
				return
			}
			offset += field.Width * max(field.Times, 1)
		}
	}
}

// constantOf returns the one value that an entry allows. A list such as "Y" or "N" gives none.
func constantOf(e entry) string {
	for _, pattern := range []*regexp.Regexp{quotedConstant, statedConstant} {
		switch matches := pattern.FindAllStringSubmatch(e.constant+" "+e.description, -1); {
		case len(matches) == 1:
			return matches[0][1]
		case len(matches) > 1:
			isOneValue := !slices.ContainsFunc(matches, func(match []string) bool { return match[1] != matches[0][1] })
			return model.When(isOneValue, matches[0][1])
		}
	}
	return model.When(!strings.ContainsAny(e.constant, " /,") && e.constant == strings.ToUpper(e.constant), e.constant)
}

// arrange takes a first and a last record for the header and trailer if they are called so. The others repeat.
func arrange(m *model.Model, nodes []*model.Node) {
	isCalled := func(n *model.Node, words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(strings.ToLower(n.Name), word) })
	}
	if len(nodes) > 1 && isCalled(nodes[0], "header", "hdr", "kopf", "vorsatz") {
		m.Header, nodes = nodes[:1], nodes[1:]
	}
	if last := len(nodes) - 1; last > 0 && isCalled(nodes[last], "trailer", "footer", "trl", "control", "total", "nachsatz") {
		m.Trailer, nodes = nodes[last:], nodes[:last]
	}
	m.Body = nodes[0]
	if len(nodes) > 1 {
		isTagged := !slices.ContainsFunc(nodes, func(n *model.Node) bool { return n.Record.Tag == "" })
		m.Body = &model.Node{Name: "Group", Children: nodes, IsChoice: isTagged}
	}
	m.Body.Repeats = true
}
