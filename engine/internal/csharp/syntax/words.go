package syntax

import "github.com/debatch/debatch/engine/internal/diag"

// Word is a token, for a language that holds pieces of C# and must find their ends.
type Word struct {
	// Text is a name, a keyword or punctuation as written. Of a literal, it is the value.
	Text string
	Span diag.Span
	// IsName is true of identifiers and keywords, and IsLiteral of numbers, strings and characters.
	IsName, IsLiteral bool
}

// Words cuts a text into tokens, the last of which is empty. A token that is not valid counts as a literal, so that
// its fault is reported when the piece that holds it is compiled.
func Words(text string, base int) []Word {
	tokens := tokenize(text, base)
	words := make([]Word, len(tokens))
	for i, t := range tokens {
		isKeyword := t.kind == markToken && t.text != "" && inName(rune(t.text[0]))
		words[i] = Word{
			Text:      t.text,
			Span:      t.span,
			IsName:    t.kind == nameToken || isKeyword,
			IsLiteral: t.kind != nameToken && t.kind != markToken && t.kind != endToken,
		}
	}
	return words
}
