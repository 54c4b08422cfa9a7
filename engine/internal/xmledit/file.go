// Package xmledit changes an XML file and leaves every other byte of it as it was.
//
// Parse cuts the file's text into pieces and hangs them on a tree of elements: the text before each element, each
// attribute with the space before it, the end of each tag. Writing joins the pieces again. An edit replaces only its
// own pieces, so the encoding, line ends, comments, quotes and character references around it survive.
//
// New elements are built with etree, and are laid out as the file around them is.
package xmledit

import (
	"fmt"
	"strings"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

const whiteSpace = " \t\r\n"

// File is an XML file that can be edited.
type File struct {
	Name string
	Root *Element

	data     []byte
	encoding *charset.Encoding
	bom      []byte
	// epilog follows the root. What precedes the root is its lead.
	epilog string
	style  style
	// isEdited says that data and the elements' spans are out of date.
	isEdited bool
}

// Parse reads a file in any encoding.
func Parse(name string, data []byte) (*File, error) {
	document, source, err := xmldoc.Parse(name, data)
	if err != nil {
		return nil, err
	}
	encoding, bomSize, _, err := charset.SniffXML(data[:min(len(data), 4<<10)])
	if err != nil {
		return nil, err
	}
	f := &File{Name: name, data: data, encoding: encoding, bom: data[:bomSize]}
	root := document.FirstElement()
	var isWhole bool
	f.Root, isWhole = f.cut(source.Text, root)
	if !isWhole {
		return nil, fmt.Errorf("%s makes elements out of entities, so it can be changed only as text", name)
	}
	f.Root.lead = source.Text[:root.Span().Start]
	f.epilog = source.Text[root.Span().End:]
	f.style = styleOf(f.Root, source.Text)
	return f, nil
}

// cut makes the pieces of an element. It reports false if one is not written where it stands, but comes from an entity.
func (f *File) cut(text string, n xmldoc.Node) (*Element, bool) {
	span, name := n.Span(), n.Name()
	if span.End > len(text) || text[span.Start] != '<' || !strings.HasPrefix(text[span.Start+1:], name.Qualified) {
		return nil, false
	}
	e := &Element{File: f, Space: name.Space, Prefix: name.Prefix, Local: name.Local, Span: span}
	at := e.cutStartTag(text, span.Start+len("<")+len(name.Qualified), n)
	if at == span.End {
		return e, true
	}
	for inner := range n.Elements() {
		child, isWhole := f.cut(text, inner)
		if !isWhole || child.Span.Start < at {
			return nil, false
		}
		child.Parent = e
		child.lead = text[at:child.Span.Start]
		e.Children = append(e.Children, child)
		at = child.Span.End
	}
	endTag := strings.LastIndexByte(text[:span.End], '<')
	e.tail = text[at:endTag]
	e.endTag = text[endTag:span.End]
	return e, true
}

// cutStartTag reads the attributes from an offset on, and returns the offset after the tag.
// The reader has checked the tag, so every delimiter that is looked for is there.
func (e *Element) cutStartTag(text string, at int, n xmldoc.Node) int {
	for {
		rest := strings.TrimLeft(text[at:], whiteSpace)
		nameStart := len(text) - len(rest)
		if rest[0] == '/' || rest[0] == '>' {
			end := nameStart + strings.IndexByte(rest, '>') + 1
			e.tagEnd = text[at:end]
			return end
		}
		opening := strings.IndexAny(rest, `"'`) + 1
		closing := opening + strings.IndexByte(rest[opening:], rest[opening-1])
		a := attribute{
			name:    strings.TrimRight(rest[:opening-1], whiteSpace+"="),
			value:   rest[opening:closing],
			opening: text[at : nameStart+opening],
			written: rest[opening:closing],
		}
		if strings.ContainsAny(a.written, "&\t\r\n") {
			a.value = decodedValue(n, a.name)
		}
		e.attributes = append(e.attributes, a)
		at = nameStart + closing + 1
	}
}

func decodedValue(n xmldoc.Node, name string) string {
	if prefix, isDeclaration := declaredPrefix(name); isDeclaration {
		uri, _ := n.LookupPrefix(prefix)
		return uri
	}
	for a := range n.Attributes() {
		if a.Name().Qualified == name {
			return a.Text()
		}
	}
	return ""
}

// Bytes returns the file as it is now, and brings the spans of its elements up to date.
func (f *File) Bytes() []byte {
	if !f.isEdited {
		return f.data
	}
	const roomToGrow = 1024
	text := append(make([]byte, 0, len(f.data)+roomToGrow), f.Root.lead...)
	text = append(f.Root.appendTo(text), f.epilog...)
	if f.encoding == charset.UTF8 && len(f.bom) == 0 {
		f.data = text
	} else {
		f.data = f.encoding.Restore(append(make([]byte, 0, len(f.data)+roomToGrow), f.bom...), xmldoc.String(text))
	}
	f.isEdited = false
	return f.data
}

// CanSpell reports whether the file's encoding has every character of a name, for which no character reference may stand.
func (f *File) CanSpell(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return !f.encoding.Has(r) })
}

// appendTo writes the element, without its lead, and notes its span.
func (e *Element) appendTo(text []byte) []byte {
	start := len(text)
	text = append(text, '<')
	if e.Prefix != "" {
		text = append(append(text, e.Prefix...), ':')
	}
	text = append(text, e.Local...)
	for i := range e.attributes {
		a := &e.attributes[i]
		text = append(append(append(text, a.opening...), a.written...), a.quote())
	}
	text = append(text, e.tagEnd...)
	for _, child := range e.Children {
		text = child.appendTo(append(text, child.lead...))
	}
	text = append(append(text, e.tail...), e.endTag...)
	e.Span = diag.Span{Start: start, End: len(text)}
	return text
}
