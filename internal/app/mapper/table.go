package mapper

import (
	"fmt"
	"path"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/work"
)

// firstCellInput is the first input of a Table Looping functoid that a cell can hold. The scope and the number of
// columns come before it.
const firstCellInput = 2

func tableForm(f *inspect.Functoid) g.Node {
	resize := func(name, label string, rows, columns int) g.Node {
		return smallButton(controlID(f.ID, name), label, ResizeTable{Item: f.ID, Rows: rows, Columns: columns}, ui.Repeats())
	}
	rows := len(f.Table.Rows)
	if rows == 0 {
		return ui.Box("actions", resize("add-row", "Start the table", 1, 2))
	}
	columns := len(f.Table.Rows[0])
	var heads, body g.Group
	for column := range columns {
		heads = append(heads, h.Th(g.Text("Column "+strconv.Itoa(column+1))))
	}
	for row := range f.Table.Rows {
		body = append(body, tableRow(f, row))
	}
	return ui.Box("table-form",
		ui.Box("cells", h.Table(h.THead(h.Tr(heads, h.Td())), h.TBody(body))),
		ui.Box("actions",
			resize("add-row", "Add a row", rows+1, columns),
			resize("add-column", "Add a column", rows, columns+1),
			g.If(columns > 1, resize("drop-column", "Drop the last column", rows, columns-1)),
			h.Label(h.Class("flag"), ui.Checkbox(GateTable{Item: f.ID}, f.Table.IsGated, h.ID(controlID(f.ID, "gated"))), g.Text("Column 1 gates its row"))))
}

func tableRow(f *inspect.Functoid, row int) g.Node {
	var cells g.Group
	for column, held := range f.Table.Rows[row] {
		var choices []ui.Choice
		if held < 0 {
			choices = append(choices, ui.Choice{Value: "-1", Label: "Choose…"})
		}
		for i, input := range f.Inputs {
			label := path.Base(input.Text)
			if input.IsConstant {
				label = strconv.Quote(input.Text)
			}
			if i >= firstCellInput || i == held {
				choices = append(choices, ui.Choice{Value: strconv.Itoa(i), Label: fmt.Sprint(i+1, ": ", inspect.Visible(ui.Shorten(label, 40)))})
			}
		}
		cells = append(cells, h.Td(menu(f.ID, fmt.Sprint("cell-", row, "-", column), choices, strconv.Itoa(held),
			SetTableCell{Item: f.ID, Row: row, Column: column}, h.Aria("label", fmt.Sprint("Row ", row+1, ", column ", column+1)))))
	}
	return h.Tr(cells, h.Td(g.If(len(f.Table.Rows) > 1,
		ui.IconButton("bin", fmt.Sprint("Remove row ", row+1), h.ID(controlID(f.ID, "remove-row", row)), ui.Does(RemoveTableRow{Item: f.ID, Row: row})))))
}

// ResizeTable gives a Table Looping functoid's grid a size.
type ResizeTable struct {
	Item    string `json:"item"`
	Rows    int    `json:"rows"`
	Columns int    `json:"columns"`
}

// Intent implements scene.Undoable.
func (ResizeTable) Intent() work.Intent { return work.Intent{Label: "resizing the table"} }

// Do implements scene.Action.
func (a ResizeTable) Do(s *scene.Scene) error {
	return edit(s, func(m *author.MapEditor) error { return m.ResizeTable(inFile(a.Item), a.Rows, a.Columns) })
}

// SetTableCell puts one of a functoid's inputs in a cell of its grid.
type SetTableCell struct {
	Item   string `json:"item"`
	Row    int    `json:"row"`
	Column int    `json:"column"`
	Input  int    `json:"value,string"`
}

// Intent implements scene.Undoable.
func (SetTableCell) Intent() work.Intent { return work.Intent{Label: "the change to the table"} }

// Do implements scene.Action.
func (a SetTableCell) Do(s *scene.Scene) error {
	return edit(s, func(m *author.MapEditor) error { return m.SetTableCell(inFile(a.Item), a.Row, a.Column, a.Input) })
}

// RemoveTableRow removes a row of a functoid's grid.
type RemoveTableRow struct {
	Item string `json:"item"`
	Row  int    `json:"row"`
}

// Intent implements scene.Undoable.
func (RemoveTableRow) Intent() work.Intent { return work.Intent{Label: "removing the row"} }

// Do implements scene.Action.
func (a RemoveTableRow) Do(s *scene.Scene) error {
	return edit(s, func(m *author.MapEditor) error { return m.RemoveTableRow(inFile(a.Item), a.Row) })
}

// GateTable says whether the first cell of each row decides if the row is written.
type GateTable struct {
	Item    string `json:"item"`
	Checked bool   `json:"checked"`
}

// Intent implements scene.Undoable.
func (GateTable) Intent() work.Intent { return work.Intent{Label: "the change to the table"} }

// Do implements scene.Action.
func (a GateTable) Do(s *scene.Scene) error {
	return edit(s, func(m *author.MapEditor) error { return m.GateTable(inFile(a.Item), a.Checked) })
}
