package flatfile

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/diag"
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
