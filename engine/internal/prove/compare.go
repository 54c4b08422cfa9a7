package prove

import (
	"fmt"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Difference is one place where two outputs are not the same.
type Difference struct {
	// Path is that of a node, such as /Invoice/Line[2]/@id. It is / for an output that is text.
	Path string
	// Ours and Theirs are the node's value on each side, or nil where there is no such node.
	Ours, Theirs *string
}

// mostDifferences keeps a report short. The first is usually the cause of the rest.
const mostDifferences = 10

// comparison finds where two outputs differ as XML. Prefixes, the order of attributes, CDATA and the white space that
// only lays out elements do not count; names, namespaces, order, text, comments and instructions do.
type comparison struct {
	found []Difference
	// excuses, if set, is asked about each difference, which it may keep out of the list.
	excuses func(Difference) bool
}

func (c *comparison) differs(ours, theirs xmldoc.Node, ourValue, theirValue string) {
	if len(c.found) >= mostDifferences {
		return
	}
	var d Difference
	if theirs.Valid() {
		d.Path = pathOf(theirs)
		d.Theirs = new(strings.Clone(theirValue))
	}
	if ours.Valid() {
		d.Path = pathOf(ours)
		d.Ours = new(strings.Clone(ourValue))
	}
	if c.excuses == nil || !c.excuses(d) {
		c.found = append(c.found, d)
	}
}

// nodes compares two documents, or two nodes of one kind and local name.
func (c *comparison) nodes(ours, theirs xmldoc.Node) {
	if ours.Kind() != xmldoc.Document && ours.Name().Space != theirs.Name().Space {
		c.differs(ours, theirs, "xmlns="+ours.Name().Space, "xmlns="+theirs.Name().Space)
		return
	}
	isRecord := ours.Kind() <= xmldoc.Element && (hasMarkup(ours) || hasMarkup(theirs))
	if ours.Kind() == xmldoc.Element {
		c.attributes(ours, theirs)
	}
	if isRecord {
		c.content(contentOf(ours), contentOf(theirs))
	} else if ours.Text() != theirs.Text() {
		c.differs(ours, theirs, ours.Text(), theirs.Text())
	}
}

func hasMarkup(n xmldoc.Node) bool {
	for child := n.FirstChild(); child.Valid(); child = child.NextSibling() {
		if child.Kind() != xmldoc.Text {
			return true
		}
	}
	return false
}

func (c *comparison) attributes(ours, theirs xmldoc.Node) {
	for our := range ours.Attributes() {
		their := theirs.Attr(our.Name().Space, our.Name().Local)
		switch {
		case !their.Valid():
			c.differs(our, their, our.Text(), "")
		case valueOf(our) != valueOf(their):
			c.differs(our, their, valueOf(our), valueOf(their))
		}
	}
	for their := range theirs.Attributes() {
		if !ours.Attr(their.Name().Space, their.Name().Local).Valid() {
			c.differs(xmldoc.Node{}, their, "", their.Text())
		}
	}
}

// valueOf returns an attribute's value. That of xsi:type is a name, whose prefix gives way to its namespace.
func valueOf(attribute xmldoc.Node) string {
	if name := attribute.Name(); name.Space != xmldoc.InstanceNamespace || name.Local != "type" {
		return attribute.Text()
	}
	prefix, local, hasPrefix := strings.Cut(attribute.Text(), ":")
	if !hasPrefix {
		prefix, local = "", prefix
	}
	if space, isDeclared := attribute.Parent().LookupPrefix(prefix); isDeclared {
		return "{" + space + "}" + local
	}
	return attribute.Text()
}

// child is a node inside an element. Text that is written in pieces, as around CDATA, is one child.
type child struct {
	xmldoc.Node
	text string
}

func contentOf(parent xmldoc.Node) (children []child) {
	for n := parent.FirstChild(); n.Valid(); n = n.NextSibling() {
		last := len(children) - 1
		switch {
		case n.Kind() != xmldoc.Text:
			children = append(children, child{Node: n})
		case last >= 0 && children[last].Kind() == xmldoc.Text:
			children[last].text += n.Text()
		default:
			children = append(children, child{n, n.Text()})
		}
	}
	// Among words, or where there is no element to lay out, only white space with a line end can be indentation.
	hasWords := slices.ContainsFunc(children, func(c child) bool { return !xmldoc.IsBlank(c.text) })
	holdsText := parent.Kind() == xmldoc.Element && (hasWords || !parent.FirstElement().Valid())
	return slices.DeleteFunc(children, func(c child) bool {
		return c.Kind() == xmldoc.Text && xmldoc.IsBlank(c.text) && (!holdsText || strings.Contains(c.text, "\n"))
	})
}

func (a child) isLike(b child) bool { return a.Kind() == b.Kind() && a.Name().Local == b.Name().Local }

// content pairs children in order. Where two are unlike, the one whose like comes later on the other side waits for it.
func (c *comparison) content(ours, theirs []child) {
	for len(ours)+len(theirs) > 0 && len(c.found) < mostDifferences {
		switch {
		case len(ours) > 0 && len(theirs) > 0 && ours[0].isLike(theirs[0]):
			if ours[0].Kind() != xmldoc.Text {
				c.nodes(ours[0].Node, theirs[0].Node)
			} else if ours[0].text != theirs[0].text {
				c.differs(ours[0].Node, theirs[0].Node, ours[0].text, theirs[0].text)
			}
			ours = ours[1:]
			theirs = theirs[1:]
		case len(ours) > 0 && !slices.ContainsFunc(theirs, ours[0].isLike):
			c.differs(ours[0].Node, xmldoc.Node{}, ours[0].Text(), "")
			ours = ours[1:]
		default:
			c.differs(xmldoc.Node{}, theirs[0].Node, "", theirs[0].Text())
			theirs = theirs[1:]
		}
	}
}

func pathOf(n xmldoc.Node) string {
	step := n.Name().Local
	switch n.Kind() {
	case xmldoc.Document:
		return "/"
	case xmldoc.Attribute:
		step = "@" + step
	case xmldoc.Text:
		step = "text()"
	case xmldoc.Comment:
		step = "comment()"
	case xmldoc.Instruction:
		step = "processing-instruction(" + step + ")"
	}
	position := 1
	for sibling := n.Parent().FirstChild(); n.Kind() != xmldoc.Attribute && sibling.Valid() && sibling != n; sibling = sibling.NextSibling() {
		if (child{Node: sibling}).isLike(child{Node: n}) && n.Kind() != xmldoc.Text {
			position++
		}
	}
	if position > 1 {
		step += fmt.Sprintf("[%d]", position)
	}
	return strings.TrimSuffix(pathOf(n.Parent()), "/") + "/" + step
}
