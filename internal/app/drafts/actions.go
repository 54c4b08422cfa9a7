package drafts

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/design"
	"github.com/debatch/debatch/internal/app/config"
	"github.com/debatch/debatch/internal/app/download"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/work"
)

// Feature is the ways to a first schema.
var Feature = scene.Feature{Actions: []scene.Action{Redraft{}, DownloadDraft{}, ConvertToSchema{}, TakeInputAsTable{}, StartSchema{}}}

// Redraft starts a new draft from the input.
type Redraft struct {
	// Reading chooses among close readings, from 0. IsWhole makes one message of the file.
	Reading int  `json:"reading,omitempty"`
	IsWhole bool `json:"isWhole,omitempty"`
}

// Intent implements scene.Undoable.
func (Redraft) Intent() work.Intent { return work.Intent{Label: "the new draft"} }

// Do implements scene.Action.
func (a Redraft) Do(s *scene.Scene) error {
	s.CloseDialog()
	if !IsFlatInput(s) {
		return draftFromXML(s)
	}
	readings, err := infer(s, s.Document(s.InputName()).Text, !a.IsWhole)
	if err != nil {
		return err
	}
	if err := take(s, readings, min(max(a.Reading, 0), len(readings)-1)); err != nil {
		return err
	}
	s.Draft.IsWhole = a.IsWhole
	s.Draft.Touched = a != Redraft{}
	showTree(s, work.DraftBody)
	// Working the roles out again would prefer the user's own schema to the draft that they have just asked for.
	s.Derived = s.Derived && !s.HasOwnSchema()
	return s.Reconfigure(func(c *config.Document) { ReadWith(s, c) })
}

func showTree(s *scene.Scene, file string) {
	s.View.Tab = file
	s.View.Design = scene.DesignView{Form: scene.TreeForm, Followed: s.View.Design.Followed}
}

// draftFromXML makes a schema for the input. XML needs none to be read, so that is the user's own from the start.
func draftFromXML(s *scene.Scene) error {
	inferred, err := author.InferXML(inputOf(s, s.InputName()))
	if err != nil {
		return explain(err)
	}
	instead := ""
	if len(s.Files[work.BlankSchema]) == 0 {
		instead = work.BlankSchema
	}
	return placeXML(s, instead, inferred)
}

// placeXML writes the schemas of an XML sample, in place of a file that is empty or held the sample.
// Those of several namespaces know each other by name, so they keep the names that they came with.
func placeXML(s *scene.Scene, instead string, inferred author.Inferred) error {
	name := inferred.Root + ".xsd"
	if len(inferred.Imports) == 0 {
		name = s.FreeName(name)
	}
	for _, each := range append(slices.Collect(maps.Keys(inferred.Imports)), name) {
		if len(s.Files[each]) > 0 && each != instead {
			return fmt.Errorf("the sample needs a schema named %s; rename the file that has that name", each)
		}
	}
	errs := []error{s.Remove(instead)}
	for _, each := range slices.Sorted(maps.Keys(inferred.Imports)) {
		errs = append(errs, s.Write(each, inferred.Imports[each]))
	}
	return errors.Join(append(errs, place(s, name, inferred))...)
}

func inputOf(s *scene.Scene, name string) engine.Input {
	return engine.Input{Name: name, Reader: bytes.NewReader(s.Files[name])}
}

// place writes a schema of the user's own, which gets its role as a pasted one does.
func place(s *scene.Scene, name string, inferred author.Inferred) error {
	if err := s.Write(name, inferred.Schema); err != nil {
		return err
	}
	s.Arrived(name)
	showTree(s, name)
	s.View.Passing.Remarks = inferred.Notes
	return nil
}

// ConvertToSchema replaces an XML sample or a layout table, which was pasted in a schema's place, with its schema.
type ConvertToSchema struct {
	File string `json:"file"`
}

// Intent implements scene.Undoable.
func (ConvertToSchema) Intent() work.Intent { return work.Intent{Label: "making the schema"} }

// Do implements scene.Action.
func (a ConvertToSchema) Do(s *scene.Scene) error {
	data := s.Files[a.File]
	if !author.IsXML(data) {
		return convertTable(s, a.File)
	}
	inferred, err := author.InferXML(inputOf(s, a.File))
	if err != nil {
		return explain(err)
	}
	// The sample is the best input that there is, unless the user has another.
	if !HasOwnInput(s) {
		s.Generated = false
		err = s.Write(s.InputName(), data)
		s.Arrived(s.InputName())
	}
	return errors.Join(err, placeXML(s, a.File, inferred))
}

func convertTable(s *scene.Scene, file string) error {
	table := engine.Input{Name: file, Reader: strings.NewReader(s.PlainDocument(file).Text)}
	inferred, err := author.InferLayout(table, author.InferOptions{Root: "Rows", Rows: true, LineEnd: InputLineEnd(s)})
	if err != nil {
		return explain(err)
	}
	placeFrame := func(suffix string, frame []byte) error {
		if frame == nil {
			return nil
		}
		return place(s, s.FreeName(strings.TrimSuffix(file, ".xsd")+suffix), author.Inferred{Schema: frame})
	}
	return errors.Join(placeFrame("-header.xsd", inferred.Header), placeFrame("-trailer.xsd", inferred.Trailer), place(s, file, inferred))
}

// TakeInputAsTable makes a schema of a layout table that was pasted as the input, and empties that.
type TakeInputAsTable struct{}

// Intent implements scene.Undoable.
func (TakeInputAsTable) Intent() work.Intent { return ConvertToSchema{}.Intent() }

// Do implements scene.Action.
func (TakeInputAsTable) Do(s *scene.Scene) error {
	input := s.InputName()
	table := s.Document(input).Text
	// The input goes only once the table is known to give a schema.
	if _, err := author.InferLayout(engine.Input{Name: input, Reader: strings.NewReader(table)}, author.InferOptions{}); err != nil {
		return explain(err)
	}
	file := s.FreeName(work.BlankSchema)
	if err := errors.Join(s.Write(file, []byte(table)), s.Write(input, []byte{})); err != nil {
		return err
	}
	return convertTable(s, file)
}

// StartSchema fills an empty schema with a root, a record and a field, to be built on.
type StartSchema struct {
	File   string `json:"file"`
	IsFlat bool   `json:"isFlat,omitempty"`
}

// Intent implements scene.Undoable.
func (StartSchema) Intent() work.Intent { return work.Intent{Label: "starting the schema"} }

// Do implements scene.Action.
func (a StartSchema) Do(s *scene.Scene) error {
	lineEnd := ""
	if a.IsFlat {
		lineEnd = InputLineEnd(s)
	}
	data, err := design.Blank("Root", lineEnd)
	if err != nil || len(s.Files[a.File]) > 0 {
		return err
	}
	return place(s, a.File, author.Inferred{Schema: data})
}

// DownloadDraft saves the draft's schemas.
type DownloadDraft struct{}

// Do implements scene.Action.
func (DownloadDraft) Do(s *scene.Scene) error {
	files := maps.Clone(s.Files)
	maps.DeleteFunc(files, func(name string, _ []byte) bool { return !work.IsDraft(name) })
	return download.Several(s, "draft", files)
}
