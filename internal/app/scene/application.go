package scene

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/debatch/debatch/engine/harness"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/engine/workspace"
	"github.com/debatch/debatch/internal/app/config"
	"github.com/debatch/debatch/internal/app/work"
)

// DiagramPane has the drawing of an application, or of one of its orchestrations.
const DiagramPane = "diagram"

// The virtual lists of an application's run.
const (
	StepList     = "step-list"
	InstanceList = "instance-list"
)

// Listing is what the trace lists.
type Listing string

// The listings.
const (
	AllSteps     Listing = ""
	PortSteps    Listing = "ports"
	AllInstances Listing = "instances"
)

// Aspect is what is shown below the trace.
type Aspect string

// The aspects.
const (
	OutputsAspect   Aspect = ""
	MessageAspect   Aspect = "message"
	ContextAspect   Aspect = "context"
	VariablesAspect Aspect = "variables"
)

// ApplicationView is what is in view of an application. Links carry it, so a field keeps its name and meaning.
type ApplicationView struct {
	// Part is the ID of the port or orchestration whose steps are listed, or "" for the whole application.
	Part string `json:"part,omitempty"`
	// Instance, Step and Follows are the numbers of an instance, an event and a message. They count from 1, and 0 is none.
	Instance int `json:"instance,omitempty"`
	Step     int `json:"step,omitempty"`
	Follows  int `json:"follows,omitempty"`
	// Shape is the ID of one that is selected though the instance never got there.
	Shape   string                `json:"shape,omitempty"`
	Listing Listing               `json:"listing,omitempty"`
	State   inspect.InstanceState `json:"state,omitempty"`
	Aspect  Aspect                `json:"aspect,omitempty"`
	// Variable names the message that is shown in place of the step's own, and BodyPart is the index of one of its parts.
	Variable string `json:"variable,omitempty"`
	BodyPart int    `json:"bodyPart,omitempty"`
	// Zoom counts how many times the drawing has been made smaller.
	Zoom int `json:"zoom,omitempty"`
}

// IsApplication reports whether the workspace describes a whole application, even one that does not load.
func (s *Scene) IsApplication() bool {
	if !s.View.Passing.Stopped {
		s.Load()
	}
	return s.Outline.Has("application")
}

// Application returns nil unless the workspace is one, and loads.
func (s *Scene) Application() *inspect.Application {
	if s.View.Passing.Stopped {
		return nil
	}
	return s.Load().Pipeline.Application
}

// Journal returns nil unless an application has run, or is running.
func (s *Scene) Journal() *inspect.Journal { return s.Run().Journal }

// FedFile is a file that arrives at a port of an application.
type FedFile struct {
	Name, Port string
	IsReply    bool
}

// loadCase puts the inputs, replies and stand-ins of an application's open test case in place of the workspace's.
// A case that cannot run is closed, and the Test tab says why.
func (s *Scene) loadCase() {
	if s.Case == "" || !s.Outline.Has("application") {
		return
	}
	config, err := harness.ConfigOfCase(work.FS(s.Files), s.loaded.Pipeline.Config, path.Dir(s.Case))
	if err != nil {
		s.Case = ""
		return
	}
	s.loaded.Pipeline = s.loaded.Workspace.Compile(config)
	s.loaded.ofCase = s.Case
}

// fedByCase is FedFiles for the open test case.
func (s *Scene) fedByCase() (files []FedFile) {
	config := s.loaded.Pipeline.Config
	for _, input := range config.Inputs {
		if input.File != "" {
			files = append(files, FedFile{Name: FileNamed(input.File), Port: input.Port})
		}
	}
	for _, port := range slices.Sorted(maps.Keys(config.Replies)) {
		for _, file := range config.Replies[port] {
			files = append(files, FedFile{Name: FileNamed(file), Port: port, IsReply: true})
		}
	}
	return files
}

// FedFiles returns an application's inputs, and then its replies.
func (s *Scene) FedFiles() []FedFile {
	if s.Case != "" && s.Application() != nil && s.loaded.ofCase != "" {
		return s.fedByCase()
	}
	return s.fedByWorkspace()
}

// dataFiles names those that the workspace feeds, and those of an open test case.
func (s *Scene) dataFiles() (names []string) {
	for _, file := range slices.Concat(s.FedFiles(), s.fedByWorkspace()) {
		names = append(names, file.Name)
	}
	if s.Case != "" {
		names = append(names, path.Join(path.Dir(s.Case), "case.yaml"))
	}
	return names
}

func (s *Scene) fedByWorkspace() (files []FedFile) {
	for _, input := range s.Outline.Items("inputs") {
		if file := s.Outline.Get(input + ".file"); file != "" {
			files = append(files, FedFile{Name: FileNamed(file), Port: s.Outline.Get(input + ".port")})
		}
	}
	for i, port := range s.Outline.Keys("replies") {
		for _, file := range s.Outline.List(config.Item("replies", i)) {
			files = append(files, FedFile{Name: FileNamed(file), Port: port, IsReply: true})
		}
	}
	return files
}

// FileNamed returns the name of a file that the configuration refers to.
func FileNamed(reference string) string { return workspace.Resolve(inspect.ConfigName, reference) }

// IsFed reports whether a file is one of an application's inputs or replies.
func (s *Scene) IsFed(name string) bool {
	return slices.ContainsFunc(s.FedFiles(), func(file FedFile) bool { return file.Name == name })
}

// shownFedFile returns the input or reply that the user chose, or else the first. With none, it is a file still to be pasted.
func (s *Scene) shownFedFile() string {
	files := s.FedFiles()
	switch {
	case s.IsFed(s.Input):
	case len(files) > 0:
		s.Input = files[0].Name
	case s.Input == "" || len(s.Files[s.Input]) > 0 && len(s.Due.Arrived) == 0:
		s.Input = s.FreeName(work.BlankInput)
	}
	return s.Input
}

// Step returns the event that is selected, and its index. It returns nil if there is none.
func (s *Scene) Step() (*inspect.Event, int) {
	index := s.View.Application.Step - 1
	if journal := s.Journal(); journal != nil && index >= 0 && index < len(journal.Events) {
		return journal.Events[index], index
	}
	return nil, -1
}

// Variables returns those in scope at the step that is selected.
func (s *Scene) Variables() []inspect.Variable {
	if step, index := s.Step(); step != nil && s.Run().Done {
		return s.Journal().Variables(index)
	}
	return nil
}

// Carried returns the message that is in view: that of a chosen variable, or else the step's own. It may be nil.
func (s *Scene) Carried() *inspect.Carried {
	step, _ := s.Step()
	if step == nil {
		return nil
	}
	if name := s.View.Application.Variable; name != "" {
		for _, variable := range s.Variables() {
			if variable.Name == name && variable.Message != nil {
				return variable.Message
			}
		}
	}
	return step.Message()
}

// Aspect returns what is shown below the trace. A step that has no message shows its variables instead.
func (s *Scene) Aspect() Aspect {
	step, _ := s.Step()
	switch chosen := s.View.Application.Aspect; {
	case step == nil || chosen == OutputsAspect:
		return OutputsAspect
	case s.Carried() == nil && step.Instance != nil:
		return VariablesAspect
	case chosen == VariablesAspect && step.Instance == nil:
		return MessageAspect
	default:
		return chosen
	}
}

// shownMessage is the last message that was written out for the editor.
type shownMessage struct {
	name   string
	output *inspect.Output
}

// applicationOutput is Output for an application: a file that a port sent, or the message in view.
func (s *Scene) applicationOutput() *inspect.Output {
	run, aspect := s.Run(), s.Aspect()
	if aspect == OutputsAspect && run.Files() > 0 {
		return run.File(s.OutputIndex())
	}
	m := s.Carried()
	if aspect != MessageAspect || m == nil || len(m.PartNames()) == 0 {
		return nil
	}
	view := s.View.Application
	if step, _ := s.Step(); step.Kind == inspect.Sent && step.Output < run.Files() {
		return run.File(step.Output)
	}
	part := max(min(view.BodyPart, len(m.PartNames())-1), 0)
	name := fmt.Sprint("step-", view.Step)
	if view.Variable != "" {
		name += "-" + view.Variable
	}
	if part > 0 {
		name += fmt.Sprint("-part-", part+1)
	}
	last := Recall[shownMessage](run.Memo)
	if last.name != name {
		*last = shownMessage{name, m.Show(part, name)}
	}
	return last.output
}
