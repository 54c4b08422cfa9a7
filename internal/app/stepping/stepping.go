// Package stepping moves through the run of an application: from part to part, instance to instance, and step to step.
package stepping

import (
	"slices"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
)

// Feature is the ways to move.
var Feature = scene.Feature{Actions: []scene.Action{
	SelectPart{}, SelectInstance{}, SelectStep{}, SelectShape{}, TakeStep{}, FollowMessage{},
	ShowListing{}, FilterInstances{}, ShowAspect{}, ShowVariable{}, ShowBodyPart{},
}}

// SelectPart shows a port or an orchestration or, with no ID, the whole application.
type SelectPart struct {
	Part string `json:"part,omitempty"`
}

// Do implements scene.Action.
func (a SelectPart) Do(s *scene.Scene) error {
	view := &s.View.Application
	*view = scene.ApplicationView{Part: a.Part, Zoom: view.Zoom}
	s.Reveal(scene.StepList, 0, false)
	s.Reveal(scene.InstanceList, 0, false)
	part, journal := Part(s), s.Journal()
	if part == nil || journal == nil {
		return nil
	}
	if isOrchestration(part) {
		view.Instance = mostTelling(journal, part)
		return nil
	}
	if activity := journal.At(part); activity.HasOutput {
		s.View.Output = activity.FirstOutput
	}
	return nil
}

// mostTelling returns the number of the first instance that did not complete, or else of the first of all.
// An orchestration that is only ever called has no instances, and shows the first that called it.
func mostTelling(journal *inspect.Journal, orchestration *inspect.Part) int {
	own := journal.At(orchestration).Instances
	if len(own) > 0 {
		unfinished := slices.IndexFunc(own, func(i *inspect.Instance) bool { return i.State != inspect.Completed })
		return own[max(unfinished, 0)].Number
	}
	if i := slices.IndexFunc(journal.Events, func(e *inspect.Event) bool { return e.Part == orchestration && e.Instance != nil }); i >= 0 {
		return journal.Events[i].Instance.Number
	}
	return 0
}

// SelectInstance lights the path of an instance.
type SelectInstance struct {
	Number int `json:"number"`
	// Opens lists its steps, in place of whatever is listed.
	Opens bool `json:"opens,omitempty"`
}

// Do implements scene.Action.
func (a SelectInstance) Do(s *scene.Scene) error {
	instance := numbered(s, a.Number)
	if instance == nil {
		return nil
	}
	view := &s.View.Application
	view.Instance = a.Number
	view.Follows = 0
	if a.Opens {
		view.Part = instance.Part.ID()
		view.Listing = scene.AllSteps
	}
	step, index := s.Step()
	if step == nil || step.Instance != instance || !isOrchestration(step.Part) {
		// Its end shows the whole path, and the variables as they were left.
		index = instance.Events[len(instance.Events)-1]
	}
	Choose(s, index)
	return nil
}

// SelectStep selects an event by its index in the journal.
type SelectStep struct {
	Index int `json:"index"`
}

// Do implements scene.Action.
func (a SelectStep) Do(s *scene.Scene) error {
	Choose(s, a.Index)
	return nil
}

// Choose selects an event, and turns to all that belongs to it: its instance, input, output and problem.
func Choose(s *scene.Scene, index int) {
	view := &s.View.Application
	view.Step = index + 1
	step, _ := s.Step()
	if step == nil {
		return
	}
	view.Shape = ""
	view.Variable = ""
	view.BodyPart = 0
	if view.Aspect == scene.OutputsAspect {
		view.Aspect = scene.MessageAspect
	}
	if step.Instance != nil {
		view.Instance = step.Instance.Number
	}
	if step.Kind == inspect.Sent {
		s.View.Output = step.Output
	}
	if step.Kind == inspect.Arrived && s.IsFed(step.Detail) {
		s.Input = step.Detail
	}
	aroseHere := func(p inspect.Problem) bool {
		at, found := s.Journal().EventOf(p.Diagnostic)
		return found && at == index
	}
	if problem := slices.IndexFunc(s.Problems(), aroseHere); problem >= 0 {
		s.View.Problem = problem
	}
	if _, isListed := Listed(s).RowOf(index); !isListed {
		widen(s, step)
	}
	Reveal(s)
}

// widen lists what has a step that the trace lacks.
func widen(s *scene.Scene, step *inspect.Event) {
	view := &s.View.Application
	view.Follows = 0
	view.Part = ""
	view.Listing = scene.AllSteps
	if step.Instance != nil && isOrchestration(step.Part) {
		view.Part = step.Instance.Part.ID()
	}
}

// Reveal scrolls the lists to what is selected.
func Reveal(s *scene.Scene) {
	_, index := s.Step()
	row, _ := Listed(s).RowOf(index)
	s.Reveal(scene.StepList, row, false)
	s.Reveal(scene.InstanceList, max(slices.Index(Instances(s), Instance(s)), 0), false)
}

// ShowProblem selects the step in which a problem arose, if it arose in one.
func ShowProblem(s *scene.Scene, d *inspect.Diagnostic) {
	if journal := s.Journal(); journal != nil {
		if index, found := journal.EventOf(d); found {
			Choose(s, index)
		}
	}
}

// SelectShape goes to the instance's next visit of a shape in the drawing, and from the last back to the first.
type SelectShape struct {
	Shape string `json:"shape"`
}

// Do implements scene.Action.
func (a SelectShape) Do(s *scene.Scene) error {
	drawn := Drawn(s)
	if drawn == nil {
		return nil
	}
	shape := drawn.Shape(a.Shape)
	visit, isVisited := Path(s)[shape]
	if !isVisited {
		s.View.Application.Shape = a.Shape
		return nil
	}
	_, current := s.Step()
	events := Instance(s).Events
	isNext := func(index int) bool { return index > current && s.Journal().Events[index].Shape == shape }
	if at := slices.IndexFunc(events, isNext); at >= 0 {
		Choose(s, events[at])
	} else {
		Choose(s, visit.First)
	}
	return nil
}

// TakeStep moves some steps on, or back.
type TakeStep struct {
	By int `json:"by"`
}

// Do implements scene.Action.
func (a TakeStep) Do(s *scene.Scene) error {
	if instance := Instance(s); s.View.Application.Listing == scene.AllInstances && instance != nil {
		s.Report(SelectInstance{Number: instance.Number, Opens: true}.Do(s))
	}
	Move(s, scene.StepList, a.By)
	return nil
}

// Move answers the arrow keys in the list of steps or of instances.
func Move(s *scene.Scene, list string, by int) {
	if list == scene.InstanceList {
		if all := Instances(s); len(all) > 0 {
			row := min(max(slices.Index(all, Instance(s))+by, 0), len(all)-1)
			s.Report(SelectInstance{Number: all[row].Number}.Do(s))
		}
		return
	}
	steps := Listed(s)
	_, index := s.Step()
	row, isListed := steps.RowOf(index)
	if !isListed && by > 0 {
		row--
	}
	if steps.Len > 0 {
		Choose(s, steps.At(min(max(row+by, 0), steps.Len-1)))
	}
}

// FollowMessage lists the steps of one message or, with no number, stops doing so.
type FollowMessage struct {
	Number int `json:"number,omitempty"`
}

// Do implements scene.Action.
func (a FollowMessage) Do(s *scene.Scene) error {
	view := &s.View.Application
	view.Follows = a.Number
	view.Part = ""
	view.Listing = scene.AllSteps
	Reveal(s)
	return nil
}

// ShowListing chooses what the trace lists.
type ShowListing struct {
	Listing scene.Listing `json:"listing,omitempty"`
}

// Do implements scene.Action.
func (a ShowListing) Do(s *scene.Scene) error {
	s.View.Application.Listing = a.Listing
	s.View.Application.Follows = 0
	Reveal(s)
	return nil
}

// FilterInstances lists the instances in one state or, with none, all of them.
type FilterInstances struct {
	State inspect.InstanceState `json:"value,omitempty"`
	// Everywhere takes in those of all orchestrations.
	Everywhere bool `json:"everywhere,omitempty"`
}

// Do implements scene.Action.
func (a FilterInstances) Do(s *scene.Scene) error {
	view := &s.View.Application
	view.State = a.State
	view.Listing = scene.AllInstances
	if a.Everywhere {
		view.Part = ""
	}
	if all := Instances(s); len(all) > 0 && !slices.Contains(all, Instance(s)) {
		return SelectInstance{Number: all[0].Number}.Do(s)
	}
	Reveal(s)
	return nil
}

// ShowAspect chooses what is shown below the trace.
type ShowAspect struct {
	Aspect scene.Aspect `json:"aspect,omitempty"`
}

// Do implements scene.Action.
func (a ShowAspect) Do(s *scene.Scene) error {
	if step, _ := s.Step(); step == nil && a.Aspect != scene.OutputsAspect {
		Move(s, scene.StepList, 1)
	}
	s.View.Application.Aspect = a.Aspect
	return nil
}

// ShowVariable shows the message that a variable holds.
type ShowVariable struct {
	Variable string `json:"variable"`
}

// Do implements scene.Action.
func (a ShowVariable) Do(s *scene.Scene) error {
	view := &s.View.Application
	view.Variable = a.Variable
	view.BodyPart = 0
	view.Aspect = scene.MessageAspect
	return nil
}

// ShowBodyPart shows one part of a message that has several.
type ShowBodyPart struct {
	Index int `json:"index"`
}

// Do implements scene.Action.
func (a ShowBodyPart) Do(s *scene.Scene) error {
	s.View.Application.BodyPart = a.Index
	return nil
}
