package search

import (
	"slices"
	"strings"
	"unicode"

	"github.com/debatch/debatch/engine/internal/infer/model"
)

// evenOut lengthens the short tags of a fixed-width file, one character at a time, as far as the other tags go.
// Kinds with similar layouts, or with one line each, would not pay for that alone.
func (c *cutting) evenOut(rule *tagRule) {
	const longest = 4
	for length := 1; length < longest && c.hasOnlyColumns(); length++ {
		for _, lines := range c.kindsToLengthen(rule, length) {
			last := rule
			for last.further[c.answer(lines[0], last.start, last.at)] != nil {
				last = last.further[c.answer(lines[0], last.start, last.at)]
			}
			last.further[c.answer(lines[0], last.start, last.at)] = &tagRule{start: last.start, at: rule.start + length, further: map[string]*tagRule{}}
		}
	}
}

// kindsToLengthen returns the kinds with tags of some length that one more character would divide, if enough other tags have that.
func (c *cutting) kindsToLengthen(rule *tagRule, length int) (open [][]line) {
	const mostAnswers = 5
	kinds := groupBy(c.scored, func(l line) string { return c.tagOf(rule, l).text })
	next := func(l line) string { return c.answer(l, rule.start, rule.start+length) }
	start := func(l line) string { return l.cells[rule.start:min(rule.start+length, len(l.cells))] }
	long, allHaveLetters := 0, true
	for _, lines := range kinds {
		t := c.tagOf(rule, lines[0])
		isOfKind := func(l line) bool { return c.tagOf(rule, l) == t }
		answers := groupBy(lines, next)
		goesOn := t.text != "" && t.offset == rule.start && all(answers, func(group []line) bool {
			answer := next(group[0])
			return answer != "" && (isDigit(t.text[0]) && isDigit(answer[0]) || isUpper(t.text[0]) && isUpper(answer[0]))
		})
		allHaveLetters = allHaveLetters && goesOn && isUpper(t.text[0])
		// Beyond two characters, only a change of layout shows that a tag goes on.
		divides := len(answers) > 1 && len(answers) <= mostAnswers && (length == 1 || goesOn && c.areOtherLayouts(answers))
		switch {
		case !goesOn || len(groupBy(lines, start)) > 1:
		case len(t.text) > length, len(answers) == 1 && len(t.text) == length && (isUpper(t.text[0]) || len(t.text) > 1 && len(lines) > 1):
			long++
		case divides && (isUpper(t.text[0]) || c.goesOnInTurn(answers, isOfKind, next)):
			open = append(open, lines)
		}
	}
	if long == 0 || (long+len(open))*5 < len(kinds)*2 {
		return nil
	}
	return slices.DeleteFunc(open, func(lines []line) bool { return isUpper(lines[0].cells[rule.start]) && !allHaveLetters })
}

// withSecondDigit returns a sorting by tags of one digit with tags of two, if each kind of line has just one second digit.
//
// Both sort the sample alike, so only two hints speak for the longer tags: they are all round, as 10, 50 and 99 are,
// and some line shows that its tag ends there. With both they are preferred, and with one they are offered.
func (c *cutting) withSecondDigit(s sorting) (sorting, bool) {
	if !c.hasOnlyColumns() || s.tags.start > 0 {
		return s, false
	}
	longer := &tagRule{at: 1}
	areRound, someEnd := true, false
	for _, lines := range groupBy(c.scored, func(l line) string { return c.tagOf(s.tags, l).text }) {
		code := c.tagOf(longer, lines[0]).text
		hasCode := func(l line) bool { return strings.HasPrefix(l.cells, code) }
		if len(code) != 2 || !isDigit(code[0]) || !isDigit(code[1]) || c.tagOf(s.tags, lines[0]).text != code[:1] || !all(lines, hasCode) {
			return s, false
		}
		endsThere := func(l line) bool { return l.classAt(2) != digit || code == "99" && l.cells[2] != '9' }
		areRound = areRound && (code[1] == '0' || code[1] == code[0])
		someEnd = someEnd || all(lines, endsThere)
	}
	s.tags = longer
	if areRound && someEnd {
		s.bits -= closeBits / 2
	} else {
		s.bits += closeBits / 2
	}
	return s, areRound || someEnd
}

// areOtherLayouts reports whether each of some kinds is plainly unlike the one before it.
func (c *cutting) areOtherLayouts(kinds [][]line) bool {
	for i, lines := range kinds[1:] {
		if !c.differ(kinds[i][0], lines[0]) {
			return false
		}
	}
	return true
}

// takeFirstWords makes tags of the lines' first words, if each kind has one of its own. It reports whether it did.
func takeFirstWords(kinds []*kind) bool {
	const longest, longestNumber = 32, 4
	words := make([]string, len(kinds))
	for i, k := range kinds {
		word, _, _ := strings.Cut(k.cells[0], " ")
		numbers := strings.FieldsFunc(word, func(r rune) bool { return classOf(r) != digit })
		if len(word) < k.tag.offset+len(k.tag.text) || len(word) > longest || !isUpper(word[0]) || word != strings.ToUpper(word) ||
			slices.ContainsFunc(numbers, func(number string) bool { return len(number) > longestNumber }) ||
			slices.ContainsFunc(k.cells, func(text string) bool { return text != word && !strings.HasPrefix(text, word+" ") }) {
			return false
		}
		words[i] = word
	}
	// A few lines may share a first value too, so some kind must have more, or two kinds must recur.
	recurring := 0
	for _, k := range kinds {
		recurring += min(len(k.cells)-1, 2)
	}
	if recurring < 3 {
		return false
	}
	for i, k := range kinds {
		k.tag = tag{text: words[i]}
	}
	return true
}

// takeStarts makes tags of the first few characters of the lines, in place of tags that start just after them.
// The search settles for the 4 and 5 of 074 and 075, since those are cheaper. It reports whether it did.
func takeStarts(kinds []*kind) bool {
	const longest = 4
	isLate := func(k *kind) bool { return k.tag.offset > 0 && k.tag.offset <= longest+1 }
	// A few lines may share their start by chance, unless that is one short number with the tag as its last digit.
	isShown := func(k *kind) bool { return len(k.cells) > 2 }
	endsNumber := func(k *kind) bool {
		return isDigit(k.tag.text[0]) && k.tag.offset < longest && strings.HasPrefix(kinds[0].cells[0], k.cells[0][:k.tag.offset])
	}
	if !all(kinds, isLate) || !slices.ContainsFunc(kinds, isShown) && !all(kinds, endsNumber) {
		return false
	}
	for length := 1; length <= longest; length++ {
		starts := map[string]bool{}
		for _, k := range kinds {
			start := k.cells[0][:min(length, len(k.cells[0]))]
			isCode := !strings.ContainsFunc(start, func(r rune) bool { return r <= ' ' || r > '~' })
			if !isCode || slices.ContainsFunc(k.cells, func(text string) bool { return !strings.HasPrefix(text, start) }) {
				return false
			}
			starts[start] = true
		}
		if len(starts) == len(kinds) {
			for _, k := range kinds {
				k.tag = tag{text: k.cells[0][:min(length, len(k.cells[0]))]}
			}
			return true
		}
	}
	return false
}

// frameWords are the tags that are whole words, even where the other tags are shorter.
var frameWords = strings.Fields("HEADER TRAILER FOOTER TOTAL TOTALS HEAD TAIL HDR TRL TLR FTR EOF END BEGIN START")

func isFrameWord(word string) bool { return slices.Contains(frameWords, strings.ToUpper(word)) }

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

// completeTags lengthens fixed-width tags from the least that tells them apart to what their writer meant.
//
// A tag of letters goes on to the end of its word. One line alone does not show where its tag ends and a value
// starts, so it gets the length that all tags can have. A tag of digits is as long as the file's first, or as any other whose length all can have.
func completeTags(kinds []*kind) {
	kinds = slices.DeleteFunc(slices.Clone(kinds), func(k *kind) bool { return strings.TrimSpace(k.tag.text) == "" })
	if takeFirstWords(kinds) || takeStarts(kinds) {
		return
	}
	const longestWord = 10
	digits := 0 // the length of tags of digits
	for _, k := range kinds {
		if length := len(k.tag.text); k == kinds[0] || !slices.ContainsFunc(kinds, func(other *kind) bool { return len(other.sharedRun(isDigit)) < length }) {
			digits = max(digits, length)
		}
	}
	words := map[*kind]string{}
	shortest := longestWord
	for _, k := range kinds {
		if isLetter(k.tag.text[len(k.tag.text)-1]) {
			words[k] = k.sharedRun(isUpper)
			// A capital before small letters starts a value.
			if len(words[k]) > len(k.tag.text) && len(k.cells[0]) > k.tag.offset+len(words[k]) && k.isFollowedBy(words[k], isLower) {
				words[k] = words[k][:len(words[k])-1]
			}
			shortest = min(shortest, len(words[k]))
		}
	}
	// A tag is not the first letter of a word such as Region, unless another kind shows that values follow their tags at once.
	areLetterCodes := slices.ContainsFunc(kinds, func(k *kind) bool {
		return len(k.cells) > 1 && k.isFollowedBy(k.tag.text, isLetter) && k.sharedRun(isLetter) == k.tag.text
	})
	// Where a space follows the tags that recur, it follows all.
	isSpaced := !slices.ContainsFunc(kinds, func(k *kind) bool { return len(k.cells) > 1 && !k.isFollowedBy(words[k], isSpace) })
	for _, k := range kinds {
		if word := k.sharedRun(isLower); len(word) > len(k.tag.text) && k.startsWithWord(word) && !areLetterCodes {
			k.tag.text = word + model.When(k.isFollowedBy(word, isColon) && len(k.cells[0]) > len(word), ":")
			continue
		}
		word, isWord := words[k]
		if !isWord {
			run := k.sharedRun(isDigit)
			k.tag.text = run[:max(min(len(run), digits), len(k.tag.text))]
			continue
		}
		isShown := k.isFollowedBy(word, isDigit) || (isSpaced || len(k.cells) > 3) && k.isFollowedBy(word, func(b byte) bool { return isSpace(b) || isDigit(b) }) ||
			k.isFollowedBy(word, func(b byte) bool { return strings.IndexByte("\t|;,", b) >= 0 })
		if !slices.Contains(frameWords, word) && (!isShown || len(word) > longestWord) {
			word = word[:max(shortest, len(k.tag.text))]
		}
		k.tag.text = word
	}
}

// startsWithWord reports whether a word starts lines that differ after it. In one line alone it may be data.
func (k *kind) startsWithWord(word string) bool {
	differ := slices.ContainsFunc(k.cells, func(text string) bool { return text != k.cells[0] })
	return differ && k.tag.offset == 0 && k.isFollowedBy(word, endsWord)
}

// sharedRun returns the tag, and the characters of one sort after it that all of a kind's lines share.
func (k *kind) sharedRun(isOfSort func(byte) bool) string {
	first, end := k.cells[0], k.tag.offset+len(k.tag.text)
	for end < len(first) && isOfSort(first[end]) && !slices.ContainsFunc(k.cells, func(text string) bool { return end >= len(text) || text[end] != first[end] }) {
		end++
	}
	return first[k.tag.offset:end]
}

func isSpace(b byte) bool  { return b == ' ' }
func isColon(b byte) bool  { return b == ':' }
func endsWord(b byte) bool { return b == ' ' || b == ':' }

// isFollowedBy reports whether a word in the place of the tag ends each line, or has a character of some sort after it.
func (k *kind) isFollowedBy(word string, isOfSort func(byte) bool) bool {
	end := k.tag.offset + len(word)
	return !slices.ContainsFunc(k.cells, func(text string) bool { return end < len(text) && !isOfSort(text[end]) })
}

// isProse reports whether a line is only words as people write them, with no code before them and no separator or padding.
func (c *cutting) isProse(l line) bool {
	text := strings.TrimRight(l.text, " ")
	startsWithWord := len(text) > 1 && isLetter(text[0]) && (isLower(text[0]) || isLower(text[1]))
	return startsWithWord && !strings.Contains(text, "  ") && (c.isPositional() || len(l.values) == 1)
}

// hasProseAmongCodes reports whether the lines start with codes of two characters or more, except for some remarks among them.
// The first letters of those would divide the lines as well as tags do.
func (c *cutting) hasProseAmongCodes() bool {
	isCode := func(b byte) bool { return isUpper(b) || isDigit(b) }
	starts := map[string]bool{}
	for i, l := range c.scored {
		switch {
		case c.isProse(l) && i > 0 && i < len(c.scored)-1:
			starts[leadingWord(l.text)] = true
		case len(l.text) < 2 || !isCode(l.text[0]) || !isCode(l.text[1]):
			return false
		}
	}
	// A word that starts every such line, and more than one, may well be their tag.
	return len(starts) > 1 || len(starts) == 1 && countLines(c.scored, c.isProse) == 1
}

// goesOnInTurn reports whether the lines of a kind follow each other with different answers, as the parts of one entry do,
// or else every answer recurs. If neither holds, the answers are the first digit or letter of a value.
func (c *cutting) goesOnInTurn(answers [][]line, isOfKind func(line) bool, answer func(line) string) bool {
	for i, l := range c.scored[1:] {
		if before := c.scored[i]; isOfKind(before) && isOfKind(l) && answer(before) != answer(l) {
			return true
		}
	}
	return !slices.ContainsFunc(answers, func(lines []line) bool { return len(lines) == 1 })
}
