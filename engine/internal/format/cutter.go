package format

// Cutter finds where messages end in a format that schemas alone cannot split.
type Cutter interface {
	// Cut looks at the start of the unread text, which is UTF-8 and valid only during the call.
	// It returns the zero Cut to ask for more text, unless atEOF says that there is no more.
	// It may see the same text twice, and may serve several runs at once, so it should keep no state.
	Cut(text string, atEOF bool) (Cut, error)
}

// Cut is what a Cutter found at the start of the text.
type Cut struct {
	// Message is the length of the message, in bytes. It may be zero.
	Message int
	// Skip is the length of what follows and belongs to no message.
	Skip int
	// XML, if set, is the message's body. Otherwise its text is parsed by the flat-file schema, or as XML without one.
	XML string
}
