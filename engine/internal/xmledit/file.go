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
	// The elements and attributes of a parsed file are made many at a time. These are the ones not used yet.
	spareElements   []Element
	spareAttributes []attribute
}

const madeAtOnce = 64

func (f *File) newElement() *Element {
	if len(f.spareElements) == 0 {
		f.spareElements = make([]Element, madeAtOnce)
	}
	e := &f.spareElements[0]
	f.spareElements = f.spareElements[1:]
	return e
}

// keep returns a copy of some attributes, with no room to grow.
func (f *File) keep(attributes []attribute) []attribute {
	count := len(attributes)
	if len(f.spareAttributes) < count {
		f.spareAttributes = make([]attribute, count+madeAtOnce)
	}
	kept := f.spareAttributes[:count:count]
	f.spareAttributes = f.spareAttributes[count:]
	copy(kept, attributes)
	return kept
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
	e := f.newElement()
	e.File = f
	e.Space, e.Prefix, e.Local = name.Space, name.Prefix, name.Local
	e.Span = span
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
	attributes := make([]attribute, 0, 8)
	for {
		nameStart := at
		for text[nameStart] <= ' ' {
			nameStart++
		}
		if text[nameStart] == '/' || text[nameStart] == '>' {
			end := nameStart + strings.IndexByte(text[nameStart:], '>') + 1
			e.tagEnd = text[at:end]
			e.attributes = e.File.keep(attributes)
			return end
		}
		nameEnd := nameStart
		for text[nameEnd] > ' ' && text[nameEnd] != '=' {
			nameEnd++
		}
		quote := nameEnd
		for text[quote] != '"' && text[quote] != '\'' {
			quote++
		}
		written, isLiteral := quotedAt(text, quote)
		a := attribute{name: text[nameStart:nameEnd], value: written, opening: text[at : quote+1], written: written}
		if !isLiteral {
			a.value = decodedValue(n, a.name)
		}
		attributes = append(attributes, a)
		at = quote + len(written) + len(`""`)
	}
}

// quotedAt returns what is written between a quote and its partner, and whether that is the value as it stands.
func quotedAt(text string, quote int) (written string, isLiteral bool) {
	end := quote + 1
	isLiteral = true
	for ; text[end] != text[quote]; end++ {
		if text[end] == '&' || text[end] < ' ' {
			isLiteral = false
		}
	}
	return text[quote+1 : end], isLiteral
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
