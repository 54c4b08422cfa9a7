package designer

import (
	"fmt"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/design"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
)

// ruled returns the outermost positional record that a node is or lies in, short of one that holds several lines; or nil.
func ruled(n *design.Node) *design.Node {
	var record *design.Node
	for ; n.Kind != design.Top; n = n.Parent {
		if n.Kind != design.Record {
			continue
		}
		if !n.IsPositional() || !n.Schema().IsFlat() {
			break
		}
		record = n
		// The places in a record that repeats or has a tag count from its own start.
		if n.Repeats() || n.Get(design.Tag) != "" {
			break
		}
	}
	return record
}

// columnsOf returns a record's columns for drawing. An edit asks the record itself.
func columnsOf(s *scene.Scene, record *design.Node) []design.Column {
	m := open(s, record.Schema().Path)
	if m.columns[record] == nil {
		m.columns[record] = record.Columns()
	}
	return m.columns[record]
}

// ruler draws some lines of a positional record as columns, with a stop to drag after each.
// Of a long record it draws only the part around the selected field.
func ruler(s *scene.Scene, current *design.Node) g.Node {
	record := ruled(current)
	if record == nil {
		return nil
	}
	texts := ruledTexts(s, record)
	if len(texts) == 0 {
		return nil
	}
	columns := columnsOf(s, record)
	at := max(columnOf(current, columns), 0)
	first, last := columnsAround(at, len(columns))
	from := 0
	if first > 0 {
		from = columns[first].Start
	}
	drawn := newColumnDrawing(texts, record.Schema(), from)
	longest := 0
	for _, text := range texts {
		longest = max(longest, record.Schema().Width(text))
	}
	next := first
	for ; next < last && columns[next].End-from <= widestRuler; next++ {
		c := columns[next]
		if c.Start >= longest && repeatsWithoutEnd(c) {
			break
		}
		class := ui.Classes("column", map[string]bool{"odd": next%2 == 1, "chosen": c.Field == current, "again": c.IsRepeat})
		drawn.extendTo(c.Start, "column gap")
		drawn.extendTo(c.End, class, columnTitle(c, next == at && c.Field == current), g.If(!c.IsRepeat, stop(c, next, next == at)))
	}
	if next == len(columns) {
		// What the lines have after the last field is there to be made one.
		drawn.extendTo(min(longest, from+widestRuler), "column gap")
	}
	return h.Div(h.Class("columns"), ui.Follows(), h.Div(h.ID("stops"), h.Class("stops"), ui.Attr("data-from", from), ui.Attr("data-to", drawn.end),
		h.Title("Drag a stop to move it. Click between two characters to cut there, or drag across some to make a field of them."),
		ui.Items("stops", drawn.boxes)))
}

func repeatsWithoutEnd(c design.Column) bool {
	if !c.IsRepeat {
		return false
	}
	_, most := c.Repeater.Occurs()
	return most < 0
}

// widestRuler is the most characters of a line that are drawn.
const widestRuler = 2000

// ruledTexts returns the first few texts of a record: as the run has read them or, after an error, as estimated.
func ruledTexts(s *scene.Scene, record *design.Node) []string {
	const linesShown = 3
	texts := firstTextsOf(s, record)
	if len(texts) == 0 || cleanRead(s) == nil {
		texts = textsOf(s, record)
	}
	return texts[:min(len(texts), linesShown)]
}

// columnsAround returns the range of columns to draw: the block that has the selected one, and a block on either side.
// Whole blocks keep the ruler still while the selection moves within one.
func columnsAround(selected, count int) (first, last int) {
	const block = 20
	first = max(selected/block-1, 0) * block
	return first, min(first+3*block, count)
}

// columnDrawing cuts some lines into boxes, from left to right.
type columnDrawing struct {
	lines []cutter
	boxes g.Group
	end   int
}

func newColumnDrawing(texts []string, schema *design.Schema, from int) *columnDrawing {
	d := &columnDrawing{end: from}
	for _, text := range texts {
		d.lines = append(d.lines, cutter{rest: text, measure: schema.Ruler()})
	}
	return d
}

// extendTo adds a box with what the lines have up to a position, unless the drawing is there already.
func (d *columnDrawing) extendTo(end int, class string, children ...g.Node) {
	if end <= d.end {
		return
	}
	cells := make([]string, len(d.lines))
	for i := range d.lines {
		cells[i] = d.lines[i].cut(d.end, end)
	}
	d.boxes = append(d.boxes, ui.Box(class, h.ID("box-"+strconv.Itoa(len(d.boxes))), g.Text(strings.Join(cells, "\n")), g.Group(children)))
	d.end = end
}

func columnTitle(c design.Column, isCurrent bool) g.Node {
	return h.B(h.ID("column-"+strconv.Itoa(c.Start)), h.Title(fmt.Sprintf("%s, %d–%d", c.Field.Name(), c.Start+1, c.End)),
		ui.Does(SelectInTree{Node: c.Field.ID()}), ui.Current(isCurrent), ui.UserText(c.Field.Name()))
}

// stop ends a column. Only that of the selected field is in the order of the Tab key.
func stop(c design.Column, index int, isCurrent bool) g.Node {
	order := "-1"
	if isCurrent {
		order = "0"
	}
	return h.Div(h.ID("stop-"+strconv.Itoa(index)), h.Class("stop"), h.Role("slider"), h.TabIndex(order), ui.Attr("data-field", index),
		h.Aria("label", "End of "+c.Field.Name()), ui.Attr("aria-valuenow", c.End), ui.Attr("aria-valuemin", c.Start+1), ui.Attr("aria-valuemax", c.End+1000))
}
