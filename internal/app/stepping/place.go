package stepping

import (
	"slices"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
)

// Part returns the port or orchestration that is selected, or nil for the whole application.
func Part(s *scene.Scene) *inspect.Part {
	if application := s.Application(); application != nil {
		return application.Part(s.View.Application.Part)
	}
	return nil
}

func isOrchestration(part *inspect.Part) bool {
	return part != nil && part.Kind == inspect.OrchestrationPart
}

// Drawn returns the orchestration that is drawn, or nil if it is the application. The drawing follows the selected
// step into an orchestration and out again, unless only the ports are listed.
func Drawn(s *scene.Scene) *inspect.Part {
	step, _ := s.Step()
	part := Part(s)
	switch {
	case step != nil && isOrchestration(step.Part) && (s.View.Application.Listing != scene.PortSteps || isOrchestration(part)):
		return step.Part
	case isOrchestration(part) && s.View.Application.Follows == 0:
		return part
	}
	return nil
}

// Instance returns the one whose path is lit, or nil.
func Instance(s *scene.Scene) *inspect.Instance {
	if step, _ := s.Step(); step != nil && step.Instance != nil {
		return step.Instance
	}
	return numbered(s, s.View.Application.Instance)
}

func numbered(s *scene.Scene, number int) *inspect.Instance {
	if journal := s.Journal(); journal != nil && number >= 1 && number <= len(journal.Instances) {
		return journal.Instances[number-1]
	}
	return nil
}

// Steps are the events that the trace lists, in order.
type Steps struct {
	// indexes are in the journal. They are nil if the list has all of its events.
	indexes []int
	Len     int
}

// At returns the journal's index for a row.
func (l Steps) At(row int) int {
	if l.indexes == nil {
		return row
	}
	return l.indexes[row]
}

// RowOf returns the row of an event or, if the list lacks it, that of the next one.
func (l Steps) RowOf(index int) (row int, isListed bool) {
	if l.indexes == nil {
		return max(index, 0), index >= 0 && index < l.Len
	}
	return slices.BinarySearch(l.indexes, index)
}

func stepsOf(indexes []int) Steps { return Steps{indexes, len(indexes)} }

// followed is the last message whose events were sought.
type followed struct {
	number int
	events []int
}

// Listed returns the steps of the message that is followed, or else those of the instance, port or application in view.
func Listed(s *scene.Scene) Steps {
	journal, view, part := s.Journal(), s.View.Application, Part(s)
	switch {
	case journal == nil:
		return Steps{}
	case view.Follows > 0:
		last := scene.Recall[followed](s.Run().Memo)
		if last.number != view.Follows {
			*last = followed{view.Follows, journal.Following(view.Follows)}
		}
		return stepsOf(last.events)
	case isOrchestration(part):
		if instance := Instance(s); instance != nil {
			return stepsOf(instance.Events)
		}
		return Steps{}
	case part != nil || view.Listing == scene.PortSteps:
		return stepsOf(journal.At(part).Events)
	}
	return Steps{Len: len(journal.Events)}
}

// Instances returns those of the orchestration in view, or of the whole application, that are in the chosen state.
func Instances(s *scene.Scene) []*inspect.Instance {
	all := Population(s).Instances
	state := s.View.Application.State
	if state == "" {
		return all
	}
	return slices.DeleteFunc(slices.Clone(all), func(instance *inspect.Instance) bool { return instance.State != state })
}

// Population returns the activity whose instances are listed.
func Population(s *scene.Scene) *inspect.Activity {
	if s.Journal() == nil {
		return &inspect.Activity{}
	}
	if part := Part(s); isOrchestration(part) {
		return s.Journal().At(part)
	}
	return s.Journal().At(nil)
}

// Visit is how an instance met one shape. First is the journal's index for the first time.
type Visit struct{ First, Times int }

// lastPath is the last instance whose visits were counted.
type lastPath struct {
	instance *inspect.Instance
	visits   map[*inspect.Shape]Visit
}

// Path returns the shapes and branches that the instance in view has taken.
func Path(s *scene.Scene) map[*inspect.Shape]Visit {
	instance := Instance(s)
	last := scene.Recall[lastPath](s.Run().Memo)
	if instance == nil {
		return nil
	}
	if last.instance == instance {
		return last.visits
	}
	*last = lastPath{instance, map[*inspect.Shape]Visit{}}
	for _, index := range instance.Events {
		e := s.Journal().Events[index]
		if e.Shape == nil || e.Kind != inspect.Entered && e.Kind != inspect.Chose {
			continue
		}
		visit, isKnown := last.visits[e.Shape]
		if !isKnown {
			visit.First = index
		}
		visit.Times++
		last.visits[e.Shape] = visit
	}
	return last.visits
}

// Shape returns the one that is selected in the drawing, or nil. A step that has none belongs to the shape before it.
func Shape(s *scene.Scene) *inspect.Shape {
	drawn := Drawn(s)
	if drawn == nil {
		return nil
	}
	if chosen := drawn.Shape(s.View.Application.Shape); chosen != nil {
		return chosen
	}
	step, index := s.Step()
	if step == nil || step.Instance == nil || step.Kind == inspect.Ended && step.Instance.State == inspect.Completed {
		return nil
	}
	events := step.Instance.Events
	at, _ := slices.BinarySearch(events, index)
	for _, earlier := range slices.Backward(events[:min(at+1, len(events))]) {
		if e := s.Journal().Events[earlier]; e.Shape != nil && e.Part == drawn {
			return e.Shape
		}
	}
	return nil
}
