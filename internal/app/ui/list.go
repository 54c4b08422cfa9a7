package ui

import (
	"cmp"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// List is a virtual list: only the rows near its scroll position are drawn.
type List struct {
	Name, Class, Label string
	// Role is for a list that is neither a list box nor a plain group.
	Role string
	// Height is that of one row, in pixels.
	Rows, Height int
	Row          func(index int) g.Node
	Selectable   bool
	Selected     int
	// IsGrowing says that more rows are on their way. The list then keeps its place, even if that has no rows yet.
	IsGrowing bool
}

// Scroll is where a list stands.
type Scroll struct {
	// Top is the first row in view, and Pixels the list's own height.
	Top, Pixels int
	// Reveal is a row to bring into view, once for each Serial.
	Reveal int
	Serial string
}

// tallestList is below the height at which browsers stop laying out.
const tallestList = 15_000_000

// Draw returns the rows that are in view, between two spacers that stand for the others.
func (l List) Draw(scroll Scroll) g.Node {
	const spare = 12
	visible := max(scroll.Pixels, 560)/l.Height + 1
	length := l.Rows
	if l.IsGrowing {
		length = max(length, scroll.Top+visible)
	}
	// In a list too tall to lay out, a row takes less of the scroll bar than its own height.
	pitch := min(float64(l.Height), tallestList/float64(max(length, 1)))
	top := max(min(scroll.Top, length-visible/2), 0)
	from := max(top-spare, 0)
	to := max(min(top+visible+spare, l.Rows), from)
	above := max(int(float64(top)*pitch)-(top-from)*l.Height, 0)
	below := int(float64(length)*pitch) - above - (to-from)*l.Height
	rows := []g.Node{spacer(l.Name+"-above", above)}
	for i := from; i < to; i++ {
		rows = append(rows, l.Row(i))
	}
	rows = append(rows, spacer(l.Name+"-below", below))
	role := "group"
	if l.Selectable {
		role = "listbox"
	}
	return h.Div(h.ID(l.Name), h.Class("list "+l.Class), h.Role(cmp.Or(l.Role, role)), h.TabIndex("0"), h.Aria("label", l.Label),
		h.Data("list", l.Name), h.Data("pitch", strconv.FormatFloat(pitch, 'f', -1, 64)),
		h.Data("reveal", strconv.Itoa(scroll.Reveal)+" "+scroll.Serial),
		g.If(l.Selectable && l.Selected >= from && l.Selected < to, h.Aria("activedescendant", rowID(l.Name, l.Selected))),
		Items(l.Name, rows))
}

func spacer(id string, height int) g.Node {
	return g.El("svg", h.ID(id), h.Class("spacer"), Attr("height", max(height, 0)), h.Aria("hidden", "true"))
}

func rowID(list string, row int) string { return list + "-" + strconv.Itoa(row) }

// Option makes an element a row that can be selected.
func Option(list string, row int, selected bool) g.Node {
	return g.Group{h.ID(rowID(list, row)), h.Role("option"), h.Aria("selected", strconv.FormatBool(selected))}
}
