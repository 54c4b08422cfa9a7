package btm

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/functoid"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// link is a line on the grid. Each end is a node or a shape; an end with neither is stale.
type link struct {
	element            xmldoc.Node
	id                 string
	page               int
	source, target     *node
	fromShape, toShape *shape
	// stale is why the source end leads nowhere. It is an error only if the link is used.
	stale *diag.Diagnostic
	// point is the link's index among the points of a map that is watched.
	point int
}

// shape is a functoid placed on a page.
type shape struct {
	element xmldoc.Node
	id      string
	page    int
	// kind is nil for a functoid that does not come with BizTalk.
	kind    *functoid.Functoid
	inputs  []input
	outputs []*link
	script  *script
	// height is the longest chain of functoids that ends here, or else unmeasured or beingMeasured.
	height int
	// point is the functoid's index among the points of a map that is watched.
	point int
}

// input is one parameter of a functoid: a link, or else a constant.
type input struct {
	element  xmldoc.Node
	link     *link
	constant string
}

// cut takes a link from its functoid. Using the link then reports why.
func (l *link) cut(why *diag.Diagnostic) {
	l.fromShape = nil
	l.stale = why
}

// from reports whether the link comes straight from a functoid with the role.
func (l *link) from(role functoid.Role) bool { return l.fromShape.is(role) }

func (l *link) isLogical() bool {
	return l.fromShape != nil && l.fromShape.kind != nil && l.fromShape.kind.Category == functoid.Logical
}

func (in input) shape() *shape {
	if in.link == nil {
		return nil
	}
	return in.link.fromShape
}

func (in input) node() *node {
	if in.link == nil {
		return nil
	}
	return in.link.source
}

// first returns the first input, or an empty constant if there is none.
func (s *shape) first() input {
	if len(s.inputs) == 0 {
		return input{}
	}
	return s.inputs[0]
}

func (s *shape) is(role functoid.Role) bool { return s != nil && s.kind != nil && s.kind.Role == role }

func (s *shape) name() string {
	if s.kind != nil {
		return s.kind.Name
	}
	if name := s.element.AttrText("Functoid-Name"); name != "" {
		return name
	}
	return "Functoid " + s.element.AttrText("Functoid-FID")
}

// String names the functoid in a message.
func (s *shape) String() string {
	if s.kind == nil {
		return s.name()
	}
	return "the " + s.name() + " functoid"
}
