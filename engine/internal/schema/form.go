package schema

import (
	"strings"
	"sync"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Form is how a built-in type of numbers, dates, durations or booleans is written, a schema's own facets aside.
type Form struct {
	simple *simple
	// safeDigits is how many digits a number can have and be in the type's range for sure, or 0 if not even one can.
	safeDigits         int
	takesPoint, isDate bool
}

// Form returns the form of the type's nearest built-in type, or nil if its text is no number, date, duration or boolean.
func (t *Type) Form() *Form {
	if t.text == nil || !t.text.kind.isOrdered() && t.text.kind != booleanKind {
		return nil
	}
	if known, isKnown := forms.Load(t.Builtin); isKnown {
		return known.(*Form)
	}
	f := &Form{simple: builtinType(t.Builtin).text}
	f.isDate = f.simple.builtin == "date"
	if t.IsNumeric() && f.parses("0") {
		f.takesPoint = f.parses("0.5")
		for f.safeDigits < mostSafeDigits && f.parses(strings.Repeat("9", f.safeDigits+1)) {
			f.safeDigits++
		}
	}
	forms.Store(t.Builtin, f)
	return f
}

// forms has the form of each built-in type that has been asked for, by its name.
var forms sync.Map

const mostSafeDigits = 18

// Fits reports whether a text, with any white space around it, is a value of the built-in type.
// It is asked of every typed value in a flat file, so it knows the commonest at a glance.
func (f *Form) Fits(text string) bool {
	if len(text) <= f.safeDigits && f.isPlainNumber(text) {
		return true
	}
	if f.isDate && isPlainDate(text) {
		return true
	}
	return f.parses(text)
}

func (f *Form) parses(text string) bool {
	var c checker
	_, result := c.check(f.simple, text, xmldoc.Node{})
	return result == accepted
}

// isPlainNumber recognises digits, with one point between them if the type takes it.
func (f *Form) isPlainNumber(text string) bool {
	mayHavePoint := f.takesPoint
	for i := range len(text) {
		if text[i]-'0' <= 9 {
			continue
		}
		if text[i] != '.' || !mayHavePoint || i == 0 || i == len(text)-1 {
			return false
		}
		mayHavePoint = false
	}
	return text != ""
}

// isPlainDate recognises a date of the years 1000 to 9999 with no zone, on a day that every year has.
func isPlainDate(text string) bool {
	if len(text) != len("2006-01-02") || text[4] != '-' || text[7] != '-' {
		return false
	}
	century, month, day := twoDigits(text[0], text[1]), twoDigits(text[5], text[6]), twoDigits(text[8], text[9])
	isYear := century >= 10 && twoDigits(text[2], text[3]) >= 0
	return isYear && month >= 1 && month <= 12 && day >= 1 && day <= daysInCommonYear[month-1]
}

var daysInCommonYear = [12]int{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

// twoDigits returns the number that two characters spell, or -1.
func twoDigits(tens, units byte) int {
	if tens-'0' > 9 || units-'0' > 9 {
		return -1
	}
	return int(tens-'0')*10 + int(units-'0')
}

// String says what such a value looks like.
func (f *Form) String() string { return f.simple.describe() }
