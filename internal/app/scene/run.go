package scene

import (
	"slices"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/harness"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/config"
	"github.com/debatch/debatch/internal/app/work"
)

// Loaded is what depends on the artefacts alone.
type Loaded struct {
	Workspace *inspect.Workspace
	Pipeline  *inspect.Pipeline
	// IsYAML says that the configuration parses.
	IsYAML bool
	Memo   Memo
	// ofCase is the file of the application's test case whose inputs Pipeline has, or "".
	ofCase string
}

// Result is a run, and what has been worked out from it.
type Result struct {
	*inspect.Run
	Serial int
	// Tests is nil until the workspace has been judged.
	Tests []harness.Result
	// Coverage is what those tests reached of each map.
	Coverage []*harness.MapCoverage
	// Memo is emptied whenever the run has gone further.
	Memo Memo
}

// NewWorkspace returns the files as they are now, with none of them counted as read.
func (s *Scene) NewWorkspace() *inspect.Workspace {
	return inspect.OpenCached(work.FS(s.Files), s.Schemas)
}

// Load compiles the configuration, unless it has been since the artefacts last changed.
func (s *Scene) Load() *Loaded {
	if s.loaded == nil || s.Outline.Has("application") && s.loaded.ofCase != s.Case {
		workspace := s.NewWorkspace()
		s.loaded = &Loaded{Workspace: workspace, Pipeline: workspace.Load(s.Files[inspect.ConfigName]), Memo: Memo{}}
		s.loaded.IsYAML = s.readOutline()
		s.loadCase()
		if name := s.loaded.Pipeline.InputName(); name != "" {
			s.Input = name
		}
	}
	return s.loaded
}

// readOutline reports whether the configuration parses.
func (s *Scene) readOutline() bool {
	parsed, err := config.Parse(s.PlainDocument(inspect.ConfigName).Text)
	if err == nil {
		s.setOutline(parsed)
	}
	return err == nil
}

func (s *Scene) setOutline(c *config.Document) {
	s.Outline = c
	s.Graph = GraphOf(c)
}

// Run returns the latest run, which is empty while the workspace is stopped.
func (s *Scene) Run() *Result {
	if s.Result == nil {
		return &Result{Run: &inspect.Run{}, Memo: Memo{}}
	}
	return s.Result
}

// InputName returns the name of the file that is run. Of an application's inputs and replies, that is the one in view.
func (s *Scene) InputName() string {
	// Loading is what may hang, so a workspace that was stopped goes by what it knew.
	if !s.View.Passing.Stopped {
		s.Load()
	}
	if s.IsApplication() {
		return s.shownFedFile()
	}
	if s.Case != "" {
		return s.Case
	}
	if s.Input == "" {
		s.Input = append(s.Named(author.DataFile), work.BlankInput)[0]
	}
	return s.Input
}

// IsRead reports whether a file has a part in the run.
func (s *Scene) IsRead(name string) bool {
	return name == inspect.ConfigName || name == s.InputName() || slices.Contains(s.dataFiles(), name) || slices.Contains(s.Load().Workspace.Used(), name)
}

// FilesRead returns the files that have a part in the run.
func (s *Scene) FilesRead() map[string][]byte {
	files := map[string][]byte{}
	names := append(s.Load().Workspace.Used(), inspect.ConfigName, s.InputName())
	names = append(names, s.dataFiles()...)
	if application := s.Application(); application != nil {
		// Which of them are read depends on the inputs.
		names = append(names, application.Sources()...)
	}
	for _, name := range names {
		if s.Has(name) {
			files[name] = s.Files[name]
		}
	}
	return files
}

// StageAt returns nil if the run has no such stage.
func (s *Scene) StageAt(id inspect.StageID) *inspect.Stage { return s.Run().Stage(id) }

// MessageAt returns nil if the run has no such message.
func (s *Scene) MessageAt(at Spot) *inspect.Message {
	if stage := s.StageAt(at.Stage); stage != nil && stage.Has(at.Row) {
		return stage.Message(at.Row)
	}
	return nil
}

// FirstMessage returns the first row of a stage that is not a header.
func (s *Scene) FirstMessage(id inspect.StageID) Spot {
	stage := s.StageAt(id)
	if stage == nil || stage.Len() == 0 {
		return Spot{Stage: id, Row: -1, Node: -1}
	}
	if stage.Len() > 1 && stage.Row(0).Role != "" {
		return Spot{Stage: id, Row: 1, Node: -1}
	}
	return Spot{Stage: id, Row: 0, Node: -1}
}

// Selection returns what the user selected, as far as this run has it.
func (s *Scene) Selection() Spot {
	at := s.View.Selection
	m := s.MessageAt(at)
	if m == nil {
		return s.FirstMessage(inspect.ReceiveID)
	}
	if at.Node >= len(m.Nodes) {
		at.Node = -1
	}
	return at
}

// Problems returns the errors of loading, then those of the run, then the warnings.
func (s *Scene) Problems() []inspect.Problem {
	if s.View.Passing.Stopped {
		return nil
	}
	run := s.Run()
	known := Recall[orderedProblems](run.Memo)
	if *known != nil {
		return *known
	}
	var errs, warnings []inspect.Problem
	pipeline := s.Load().Pipeline
	for _, d := range pipeline.Problems {
		errs = append(errs, s.placed(inspect.Problem{Diagnostic: d, Stage: pipeline.StageOf(d), Row: -1}))
	}
	for _, p := range run.Problems {
		if inspect.IsError(p.Diagnostic) {
			errs = append(errs, s.placed(p))
		} else {
			warnings = append(warnings, p)
		}
	}
	*known = append(errs, warnings...)
	return *known
}

type orderedProblems []inspect.Problem

// ListProblemsNear makes sure that Problems has those of a message.
func (s *Scene) ListProblemsNear(at Spot) {
	if run := s.Run(); run.Unlisted > 0 {
		run.ListProblemsNear(s.StageAt(at.Stage), at.Row)
		*Recall[orderedProblems](run.Memo) = nil
	}
}

// placed gives an error that suspended no message the stage that it lies in, if it lies in any.
func (s *Scene) placed(p inspect.Problem) inspect.Problem {
	switch {
	case p.Row >= 0 || s.IsApplication():
	case p.File == inspect.ConfigName && s.Load().IsYAML:
		p.Stage = s.StageOfPath(s.Outline.PathAt(p.Line, p.Column))
	case p.File == s.InputName():
		p.Stage = inspect.ReceiveID
	}
	return p
}

// Problem returns the one in view, and its index.
func (s *Scene) Problem() (p inspect.Problem, index int, found bool) {
	all := s.Problems()
	if len(all) == 0 {
		return p, 0, false
	}
	index = min(max(s.View.Problem, 0), len(all)-1)
	return all[index], index, true
}

// PlacesOf returns a diagnostic's own place, and then those of its notes.
func PlacesOf(d *inspect.Diagnostic) []inspect.Location {
	places := []inspect.Location{d.Location}
	for _, note := range d.Notes {
		places = append(places, note.Location)
	}
	return places
}
