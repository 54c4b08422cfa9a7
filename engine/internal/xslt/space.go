package xslt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// spaceRule is one name test of xsl:strip-space or xsl:preserve-space.
type spaceRule struct {
	name                    *xmldoc.Name
	precedence, specificity int // specificity is 0 for *, 1 for prefix:* and 2 for a name
	strips                  bool
}

func (c *compiler) declareSpaces(d declaration) {
	for test := range strings.FieldsSeq(d.AttrText("elements")) {
		rule := spaceRule{precedence: d.precedence, strips: d.is("strip-space")}
		var err error
		if prefix, anyLocal := strings.CutSuffix(test, ":*"); anyLocal {
			rule.specificity = 1
			rule.name, err = expand(d.Node, prefix+":any")
		} else if test != "*" {
			rule.specificity = 2
			rule.name, err = expand(d.Node, test)
		}
		c.reportAttr(d.element, d.attr("elements"), err)
		c.spaces = append(c.spaces, rule)
	}
	slices.SortStableFunc(c.spaces, func(a, b spaceRule) int { return cmp.Or(a.precedence-b.precedence, a.specificity-b.specificity) })
}

func (s *Stylesheet) stripsInside(parent xmldoc.Node) bool {
	name := parent.Name()
	for _, rule := range slices.Backward(s.spaces) {
		if rule.specificity == 0 || rule.name.ID == name.ID || rule.specificity == 1 && rule.name.Space == name.Space {
			return rule.strips && !preservesSpace(parent)
		}
	}
	return false
}

func preservesSpace(n xmldoc.Node) bool {
	for ; n.Valid(); n = n.Parent() {
		if space := n.Attr(xmldoc.XMLNamespace, "space"); space.Valid() {
			return space.Text() == "preserve"
		}
	}
	return false
}

func (s *Stylesheet) strips(n xmldoc.Node) bool {
	return n.Kind() == xmldoc.Text && xmldoc.IsBlank(n.Text()) && s.stripsInside(n.Parent())
}

// stripsAny spares a document without indentation its copy.
func (s *Stylesheet) stripsAny(document xmldoc.Node) (found bool) {
	if s.spaces != nil {
		walk(document, func(n xmldoc.Node) { found = found || s.strips(n) }, nil)
	}
	return found
}

// strip copies a document to a tree, without the white space that the stylesheet strips.
func (s *Stylesheet) strip(document xmldoc.Node, tree *xmldoc.Tree) xmldoc.Node {
	stripped := tree.OpenDocument()
	walk(document, func(n xmldoc.Node) {
		switch {
		case n.Kind() == xmldoc.Element:
			openCopy(tree, n)
		case !s.strips(n):
			tree.Copy(n)
		}
	}, func(xmldoc.Node) { tree.Close() })
	tree.Close()
	return stripped
}
