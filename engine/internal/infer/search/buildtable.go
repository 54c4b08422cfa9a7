package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/infer/model"
)

// buildTable makes a header of the lines above the rows, and a trailer of those below them.
func (b *builder) buildTable() {
	var titles *kind
	for i, text := range b.lines[:b.head] {
		k := b.kindAround(text, "Caption")
		if i+1 == b.titles {
			k.name, k.tag, k.isWhole = "Titles", tag{}, b.isPositional()
			titles = k
		}
		// Comments vary in number from file to file.
		if last := len(b.model.Header) - 1; k.name == "Comment" && last >= 0 && b.model.Header[last].Name == k.name {
			continue
		}
		b.findFields(k, nil)
		if k.tag.text == "" && len(k.record.Fields) == 1 {
			b.addBlankLines(b.blanksBefore(i))
		}
		node := k.node()
		node.Repeats = k.name == "Comment"
		b.model.Header = append(b.model.Header, node)
	}

	rows := b.newKind("Row", tag{})
	// The other lines among the rows go with the row before them.
	var among []*kind
	for i, text := range b.lines[b.head:] {
		name, t := b.tagAmongRows(text, titles)
		known := slices.IndexFunc(among, func(k *kind) bool { return k.tag == t })
		switch {
		case known >= 0 && len(b.model.Trailer) == 0:
			among[known].lines = append(among[known].lines, text)
		case b.head+i >= len(b.lines)-b.tail:
			k := b.kindAround(text, "Footer")
			if k.tag.text == "" {
				k.tag.text = cmp.Or(leadingWord(text), b.leadingSeparators(text))
			}
			b.findFields(k, nil)
			b.model.Trailer = append(b.model.Trailer, k.node())
		case name == "" || i == 0 || len(among) == maxKinds:
			rows.lines = append(rows.lines, text)
		default:
			k := b.newKind(name, t)
			k.lines, k.isWhole = []string{text}, name != "Total"
			among = append(among, k)
		}
	}
	if b.isList {
		b.findListValue(rows, titles)
	} else {
		b.findFields(rows, titles)
	}
	if titles != nil {
		b.fillTitles(titles, rows)
	}
	b.model.Body = rows.node()
	if len(among) > 0 {
		others := &model.Node{IsChoice: true, Optional: true, Repeats: true}
		for _, k := range among {
			b.findFields(k, nil)
			others.Children = append(others.Children, k.node())
		}
		b.model.Body = &model.Node{Name: "RowGroup", Children: []*model.Node{rows.node(), sortedChoice(others)}}
	}
	b.model.Body.Repeats = true
}

// addBlankLines adds records to the header for blank lines, which the record after them would otherwise take for its one value.
func (b *builder) addBlankLines(count int) {
	for range count {
		blank := &model.Record{Fields: []model.Field{{Name: "Value"}}}
		b.model.Header = append(b.model.Header, &model.Node{Name: "BlankLine", Record: blank})
	}
}

// kindAround returns a kind for one line above or below the rows.
func (b *builder) kindAround(text, fallback string) *kind {
	name, t := b.tagAmongRows(text, nil)
	switch {
	case isSeparatorLine(text):
		name, t = "Separator", tag{text: text[:4]}
	case name == "":
		name = fallback
	}
	k := b.newKind(name, t)
	k.lines = []string{text}
	k.isWhole = name != "Total" && (name != fallback || b.isPositional())
	return k
}

// tagAmongRows returns the name and tag of a line that is plainly no row, or no name.
func (b *builder) tagAmongRows(text string, titles *kind) (string, tag) {
	switch {
	case b.isEmptyRow(text):
		return "EmptyRow", tag{text: strings.TrimRight(text, " ")}
	case isRule(text):
		return "Rule", tag{text: text[:3]}
	case titles != nil && text == titles.lines[0]:
		return "RepeatedTitles", tag{text: strings.TrimRight(text, " ")}
	case text[0] == '#' && b.scored[len(b.scored)/2].text[0] != '#':
		return "Comment", tag{text: "#"}
	}
	// Among the rows a firm may be called Total, but its row is full.
	label := b.totalLabel(text)
	if label != "" && (text == b.lines[len(b.lines)-1] || b.isPositional() || strings.Contains(text+b.separator, b.separator+b.separator) || len(label) > len("totals")) {
		return "Total", tag{text: label}
	}
	return "", tag{}
}

// fillTitles lets the row of titles be written again from a message that has none.
func (b *builder) fillTitles(titles, rows *kind) {
	if b.isPositional() {
		titles.record.Fields[0].Default = titles.lines[0]
		return
	}
	for i, value := range b.split(nil, titles.lines[0]) {
		field := &titles.record.Fields[i]
		*field = model.Field{Name: model.NameFrom(value, field.Name), Wrap: field.Wrap, Right: field.Right, Default: trimPadding(b.unquoted(value), field.Right)}
		if i < len(rows.record.Fields) {
			field.Name = rows.record.Fields[i].Name
		}
	}
}

// leadingSeparators returns the empty values that start a line, but for the last separator, which then follows this tag.
func (d dialect) leadingSeparators(text string) string {
	if d.separator == "" {
		return ""
	}
	empty := text[:len(text)-len(strings.TrimLeft(text, d.separator))]
	return cmp.Or(strings.TrimSuffix(empty, d.separator), empty)
}
