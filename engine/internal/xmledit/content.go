package xmledit

import (
	"strings"
)

// SetCDATA replaces all that is inside the element with a text in a CDATA section. The section is left for what it
// cannot hold: its own end mark, and characters that the file's encoding lacks.
//
// A file on one line does not show its line end. It gets CR LF, as Visual Studio writes such files.
func (e *Element) SetCDATA(text string) {
	const opening, closing = "<![CDATA[", "]]>"
	lineEnd := e.File.style.lineEnd
	if e.File.style.isOneLine {
		lineEnd = "\r\n"
	}
	text = strings.NewReplacer("\r\n", lineEnd, "\r", lineEnd, "\n", lineEnd, closing, "]]"+closing+opening+">").Replace(text)
	var written strings.Builder
	for _, r := range text {
		if e.File.encoding.Has(r) {
			written.WriteRune(r)
		} else {
			written.WriteString(closing + e.File.escape(string(r), 0) + opening)
		}
	}
	e.SetText("")
	e.tail = opening + written.String() + closing
}

// Collapse makes an element that holds only white space one tag.
func (e *Element) Collapse() {
	if e.endTag == "" || len(e.Children) > 0 || strings.Trim(e.tail, whiteSpace) != "" {
		return
	}
	e.tagEnd = e.File.style.emptyTagEnd
	e.tail = ""
	e.endTag = ""
	e.File.isEdited = true
}
