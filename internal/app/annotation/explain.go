package annotation

// Lookup returns what is known of an attribute of some element.
func Lookup(element, attribute string) (Entry, bool) {
	entry, isKnown := table()[key{element, attribute}]
	return entry, isKnown
}

// Explain says what the attribute does, and what it does with a value.
func (e Entry) Explain(value string) string { return e.explain(value) }
