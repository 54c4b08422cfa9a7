package search

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/infer/datatype"
	"github.com/debatch/debatch/engine/internal/infer/model"
)

var errTooManyKinds = errors.New("it has too many kinds of line")

// kind is the lines that become one record.
type kind struct {
	name  string
	tag   tag
	lines []string
	// isWhole says that what follows the tag is one value, and isTotal that the lines sum others up.
	isWhole, isTotal bool
	record           model.Record
}

func (k *kind) node() *model.Node { return &model.Node{Name: k.name, Record: &k.record} }

// builder turns a reading into a model, from every line of the sample.
type builder struct {
	reading
	model *model.Model
	kinds []*kind
	// doubts names the fields that each doubt has left as text.
	doubts map[datatype.Doubt][]string
}

func (r reading) build(o Options) (*builder, error) {
	b := &builder{reading: r, doubts: map[datatype.Doubt][]string{}, model: &model.Model{
		Root: o.Root, PerRow: o.PerRow, CodePage: o.CodePage, Terminator: r.terminator, OpenEnded: r.isOpenEnded, ByByte: r.bytesOf != nil,
	}}
	if r.tags == nil {
		b.buildTable()
	} else if err := b.buildTagged(); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(b.kinds, func(k *kind) bool { return len(k.record.Fields) > maxFields }) {
		return nil, unfit("a line of the sample has more than the limit of %d fields", maxFields)
	}
	if r.filler != "" {
		field := model.Field{Name: "Text", Width: len(r.filler), Default: r.filler}
		b.model.Trailer = append(b.model.Trailer, &model.Node{
			Name: "Filler", Optional: true, Repeats: true, Record: &model.Record{Tag: r.filler, Positional: true, Fields: []model.Field{field}},
		})
	}
	return b, nil
}

func (b *builder) newKind(name string, t tag) *kind {
	k := &kind{name: name, tag: t}
	b.kinds = append(b.kinds, k)
	return k
}

func (b *builder) buildTagged() error {
	// Lines without a tag continue the record before them, so they are a kind for each such record.
	type key struct{ own, continues tag }
	kinds := map[key]*kind{}
	sequence := make([]*kind, len(b.lines))
	var previous tag
	var l line
	for i, text := range b.lines {
		l.text = text
		if b.separator != "" {
			l.values = b.split(l.values[:0], text)
		}
		at := key{own: b.tagOf(b.tags, l)}
		if at.own.text == "" && b.isLabelled {
			at.own.text = leadingSigns(text)
		}
		if at.own.text == "" {
			at.continues = previous
			// Indentation is a tag of a sort, and keeps the record from taking the lines of others.
			if text[0] == ' ' || text[0] == '\t' {
				at.own.text = text[:1]
			}
		} else {
			previous = at.own
		}
		if kinds[at] == nil {
			if len(kinds) == maxKinds {
				return errTooManyKinds
			}
			kinds[at] = b.newKind("", at.own)
			kinds[at].isWhole = b.isLabelled
		}
		sequence[i] = kinds[at]
		sequence[i].lines = append(sequence[i].lines, text)
	}
	if b.isPositional() {
		completeTags(b.kinds)
	}
	names := model.Names{}
	for i, k := range b.kinds {
		k.name = nameOfTag(k.tag.text)
		if at := slices.Index(sequence, k); strings.TrimSpace(k.tag.text) == "" && i > 0 {
			k.name = sequence[at-1].name + "Continued"
		}
		k.name = names.Unique(k.name)
		b.findFields(k, nil)
	}
	arrange(b.model, nest([][]*kind{sequence}))
	return nil
}

// leadingSigns returns the signs that make up a line, or that start it if there are several, such as the dash that ends a statement.
func leadingSigns(text string) string {
	end := 0
	for end < len(text) && text[end] > ' ' && !isLetter(text[end]) && !isDigit(text[end]) && end < 2 {
		end++
	}
	if end == len(strings.TrimRight(text, " ")) || end > 1 && text[0] == '-' {
		return text[:1]
	}
	return ""
}

func nameOfTag(text string) string {
	name := model.NameFrom(text, "Line")
	if digits, isNumbered := strings.CutPrefix(name, "_"); isNumbered {
		return "Record" + digits
	}
	return name
}

// frameWords are the tags that are whole words, even where the other tags are shorter.
var frameWords = strings.Fields("HEADER TRAILER FOOTER TOTAL TOTALS HEAD TAIL HDR TRL TLR FTR EOF END BEGIN START")

// completeTags lengthens fixed-width tags from the least that tells them apart to what their writer meant.
//
// A tag of letters goes on to the end of its word. One line alone does not show where its tag ends and a value
// starts, so it gets the length that all tags can have. A tag of digits is as long as the file's first.
func completeTags(kinds []*kind) {
	kinds = slices.DeleteFunc(slices.Clone(kinds), func(k *kind) bool { return strings.TrimSpace(k.tag.text) == "" })
	const longestWord = 10
	words := map[*kind]string{}
	shortest := longestWord
	for _, k := range kinds {
		if isLetter(k.tag.text[len(k.tag.text)-1]) {
			words[k] = k.sharedRun(isUpper)
			shortest = min(shortest, len(words[k]))
		}
	}
	for _, k := range kinds {
		word, isWord := words[k]
		if !isWord {
			run := k.sharedRun(isDigit)
			k.tag.text = run[:max(min(len(run), len(kinds[0].tag.text)), len(k.tag.text))]
			continue
		}
		end := k.tag.offset + len(word)
		isFollowedBy := func(test func(byte) bool) bool {
			return !slices.ContainsFunc(k.lines, func(text string) bool { return end < len(text) && !test(text[end]) })
		}
		isShown := isFollowedBy(isDigit) || len(k.lines) > 1 && isFollowedBy(func(b byte) bool { return b == ' ' || isDigit(b) })
		if !slices.Contains(frameWords, word) && (!isShown || len(word) > longestWord) {
			word = word[:max(shortest, len(k.tag.text))]
		}
		k.tag.text = word
	}
}

// sharedRun returns the tag, and the characters of one sort after it that all of a kind's lines share.
func (k *kind) sharedRun(isOfSort func(byte) bool) string {
	first, end := k.lines[0], k.tag.offset+len(k.tag.text)
	for end < len(first) && isOfSort(first[end]) && !slices.ContainsFunc(k.lines, func(text string) bool { return end >= len(text) || text[end] != first[end] }) {
		end++
	}
	return first[k.tag.offset:end]
}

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
				k.tag.text = leadingWord(text)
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
	b.findFields(rows, titles)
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
	case b.separator != "" && strings.Trim(text, b.separator+b.quote+" ") == "":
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
		*field = model.Field{Name: model.NameFrom(value, field.Name), Wrap: field.Wrap, Default: strings.TrimRight(b.unquoted(value), " ")}
		if i < len(rows.record.Fields) {
			field.Name = rows.record.Fields[i].Name
		}
	}
}

// findFields gives a kind its record. Titles, if there are any, name the fields.
func (b *builder) findFields(k, titles *kind) {
	k.record = model.Record{Tag: k.tag.text, TagOffset: k.tag.offset}
	switch {
	case k.isWhole:
		b.findWholeValue(k)
	case b.isPositional():
		b.findColumns(k, titles)
	default:
		b.findValues(k, titles)
	}
}

// typed returns a field with the type of its values.
func (b *builder) typed(f model.Field, k *kind, values []string) model.Field {
	t := datatype.Of(values)
	f.Type, f.DateFormat = t.Name, t.DateFormat
	if t.Doubt != "" {
		b.doubts[t.Doubt] = append(b.doubts[t.Doubt], strings.TrimPrefix(k.name+"/"+f.Name, "Row/"))
	}
	return f
}

func fieldName(index int) string { return "Field" + strconv.Itoa(index+1) }
