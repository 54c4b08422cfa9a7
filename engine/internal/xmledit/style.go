package xmledit

import (
	"regexp"
	"strings"
)

// style is how a file is laid out, so that what is added to it looks the same.
type style struct {
	lineEnd string
	// indent is one level's. isOneLine says that elements do not have lines of their own, as in a .btm.
	indent    string
	isOneLine bool
	quote     string
	// emptyTagEnd is "/>", with or without a space before it.
	emptyTagEnd string
}

func styleOf(root *Element, text string) style {
	s := style{lineEnd: "\n", indent: "  ", quote: `"`, emptyTagEnd: " />"}
	if end := strings.IndexAny(text, "\r\n"); end >= 0 && text[end] == '\r' {
		s.lineEnd = "\r"
		if strings.HasPrefix(text[end:], "\r\n") {
			s.lineEnd = "\r\n"
		}
	}
	if first := root.First(); first != nil {
		s.isOneLine = !hasLineBreak(first.lead)
		s.indent = strings.TrimPrefix(first.indent(), root.indent())
	}
	if len(root.attributes) > 0 {
		s.quote = string(root.attributes[0].quote())
	}
	if end := strings.Index(text, "/>"); end > 0 && text[end-1] != ' ' {
		s.emptyTagEnd = "/>"
	}
	return s
}

// breakTo returns what starts a new line with an indent.
func (s style) breakTo(indent string) string {
	if s.isOneLine {
		return ""
	}
	return s.lineEnd + indent
}

func hasLineBreak(text string) bool { return strings.ContainsAny(text, "\r\n") }

// indent returns the white space at the start of the element's line, or "" if the element does not start a line.
func (e *Element) indent() string {
	lastLine := e.lead[strings.LastIndexAny(e.lead, "\r\n")+1:]
	if !hasLineBreak(e.lead) || strings.Trim(lastLine, whiteSpace) != "" {
		return ""
	}
	return lastLine
}

var lineStart = regexp.MustCompile(`(\r\n|\r|\n)+[ \t]*`)

// reindent replaces one indent with another, on each line of a text that starts with it.
func reindent(text, from, to string) string {
	if from == to || !hasLineBreak(text) {
		return text
	}
	return lineStart.ReplaceAllStringFunc(text, func(found string) string {
		indent := strings.TrimLeft(found, "\r\n")
		deeper, hasIndent := strings.CutPrefix(indent, from)
		if !hasIndent {
			return found
		}
		return strings.TrimSuffix(found, indent) + to + deeper
	})
}

// reindentMarkup is reindent for what stands between two tags. It leaves text alone, whose white space is content.
func reindentMarkup(between, from, to string) string {
	inner := strings.Trim(between, whiteSpace)
	if inner != "" && (!strings.HasPrefix(inner, "<!--") || !strings.HasSuffix(inner, "-->")) {
		return between
	}
	return reindent(between, from, to)
}
