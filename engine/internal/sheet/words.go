package sheet

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// quoted writes a constant so that a reader can tell just what it holds.
func quoted(text string) string {
	names := map[string]string{"": "empty text", " ": "a space", "\t": "a tab", "\n": "a line feed", "\r\n": "a line break (CR LF)"}
	switch {
	case names[text] != "":
		return names[text]
	case strings.Trim(text, " ") == "":
		return fmt.Sprint(len(text), " spaces")
	}
	var visible strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			visible.WriteRune(r)
		} else {
			fmt.Fprintf(&visible, "‹U+%04X›", r)
		}
	}
	return "“" + visible.String() + "”"
}

// isPlainNumber knows a constant that can stand in a sum without quotes.
func isPlainNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil && strings.Trim(text, "-.0123456789") == ""
}

// list joins items as in "a, b and c".
func list(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

// sentence gives a capital to words of our own. A message that starts with a path keeps its spelling.
func sentence(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if word == "a" || word == "the" || word == "this" || word == "indexes" {
		first, size := utf8.DecodeRuneInString(text)
		return string(unicode.ToUpper(first)) + text[size:]
	}
	return text
}

func lastStep(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }

// localName returns the name of the node at a path, without its at sign, namespace or position.
func localName(path string) string {
	name := strings.TrimPrefix(lastStep(path), "@")
	if end := strings.IndexAny(name, "{["); end >= 0 {
		return name[:end]
	}
	return name
}

func isOutsideName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.", r)
}

// shortNames gives each path the fewest last steps that no other path ends in.
func shortNames(paths []string) map[string]string {
	endings := map[string]int{}
	for _, path := range paths {
		for at := range len(path) {
			if at == 0 || path[at-1] == '/' {
				endings[path[at:]]++
			}
		}
	}
	names := map[string]string{}
	for _, path := range paths {
		at := strings.LastIndexByte(path, '/')
		for at >= 0 && endings[path[at+1:]] > 1 {
			at = strings.LastIndexByte(path[:at], '/')
		}
		names[path] = path[at+1:]
	}
	return names
}
