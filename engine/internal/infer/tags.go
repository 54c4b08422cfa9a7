package infer

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// tagEnds may follow a tag that is a word.
	tagEnds  = separators + ":=*+^# "
	maxKinds = 64
)

// sortLines returns the kinds of line in order of first appearance, and the kind of each line.
func (m *Model) sortLines(lines []string) (kinds, sequence []*kind) {
	tags := wordTags(lines)
	if tags == nil && tableSeparator(lines) == "" {
		tags = codeTags(lines)
	}
	if tags == nil {
		tags = make([]string, len(lines))
	}
	separator := tableSeparator(lines)
	isEmpty := func(line string) bool { return separator != "" && strings.Trim(line, separator) == "" }
	for i, line := range lines {
		if isEmpty(line) {
			tags[i] = line
		}
	}
	alone := oddLines(lines, tags)
	byTag := map[string]*kind{}
	for i, line := range lines {
		k := byTag[tags[i]]
		if k == nil || alone[i] != nil {
			k = &kind{Record: Record{Tag: tags[i]}, titles: alone[i] != nil && *alone[i], empty: isEmpty(line)}
			if kinds = append(kinds, k); alone[i] == nil {
				byTag[tags[i]] = k
			}
		}
		k.lines, sequence = append(k.lines, line), append(sequence, k)
	}
	return kinds, sequence
}

// tableSeparator returns the separator that cuts all lines into the same number of values, or else most of them.
func tableSeparator(lines []string) string {
	best, bestScore := "", 0.0
	for _, r := range separators {
		usual, share := usualCount(lines, string(r))
		if holds := !slices.ContainsFunc(lines, func(line string) bool { return !strings.ContainsRune(line, r) }); holds {
			share += 0.5
		}
		if usual < 2 || share < 0.6 || r == ',' && usual <= 3 && looksPadded(lines) {
			continue
		}
		// Of two that fit alike, a single one is more likely part of a value.
		if score := share + 0.01*float64(min(usual, 3)); score > bestScore {
			best, bestScore = string(r), score
		}
	}
	return best
}

// usualCount returns the commonest number of values in a line, and the share of lines that have it.
func usualCount(lines []string, separator string) (usual int, share float64) {
	seen := map[int]int{}
	for _, line := range lines {
		count := len(splitValues(line, separator))
		if seen[count]++; seen[count] > seen[usual] || seen[count] == seen[usual] && count > usual {
			usual = count
		}
	}
	return usual, float64(seen[usual]) / float64(len(lines))
}

func looksPadded(lines []string) bool {
	return sameLength(lines, utf8.RuneCountInString) && slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, "  ") })
}

// leadingWord returns the word in capitals, or the label, that starts a line, if it could be a tag.
func leadingWord(line string) string {
	label := strings.IndexFunc(line, func(r rune) bool {
		return r > unicode.MaxASCII || classOf(r) != letter && classOf(r) != digit && r != '_'
	})
	if label > 1 && line[0] > '9' && (line[label] == ':' || line[label] == '=') {
		return line[:label]
	}
	end := strings.IndexFunc(line+" ", func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_' })
	word := line[:end]
	letters := strings.TrimRight(word, "0123456789")
	switch {
	case letters == "" || word[0] <= '9':
		return ""
	case len(word) <= 12 && len(word)-len(letters) <= 2 && (end == len(line) || strings.IndexByte(tagEnds, line[end]) >= 0):
		return word
	case len(letters) >= 2 && !strings.ContainsAny(letters, "0123456789") && !strings.ContainsAny(line, separators+" "):
		return letters // as in PO2024-05-31
	}
	return ""
}

// wordTags returns the tag of each line if they start with words that say what they are, else nil.
func wordTags(lines []string) []string {
	tags, groups := make([]string, len(lines)), map[string][]string{}
	for i, line := range lines {
		tags[i] = leadingWord(line)
		groups[tags[i]] = append(groups[tags[i]], line)
	}
	if len(lines) < 2 || len(groups) > maxKinds {
		return nil
	}
	// Words that start lines of one shape are values, such as country codes.
	shapes := map[string][]string{}
	for tag, group := range groups {
		shape := shapeOf(group)
		shapes[shape] = append(shapes[shape], tag)
	}
	for _, alike := range shapes {
		inner := slices.DeleteFunc(slices.Clone(alike), func(tag string) bool {
			return tag != "" && len(groups[tag]) == 1 && (tag == tags[len(tags)-1] && tags[0] != "" && len(groups[tags[0]]) == 1 || tag == tags[0] && tags[len(tags)-1] != "")
		})
		if len(inner) > 1 && (slices.Contains(inner, "") || len(shapes) == 1 || len(inner) > 4 && len(inner) > len(groups)/2) || len(inner) == 0 && len(shapes) == 1 {
			for i, tag := range tags {
				if slices.Contains(inner, tag) || len(inner) == 0 {
					tags[i] = ""
				}
			}
		}
	}
	if !slices.ContainsFunc(tags, func(tag string) bool { return tag != "" }) {
		return nil
	}
	return tags
}

func shapeOf(lines []string) string {
	for _, r := range separators + "*+" {
		if usual, share := usualCount(lines, string(r)); usual > 1 && share > 0.5 && (r != ',' || !looksPadded(lines)) {
			return strings.Repeat(string(r), usual)
		}
	}
	return strings.Repeat(" ", utf8.RuneCountInString(lines[0]))
}

// codeTags returns each line's first characters, if lines that share them look far more alike than others do.
func codeTags(lines []string) []string {
	const longest, lookedAt = 3, 60
	for size := 1; size <= longest; size++ {
		tags, distinct := make([]string, len(lines)), map[string]bool{}
		for i, line := range lines {
			if len(line) <= size || strings.ContainsFunc(line[:size], func(r rune) bool { return r > unicode.MaxASCII || r <= ' ' }) {
				return nil
			}
			if tags[i] = line[:size]; isFiller(line) && i > 0 && (i == len(lines)-1 || isFiller(lines[i+1])) {
				tags[i] = line[:10]
			}
			distinct[tags[i]] = true
		}
		var sum, pairs [2]float64 // between kinds, and within one
		for i := range min(len(lines), lookedAt) {
			for j := range i {
				side := 0
				if tags[i] == tags[j] {
					side = 1
				}
				sum[side], pairs[side] = sum[side]+difference(lines[i], lines[j]), pairs[side]+1
			}
		}
		if len(distinct) <= maxKinds && pairs[0] > 0 && pairs[1] > 0 && sum[0]/pairs[0] > 2*sum[1]/pairs[1]+0.1 {
			return tags
		}
	}
	return nil
}

// difference is the share of columns in which two lines differ as layouts would. Text and its padding are alike.
func difference(a, b string) float64 {
	x, y := []rune(a), []rune(b)
	differing := max(len(x), len(y)) - min(len(x), len(y))
	for i := range min(len(x), len(y)) {
		if (classOf(x[i]) == digit) != (classOf(y[i]) == digit) {
			differing++
		}
	}
	return float64(differing) / float64(max(len(x), len(y)))
}

// oddLines finds the untagged lines at the start and the end that are unlike the rest.
// Each is mapped to whether it is a row of titles.
func oddLines(lines, tags []string) map[int]*bool {
	var places []int
	var rows []string
	for i, line := range lines {
		if tags[i] == "" {
			places, rows = append(places, i), append(rows, line)
		}
	}
	odd := map[int]*bool{}
	if len(rows) < 2 {
		return odd
	}
	separator := tableSeparator(rows)
	usual, _ := usualCount(rows, separator)
	unlike := func(row string) bool {
		if separator == "" {
			return len(rows) > 3 && sameLength(rows[2:len(rows)-1], utf8.RuneCountInString) && 2*len(row) < len(rows[2])
		}
		// A spreadsheet fills a title or a footnote up with separators.
		isCaption := usual > 2 && len(splitValues(strings.TrimRight(row, separator), separator)) == 1 && strings.ContainsFunc(row, unicode.IsLetter)
		return len(rows) > 2 && usual > 1 && (isCaption || 2*len(splitValues(row, separator)) <= usual)
	}
	// opens reports whether only other odd lines, empty rows and Excel's sep= line come before a row.
	opens := func(row int) bool {
		for i, line := range lines[:places[row]] {
			if odd[i] == nil && tags[i] != line && !strings.HasPrefix(line, "sep=") {
				return false
			}
		}
		return true
	}
	first := 0
	for ; first < min(len(rows)-1, maxKinds) && opens(first) && unlike(rows[first]); first++ {
		odd[places[first]] = new(false)
	}
	if last := len(rows) - 1; last > first+1 && places[last] == len(lines)-1 && (unlike(rows[last]) || isTotal(rows[last], separator)) {
		odd[places[last]], rows = new(false), rows[:last]
	}
	if first == len(rows)-1 || !opens(first) {
		return odd
	}
	below := rows[first+1:]
	// A row of units may stand between the titles and the numbers.
	hasUnits := len(below) > 2 && areUnits(below[0], separator) && areTitles(rows[first], below[1:], separator)
	if hasUnits {
		odd[places[first+1]] = new(false)
	}
	if hasUnits || areTitles(rows[first], below, separator) {
		odd[places[first]] = new(true)
	}
	return odd
}

func isTotal(row, separator string) bool {
	label := strings.ToLower(strings.Trim(splitValues(strings.TrimLeft(row, separator), separator)[0], `": `))
	return separator != "" && (label == "total" || label == "totals" || label == "grand total" || label == "sum")
}

// areUnits reports whether a row has no digit, and nothing in the first column, which names a real row.
func areUnits(row, separator string) bool {
	return separator != "" && strings.HasPrefix(row, separator) && !strings.ContainsAny(row, "0123456789")
}

// areTitles reports whether a row names columns: it is all words, and some column below it always has digits.
func areTitles(row string, rest []string, separator string) bool {
	hasDigit := func(value string) bool { return strings.ContainsAny(value, "0123456789") }
	titles := splitValues(row, separator)
	if slices.ContainsFunc(titles, func(title string) bool { return title != "" && !strings.ContainsFunc(title, unicode.IsLetter) }) {
		return false
	}
	for column, values := range columnsOf(rest, separator) {
		values = slices.DeleteFunc(values, func(value string) bool { return value == "" })
		if column >= len(titles) || titles[column] == "" || len(values) == 0 {
			continue
		}
		if !slices.ContainsFunc(values, func(value string) bool { return !hasDigit(value) }) &&
			(!hasDigit(titles[column]) || !slices.ContainsFunc(values, func(value string) bool { return strings.ContainsFunc(value, unicode.IsLetter) })) {
			return true
		}
	}
	return false
}

// columnsOf returns the values of each column. A row that ends early adds nothing to the later ones.
func columnsOf(rows []string, separator string) (columns [][]string) {
	for _, row := range rows {
		for i, value := range splitValues(row, separator) {
			if i == len(columns) {
				columns = append(columns, nil)
			}
			columns[i] = append(columns[i], value)
		}
	}
	return columns
}
