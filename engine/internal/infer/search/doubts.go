package search

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/infer/model"
)

// notes say what a sample leaves open even if it is read rightly.
func (b *builder) notes() (notes []string) {
	for _, doubt := range slices.Sorted(maps.Keys(b.doubts)) {
		notes = append(notes, doubt.Note(b.doubts[doubt]))
	}
	if slices.ContainsFunc(b.kinds, func(k *kind) bool { return k.record.Positional }) {
		notes = append(notes, "Check the widths against the file's specification: a sample does not show where two values touch, or whose padding is whose.")
	}
	return notes
}

// warnings say why the sample may be misread.
func (b *builder) warnings(accept []string) (warnings []string) {
	warn := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	if separatorInQuotes(b.framing) != "" {
		warn("This draft is doubtful. Each line is quoted whole, as a spreadsheet saves a file that it opened in one column, " +
			"and a schema cannot read the quoted values inside it. Draft from the file as it was before.")
	}
	if place := b.lateTagPlace(); place > 0 {
		warn("Value %d seems to mark kinds of record, but a schema can state only a tag that starts a delimited line. "+
			"So all rows are one record, and a map or a filter must tell them apart.", place+1)
	} else if number := b.oddRowNumber(); number > 0 {
		warn("This draft is doubtful. It takes line %d for a row, although that is unlike the others. The file may hold several kinds of record.", number)
	}
	if b.findsNoFields() {
		warn("This draft is doubtful. It finds neither a separator nor columns that the lines share, and so leaves each line whole.")
	}
	if number := b.leftOutRowNumber(); number > 0 {
		warn("This draft is doubtful. It puts line %d in no message, although that is much like a row.", number)
	}
	if b.isMostlyAround() {
		warn("The file seems to be one document: much of it is in the header and the trailer, and so in no message. " +
			"If it is, draft the whole file as one message.")
	} else if k := b.surplusRemark(); k != nil && b.model.PerRow {
		warn("This draft is doubtful. It puts record %s in the trailer, although that may belong to the last message.", k.name)
	}
	if name := b.leftOutTwin(); name != "" {
		warn("This draft is doubtful. It puts record %s in no message, although that has the layout of one.", name)
	}
	if b.hasChanceTags() {
		warn("This draft is doubtful. It takes %s for tags, but in so few lines those may be part of a value.", b.tagPhrase())
	}
	if b.choiceKeepsOrder() {
		warn("This draft is doubtful. It makes a message of each record, although they keep one order and may be the parts of larger ones.")
	}
	if len(accept) > 0 {
		warn("Some lines may be misread, and the sample runs only if you accept %s. Run it without, to see them.", strings.Join(accept, " and "))
	}
	return warnings
}

// findsNoFields reports whether a table's rows are one value each, although they hold several words and figures.
func (b *builder) findsNoFields() bool {
	hasParts := func(text string) bool { return strings.Contains(text, " ") && strings.ContainsAny(text, "0123456789") }
	return b.isTable() && !b.isList && b.isPositional() && len(b.rows.record.Fields) == 1 && slices.ContainsFunc(b.rows.lines, hasParts)
}

// leftOutTwin returns the name of a delimited record next to the messages that has the same sorts of value, or "".
// The first and the last record of the file do not count.
func (b *builder) leftOutTwin() string {
	const fewestValues = 3
	m := b.model
	if b.tags == nil || !m.PerRow || b.separator == "" || m.Body.Record == nil {
		return ""
	}
	shapeOf := func(n *model.Node) []class {
		if k := b.kindOf(n); k != nil {
			return b.measure(k.lines[0]).shape
		}
		return nil
	}
	message := shapeOf(m.Body)
	inner := slices.Concat(m.Header[min(1, len(m.Header)):], m.Trailer[:max(len(m.Trailer)-1, 0)])
	for _, n := range inner {
		if len(message) > fewestValues && slices.Equal(shapeOf(n), message) {
			return n.Name
		}
	}
	return ""
}

// hasChanceTags reports whether the tags stand far into the lines and mark only a few each, or are digits that set like lines apart.
func (b *builder) hasChanceTags() bool {
	const far, fewEach = 12, 4
	return b.tags != nil && len(b.lines) < fewEach*len(b.kinds) && (b.tags.start > far || b.loneBits(b.tags) > b.layoutBits(b.tags))
}

// choiceKeepsOrder reports whether a message is any one of several records, although they keep one order:
// three or more take turns or occur only once, or two with successive numbers come in one run each.
func (b *builder) choiceKeepsOrder() bool {
	body := b.model.Body
	if b.tags == nil || !b.model.PerRow || !body.IsChoice {
		return false
	}
	changes := slices.Compact(b.kindNumbers(b.tags))
	counts := countKinds(changes)
	changes = slices.DeleteFunc(changes, func(kind int) bool { return counts[kind] == 1 })
	period := len(body.Children)
	if period == 2 {
		return len(changes) == 0 && tagNumber(body.Children[1]) == tagNumber(body.Children[0])+1
	}
	occursOnce := func(n *model.Node) bool {
		k := b.kindOf(n)
		return k != nil && len(k.lines) == 1 && k.twin == nil
	}
	if len(body.Children)-len(slices.DeleteFunc(slices.Clone(body.Children), occursOnce)) > 2 {
		return true
	}
	return len(changes) >= 2*period && slices.Equal(changes[period:], changes[:len(changes)-period])
}

// isMostlyAround reports whether the header and the trailer of a tagged file have several records, and a large part of its lines.
func (b *builder) isMostlyAround() bool {
	const fewest = 3
	around := len(model.Records(slices.Concat(b.model.Header, b.model.Trailer)...)) - b.head
	return b.tags != nil && b.model.PerRow && around >= fewest && around*3 > len(b.lines)
}
