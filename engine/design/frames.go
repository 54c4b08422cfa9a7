package design

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A flat file is read with up to three schemas: a header's once, the messages' again and again, and a trailer's once.
// The header and the trailer are its frames. These edits move lines from the messages' schema into them.

// Frame is a header's or a trailer's schema. If its file does not exist, an edit that needs it makes it.
type Frame struct {
	Path      string
	IsTrailer bool
}

// Title returns Header or Trailer.
func (f Frame) Title() string {
	if f.IsTrailer {
		return "Trailer"
	}
	return "Header"
}

// end returns the index of the end of a frame's root that touches the messages.
func (f Frame) end(root *Node) int {
	if f.IsTrailer {
		return 0
	}
	return len(root.Children())
}

// checkTopLevel refuses a node that is no record or group directly in a flat file's root.
func (n *Node) checkTopLevel() error {
	root := n.Owner()
	switch {
	case !n.schema.IsFlat():
		return errors.New("only a flat file has a header and a trailer")
	case n.Kind == Top || n.IsRoot() || n.IsLeaf() && !root.HoldsLines():
		return fmt.Errorf("choose one of the records inside the root, not %s", n.Name())
	case !root.IsRoot():
		return fmt.Errorf("%s lies inside %s, and a file is cut only between the children of its root; move it out first, or add a split step", n.Name(), root.Name())
	case root.annotated(Tag) != "":
		return fmt.Errorf("the root %s has a tag, which would have to start every message; add a split step instead", root.Name())
	case !root.HoldsLines() && root.annotated(ChildOrder) != "postfix" && root.annotated(ChildOrder) != "prefix":
		return fmt.Errorf("the children of %s are parts of one line; add a split step instead", root.Name())
	}
	return nil
}

// MoveToFrame makes the node part of a frame, with all that stands between it and that end of the file.
func (n *Node) MoveToFrame(frame Frame) error {
	if err := n.checkTopLevel(); err != nil {
		return err
	}
	root := n.Owner()
	if n.Parent != root {
		if err := n.leaveGroups(frame.IsTrailer); err != nil {
			return err
		}
	}
	moving := root.Children()[:n.Index()+1]
	if frame.IsTrailer {
		moving = root.Children()[n.Index():]
	}
	if len(moving) == len(root.children) {
		return fmt.Errorf("with %s in the %s, no record would be left for the messages", n.Name(), strings.ToLower(frame.Title()))
	}
	return root.giveToFrame(slices.Clone(moving), frame)
}

// leaveGroups moves the node to just before or after its outermost group. A group that is left with one child gives way to it.
func (n *Node) leaveGroups(isAfter bool) error {
	group, outermost := n.Parent, n.Lineage()[1]
	index := outermost.Index()
	if isAfter {
		index++
	}
	if err := n.MoveTo(outermost.Parent, index); err != nil {
		return err
	}
	children := group.Children()
	if len(children) == 0 {
		return group.Delete()
	}
	heir := children[0]
	hasOwnBounds := heir.Get(MinOccurs) != "" || heir.Get(MaxOccurs) != ""
	if len(children) > 1 || group.use != group.declaration || hasOwnBounds {
		return nil
	}
	if err := heir.bound(cmp.Or(group.Get(MinOccurs), "1"), cmp.Or(group.Get(MaxOccurs), "1")); err != nil {
		return err
	}
	return group.Dissolve()
}

// OnePerMessage makes a message of each occurrence of a record or group. What stands before and after it in the root goes to
// the frames.
func (n *Node) OnePerMessage(header, trailer Frame) (err error) {
	if err := n.checkTopLevel(); err != nil {
		return err
	}
	lineage := n.Lineage()
	root, outermost := lineage[0], lineage[1]
	// The other records of a sequence stay with the node, so each message is one occurrence of that sequence.
	if at := slices.IndexFunc(lineage, func(each *Node) bool { return each != n && each.Kind == Sequence && len(each.Children()) > 1 }); at >= 0 {
		if !lineage[at].Repeats() {
			return fmt.Errorf("%s is in a group with other records; move it out of that first", n.Name())
		}
		n.schema.notef("%s comes with the other records of its group, so each message is one such group.", n.Name())
		lineage = lineage[:at+1]
	}
	before := slices.Clone(root.Children()[:outermost.Index()])
	after := slices.Clone(root.Children()[outermost.Index()+1:])
	for _, each := range lineage[1:] {
		err = errors.Join(err, each.bound("1", "1"))
	}
	if root.annotated(ChildOrder) == "infix" && len(after) == 0 {
		n.schema.top.annotate("allow_message_breakup_of_infix_root", "true")
	}
	return errors.Join(err, root.giveToFrame(before, header), root.giveToFrame(after, trailer))
}

// giveToFrame moves some children from one end of the root to a frame.
func (n *Node) giveToFrame(children []*Node, frame Frame) error {
	if len(children) == 0 {
		return nil
	}
	fill := n.copyToNewFrame
	if n.schema.exists(frame.Path) {
		fill = n.copyToFrame
	}
	if err := fill(children, frame); err != nil {
		return err
	}
	for _, child := range children {
		if err := child.Delete(); err != nil {
			return err
		}
	}
	if frame.IsTrailer && n.annotated(ChildOrder) == "infix" {
		// A line end now follows every line of the messages.
		n.annotate(ChildOrder, "postfix")
	}
	return nil
}

// copyToNewFrame starts a frame as a copy of the whole schema, so that it has the same encoding, settings, types and
// promotions, and then deletes from it all but some children of the root.
func (n *Node) copyToNewFrame(children []*Node, frame Frame) error {
	s := n.schema
	if !n.use.Holds(children[0].use) {
		return fmt.Errorf("the content of %s is declared elsewhere, for others to share; give it its own copy first", n.Name())
	}
	copied, err := s.companion(frame.Path, s.main.Bytes())
	if err != nil {
		return err
	}
	root := copied.top.Member(n.Name())
	first := children[0].Index()
	for i, child := range slices.Clone(root.Children()) {
		if i < first || i >= first+len(children) {
			err = errors.Join(err, child.Delete())
		}
	}
	if !frame.IsTrailer && root.annotated(ChildOrder) == "infix" {
		root.annotate(ChildOrder, "postfix")
	}
	root.annotate("rootTypeName", "")
	copied.top.annotate(RootReference, root.Name())
	copied.top.annotate("allow_message_breakup_of_infix_root", "")
	// Each promotion stays in the schema that has its field, which is nothing to tell of.
	copied.sharesPromotions = true
	s.sharesPromotions = true
	return errors.Join(err, root.rename(copied.top.freeName(n.Name()+frame.Title())))
}

func (n *Node) copyToFrame(children []*Node, frame Frame) error {
	root, err := n.schema.frameRoot(frame)
	if err != nil {
		return err
	}
	index := frame.end(root)
	for i, child := range children {
		if child.IsMember() && root.Member(child.Step()) != nil {
			return fmt.Errorf("%s already has a node named %s; rename one of them first", frame.Path, child.Name())
		}
		container, before := root.placeFor(child.isAttribute(), index+i)
		root.adopt(root.newChild(container.Copy(child.use, before)), index+i)
	}
	return nil
}

func (s *Schema) frameRoot(frame Frame) (*Node, error) {
	other, err := s.companion(frame.Path, nil)
	if err != nil {
		return nil, err
	}
	root := other.Root()
	if root == nil || !root.HoldsLines() {
		return nil, fmt.Errorf("the root of %s does not hold lines, so none can be added to it", frame.Path)
	}
	return root, nil
}

// AddToFrame adds records for some lines, in order, at the end of a frame that touches the messages.
func (s *Schema) AddToFrame(frame Frame, lines []Line, lineEnd string) error {
	root, err := s.ensureFrame(frame, lineEnd)
	if err != nil {
		return err
	}
	index := frame.end(root)
	for i, line := range lines {
		if _, err := root.AddLine(line, index+i); err != nil {
			return err
		}
	}
	return nil
}

func (s *Schema) ensureFrame(frame Frame, lineEnd string) (*Node, error) {
	if s.exists(frame.Path) {
		return s.frameRoot(frame)
	}
	name := frame.Title()
	if root := s.Root(); root != nil {
		name = root.Name() + name
	}
	made, err := s.companion(frame.Path, newSchema(s.main.space, "standard", "Flat File", RootReference, name))
	if err != nil {
		return nil, err
	}
	made.top.annotate("codepage", s.top.annotated("codepage"))
	return made.addRoot(name, lineEnd)
}
