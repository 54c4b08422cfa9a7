package xmldoc

import (
	"cmp"
	"io"
	"slices"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
)

// WriteOptions say how AppendWith writes. The text is always UTF-8.
type WriteOptions struct {
	// Indent puts each child on a line of its own, except among text.
	Indent bool
	// Declaration starts the text with an XML declaration, which names Encoding, or else Charset.
	Declaration bool
	Encoding    string
	// Charset is what the text will be converted to. Characters that it lacks are written as references.
	Charset *charset.Encoding
	// OnNode is told where in dst each element, attribute and text was written, as each ends.
	OnNode func(n Node, span diag.Span)
}

// Append writes a node compactly. It declares the namespaces that names need, and on an inner
// element all those in scope.
func Append(dst []byte, n Node) []byte {
	var w writer
	return w.write(dst, n)
}

// AppendWith is Append with options.
func AppendWith(dst []byte, n Node, o WriteOptions) []byte {
	w := writer{indent: o.Indent, onNode: o.OnNode}
	if page := cmp.Or(o.Charset, charset.UTF8); !page.IsUnicode() {
		w.page = page
	}
	w.detailed = w.indent || w.onNode != nil || w.page != nil
	if o.Declaration {
		dst = append(dst, `<?xml version="1.0" encoding="`+cmp.Or(o.Encoding, cmp.Or(o.Charset, charset.UTF8).Name())+`"?>`...)
		if o.Indent {
			dst = append(dst, '\n')
		}
	}
	return w.write(dst, n)
}

// writer goes through a tree's entries in order, without recursion. The method plain takes the common cases by
// copying fixed-size blocks, and hands each other entry to the general methods.
type writer struct {
	tree *Tree
	// top is the node being written, end where it ends, and outside the parent of the first entry.
	top, end, outside int32
	scope             scope
	// bound is a prefix and namespace known to be in scope, which spares most names the search.
	bound ID

	detailed bool // some option below is set
	page     *charset.Encoding
	onNode   func(Node, diag.Span)
	starts   []int // where the open elements start, for onNode
	indent   bool
	depth    int
	// These entries are the latest node to which no white space may be added, because it holds text.
	inlineFrom, inlineUntil int32

	// out, if not nil, takes the text in pieces, until its first failure.
	out     io.Writer
	failure error
}

func (w *writer) write(dst []byte, n Node) []byte {
	if n.isFolded() || n.Kind() >= Attribute {
		return appendEscaped(dst, n.Text(), false, w.page)
	}
	w.tree, w.top = n.tree, n.index()
	entries := n.tree.entries
	i, end := w.top, n.end()
	outside := entries[i].parent(i)
	if entries[i].kind() == Document {
		if w.indent && holdsText(n) {
			w.inlineUntil = end
		}
		outside, i = i, i+1
	}
	return w.writeEntries(dst, i, end, outside)
}

func (w *writer) writeEntries(dst []byte, i, end, outside int32) []byte {
	entries := w.tree.entries
	w.outside, w.end = outside, end
	for open := outside; ; {
		if !w.detailed {
			dst, i, open = w.plain(dst, i, open)
		}
		if i == end && open == outside {
			return dst
		}
		dst = w.makeRoom(dst, i)
		switch {
		case open != outside && i == entries[open].end(open):
			dst, open = w.endElement(dst, open), entries[open].parent(open)
		case entries[i].kind() != Element:
			dst, i = w.other(dst, i), i+1
		default:
			element, hasChildren := i, false
			dst, i, hasChildren = w.startElement(dst, element)
			if hasChildren {
				open = element
			}
		}
	}
}

// plain writes for as long as it meets only end tags, and elements with a short name and no
// attributes. That is most of any message. It returns the next entry and the open element.
func (w *writer) plain(dst []byte, i, open int32) ([]byte, int32, int32) {
	entries := w.tree.entries
	at := len(dst)
	stop := w.end
	if open != w.outside {
		stop = entries[open].end(open)
	}
	// All of dst's capacity is written to directly, and at is its true length. A padded tag is copied whole,
	// and what follows overwrites the padding.
	for dst = dst[:cap(dst)]; ; {
		if i == stop {
			// The open element ends here.
			if open == w.outside {
				break
			}
			e := &entries[open]
			if len(e.name.Qualified) > longestPadded || at+paddedTag > len(dst) {
				break
			}
			*(*[paddedTag]byte)(dst[at : at+paddedTag]) = e.name.endTag
			at += len("</>") + len(e.name.Qualified)
			if w.scope.owner == open {
				w.undeclare(open)
			}
			open, stop = e.parent(open), w.end
			if open != w.outside {
				stop = entries[open].end(open)
			}
			continue
		}
		e := &entries[i]
		name := e.name
		isLeaf := !e.hasDescendants()
		size := int(max(e.extent, 0))
		length := len(name.Qualified)
		if e.kind() != Element || length > longestPadded || at+size+2*paddedTag+longestDeclaration > len(dst) || !isLeaf && entries[i+1].kind() >= Attribute {
			break
		}
		*(*[paddedTag]byte)(dst[at : at+paddedTag]) = name.startTag
		if name.binding != w.bound {
			// The name's namespace may need declaring. A leaf's declaration ends with it, and so is not kept in scope.
			if i == w.top || name.declaration == "" {
				break
			}
			if (w.scope.count > 0 || name.Space == "" || name.Space == XMLNamespace) && w.scope.binds(name.Prefix, name.Space) {
				w.bound = name.binding
			} else {
				at += copy(dst[at+length+1:], name.declaration)
				dst[at+length+1] = '>'
				if !isLeaf {
					w.bound = name.binding
					w.scope.push(name.Prefix, name.Space, i)
				}
			}
		}
		at, i = at+len("<>")+length, i+1
		switch {
		case !isLeaf:
			open, stop = i-1, e.end(i-1)
		case size == 0:
			// <a> becomes <a/>.
			dst[at-1] = '/'
			dst[at] = '>'
			at = at + 1
		case copyPlain(dst[at:at+size], e.value(), inElement):
			at += size
			*(*[paddedTag]byte)(dst[at : at+paddedTag]) = name.endTag
			at += len("</>") + length
		default:
			dst = appendEndTag(appendEscaped(dst[:at], e.value(), false, nil), name)
			dst, at = dst[:cap(dst)], len(dst)
		}
	}
	return dst[:at], i, open
}

// appendTagName writes a start tag as far as the end of its name.
func appendTagName(dst []byte, name *Name) []byte {
	if at := len(dst); len(name.Qualified) <= longestPadded && cap(dst)-at >= paddedTag {
		*(*[paddedTag]byte)(dst[at : at+paddedTag]) = name.startTag
		return dst[:at+len("<")+len(name.Qualified)]
	}
	return append(append(dst, '<'), name.Qualified...)
}

func appendEndTag(dst []byte, name *Name) []byte {
	if at := len(dst); len(name.Qualified) <= longestPadded && cap(dst)-at >= paddedTag {
		*(*[paddedTag]byte)(dst[at : at+paddedTag]) = name.endTag
		return dst[:at+len("</>")+len(name.Qualified)]
	}
	return append(append(append(dst, "</"...), name.Qualified...), '>')
}

// startElement writes a start tag, or a whole element that has no child entries, and returns the next entry.
func (w *writer) startElement(dst []byte, i int32) (out []byte, next int32, hasChildren bool) {
	entries := w.tree.entries
	e := &entries[i]
	if w.detailed {
		dst = w.beginDetailed(dst, i)
	}
	dst = appendTagName(dst, e.name)
	// Declarations come first: the element's own, then those that it inherits if it is written without its ancestors,
	// then whatever its name still lacks.
	for next = i + 1; next < e.end(i) && entries[next].kind() >= Attribute; next++ {
		if d := &entries[next]; d.kind() == Namespace {
			dst = w.declare(dst, i, d)
		}
	}
	if i == w.top && (Node{w.tree, i << 1}).isInner() {
		for _, d := range (Node{w.tree, i << 1}).inherited() {
			dst = w.declare(dst, i, d.entry())
		}
	}
	if name := e.name; name.binding != w.bound {
		w.bound = name.binding
		if !w.scope.binds(name.Prefix, name.Space) {
			w.scope.push(name.Prefix, name.Space, i)
			if name.declaration == "" || w.page != nil {
				dst = appendDeclaration(dst, name.Prefix, name.Space, w.page)
			} else {
				dst = append(dst, name.declaration...)
			}
		}
	}
	for a := i + 1; a < next; a++ {
		if entries[a].kind() == Attribute {
			dst = w.attribute(dst, i, a)
		}
	}
	switch {
	case next < e.end(i):
		w.depth++
		return append(dst, '>'), next, true
	case !e.hasValue():
		dst = append(dst, "/>"...)
	default:
		dst = appendEndTag(appendEscaped(append(dst, '>'), e.value(), false, w.page), e.name)
	}
	w.leave(i, len(dst))
	return dst, next, false
}

func (w *writer) endElement(dst []byte, i int32) []byte {
	e := &w.tree.entries[i]
	w.depth--
	if w.indent && (i < w.inlineFrom || i >= w.inlineUntil) {
		dst = w.newLine(dst)
	}
	dst = appendEndTag(dst, e.name)
	w.leave(i, len(dst))
	return dst
}

func (w *writer) leave(i int32, end int) {
	if w.scope.owner == i {
		w.undeclare(i)
	}
	if w.onNode != nil {
		start := w.starts[len(w.starts)-1]
		w.starts = w.starts[:len(w.starts)-1]
		w.onNode(Node{w.tree, i << 1}, diag.Span{Start: start, End: end})
	}
}

// undeclare drops an element's declarations. The name of its parent is certainly in scope after that.
func (w *writer) undeclare(element int32) {
	w.scope.leave(element)
	if parent := w.tree.parentOf(element); parent != w.outside {
		w.bound = w.tree.entries[parent].name.binding
	} else {
		w.bound = ID{}
	}
}

// declare writes a declaration, unless it changes nothing or contradicts the element's own name.
func (w *writer) declare(dst []byte, element int32, d *entry) []byte {
	prefix, name := d.name.Local, w.tree.entries[element].name
	if prefix == name.Prefix && d.value() != name.Space || d.value() == "" && prefix != "" || d.value() == XMLNamespace || w.scope.binds(prefix, d.value()) {
		return dst
	}
	return w.bind(dst, element, prefix, d.value())
}

func (w *writer) bind(dst []byte, element int32, prefix, uri string) []byte {
	w.scope.push(prefix, uri, element)
	w.bound = ID{}
	return appendDeclaration(dst, prefix, uri, w.page)
}

func (w *writer) attribute(dst []byte, element, i int32) []byte {
	a := &w.tree.entries[i]
	prefix := ""
	if a.name.Space != "" {
		prefix = w.attributePrefix(element, i)
		if !w.scope.binds(prefix, a.name.Space) {
			dst = w.bind(dst, element, prefix, a.name.Space)
		}
	}
	dst = append(dst, ' ')
	start := len(dst)
	if prefix != "" {
		dst = append(append(dst, prefix...), ':')
	}
	dst = appendValue(append(dst, a.name.Local...), a.value(), w.page)
	if w.onNode != nil {
		w.onNode(Node{w.tree, i << 1}, diag.Span{Start: start, End: len(dst)})
	}
	return dst
}

// attributePrefix keeps an attribute's own prefix, unless it has none or the element uses it otherwise.
func (w *writer) attributePrefix(element, i int32) string {
	name := w.tree.entries[i].name
	if name.Space == XMLNamespace {
		return "xml"
	}
	if name.Prefix == "" || name.Prefix == "xml" || name.Prefix == "xmlns" {
		return w.scope.prefixFor(name.Space)
	}
	d := w.scope.find(name.Prefix)
	if d == nil || d.uri == name.Space {
		return name.Prefix
	}
	// An earlier attribute in a namespace may have been given this prefix in place of its own.
	mayUse := func(e entry) bool { return e.kind() == Attribute && e.name.Space == d.uri }
	if d.owner == element || w.tree.entries[element].name.Prefix == name.Prefix || slices.ContainsFunc(w.tree.entries[element:i], mayUse) {
		return w.scope.prefixFor(name.Space)
	}
	return name.Prefix
}

// other writes text, a comment or an instruction.
func (w *writer) other(dst []byte, i int32) []byte {
	e := &w.tree.entries[i]
	if w.indent {
		dst = w.breakBefore(dst, i)
	}
	start := len(dst)
	switch {
	case e.kind() == Comment:
		dst = append(append(append(dst, "<!--"...), e.value()...), "-->"...)
	case e.kind() == Instruction:
		dst = append(append(dst, "<?"...), e.name.Local...)
		if e.hasValue() {
			dst = append(append(dst, ' '), e.value()...)
		}
		dst = append(dst, "?>"...)
	case e.flags()&Unescaped != 0:
		dst = append(dst, e.value()...)
	case e.flags()&CDATA != 0:
		dst = appendCDATA(dst, e.value(), w.page)
	default:
		dst = appendEscaped(dst, e.value(), false, w.page)
	}
	if w.onNode != nil {
		w.onNode(Node{w.tree, i << 1}, diag.Span{Start: start, End: len(dst)})
	}
	return dst
}

func (w *writer) beginDetailed(dst []byte, i int32) []byte {
	if w.indent {
		dst = w.breakBefore(dst, i)
		if n := (Node{w.tree, i << 1}); i >= w.inlineUntil && (holdsText(n) || n.PreservesSpace()) {
			w.inlineFrom, w.inlineUntil = i, n.end()
		}
	}
	if w.onNode != nil {
		w.starts = append(w.starts, len(dst))
	}
	return dst
}

func (w *writer) breakBefore(dst []byte, i int32) []byte {
	if i < w.inlineUntil || w.depth == 0 && i <= w.top+1 {
		return dst
	}
	return w.newLine(dst)
}

func (w *writer) newLine(dst []byte) []byte {
	dst = append(dst, '\n')
	for range w.depth {
		dst = append(dst, "  "...)
	}
	return dst
}

func holdsText(n Node) bool {
	for child := n.FirstChild(); child.Valid(); child = child.NextSibling() {
		if child.Kind() == Text {
			return true
		}
	}
	return false
}

// PreservesSpace reports whether an element itself says xml:space="preserve".
func (n Node) PreservesSpace() bool {
	space := n.Attr(XMLNamespace, "space")
	return space.Valid() && space.Text() == "preserve"
}
