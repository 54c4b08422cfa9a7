// Package editors is the worker's side of the text editors: what they show, their marks, and what is typed in them.
package editors

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/annotation"
	"github.com/debatch/debatch/internal/app/files"
	"github.com/debatch/debatch/internal/app/mapper"
	"github.com/debatch/debatch/internal/app/protocol"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/text"
	"github.com/debatch/debatch/internal/app/work"
)

// Feature is the editors.
var Feature = scene.Feature{Actions: []scene.Action{Edit{}, Retyped{}, Point{}, Viewport{}, ToggleHex{}, TurnPage{}, Find{}}}

// pasteSize is the length from which any edit counts as a paste, rather than as typing.
const pasteSize = 24

// Edit is a change that an editor has made to its text. Saved work holds edits that were still on their way,
// so the names of its fields must stay.
type Edit struct {
	scene.Passive
	Pane string `json:"target"`
	// Key is that of the text which the edit was made on.
	Key   string              `json:"value"`
	Edits []protocol.TextEdit `json:"edits"`
	// Cut is that of the editor's frame.
	Cut *protocol.Cut `json:"cut,omitempty"`
	// Number is the editor's own count of its edits.
	Number int `json:"number,omitempty"`
	// Joins says that the edit is undone together with the one before.
	Joins  bool `json:"joins,omitempty"`
	Pasted bool `json:"pasted,omitempty"`
}

// Intent implements scene.Undoable.
func (a Edit) Intent() work.Intent {
	name, _ := scene.SplitKey(a.Key)
	label := "typing in "
	if a.Pasted {
		label = "pasting into "
	}
	return work.Intent{Label: label + path.Base(name), Joins: a.Joins, Topic: "/" + name, KeepsView: a.Pane == scene.InputPane}
}

// Do implements scene.Action.
func (a Edit) Do(s *scene.Scene) error {
	name, encodingName := scene.SplitKey(a.Key)
	page := scene.Page{File: name, Key: a.Key}
	if a.Cut != nil {
		page.Cut = *a.Cut
	}
	s.Sent[a.Pane] = page
	encoding := s.EncodingNamed(encodingName)
	if encoding == nil || a.Key != s.KeyOf(name, encoding) || len(a.Edits) == 0 || !s.DocumentIn(name, encoding).Fits(page.Cut) {
		// The file changed under the editor, which is about to be sent the new text.
		s.HasStaleEdits = true
		return nil
	}
	s.View.Passing.Typed[a.Pane] = a.Number
	// An editor that has been typed in keeps its page, even if the worker has meanwhile turned to another.
	s.View.Passing.Pages[a.Pane] = page
	d := s.DocumentIn(name, encoding)
	excerpt := d.Excerpt(page.Cut)
	changes := changesOf(excerpt, a.Edits)
	isLong := slices.ContainsFunc(a.Edits, func(e protocol.TextEdit) bool { return len(e.Insert) >= pasteSize })
	isPaste := a.Pasted || isLong
	isSample := name == s.Input && s.Generated
	// Whoever selects part of a sample and pastes a word means to edit it. Any other paste is their own data.
	first := a.Edits[0]
	replacesSample := isSample && (isLong || a.Pasted && first.From == first.To)
	if replacesSample || selectsAll(excerpt, changes[0].span) {
		s.Revisions[name]++
		changes = []change{{inspect.Span{End: len(d.Text)}, first.Insert}}
	}
	if err := splice(s, name, d, changes); err != nil {
		s.Revisions[name]++
		return err
	}
	if isSample {
		s.Generated = false
	}
	delete(s.View.Passing.Carets, a.Pane)
	s.Touched(name)
	if a.Pane == scene.FilesPane && s.View.Design.Form == scene.TreeForm && author.KindOf(name) == author.SchemaFile {
		// The text was shown because it had no tree, and must not give way to one under the user's hands.
		s.View.Design.Form = ""
	}
	isWhole := changes[0].span == inspect.Span{End: len(d.Text)}
	if isPaste && isWhole {
		renamed, err := showPasted(s, a.Pane, name)
		if err != nil {
			return err
		}
		name = renamed
	}
	if isPaste || d.Text == "" || len(s.Files[name]) == 0 {
		s.Arrived(name)
	}
	return nil
}

// change is a TextEdit with its place in the whole text.
type change struct {
	span   inspect.Span
	insert string
}

func changesOf(excerpt *text.Excerpt, edits []protocol.TextEdit) []change {
	var changes []change
	for _, e := range edits {
		changes = append(changes, change{inspect.Span{Start: excerpt.Offset(e.From), End: excerpt.Offset(e.To)}, e.Insert})
	}
	return changes
}

// selectsAll reports whether a span is all of a full page. Whoever selects all and types means the file.
func selectsAll(page *text.Excerpt, span inspect.Span) bool {
	return !page.IsWhole() && span.Start == page.Start && span.End == page.End() && span.End-span.Start > text.PageSize/2
}

func splice(s *scene.Scene, name string, d *text.Document, changes []change) error {
	var splices []text.Splice
	for _, c := range slices.Backward(changes) {
		splice, err := d.Splice(c.span, c.insert)
		if err != nil {
			return err
		}
		splices = append(splices, splice)
	}
	// The edit may overwrite the document's bytes.
	lineBreak := d.LineEnds().Break()
	for _, splice := range splices {
		if err := s.Type(name, splice); err != nil {
			return err
		}
	}
	// The edit may have taken away what showed the encoding.
	s.NoteEncoding(name, d)
	// The editor must start afresh if a byte order mark was pasted, which is no part of the text, or if lines now break elsewhere.
	if now := s.DocumentIn(name, d.Encoding); len(now.BOM) != len(d.BOM) || now.LineEnds().Break() != lineBreak {
		s.Revisions[name]++
	}
	return nil
}

// showPasted scrolls back to the start of a file that was pasted whole. It returns the file's name, since a .btm that
// was pasted in place of a stylesheet gets the extension that the engine goes by.
func showPasted(s *scene.Scene, pane, name string) (string, error) {
	s.Reveal(pane, 0, false)
	if pane == scene.InputPane {
		s.Seek()
		return name, nil
	}
	text := s.PlainDocument(name).Text
	if author.KindOf(name) != author.MapFile || mapper.IsDrawn(name) || !strings.Contains(text[:min(len(text), 1024)], "<mapsource") {
		return name, nil
	}
	btm := s.FreeName(strings.TrimSuffix(name, path.Ext(name)) + ".btm")
	return btm, files.RenameFile{File: name, To: btm}.Do(s)
}

// Retyped follows the edits that the editors have made again after a frame asked for them.
type Retyped struct {
	scene.Passive
	Number int `json:"number"`
}

// Do implements scene.Action. The session itself waits for this one.
func (Retyped) Do(*scene.Scene) error { return nil }

// Point selects what is at an editor's cursor.
type Point struct {
	scene.Passive
	Pane string `json:"target"`
	At   int    `json:"from"`
	// To is the end of the selection, if there is one.
	To int `json:"to,omitempty"`
}

// Do implements scene.Action.
func (a Point) Do(s *scene.Scene) error {
	excerpt := ShownIn(s, a.Pane).Excerpt
	if excerpt == nil {
		return nil
	}
	offset := excerpt.Offset(a.At)
	line, column := excerpt.Position(offset)
	s.View.Passing.Carets[a.Pane] = fmt.Sprintf("Ln %d, Col %d", line, column)
	if a.Pane == scene.InputPane {
		s.View.Passing.Marked = &scene.Window{From: offset, To: max(excerpt.Offset(a.To), offset)}
	}
	chooseAt(s, a.Pane, offset)
	return nil
}

// chooseAt selects what stands at an offset in a pane's text.
func chooseAt(s *scene.Scene, pane string, offset int) {
	switch pane {
	case scene.InputPane:
		selection.ChooseInInput(s, offset, scene.InputPane)
	case scene.OutputPane:
		selection.ChooseInOutput(s, offset)
	default:
		s.View.Passing.Manual = ""
		if author.KindOf(s.Tab()) != author.SchemaFile {
			return
		}
		if found, isFound := annotation.At(s.Document(s.Tab()).Text, offset); isFound {
			s.View.Passing.Carets[scene.FilesPane] = found.Explanation
			s.View.Passing.Manual = found.Link
		}
		selection.ChooseDeclared(s, s.Tab(), offset)
	}
}

// Viewport says what part of an editor's text is drawn.
type Viewport struct {
	scene.Passive
	Pane string `json:"target"`
	From int    `json:"from"`
	To   int    `json:"to"`
	// Left and Right are the columns in view, if the lines are long. Otherwise both are 0.
	Left  int `json:"left,omitempty"`
	Right int `json:"right,omitempty"`
}

// Do implements scene.Action.
func (a Viewport) Do(s *scene.Scene) error {
	s.View.Passing.Windows[a.Pane] = scene.Window{From: a.From, To: a.To}
	s.View.Passing.Columns[a.Pane] = scene.Window{From: a.Left, To: a.Right}
	return nil
}
