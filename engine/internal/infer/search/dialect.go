package search

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/debatch/debatch/engine/internal/charset"
)

// dialect is a way to cut a line into values: at a separator, after a label, or else by columns.
type dialect struct {
	separator, quote, escape string
	// isLabelled says that a line is a label, such as "Name=" or ":20:", and one value.
	isLabelled bool
	// hasSignedLabels says that every label starts with a sign. "Name:" is then text that continues a value.
	hasSignedLabels bool
	// trimsStart says that spaces after a separator are padding, whether or not every separator has one.
	trimsStart bool
	// quotesAfterKeys says that a quoted value may follow a key, as in note="a b".
	quotesAfterKeys bool
	// isMixed says that tags are found by column, but that each kind of line may have a separator of its own.
	isMixed bool
	// bytesOf is set if columns count the bytes of this encoding.
	bytesOf *charset.Encoding
}

func (d dialect) isPositional() bool { return d.separator == "" && !d.isLabelled }

func (d dialect) hasOnlyColumns() bool { return d.isPositional() && !d.isMixed }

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
	}
	for _, text := range scoredRange(c.lines) {
		c.scored = append(c.scored, line{text: text})
	}
	isFlushRow := func(l line) bool { return !isIndented(l.text) && !isOneValue(l.text) && !c.startsWithCode(l) }
	c.hasFlushRows = countLines(c.scored, isFlushRow)*3 > len(c.scored)
	return c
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

// split appends the values of a line. Quoted ones keep their quotation marks.
func (d dialect) split(values []string, text string) []string {
	for d.separator != "" {
		end := d.valueLength(text)
		if end == len(text) {
			break
		}
		values = append(values, text[:end])
		text = text[end+len(d.separator):]
	}
	return append(values, text)
}

func (d dialect) valueLength(text string) int {
	start := 0
	if d.quotesAfterKeys {
		start = len(keyOf(text))
	}
	for i := start + d.quotedLength(text[start:]); i < len(text); i++ {
		switch {
		case d.escape != "" && text[i] == d.escape[0]:
			i++
		case text[i] == d.separator[0] && strings.HasPrefix(text[i:], d.separator):
			return i
		}
	}
	return len(text)
}

// quotedLength returns the length of the quoted value that starts text, or 0 if there is none.
func (d dialect) quotedLength(text string) int {
	if d.quote == "" || text == "" || text[0] != d.quote[0] {
		return 0
	}
	for i := 1; i < len(text); i++ {
		rest := text[i+1:]
		switch {
		case text[i] != d.quote[0]:
		case rest == "" || rest[0] == '\r' || rest[0] == '\n' || strings.HasPrefix(rest, d.separator):
			return i + 1
		case rest[0] == d.quote[0]:
			i++
		default:
			return 0
		}
	}
	return 0
}

// isEmptyRow reports whether a line has separators and no value, as a spreadsheet saves a row that was cleared.
func (d dialect) isEmptyRow(text string) bool {
	return d.separator != "" && strings.Trim(text, d.separator+d.quote+" ") == ""
}

func (d dialect) isQuoted(value string) bool {
	return value != "" && d.quotedLength(value) == len(value)
}

func (d dialect) unquoted(value string) string {
	if !d.isQuoted(value) {
		return value
	}
	return strings.ReplaceAll(value[1:len(value)-1], d.quote+d.quote, d.quote)
}

// continued fills the further columns of a character that takes several.
const continued rune = -1

// columns returns a line with one entry for each column.
func (d dialect) columns(text string) []rune {
	columns := make([]rune, 0, len(text))
	for _, r := range text {
		columns = append(columns, r)
		width := utf16.RuneLen(r)
		if d.bytesOf != nil {
			width = d.bytesOf.RuneLen(r)
		}
		for range width - 1 {
			columns = append(columns, continued)
		}
	}
	return columns
}

// cellsOf returns a line with one byte for each column. A character beyond ASCII becomes a letter that no tag has.
func (d dialect) cellsOf(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return text
	}
	var cells []byte
	for _, r := range d.columns(text) {
		if r > unicode.MaxASCII || r == continued {
			r = 'é'
		}
		cells = append(cells, byte(r))
	}
	return string(cells)
}

// labelOf returns the label that starts a line, with its colon or equals sign, or "".
// A label is a few words, a code after a sign such as the first colon of ":20:", or a name in angle brackets.
func (d dialect) labelOf(text string) string {
	const longest = 32
	if strings.HasPrefix(text, "<") && !d.hasSignedLabels {
		return markOf(text)
	}
	start := 0
	if text != "" && strings.IndexByte(":{#@$%", text[0]) >= 0 {
		start = 1
	} else if d.hasSignedLabels {
		return ""
	}
	for i := start; i < min(len(text), longest); i++ {
		switch b := text[i]; {
		case (b == ':' || b == '=') && i > start:
			return text[:i+1]
		case isLetter(b), isDigit(b) && i > 0:
		case i > start && start == 0 && strings.IndexByte("_-. ", b) >= 0:
		default:
			return ""
		}
	}
	return ""
}

// labelsEnough reports whether the lines have several labels, and few lines lack one. Labels with signs are plain even among many that do.
// Labels that never recur and hold numbers are data, such as the start of a line up to a time.
func (d dialect) labelsEnough(lines []string) bool {
	labelled, numbered, last := 0, 0, 0
	distinct := map[string]bool{}
	for i, text := range lines {
		label := d.labelOf(text)
		if label == "" {
			continue
		}
		labelled++
		last = i
		if !distinct[label] && isLetter(label[0]) && strings.ContainsAny(label, "0123456789") {
			numbered++
		}
		distinct[label] = true
	}
	// Labels that all stand above lines of figures are the captions of a table.
	const fewestRows = 3
	if last+1 == labelled && len(lines)-labelled >= fewestRows && all(lines[labelled:], func(text string) bool { return isDigit(text[0]) }) {
		return false
	}
	isEnough := labelled*5 >= len(lines)*2 || d.hasSignedLabels && len(distinct) > 3 && labelled*6 >= len(lines)
	return isEnough && len(distinct) > 1 && len(distinct) <= maxKinds && numbered*2 <= len(distinct)
}
