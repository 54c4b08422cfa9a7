package search

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/infer/model"
)

// commentStart is what stands before titles in a comment, such as "# " or "#Fields: ".
var commentStart = regexp.MustCompile(`^#(?:\w+: +| +\b|\b)`)

// buildTable makes a header of the lines above the rows, and a trailer of those below them.
func (b *builder) buildTable() {
	b.headings = b.headingsOf(b.sorting)
	var titles *kind
	for i, text := range b.lines[:b.head] {
		// Comments above would take titles in a comment too, unless those have the longer tag.
		if start := commentStart.FindString(text); i+1 == b.titles && start != "" {
			titles = &kind{lines: []string{model.When(b.isPositional(), strings.Repeat(" ", len(start))) + text[len(start):]}}
			b.model.Header = append(b.model.Header, fixedLine("Titles", text))
			continue
		}
		k := b.kindAround(text, "Caption")
		if i+1 == b.titles {
			k.name, k.tag, k.isWhole = "Titles", tag{}, b.isPositional()
			titles = k
		}
		if i == 0 && b.startsWithZeroKey() {
			k.tag.text = leadingKey(text, "0")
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
	b.rows = rows
	isNumberedOrSparse := func(l line) bool {
		return isDigit(l.text[0]) || filledCount(l) <= 1 || b.titles > 0 && l.text == b.lines[b.titles-1]
	}
	b.startsWithFigures = widthOf(b.rowsOf(b.sorting)) > 2 && all(b.rowsOf(b.sorting), isNumberedOrSparse)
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
				k.tag.text = cmp.Or(leadingWord(text), leadingNines(text), b.leadingSeparators(text))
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
	b.allowSparseRows(rows)
	if titles != nil && titles.record != nil {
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

// allowSparseRows makes all fields but the first optional, if the first or the last row has no other value.
// The parser would otherwise take that row for a caption or a footnote.
func (b *builder) allowSparseRows(rows *kind) {
	fields := rows.record.Fields
	for i := 1; i < len(fields) && b.hasSparseRows; i++ {
		fields[i].Optional = true
	}
}

// addBlankLines adds records to the header for blank lines, which the record after them would otherwise take for its one value.
func (b *builder) addBlankLines(count int) {
	for range count {
		b.model.Header = append(b.model.Header, blankLine())
	}
}

func blankLine() *model.Node {
	return &model.Node{Name: "BlankLine", Record: &model.Record{Fields: []model.Field{{Name: "Value"}}}}
}

// fixedLine returns a record whose tag is its whole line, so that a file with another line there is refused.
func fixedLine(name, text string) *model.Node {
	return &model.Node{Name: name, Record: &model.Record{Tag: text}}
}

// kindAround returns a kind for one line above or below the rows.
func (b *builder) kindAround(text, fallback string) *kind {
	name, t := b.tagAmongRows(text, nil)
	switch {
	case name == "Continued", name == "Remark":
		name, t = fallback, tag{}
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
	case strings.HasPrefix(text, formFeed):
		return "PageBreak", tag{text: formFeed}
	case b.isEmptyRow(text):
		return "EmptyRow", tag{text: strings.TrimRight(text, " ")}
	case isRule(text):
		signs := []rune(text)
		return "Rule", tag{text: string(signs[:min(len(signs), 3)])}
	case titles != nil && text == titles.lines[0]:
		return "RepeatedTitles", tag{text: strings.TrimRight(text, " ")}
	case titles != nil && b.headings != nil && slices.Contains(b.headings, headingStart(text)):
		return "Heading", tag{text: headingStart(text)}
	case b.isIndentedText(text):
		return "Continued", tag{text: text[:1]}
	case b.isComment(text):
		return "Comment", tag{text: "#"}
	}
	// Among the rows a firm may be called Total, but its row is full.
	label := b.totalLabel(text)
	if label != "" && (text == b.lines[len(b.lines)-1] || b.isPositional() || strings.Contains(text+b.separator, b.separator+b.separator) || len(label) > len("totals")) {
		return "Total", tag{text: label}
	}
	if b.rows != nil && b.isRemark(text) {
		return "Remark", tag{text: leadingWord(text)}
	}
	return "", tag{}
}

// isRemark reports whether a line has only a phrase, in the first of several columns, where no row starts with a letter.
func (b *builder) isRemark(text string) bool {
	if b.separator == "" || !isLetter(text[0]) || !b.startsWithFigures {
		return false
	}
	l := b.measure(text)
	return filledCount(l) == 1 && l.shape[0] == letter && strings.Contains(l.values[0], " ")
}

// fillTitles lets the row of titles be written again from a message that has none.
func (b *builder) fillTitles(titles, rows *kind) {
	if b.isPositional() {
		titles.record.Fields[0].Default = titles.lines[0]
		return
	}
	for i, value := range b.split(nil, titles.lines[0]) {
		field := &titles.record.Fields[i]
		*field = model.Field{Name: model.NameFrom(value, field.Name), Wrap: field.Wrap, Right: field.Right, MinWidth: field.MinWidth, Default: trimPadding(b.unquoted(value), field.Right)}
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
