package dom

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Load appends a copy of a parsed node, or of a document's children, and returns the last node that it appended.
// Text that is only white space is dropped, unless the document or xml:space keeps it.
func (n *Node) Load(from xmldoc.Node) (loaded *Node) {
	open, at := n, from
	for {
		loaded = open.loadOne(at)
		if first := at.FirstChild(); first.Valid() {
			open, at = loaded, first
			continue
		}
		for at != from && !at.NextSibling().Valid() {
			at = at.Parent()
			loaded = open
			open = open.Parent
		}
		if at == from {
			return loaded
		}
		at = at.NextSibling()
	}
}

func (n *Node) loadOne(from xmldoc.Node) *Node {
	switch kind := from.Kind(); {
	case kind == xmldoc.Document:
		return n
	case kind == xmldoc.Comment:
		return n.Append(Comment, Name{}, from.Text())
	case kind == xmldoc.Instruction:
		return n.Append(Instruction, Name{Local: from.Name().Local}, from.Text())
	case kind == xmldoc.Text && from.Flags()&xmldoc.CDATA != 0:
		return n.Append(CDATA, Name{}, from.Text())
	case kind == xmldoc.Text && !xmldoc.IsBlank(from.Text()):
		return n.Append(Text, Name{}, from.Text())
	case kind == xmldoc.Text && (n.Owner.KeepsSpace || from.Parent().PreservesSpace()):
		return n.Append(Whitespace, Name{}, from.Text())
	case kind == xmldoc.Text:
		return nil
	case kind != xmldoc.Element:
		return n.loadAttribute(from)
	}
	element := n.Append(Element, nameOf(from), "")
	element.HasEndTag = from.FirstChild().Valid() || HasEndTag(from)
	written := slices.AppendSeq(slices.Collect(from.Declarations()), from.Attributes())
	slices.SortStableFunc(written, func(a, b xmldoc.Node) int { return a.Span().Start - b.Span().Start })
	for _, a := range written {
		attribute := n.loadAttribute(a)
		attribute.Parent = element
		element.Attributes = append(element.Attributes, attribute)
	}
	return element
}

func (n *Node) loadAttribute(from xmldoc.Node) *Node {
	if from.Kind() == xmldoc.Namespace {
		return n.New(Attribute, declarationName(from.Name().Local), from.Text())
	}
	return n.New(Attribute, nameOf(from), from.Text())
}

func declarationName(prefix string) Name { return NameOf(strings.TrimSuffix("xmlns:"+prefix, ":"), "") }

func nameOf(n xmldoc.Node) Name { return Name{n.Name().Prefix, n.Name().Local, n.Name().Space} }

// HasEndTag reports whether a parsed element with no content was read as two tags, by the room that it took.
func HasEndTag(element xmldoc.Node) bool {
	name := element.Name().Qualified
	startTagEnd := element.Span().Start + len("<") + len(name)
	for attribute := range element.Attributes() {
		startTagEnd = max(startTagEnd, attribute.Span().End)
	}
	for declaration := range element.Declarations() {
		startTagEnd = max(startTagEnd, declaration.Span().End)
	}
	return element.Span().End-startTagEnd == len("></>")+len(name)
}

// DeclarationOf returns the settings in a text's XML declaration as .NET writes them, or "".
func DeclarationOf(text string) string {
	if !xmldoc.HasDeclaration(text) {
		return ""
	}
	declaration, _, _ := strings.Cut(strings.TrimPrefix(text, "<?xml"), "?>")
	words := strings.FieldsFunc(declaration, func(r rune) bool { return strings.ContainsRune("=\"' \t\r\n", r) })
	var settings []string
	for i := 0; i+1 < len(words); i += 2 {
		settings = append(settings, words[i]+`="`+words[i+1]+`"`)
	}
	return strings.Join(settings, " ")
}

// A Snapshot is a copy that XPath can run on, and that never changes.
type Snapshot struct {
	Twins     map[*Node]xmldoc.Node
	Originals map[xmldoc.Node]*Node
	// Depth is that of its deepest node.
	Depth int
}

// Frozen returns the snapshot of the node's document, if that has one which is up to date and holds the node.
func (n *Node) Frozen() *Snapshot {
	if s := n.Owner.frozen; s != nil && s.Twins[n].Valid() {
		return s
	}
	return nil
}

// Freeze makes a snapshot of a node and all below it. A document keeps its own until it changes.
func (n *Node) Freeze() *Snapshot {
	s := &Snapshot{Twins: map[*Node]xmldoc.Node{}, Originals: map[xmldoc.Node]*Node{}}
	document := s.build(n)

	// The tree joins texts and moves nodes as it is built, so they are paired afterwards.
	next := document.FirstChild()
	n.Walk(func(at *Node) {
		switch {
		case at.Kind == Document || at.Kind == Fragment:
			s.pair(at, document)
		case at.Kind == Declaration || at.Kind == Attribute || at.IsText() && (at.Value == "" || !next.Valid() || next.Kind() != xmldoc.Text):
		case at.Kind == Element:
			s.pair(at, next)
			for _, a := range at.Attributes {
				s.pair(a, next.Attr(a.Space, a.Local))
			}
			next = next.FirstChild()
		default:
			s.pair(at, next)
			next = next.NextSibling()
		}
	}, func(at *Node) {
		if at.Kind == Element {
			next = s.Twins[at].NextSibling()
		}
	})
	if n.Kind == Document {
		n.frozen = s
	}
	return s
}

func (s *Snapshot) pair(original *Node, twin xmldoc.Node) {
	if twin.Valid() {
		s.Twins[original] = twin
		s.Originals[twin] = original
	}
}

func (s *Snapshot) build(n *Node) (document xmldoc.Node) {
	names := map[Name]*xmldoc.Name{}
	named := func(name Name) *xmldoc.Name {
		if name.Space == "" { // .NET drops a prefix that has no namespace
			name.Prefix = ""
		}
		if names[name] == nil {
			names[name] = xmldoc.NewName(name.Space, name.Prefix, name.Local)
		}
		return names[name]
	}
	tree, depth := new(xmldoc.Tree), 0
	document = tree.OpenDocument()
	n.Walk(func(at *Node) {
		switch at.Kind {
		case Element:
			depth++
			s.Depth = max(s.Depth, depth)
			element := tree.Open(named(at.writtenName()))
			if at.HasEndTag { // so that HasEndTag says the same of the copy
				element.SetSpan(0, len("<></>")+2*len(element.Name().Qualified))
			}
			for _, a := range at.Attributes {
				if a.Space == XMLNS {
					tree.Declare(named(Name{Local: a.declared()}), a.Value)
				} else {
					tree.Attribute(named(a.writtenName()), a.Value)
				}
			}
		case Text, Whitespace:
			tree.Text(at.Value)
		case CDATA:
			tree.FlaggedText(at.Value, xmldoc.CDATA)
		case Comment:
			tree.Comment(at.Value)
		case Instruction:
			tree.Instruction(named(at.Name), at.Value)
		}
	}, func(at *Node) {
		if at.Kind == Element {
			depth--
			tree.Close()
		}
	})
	tree.Close()
	return document
}
