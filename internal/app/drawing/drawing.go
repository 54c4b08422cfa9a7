// Package drawing draws one page of a .btm as Visual Studio does: the source tree, a grid of functoids, the target tree,
// and the links among them.
//
// The three parts scroll separately, so only the page knows where the ends of a link are. This package says what there
// is and how it looks. Each item carries its ID, a functoid its cell and a link its ends, and the page's script puts
// them in place.
package drawing

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/ui"
)

// Mark is what is said of an item besides what the map says.
type Mark struct {
	// Classes style the item.
	Classes []string
	// Notes are shown under the pointer.
	Notes []string
	// Value is what passes through the item for one message, if HasValue.
	Value    string
	HasValue bool
}

// Marks are by the IDs of their items.
type Marks map[string]Mark

// Add gives an item a class, and a note unless that is empty.
func (m Marks) Add(id, class, note string) {
	mark := m[id]
	if !slices.Contains(mark.Classes, class) {
		mark.Classes = append(mark.Classes, class)
	}
	if note != "" && !slices.Contains(mark.Notes, note) {
		mark.Notes = append(mark.Notes, note)
	}
	m[id] = mark
}

// SetValue says what passes through an item.
func (m Marks) SetValue(id, value string) {
	mark := m[id]
	mark.Value = value
	mark.HasValue = true
	m[id] = mark
}

// DropValue takes an item's value away.
func (m Marks) DropValue(id string) { m[id] = Mark{Classes: m[id].Classes, Notes: m[id].Notes} }

// Options say what to draw of a graph, and what to emphasise.
type Options struct {
	Page int
	// Selected are the items whose links are lit. The first has the keyboard.
	Selected []string
	// Open has the nodes that have been unfolded, or folded.
	Open map[string]bool
	// LinkedOnly leaves out the nodes that have no link or constant at or below them.
	LinkedOnly bool
	Marks      Marks
	// Sign returns what stands for a functoid's name where there is little room.
	Sign func(inspect.Functoid) string
	// Missing takes the place of a tree whose schema does not load.
	Missing func(inspect.Tree) g.Node
	// Hint is shown on the grid of a page that has nothing on it.
	Hint g.Node
	// Memory must not be nil.
	Memory *Memory
}

type picture struct {
	Options
	page inspect.Page
	// shown has the IDs of the rows and the functoids.
	shown map[string]bool
	// wires are the page's links, each with the ends that it is drawn to.
	wires []inspect.Link
	// wired has the ends of the wires, and elsewhere the names of the other pages on which an item has links.
	wired     map[string]bool
	elsewhere map[string][]string
	lit       map[string]bool
}

// ElementID returns the ID of the element that shows an item.
func ElementID(item string) string { return "item-" + url.QueryEscape(item) }

// GridID is the ID of the element that holds the functoids and the links.
const GridID = "map-grid"

// Draw returns the picture of a page.
func Draw(graph *inspect.Graph, o Options) g.Node {
	p := &picture{Options: o, elsewhere: map[string][]string{}, lit: map[string]bool{}}
	if o.Page < len(graph.Pages) {
		p.page = graph.Pages[o.Page]
	}
	p.shown = make(map[string]bool, 2*len(p.page.Links))
	p.wired = make(map[string]bool, 2*len(p.page.Links))
	p.wires = make([]inspect.Link, 0, len(p.page.Links))
	sources, targets := p.rows(graph.Source.Root), p.rows(graph.Target.Root)
	for _, f := range p.page.Functoids {
		p.shown[f.ID] = true
	}
	p.wire(graph)
	p.light()
	return h.Div(h.ID("drawing"), h.Class("drawing"),
		p.tree("source", "Source schema", graph.Source, sources, &p.Memory.sources),
		p.grid(),
		p.tree("target", "Target schema", graph.Target, targets, &p.Memory.targets))
}

// wire finds where the links of every page end.
func (p *picture) wire(graph *inspect.Graph) {
	for number, page := range graph.Pages {
		for _, link := range page.Links {
			link.From = p.standIn(link.From)
			link.To = p.standIn(link.To)
			if number == p.Page {
				p.wires = append(p.wires, link)
			}
			for _, end := range []string{link.From, link.To} {
				if number == p.Page {
					p.wired[end] = true
				} else if !slices.Contains(p.elsewhere[end], page.Name) {
					p.elsewhere[end] = append(p.elsewhere[end], page.Name)
				}
			}
		}
	}
}

// standIn returns an item if it is shown, or else the folded node that holds it, or else "".
func (p *picture) standIn(id string) string {
	for id != "" && !p.shown[id] {
		id = id[:max(strings.LastIndexByte(id, '/'), 0)]
	}
	return id
}

// light lights what the selection is made from and what is made from it.
func (p *picture) light() {
	if len(p.Selected) == 0 {
		return
	}
	into, outOf := map[string][]*inspect.Link{}, map[string][]*inspect.Link{}
	upstream, downstream := slices.Clone(p.Selected), slices.Clone(p.Selected)
	for i := range p.wires {
		link := &p.wires[i]
		into[link.To] = append(into[link.To], link)
		outOf[link.From] = append(outOf[link.From], link)
		if slices.Contains(p.Selected, link.ID) {
			upstream = append(upstream, link.From)
			downstream = append(downstream, link.To)
		}
	}
	p.spread(upstream, into, func(link *inspect.Link) string { return link.From })
	p.spread(downstream, outOf, func(link *inspect.Link) string { return link.To })
}

// spread lights some items, and all that their links lead to in one direction.
func (p *picture) spread(waiting []string, links map[string][]*inspect.Link, farEnd func(*inspect.Link) string) {
	// The end of a stale link is "", which is no item.
	delete(links, "")
	for i := 0; i < len(waiting); i++ {
		id := waiting[i]
		p.lit[id] = true
		for _, link := range links[id] {
			p.lit[link.ID] = true
			waiting = append(waiting, farEnd(link))
		}
		delete(links, id)
	}
}

// itemLook is what every row, functoid and link has.
type itemLook struct {
	id, classes, notes, value   string
	hasValue, isSelected, isLit bool
}

func (p *picture) lookOf(id string) itemLook {
	mark := p.Marks[id]
	return itemLook{
		id: id, classes: strings.Join(mark.Classes, " "), notes: strings.Join(mark.Notes, "\n"), value: mark.Value,
		hasValue: mark.HasValue, isSelected: slices.Contains(p.Selected, id), isLit: p.lit[id],
	}
}

func (l itemLook) itemID() string { return l.id }

func (l itemLook) attributes(classes ...string) g.Node {
	if l.classes != "" {
		classes = append(classes, l.classes)
	}
	if l.isSelected {
		classes = append(classes, "selected")
	}
	if l.isLit {
		classes = append(classes, "lit")
	}
	return g.Group{h.Class(strings.Join(classes, " ")), h.ID(ElementID(l.id)), h.Data("item", l.id)}
}

// tip returns what is said of an item under the pointer.
func (l itemLook) tip(lines ...string) string {
	if l.hasValue {
		lines = append(lines, "Value: "+ui.Shorten(l.value, 300))
	}
	lines = slices.DeleteFunc(append(lines, l.notes), func(line string) bool { return line == "" })
	return ui.VisibleLines(strings.Join(lines, "\n"))
}

// shortValue returns an item's value as it fits in a label.
func (l itemLook) shortValue(most int) string {
	return cmp.Or(inspect.Visible(ui.Shorten(l.value, most)), "(empty)")
}

func (l itemLook) valueTag() g.Node {
	if !l.hasValue {
		return nil
	}
	return ui.Span("value", l.shortValue(40))
}

// tabStop returns which of some items the Tab key reaches: the selected one, or else the first. Arrows reach the others.
func (p *picture) tabStop(ids []string) string {
	if len(ids) == 0 {
		return ""
	}
	if len(p.Selected) > 0 && slices.Contains(ids, p.Selected[0]) {
		return p.Selected[0]
	}
	return ids[0]
}

func tabIndex(isStop bool) g.Node {
	if isStop {
		return h.TabIndex("0")
	}
	return h.TabIndex("-1")
}
