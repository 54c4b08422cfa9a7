package diag

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Error returns the first line of the diagnostic: file:line:column: severity: message.
func (d *Diagnostic) Error() string {
	head := string(d.Severity) + ": " + Visible(d.Message)
	switch {
	case d.Line > 0:
		return fmt.Sprintf("%s:%d:%d: %s", Visible(d.File), d.Line, d.Column, head)
	case d.File != "":
		return Visible(d.File) + ": " + head
	}
	return head
}

// Render returns the whole diagnostic as lines of text: the source line with a caret, the notes and the hint.
func (d *Diagnostic) Render() string {
	var out strings.Builder
	out.WriteString(d.Error() + "\n")
	if d.Excerpt != "" {
		fmt.Fprintf(&out, "    %s\n    %*s^\n", d.Excerpt, d.Caret, "")
	}
	for _, note := range d.Notes {
		fmt.Fprintf(&out, "  %s: %s\n", note.Label, Visible(note.String()))
	}
	if d.Hint != "" {
		fmt.Fprintf(&out, "  hint: %s\n", Visible(d.Hint))
	}
	if d.Accept != "" {
		fmt.Fprintf(&out, "  if this is intended: add %[1]s to accept in debatch.yaml, or pass --accept %[1]s\n", Visible(d.Accept))
	}
	return out.String()
}

// String returns the note's place and text, without its label.
func (n Note) String() string {
	place := n.File
	if n.Line > 0 {
		place = fmt.Sprintf("%s:%d", n.File, n.Line)
	}
	if place == "" || n.Text == "" {
		return place + n.Text
	}
	return place + ", " + n.Text
}

// Visible draws what a reader cannot see, and so keeps users' text from steering a terminal.
func Visible(text string) string {
	plain := printablePrefix(text)
	if plain == len(text) {
		// The text may be lent, and the result must not be.
		return strings.Clone(text)
	}
	var out strings.Builder
	out.Grow(len(text) + len("␍␊"))
	out.WriteString(text[:plain])
	for text = text[plain:]; len(text) > 0; {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02X`, text[0])
		case r < ' ':
			out.WriteRune('␀' + r)
		case r == 0x7F:
			out.WriteRune('␡')
		case !unicode.IsPrint(r):
			fmt.Fprintf(&out, "<U+%04X>", r)
		default:
			out.WriteRune(r)
		}
		text = text[size:]
	}
	return out.String()
}

// printablePrefix returns how many bytes at the start of a text are ASCII that shows as it is.
func printablePrefix(text string) int {
	size := 0
	for size < len(text) && text[size] >= ' ' && text[size] <= '~' {
		size++
	}
	return size
}
