package inspect

import (
	"slices"
	"sort"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Property is one value of a message's context. A sensitive one is masked.
type Property struct {
	// Name is what a filter calls the property.
	Name, Namespace, Value string
	// Origin is body, header, envelope, map, set or system.
	Origin string
	// Promoted values can be routed on; the others are only written.
	Promoted bool
}

// Kind is the type of a node.
type Kind uint8

// The kinds of node. A Field is an element with nothing in it but text, and a Record is any other element.
const (
	Record Kind = iota
	Field
	Attribute
	Namespace
	Text
	Comment
	Instruction
)

// Node is one node of a message. Its attributes follow it, and then its content.
type Node struct {
	Kind Kind
	// Name is as written, with any prefix.
	Name, Value string
	// Parent is -1 at the top. End is the index after the node's last descendant.
	Depth, Parent, End int
	// Source is the node's place in the input. Only the disassembler's stage has it, and a port's header or trailer in its output.
	Source Span

	node xmldoc.Node
}

// Message is a message with all that is known about it.
type Message struct {
	Row
	// Nodes are in document order, without the white space between elements. After a failure they are what was read.
	Nodes      []Node
	Properties []Property

	stage        *Stage
	declarations []*Declaration
	// spans are the places of the nodes in written.
	written  *Output
	spans    []Span
	document xmldoc.Node
	// firsts holds the answers of firstUnder.
	firsts map[pathFrom]int
	// found is the last answer of indexOf.
	found int
}

// binding is a namespace prefix, and the element that brought it into scope.
type binding struct {
	prefix, uri string
	owner       int
}

// builder unpacks tokens into a tree and the nodes that present it.
type builder struct {
	*Message
	tree  xmldoc.Tree
	open  int
	scope []binding
}

func (s *Stage) unpack(row int) *Message {
	r, store := s.record(row), &s.keeper(row).run.store
	b := &builder{Message: &Message{Row: s.Row(row), Properties: store.properties(r.context), stage: s}, open: -1}
	tokens := store.tokens(r.document)
	// Namespace declarations are added, in the worst case one for each child of the root.
	b.Nodes = make([]Node, 0, tokens.size+tokens.size/3)
	b.tree.Reserve(tokens.size)
	b.document = b.tree.OpenDocument()
	for t, ok := tokens.next(); ok; t, ok = tokens.next() {
		if tokens.withSpans && (s.Kind() == ReceiveKind || b.Role != "") {
			t.span = Span{Start: b.Source.Start + t.span.Start, End: b.Source.Start + t.span.End}
		} else {
			t.span = Span{}
		}
		if t.kind == openToken && tokens.isAtClose() {
			closing, _ := tokens.next()
			b.takeLeaf(&t, closing.value)
		} else {
			b.take(&t)
		}
	}
	b.tree.Close()
	return b.Message
}

// takeLeaf is take for an element that closes at once, as most do.
func (b *builder) takeLeaf(opening *token, text string) {
	b.add(Node{Kind: Field, Name: opening.name.Qualified, Source: opening.span, node: b.tree.Leaf(opening.name, text)})
	b.open = len(b.Nodes) - 1
	b.bind(opening.name.Prefix, opening.name.Space)
	b.close(text)
}

func (b *builder) close(text string) {
	closed := &b.Nodes[b.open]
	closed.Value = text
	closed.End = len(b.Nodes)
	for len(b.scope) > 0 && b.scope[len(b.scope)-1].owner == b.open {
		b.scope = b.scope[:len(b.scope)-1]
	}
	b.open = closed.Parent
}

func (b *builder) take(t *token) {
	switch t.kind {
	case openToken:
		b.add(Node{Kind: Field, Name: t.name.Qualified, Source: t.span, node: b.tree.Open(t.name)})
		b.open = len(b.Nodes) - 1
		b.bind(t.name.Prefix, t.name.Space)
	case closeToken:
		b.tree.Text(t.value)
		b.tree.Close()
		b.close(t.value)
	case attributeToken:
		if t.name.Prefix != "" && t.name.Prefix != "xml" {
			b.bind(t.name.Prefix, t.name.Space)
		}
		b.add(Node{Kind: Attribute, Name: t.name.Qualified, Value: t.value, Source: t.span, node: b.tree.Attribute(t.name, t.value)})
	case namespaceToken:
		b.tree.Declare(t.name, t.value)
		b.bind(t.name.Local, t.value)
	case textToken:
		b.tree.FlaggedText(t.value, t.flags)
		if strings.Trim(t.value, " \t\r\n") != "" {
			b.add(Node{Kind: Text, Value: t.value})
		}
	case commentToken:
		b.add(Node{Kind: Comment, Value: t.value, node: b.tree.Comment(t.value)})
	case instructionToken:
		b.add(Node{Kind: Instruction, Name: t.name.Local, Value: t.value, node: b.tree.Instruction(t.name, t.value)})
	}
}

func (b *builder) add(n Node) {
	n.Parent = b.open
	n.End = len(b.Nodes) + 1
	if b.open >= 0 {
		parent := &b.Nodes[b.open]
		n.Depth = parent.Depth + 1
		if n.Kind != Attribute && n.Kind != Namespace {
			parent.Kind = Record
		}
	}
	if !n.node.Valid() && len(b.Nodes) > 0 {
		// It keeps the nodes sorted by their order in the tree.
		n.node = b.Nodes[len(b.Nodes)-1].node
	}
	b.Nodes = append(b.Nodes, n)
}

// bind shows a namespace declaration wherever the written XML would have one.
func (b *builder) bind(prefix, uri string) {
	current := ""
	for _, outer := range slices.Backward(b.scope) {
		if outer.prefix == prefix {
			current = outer.uri
			break
		}
	}
	if current != uri {
		b.scope = append(b.scope, binding{prefix, uri, b.open})
		b.add(Node{Kind: Namespace, Name: strings.TrimSuffix("xmlns:"+prefix, ":"), Value: uri})
	}
}

// Type returns namespace#root, or "" if the message has no root element.
func (m *Message) Type() string {
	if root := m.document.FirstElement(); root.Valid() {
		return root.Name().MessageType()
	}
	return ""
}

// Body returns the message as the command line writes it: compact XML, or the text that its map wrote.
func (m *Message) Body() []byte {
	if m.Type() == "" {
		return []byte(m.document.Text())
	}
	return append(xmldoc.Append(nil, m.document), '\n')
}

// LocalName returns a node's name without its prefix.
func (n *Node) LocalName() string { return n.Name[strings.IndexByte(n.Name, ':')+1:] }

// Path returns the indexes of a node's ancestors, outermost first, and then its own.
func (m *Message) Path(node int) []int {
	var path []int
	for ; node >= 0; node = m.Nodes[node].Parent {
		path = append(path, node)
	}
	slices.Reverse(path)
	return path
}

// XPath returns a path that selects a node and its like, and needs no prefix.
func (m *Message) XPath(node int) string {
	var text strings.Builder
	for _, i := range m.Path(node) {
		n := &m.Nodes[i]
		text.WriteByte('/')
		if n.Kind == Attribute {
			text.WriteByte('@')
		}
		switch {
		case n.Parent < 0:
			text.WriteByte('*')
		case n.node.Name().Space == "":
			text.WriteString(n.Name)
		default:
			text.WriteString("*[local-name()='" + n.LocalName() + "']")
		}
	}
	return text.String()
}

// indexOf returns the place in Nodes of an element or attribute of the message's tree, or -1.
func (m *Message) indexOf(n xmldoc.Node) int {
	// Nodes are mostly asked for in order. Text and declarations repeat the node before them, and must not be taken for it.
	i := m.found + 1
	if i >= len(m.Nodes) || m.Nodes[i].node != n || m.Nodes[m.found].node == n {
		i = sort.Search(len(m.Nodes), func(i int) bool { return m.Nodes[i].node.Order() >= n.Order() })
	}
	if i == len(m.Nodes) || m.Nodes[i].node != n {
		return -1
	}
	m.found = i
	return i
}
