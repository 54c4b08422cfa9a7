package search

import (
	"slices"
	"strings"
)

// frameWords are the tags that are whole words, even where the other tags are shorter.
var frameWords = strings.Fields("HEADER TRAILER FOOTER TOTAL TOTALS HEAD TAIL HDR TRL TLR FTR EOF END BEGIN START")

// completeTags lengthens fixed-width tags from the least that tells them apart to what their writer meant.
//
// A tag of letters goes on to the end of its word. One line alone does not show where its tag ends and a value
// starts, so it gets the length that all tags can have. A tag of digits is as long as the file's first.
func completeTags(kinds []*kind) {
	kinds = slices.DeleteFunc(slices.Clone(kinds), func(k *kind) bool { return strings.TrimSpace(k.tag.text) == "" })
	const longestWord = 10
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
	// Where a space follows the tags that recur, it follows all.
	isSpaced := !slices.ContainsFunc(kinds, func(k *kind) bool { return len(k.cells) > 1 && !k.isFollowedBy(words[k], isSpace) })
	for _, k := range kinds {
		word, isWord := words[k]
		if !isWord {
			run := k.sharedRun(isDigit)
			k.tag.text = run[:max(min(len(run), len(kinds[0].tag.text)), len(k.tag.text))]
			continue
		}
		isShown := k.isFollowedBy(word, isDigit) || (isSpaced || len(k.cells) > 1) && k.isFollowedBy(word, func(b byte) bool { return isSpace(b) || isDigit(b) }) ||
			k.isFollowedBy(word, func(b byte) bool { return strings.IndexByte("\t|;,", b) >= 0 })
		if !slices.Contains(frameWords, word) && (!isShown || len(word) > longestWord) {
			word = word[:max(shortest, len(k.tag.text))]
		}
		k.tag.text = word
	}
}

// sharedRun returns the tag, and the characters of one sort after it that all of a kind's lines share.
func (k *kind) sharedRun(isOfSort func(byte) bool) string {
	first, end := k.cells[0], k.tag.offset+len(k.tag.text)
	for end < len(first) && isOfSort(first[end]) && !slices.ContainsFunc(k.cells, func(text string) bool { return end >= len(text) || text[end] != first[end] }) {
		end++
	}
	return first[k.tag.offset:end]
}

func isSpace(b byte) bool { return b == ' ' }

// isFollowedBy reports whether a word in the place of the tag ends each line, or has a character of some sort after it.
func (k *kind) isFollowedBy(word string, isOfSort func(byte) bool) bool {
	end := k.tag.offset + len(word)
	return !slices.ContainsFunc(k.cells, func(text string) bool { return end < len(text) && !isOfSort(text[end]) })
}
