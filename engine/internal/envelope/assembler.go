package envelope

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// Assembler writes the envelopes around a batch of messages. It is immutable.
type Assembler struct {
	// Documents are the empty envelopes, outermost first.
	Documents []xmldoc.Node
	// containers holds, for each envelope, how many elements start before its body element.
	containers []int
}

// NewAssembler builds an empty instance of each envelope, outermost first.
func NewAssembler(envelopes []*schema.Schema) (*Assembler, error) {
	a := &Assembler{}
	for _, s := range envelopes {
		roots, err := envelopeRoots(s)
		if err != nil {
			return nil, err
		}
		b := builder{prefixes: map[string]string{"": "", xmldoc.XMLNamespace: "xml"}, promoted: map[xmldoc.Node]bool{}}
		document, err := b.build(roots[0])
		if err != nil {
			return nil, err
		}
		a.Documents = append(a.Documents, document)
		a.containers = append(a.containers, b.beforeContainer)
	}
	return a, nil
}

// builder copies a skeleton, leaving out the sample messages in its body element. It gives every
// namespace a prefix, because a default one would capture the messages that have none.
type builder struct {
	tree      xmldoc.Tree
	prefixes  map[string]string
	made      int
	container xmldoc.Node
	// promoted holds the promoted nodes and their ancestors.
	promoted                  map[xmldoc.Node]bool
	elements, beforeContainer int
}

func (b *builder) build(root *schema.Element) (xmldoc.Node, error) {
	body, err := compileBodyPath(root)
	if err != nil {
		return xmldoc.Node{}, err
	}
	var c xpath.Context
	skeleton := schema.Skeleton(&xmldoc.Tree{}, root, root.BodyXPath)
	containers, err := body.selectIn(&c, skeleton, nil)
	if err != nil || len(containers) == 0 {
		problem := diag.Errorf("body-not-found", "the body_xpath of envelope %s matches no element of its own schema", root.Name.Local).Hintf("%s", body.expr.ExplainEmpty(skeleton))
		problem.Location = root.Location
		return xmldoc.Node{}, problem
	}
	b.container = containers[0]
	for _, f := range compileFields(root) {
		for n, _ := f.expr.First(&c, skeleton); n.Valid(); n = n.Parent() {
			b.promoted[n] = true
		}
	}
	document := b.tree.OpenDocument()
	b.copy(skeleton.FirstElement())
	b.tree.Close()
	return document, nil
}

func (b *builder) copy(element xmldoc.Node) {
	if element == b.container {
		b.beforeContainer = b.elements
	}
	b.elements++
	b.tree.Open(b.prefixed(element.Name()))
	for attribute := range element.Attributes() {
		b.tree.Attribute(b.prefixed(attribute.Name()), attribute.Text())
	}
	if element != b.container && !element.FirstElement().Valid() {
		b.tree.Text(element.Text())
	}
	for child := range element.Elements() {
		if element != b.container || b.promoted[child] {
			b.copy(child)
		}
	}
	b.tree.Close()
}

func (b *builder) prefixed(name *xmldoc.Name) *xmldoc.Name {
	prefix, known := b.prefixes[name.Space]
	if !known {
		prefix = "ns" + strconv.Itoa(b.made)
		b.prefixes[name.Space] = prefix
		b.made++
	}
	return xmldoc.NewName(name.Space, prefix, name.Local)
}

// Wrap returns the text to write before and after the messages. It takes Documents, or copies of
// them in which only text differs. Each envelope is written whole, and cut before its body element's end tag.
func (a *Assembler) Wrap(documents []xmldoc.Node, encoding *charset.Encoding) (opening, closing []byte) {
	for i, document := range documents {
		container, _ := nthElement(document, a.containers[i]+1)
		var end int
		text := xmldoc.AppendWith(nil, document, xmldoc.WriteOptions{Charset: encoding, OnNode: func(n xmldoc.Node, span diag.Span) {
			if n == container {
				end = span.End
			}
		}})
		endTag := []byte("</" + container.Name().Qualified + ">")
		content, isEmpty := bytes.CutSuffix(text[:end], []byte("/>"))
		opening = append(opening, bytes.TrimSuffix(content, endTag)...)
		if isEmpty {
			opening = append(opening, '>')
		}
		closing = slices.Concat(endTag, text[end:], closing)
	}
	return opening, closing
}

// nthElement finds the element that comes a number of places after a node, or returns how many are left to go.
func nthElement(n xmldoc.Node, places int) (found xmldoc.Node, left int) {
	for child := n.FirstElement(); places > 0 && child.Valid(); child = child.NextElement() {
		found, places = nthElement(child, places-1)
		if found.Valid() {
			return found, 0
		}
	}
	if places == 0 {
		return n, 0
	}
	return xmldoc.Node{}, places
}
