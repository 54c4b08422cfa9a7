package search

import (
	"regexp"
	"slices"
	"strings"
)

// A line is a row if it has the shape that most lines have, and is nothing else that a table is known to hold.

// profile is what most rows of a table look like.
type profile struct {
	// usual has the class that most rows have in each place, or blank.
	usual []class
	// count is the usual number of values.
	count int
	// isEven says that nearly all rows have that many.
	isEven bool
	// width is the length of fixed-width rows if several all have it, or 0.
	width int
}

func profileOf(lines []line) (p profile) {
	// The second half of a table is nearly all rows.
	if last := len(lines) - 1; last > 3 || last == 3 && len(lines[last].values) == 1 {
		lines = lines[len(lines)/3 : last]
	} else {
		lines = lines[len(lines)/2:]
	}
	var seen [][classes]int
	counts := map[int]int{}
	for _, l := range lines {
		counts[len(l.values)]++
		if counts[len(l.values)] >= counts[p.count] {
			p.count = len(l.values)
		}
		for i, class := range l.shape {
			if i == len(seen) {
				seen = append(seen, [classes]int{})
			}
			seen[i][class]++
		}
	}
	p.isEven = counts[p.count]*10 >= len(lines)*9
	if len(lines) > 2 && all(lines, func(l line) bool { return len(l.cells) == len(lines[0].cells) }) {
		p.width = len(lines[0].cells)
	}
	p.usual = make([]class, len(seen))
	for i, place := range seen {
		for c, count := range place {
			if count*2 > len(lines) {
				p.usual[i] = class(c)
			}
		}
	}
	return p
}

// isRow reports whether a line has figures where the rows have them, and enough values.
func (c *cutting) isRow(p profile, l line) bool {
	if isSeparatorLine(l.text) || isRule(l.text) || strings.HasPrefix(l.text, formFeed) || c.isComment(l.text) {
		return false
	}
	var figures, worded, missing, filled, unusual, figuresForWords int
	for i, usual := range p.usual {
		here := l.classAt(i)
		if here == digit && usual == letter {
			figuresForWords++
		}
		if here != blank {
			filled++
		}
		if here != blank && usual != blank && here != usual {
			unusual++
		}
		if usual != digit && (c.isPositional() || usual != sign && usual != mixed) {
			continue
		}
		figures++
		switch {
		case here == letter && !c.isNoFigure(l, i):
			worded++
		case here == blank:
			missing++
		}
	}
	if c.isPositional() {
		// Labels such as VOL1 stand around rows that start with a number.
		middle := c.scored[len(c.scored)/2]
		if middle.classAt(0) == digit && c.startsWithCode(l) && (len(l.cells) != len(middle.cells) || c.differ(l, middle)) {
			return false
		}
		if p.width > 0 && !c.startsWithCode(middle) && len(l.cells) != p.width && c.movesFields(l, middle) {
			return false
		}
		// A line of control figures has digits where the rows have text.
		const fewestFigures = 3
		if figuresForWords >= fewestFigures && !slices.Contains(l.shape, letter) {
			return false
		}
		return figures == 0 || (worded+missing)*3 < figures*2 || worded == 0 && missing < figures
	}
	isShort := len(l.values) != p.count
	switch {
	case filled == 0, filled == 1 && (p.count > 2 && l.shape[0] != digit || isShort && p.count > 1 && l.shape[0] != p.usual[0]):
		return false
	case worded > 0 && worded+missing == figures, p.isEven && figures > 0 && (len(l.values)*2 <= p.count || isShort && unusual > 0):
		return false
	case isShort || filled*2 < p.count:
		return worded == 0 && (missing < figures || figures == 0 && filled*2 > p.count)
	}
	return worded*2 <= figures
}

// isLikeInnerRow reports whether a fixed-width line lacks the figures of a row, as several lines between rows do too.
func (c *cutting) isLikeInnerRow(p profile, l line) bool {
	const fewest = 2
	isLike := func(other line) bool {
		return len(other.cells) == p.width && other.classAt(0) == p.usual[0] && !isRule(other.text)
	}
	if p.width == 0 || len(p.usual) == 0 || !isLike(l) {
		return false
	}
	inner := 0
	for i := 1; i+1 < len(c.scored); i++ {
		if isLike(c.scored[i]) && !c.isRow(p, c.scored[i]) && c.isRow(p, c.scored[i-1]) && c.isRow(p, c.scored[i+1]) {
			inner++
		}
	}
	return inner >= fewest
}

// noFigureWords stand in a row for a figure that is not known.
var noFigureWords = strings.Fields("n/a #n/a na n.a. nan null nil none missing unknown pending tbd")

func (c *cutting) isNoFigure(l line, place int) bool {
	return place < len(l.values) && slices.Contains(noFigureWords, strings.ToLower(c.unquoted(l.values[place])))
}

// isRule reports whether a line is drawn, such as the dashes under titles.
func isRule(text string) bool {
	isDrawing := func(r rune) bool { return strings.ContainsRune("-=_*+| ", r) || r >= '─' && r <= '╿' }
	// Markdown shows with colons how a column is aligned.
	rest := strings.TrimFunc(text, isDrawing)
	return len(text) >= 3 && (rest == "" || rest[0] == ':' && strings.Trim(rest, "-:| ") == "" && strings.Contains(text, "--"))
}

// isComment reports whether a line starts with #, in a file whose rows do not.
// A number such as #1001, or a spreadsheet's #N/A, starts a row if enough values follow it.
func (c *cutting) isComment(text string) bool {
	middle := c.scored[len(c.scored)/2]
	if !strings.HasPrefix(text, "#") || strings.HasPrefix(middle.text, "#") {
		return false
	}
	values := c.split(nil, text)
	return len(values) == 1 || len(values) != len(middle.values) || !hashedValue.MatchString(values[0])
}

var hashedValue = regexp.MustCompile(`^#(?:\d\S*|N/A|[A-Z/0]+[!?])$`)

func isIndented(text string) bool { return text[0] == ' ' || text[0] == '\t' }

// isIndentedText reports whether a line is one indented value, among rows that are not indented.
func (c *cutting) isIndentedText(text string) bool {
	if !isIndented(text) || c.hadBorder != nil || isRule(text) {
		return false
	}
	if c.separator != "" {
		return !strings.Contains(text, c.separator) && !isIndented(c.scored[0].text)
	}
	value := strings.TrimSpace(text)
	isSetOff := c.hasFlushRows && strings.HasPrefix(text, "   ") || text[0] == '\t' && !isIndented(c.scored[0].text)
	return isSetOff && isOneValue(value) && classOfValue(value) != digit
}

// isFiller reports whether a line is one character many times over, as is written to fill a block.
func isFiller(text string) bool {
	return len(text) >= 10 && text[0] > ' ' && text[0] <= '~' && strings.Trim(text, text[:1]) == ""
}
