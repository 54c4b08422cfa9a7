package schema

import "github.com/debatch/debatch/engine/internal/xmldoc"

// Form is how a built-in type of numbers, dates, durations or booleans is written, a schema's own facets aside.
type Form struct{ simple *simple }

// Form returns the form of the type's nearest built-in type, or nil if its text is no number, date, duration or boolean.
func (t *Type) Form() *Form {
	if t.text == nil || !t.text.kind.isOrdered() && t.text.kind != booleanKind {
		return nil
	}
	return &Form{builtinType(t.Builtin).text}
}

// Fits reports whether a text, with any white space around it, is a value of the built-in type.
func (f *Form) Fits(text string) bool {
	var c checker
	_, result := c.check(f.simple, text, xmldoc.Node{})
	return result == accepted
}

// String says what such a value looks like.
func (f *Form) String() string { return f.simple.describe() }
