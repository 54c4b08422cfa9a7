package search

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/infer/model"
)

// A mark is a tag that shows its own end: a name in brackets, such as <HDR>, or capitals after a sign, such as #ITEM.
// It is never cut short, and never runs on into the first value.

var markPattern = regexp.MustCompile(`^(?: *#[A-Z][A-Z_]+\b|</?[\w.-]{1,32}>|\[(?:\pL[\pL\d_ -]{0,31}|\d{1,3})\]|\{\w{1,32}\}|[#!$%*@][A-Z][A-Z_]+\b|[{}]$)`)

// markOf returns the mark that starts a line, or "".
func markOf(text string) string {
	if text == "" || isLetter(text[0]) || isDigit(text[0]) {
		return ""
	}
	return markPattern.FindString(text)
}

// segmentKey returns the key that starts a record which ends in a sign, as in ORD=1+A', or "".
func (c *cutting) segmentKey(text string) string { return model.When(c.endsInSign(), keyOf(text)) }

func (c *cutting) markOf(l line) string { return cmp.Or(markOf(l.text), c.segmentKey(l.text)) }

// byMark sorts lines that nearly all start with a mark.
func (c *cutting) byMark() (sorting, bool) {
	marked := countLines(c.scored, func(l line) bool { return c.markOf(l) != "" })
	kinds := groupBy(c.scored, func(l line) string { return c.markOf(l) })
	if marked*4 < len(c.scored)*3 || len(kinds) < 2 || len(kinds) > maxKinds {
		return sorting{}, false
	}
	rule := &tagRule{isMark: true}
	// Marks that neither recur nor change the layout are the first values of a table's rows.
	recurs := slices.ContainsFunc(kinds, func(lines []line) bool { return len(lines) > 1 })
	// Data is seldom written like a mark, except in square brackets, as the level in a log is.
	telling := countLines(c.scored, func(l line) bool { return c.markOf(l) != "" && l.text[0] != '[' })
	return sorting{tags: rule, bits: c.kindsBits(kinds) - c.orderBits(rule) - frameBits - kindBits*float64(telling)}, recurs || c.differ(c.scored[0], c.scored[1])
}

// bracketLine opens or closes a part of a labelled file, and names it. All of it is the tag.
var bracketLine = regexp.MustCompile(`^(?:BEGIN|START|END)[:=][A-Z_-]{2,32}$`)

// sectionTag starts a line such as [name], which heads some labels.
const sectionTag = "["

// tagAmongLabels returns the tag of a line that has no label, where the others do: the sign or the capitals that start it.
// It returns "" for text that continues the value before it.
func (d dialect) tagAmongLabels(text string) string {
	if !d.hasSignedLabels {
		if strings.HasPrefix(text, sectionTag) && strings.Index(text, "]") == len(text)-1 {
			return sectionTag
		}
		if label := qualifiedLabel.FindStringSubmatch(text); label != nil {
			return label[1]
		}
	}
	return leadingSigns(text)
}

// qualifiedLabel is a label with settings before its colon, such as TEL;TYPE=WORK:
var qualifiedLabel = regexp.MustCompile(`^([A-Z][A-Z-]+;)[^ :]+:`)
