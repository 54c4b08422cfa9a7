package drawing

import (
	"strings"

	g "maragu.dev/gomponents"
)

// Memory keeps the markup of the last picture's rows, links and functoids. An edit changes few of them, and writing them all again
// would take as long as compiling the map. The zero value is ready to use.
type Memory struct {
	sources, targets remembered[rowLook]
	links            remembered[linkLook]
	functoids        remembered[functoidLook]
}

// look is all that decides an item's markup.
type look interface {
	comparable
	itemID() string
	draw() g.Node
}

// remembered has some items' markup, by their IDs.
type remembered[L look] map[string]*drawnLook[L]

type drawnLook[L look] struct {
	look   L
	markup g.Node
}

// draw returns the markup of each look.
func (r *remembered[L]) draw(looks []L) []g.Node {
	// Items that are gone would otherwise stay for ever.
	if *r == nil || len(*r) > 2*len(looks) {
		*r = make(remembered[L], len(looks))
	}
	nodes := make([]g.Node, len(looks))
	for i, each := range looks {
		known, isKnown := (*r)[each.itemID()]
		if !isKnown || known.look != each {
			var markup strings.Builder
			// Nothing fails in writing to memory.
			_ = each.draw().Render(&markup)
			known = &drawnLook[L]{each, g.Raw(markup.String())}
			(*r)[each.itemID()] = known
		}
		nodes[i] = known.markup
	}
	return nodes
}
