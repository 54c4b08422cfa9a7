package dom

import (
	"slices"
	"strconv"
	"strings"
)

// A Writer writes XML as .NET's XmlTextWriter does. It declares whatever namespaces the names need.
type Writer struct {
	// Text is what has been written. The caller may take it away at any time.
	Text []byte
	// Indent is written once for each level before a tag, unless its parent has text. Empty turns that off.
	Indent string
	// IsStrict writes as XmlWriter.Create does: tabs in attributes are escaped, and an empty element stays on one line.
	IsStrict bool

	open       []openElement
	bindings   []binding
	isInTag    bool
	hasStarted bool
}

type openElement struct {
	name     string
	bindings int // how many there were outside it
	hasText  bool
	hasTags  bool
}

type binding struct {
	prefix, space string
	isWritten     bool
}

// Copy returns a writer in the same state.
func (w *Writer) Copy() Writer {
	copied := *w
	copied.Text = slices.Clone(w.Text)
	copied.open = slices.Clone(w.open)
	copied.bindings = slices.Clone(w.bindings)
	return copied
}

// Depth returns how many elements are open.
func (w *Writer) Depth() int { return len(w.open) }

// HasStarted reports whether anything has been written.
func (w *Writer) HasStarted() bool { return w.hasStarted }

// IsInTag reports whether an attribute can be written.
func (w *Writer) IsInTag() bool { return w.isInTag }

var (
	textEscaper            = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	attributeEscaper       = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "\n", "&#xA;", "\r", "&#xD;")
	strictAttributeEscaper = strings.NewReplacer("\t", "&#x9;")
)

func (w *Writer) put(pieces ...string) {
	w.hasStarted = true
	for _, piece := range pieces {
		w.Text = append(w.Text, piece...)
	}
}

// SpaceOf returns the namespace that a prefix has here.
func (w *Writer) SpaceOf(prefix string) string {
	for _, b := range slices.Backward(w.bindings) {
		if b.prefix == prefix {
			return b.space
		}
	}
	return ""
}

// PrefixOf returns a prefix that a namespace has here.
func (w *Writer) PrefixOf(space string) (prefix string, ok bool) {
	for _, b := range slices.Backward(w.bindings) {
		if b.space == space && w.SpaceOf(b.prefix) == space {
			return b.prefix, true
		}
	}
	return "", false
}

// endStartTag writes the declarations that the open tag still needs, and then its ending.
func (w *Writer) endStartTag(ending string) {
	if !w.isInTag {
		return
	}
	for _, b := range slices.Backward(w.bindings[w.open[len(w.open)-1].bindings:]) {
		if !b.isWritten {
			w.put(" ", declarationName(b.prefix).Qualified(), `="`, attributeEscaper.Replace(b.space), `"`)
		}
	}
	w.put(ending)
	w.isInTag = false
}

// beforeTag prepares for markup that may go on a line of its own.
func (w *Writer) beforeTag() {
	w.endStartTag(">")
	hasText := false
	if len(w.open) > 0 {
		parent := &w.open[len(w.open)-1]
		parent.hasTags = true
		hasText = parent.hasText
	}
	if w.hasStarted && !hasText {
		w.newLine()
	}
}

func (w *Writer) newLine() {
	if w.Indent != "" {
		w.put("\r\n", strings.Repeat(w.Indent, len(w.open)))
	}
}

// Start opens an element.
func (w *Writer) Start(name Name) {
	w.beforeTag()
	if name.Space == "" {
		name.Prefix = ""
	}
	isInText := len(w.open) > 0 && w.open[len(w.open)-1].hasText
	w.open = append(w.open, openElement{name: name.Qualified(), bindings: len(w.bindings), hasText: isInText})
	if w.SpaceOf(name.Prefix) != name.Space {
		w.bindings = append(w.bindings, binding{prefix: name.Prefix, space: name.Space})
	}
	w.put("<", name.Qualified())
	w.isInTag = true
}

// Attribute adds an attribute or a namespace declaration to the open tag.
func (w *Writer) Attribute(name Name, value string) {
	switch {
	case name.Space == XMLNS:
		own := w.bindings[w.open[len(w.open)-1].bindings:]
		if i := slices.IndexFunc(own, func(b binding) bool { return b.prefix == name.declared() }); i >= 0 {
			own[i].isWritten = true
		} else {
			w.bindings = append(w.bindings, binding{name.declared(), value, true})
		}
	case name.Space == "":
		name.Prefix = ""
	case name.Space != XML:
		name.Prefix = w.attributePrefix(name)
	}
	value = attributeEscaper.Replace(value)
	if w.IsStrict {
		value = strictAttributeEscaper.Replace(value)
	}
	w.put(" ", name.Qualified(), `="`, value, `"`)
}

func (w *Writer) attributePrefix(name Name) string {
	prefix := name.Prefix
	if prefix == "" {
		prefix, _ = w.PrefixOf(name.Space)
	}
	if prefix == "" {
		own := len(w.bindings) - w.open[len(w.open)-1].bindings
		prefix = "d" + strconv.Itoa(len(w.open)) + "p" + strconv.Itoa(own+1)
	}
	if w.SpaceOf(prefix) != name.Space {
		w.bindings = append(w.bindings, binding{prefix: prefix, space: name.Space})
	}
	return prefix
}

// Raw writes text as it is.
func (w *Writer) Raw(text string) {
	w.endStartTag(">")
	if len(w.open) > 0 {
		w.open[len(w.open)-1].hasText = true
	}
	w.put(text)
}

// Leaf writes a node that has no children.
func (w *Writer) Leaf(kind Kind, target, value string) {
	switch kind {
	case Text, Whitespace:
		w.Raw(textEscaper.Replace(value))
	case CDATA:
		w.Raw("<![CDATA[" + value + "]]>")
	case Comment:
		w.beforeTag()
		w.put("<!--", value, "-->")
	case Instruction, Declaration:
		w.beforeTag()
		w.put("<?", target, " ", value, "?>")
	}
}

// End closes the innermost element. If it is empty, it gets an end tag only when asked.
func (w *Writer) End(hasEndTag bool) {
	isEmpty := w.isInTag && !hasEndTag
	if isEmpty {
		w.endStartTag(" />")
	}
	w.endStartTag(">")
	closed := w.open[len(w.open)-1]
	w.open = w.open[:len(w.open)-1]
	w.bindings = w.bindings[:closed.bindings]
	if (closed.hasTags || !isEmpty && !w.IsStrict) && !closed.hasText {
		w.newLine()
	}
	if !isEmpty {
		w.put("</", closed.name, ">")
	}
}

// Node writes a node and all below it.
func (w *Writer) Node(n *Node) {
	n.Walk(func(at *Node) {
		switch at.Kind {
		case Element:
			w.Start(at.writtenName())
			for _, a := range at.Attributes {
				w.Attribute(a.writtenName(), a.Value)
			}
		case Attribute:
			w.put(at.Qualified(), `="`, attributeEscaper.Replace(at.Value), `"`)
		default:
			w.Leaf(at.Kind, at.Local, at.Value)
		}
	}, func(at *Node) {
		if at.Kind == Element {
			w.End(at.HasEndTag)
		}
	})
}

// OuterXML is XmlNode.OuterXml.
func (n *Node) OuterXML() string {
	var w Writer
	w.Node(n)
	return string(w.Text)
}

// InnerXML is XmlNode.InnerXml.
func (n *Node) InnerXML() string {
	var w Writer
	if n.Kind == Attribute {
		w.Leaf(Text, "", n.Value)
	}
	for child := n.First; child != nil; child = child.Next {
		w.Node(child)
	}
	return string(w.Text)
}
