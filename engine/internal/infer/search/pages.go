package search

import (
	"regexp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/infer/model"
)

// A printed report repeats the lines above its rows on each page, with another page number and perhaps after a form feed.

const formFeed = "\f"

var pageNumber = regexp.MustCompile(`(?i)\b(?:page|seite|blatt|blad|pagina|página|sida|side)\b[ .:no]*\d`)

// headingStart returns the words with which a line starts, up to its first figure.
func headingStart(text string) string {
	word := strings.IndexFunc(text, func(r rune) bool { return classOf(r) == letter })
	if word < 0 {
		return ""
	}
	if figure := strings.IndexAny(text[word:], "0123456789"); figure >= 0 {
		text = text[:word+figure]
	}
	return strings.TrimRight(text, " ")
}

// headingsOf returns how the lines above a table's rows start, if its titles come again, as they do on a new page.
func (c *cutting) headingsOf(s sorting) (starts []string) {
	const shortest = 4
	if s.titles == 0 || !c.isPositional() || !slices.Contains(c.lines[s.head:], c.lines[s.titles-1]) {
		return nil
	}
	for _, text := range c.lines[:s.head] {
		text = strings.TrimPrefix(text, formFeed)
		isOnEachPage := pageNumber.MatchString(text) || slices.Contains(c.lines[s.head:], text)
		if start := headingStart(text); isOnEachPage && len(strings.TrimSpace(start)) >= shortest {
			starts = append(starts, start)
		}
	}
	return starts
}

// rowsOf returns the scored lines that are the rows of a table, without the headings of pages and the text that continues a row.
func (c *cutting) rowsOf(s sorting) []line {
	rows := c.scored[s.head : len(c.scored)-s.tail]
	headings := c.headingsOf(s)
	isHeading := func(l line) bool {
		return headings != nil && (strings.HasPrefix(l.text, formFeed) || isRule(l.text) || slices.Contains(headings, headingStart(l.text)))
	}
	isOther := func(l line) bool { return isHeading(l) || c.isIndentedText(l.text) }
	return append(rows[:1:1], slices.DeleteFunc(slices.Clone(rows[1:]), isOther)...)
}

// findPageBreak gives the lines that start with a form feed their record. No tag can hold that character, but a delimiter can.
func findPageBreak(k *kind) {
	*k.record = model.Record{Delimiter: formFeed, Prefix: true, Fields: []model.Field{{Name: "Value"}}}
}
