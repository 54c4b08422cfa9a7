package flatfile

import (
	"fmt"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/schema"
)

// An offer gives a diagnostic a fix: an edit of the schema, which the pipeline tries before it is shown.

func (l *Layout) offerWrap(d *diag.Diagnostic, n *node) *diag.Diagnostic {
	d.Hintf(`the schema has no wrap character here, so quotation marks are plain data; set wrap_char_type="char" and wrap_char="&quot;" on %s`, n.label())
	if n.info == nil {
		return offer(d, l.element.Schema.Info, "wrap_char_type", "char", "default_wrap_char", `"`)
	}
	return offer(d, n.info, "wrap_char_type", "char", "wrap_char", `"`)
}

func (l *Layout) offerComplexity(d *diag.Diagnostic) *diag.Diagnostic {
	d.Hintf(`in speed mode an optional or repeating node takes whatever fits it; with parser_optimization="complexity" it leaves what later nodes need`)
	return offer(d, l.element.Schema.Info, "parser_optimization", "complexity")
}

func (l *Layout) offerBreakup(d *diag.Diagnostic) *diag.Diagnostic {
	d.Hintf(`BizTalk cuts a file into several messages at an infix root only with allow_message_breakup_of_infix_root="true"`)
	return offer(d, l.element.Schema.Info, "allow_message_breakup_of_infix_root", "true")
}

func (l *Layout) offerCounting(d *diag.Diagnostic) *diag.Diagnostic {
	if l.byByte {
		d.Hintf(`the line holds a character of several bytes, and its sender counted characters, but the schema counts bytes; set count_positions_by_byte="false", or have the file sent in a single-byte code page`)
		return offer(d, l.element.Schema.Info, "count_positions_by_byte", "false")
	}
	d.Hintf(`the line holds a character of several bytes, and its sender counted bytes, but the schema counts characters; set count_positions_by_byte="true"`)
	return offer(d, l.element.Schema.Info, "count_positions_by_byte", "true")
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
			fix.Edits = append(fix.Edits, a.SetAttribute(name, value))
			settings = append(settings, name+"="+quote(value))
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
	fix := diag.Fix{Title: "Make the schema's line end " + nameOf(lineEnd)}
	done := map[diag.Edit]bool{}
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
