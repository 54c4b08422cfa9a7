package search

import (
	"slices"
	"strings"
	"unicode"
)

// Titles are words where the rows have figures. Above rows of words, only their choice and their writing show them.

// titleCount returns the number of titles in a line, or 0 if it cannot name the columns.
func (c *cutting) titleCount(p profile, l line) int {
	if isSeparatorLine(l.text) || isRule(l.text) || strings.Count(l.text, "=") >= max(len(l.values), 2) {
		return 0
	}
	if c.isPositional() {
		words := len(strings.Fields(l.text))
		// A printer's control character may stand in the first column.
		if words < 2 || strings.ContainsAny(l.text[1:], "0123456789") || len(l.shape)*3 < len(p.usual)*2 {
			return 0
		}
		// A sentence has many words, but titles stand apart.
		if isOneValue(strings.TrimSpace(l.text)) {
			return 1
		}
		return words
	}
	words, figures := 0, 0
	for _, class := range l.shape {
		switch class {
		case letter, mixed:
			words++
		case digit, sign:
			figures++
		}
	}
	if len(l.values) < min(p.count, len(p.usual)-countTrailingBlanks(p.usual)) || len(l.values) == 1 && len(p.usual) > 1 || (words+figures)*2 <= len(l.shape) || figures > 0 && !c.namesPeriods(l) {
		return 0
	}
	return words + figures
}

func countTrailingBlanks(shape []class) (count int) {
	for count < len(shape) && shape[len(shape)-1-count] == blank {
		count++
	}
	return count
}

// titleWords are common in the titles of columns, and rare in their values.
var titleWords = strings.Fields(`id no nr number name first last surname firstname lastname title type kind class code status state date time city town
	country address street zip postcode phone email mail description comment remarks note notes text value key amount price customer client company product item
	category group user account reference ref unit currency region department role to from
	vorname nachname ort stadt land kunde datum bezeichnung strasse nom prénom ville pays employé nombre ciudad naam plaats nome`)

func hasTitleWord(text string) bool {
	return slices.ContainsFunc(wordsOf(strings.ToLower(text)), func(word string) bool { return slices.Contains(titleWords, word) })
}

// titleOdds weighs, in bits, whether a line that could be a row names the columns of the rows below it.
// A title is a usual word for one, is written unlike its column, and does not recur in it.
func (c *cutting) titleOdds(first line, rows []line) float64 {
	odds := -1.5
	for i, value := range first.values[:len(first.shape)] {
		title := c.unquoted(value)
		if hasTitleWord(title) {
			odds += 5
		}
		alike, recurs := 0, false
		for _, row := range rows {
			if i < len(row.values) {
				below := c.unquoted(row.values[i])
				recurs = recurs || below == title && title != ""
				if styleOf(below) == styleOf(title) {
					alike++
				}
			}
		}
		switch {
		case recurs:
			odds -= 8
		case alike == 0:
			odds += min(float64(len(rows)), 4)
		case first.shape[i] == mixed:
			odds -= 4
		default:
			odds--
		}
	}
	if slices.Contains(first.shape, digit) || slices.Contains(first.shape, sign) {
		odds += 2 * float64(len(first.shape)) // the periods
	}
	return odds
}

// styleOf returns the sorts of character in a value, as a set of bits.
func styleOf(value string) (style int) {
	for i, r := range value {
		switch {
		case unicode.IsLower(r):
			style |= 1
		case unicode.IsUpper(r) && i == 0:
			style |= 2
		case unicode.IsDigit(r):
			style |= 4
		case r == ' ':
			style |= 8
		case r == '@':
			style |= 16
		}
	}
	return style
}
