package designer

import (
	"fmt"
	"slices"

	"github.com/debatch/debatch/engine/design"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/work"
)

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
