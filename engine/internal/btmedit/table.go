package btmedit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/debatch/debatch/engine/internal/xmledit"
)

// A Table Looping functoid's first input is its scope, and its second the number of columns. Each cell of its grid
// holds the GUID of one of the inputs after those.
const columnsInput = 1

// The largest grid that can be made.
const (
	maxRows    = 1000
	maxColumns = 228
)

// ResizeTable gives a Table Looping functoid's grid a size, by adding empty cells or dropping the last.
// It keeps the second input in step, and adds it if it is not there.
func (m *Map) ResizeTable(id string, rows, columns int) error {
	f, err := m.functoid(id)
	if err != nil {
		return err
	}
	if rows < 1 || rows > maxRows || columns < 1 || columns > maxColumns {
		return fmt.Errorf("a table has from 1 to %d rows, and from 1 to %d columns", maxRows, maxColumns)
	}
	if err := m.stateColumns(id, inputsOf(f), columns); err != nil {
		return err
	}
	table := ensure(f, "TableLoopingData")
	table.Set("Rows", strconv.Itoa(rows))
	table.Set("Columns", strconv.Itoa(columns))
	table.Set("Gated", cmp.Or(table.Get("Gated"), "No"))
	for _, row := range resize(table, "Row", rows) {
		for _, cell := range resize(row, "Column", columns) {
			// A new cell gets the attribute, empty.
			cell.Set("Value", cell.Get("Value"))
		}
	}
	return nil
}

func (m *Map) stateColumns(id string, inputs []*xmledit.Element, columns int) error {
	if len(inputs) == 0 {
		return errors.New("first link the record that the table loops on; it is input 1")
	}
	if len(inputs) > columnsInput && isConstant(inputs[columnsInput]) {
		// Any other constant is a value for the cells, which the user has added before the size.
		if _, err := strconv.Atoi(cmp.Or(inputs[columnsInput].Get("Value"), "0")); err == nil {
			return m.SetConstant(id, columnsInput, strconv.Itoa(columns))
		}
	}
	if err := m.AddConstant(id, strconv.Itoa(columns)); err != nil {
		return err
	}
	return m.MoveInput(id, len(inputs), columnsInput)
}

// resize adds or removes children of a name, at the end, and returns those that there then are.
func resize(parent *xmledit.Element, name string, count int) []*xmledit.Element {
	children := descend(parent, name)
	for len(children) < count {
		children = append(children, appendChild(parent, name))
	}
	for _, surplus := range slices.Backward(children[count:]) {
		surplus.Remove()
	}
	return children[:count]
}

func (m *Map) table(id string) (*xmledit.Element, error) {
	f, err := m.functoid(id)
	if err != nil {
		return nil, err
	}
	table := child(f, "TableLoopingData")
	if table == nil {
		return nil, fmt.Errorf("%s has no table", nameOf(f))
	}
	return table, nil
}

// SetTableCell puts one of the functoid's inputs in a cell of its grid. All three count from 0.
func (m *Map) SetTableCell(id string, row, column, inputIndex int) error {
	table, err := m.table(id)
	if err != nil {
		return err
	}
	input, err := m.input(id, inputIndex)
	if err != nil {
		return err
	}
	rows := descend(table, "Row")
	if row < 0 || row >= len(rows) || column < 0 || column >= len(descend(rows[row], "Column")) {
		return fmt.Errorf("the table has no row %d with a column %d", row+1, column+1)
	}
	input.Set("Guid", cmp.Or(input.Get("Guid"), newGUID()))
	descend(rows[row], "Column")[column].Set("Value", input.Get("Guid"))
	return nil
}

// RemoveTableRow removes a row of the grid, counting from 0.
func (m *Map) RemoveTableRow(id string, row int) error {
	table, err := m.table(id)
	if err != nil {
		return err
	}
	rows := descend(table, "Row")
	if row < 0 || row >= len(rows) || len(rows) == 1 {
		return errors.New("a table needs one row")
	}
	rows[row].Remove()
	table.Set("Rows", strconv.Itoa(len(rows)-1))
	return nil
}

// GateTable says whether the first cell of each row decides if the row is written.
func (m *Map) GateTable(id string, isGated bool) error {
	table, err := m.table(id)
	if err != nil {
		return err
	}
	if isGated {
		table.Set("Gated", "Yes")
	} else {
		table.Set("Gated", "No")
	}
	return nil
}
