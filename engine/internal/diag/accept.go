package diag

import "strings"

// Accepted lists the errors that the user takes on purpose, as the key accept and the flag --accept give them.
// An entry is a code, such as extra-fields, or a code and the one record, field or map that it is for,
// such as extra-fields:Note. What is accepted is not reported at all.
type Accepted []string

// Has reports whether the error with this code is accepted for the record, field or map of this name.
// Ask once, when compiling, rather than for each message.
func (a Accepted) Has(code, name string) bool {
	for _, entry := range a {
		acceptedCode, acceptedName, isNarrowed := strings.Cut(entry, ":")
		if acceptedCode == code && (!isNarrowed || acceptedName == name) {
			return true
		}
	}
	return false
}

// Acceptable says that the user may take this error on purpose, and offers the narrowest entry for Accepted.
// The name is that of a record, field or map, or empty if the error is about the whole input.
func (d *Diagnostic) Acceptable(name string) *Diagnostic {
	d.Accept = d.Code
	if name != "" {
		d.Accept += ":" + name
	}
	return d
}

// Covers reports whether an error is one that is accepted.
func (a Accepted) Covers(d *Diagnostic) bool {
	code, name, _ := strings.Cut(d.Accept, ":")
	return d.Accept != "" && a.Has(code, name)
}
