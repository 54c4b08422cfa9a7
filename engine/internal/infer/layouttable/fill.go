package layouttable

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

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
	groups := byRecord(entries)
	var nodes []*model.Node
	var digits []string
	for i, group := range groups {
		name := "Row"
		if len(groups) > 1 {
			name = model.NameFrom(cmp.Or(group[0].record, group[0].caption), "Record"+strconv.Itoa(i+1))
		}
		record, own, err := recordOf(group)
		if err != nil {
			return "", nil, err
		}
		if len(groups) > 1 {
			findTag(record, group)
		}
		nodes = append(nodes, &model.Node{Name: name, Record: record})
		digits = append(digits, own...)
	}
	if len(digits) > 0 {
		notes = append(notes, digitsDoubt.Note(digits))
	}
	if len(nodes) > 1 {
		notes = append(notes, "A table does not say how its records repeat and nest. Check that against the specification.")
		if slices.ContainsFunc(nodes, func(n *model.Node) bool { return n.Record.Tag == "" }) {
			notes = append(notes, "Some records have no tag, since the table gives no constant for them. Give each a tag_name.")
		}
	}
	arrange(m, nodes)
	return "Columns of fixed width, in " + model.Count(len(entries), "field") + ". The records are " + m.Outline() + ".", notes, nil
}

// byRecord starts a new record where the positions start again, or where the table names another.
func byRecord(entries []entry) (groups [][]entry) {
	start := 0
	for i := 1; i <= len(entries); i++ {
		if i < len(entries) {
			e, first := entries[i], entries[start]
			startsAgain := e.start >= 0 && e.start <= first.start || e.start < 0 && e.caption != ""
			if !startsAgain && (e.record == "" || e.record == first.record) {
				continue
			}
		}
		groups = append(groups, entries[start:i])
		start = i
	}
	return groups
}

// recordOf returns the record of some entries, and the names of the fields that hold digits as text.
func recordOf(entries []entry) (record *model.Record, digits []string, err error) {
	record = &model.Record{Positional: true}
	next := 1 // the first column that no field has, as the table counts
	if entries[0].start == 0 {
		next = 0
	}
	for i, e := range entries {
		start := e.start
		if start < 0 {
			start = next
		}
		width, err := widthOf(e, start, entries[i+1:])
		if err != nil {
			return nil, nil, err
		}
		if start < next {
			return nil, nil, diag.Errorf("unfit-sample", "%s starts at %d, inside the field before it, which ends at %d", diag.Value(e.name), start, next-1).
				At(e.span).Hintf("correct the table; if a field is listed both whole and in parts, keep one of the two")
		}
		if start > next {
			record.Fields = append(record.Fields, model.Field{Name: "Filler", Width: start - next})
		}
		field := model.Field{Name: model.NameFrom(e.name, "Field"+strconv.Itoa(i+1)), Width: width, Description: diag.Visible(e.description)}
		if typeField(&field, e) {
			digits = append(digits, field.Name)
		}
		record.Fields = append(record.Fields, field)
		next = start + width
	}
	return record, digits, nil
}

func widthOf(e entry, start int, later []entry) (int, error) {
	width := e.length
	switch {
	case e.end >= 0 && e.length < 0:
		width = e.end - start + 1
		// Some tables give the first column after the field as its end.
		if len(later) > 0 && later[0].start == e.end && e.end > start {
			width--
		}
	case e.end >= 0 && e.end-start+1 != e.length && e.end-start != e.length:
		return 0, diag.Errorf("unfit-sample", "%s runs from %d to %d, but its length is given as %d", diag.Value(e.name), start, e.end, e.length).
			At(e.span).Hintf("correct whichever is wrong")
	case e.length < 0 && len(later) > 0:
		width = later[0].start - start
	}
	if width <= 0 {
		return 0, diag.Errorf("unfit-sample", "the table gives %s no length", diag.Value(e.name)).At(e.span).Hintf("give its length, or its last column")
	}
	return width, nil
}

var (
	quotedConstant = regexp.MustCompile(`["'‘“]([^"'’”]+)["'’”]`)
	statedConstant = regexp.MustCompile(`(?i:always|constant|value|must be|fixed|=) *:? *([A-Z0-9]+)\b`)
)

// findTag makes a tag of a record's first constant that fits its field. The field stays, and is written with that value.
func findTag(record *model.Record, entries []entry) {
	offset := 0
	for i := range record.Fields {
		field := &record.Fields[i]
		at := slices.IndexFunc(entries, func(e entry) bool { return model.NameFrom(e.name, "") == field.Name })
		if at >= 0 {
			if constant := constantOf(entries[at]); constant != "" && len(constant) <= field.Width && field.DateFormat == "" {
				record.Tag, record.TagOffset = constant, offset
				field.Default, field.Type, field.Right = constant, "", false
				return
			}
		}
		offset += field.Width
	}
}

func constantOf(e entry) string {
	for _, pattern := range []*regexp.Regexp{quotedConstant, statedConstant} {
		if match := pattern.FindStringSubmatch(e.constant + " " + e.description); match != nil {
			return match[1]
		}
	}
	return model.When(!strings.Contains(e.constant, " ") && e.constant == strings.ToUpper(e.constant), e.constant)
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
