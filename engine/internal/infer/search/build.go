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
	// cells are the lines of a fixed-width kind, with one byte for each column.
	cells []string
	// isWhole says that what follows the tag is one value.
	isWhole bool
	// continues is set if the lines have no tag, and continue those of another kind.
	continues *kind
	// twin is an earlier kind that has the same layout, or nil.
	twin   *kind
	record *model.Record
}

func (k *kind) node() *model.Node { return &model.Node{Name: k.name, Record: k.record} }

// afterTag returns what follows the tag in one of the kind's lines.
func (k *kind) afterTag(text string) string {
	return text[min(k.tag.offset+len(k.tag.text), len(text)):]
}

// builder turns a reading into a model, from every line of the sample.
type builder struct {
	reading
	model *model.Model
	kinds []*kind
	// rows is the kind of a table's rows.
	rows *kind
	// startsWithFigures says that the rows have several values, and start with a digit.
	startsWithFigures bool
	// headings are the starts of the lines that each page of a report repeats.
	headings []string
	// doubts names the fields that each doubt has left as text.
	doubts map[datatype.Doubt][]string
}

func (r reading) build(o Options) (*builder, error) {
	b := &builder{reading: r, doubts: map[datatype.Doubt][]string{}, model: &model.Model{
		Root: o.Root, PerRow: o.PerRow, CodePage: o.CodePage, Terminator: r.terminator, OpenEnded: r.isOpenEnded, ByByte: r.bytesOf != nil,
	}}
	switch {
	case r.hasTables:
		b.buildTables()
	case r.period > 0:
		b.buildBlocks()
	case r.tags == nil:
		b.buildTable()
	default:
		if err := b.buildTagged(); err != nil {
			return nil, err
		}
	}
	if slices.ContainsFunc(b.kinds, func(k *kind) bool { return len(k.record.Fields) > maxFields }) {
		return nil, unfit("a line of the sample has more than the limit of %d fields", maxFields)
	}
	b.restoreBorders()
	b.allowBlankLines()
	if r.filler != "" {
		b.addFiller()
	}
	return b, nil
}

// allowBlankLines takes the type from the only field of each record without a tag, if blank lines stand below the head.
// The parser reads those as empty values.
func (b *builder) allowBlankLines() {
	headEnd, _ := b.gapBefore(b.head)
	below := strings.TrimRight(b.text[headEnd:], "\r\n")
	// Blank lines at the end are skipped only after plain rows.
	endsInBlanks := b.model.Body.Record == nil && countLineEnds(b.text[headEnd+len(below):]) > 1
	if !endsInBlanks && countLineEnds(below) < len(b.lines)-b.head+min(b.head, 1) {
		return
	}
	for _, k := range b.kinds {
		if fields := k.record.Fields; k.record.Tag == "" && len(fields) == 1 {
			fields[0].Type = ""
			fields[0].DateFormat = ""
		}
	}
}

// addFiller adds the record for lines that pad the file. They are the end of its trailer.
// The parser takes no block filler for a whole trailer, so if there is no other record that ends the last message.
func (b *builder) addFiller() {
	m := b.model
	field := model.Field{Name: "Text", Width: len(b.filler), Default: b.filler}
	filler := &model.Node{Name: "Filler", Optional: true, Repeats: true, Record: &model.Record{Tag: b.filler, Positional: true, Fields: []model.Field{field}}}
	switch {
	case b.isEmptyRow(b.filler):
		filler.Name, filler.Record = "EmptyRow", &model.Record{Tag: strings.TrimRight(b.filler, " ")}
		m.Trailer = append(m.Trailer, filler)
	case len(m.Trailer) > 0:
		m.Trailer = append(m.Trailer, filler)
	case m.Body.Record == nil && !m.Body.IsChoice:
		m.Body.Children = append(m.Body.Children, filler)
	default:
		once := *m.Body
		once.Repeats = false
		m.Body = &model.Node{Name: once.Name + "Group", Repeats: true, Children: []*model.Node{&once, filler}}
	}
}

func (b *builder) newKind(name string, t tag) *kind {
	k := &kind{name: name, tag: t, record: &model.Record{}}
	b.kinds = append(b.kinds, k)
	return k
}

// kindOf returns the kind whose record a node has, or nil.
func (b *builder) kindOf(n *model.Node) *kind {
	for _, k := range b.kinds {
		if k.record == n.Record {
			return k
		}
	}
	return nil
}

// buildTagged gives each tag a record, and nests the records.
func (b *builder) buildTagged() error {
	sequence, continuations, err := b.sortLines()
	if err != nil {
		return err
	}
	if b.isPositional() && !b.tags.isWord && !b.tags.isMark {
		completeTags(b.kinds)
	}
	legend, titlesOfTags := b.buildLegend()
	names := model.Names{}
	for _, k := range b.kinds {
		k.name = nameOfTag(k.tag.text)
		titles := titlesOfTags[b.unquoted(k.tag.text)]
		switch {
		case b.tags.marksIndent && k.tag.text == "":
			k.name = "Row"
		case b.tags.marksIndent:
			k.name = "Detail"
		case k.tag.text == sectionTag:
			k.name = "Section"
		case b.holdsTitles(k):
			k.name = "Titles"
		case k.continues != nil && b.holdsTitles(k.continues):
			k.name, titles = "Row", k.continues
		case k.continues != nil:
			k.name = k.continues.name + "Continued"
		}
		k.name = names.Unique(k.name)
		b.findFields(k, titles)
	}
	b.findTwins()
	// A kind that only opens and closes the file heads no group.
	if first, last := sequence[0], len(sequence)-1; last > 2 && sequence[last] == first && len(first.lines) == 2 {
		closing := *first
		sequence[last] = &closing
	}
	nodes, _ := nest([][]*kind{placeKinds(sequence)})
	b.arrange(withoutIdleGroups(addContinuations(nodes, continuations), false))
	b.fixHeaderLength()
	b.model.Header = append(legend, b.model.Header...)
	return nil
}

// findTwins links the kinds whose lines differ only in their tags, as credits and debits do.
func (b *builder) findTwins() {
	if b.isLabelled || b.nestsTwins || b.headDetails(groupOpeners(b.kindNumbers(b.tags))) {
		return
	}
	firsts := make([]line, len(b.kinds))
	for i, k := range b.kinds {
		first := b.measure(k.lines[0])
		firsts[i] = first
		isTwin := func(other line) bool { return b.haveOneLayout(first, other) }
		if at := slices.IndexFunc(firsts[:i], isTwin); at >= 0 && isLetter(k.lines[0][0]) {
			k.twin = b.kinds[at]
		}
	}
}

// haveOneLayout reports whether two lines are too much alike for chance.
func (c *cutting) haveOneLayout(a, b line) bool {
	const fewValues = 4
	if c.isPositional() {
		return len(a.cells) == len(b.cells) && !c.differ(a, b) && startAlike(a, b)
	}
	return len(a.values) > fewValues && slices.Equal(a.shape, b.shape)
}

// holdsTitles reports whether a kind is the same words in each section of a file.
func (b *builder) holdsTitles(k *kind) bool {
	if b.tags.heads == nil || k.tag.text == "" || slices.ContainsFunc(k.lines, func(text string) bool { return text != k.lines[0] }) {
		return false
	}
	return b.titleCount(profileOf(b.scored), b.measure(k.lines[0])) > 0
}

// sortLines returns the kind of each line. A line without a tag continues the record before it, and is left out of the
// sequence, unless it is of the sort that starts the file.
func (b *builder) sortLines() (sequence []*kind, continuations map[*model.Record]*kind, err error) {
	kinds := map[tag]*kind{}
	continuations = map[*model.Record]*kind{}
	var previous *kind
	var l line
	for _, text := range b.lines[b.head:] {
		l.text = text
		if b.separator != "" {
			l.values = b.split(l.values[:0], text)
		} else {
			l.cells = b.cellsOf(text)
		}
		t := b.tagOf(b.tags, l)
		if t.text == "" && b.isLabelled {
			t.text = b.tagAmongLabels(text)
		}
		var k *kind
		if t.text == "" && previous != nil && previous.tag.text != "" && text != b.lines[0] && !b.tags.marksIndent {
			if continuations[previous.record] == nil {
				continuations[previous.record] = b.newContinuation(previous, text)
			}
			k = continuations[previous.record]
			if !strings.HasPrefix(text, k.tag.text) {
				k.tag.text = ""
			}
		} else {
			if kinds[t] == nil {
				kinds[t] = b.newKind("", t)
			}
			k, previous = kinds[t], kinds[t]
			sequence = append(sequence, k)
		}
		if len(b.kinds) > maxKinds {
			return nil, nil, errTooManyKinds
		}
		k.isWhole = b.isLabelled || k.continues != nil && b.tags.skipsProse
		k.lines = append(k.lines, text)
		k.cells = append(k.cells, l.cells)
	}
	return sequence, continuations, nil
}

func (b *builder) newContinuation(continues *kind, text string) *kind {
	k := b.newKind("", tag{})
	k.continues = continues
	// Indentation is a tag of a sort, and keeps the record from taking the lines of others.
	if text[0] == ' ' || text[0] == '\t' {
		k.tag.text = text[:1]
	}
	return k
}

// fixHeaderLength spells out a header's last lines if they have no tag, since repeated they would take the whole file.
func (b *builder) fixHeaderLength() {
	const mostLines = 30
	header := b.model.Header
	if len(header) == 0 {
		return
	}
	last := header[len(header)-1]
	if last.Record == nil || last.Record.Tag != "" || !last.Repeats {
		return
	}
	k := b.kindOf(last)
	first := slices.Index(b.lines, k.lines[0])
	last.Optional, last.Repeats = false, false
	for i := 1; i < min(len(k.lines), mostLines) && b.lines[first+i] == k.lines[i]; i++ {
		b.model.Header = append(b.model.Header, last)
	}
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
	name := model.NameFrom(text, "Line") + model.When(strings.HasPrefix(text, "</"), "End")
	if digits, isNumbered := strings.CutPrefix(name, "_"); isNumbered {
		return "Record" + digits
	}
	return name
}

// findFields gives a kind its record. Titles, if there are any, name the fields.
func (b *builder) findFields(k, titles *kind) {
	*k.record = model.Record{Tag: k.tag.text, TagOffset: k.tag.offset}
	switch {
	case k.tag.text == formFeed:
		findPageBreak(k)
	case k.isWhole:
		b.findWholeValue(k)
	case b.isMixed:
		b.findOwnFields(k)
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
