package designer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/design"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/work"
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

// ruler draws some lines of a positional record as columns, with a stop to drag after each.
// Of a long record it draws only the part around the selected field.
func ruler(s *scene.Scene, current *design.Node) g.Node {
	const linesShown, columnsShown, widest = 3, 60, 2000
	record := ruled(current)
	if record == nil {
		return nil
	}
	columns, texts := record.Columns(), firstTextsOf(s, record)
	if len(texts) == 0 || cleanRead(s) == nil {
		texts = textsOf(s, record)
	}
	if len(texts) == 0 {
		return nil
	}
	texts = texts[:min(len(texts), linesShown)]
	at := max(columnOf(current, columns), 0)
	first := max(at/(columnsShown/3)-1, 0) * (columnsShown / 3)
	last := min(first+columnsShown, len(columns))
	from := 0
	if first > 0 {
		from = columns[first].Start
	}
	cutters := make([]cutter, len(texts))
	for i, text := range texts {
		cutters[i] = cutter{rest: text, measure: record.Schema().Ruler()}
	}
	stretch := func(class string, start, end int, children ...g.Node) g.Node {
		cells := make([]string, len(texts))
		for i := range cutters {
			cells[i] = cutters[i].cut(start, end)
		}
		return g.If(start < end, ui.Box(class, g.Text(strings.Join(cells, "\n")), g.Group(children)))
	}
	var drawn g.Group
	end := from
	for i := first; i < last && columns[i].End-from <= widest; i++ {
		c := columns[i]
		class := ui.Classes("column", map[string]bool{"odd": i%2 == 1, "chosen": c.Field == current})
		drawn = append(drawn, stretch("column gap", end, c.Start), stretch(class, c.Start, c.End, columnTitle(c, current), stop(c, i, i == at)))
		end = c.End
	}
	if len(drawn) == 2*(len(columns)-first) {
		longest := 0
		for _, text := range texts {
			longest = max(longest, record.Schema().Width(text))
		}
		rest := min(max(longest, end), from+widest)
		drawn = append(drawn, stretch("column gap", end, rest))
		end = rest
	}
	return h.Div(h.Class("columns"), ui.Follows(), h.Div(h.ID("stops"), h.Class("stops"), ui.Attr("data-from", from), ui.Attr("data-to", end),
		h.Title("Drag a stop to move it. Click between two characters to cut there, or drag across some to make a field of them."), drawn))
}

func columnTitle(c design.Column, current *design.Node) g.Node {
	return h.B(h.ID("column-"+strconv.Itoa(c.Start)), h.Title(fmt.Sprintf("%s, %d–%d", c.Field.Name(), c.Start+1, c.End)),
		ui.Does(SelectInTree{Node: c.Field.ID()}), ui.Current(c.Field == current), ui.UserText(c.Field.Name()))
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

// changeRuled edits the record that the ruler shows.
func changeRuled(s *scene.Scene, edit func(record *design.Node) (*design.Node, error)) error {
	return changeSelected(s, func(n *design.Node) (*design.Node, error) {
		if record := ruled(n); record != nil {
			return edit(record)
		}
		return n, nil
	})
}

func movingStop(field int, joins bool) work.Intent {
	return work.Intent{Label: "moving the column stop", Joins: joins, Topic: fmt.Sprint("stop", field)}
}

// moveStop moves the end of a column. The types of a draft were guessed from its old columns, and so go with them.
func moveStop(s *scene.Scene, field int, to func(end int) int) error {
	isGuessed := isDraft(s, s.Tab())
	return changeRuled(s, func(record *design.Node) (*design.Node, error) {
		columns := record.Columns()
		if field < 0 || field >= len(columns) {
			return record, nil
		}
		resized, err := record.MoveStop(field, to(columns[field].End))
		for _, n := range resized {
			if isGuessed {
				n.MakeText()
			}
		}
		return columns[field].Field, err
	})
}

// MoveStop drags the stop after a field to a column.
type MoveStop struct {
	Field  int `json:"field"`
	Column int `json:"column"`
	// Joins says that the drag has moved the stop before.
	Joins bool `json:"joins"`
}

// Intent implements scene.Undoable.
func (a MoveStop) Intent() work.Intent { return movingStop(a.Field, a.Joins) }

// Do implements scene.Action.
func (a MoveStop) Do(s *scene.Scene) error {
	return moveStop(s, a.Field, func(int) int { return a.Column })
}

// NudgeStop moves the stop after a field by some columns.
type NudgeStop struct {
	Field int `json:"field"`
	By    int `json:"by"`
}

// Intent implements scene.Undoable.
func (a NudgeStop) Intent() work.Intent { return movingStop(a.Field, false) }

// Do implements scene.Action.
func (a NudgeStop) Do(s *scene.Scene) error {
	return moveStop(s, a.Field, func(end int) int { return end + a.By })
}

// WidenField moves the stop after the selected field by some columns.
type WidenField struct {
	By int `json:"by"`
}

// Intent implements scene.Undoable.
func (WidenField) Intent() work.Intent { return work.Intent{Label: "moving the column stop"} }

// Do implements scene.Action.
func (a WidenField) Do(s *scene.Scene) error {
	if !ShowsTree(s) {
		return nil
	}
	n := selected(s)
	record := ruled(n)
	if record == nil || !n.IsLeaf() {
		return nil
	}
	return NudgeStop{Field: columnOf(n, record.Columns()), By: a.By}.Do(s)
}

// columnOf returns the index of a field's column, or -1.
func columnOf(field *design.Node, columns []design.Column) int {
	return slices.IndexFunc(columns, func(c design.Column) bool { return c.Field == field })
}

// AddStop cuts a field in two at a column.
type AddStop struct {
	Column int `json:"column"`
}

// Intent implements scene.Undoable.
func (AddStop) Intent() work.Intent { return work.Intent{Label: "cutting the field"} }

// Do implements scene.Action.
func (a AddStop) Do(s *scene.Scene) error {
	return changeRuled(s, func(record *design.Node) (*design.Node, error) { return record.Cut(a.Column) })
}

// RemoveStop joins a field with the next.
type RemoveStop struct {
	Field int `json:"field"`
}

// Intent implements scene.Undoable.
func (RemoveStop) Intent() work.Intent { return work.Intent{Label: "joining the fields"} }

// Do implements scene.Action.
func (a RemoveStop) Do(s *scene.Scene) error {
	return changeRuled(s, func(record *design.Node) (*design.Node, error) { return record.Join(a.Field) })
}

// MakeColumn makes one field of the characters that were dragged across.
type MakeColumn struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// Intent implements scene.Undoable.
func (MakeColumn) Intent() work.Intent { return work.Intent{Label: "making the field"} }

// Do implements scene.Action.
func (a MakeColumn) Do(s *scene.Scene) error {
	err := changeRuled(s, func(record *design.Node) (*design.Node, error) { return record.MakeField(a.From, a.To) })
	if err == nil {
		s.Focus(controlID(design.Name))
	}
	return err
}
