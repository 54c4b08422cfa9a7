// Package opening opens workspaces: samples, links, saved work, and files from a drop, a server or a host page.
package opening

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/protocol"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/share"
	"github.com/debatch/debatch/internal/app/sharing"
	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/work"
	"github.com/debatch/debatch/samples"
)

// Feature is the ways to open a workspace, and to keep one.
var Feature = scene.Feature{
	Actions: []scene.Action{
		Embed{}, Open{}, OpenBlank{}, OpenFiles{}, OpenFolder{}, OpenSaved{}, OpenFailed{}, Resume{}, Drop{}, SettleDrop{},
		ShowGallery{}, RenameWork{}, ReportSaving{}, ReportCopy{}, ToggleGuide{},
	},
	Dialogs: []scene.Dialog{
		{Name: galleryDialog, Title: "Samples and your work", View: gallery},
		{Name: scene.OpenDialog, Title: "Open your files", View: openChoices},
		{Name: dropDialog, Title: "Replace what you have edited?", View: dropChoices},
		{Name: RenameDialog, Title: "Rename this work", View: renameView},
	},
}

// blankFragment is the address of a new workspace.
const blankFragment = "new"

// maxTitle is in bytes.
const maxTitle = 80

// begin opens a workspace that has no history yet.
func begin(s *scene.Scene, fragment string, files map[string][]byte, facts work.Facts) {
	_, isConfigured := files[inspect.ConfigName]
	facts.Derived = !isConfigured
	facts.Due = work.Due{Opening: true}
	s.Open(fragment, scene.NewState(facts), files)
	s.View.Passing.Seeking = true
}

// ShowFirstTab chooses the tab of a workspace that has just opened, unless a link has chosen one.
func ShowFirstTab(s *scene.Scene) {
	switch {
	case s.View.Tab != "":
	case s.IsApplication():
		s.View.Tab = scene.OptionsTab
	case s.Draft != nil && !s.Has(work.BlankSchema):
		s.View.Tab = work.DraftBody
	default:
		s.View.Tab = slices.Concat(s.Load().Pipeline.Artefacts(inspect.ReceiveID), s.Named(author.SchemaFile), s.Named(author.MapFile), []string{inspect.ConfigName})[0]
	}
	if s.Embedding == nil {
		return
	}
	switch tab := s.Embedding.Tab; {
	case s.Has(tab) && tab != s.InputName():
		s.View.Tab = tab
	case tab == "options":
		s.View.Tab = scene.OptionsTab
	case tab == "properties":
		s.View.Properties = true
	case tab == "round-trip":
		s.View.RoundTrip = true
	}
}

// Embed says that the playground is inside another page. It comes before any workspace.
type Embed struct {
	Embedding protocol.Embedding `json:"embedding"`
}

// Do implements scene.Action.
func (a Embed) Do(s *scene.Scene) error {
	s.Embedding = &a.Embedding
	return nil
}

// OpenBlank opens a workspace to paste into.
type OpenBlank struct{}

// Do implements scene.Action.
func (OpenBlank) Do(s *scene.Scene) error {
	openBlank(s, "")
	return nil
}

func openBlank(s *scene.Scene, fragment string) {
	state := scene.NewState(work.Facts{Title: scene.Untitled, Unnamed: true, Input: work.BlankInput, Derived: true})
	state.Tab = work.BlankSchema
	s.Open(fragment, state, map[string][]byte{
		work.BlankInput: {}, work.BlankSchema: {}, work.BlankMap: {}, inspect.ConfigName: []byte("input: " + work.BlankInput + "\n"),
	})
}

// Open opens what follows # in the address.
type Open struct {
	Fragment string `json:"fragment"`
}

// Do implements scene.Action.
func (a Open) Do(s *scene.Scene) error {
	var err error
	switch name, isSample := strings.CutPrefix(a.Fragment, "sample="); {
	case a.Fragment == "":
		err = openSample(s, samples.Default)
	case a.Fragment == blankFragment:
		openBlank(s, blankFragment)
	case isSample:
		err = openSample(s, name)
	case strings.HasPrefix(a.Fragment, share.Prefix):
		err = openLink(s, a.Fragment)
	case strings.HasPrefix(a.Fragment, "work="):
		err = errors.New("this address names work saved in another browser, or since deleted; Share makes a link that carries its files")
	default:
		err = errors.New("this address names no sample or shared workspace")
	}
	return fallBack(s, err)
}

func openLink(s *scene.Scene, fragment string) error {
	shared, err := share.Parse(fragment)
	if err != nil {
		return err
	}
	begin(s, fragment, shared.Files, work.Facts{Title: cmp.Or(ui.Shorten(shared.Title, maxTitle), "Shared workspace")})
	sharing.Show(s, shared.View)
	return nil
}

func openSample(s *scene.Scene, name string) error {
	sample, found := scene.FindSample(name)
	if !found {
		return fmt.Errorf("there is no sample named %q", ui.Shorten(name, maxTitle))
	}
	files := map[string][]byte{}
	err := fs.WalkDir(samples.FS, name, func(file string, entry fs.DirEntry, err error) error {
		inside := strings.TrimPrefix(file, name+"/")
		// Its expectations would fail at the first edit, which is what the reader is invited to make.
		isLeftOut := author.IsExpectation(inside) || strings.HasPrefix(inside, "cases/") || inside == "README.md"
		if err == nil && !entry.IsDir() && !isLeftOut {
			files[inside], err = samples.FS.ReadFile(file)
		}
		return err
	})
	if err != nil {
		return err
	}
	begin(s, "sample="+name, files, work.Facts{Title: sample.Title, Sample: name})
	return nil
}

// OpenFailed says why the page could not get a workspace.
type OpenFailed struct {
	Reason string `json:"reason"`
}

// Do implements scene.Action.
func (a OpenFailed) Do(s *scene.Scene) error { return fallBack(s, errors.New(a.Reason)) }

// fallBack gives a page that has nothing open an empty workspace to show its error on.
func fallBack(s *scene.Scene, err error) error {
	if err != nil && len(s.Files) == 0 {
		openBlank(s, blankFragment)
	}
	return err
}

// OpenSaved opens work that the browser has kept.
type OpenSaved struct {
	protocol.Attached
	State string `json:"state"`
}

// Do implements scene.Action.
func (a OpenSaved) Do(s *scene.Scene) error {
	saved, err := scene.DecodeState(a.State, a.Names)
	if err != nil {
		// The files are the work. A state from another version is not worth losing them for.
		saved = scene.NewState(work.Facts{Title: "Saved work"})
		saved.Edited = true
		saved.Tab = inspect.ConfigName
	}
	s.Open("", saved, a.Files)
	return nil
}

// Resume takes over from a worker that was replaced.
type Resume struct {
	protocol.Attached
	State string `json:"state"`
}

// Do implements scene.Action.
func (a Resume) Do(s *scene.Scene) error {
	saved, err := scene.DecodeState(a.State, a.Names)
	s.Resume(saved, a.Files)
	return err
}

// OpenFiles opens what a server or a host page supplied.
type OpenFiles struct {
	protocol.Attached
	Fragment string `json:"fragment"`
}

// Do implements scene.Action.
func (a OpenFiles) Do(s *scene.Scene) error {
	d, err := unpack(a.Files)
	if err != nil {
		return fallBack(s, err)
	}
	begin(s, a.Fragment, d.files, work.Facts{Title: cmp.Or(d.title, "Workspace")})
	return d.omission()
}

// OpenFolder opens a folder that cannot be listed, or else answers with the files that it still wants.
// The page then sends it again, with all the files that it has got.
type OpenFolder struct {
	protocol.Attached
	Fragment string `json:"fragment"`
	// Absent names the files that the folder does not have.
	Absent []string `json:"absent"`
}

// Do implements scene.Action.
func (a OpenFolder) Do(s *scene.Scene) error {
	s.Next.Wanted = inspect.Lacking(work.FS(a.Files), a.Absent)
	if len(s.Next.Wanted) > 0 {
		return nil
	}
	return OpenFiles{Attached: a.Attached, Fragment: a.Fragment}.Do(s)
}
