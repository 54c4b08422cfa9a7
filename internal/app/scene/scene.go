// Package scene is what every feature of the playground works on: the open work, its latest run, and what is in view.
//
// A feature is a package of its own, with its actions as types and its views as functions of a Scene.
package scene

import (
	"math/rand/v2"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/config"
	"github.com/debatch/debatch/internal/app/protocol"
	"github.com/debatch/debatch/internal/app/text"
	"github.com/debatch/debatch/internal/app/work"
	"github.com/debatch/debatch/samples"
)

// Scene is one playground's state.
type Scene struct {
	*work.Work
	View View
	// Embedding is nil unless the playground is inside another page.
	Embedding *protocol.Embedding
	// Next gathers what the next frame must carry.
	Next protocol.Frame
	// Sent is the text that each pane's editor has.
	Sent map[string]Page
	// HasStaleEdits says that an editor has sent edits of a text that has since changed, and has yet to hear so.
	HasStaleEdits bool
	// Outline is the last configuration that parsed, so that the strip stays while one is being typed.
	Outline *config.Document
	// Graph has the stages of Outline.
	Graph inspect.StageGraph
	// Result is nil after anything changes that a run depends on.
	Result *Result
	// Memo lasts as long as the workspace is open in this worker.
	Memo Memo
	// Schemas lasts as long as Memo. With it an edit, the sample and the run load a schema once between them.
	Schemas *inspect.SchemaCache

	// superseded is the last finished run, while only schemas have changed since and no other run has begun.
	superseded *Result
	// loaded is nil after an artefact changes.
	loaded    *Loaded
	documents map[string]*text.Document
	// room is that of the input's text before its latest change, until another text takes it.
	room      text.Room
	encodings map[string]*inspect.Encoding
	random    *rand.Rand
	serial    int
	chores    []Chore
	// flush posts the next frame, without views.
	flush func()
}

// New returns a scene with no files. The seed keeps its editors' keys apart from those of the worker before.
func New(seed uint64, flush func()) *Scene {
	s := &Scene{random: rand.New(rand.NewPCG(seed, 0)), encodings: map[string]*inspect.Encoding{}, flush: flush}
	s.serial = int(s.random.Int32())
	s.Resume(NewState(work.Facts{}), nil)
	return s
}

// Resume takes up a workspace that the page already has.
func (s *Scene) Resume(state State, contents map[string][]byte) {
	if state.Epoch == 0 {
		state.Epoch = s.random.Uint32()
	}
	s.Work = work.New(state.Record, contents, s)
	s.View = state.View
	s.View.prepare()
	s.setOutline(config.New())
	s.Sent = map[string]Page{}
	s.Memo = Memo{}
	s.Schemas = &inspect.SchemaCache{}
	s.superseded = nil
	s.Unload()
	s.readOutline()
	state.firstRelease.convert(s)
}

// Open puts another workspace in place of this one. The page keeps the old one if it was edited.
// The fragment is the address that opens the new one again, if any does.
func (s *Scene) Open(fragment string, state State, contents map[string][]byte) {
	if s.HasUnsent() || s.Next.Opened {
		s.flush()
	}
	state.Passing = Passing{Unsaved: s.View.Passing.Unsaved}
	s.Resume(state, contents)
	s.SendAll()
	s.Next.Opened = true
	s.Next.Fragment = fragment
}

// NextSerial returns a number that this scene has not returned before.
func (s *Scene) NextSerial() int {
	s.serial++
	return s.serial
}

// FileChanged forgets whatever depends on a file.
func (s *Scene) FileChanged(name string) {
	if d := s.documents[name]; d != nil && s.MayOverwrite(name) {
		s.room = d.Room()
	}
	delete(s.documents, name)
	switch {
	case author.KindOf(name) != author.SchemaFile || name == s.Input:
		s.superseded = nil
	case s.Run().Done:
		s.superseded = s.Result
	}
	s.Rerun()
	if !s.isMereInput(name) {
		s.loaded = nil
	}
}

// TakeSuperseded returns the run that an edit of a schema has outdated, once, or nil.
func (s *Scene) TakeSuperseded() *Result {
	taken := s.superseded
	s.superseded = nil
	return taken
}

// isMereInput reports whether a file is the input, and no part of what has been loaded.
func (s *Scene) isMereInput(name string) bool {
	// An application reads its inputs from the files as they were when it loaded.
	isInput := (name == s.Input || name == s.Case) && !s.Outline.Has("application")
	return isInput && (s.loaded == nil || !slices.Contains(s.loaded.Workspace.Used(), name))
}

// MayOverwrite implements work.Watcher. The input's run ends with any change, but a download outlasts that.
func (s *Scene) MayOverwrite(name string) bool {
	return s.isMereInput(name) && author.KindOf(name) == author.DataFile && len(s.chores) == 0 && s.Next.Download == nil
}

// Rerun has the workspace run again, even if it was stopped.
func (s *Scene) Rerun() {
	s.Result = nil
	s.View.Passing.Stopped = false
}

// Unload forgets all that was worked out from the files.
func (s *Scene) Unload() {
	s.loaded = nil
	s.Result = nil
	s.documents = map[string]*text.Document{}
}

// Download hands the page a file for the user to save.
func (s *Scene) Download(name string, data []byte) {
	s.Next.Download = &protocol.Download{Name: path.Base(name), Blob: s.Next.Attach(data)}
	s.CloseDialog()
}

// DownloadPart hands the page some of a large file at once.
func (s *Scene) DownloadPart(part protocol.Download, data []byte) {
	if s.Next.Download != nil {
		s.flush()
	}
	part.Blob = s.Next.Attach(data)
	s.Next.Download = &part
	s.flush()
}

// Shows reports whether a pane is part of the page.
func (s *Scene) Shows(pane string) bool {
	return s.Embedding == nil || s.Embedding.Panes == "" || lists(s.Embedding.Panes, pane)
}

// IsLocked reports whether an embed has made a file read-only.
func (s *Scene) IsLocked(name string) bool {
	if s.Embedding == nil || s.Embedding.ReadOnly == nil {
		return false
	}
	names := *s.Embedding.ReadOnly
	return names == "" || names == "*" || lists(names, name)
}

// lists reports whether a parameter names something, with commas or spaces between its names.
func lists(parameter, name string) bool {
	for item := range strings.SplitSeq(parameter, ",") {
		if strings.TrimSpace(item) == name || strings.Contains(" "+item+" ", " "+name+" ") {
			return true
		}
	}
	return false
}

// Memo lets each feature keep what it has worked out, under a type of its own.
type Memo map[reflect.Type]any

// Recall returns a memo's value of a type, which starts as the zero value.
func Recall[T any](memo Memo) *T {
	key := reflect.TypeFor[T]()
	if memo[key] == nil {
		memo[key] = new(T)
	}
	return memo[key].(*T)
}

// FindSample returns the sample of a name.
func FindSample(name string) (samples.Sample, bool) {
	list := samples.List()
	if i := slices.IndexFunc(list, func(sample samples.Sample) bool { return sample.Name == name }); i >= 0 {
		return list[i], true
	}
	return samples.Sample{}, false
}
