package infer

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// separators are those of tables, the ones least likely to be data first.
const separators = "\t|;,"

// cutLines finds what ends the records, and returns those that are not blank.
func (m *Model) cutLines(text string) []string {
	lines, firstEnd := splitLines(text)
	m.LineEnd = firstEnd
	// EDI ends its segments with a character, which a line end may follow.
	for _, terminator := range [...]string{"~", "'"} {
		if strings.Count(text, terminator) > 1 && strings.ContainsAny(text, "*+") &&
			!slices.ContainsFunc(lines, func(line string) bool { return !strings.HasSuffix(line, terminator) }) {
			if len(lines) == 1 {
				m.LineEnd = terminator
				return strings.Split(strings.TrimSuffix(lines[0], terminator), terminator)
			}
			m.LineEnd = terminator + m.LineEnd
			for i, line := range lines {
				lines[i] = strings.TrimSuffix(line, terminator)
			}
			return lines
		}
	}
	if m.LineEnd == "" {
		if fixed := cutFixed([]rune(text)); fixed != nil {
			return fixed
		}
		m.LineEnd = "\r\n"
	}
	m.OpenEnded = text == strings.TrimRight(text, "\r\n")
	return lines
}

// splitLines cuts text at the line ends outside quoted values, and returns the first of them too.
func splitLines(text string) (lines []string, firstEnd string) {
	start := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			if before := strings.TrimSuffix(text[start:i], " "); before == "" || strings.IndexByte(separators, before[len(before)-1]) >= 0 {
				i += max(quotedLength(text[i:], separators+"\r\n")-1, 0)
			}
		case '\r', '\n':
			end := text[i : i+1]
			if strings.HasPrefix(text[i:], "\r\n") {
				end = "\r\n"
			}
			firstEnd = cmp.Or(firstEnd, end)
			if strings.Trim(text[start:i], " ") != "" {
				lines = append(lines, text[start:i])
			}
			start = i + len(end)
			i = start - 1
		}
	}
	if strings.Trim(text[start:], " ") != "" {
		lines = append(lines, text[start:])
	}
	return lines, firstEnd
}

// quotedLength returns the length of the quoted value that starts text, or 0 if there is none.
func quotedLength(text, followers string) int {
	if !strings.HasPrefix(text, `"`) {
		return 0
	}
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] != '"':
		case i+1 == len(text) || strings.IndexByte(followers, text[i+1]) >= 0:
			return i + 1
		case text[i+1] == '"':
			i++
		default:
			return 0
		}
	}
	return 0
}

// splitValues cuts a line at the separators outside quoted values, which keep their quotation marks.
func splitValues(line, separator string) (values []string) {
	for separator != "" {
		quoted := quotedLength(line, separator)
		end := strings.Index(line[quoted:], separator)
		if end < 0 {
			break
		}
		values, line = append(values, line[:quoted+end]), line[quoted+end+len(separator):]
	}
	return append(values, line)
}

// class is what a column holds, as far as layout goes.
type class uint8

const (
	blank class = iota
	digit
	letter
	sign
)

func classOf(r rune) class {
	switch {
	case r == ' ':
		return blank
	case r >= '0' && r <= '9':
		return digit
	case unicode.IsLetter(r):
		return letter
	}
	return sign
}

// cutFixed cuts text with no line ends at the length with which its pattern repeats best, or returns nil.
func cutFixed(text []rune) (lines []string) {
	const shortest, longest, lookedAt = 4, 4096, 1 << 15
	best, bestScore := 0, 0.7
	for width := shortest; width <= min(len(text)/2, longest); width++ {
		if len(text)%width != 0 {
			continue
		}
		same, compared := 0, min(len(text)-width, lookedAt)
		for i := range compared {
			if classOf(text[i]) == classOf(text[i+width]) {
				same++
			}
		}
		// A multiple of the true width fits about as well.
		if score := float64(same) / float64(compared); score > bestScore {
			best, bestScore = width, score+0.1
		}
	}
	if best == 0 || !slices.Contains(text, ' ') {
		return nil
	}
	for line := range slices.Chunk(text, best) {
		lines = append(lines, string(line))
	}
	return lines
}
