// Package download hands the user files: outputs, messages, rejected records, or the whole workspace.
package download

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/archive"
	"github.com/debatch/debatch/internal/app/checks"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/ui"
)

// Dialog is the name of the dialog that offers the downloads.
const Dialog = "download"

// Feature is the downloads.
var Feature = scene.Feature{
	Actions: []scene.Action{SaveFile{}, SaveMessage{}, SaveOutput{}, SaveOutputs{}, SaveRejected{}, SaveTest{}, SaveWorkspace{}},
	Dialogs: []scene.Dialog{{Name: Dialog, Title: "Download", View: view}},
}

var (
	errNothing    = errors.New("there is nothing to download yet")
	errUnfinished = errors.New("the run has not finished")
)

// Several hands the page one file as it is, or several as a zip whose name ends in a word.
func Several(s *scene.Scene, word string, files map[string][]byte) error {
	switch names := slices.Collect(maps.Keys(files)); len(names) {
	case 0:
		return errNothing
	case 1:
		s.Download(names[0], files[names[0]])
		return nil
	}
	return zipped(s, word, files)
}

func zipped(s *scene.Scene, word string, files map[string][]byte) error {
	data, err := archive.Zip(files)
	if err != nil {
		return err
	}
	s.Download(zipName(s, word), data)
	return nil
}

func zipName(s *scene.Scene, word string) string { return slug(s) + "-" + word + ".zip" }

// slug returns a name for the workspace's downloads.
func slug(s *scene.Scene) string {
	if sample, found := scene.FindSample(s.Sample); found && sample.Title == s.Title {
		return s.Sample
	}
	words := strings.FieldsFunc(strings.ToLower(s.Title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return cmp.Or(strings.Join(words, "-"), "debatch")
}

// SaveFile saves one file of the workspace.
type SaveFile struct {
	File string `json:"file"`
}

// Do implements scene.Action.
func (a SaveFile) Do(s *scene.Scene) error {
	// Whoever saves from the list of files may want several.
	dialog := s.View.Passing.Dialog
	s.Download(a.File, s.Files[a.File])
	s.View.Passing.Dialog = dialog
	return nil
}

// SaveMessage saves the message in view as XML. One that could not be read is its own bytes, as its XML is only a part.
type SaveMessage struct{}

// Do implements scene.Action.
func (SaveMessage) Do(s *scene.Scene) error {
	if carried := s.Carried(); hasBody(carried) {
		body := carried.Show(0, fmt.Sprint("step-", s.View.Application.Step))
		s.Download(body.Name, body.Data)
		return nil
	}
	m := s.MessageAt(selection.Viewed(s))
	if m == nil {
		return errNothing
	}
	name := cmp.Or(m.Role, fmt.Sprint("message-", m.Seq))
	switch {
	case m.Group != nil && m.Group.IsCutShort:
		return errors.New("only the beginning of this group is at hand; download the output instead")
	case s.ViewedStage() == inspect.ReceiveID && (m.Failed || len(m.Nodes) == 0):
		d := s.Document(s.InputName())
		s.Download(name+path.Ext(s.InputName()), d.Data[d.ByteOffset(m.Source.Start):d.ByteOffset(m.Source.End)])
	case m.Type() == "":
		s.Download(name+".txt", m.Body())
	default:
		s.Download(name+".xml", m.Body())
	}
	return nil
}

func hasBody(m *inspect.Carried) bool { return m != nil && len(m.PartNames()) > 0 }

// SaveOutput saves the output in view.
type SaveOutput struct{}

// Do implements scene.Action.
func (SaveOutput) Do(s *scene.Scene) error {
	output := s.Output()
	if output == nil {
		return errNothing
	}
	return save(s, output)
}

func save(s *scene.Scene, output *inspect.Output) error {
	if output.IsHeld() {
		s.Download(output.Name, output.Data)
		return nil
	}
	return inParts(s, output)
}

// SaveOutputs saves all that the ports wrote.
type SaveOutputs struct{}

// Do implements scene.Action.
func (SaveOutputs) Do(s *scene.Scene) error {
	if !s.Run().Done {
		return errUnfinished
	}
	switch run := s.Run(); run.Files() {
	case 0:
		return errNothing
	case 1:
		return save(s, run.File(0))
	}
	return zippedInParts(s)
}

// SaveRejected saves what was suspended, ready to run again.
type SaveRejected struct{}

// Do implements scene.Action.
func (SaveRejected) Do(s *scene.Scene) error {
	if !s.Run().Done {
		return errUnfinished
	}
	return Several(s, "rejected", s.Run().Rejected())
}

// SaveTest saves the run as a test.
type SaveTest struct{}

// Do implements scene.Action.
func (SaveTest) Do(s *scene.Scene) error {
	if !s.Run().Done {
		return errUnfinished
	}
	files, err := checks.AsTest(s)
	if err != nil {
		return err
	}
	return zipped(s, "test", forZip(s, files))
}

// SaveWorkspace saves the files that Workspace returns.
type SaveWorkspace struct{}

// Do implements scene.Action.
func (SaveWorkspace) Do(s *scene.Scene) error {
	return zipped(s, "workspace", forZip(s, Workspace(s)))
}

func view(s *scene.Scene) g.Node {
	run := s.Run()
	offer := func(id string, action scene.Action, title, about string, possible bool) g.Node {
		return ui.Tile(title, about, h.ID("get-"+id), ui.Does(action), g.If(!possible, h.Disabled()))
	}
	outputs := "The files that the ports wrote, byte for byte."
	if run.Done && run.Files() == 1 {
		outputs = "`" + path.Base(run.File(0).Name) + "`, byte for byte."
	}
	rejected := "Their original bytes, with header and trailer, ready to correct and run again. It needs a recoverable interchange."
	if run.FailsInParts() {
		rejected = "Each as a file. A part that was split from a message has no bytes of its own, so it is XML."
	}
	whole := "Every file, as a zip that opens here again or runs with `debatch run`."
	if s.IsApplication() {
		rejected = "Each suspended message as a file."
		whole = "A zip that opens here again or runs with `debatch run`. Bindings and source lose their passwords and connection strings, " +
			"and data that is neither an input nor edited is left out."
	}
	return ui.Box("tiles",
		offer("outputs", SaveOutputs{}, "The output", outputs, run.Done && run.Files() > 0),
		offer("message", SaveMessage{}, "This message", "The selected one, as XML.", s.MessageAt(selection.Viewed(s)) != nil || hasBody(s.Carried())),
		offer("rejected", SaveRejected{}, "Only the rejected records", rejected, run.Done && run.Summary.Suspended > 0 && !run.Summary.Failed),
		offer("test", SaveTest{}, "A test", "The files that were read and what they give now, as a folder that `debatch test` passes.",
			run.Done && len(s.Files[s.InputName()]) > 0 && len(s.Load().Pipeline.Problems) == 0),
		offer("workspace", SaveWorkspace{}, "The workspace", whole, true),
	)
}
