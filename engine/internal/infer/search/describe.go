package search

import (
	"cmp"
	"fmt"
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
	case r.hadBorder != nil && r.border != quotes:
		return "values between bars"
	case r.isMixed:
		phrase = "a separator or columns for each kind of line"
	case r.isPositional():
		phrase = "columns of fixed width"
	case names[r.separator] != "":
		phrase = "values set apart by " + names[r.separator]
	}
	if r.border == quotes {
		phrase += " in lines that are quoted whole"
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
	case r.nestsTwins:
		return "It takes " + r.tagPhrase() + " for tags of records that come in groups."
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
