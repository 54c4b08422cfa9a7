package ui

import (
	"strconv"
	"strings"
	"unicode/utf8"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
)

// UserText shows a value from a file, with its invisible characters drawn and a long one cut.
func UserText(text string) g.Node { return Lettered(inspect.Visible(Shorten(text, 300))) }

// Lettered spells out the pictures of the commonest control characters, which many fonts lack.
func Lettered(text string) g.Node {
	var nodes g.Group
	for {
		at := strings.IndexAny(text, "␀␉␊␍␚")
		if at < 0 {
			return append(nodes, g.Text(text))
		}
		picture, size := utf8.DecodeRuneInString(text[at:])
		name := map[rune]string{'␀': "NUL", '␉': "TAB", '␊': "LF", '␍': "CR", '␚': "SUB"}[picture]
		nodes = append(nodes, g.Text(text[:at]), Span("control", name))
		text = text[at+size:]
	}
}

// Prose sets what stands between backticks as code.
func Prose(text string) g.Node {
	var nodes g.Group
	for i, part := range strings.Split(text, "`") {
		if i%2 == 1 {
			nodes = append(nodes, h.Code(g.Text(part)))
		} else {
			nodes = append(nodes, g.Text(part))
		}
	}
	return nodes
}

// VisibleLines keeps the lines of a hint that holds something to paste.
func VisibleLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = inspect.Visible(line)
	}
	return strings.Join(lines, "\n")
}

// Sentence makes an error fit to be shown alone.
func Sentence(text string) string {
	if word, _, _ := strings.Cut(text, " "); word != "" && !strings.ContainsAny(word, "./-") {
		_, size := utf8.DecodeRuneInString(text)
		text = strings.ToUpper(text[:size]) + text[size:]
	}
	return strings.TrimSuffix(text, ".") + "."
}

// Shorten cuts a text to at most some bytes, between two characters.
func Shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	for most > 0 && !utf8.RuneStart(text[most]) {
		most--
	}
	return text[:most] + "…"
}

// Count writes a number with its thousands apart.
func Count(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Plural counts things whose plural ends in s.
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Count(n) + " " + noun + "s"
}

// Size writes a number of bytes in a unit that suits it.
func Size(bytes int) string {
	switch {
	case bytes < 10_000:
		return Plural(bytes, "byte")
	case bytes < 1_000_000:
		return Count((bytes+500)/1000) + " kB"
	}
	return strconv.FormatFloat(float64(bytes)/1e6, 'f', 1, 64) + " MB"
}

// Percent says how much of a whole a part is. It rounds down, so only all of it is 100%.
func Percent(part, whole int) string {
	return strconv.FormatInt(min(100*int64(part)/int64(max(whole, 1)), 100), 10) + "%"
}
