package export

import (
	"regexp"
	"strings"
	"sync"

	"github.com/debatch/debatch/engine/internal/diag"
)

// modifiersBefore returns the span of the modifiers in front of a member's type.
func (b *block) modifiersBefore(typeStart int) diag.Span {
	const modifiers = " public private protected internal static readonly volatile virtual override sealed new const "
	span := diag.Span{Start: typeStart, End: typeStart}
	for {
		before := strings.TrimRight(b.bare[:span.Start], " \t\r\n")
		start := len(strings.TrimRight(before, "abcdefghijklmnopqrstuvwxyz"))
		if !strings.Contains(modifiers, " "+before[start:]+" ") {
			return span
		}
		span.Start = start
	}
}

// afterSemicolon passes a semicolon, if one comes next.
func (b *block) afterSemicolon(at int) int {
	if rest := strings.TrimLeft(b.bare[at:], " \t\r\n"); strings.HasPrefix(rest, ";") {
		return len(b.bare) - len(rest) + 1
	}
	return at
}

// withoutText returns C# with spaces for its comments and for the insides of its literals, so that a search of it finds
// only code, at the same offsets.
func withoutText(code string) string {
	text := pattern(`//.*|(?s:/\*.*?\*/)|@"(?:[^"]|"")*"|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`)
	return text.ReplaceAllStringFunc(code, func(found string) string {
		if found[0] == '/' {
			return strings.Repeat(" ", len(found))
		}
		return `"` + strings.Repeat(" ", len(found)-2) + `"`
	})
}

var patterns sync.Map

// pattern compiles one of this package's fixed expressions when it is first needed, so that they cost nothing at start-up.
func pattern(expression string) *regexp.Regexp {
	compiled, found := patterns.Load(expression)
	if !found {
		compiled = regexp.MustCompile(expression)
		patterns.Store(expression, compiled)
	}
	return compiled.(*regexp.Regexp)
}
