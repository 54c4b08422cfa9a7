package wizard

import (
	"fmt"
	"maps"
	"slices"

	"github.com/debatch/debatch/app/download"
	"github.com/debatch/debatch/app/scene"
	"github.com/debatch/debatch/app/work"
	"github.com/debatch/debatch/engine/inspect"
)

// Feature is the Wizard tab.
var Feature = scene.Feature{Actions: []scene.Action{
	Redraft{}, ShowDraftRecord{}, SetInDraft{}, MoveStop{}, NudgeStop{}, AddStop{}, RemoveStop{}, DownloadDraft{},
}}

// Redraft starts a new draft from the input.
type Redraft struct{}

// Intent implements scene.Undoable.
func (Redraft) Intent() work.Intent { return work.Intent{Label: "the new draft"} }

// Do implements scene.Action.
func (Redraft) Do(s *scene.Scene) error {
	if err := draft(s); err != nil {
		return err
	}
	s.View.Tab = scene.WizardTab
	s.CloseDialog()
	return use(s)
}

// ShowDraftRecord shows one kind of line.
type ShowDraftRecord struct {
	Record int `json:"value,string"`
}

// Do implements scene.Action.
func (a ShowDraftRecord) Do(s *scene.Scene) error {
	if s.Wizard != nil {
		choose(s.Wizard, a.Record)
	}
	return nil
}

// adjust changes the record in view, if it has a field of some index.
func adjust(s *scene.Scene, field int, change func(*inspect.DraftRecord)) error {
	w := s.Wizard
	if w == nil || field < 0 || field >= len(recordOf(w).Fields) {
		return nil
	}
	change(recordOf(w))
	w.Touched = true
	return use(s)
}

// Setting is something of a draft that can be set.
type Setting string

// The settings of the draft, of the record in view, and of one of its fields.
const (
	Root      Setting = "root"
	Namespace Setting = "namespace"
	PerRow    Setting = "per-row"
	AllAlike  Setting = "alike"

	RecordName Setting = "record"
	Delimiter  Setting = "layout"

	FieldName      Setting = "name"
	FieldType      Setting = "type"
	DateFormat     Setting = "format"
	RightJustified Setting = "right"
)

// SetInDraft gives a setting a text, or turns it on or off.
type SetInDraft struct {
	Setting Setting `json:"setting"`
	Field   int     `json:"field,omitempty"`
	Value   string  `json:"value,omitempty"`
	Checked bool    `json:"checked,omitempty"`
}

// Intent implements scene.Undoable.
func (a SetInDraft) Intent() work.Intent {
	isTyped := slices.Contains([]Setting{Root, Namespace, RecordName, FieldName, DateFormat}, a.Setting)
	return work.Intent{Label: "the change to the draft", Joins: isTyped, Topic: fmt.Sprint(a.Setting, a.Field)}
}

// Do implements scene.Action.
func (a SetInDraft) Do(s *scene.Scene) error {
	return adjust(s, a.Field, func(record *inspect.DraftRecord) {
		switch field := &record.Fields[a.Field]; a.Setting {
		case Root:
			s.Wizard.Draft.Root = a.Value
		case Namespace:
			s.Wizard.Draft.Namespace = a.Value
		case PerRow:
			s.Wizard.Draft.PerRow = a.Checked
		case AllAlike:
			makeAlike(s.Wizard)
		case RecordName:
			record.Name = a.Value
		case Delimiter:
			relayOut(record, a.Value)
		case FieldName:
			field.Name = a.Value
		case FieldType:
			field.Type = a.Value
		case DateFormat:
			field.DateFormat = a.Value
		case RightJustified:
			field.Right = a.Checked
		}
	})
}

func movingStop(field int, joins bool) work.Intent {
	return work.Intent{Label: "moving the column stop", Joins: joins, Topic: fmt.Sprint("stop", field)}
}

// setWidth moves the stop after a field. Both its neighbours keep at least one column.
func setWidth(record *inspect.DraftRecord, field, width int) {
	if field+1 == len(record.Fields) || !record.Positional {
		return
	}
	both := record.Fields[field].Width + record.Fields[field+1].Width
	width = min(max(width, 1), both-1)
	record.Fields[field] = resized(record.Fields[field], width)
	record.Fields[field+1] = resized(record.Fields[field+1], both-width)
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
	return adjust(s, a.Field, func(record *inspect.DraftRecord) { setWidth(record, a.Field, a.Column-startOf(record, a.Field)) })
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
	return adjust(s, a.Field, func(record *inspect.DraftRecord) { setWidth(record, a.Field, record.Fields[a.Field].Width+a.By) })
}

// AddStop cuts a field in two at a column.
type AddStop struct {
	Column int `json:"column"`
}

// Intent implements scene.Undoable.
func (AddStop) Intent() work.Intent { return work.Intent{Label: "cutting the field"} }

// Do implements scene.Action.
func (a AddStop) Do(s *scene.Scene) error {
	return adjust(s, 0, func(record *inspect.DraftRecord) {
		for i, f := range record.Fields {
			if width := a.Column - startOf(record, i); record.Positional && width > 0 && width < f.Width {
				second := resized(f, f.Width-width)
				second.Name = fmt.Sprint("Field", len(record.Fields)+1)
				record.Fields = slices.Replace(record.Fields, i, i+1, resized(f, width), second)
				return
			}
		}
	})
}

// RemoveStop joins a field with the next.
type RemoveStop struct {
	Field int `json:"field"`
}

// Intent implements scene.Undoable.
func (RemoveStop) Intent() work.Intent { return work.Intent{Label: "joining the fields"} }

// Do implements scene.Action.
func (a RemoveStop) Do(s *scene.Scene) error {
	return adjust(s, a.Field, func(record *inspect.DraftRecord) {
		if i := a.Field; i+1 < len(record.Fields) && record.Positional {
			record.Fields = slices.Replace(record.Fields, i, i+2, resized(record.Fields[i], record.Fields[i].Width+record.Fields[i+1].Width))
		}
	})
}

// DownloadDraft saves the draft's schemas.
type DownloadDraft struct{}

// Do implements scene.Action.
func (DownloadDraft) Do(s *scene.Scene) error {
	files := maps.Clone(s.Files)
	maps.DeleteFunc(files, func(name string, _ []byte) bool { return !work.IsDraft(name) })
	return download.Several(s, "draft", files)
}
