package sheet

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// markdown writes GitHub's dialect, which has tables.
func (s *Sheet) markdown() []byte {
	text := fmt.Appendf(nil, "# Mapping sheet: %s\n\n", plain(s.Map))
	for _, fact := range s.facts() {
		text = fmt.Appendf(text, "- %s: %s\n", fact[0], plain(fact[1]))
	}
	text = appendList(text, "Warnings", s.Warnings)
	text = s.mapping().appendTo(text)
	text = appendList(text, "How to read it", s.Notes)
	for _, t := range s.appendices() {
		text = t.appendTo(text)
	}
	if s.Scripts != nil {
		text = append(text, "\n## Scripts\n"...)
	}
	for _, script := range s.Scripts {
		// A fence must be longer than any run of backticks inside it.
		fence := "```"
		for strings.Contains(script.Text, fence) {
			fence += fence
		}
		text = fmt.Appendf(text, "\n### %s\n\n%s\n\n%s\n%s\n%[3]s\n", plain(script.Title), plain(script.About), fence, script.Text)
	}
	return signOff().appendTo(text)
}

func appendList(text []byte, title string, items []string) []byte {
	if items != nil {
		text = fmt.Appendf(text, "\n## %s\n\n", title)
	}
	for _, item := range items {
		text = fmt.Appendf(text, "- %s\n", plain(item))
	}
	return text
}

func (t table) appendTo(text []byte) []byte {
	text = fmt.Appendf(text, "\n## %s\n\n", t.title)
	if t.rows == nil {
		return fmt.Appendln(text, t.ifEmpty)
	}
	for _, cells := range slices.Concat([][]string{t.columns, slices.Repeat([]string{"---"}, len(t.columns))}, t.rows) {
		for _, cell := range cells {
			text = fmt.Appendf(text, "| %s ", plain(cell))
		}
		text = append(text, "|\n"...)
	}
	return text
}

// plain escapes whatever Markdown would take for markup or turn into a link, and keeps line breaks and runs of spaces.
func plain(text string) string {
	var escaped strings.Builder
	previous := ' '
	for at, r := range text {
		before, after := text[:at], text[at+1:]
		isMarkup := strings.ContainsRune("\\`*[]<>|&~#$", r) ||
			r == '_' && !isAlphanumeric(previous) ||
			r == '@' && previous != ' ' && previous != '/' ||
			r == ':' && strings.HasPrefix(after, "//") ||
			r == '.' && strings.EqualFold(before[max(at-3, 0):], "www")
		switch {
		case r == '\n' || r == '\r':
			escaped.WriteString("<br>")
		case r == ' ' && previous == ' ':
			escaped.WriteString("&nbsp;")
		case isMarkup:
			escaped.WriteString(`\` + string(r))
		default:
			escaped.WriteRune(r)
		}
		previous = r
	}
	return escaped.String()
}

// isAlphanumeric knows the characters after which an underscore cannot open emphasis.
func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
