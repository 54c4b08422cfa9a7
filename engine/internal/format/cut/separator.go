package cut

import (
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/format"
)

// Separator returns a cutter that ends a message at each line that matches, and drops that line.
func Separator(line *regexp.Regexp) format.Cutter { return separator{line, anchoredPrefix(line)} }

type separator struct {
	line *regexp.Regexp
	// prefix starts every line that matches, and spares most others the expression.
	prefix string
}

func anchoredPrefix(pattern *regexp.Regexp) string {
	parsed, err := syntax.Parse(pattern.String(), syntax.Perl)
	if err != nil || parsed.Op != syntax.OpConcat || parsed.Sub[0].Op != syntax.OpBeginText {
		return ""
	}
	prefix, _ := pattern.LiteralPrefix()
	return prefix
}

func (s separator) Cut(text string, atEOF bool) (format.Cut, error) {
	for start := 0; start < len(text); {
		end := start + len(flatfile.FirstLine(text[start:]))
		next := min(end+1, len(text))
		if strings.HasPrefix(text[end:], "\r\n") {
			next++
		} else if next == len(text) && !atEOF {
			break
		}
		if s.matches(strings.TrimSuffix(text[start:end], "\x1A")) {
			return withoutEmpty(text[:start], next-start), nil
		}
		start = next
	}
	if !atEOF {
		return format.Cut{}, nil
	}
	return withoutEmpty(text, 0), nil
}

// matches also takes a line that a transfer has padded, which would otherwise join two messages unnoticed.
func (s separator) matches(line string) bool {
	if !strings.HasPrefix(line, s.prefix) {
		return false
	}
	unpadded := strings.TrimRight(line, " ")
	return s.line.MatchString(line) || unpadded != line && s.line.MatchString(unpadded)
}

func withoutEmpty(message string, skip int) format.Cut {
	if !strings.ContainsFunc(message, func(r rune) bool { return r != '\r' && r != '\n' && r != '\x1A' }) {
		return format.Cut{Skip: len(message) + skip}
	}
	return format.Cut{Message: len(message), Skip: skip}
}
