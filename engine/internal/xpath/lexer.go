package xpath

import (
	"strings"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

type tokenKind uint8

const (
	endToken  tokenKind = iota
	nameToken           // a, p:a, p:* or *; also the operators that look like names
	numberToken
	stringToken
	variableToken
	symbolToken
	badToken
)

type token struct {
	kind tokenKind
	text string // without a string's quotes or a variable's dollar
	span diag.Span
}

// scan returns the token that starts at or after the offset.
func scan(source string, at int) token {
	for at < len(source) && isSpace(source[at]) {
		at++
	}
	rest := source[at:]
	made := func(kind tokenKind, text string, size int) token {
		return token{kind, text, diag.Span{Start: at, End: at + size}}
	}
	if rest == "" {
		return made(endToken, "", 0)
	}
	// These start no longer token.
	switch rest[0] {
	case '@', '(', ')', '[', ']', ',', '|', '+', '-', '=':
		return made(symbolToken, rest[:1], 1)
	}
	if size := numberLen(rest); size > 0 {
		return made(numberToken, rest[:size], size)
	}
	if size := qualifiedLen(rest); size > 0 {
		return made(nameToken, rest[:size], size)
	}
	switch rest[0] {
	case '"', '\'':
		if text, _, closed := strings.Cut(rest[1:], rest[:1]); closed {
			return made(stringToken, text, len(text)+2)
		}
	case '$':
		if size := qualifiedLen(rest[1:]); size > 0 && rest[size] != '*' {
			return made(variableToken, rest[1:size+1], size+1)
		}
	}
	for _, symbol := range [...]string{"//", "::", "..", "!=", "<=", ">="} {
		if strings.HasPrefix(rest, symbol) {
			return made(symbolToken, symbol, 2)
		}
	}
	if strings.IndexByte("/.<>", rest[0]) >= 0 {
		return made(symbolToken, rest[:1], 1)
	}
	_, size := utf8.DecodeRuneInString(rest)
	return made(badToken, rest[:size], size)
}

func numberLen(text string) int {
	size := digitsLen(text)
	if size < len(text) && text[size] == '.' {
		if fraction := digitsLen(text[size+1:]); size+fraction > 0 {
			return size + 1 + fraction
		}
	}
	return size
}

func digitsLen(text string) (size int) {
	for size < len(text) && isDigit(text[size]) {
		size++
	}
	return size
}

func qualifiedLen(text string) int {
	if strings.HasPrefix(text, "*") {
		return 1
	}
	size := nameLen(text)
	if size == 0 || !strings.HasPrefix(text[size:], ":") {
		return size
	}
	if strings.HasPrefix(text[size+1:], "*") {
		return size + 2
	}
	if local := nameLen(text[size+1:]); local > 0 {
		return size + 1 + local
	}
	return size
}

func nameLen(text string) int {
	for i, r := range text {
		switch {
		case 'a' <= r|0x20 && r|0x20 <= 'z' || r == '_':
		case r < utf8.RuneSelf:
			if i == 0 || !isDigit(byte(r)) && r != '-' && r != '.' {
				return i
			}
		case r == utf8.RuneError, i == 0 && !xmldoc.IsName(string(r)), !xmldoc.IsName("a" + string(r)):
			return i
		}
	}
	return len(text)
}
