package mapper

import (
	"cmp"
	"errors"
	"fmt"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/work"
)

const linkDialog = "map-link"

var errDirection = errors.New("a link runs from the source or a functoid, to a functoid or the target")

// endOf returns what the file writes for a node or a functoid at the end of a link.
func endOf(graph *inspect.Graph, id string) (string, error) {
	if node := graph.Node(id); node != nil {
		return node.Path(), nil
	}
	if f, _ := functoidOf(graph, id); f != nil {
		return inFile(id), nil
	}
	return "", errors.New("a link can end only at a node or a functoid of this map")
}

// StartLink takes an item as one end of a link, which the next to be chosen completes. A link has an end moved instead.
// With no item, it gives up.
type StartLink struct {
	Item string `json:"item,omitempty"`
}

// Do implements scene.Action.
func (a StartLink) Do(s *scene.Scene) error {
	s.View.Map.LinkFrom = a.Item
	if a.Item != "" {
		choose(s, a.Item)
		focusOn(s, a.Item)
	}
	return nil
}

// DrawLink joins two items, in whichever direction they can be. For two records, it asks how.
type DrawLink struct {
	// From is empty to complete what StartLink began.
	From string `json:"from,omitempty"`
	To   string `json:"to"`
}

// Intent implements scene.Undoable.
func (DrawLink) Intent() work.Intent { return work.Intent{Label: "the link"} }

// Do implements scene.Action.
func (a DrawLink) Do(s *scene.Scene) error {
	from, to := cmp.Or(a.From, s.View.Map.LinkFrom), a.To
	s.View.Map.LinkFrom = ""
	if from == to || from == "" {
		return nil
	}
	if isLink(from) {
		link, _ := linkOf(graphOf(s), from)
		return MoveLink{Item: from, To: to, Start: link != nil && link.From == ""}.Do(s)
	}
	if isTarget(from) || isSource(to) {
		from, to = to, from
	}
	if isTarget(from) || isSource(to) {
		return errDirection
	}
	source, target := graphOf(s).Node(from), graphOf(s).Node(to)
	if source != nil && target != nil && !source.IsLeaf() && !target.IsLeaf() {
		return AskHowToLink{Source: from, Target: to}.Do(s)
	}
	return link(s, from, to)
}

// link adds a link, and selects the functoid that it feeds, whose inputs may need ordering, or else its target.
func link(s *scene.Scene, from, to string) error {
	start, startErr := endOf(graphOf(s), from)
	end, endErr := endOf(graphOf(s), to)
	if err := cmp.Or(startErr, endErr); err != nil {
		return err
	}
	chooseEdited(s, to)
	return edit(s, func(m *author.MapEditor) error {
		_, err := m.AddLink(s.View.Map.Page, start, end)
		return err
	})
}

// MoveLink takes one end of a link to another item.
type MoveLink struct {
	Item string `json:"item"`
	To   string `json:"to"`
	// Start says that a functoid becomes the link's start. A node says by its side which end it becomes.
	Start bool `json:"start,omitempty"`
}

// Intent implements scene.Undoable.
func (MoveLink) Intent() work.Intent { return work.Intent{Label: "moving the link"} }

// Do implements scene.Action.
func (a MoveLink) Do(s *scene.Scene) error {
	end, err := endOf(graphOf(s), a.To)
	if err != nil {
		return err
	}
	choose(s, a.Item)
	return edit(s, func(m *author.MapEditor) error {
		if isSource(a.To) || isFunctoid(a.To) && a.Start {
			return m.Relink(inFile(a.Item), end, "")
		}
		return m.Relink(inFile(a.Item), "", end)
	})
}

// AskHowToLink offers the ways to link two records or, with none, the two roots.
type AskHowToLink struct {
	Source string `json:"source,omitempty"`
	Target string `json:"target,omitempty"`
}

// Do implements scene.Action.
func (a AskHowToLink) Do(s *scene.Scene) error {
	s.View.Map.Asked = scene.MapQuestion{Source: a.Source, Target: a.Target}
	s.View.Passing.Dialog = linkDialog
	return nil
}

// records returns two nodes by their IDs, or the roots for none. Either is nil if the map lacks it.
func records(graph *inspect.Graph, sourceID, targetID string) (source, target *inspect.TreeNode) {
	if sourceID == "" {
		return graph.Source.Root, graph.Target.Root
	}
	return graph.Node(sourceID), graph.Node(targetID)
}

// The ways to link two records.
const (
	byName      = "name"
	byStructure = "structure"
	directly    = "directly"
	byLooping   = "looping"
	byMassCopy  = "mass-copy"
)

func linkChoices(s *scene.Scene) g.Node {
	asked := s.View.Map.Asked
	source, target := records(graphOf(s), asked.Source, asked.Target)
	if source == nil || target == nil {
		return h.P(g.Text("The map needs both its schemas first."))
	}
	offer := func(how, title, about string) g.Node {
		return ui.Tile(title, about, h.ID("link-"+how), ui.Does(LinkRecords{Source: source.ID, Target: target.ID, How: how}), g.If(how == byName, h.AutoFocus()))
	}
	return g.Group{
		h.P(h.Code(ui.UserText(source.String())), g.Text(" to "), h.Code(ui.UserText(target.String()))),
		ui.Box("tiles",
			offer(byName, "By name", "Link the fields below them that have the same names."),
			offer(byStructure, "By structure", "Link the fields below them in order, whatever their names."),
			offer(directly, "Directly", "Link only the two records. It copies no children."),
			offer(byLooping, "With Looping", "Write the target once for each occurrence of the source."),
			offer(byMassCopy, "With Mass Copy", "Copy all that the source holds, as it is.")),
	}
}

// LinkRecords links two records or, with none, the two roots.
type LinkRecords struct {
	Source string `json:"source,omitempty"`
	Target string `json:"target,omitempty"`
	How    string `json:"how"`
}

// Intent implements scene.Undoable.
func (LinkRecords) Intent() work.Intent { return work.Intent{Label: "linking the records"} }

// Do implements scene.Action.
func (a LinkRecords) Do(s *scene.Scene) error {
	s.CloseDialog()
	source, target := records(graphOf(s), a.Source, a.Target)
	if source == nil || target == nil {
		return errors.New("the map needs both its schemas first")
	}
	matching := author.ByName
	switch a.How {
	case directly:
		return link(s, source.ID, target.ID)
	case byLooping:
		return linkThrough(s, loopingFID, source, target)
	case byMassCopy:
		return linkThrough(s, massCopyFID, source, target)
	case byStructure:
		matching = author.ByStructure
	}
	return edit(s, func(m *author.MapEditor) error {
		added, err := m.LinkBelow(s.View.Map.Page, source, target, matching)
		if added == 0 && err == nil {
			return fmt.Errorf("no field below %s that is still without a link matches one below %s by %s", target.Name, source.Name, a.How)
		}
		return err
	})
}

// The functoids that join two records.
const (
	loopingFID  = 424
	massCopyFID = 802
)

func linkThrough(s *scene.Scene, fid int, source, target *inspect.TreeNode) error {
	return edit(s, func(m *author.MapEditor) error {
		id, err := m.AddFunctoid(s.View.Map.Page, fid, freeCell(currentPage(s)))
		if err != nil {
			return err
		}
		chooseEdited(s, functoidItem(id))
		_, inErr := m.AddLink(s.View.Map.Page, source.Path(), id)
		_, outErr := m.AddLink(s.View.Map.Page, id, target.Path())
		return cmp.Or(inErr, outErr)
	})
}

// SetLinkProperty sets a link's label or one of its directives.
type SetLinkProperty struct {
	Item     string `json:"item"`
	Property string `json:"property"`
	Value    string `json:"value"`
}

// Intent implements scene.Undoable.
func (a SetLinkProperty) Intent() work.Intent {
	if a.Property == string(author.MapLabel) {
		return typing("the label", a.Item)
	}
	return work.Intent{Label: "the change to the link"}
}

// Do implements scene.Action.
func (a SetLinkProperty) Do(s *scene.Scene) error {
	return edit(s, func(m *author.MapEditor) error {
		return m.SetLinkProperty(inFile(a.Item), author.MapProperty(a.Property), fromField.Replace(a.Value))
	})
}

// DeleteInDrawing deletes the selected functoids and links, and the links of selected nodes on the page in view.
type DeleteInDrawing struct {
	// Item is what the keyboard is on. If that is not selected, it alone is deleted.
	Item string `json:"item,omitempty"`
}

// Intent implements scene.Undoable.
func (DeleteInDrawing) Intent() work.Intent { return work.Intent{Label: "the deletion"} }

// Do implements scene.Action.
func (a DeleteInDrawing) Do(s *scene.Scene) error {
	ids, page := aimedAt(s, a.Item), currentPage(s)
	if len(ids) > 0 && ids[0] == s.View.Map.Item && (isLink(ids[0]) || isFunctoid(ids[0])) {
		chooseEdited(s)
		focusOn(s, "")
	}
	return edit(s, func(m *author.MapEditor) error {
		for _, id := range ids {
			switch {
			case isFunctoid(id):
				m.RemoveFunctoid(inFile(id))
			case isLink(id):
				m.RemoveLink(inFile(id))
			default:
				for _, link := range linksAt(page, id) {
					m.RemoveLink(inFile(link.ID))
				}
			}
		}
		return nil
	})
}

// SetNodeValue gives a target node a constant or, with no text, takes it away.
type SetNodeValue struct {
	Item  string `json:"item"`
	Value string `json:"value"`
}

// Intent implements scene.Undoable.
func (a SetNodeValue) Intent() work.Intent { return typing("the constant", a.Item) }

// Do implements scene.Action.
func (a SetNodeValue) Do(s *scene.Scene) error {
	node := graphOf(s).Node(a.Item)
	if node == nil {
		return errors.New("the target schema no longer has that node")
	}
	uncover(s, node.ID)
	return edit(s, func(m *author.MapEditor) error {
		return m.SetNodeValue(cmp.Or(node.ConstantPath, node.Path()), fromField.Replace(a.Value))
	})
}
