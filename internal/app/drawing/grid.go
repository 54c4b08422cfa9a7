package drawing

import (
	"cmp"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/ui"
)

const (
	linksID     = "map-links"
	functoidsID = "map-functoids"
)

// grid draws the functoids over the links.
func (p *picture) grid() g.Node {
	// The keyboard goes through the functoids in reading order.
	functoids := slices.SortedStableFunc(slices.Values(p.page.Functoids), func(a, b inspect.Functoid) int {
		return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X))
	})
	ids := make([]string, len(functoids))
	for i, f := range functoids {
		ids[i] = f.ID
	}
	stop := p.tabStop(ids)
	looks := make([]functoidLook, len(functoids))
	for i, f := range functoids {
		looks[i] = functoidLook{p.lookOf(f.ID), f.Name, f.Label, f.Category, p.Sign(f), f.X, f.Y, f.ID == stop}
	}
	return h.Div(h.ID(GridID), h.Class("map-grid"), h.Role("group"), h.Aria("label", "Functoids and links"), tabIndex(stop == ""),
		g.El("svg", h.ID("map-wires"), h.Class("wires"), h.Aria("hidden", "true"),
			g.El("g", h.ID(linksID), ui.Items(linksID, p.links())),
			g.El("path", h.ID("map-band"), h.Class("band"))),
		h.Div(h.ID(functoidsID), ui.Items(functoidsID, p.Memory.functoids.draw(looks))),
		g.If(len(p.wires)+len(functoids) == 0, p.Hint))
}

type linkLook struct {
	itemLook
	from, to, fromName, toName, label string
}

func (p *picture) links() []g.Node {
	looks := make([]linkLook, len(p.wires))
	for i, link := range p.wires {
		looks[i] = linkLook{p.lookOf(link.ID), link.From, link.To, link.FromName, link.ToName, link.Label}
	}
	return p.Memory.links.draw(looks)
}

func (l linkLook) draw() g.Node {
	label := inspect.Visible(ui.Shorten(l.label, 30))
	if l.hasValue && l.isLit {
		label = l.shortValue(24)
	}
	return g.El("g", l.attributes("link"), h.Data("from", l.from), h.Data("to", l.to),
		g.El("title", g.Text(l.tip(l.fromName+" → "+l.toName, l.label))),
		// The first path is wide and unseen, for the pointer to hit.
		g.El("path", h.Class("reach")),
		g.El("path"),
		g.If(label != "", g.El("text", g.Text(label))))
}

type functoidLook struct {
	itemLook
	name, label, category, sign string
	x, y                        int
	isTabStop                   bool
}

func (l functoidLook) draw() g.Node {
	name := inspect.Visible(ui.Shorten(cmp.Or(l.label, l.name), 60))
	return h.Button(h.Type("button"), l.attributes("functoid-box", l.category), tabIndex(l.isTabStop),
		ui.Attr("data-x", l.x), ui.Attr("data-y", l.y), ui.Pressed(l.isSelected),
		h.Title(l.tip(l.name, l.label)),
		ui.Span("sign", l.sign), ui.Span("name", name), l.valueTag())
}
