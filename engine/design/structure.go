package design

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/debatch/debatch/engine/internal/xmledit"
)

// A structural edit changes the XML and the tree alike, so that further edits of the same change can use the nodes.

// defaultWidth is that of a new field in a positional record.
const defaultWidth = 1

// CanHold reports whether the node may have children.
func (n *Node) CanHold() bool { return !n.IsLeaf() && n.Kind != Any }

// Add makes a child at an index among the node's children. A name that is taken gets a number. A group needs none.
func (n *Node) Add(kind Kind, name string, index int) (*Node, error) {
	if kind == Attribute && n.IsGroup() {
		// XSD has no attributes in groups.
		return n.Parent.Add(kind, name, n.Index()+1)
	}
	if err := n.checkHolds(kind); err != nil {
		return nil, err
	}
	container, before := n.placeFor(kind == Attribute, index)
	var use *xmledit.Element
	switch kind {
	case Record:
		use = addXSD(container, before, "element", "name", n.freeName(name))
		addXSD(use, nil, "complexType")
	case Field:
		use = addXSD(container, before, "element", "name", n.freeName(name), "type", xmledit.Qualify(container.Prefix, "string"))
	case Attribute:
		use = addXSD(container, before, "attribute", "name", n.freeName(name), "type", xmledit.Qualify(container.Prefix, "string"))
	default:
		use = addXSD(container, before, string(kind))
	}
	child := n.newChild(use)
	if n.schema.IsFlat() {
		child.annotateAnew()
	}
	n.adopt(child, index)
	return child, nil
}

func (n *Node) checkHolds(kind Kind) error {
	isGroup := kind == Sequence || kind == Choice
	switch {
	case !n.CanHold():
		return fmt.Errorf("%s cannot have children; only a record or a group can", n.Name())
	case !isGroup && kind != Record && kind != Field && kind != Attribute && kind != Any:
		return fmt.Errorf("an xs:%s must be all that its record holds", kind)
	case n.Kind == Top && kind != Record && kind != Field:
		return errors.New("only a record or a field can be a root")
	case n.use.Is(xsd, "group") && n.declaration == n.use:
		return fmt.Errorf("the file that declares %s is missing", n.Name())
	case kind == Attribute:
		return nil
	case n.complexType.Child(xsd, "simpleContent") != nil:
		return fmt.Errorf("%s holds text, so it can have only attributes", n.Name())
	case n.complexType != nil && bodyOf(n.complexType).Is(xsd, "restriction") && n.schema.lookUp(bodyOf(n.complexType), "base") != nil:
		return fmt.Errorf("%s restricts the type %s, so it can hold only what that type does", n.Name(), bodyOf(n.complexType).Get("base"))
	case n.Kind == All && kind != Record && kind != Field:
		return errors.New("an xs:all holds only records and fields")
	case slices.ContainsFunc(n.Children(), func(child *Node) bool { return child.Kind == All }):
		return fmt.Errorf("the elements of %s may come in any order, so they must all be inside its <All>", n.Name())
	}
	return nil
}

// annotateAnew gives a new node of a flat file the annotations that Visual Studio would.
func (n *Node) annotateAnew() {
	info := ensureAnnotation(n.use, n.annotationName())
	switch {
	case n.IsLeaf():
		info.Set(Justification, "left")
	case n.Kind == Record:
		structure := delimited
		if n.Owner().IsPositional() {
			structure = positional
		}
		info.Set(Structure, structure)
		info.Set("preserve_delimiter_for_empty_data", "true")
		info.Set("suppress_trailing_delimiters", "false")
	}
	number := "1"
	if n.IsGroup() {
		number = "0"
	}
	info.Set(sequenceNumber, number)
}

// placeFor returns where in the XML a new child goes, to have some index among the node's children.
// It goes before the next child of its sort, wherever that is declared, or else last in the node's own type.
func (n *Node) placeFor(isAttribute bool, index int) (container, before *xmledit.Element) {
	var next *Node
	if at := slices.IndexFunc(n.Children()[index:], func(child *Node) bool { return child.isAttribute() == isAttribute }); at >= 0 {
		next = n.children[index+at]
	}
	switch {
	case n.Kind == Top && next != nil:
		return n.use, next.use
	case n.Kind == Top:
		return n.use, nil
	case isAttribute:
		body := n.ownBody()
		if next != nil && next.use.Parent == body {
			return body, next.use
		}
		return body, body.Child(xsd, "anyAttribute")
	case next != nil && next.use.Parent.Is(xsd, "sequence", "choice", "all"):
		return next.use.Parent, next.use
	case next != nil:
		return n.sequenceIn(next.use.Parent), next.use
	case n.IsGroup():
		return n.declaration, nil
	}
	return n.sequenceIn(n.ownBody()), nil
}

// ownBody returns bodyOf a record's type. A record that had no type gets one.
func (n *Node) ownBody() *xmledit.Element {
	if n.complexType == nil {
		n.complexType = addXSD(n.declaration, n.declaration.Child(xsd, identityConstraints...), "complexType")
	}
	return bodyOf(n.complexType)
}

var identityConstraints = []string{"unique", "key", "keyref"}

// sequenceIn returns the plain sequence of a type's body. If the body has another particle, a new sequence takes that in.
func (n *Node) sequenceIn(body *xmledit.Element) *xmledit.Element {
	particle := body.Child(xsd, compositors...)
	hasRow := slices.ContainsFunc(n.children, func(child *Node) bool { return child.use == particle })
	if particle != nil && !hasRow {
		return particle
	}
	sequence := addXSD(body, body.Child(xsd, append(compositors, "attribute", "attributeGroup", "anyAttribute")...), "sequence")
	if n.schema.IsFlat() {
		ensureAnnotation(sequence, groupInfo).Set(sequenceNumber, "0")
	}
	if particle != nil {
		sequence.Move(particle, nil)
	}
	return sequence
}

// adopt makes a node, whose XML is in place, one of the children.
func (n *Node) adopt(child *Node, index int) {
	child.Parent = n
	n.children = slices.Insert(n.Children(), index, child)
	if n.Kind == Top {
		return
	}
	if n.holder().IsPositional() {
		child.giveWidths()
	}
	n.reshape(definitionAround(child.use))
}

// reshape notes that the node's children have changed, in the definition that declares them.
func (n *Node) reshape(definition *xmledit.Element) {
	record := n.holder()
	if !slices.Contains(n.schema.reshaped, reshaping{record, definition}) {
		n.schema.reshaped = append(n.schema.reshaped, reshaping{record, definition})
	}
}

// reshaping is a record whose content has changed, and the type or group in which it has.
type reshaping struct {
	record     *Node
	definition *xmledit.Element
}

// giveWidths gives a width to each field in or below the node that has none, as a positional record demands.
func (n *Node) giveWidths() {
	if n.IsLeaf() && n.annotated(Length) == "" {
		n.annotate(Offset, strconv.Itoa(n.number(Offset)))
		n.annotate(Length, strconv.Itoa(defaultWidth))
	}
	if n.IsRecursive() {
		return
	}
	for _, child := range n.Children() {
		child.giveWidths()
	}
}

func (n *Node) leaveParent() {
	at := n.Index()
	n.Parent.children = slices.Delete(n.Parent.children, at, at+1)
	if n.Parent.Kind != Top {
		n.Parent.reshape(definitionAround(n.use))
	}
}

// Delete removes the node and all inside it. Of a reference it removes only that, and not the declaration.
func (n *Node) Delete() error {
	switch {
	case n.Kind == Top:
		return errors.New("the schema itself cannot be deleted here; remove its file instead")
	case n.IsRoot() && n.schema.usesOf(n.declaration) > 0:
		return fmt.Errorf("%s cannot be deleted, because %s", n.Name(), usedBy(n.schema.usesOf(n.declaration)))
	}
	if n.IsRoot() && n.Kind != Type && n.Parent.Get(RootReference) == n.Name() {
		n.Parent.annotate(RootReference, "")
	}
	n.leaveParent()
	n.use.Remove()
	return nil
}

// MoveTo makes the node a child of another, at an index among that one's other children.
func (n *Node) MoveTo(parent *Node, index int) error {
	if err := n.checkMove(parent); err != nil {
		return err
	}
	n.leaveParent()
	container, before := parent.placeFor(n.isAttribute(), index)
	switch {
	case container.File != n.use.File:
		return fmt.Errorf("%s is declared in %s, and cannot move to a place in %s", n.Name(), n.use.File.Name, container.File.Name)
	case n.use.Holds(container):
		return fmt.Errorf("%s cannot move into itself", n.Name())
	case n.use.Parent != container || n.use.Next() != before:
		container.Move(n.use, before)
	}
	parent.adopt(n, index)
	return nil
}

func (n *Node) checkMove(parent *Node) error {
	switch {
	case n.Kind == Top || n.IsRoot() != (parent.Kind == Top):
		return errors.New("a root stays a root, and no other node can become one")
	case n.IsRoot():
		return nil
	case slices.Contains(parent.Lineage(), n):
		return fmt.Errorf("%s cannot move into itself", n.Name())
	case n.isAttribute() && (parent.IsGroup() || n.Kind == Any):
		return fmt.Errorf("%s is an attribute, which only a record can hold", n.Name())
	case parent.Kind == All && n.Repeats():
		return errors.New("nothing in an xs:all may repeat")
	}
	if err := parent.checkHolds(n.Kind); err != nil {
		return err
	}
	arriving := []*Node{n}
	if n.IsGroup() {
		arriving = n.Members()
	}
	for _, member := range arriving {
		if record := parent.holder(); record != n.Owner() && member.IsMember() && record.Member(member.Step()) != nil {
			return fmt.Errorf("%s already has a node named %s; rename one of them first", record.Name(), member.Name())
		}
	}
	return nil
}

// Wrap puts a new record or group in the node's place, and the node inside that.
func (n *Node) Wrap(kind Kind, name string) (*Node, error) {
	if n.Kind == Top || n.IsRoot() {
		return nil, errors.New("a root cannot be put inside another node")
	}
	parent := n.Parent
	wrapper, err := parent.Add(kind, name, n.Index())
	if err != nil {
		return nil, err
	}
	// The new record is read as its parent is, so that the same data still fits.
	if owner := parent.holder(); kind == Record && n.schema.IsFlat() && !owner.IsPositional() {
		wrapper.setCharacters(ChildDelimiter, owner.Get(ChildDelimiter))
		wrapper.annotate(ChildOrder, "infix")
	}
	return wrapper, n.MoveTo(wrapper, 0)
}

// Dissolve puts a record's or a group's children in its place.
func (n *Node) Dissolve() error {
	if n.Kind == Top || n.IsRoot() || !n.CanHold() {
		return errors.New("only a record or a group inside another can give way to its children")
	}
	if slices.ContainsFunc(n.Children(), func(child *Node) bool { return !n.use.Holds(child.use) }) {
		return fmt.Errorf("the content of %s is declared elsewhere, for others to share; give it its own copy first", n.Name())
	}
	for _, child := range slices.Clone(n.children) {
		if err := child.MoveTo(n.Parent, n.Index()); err != nil {
			return err
		}
	}
	return n.Delete()
}

// Duplicate puts a copy of the node at an index among its siblings, under a name of its own.
func (n *Node) Duplicate(name string, index int) (*Node, error) {
	if !n.IsMember() || n.use != n.declaration || n.IsRoot() {
		return nil, errors.New("only a record or a field that is declared inside another can be copied")
	}
	if err := n.Parent.checkHolds(n.Kind); err != nil {
		return nil, err
	}
	container, before := n.Parent.placeFor(n.isAttribute(), index)
	use := container.Copy(n.use, before)
	use.Set("name", n.Parent.freeName(name))
	makeUnique(use)
	copied := n.Parent.newChild(use)
	n.Parent.adopt(copied, index)
	return copied, nil
}

// makeUnique takes from a copy what a schema may have only once: IDs, and the names of identity constraints.
func makeUnique(copied *xmledit.Element) {
	for _, e := range slices.Collect(copied.All()) {
		if e.Is(xsd, identityConstraints...) {
			e.Remove()
		} else if e.Space == xsd {
			e.Unset("id")
		}
	}
}
