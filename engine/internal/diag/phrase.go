package diag

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Value marks an argument of a diagnostic as text from the user's data, or as computed from it.
// Where a workspace has sensitive properties, only its shape is shown. Names, paths and settings
// that come from a schema, a map or the configuration are plain arguments.
type Value string

// Phrase is part of a diagnostic's text, in two forms: as it is, and with every Value masked.
// A function that builds words around a Value returns a Phrase, because a string would lose the mark.
// A Phrase is also an error, for code that fails before it knows a diagnostic's code or place.
type Phrase struct {
	plain string
	// masked is empty if the phrase holds no Value.
	masked string
}

// Phrasef formats like fmt.Sprintf. Arguments that are a Value, a Phrase, or an error that wraps a Phrase stay maskable.
func Phrasef(format string, args ...any) Phrase {
	phrase := Phrase{plain: fmt.Sprintf(format, args...)}
	var maskedArgs []any
	for i, arg := range args {
		masked, holdsValue := maskedForm(arg)
		if !holdsValue {
			continue
		}
		if maskedArgs == nil {
			maskedArgs = slices.Clone(args)
		}
		maskedArgs[i] = masked
	}
	if maskedArgs != nil {
		phrase.masked = fmt.Sprintf(format, maskedArgs...)
	}
	return phrase
}

func maskedForm(arg any) (masked string, holdsValue bool) {
	switch arg := arg.(type) {
	case Value:
		return Shape(string(arg)), true
	case *Diagnostic:
		return maskedForm(arg.Statement())
	case error:
		phrase, _ := errors.AsType[Phrase](arg)
		return phrase.masked, phrase.masked != ""
	}
	return "", false
}

// Join puts a separator between phrases.
func Join(phrases []Phrase, separator string) Phrase {
	plain, masked := make([]string, len(phrases)), make([]string, len(phrases))
	for i, phrase := range phrases {
		plain[i] = phrase.plain
		masked[i] = phrase.Masked()
	}
	return Phrase{plain: strings.Join(plain, separator), masked: strings.Join(masked, separator)}
}

// String returns the phrase with its values.
func (p Phrase) String() string { return p.plain }

func (p Phrase) Error() string { return p.plain }

// Masked returns the phrase with only the shape of its values.
func (p Phrase) Masked() string { return cmp.Or(p.masked, p.plain) }

// IsEmpty reports whether the phrase has no text.
func (p Phrase) IsEmpty() bool { return p.plain == "" }

// Shape hides the letters and digits of a text, and keeps its length and punctuation.
func Shape(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return '*'
		}
		return c
	}, text)
}

// Statement returns the message as an argument for Restatef or for another diagnostic.
func (d *Diagnostic) Statement() Phrase { return Phrase{plain: d.Message, masked: d.maskedMessage} }

// Advice returns the hint as an argument for Hintf.
func (d *Diagnostic) Advice() Phrase { return Phrase{plain: d.Hint, masked: d.maskedHint} }

// Restatef replaces the message. Assigning to Message instead would leave the masked form behind.
func (d *Diagnostic) Restatef(format string, args ...any) *Diagnostic {
	phrase := Phrasef(format, args...)
	d.Message = phrase.plain
	d.maskedMessage = phrase.masked
	return d
}

// Mask leaves only the shape of every Value in the message, the hint and the notes, and withdraws a fix
// that quotes the input. The excerpt is the caller's to mask, since only it knows which files are inputs.
func (d *Diagnostic) Mask() {
	d.Message = d.Statement().Masked()
	d.Hint = d.Advice().Masked()
	for i := range d.Notes {
		note := &d.Notes[i]
		note.Text = cmp.Or(note.maskedText, note.Text)
	}
	if d.Fix != nil && d.Fix.QuotesInput {
		d.Fix = nil
	}
}
