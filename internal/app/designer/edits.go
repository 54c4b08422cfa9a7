package designer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/design"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/work"
)

// The edits in this file act on the selected node. The worker knows which that is, even when keys outrun its frames.

// SetProperty gives a setting of the selected node a text, or turns it on or off.
type SetProperty struct {
	Key     string `json:"key"`
	Value   string `json:"value,omitempty"`
	Checked *bool  `json:"checked,omitempty"`
}

// Intent implements scene.Undoable.
func (a SetProperty) Intent() work.Intent {
	if a.Key == design.Name {
		return work.Intent{Label: "the new name"}
	}
	return work.Intent{Label: "the change to " + a.Key}
}

// Do implements scene.Action.
func (a SetProperty) Do(s *scene.Scene) error {
	if !ShowsTree(s) {
		return nil
	}
	if a.Checked != nil {
		a.Value = fmt.Sprint(*a.Checked)
	}
	n := selected(s)
	oldID, oldName := n.ID(), n.Name()
	earlier := pending(s)
	var lines, values []string
	if a.Key == design.DataType && !s.Generated {
		values = sampledValues(s, n)
	}
	if isDraft(s, s.Tab()) && isLayout(n, a.Key) {
		lines = textsOf(s, n)
	}
	err := changeSelected(s, func(n *design.Node) (*design.Node, error) {
		if len(lines) > 0 {
			return n, a.setAndRefit(n, lines)
		}
		if err := n.Set(a.Key, a.Value); err != nil || values == nil {
			return n, err
		}
		n.GuessDateFormat(values)
		return n, nil
	})
	if err == nil && a.Key == design.Name {
		noteRenaming(s, earlier, oldID, oldName)
	}
	return err
}

// setAndRefit changes the layout of a draft's record. Its fields came from a guess at that layout, so they are fitted
// to its lines again. Otherwise the characters that a shorter tag gives up would be in no field.
func (a SetProperty) setAndRefit(record *design.Node, lines []string) error {
	if a.Key == design.Tag {
		hasTag := func(line string) bool { return strings.HasPrefix(line, a.Value) }
		isAtStart := cmp.Or(record.Get(design.TagOffset), "0") == "0"
		if at := slices.IndexFunc(lines, hasTag); at >= 0 && (isAtStart || a.Value == "") {
			return record.MakeTag(lines[at], 0, len(a.Value))
		}
		return record.Set(a.Key, a.Value)
	}
	if err := record.Set(a.Key, a.Value); err != nil {
		return err
	}
	delimiter := delimiterOf(record)
	if delimiter == "" && !record.IsPositional() {
		return nil
	}
	return record.SplitAt(delimiter, lines)
}

// delimiterOf returns what sets a record's values apart, which is "" if it is positional.
func delimiterOf(record *design.Node) string {
	if record.IsPositional() {
		return ""
	}
	return record.Characters(design.ChildDelimiter)
}

func isDraft(s *scene.Scene, file string) bool { return s.Draft != nil && work.IsDraft(file) }

// isLayout reports whether a setting decides what fields a line has.
func isLayout(n *design.Node, key string) bool {
	return (key == design.Structure || key == design.ChildDelimiter || key == design.Tag) && hasPlainFields(n)
}

func hasPlainFields(n *design.Node) bool {
	isNestedOrRepeats := func(child *design.Node) bool { return !child.IsLeaf() || child.Repeats() }
	return n.Kind == design.Record && n.Schema().IsFlat() && !slices.ContainsFunc(n.Children(), isNestedOrRepeats)
}

// AddNode adds a record, field, attribute, sequence or choice: in the selected record or group, or after the selected field.
type AddNode struct {
	Kind design.Kind `json:"value"`
}

// Intent implements scene.Undoable.
func (a AddNode) Intent() work.Intent { return work.Intent{Label: "adding the " + string(a.Kind)} }

// Do implements scene.Action.
func (a AddNode) Do(s *scene.Scene) error {
	name := map[design.Kind]string{design.Record: "Record", design.Field: "Field", design.Attribute: "Attribute"}[a.Kind]
	err := changeSelected(s, func(n *design.Node) (*design.Node, error) {
		isNextLine := a.Kind == design.Record && n.Schema().IsFlat() && n.IsLine() && !n.IsRoot()
		parent, index := n, len(n.Children())
		if !n.CanHold() || isNextLine {
			parent, index = n.Parent, n.Index()+1
		}
		if a.Kind == design.Record && parent.HoldsLines() {
			// A record with no field would match nothing, and stop the run.
			return parent.AddLine(design.Line{Name: name, Delimiter: lineDelimiter(parent)}, index)
		}
		return parent.Add(a.Kind, name, index)
	})
	if err == nil && name != "" {
		s.Focus(controlID(design.Name))
	}
	return err
}

// lineDelimiter returns what sets apart the fields of the first line in or below a node, or "".
func lineDelimiter(n *design.Node) string {
	for _, record := range n.Lines() {
		if !record.IsPositional() {
			return record.Characters(design.ChildDelimiter)
		}
	}
	return ""
}

// Direction is a way in which a node can move by one place.
type Direction string

// The directions. In is into the record or group before the node, and Out is to just after its parent.
const (
	Up   Direction = "up"
	Down Direction = "down"
	In   Direction = "in"
	Out  Direction = "out"
)

// ShiftNode moves the selected node by one place.
type ShiftNode struct {
	To Direction `json:"to"`
}

// Intent implements scene.Undoable.
func (ShiftNode) Intent() work.Intent { return work.Intent{Label: "moving the node"} }

// Do implements scene.Action.
func (a ShiftNode) Do(s *scene.Scene) error {
	return moveSelected(s, itself, func(n *design.Node) (*design.Node, error) {
		if n.Kind == design.Top {
			return n, nil
		}
		siblings, index := n.Parent.Children(), n.Index()
		switch {
		case a.To == Up && index > 0:
			return n, n.MoveTo(n.Parent, index-1)
		case a.To == Down && index+1 < len(siblings):
			return n, n.MoveTo(n.Parent, index+1)
		case a.To == In && index > 0 && siblings[index-1].CanHold():
			return n, n.MoveTo(siblings[index-1], len(siblings[index-1].Children()))
		case a.To == In:
			return nil, fmt.Errorf("no record or group stands just before %s; “Put in a new record” makes one", n.Name())
		case a.To == Out && !n.IsRoot():
			return n, n.MoveTo(n.Parent.Parent, n.Parent.Index()+1)
		}
		return n, nil
	})
}

// DropNode moves a node to where it was dragged: before, after or inside another.
type DropNode struct {
	Node   string `json:"node"`
	Target string `json:"target"`
	Where  string `json:"where"`
}

// Intent implements scene.Undoable.
func (DropNode) Intent() work.Intent { return ShiftNode{}.Intent() }

// Do implements scene.Action.
func (a DropNode) Do(s *scene.Scene) error {
	dragged := func(current *design.Node) []*design.Node { return itself(current.Schema().Find(a.Node)) }
	return moveSelected(s, dragged, func(current *design.Node) (*design.Node, error) {
		n, target := current.Schema().Find(a.Node), current.Schema().Find(a.Target)
		if n == target || n.ID() != a.Node || target.ID() != a.Target || n.Kind == design.Top {
			return current, nil
		}
		parent, index := target, len(target.Children())
		if a.Where != "inside" && target.Kind != design.Top {
			parent, index = target.Parent, target.Index()
			if a.Where == "after" {
				index++
			}
		}
		if n.Parent == parent && n.Index() < index {
			index--
		}
		return n, n.MoveTo(parent, index)
	})
}

// DeleteNode removes the selected node.
type DeleteNode struct{}

// Intent implements scene.Undoable.
func (DeleteNode) Intent() work.Intent { return work.Intent{Label: "deleting the node"} }

// Do implements scene.Action.
func (DeleteNode) Do(s *scene.Scene) error {
	return changeSelected(s, func(n *design.Node) (*design.Node, error) {
		if n.Kind == design.Top {
			return nil, n.Delete()
		}
		index := n.Index()
		if err := n.Delete(); err != nil {
			return nil, err
		}
		if left := n.Parent.Children(); len(left) > 0 {
			return left[min(index, len(left)-1)], nil
		}
		return n.Parent, nil
	})
}

// Restructuring is a change to the tree's shape around one node.
type Restructuring string

// The restructurings.
const (
	AddAttribute   Restructuring = "attribute"
	WrapInRecord   Restructuring = "record"
	WrapInSequence Restructuring = "sequence"
	WrapInChoice   Restructuring = "choice"
	Dissolve       Restructuring = "dissolve"
	Duplicate      Restructuring = "duplicate"
	Unshare        Restructuring = "unshare"
	FitToData      Restructuring = "fit"
)

// Restructure changes the tree around the selected node.
type Restructure struct {
	How Restructuring `json:"value"`
}

// Intent implements scene.Undoable.
func (Restructure) Intent() work.Intent { return work.Intent{Label: "the change to the tree"} }

// Do implements scene.Action.
func (a Restructure) Do(s *scene.Scene) error {
	if a.How == AddAttribute {
		return AddNode{Kind: design.Attribute}.Do(s)
	}
	var lines []string
	if a.How == FitToData && ShowsTree(s) {
		lines = textsOf(s, selected(s))
	}
	moving := itself
	if a.How == Dissolve {
		moving = (*design.Node).Children
	}
	return moveSelected(s, moving, func(n *design.Node) (*design.Node, error) {
		if n.Kind == design.Top {
			return nil, errors.New("select a record or a field first")
		}
		switch a.How {
		case WrapInRecord, WrapInSequence, WrapInChoice:
			return n.Wrap(design.Kind(a.How), "Record")
		case Dissolve:
			return n.Parent, n.Dissolve()
		case Duplicate:
			return n.Duplicate(n.Name(), n.Index()+1)
		case Unshare:
			return n, n.Unshare()
		case FitToData:
			return n, n.FitFields(lines)
		}
		return n, nil
	})
}
