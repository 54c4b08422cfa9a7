package search

import (
	"slices"
	"strings"
)

// Some files have no one dialect: a tag runs into its first value, or one kind of line has columns, another commas and
// a third bars. Their tags are found as in fixed width, and each kind is then cut in its own way.

// ownSeparatorBits is what a line pays for saying which separator it has.
const ownSeparatorBits = 1

func mixedDialect(separator string) dialect { return dialect{separator: separator, quote: `"`} }

// ownSeparator returns the separator that a line seems to have, or "". A line with padding has none.
func ownSeparator(text string) string {
	for _, separator := range []string{"\t", "|", ";"} {
		if strings.Contains(text, separator) && !strings.Contains(text, separator+" ") {
			return separator
		}
	}
	for at := range len(text) {
		if text[at] == ',' && signBits(text, at) >= paddingBits {
			return ","
		}
	}
	if strings.Count(text, ",") > 1 && !strings.Contains(text, "  ") && !strings.Contains(text, ", ") {
		return ","
	}
	return ""
}

// cutOf stands for a line's separator and its number of values. It is 0 if the line has no separator.
func cutOf(l line) int {
	if l.separator == "" {
		return 0
	}
	return len(l.values)<<8 | int(l.separator[0])
}

// mixedShapeBits is the cost of some lines as one kind: how each is cut, and the columns of those that are not.
func mixedShapeBits(lines []line) float64 {
	uncut := slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return l.separator != "" })
	return countWeight*varietyBits(lines, cutOf) + columnShapeBits(uncut, widthOf(uncut))
}

// findOwnFields cuts a kind at the separator that most of its lines have, or else into columns.
func (b *builder) findOwnFields(k *kind) {
	counts := map[string]int{}
	usual := ""
	for _, text := range k.lines {
		separator := ownSeparator(text)
		counts[separator]++
		if counts[separator] > counts[usual] {
			usual = separator
		}
	}
	if usual == "" || k.tag.offset > 0 {
		b.findColumns(k, nil)
		return
	}
	// A list has one separator after its tag and between its items, and another inside them.
	if first := k.lines[0][len(k.tag.text):]; k.tag.text != "" && first != "" && strings.Contains("\t|;,", first[:1]) {
		usual = first[:1]
	}
	own := *b
	own.cutting = &cutting{dialect: mixedDialect(usual), framing: b.framing}
	own.findValues(k, nil)
}
