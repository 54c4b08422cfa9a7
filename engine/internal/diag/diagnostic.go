// Package diag holds diagnostics as data, shared by the terminal, JSON and the playground.
//
// A parser that sees only part of a file marks a diagnostic with byte offsets (At). Whoever knows
// the file turns those into a name, line and column (In).
package diag

import (
	"errors"
	"strings"
)

// Severity says whether a diagnostic stops the work.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Span is a half-open range of byte offsets in UTF-8 text.
type Span struct{ Start, End int }

// Location is a place in a file. Line and Column count from 1, and Column counts characters.
type Location struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
	// Offset counts the file's own bytes, whatever its encoding.
	Offset int64 `json:"offset"`
	// Span is the range in the file's text after decoding to UTF-8, without a byte order mark.
	Span Span `json:"-"`

	pending bool // Span is still relative to a Source that has not been named
}

// Note is a labelled line under a diagnostic, such as the place in the schema or a record that was tried.
type Note struct {
	Label string `json:"label"`
	Text  string `json:"text,omitempty"`
	Location

	maskedText string
}

// Fix is a change that would probably cure a diagnostic: an edit of an artefact, or a receive option.
type Fix struct {
	Title string `json:"title"`
	Edits []Edit `json:"edits,omitempty"`
	// Option and Value name a key under receive in debatch.yaml.
	Option string `json:"option,omitempty"`
	Value  string `json:"value,omitempty"`
	// QuotesInput says that the title or an edit holds text of the input, so that masking withdraws the fix.
	QuotesInput bool `json:"-"`
}

// Edit replaces a range of a file's decoded text.
type Edit struct {
	File string `json:"file"`
	Span Span   `json:"-"`
	Text string `json:"text"`
}

// Diagnostic is one error or warning, with its cause and the likely cure.
type Diagnostic struct {
	// Code is a stable name in kebab case, such as record-too-short.
	Code     string   `json:"code"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	Hint     string   `json:"hint,omitempty"`
	Location
	Notes []Note `json:"notes,omitempty"`
	Fix   *Fix   `json:"fix,omitempty"`
	// Accept, if set, is the entry for the key accept that takes such input on purpose.
	Accept string `json:"accept,omitempty"`
	// StandIn, if set, is the name under the key standIns that would answer the call.
	StandIn string `json:"standIn,omitempty"`
	// Excerpt is the source line with invisible characters drawn; Caret is a display column in it.
	Excerpt string `json:"-"`
	Caret   int    `json:"-"`

	// These are Message and Hint with every Value masked, or empty if there is none.
	maskedMessage, maskedHint string
}

// Errorf starts an error. The code must be a string literal, so that the manual can be checked against it.
func Errorf(code, format string, args ...any) *Diagnostic {
	d := &Diagnostic{Code: code, Severity: Error}
	return d.Restatef(format, args...)
}

// Warnf starts a warning. A warning never goes with a result that may be wrong: it says that BizTalk would
// differ, or that an artefact looks odd.
func Warnf(code, format string, args ...any) *Diagnostic {
	d := &Diagnostic{Code: code, Severity: Warning}
	return d.Restatef(format, args...)
}

// At marks a range of the text being read. In resolves it.
func (d *Diagnostic) At(span Span) *Diagnostic {
	d.Location = Location{Span: span, pending: true}
	return d
}

// In resolves every range marked by At or NoteAt against the text that they refer to.
// A diagnostic with no place at all takes the file's name.
func (d *Diagnostic) In(source *Source) *Diagnostic {
	if d.pending {
		d.Excerpt, d.Caret = source.excerpt(d.Span.Start)
		d.Location = source.Locate(d.Span)
	} else if d.File == "" {
		d.File = source.Name
	}
	for i := range d.Notes {
		if note := &d.Notes[i]; note.pending {
			note.Location = source.Locate(note.Span)
		}
	}
	return d
}

// Pending reports whether the diagnostic's range still waits for In.
func (d *Diagnostic) Pending() bool { return d.pending }

// Hintf sets the likely cause and cure.
func (d *Diagnostic) Hintf(format string, args ...any) *Diagnostic {
	phrase := Phrasef(format, args...)
	d.Hint = phrase.plain
	d.maskedHint = phrase.masked
	return d
}

// Notef adds a note. The location may be zero.
func (d *Diagnostic) Notef(label string, at Location, format string, args ...any) *Diagnostic {
	phrase := Phrasef(format, args...)
	d.Notes = append(d.Notes, Note{Label: label, Text: phrase.plain, maskedText: phrase.masked, Location: at})
	return d
}

// NoteAt adds a note about a range of the text being read. In resolves it.
func (d *Diagnostic) NoteAt(label string, span Span, format string, args ...any) *Diagnostic {
	return d.Notef(label, Location{Span: span, pending: true}, format, args...)
}

// WithFix offers a one-step cure.
func (d *Diagnostic) WithFix(fix Fix) *Diagnostic {
	d.Fix = &fix
	return d
}

// List is several diagnostics returned as one error.
type List []*Diagnostic

func (l List) Error() string {
	lines := make([]string, len(l))
	for i, d := range l {
		lines[i] = d.Error()
	}
	return strings.Join(lines, "\n")
}

// Err returns the list if it holds an error, and nil if it holds only warnings.
func (l List) Err() error {
	for _, d := range l {
		if d.Severity == Error {
			return l
		}
	}
	return nil
}

// From returns the diagnostics in err. Any other error becomes one with the code io.
func From(err error) List {
	if err == nil {
		return nil
	}
	if list, ok := errors.AsType[List](err); ok {
		return list
	}
	if d, ok := errors.AsType[*Diagnostic](err); ok {
		return List{d}
	}
	return List{Errorf("io", "%v", err)}
}
