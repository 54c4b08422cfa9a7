package flatfile

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/schema"
)

// quote shows the start of some text of a schema in a sentence.
func quote(text string) string { return quoteValue(text).String() }

// quoteValue shows the start of some text of the input in a sentence, so that it can be masked.
func quoteValue(text string) diag.Phrase {
	end := min(len(text), 40)
	for end < len(text) && end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	if end < len(text) {
		text = text[:end] + "…"
	}
	if strings.Contains(text, `"`) {
		return diag.Phrasef("'%s'", diag.Value(diag.Visible(text)))
	}
	return diag.Phrasef(`"%s"`, diag.Value(diag.Visible(text)))
}

func count(number int, noun string) string {
	if number != 1 {
		noun += "s"
	}
	return strconv.Itoa(number) + " " + noun
}

// nameOf names a delimiter.
func nameOf(delimiter string) string {
	switch delimiter {
	case crlf:
		return "CRLF"
	case "\n":
		return "LF"
	case "\r":
		return "CR"
	case "\r" + crlf:
		return "CR CR LF"
	case "\t":
		return "a tab"
	case ",":
		return `a comma (",")`
	case ";":
		return `a semicolon (";")`
	}
	return quote(delimiter)
}

// alternatives lists names with "or" before the last, cutting a long list short.
func alternatives(names []string) string {
	const most = 6
	if len(names) > most {
		names = append(names[:most-1:most-1], count(len(names)-most+1, "other"))
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}

func at(start, end int) diag.Span { return diag.Span{Start: start, End: end} }

// inSchema adds the note that says where a node is declared.
func inSchema(d *diag.Diagnostic, n *node) *diag.Diagnostic {
	return d.Notef("schema", n.location, "%s", n.path())
}

// offer gives d the fix that sets attributes of an annotation, if the schema has that annotation.
func offer(d *diag.Diagnostic, a *schema.Annotation, namesAndValues ...string) *diag.Diagnostic {
	if a == nil {
		return d
	}
	var fix diag.Fix
	var settings []string
	for i := 0; i < len(namesAndValues); i += 2 {
		name, value := namesAndValues[i], namesAndValues[i+1]
		if old, _ := a.Get(name); old != value {
			fix.Edits, settings = append(fix.Edits, a.SetAttribute(name, value)), append(settings, name+"="+quote(value))
		}
	}
	if len(settings) == 0 {
		return d
	}
	fix.Title = "Set " + strings.Join(settings, " and ")
	return d.WithFix(fix)
}

// spell returns the attributes that state a delimiter.
func spell(name, delimiter string) []string {
	if !strings.ContainsFunc(delimiter, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return []string{name + "_type", "char", name, delimiter}
	}
	var codes []string
	for _, r := range delimiter {
		codes = append(codes, fmt.Sprintf("0x%02X", r))
	}
	return []string{name + "_type", "hex", name, strings.Join(codes, " ")}
}

// offerDelimiter gives d the fix that changes a record's delimiter.
func offerDelimiter(d *diag.Diagnostic, record *node, delimiter string) *diag.Diagnostic {
	return offer(d, record.info, spell("child_delimiter", delimiter)...)
}

// offerLineEnd gives d the fix that changes the line end in all of a layout's delimiters.
func (l *Layout) offerLineEnd(d *diag.Diagnostic, lineEnd string) *diag.Diagnostic {
	fix, done := diag.Fix{Title: "Make the schema's line end " + nameOf(lineEnd)}, map[diag.Edit]bool{}
	for _, n := range l.nodes {
		if l.lineEnd == "" || !hasLineEnd(n.delimiter) {
			continue
		}
		if one := offerDelimiter(new(diag.Diagnostic), n, strings.ReplaceAll(n.delimiter, l.lineEnd, lineEnd)).Fix; one != nil {
			for _, edit := range one.Edits {
				if !done[edit] {
					done[edit], fix.Edits = true, append(fix.Edits, edit)
				}
			}
		}
	}
	if len(fix.Edits) == 0 {
		return d
	}
	return d.WithFix(fix)
}
