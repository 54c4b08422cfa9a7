package search

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/charset"
)

// cutting is a sample under one framing and one dialect.
type cutting struct {
	dialect
	framing
	// filler is the line, if any, that pads the end of the file. It is left out of the lines.
	filler string
	// scored are the lines that the search looks at: all of a small sample, or both ends of a large one.
	scored []line
	// hasFlushRows says that many lines have padding, and start in the first column with something other than a code.
	hasFlushRows bool
	// spelling is what those lines cost when they are cut in this way.
	spelling float64
}

// hasSegments reports whether a file has signs that no spreadsheet writes, between its values or after its records.
func (c *cutting) hasSegments() bool {
	return c.endsInSign() || c.separator == "*" || c.separator == "+"
}

// separators are those that are tried, with what each costs to propose. The ones that spreadsheets write are free.
var separators = []struct {
	text string
	bits float64
}{
	{"\t", 0}, {";", 0}, {"|", 0}, {",", 0}, {", ", 2}, {"; ", 2}, {" | ", 2}, {"│", 2}, {" │ ", 2}, {"||", 2}, {"|~|", 2}, {"~|~", 2}, {"::", 4}, {" - ", 4},
	{"\x1F", 0}, {"\x1D", 0}, {"\x1C", 0}, {"\x01", 0}, {"¦", 2}, {"§", 4}, {"^", 4}, {"~", 4}, {"*", 4}, {"+", 6},
	{"#", 8}, {"!", 8}, {"$", 10}, {":", 10}, {" ", 12},
}

var pathStart = regexp.MustCompile(`^(?:[A-Za-z]:\\|\\\\|\w+://)`)

func proposeCuttings(text string, codePage int) (cuttings []*cutting) {
	plain := frame(text, dialect{})
	look := scoredRange(plain.lines)
	add := func(d dialect, f framing, bits float64) {
		f.text = text
		c := newCutting(d, f)
		// Framings differ in what they leave out of a large sample, so spelling is scaled to a common size.
		c.spelling = bits + c.spell()*c.scale(look)
		cuttings = append(cuttings, c)
	}
	if separator := separatorInQuotes(plain); separator != "" && !hasInnerQuotes(plain.lines) {
		add(dialect{separator: separator}, plain.withoutBorders(quotes), 0)
		return cuttings
	}
	for _, s := range separators {
		// Many segments have only one value.
		isUnusual := s.bits > 0 && (s.text != "+" || !plain.endsInSign())
		// One dash between spaces is punctuation.
		if !isCommon(s.text, look, isUnusual) || s.text == " - " && strings.Count(look[len(look)/2], s.text) < 2 {
			continue
		}
		d := dialect{separator: s.text}
		for _, quote := range []string{"'", `"`} {
			if slices.ContainsFunc(plain.lines, func(line string) bool { return opensQuote(line, d.separator, quote) }) {
				d.quote = quote
			}
		}
		if slices.ContainsFunc(look, func(line string) bool { return strings.Contains(line, `="`) }) && d.quote != "'" {
			d.quote, d.quotesAfterKeys = `"`, true
		}
		f := frame(text, d)
		// A closing quotation mark after a space would seem to open a value, which would swallow the lines up to the next.
		if s.text == " " && len(f.lines) < len(plain.lines) {
			continue
		}
		// Spaces that stand on both sides of every bar belong to it.
		if padded := " " + s.text + " "; isBar(s.text) && !slices.ContainsFunc(look, func(line string) bool { return hasBareBar(line, padded) }) {
			continue
		}
		if s.text == " " && isRaggedButEven(s.text, look) && strings.ContainsAny(look[len(look)-1], "0123456789") {
			s.bits = -endBits * float64(len(look))
		}
		if isDrawn(s.text, f.lines) {
			if drawn, ok := d.asDrawn(look); ok {
				add(drawn, f.withoutBorders(borderOf(drawn.separator)), s.bits)
			}
			continue
		}
		add(d, f, s.bits)
		if s.bits == 0 && isCommon(s.text+" ", look, true) {
			add(dialect{separator: d.separator, quote: d.quote, trimsStart: true}, f, 4)
		}
		// A question mark escapes only in segments. Elsewhere it ends a question.
		for _, d.escape = range []string{`\`, "?"} {
			if plain.endsInSign() && escapesSigns(text, d.escape, d.separator+plain.terminator[:1]) || d.escape == `\` && strings.Contains(text, d.escape+d.separator) {
				add(d, frame(text, d), s.bits-1)
			}
		}
	}
	// A sign that is common inside values, as in a path or an address, is tried only if no usual separator is there.
	for _, separator := range []string{"&", "@", `\`, "¶", "¬", "`", "\x14"} {
		count := strings.Count(look[0], separator)
		isAsOften := func(line string) bool { return strings.Count(line, separator) == count }
		if count > 1 && len(look) > 1 && all(look, isAsOften) && !strings.ContainsAny(look[0], ",;|\t") && isOneValue(look[0]) && !pathStart.MatchString(look[0]) {
			add(dialect{separator: separator}, plain, closeBits-float64(2*endBits*count*len(look)))
		}
	}
	for _, d := range []dialect{{isLabelled: true, hasSignedLabels: true}, {isLabelled: true}} {
		if d.labelsEnough(look) {
			add(d, plain, 0)
			break
		}
	}
	columns := dialect{bytesOf: countedEncoding(plain.lines, codePage)}
	if len(plain.lines) == 1 {
		plain = bestLength(plain)
	}
	add(columns, plain, 4)
	if slices.ContainsFunc(look, func(text string) bool { return ownSeparator(text) != "" }) && plain.terminator != "" {
		add(dialect{isMixed: true}, plain, closeBits+4)
	}
	return cuttings
}

func newCutting(d dialect, f framing) *cutting {
	c := &cutting{dialect: d, framing: f}
	last := f.lines[len(f.lines)-1]
	if (isFiller(last) && !isRule(last) || d.isEmptyRow(last)) && f.lines[0] != last {
		c.filler = last
		for c.lines[len(c.lines)-1] == last {
			c.lines = c.lines[:len(c.lines)-1]
		}
		if isFiller(last) {
			c.lines = withoutInnerFiller(c.lines, last)
		}
	}
	for _, text := range scoredRange(c.lines) {
		c.scored = append(c.scored, line{text: text})
	}
	isFlushRow := func(l line) bool { return !isIndented(l.text) && !isOneValue(l.text) && !c.startsWithCode(l) }
	c.hasFlushRows = countLines(c.scored, isFlushRow)*3 > len(c.scored)
	return c
}

// withoutInnerFiller leaves out the filler that ends each of several files which were joined. It follows lines that start as the last does.
func withoutInnerFiller(lines []string, filler string) []string {
	for i, text := range lines[1:] {
		if text == filler && lines[i][0] != lines[len(lines)-1][0] && lines[i] != filler {
			return lines
		}
	}
	return slices.DeleteFunc(slices.Clone(lines), func(text string) bool { return text == filler })
}

// scale returns the factor from the size of the scored lines to that of others. It is 1 if the whole sample is scored.
func (c *cutting) scale(others []string) float64 {
	if len(c.scored) == len(c.lines) && len(others) > 1 {
		return 1
	}
	own, theirs := 0, 0
	for _, l := range c.scored {
		own += min(len(l.text), longestScored) + 1
	}
	for _, text := range others {
		theirs += min(len(text), longestScored) + 1
	}
	return float64(theirs) / float64(own)
}

// longestScored is the number of bytes of a line that count.
const longestScored = 4096

// scoredRange returns the lines of a sample that are enough to judge it by.
func scoredRange(lines []string) []string {
	const budget, fewest, most = 24_000, 60, 300
	size := 0
	for _, text := range lines[:min(len(lines), most)] {
		size += len(text) + 1
	}
	count := min(max(budget*min(len(lines), most)/size, fewest), most)
	// Copies say nothing new, and would make every value in them look like a tag.
	if fresh := linesBeforeCopies(lines[:min(len(lines), count)]); fresh > 0 {
		trailer := len(lines)
		for trailer > len(lines)-fewest/6 && !slices.Contains(lines[:fresh], lines[trailer-1]) {
			trailer--
		}
		return slices.Concat(lines[:fresh], lines[trailer:])
	}
	if len(lines) <= count {
		return lines
	}
	return slices.Concat(lines[:count*2/3], lines[len(lines)-count/3:])
}

// linesBeforeCopies returns the number of lines after which a long run only repeats earlier ones, or 0 if there is no such run.
func linesBeforeCopies(lines []string) int {
	const fewestFresh, fewestCopies = 6, 40
	isSeen := map[string]bool{}
	fresh := 0
	for i, text := range lines[:len(lines)*9/10] {
		if !isSeen[text] {
			isSeen[text], fresh = true, i+1
		}
	}
	if fresh < fewestFresh || len(lines)*9/10-fresh < max(fewestCopies, fresh) {
		return 0
	}
	return fresh
}

// isCommon reports whether enough lines hold a separator for it to be tried.
func isCommon(separator string, lines []string, isUnusual bool) bool {
	holders, others := 0, 0
	for _, text := range lines {
		switch {
		case strings.Contains(text, separator):
			holders++
		case !isRule(text):
			others++
		}
	}
	// A drawn table often has a caption or a count of its rows.
	if isUnusual && !isBar(strings.TrimSpace(separator)) {
		return holders > 0 && holders >= others*3
	}
	return holders > 0 && holders*3 >= others
}

// isRaggedButEven reports whether all lines but comments hold a sign equally often, and it does not stand in one column.
func isRaggedButEven(separator string, lines []string) bool {
	const fewest = 3
	counts, lastColumns, rows := map[int]bool{}, map[int]bool{}, 0
	for _, text := range lines {
		if text[0] != '#' {
			counts[strings.Count(text, separator)] = true
			lastColumns[strings.LastIndex(text, separator)] = true
			rows++
		}
	}
	return rows >= fewest && len(counts) == 1 && !counts[0] && !counts[1] && !counts[2] && len(lastColumns) > 1
}

// opensQuote reports whether a value of a line starts with a quotation mark. An apostrophe must also end it.
func opensQuote(line, separator, quote string) bool {
	opens := strings.HasPrefix(line, quote) || strings.Contains(line, separator+quote)
	if !opens || quote == `"` {
		return opens
	}
	d := dialect{separator: separator, quote: quote}
	return slices.ContainsFunc(d.split(nil, line), d.isQuoted)
}

func escapesSigns(text, escape, signs string) bool {
	return strings.ContainsFunc(signs, func(r rune) bool { return strings.Contains(text, escape+string(r)) })
}

// countedEncoding returns the file's encoding if its lines are more even in bytes than in characters.
func countedEncoding(lines []string, codePage int) *charset.Encoding {
	encoding, err := charset.Lookup(strconv.Itoa(codePage))
	if err != nil || encoding.RuneLen('a') > 1 {
		return nil
	}
	inBytes, inCharacters := map[int]bool{}, map[int]bool{}
	for _, text := range lines {
		inBytes[encoding.EncodedLen(text)] = true
		inCharacters[len([]rune(text))] = true
	}
	if len(inBytes) < len(inCharacters) {
		return encoding
	}
	return nil
}
