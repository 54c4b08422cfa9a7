package search

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/infer/model"
	"github.com/debatch/debatch/engine/internal/interchange"
)

// summary says how the sample was read, given what the parser made of it.
func (b *builder) summary(items []interchange.Item) string {
	text := model.Count(messageCount(items), "message") + ". "
	if b.tags != nil {
		return text + "The records are " + b.model.Outline() + ", with " + b.cuttingPhrase() + "."
	}
	if b.hasTables || b.period > 0 {
		return text + capitalised(b.aroundPhrase()) + ", with " + b.cuttingPhrase() + "."
	}
	rows := model.Records(b.model.Body)[0].Record
	if b.hadBorder != nil && rows.Delimiter != b.separator && rows.Fields[0].Parts != nil {
		rows = rows.Fields[0].Parts
	}
	if rows.Delimiter == "" && !rows.Positional {
		return text + "A row is one value. " + capitalised(b.aroundPhrase()) + "."
	}
	return text + "A row has " + model.Count(len(rows.Fields), "field") + ", with " + b.cuttingPhrase() + ". " + capitalised(b.aroundPhrase()) + "."
}

func capitalised(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func (r reading) cuttingPhrase() string {
	names := map[string]string{"\t": "tabs", ",": "commas", ";": "semicolons", " ": "spaces"}
	phrase := "values set apart by " + strconv.Quote(r.separator)
	switch {
	case r.isLabelled:
		phrase = "one value after each label"
	case r.hadBorder != nil:
		return "values between bars"
	case r.isMixed:
		phrase = "a separator or columns for each kind of line"
	case r.isPositional():
		phrase = "columns of fixed width"
	case names[r.separator] != "":
		phrase = "values set apart by " + names[r.separator]
	}
	if r.trimsStart {
		phrase += " and any spaces after them"
	}
	if r.escape != "" {
		phrase += " and escaped by " + r.escape
	}
	if r.endsInSign() {
		phrase += ", and " + strconv.Quote(strings.TrimRight(r.terminator, "\r\n")) + " after each record"
	}
	return phrase
}

func (r reading) aroundPhrase() string {
	switch {
	case r.hasTables:
		return "there are " + model.Count(len(r.tableStarts(r.scored)), "table") + " under their own titles"
	case r.period > 0:
		return "each entry takes " + model.Count(r.period, "line")
	}
	phrase := "no line holds titles"
	if r.titles > 0 {
		phrase = "line " + strconv.Itoa(r.numberOf(r.titles-1)) + " holds the titles"
	}
	if others := r.head + r.tail - min(r.titles, 1); others > 0 {
		phrase += ", and the header and trailer take " + model.Count(others, "other line")
	}
	return phrase
}

func (r reading) tagPhrase() string {
	const mostShown = 6
	var tags []string
	for _, lines := range groupBy(r.scored[r.head:], func(l line) string { return r.tagOf(r.tags, l).text }) {
		if text := r.tagOf(r.tags, lines[0]).text; text != "" {
			tags = append(tags, diag.Visible(text))
		}
	}
	if len(tags) > mostShown {
		tags = append(tags[:mostShown], "…")
	}
	place := "at the start of a line"
	if r.tags.start > 0 {
		place = "at column " + strconv.Itoa(r.tags.start+1)
	}
	return strings.Join(tags, ", ") + " " + place
}

// differenceFrom says in a sentence how a reading differs from the best.
func (r reading) differenceFrom(best reading) string {
	switch {
	case r.cutting != best.cutting:
		return "It has " + r.cuttingPhrase() + ", rather than " + best.cuttingPhrase() + "."
	case r.hasTables || r.period > 0:
		return capitalised(r.aroundPhrase()) + "."
	case r.tags != nil:
		return "It takes " + r.tagPhrase() + " for tags that mark kinds of record."
	case best.tags != nil:
		return "All rows are one kind of record: it takes " + best.tagPhrase() + " for data, rather than tags."
	case best.hasTables || best.period > 0:
		return "All rows are one kind of record, of one line each."
	case r.titles == best.titles && r.tail != best.tail && r.head == best.head:
		number := r.numberOf(len(r.lines) - max(r.tail, best.tail))
		return fmt.Sprintf("Line %d is %s.", number, cmp.Or(model.When(r.tail > best.tail, "in the trailer, rather than a row"), "a row, rather than in the trailer"))
	case r.titles > 0 && best.titles == 0:
		return fmt.Sprintf("Line %d holds the titles of the columns, rather than data.", r.numberOf(r.titles-1))
	case r.titles == 0 && best.titles > 0:
		return fmt.Sprintf("Line %d is a row of data, rather than titles.", best.numberOf(best.titles-1))
	case r.head+r.tail == 0:
		return "Every line is a row, with no header or trailer."
	}
	return capitalised(r.aroundPhrase()) + "."
}

// notes say what the sample could not settle.
func (b *builder) notes(accept []string) (notes []string) {
	for _, doubt := range slices.Sorted(maps.Keys(b.doubts)) {
		notes = append(notes, doubt.Note(b.doubts[doubt]))
	}
	if slices.ContainsFunc(b.kinds, func(k *kind) bool { return k.record.Positional }) {
		notes = append(notes, "Check the widths against the file's specification: a sample does not show where two values touch, or whose padding is whose.")
	}
	if place := b.lateTagPlace(); place > 0 {
		notes = append(notes, fmt.Sprintf("Value %d seems to mark kinds of record, but a schema can state only a tag that starts a delimited line. "+
			"So all rows are one record, and a map or a filter must tell them apart.", place+1))
	} else if number := b.oddRowNumber(); number > 0 {
		notes = append(notes, fmt.Sprintf("This draft is doubtful. It takes line %d for a row, although that is unlike the others. "+
			"The file may hold several kinds of record.", number))
	}
	if b.isMostlyAround() {
		notes = append(notes, "The file seems to be one document: much of it is in the header and the trailer, and so in no message. "+
			"If it is, draft the whole file as one message.")
	}
	if len(accept) > 0 {
		notes = append(notes, "Some lines may be misread, and the sample runs only if you accept "+strings.Join(accept, " and ")+". Run it without, to see them.")
	}
	return notes
}

// lateTagPlace returns the place of a value, after the first, that foretells how many values each row of a table has, or 0.
func (r reading) lateTagPlace() int {
	const furthest = 3
	if !r.isTable() || r.separator == "" {
		return 0
	}
	rows := r.scored[r.head : len(r.scored)-r.tail]
	for place := 1; place <= furthest && hasUnevenCounts(rows); place++ {
		answer := func(l line) string { return r.answer(l, 0, place) }
		kinds := groupBy(rows, answer)
		allAnswer := !slices.ContainsFunc(rows, func(l line) bool { return answer(l) == "" })
		if allAnswer && len(kinds)*2 < len(rows) && !slices.ContainsFunc(kinds, hasUnevenCounts) {
			return place
		}
	}
	return 0
}

// oddRowNumber returns the number of the first line that a table takes for a row although it has another shape, or 0.
func (b *builder) oddRowNumber() int {
	if !b.isTable() || b.isList {
		return 0
	}
	p := profileOf(b.scored)
	for _, text := range b.rows.lines {
		// A row may well have only its first value.
		l := b.measure(text)
		isOutOfLine := b.isPositional() && b.hasFlushRows && strings.HasPrefix(text, "   ") && b.differ(b.measure(b.rows.lines[0]), l)
		if isOutOfLine || !b.isRow(p, l) && (len(l.values) != p.count || filledCount(l) > 1) || b.isSubtotal(l) {
			return b.numberOf(b.head + slices.Index(b.lines[b.head:], text))
		}
	}
	return 0
}

// isMostlyAround reports whether the header and the trailer of a tagged file have several records, and a large part of its lines.
func (b *builder) isMostlyAround() bool {
	const fewest = 3
	around := len(model.Records(slices.Concat(b.model.Header, b.model.Trailer)...)) - b.head
	return b.tags != nil && b.model.PerRow && around >= fewest && around*3 > len(b.lines)
}
