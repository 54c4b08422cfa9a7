package xmledit

import (
	"maps"
	"slices"
	"strings"

	"github.com/beevik/etree"
)

// Build puts new XML among the element's children: before one of them or, if that is nil, last.
// Its prefixes are those in scope there, or its own. Of its content, only elements and text without siblings are taken.
func (e *Element) Build(fragment *etree.Element, before *Element) *Element {
	style := e.File.style
	built := &Element{File: e.File, Prefix: fragment.Space, Local: fragment.Tag, tagEnd: style.emptyTagEnd}
	for _, a := range fragment.Attr {
		built.Set(a.FullKey(), a.Value)
	}
	e.attach(built, before)
	built.Space, _ = built.SpaceOf(built.Prefix)
	for _, child := range fragment.ChildElements() {
		built.Build(child, nil)
	}
	if text := fragment.Text(); text != "" && len(built.Children) == 0 {
		built.SetText(text)
	}
	return built
}

// SetText replaces all that is inside the element with a text.
func (e *Element) SetText(text string) {
	e.open()
	e.Children = nil
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = e.File.escape(strings.TrimSuffix(line, "\r"), 0)
	}
	e.tail = strings.Join(lines, e.File.style.lineEnd)
	e.File.isEdited = true
}

// Remove takes the element out of its parent, with the line that it stood on. Comments and text before it stay.
func (e *Element) Remove() {
	parent := e.Parent
	at := slices.Index(parent.Children, e)
	parent.Children = slices.Delete(parent.Children, at, at+1)
	kept := strings.TrimRight(e.lead, " \t")
	kept = strings.TrimSuffix(strings.TrimSuffix(kept, "\n"), "\r")
	following := &parent.tail
	if at < len(parent.Children) {
		following = &parent.Children[at].lead
	}
	if rest := strings.TrimLeft(*following, " \t"); strings.IndexAny(rest, "\r\n") == 0 {
		// The spaces at the end of its line go too.
		*following = rest
	}
	*following = kept + *following
	e.Parent = nil
	e.File.isEdited = true
}

// Move puts an element of the same file among this one's children: before one of them or, if that is nil, last.
// The comments on the lines above it go with it.
func (e *Element) Move(moved, before *Element) {
	if moved == before {
		return
	}
	scope, indent := moved.scope(), moved.indent()
	comments := moved.takeComments()
	moved.Remove()
	e.attach(moved, before)
	moved.settle(scope, indent)
	if comments != "" {
		moved.lead += reindent(comments, indent, moved.indent()) + e.File.style.breakTo(moved.indent())
	}
}

// takeComments cuts from the element's lead the comments that stand on lines of their own.
// One on the line of the tag before is about that tag.
func (e *Element) takeComments() string {
	lineEnd := strings.IndexAny(e.lead, "\r\n")
	if lineEnd < 0 || strings.Count(e.lead[:lineEnd], "<!--") != strings.Count(e.lead[:lineEnd], "-->") {
		return ""
	}
	comments := strings.Trim(e.lead[lineEnd:], whiteSpace)
	if !strings.HasPrefix(comments, "<!--") || !strings.HasSuffix(comments, "-->") {
		return ""
	}
	e.lead = e.lead[:lineEnd]
	return comments
}

// Copy puts a copy of an element, which may be another file's, among this one's children.
func (e *Element) Copy(original, before *Element) *Element {
	copied := original.clone(e.File)
	e.attach(copied, before)
	copied.settle(original.scope(), original.indent())
	return copied
}

func (e *Element) clone(into *File) *Element {
	copied := *e
	copied.File = into
	copied.attributes = slices.Clone(e.attributes)
	if into != e.File {
		for i := range copied.attributes {
			a := &copied.attributes[i]
			a.written = into.escape(a.value, rune(a.quote()))
		}
		copied.lead = strings.ReplaceAll(e.lead, e.File.style.lineEnd, into.style.lineEnd)
		copied.tail = strings.ReplaceAll(e.tail, e.File.style.lineEnd, into.style.lineEnd)
	}
	copied.Children = make([]*Element, len(e.Children))
	for i, child := range e.Children {
		copied.Children[i] = child.clone(into)
		copied.Children[i].Parent = &copied
	}
	return &copied
}

// settle fits an element to its new place, given the prefixes and the indent that it had at the old one.
// Any prefix may be used in a value, as XSD's are, so it declares each one that has lost its meaning and that it mentions.
func (e *Element) settle(scope map[string]string, indent string) {
	for _, prefix := range slices.Sorted(maps.Keys(scope)) {
		if space, isDeclared := e.SpaceOf(prefix); (!isDeclared || space != scope[prefix]) && e.mentions(prefix) {
			e.Declare(prefix, scope[prefix])
		}
	}
	now := e.indent()
	for inner := range e.All() {
		if inner != e {
			inner.lead = reindentMarkup(inner.lead, indent, now)
		}
		if len(inner.Children) > 0 || strings.Trim(inner.tail, whiteSpace) == "" {
			inner.tail = reindentMarkup(inner.tail, indent, now)
		}
		for i := range inner.attributes {
			inner.attributes[i].opening = reindent(inner.attributes[i].opening, indent, now)
		}
	}
}

func (e *Element) mentions(prefix string) bool {
	isUse := func(a attribute) bool {
		return strings.HasPrefix(a.name, prefix+":") || strings.Contains(a.value, prefix+":")
	}
	for inner := range e.All() {
		if prefix == "" || inner.Prefix == prefix || slices.ContainsFunc(inner.attributes, isUse) {
			return true
		}
	}
	return false
}

// attach makes an element a child, on a line of its own if its siblings have theirs.
func (e *Element) attach(child, before *Element) {
	style := e.File.style
	e.open()
	at := len(e.Children)
	if before != nil {
		at = slices.Index(e.Children, before)
	}
	switch {
	case len(e.Children) > 0:
		neighbour := e.Children[min(at, len(e.Children)-1)]
		child.lead = ""
		if hasLineBreak(neighbour.lead) {
			child.lead = style.breakTo(neighbour.indent())
		}
	case hasLineBreak(e.lead) || e.Parent == nil:
		child.lead = style.breakTo(e.indent() + style.indent)
		e.tail = strings.TrimRight(e.tail, whiteSpace) + style.breakTo(e.indent())
	default:
		child.lead = ""
	}
	// A comment at the end of the line before is about what stands on that line.
	following := &e.tail
	if before != nil {
		following = &before.lead
	}
	if end := strings.IndexAny(*following, "\r\n"); end > 0 && strings.HasSuffix((*following)[:end], "-->") {
		child.lead = (*following)[:end] + child.lead
		*following = (*following)[end:]
	}
	child.Parent = e
	e.Children = slices.Insert(e.Children, at, child)
	e.File.isEdited = true
}

// open gives an element that is one tag an end tag.
func (e *Element) open() {
	if e.endTag == "" {
		e.tagEnd = ">"
		e.endTag = "</" + e.Name() + ">"
	}
}

// Next returns the element's next sibling, or nil.
func (e *Element) Next() *Element {
	siblings := e.Parent.Children
	if at := slices.Index(siblings, e) + 1; at < len(siblings) {
		return siblings[at]
	}
	return nil
}

// First returns the element's first child, or nil.
func (e *Element) First() *Element {
	if e == nil || len(e.Children) == 0 {
		return nil
	}
	return e.Children[0]
}
