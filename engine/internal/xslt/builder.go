package xslt

import (
	"fmt"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// nodeBytes is about what a node of a result costs, apart from its text.
const nodeBytes = 64

// builder is the part of a Runner that makes trees.
type builder struct {
	tree    *xmldoc.Tree
	nesting int
	loop    longLoop
	// fragments has a tree for each level of variables within variables, of which level are being built.
	fragments []*xmldoc.Tree
	level     int
	// mayHaveInvalidText is set once an extension function may have returned a character that XML forbids.
	mayHaveInvalidText bool
	// unescapedAt is the site that last disabled escaping, or -1.
	unescapedAt int
	// copied is the innermost xsl:copy's element, and original what it copies.
	original, copied xmldoc.Node
	bindings         []xpath.Binding
	names            map[spelling]*xmldoc.Name
}

type spelling struct{ space, qualified string }

// admit pays for a node and its text, and checks the text if there is cause to.
func (r *Runner) admit(size int, text string) {
	r.Charge(size + len(text))
	if r.mayHaveInvalidText {
		r.checkCharacters(text)
	}
}

func (r *Runner) checkCharacters(text string) {
	if at := xmldoc.InvalidAt(text); at >= 0 && r.level == 0 && r.sheet.output.Method != "text" {
		character, _ := utf8.DecodeRuneInString(text[at:])
		r.Fail(diag.Errorf("map-output", "the map writes the character %s, which XML does not allow", diag.Value(fmt.Sprintf("%U", character))).
			Hintf(`it comes from a script or extension function; remove it there, or use <xsl:output method="text"/>`))
	}
}

func (r *Runner) text(text string) { r.flaggedText(text, 0) }

func (r *Runner) flaggedText(text string, flags xmldoc.Flags) {
	r.admit(0, text)
	if flags != 0 {
		r.Charge(2 * nodeBytes) // it divides the text around it
	}
	r.tree.FlaggedText(text, flags)
}

func (r *Runner) checkNesting(depth int) {
	if r.nesting+depth > xmldoc.MaxDepth {
		r.Fail(diag.Errorf("map-depth-limit", "the map nests elements more than %d deep", xmldoc.MaxDepth).
			Hintf("a template that writes an element probably applies itself without end"))
	}
}

func (r *Runner) open(name *xmldoc.Name) {
	r.Charge(nodeBytes + 2*len(name.Qualified))
	r.checkNesting(1)
	r.nesting++
	r.tree.Open(name)
}

func (r *Runner) close() {
	r.nesting--
	r.tree.Close()
}

// checkStartTag fails unless the open element can still take attributes.
func (r *Runner) checkStartTag(name *xmldoc.Name) {
	switch owner := r.tree.Current(); {
	case r.nesting == 0:
		r.Fail(diag.Errorf("map-output", "the attribute %s has no element to belong to", diag.Value(name.Qualified)).
			Hintf("write it inside an element, or take only its text with xsl:value-of"))
	case r.tree.HasContent():
		r.Fail(diag.Errorf("map-output", "the attribute %s comes after the content of %s", diag.Value(name.Qualified), diag.Value(owner.Name().Qualified)).
			Hintf("write an element's attributes before its text and children"))
	}
}

func (r *Runner) attribute(name *xmldoc.Name, value string) {
	r.checkStartTag(name)
	r.admit(nodeBytes+len(name.Qualified), value)
	// Each attribute is compared with those before it.
	r.Spend((r.tree.Attribute(name, value).Order() - r.tree.Current().Order()) / 8)
}

// declare adds a namespace to the open element, unless it is in scope or the element's name contradicts it.
func (r *Runner) declare(prefix *xmldoc.Name, space string) {
	owner := r.tree.Current()
	if owner.Name().Prefix == prefix.Local && owner.Name().Space != space {
		return
	}
	if inherited, ok := owner.Parent().LookupPrefix(prefix.Local); !ok || inherited != space {
		r.Charge(nodeBytes + len(space))
		r.Spend((r.tree.Declare(prefix, space).Order() - owner.Order()) / 8)
	}
}

// fragment runs body into a result tree fragment. One of plain text leaves nothing in the tree.
func (r *Runner) fragment(body instruction, n xmldoc.Node) xpath.Value {
	outer, nesting := r.tree, r.nesting
	tree := r.fragmentTree()
	mark := tree.Mark()
	document := tree.OpenDocument()
	r.tree = tree
	r.nesting = 0
	r.level++
	body(r, n)
	r.tree = outer
	r.nesting = nesting
	r.level--
	tree.Close()
	first := document.FirstChild()
	isPlainText := !first.Valid() || first.Kind() == xmldoc.Text && first.Flags()&xmldoc.Unescaped == 0 && !first.NextSibling().Valid()
	if isPlainText {
		text := document.Text()
		tree.Rewind(mark)
		return xpath.Value{Type: xpath.Fragment, Text: text}
	}
	return xpath.Value{Type: xpath.Fragment, Nodes: r.Single(document)}
}

// fragmentTree returns the tree for a fragment that starts now. A fragment inside another needs a tree of its own, since
// a tree is built in order.
func (r *Runner) fragmentTree() *xmldoc.Tree {
	if r.level == len(r.fragments) {
		r.fragments = append(r.fragments, new(xmldoc.Tree))
	}
	return r.fragments[r.level]
}

// asNodes returns a node-set as it is, a fragment as its document, and anything else as a document of text.
func (r *Runner) asNodes(value *xpath.Value) []xmldoc.Node {
	if value.Type == xpath.NodeSet || len(value.Nodes) > 0 {
		return value.Nodes
	}
	r.Charge(2 * nodeBytes)
	tree := r.fragmentTree()
	document := tree.OpenDocument()
	tree.Text(value.AsString(&r.Context))
	tree.Close()
	return r.Single(document)
}

// nameOf makes a valid name at run time.
func (r *Runner) nameOf(s spelling) *xmldoc.Name {
	if name := r.names[s]; name != nil {
		return name
	}
	r.Spend(50)
	r.admit(8*nodeBytes+4*len(s.qualified), s.space)
	name := s.name()
	return remember(r.names, spelling{name.Space, name.Qualified}, name)
}

// walk calls enter for each node inside root in document order, and leave, if not nil, after each element.
func walk(root xmldoc.Node, enter, leave func(n xmldoc.Node)) {
	for n := root.FirstChild(); n.Valid(); {
		enter(n)
		next := n.FirstChild()
		for ; !next.Valid() && n != root; n = n.Parent() {
			if leave != nil && n.Kind() == xmldoc.Element {
				leave(n)
			}
			next = n.NextSibling()
		}
		n = next
	}
}

// openCopy opens an element with the name, declarations and attributes of another.
func openCopy(tree *xmldoc.Tree, n xmldoc.Node) {
	tree.Open(n.Name()).SetSpan(n.Span().Start, n.Span().End)
	for declaration := range n.Declarations() {
		tree.Copy(declaration)
	}
	for attribute := range n.Attributes() {
		tree.Copy(attribute)
	}
}
