package inspect

import (
	"cmp"
	"slices"
	"time"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/message"
)

// EventKind says what an event tells of.
type EventKind = host.Kind

// The kinds of event. The first eleven happen in ports and the message box, and the others in orchestrations.
const (
	Arrived   = host.Arrived
	Piped     = host.Piped
	Mapped    = host.Mapped
	Published = host.Published
	Delivered = host.Delivered
	Sent      = host.Sent
	Routed    = host.Routed
	Failed    = host.Failed
	Began     = host.Began
	Ended     = host.Ended
	Advanced  = host.Advanced
	Entered   = host.Entered
	Left      = host.Left
	Chose     = host.Chose
	Threw     = host.Threw
	Logged    = host.Logged
	StoodIn   = host.StoodIn
)

// InstanceState is how an instance has ended, or that it has not.
type InstanceState = host.State

// The states.
const (
	Waiting    = host.Waiting
	Completed  = host.Completed
	Terminated = host.Terminated
	Suspended  = host.Suspended
)

// MaxEvents is how many events a journal keeps. It only counts the later ones.
const MaxEvents = 250_000

// Event is one step of an application's run.
type Event struct {
	Kind         EventKind
	Name, Detail string
	// Elapsed is the virtual time since the first event.
	Elapsed time.Duration
	// Part is where it happened. In an orchestration that was called, that is not the instance's own.
	Part *Part
	// Instance and Shape are nil for what happens in ports.
	Instance *Instance
	Shape    *Shape
	// Output is the index of the file that a Sent event wrote.
	Output int

	message *message.Owned
	// serial counts all the events of the run, also those that the journal does not keep.
	serial int
}

// Message returns the one that the event is about, or nil.
func (e *Event) Message() *Carried { return (*Carried)(e.message) }

// Instance is an orchestration that was activated or started.
type Instance struct {
	// Number counts from 1, in the order of beginning.
	Number int
	Part   *Part
	State  InstanceState
	// Awaits says what would let a waiting instance go on.
	Awaits []string
	// Events are indexes in the journal.
	Events []int
	// IsZombie says that it ended with messages that it had not received.
	IsZombie bool

	// inside has the events that entered the shapes which it has not left, the outermost first.
	inside []int
}

// Activity is what happened at one part.
type Activity struct {
	// Events are indexes in the journal. They leave out what happens inside orchestrations.
	Events []int
	// Messages counts those that a receive port published or a send port sent, or all that the message box took.
	Messages, Failures int
	// Instances are those that the journal keeps, and States counts all.
	Instances []*Instance
	States    map[InstanceState]int
	// FirstOutput is the index of a port's first file, if it HasOutput.
	FirstOutput int
	HasOutput   bool
}

// Journal is all that happened in an application's run, in order.
type Journal struct {
	Events    []*Event
	Instances []*Instance
	// Whole is the activity of all parts together.
	Whole Activity
	// Traffic counts the messages on each link.
	Traffic map[Way]int
	// IsCut says that the run had so many events that some are only counted, as are the instances that began after MaxEvents.
	IsCut bool

	run        *Run
	activities map[*Part]*Activity
	// publishers has, by a message's number, one more than the index of the part that it came from, or 0.
	publishers []uint16
	// previous is the event before the one at hand, whether or not it was kept.
	previous *Event
	// eventOf has the event that each diagnostic came with.
	eventOf map[*Diagnostic]int
	// unplaced are the events of a port's pipeline and maps, which do not name the port. The event after them does.
	unplaced  []int
	arrivedAt *Part
	started   time.Time
	serial    int
	variables snapshots
}

func newJournal(r *Run) *Journal {
	return &Journal{
		run: r, Traffic: map[Way]int{}, Whole: Activity{States: map[InstanceState]int{}},
		activities: map[*Part]*Activity{}, eventOf: map[*Diagnostic]int{}, variables: snapshots{},
	}
}

// At returns the activity of a part or, for nil, of the whole application.
func (j *Journal) At(part *Part) *Activity {
	if part == nil {
		return &j.Whole
	}
	if j.activities[part] == nil {
		j.activities[part] = &Activity{States: map[InstanceState]int{}}
	}
	return j.activities[part]
}

// EventOf returns the index of the event that a problem arose in.
func (j *Journal) EventOf(d *Diagnostic) (index int, found bool) {
	index, found = j.eventOf[d]
	return index, found
}

// PortThatRaised returns the port in which a problem arose, or nil.
func (j *Journal) PortThatRaised(d *Diagnostic) *Part {
	if index, found := j.EventOf(d); found && j.Events[index].Instance == nil {
		return j.Events[index].Part
	}
	return nil
}

// Following returns the indexes of the events that are about one published message.
func (j *Journal) Following(number int) []int {
	var indexes []int
	for i, e := range j.Events {
		if e.message != nil && e.message.Seq == number {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// Inside returns the events that entered the shapes which an instance has not left, the outermost first.
// They are where a waiting instance waits, and where a suspended one failed.
func (i *Instance) Inside() []int { return i.inside }

// note takes in one event of the run.
func (j *Journal) note(told *host.Event) {
	j.serial++
	if j.serial == 1 {
		j.started = told.Time
	}
	app := j.run.pipeline.Application
	e := &Event{
		Kind: told.Kind, Name: told.Name, Detail: told.Detail, Elapsed: told.Time.Sub(j.started),
		message: told.Message, serial: j.serial,
	}
	isKept := j.hasRoomFor(told)
	if told.Instance != nil {
		e.Instance = j.instanceOf(told, isKept)
		e.Part = e.Instance.Part
	}
	if told.Orchestration != nil {
		e.Part = cmp.Or(app.find(OrchestrationPart, told.Orchestration.Name), e.Part)
		e.Shape = e.Part.Shape(told.Shape)
	}
	index := notKept
	if isKept {
		if e.Shape != nil && len(j.variables) < snapshotsAtOnce {
			j.variables.take(j.serial, told)
		}
		if e.Instance != nil && j.foldsIntoEntry(e) {
			return
		}
		index = j.keep(e, told.Diagnostics)
	} else {
		j.leaveOut(e)
	}
	if e.Kind == Ended {
		j.end(e, told.Diagnostics)
	}
	j.route(e, index)
	j.previous = e
}

// notKept stands in for the index of an event that is only counted.
const notKept = -1

// hasRoomFor keeps a long interchange from filling the journal before any of it is published.
func (j *Journal) hasRoomFor(told *host.Event) bool {
	const shareOfPipeline = 25
	most := j.run.sizes.events
	isInPipeline := told.Instance == nil && (told.Kind == Piped || told.Kind == Mapped)
	return len(j.Events) < most && (!isInPipeline || len(j.unplaced) < most/shareOfPipeline)
}

func (j *Journal) keep(e *Event, problems diag.List) (index int) {
	index = len(j.Events)
	j.Events = append(j.Events, e)
	for _, d := range problems {
		j.eventOf[d] = index
	}
	if instance := e.Instance; instance != nil {
		instance.Events = append(instance.Events, index)
		if e.Kind == Entered && e.Shape != nil {
			instance.inside = append(instance.inside, index)
		}
	}
	return index
}

func (j *Journal) leaveOut(e *Event) {
	j.IsCut = true
	if e.Instance != nil {
		// Where it is can no longer be told.
		e.Instance.inside = nil
	}
}

// instanceOf returns an event's instance, which it may begin. One that the journal does not keep is made anew each time.
func (j *Journal) instanceOf(told *host.Event, isKept bool) *Instance {
	number := told.Instance.Number
	if number <= len(j.Instances) {
		return j.Instances[number-1]
	}
	of := j.run.pipeline.Application.find(OrchestrationPart, told.Instance.Orchestration.Name)
	instance := &Instance{Number: number, Part: of, State: Waiting}
	if told.Kind != Began {
		return instance
	}
	for _, activity := range []*Activity{j.At(of), &j.Whole} {
		activity.States[Waiting]++
		if isKept {
			activity.Instances = append(activity.Instances, instance)
		}
	}
	j.Instances = j.Whole.Instances
	return instance
}

// foldsIntoEntry reports whether an event needs no step of its own. A reader wants one step for a shape, which shows
// its result. So the leaving of a shape is merged with its entry if nothing of the instance came between them.
// Otherwise it is kept only if it brings a new message.
func (j *Journal) foldsIntoEntry(e *Event) bool {
	if e.Kind != Left {
		return false
	}
	instance := e.Instance
	at := slices.IndexFunc(instance.inside, func(index int) bool { return j.Events[index].Shape == e.Shape })
	if at < 0 {
		return e.message == nil
	}
	entry := instance.inside[at]
	// An exception leaves the shapes inside without an event.
	instance.inside = slices.DeleteFunc(instance.inside, func(index int) bool { return holds(e.Shape, j.Events[index].Shape) })
	if entered := j.Events[entry]; entry == instance.Events[len(instance.Events)-1] && entered.Elapsed == e.Elapsed {
		entered.message = cmp.Or(e.message, entered.message)
		entered.serial = e.serial
		return true
	}
	if e.Shape.Kind == SendShape {
		j.Events[entry].message = e.message
		return true
	}
	return e.message == nil
}

// holds reports whether a shape is another, or has it inside.
func holds(outer, inner *Shape) bool {
	return outer == inner || outer != nil && slices.ContainsFunc(outer.Children, func(child *Shape) bool { return holds(child, inner) })
}

func (j *Journal) end(e *Event, problems diag.List) {
	instance := e.Instance
	instance.State = InstanceState(e.Detail)
	instance.IsZombie = slices.ContainsFunc(problems, func(d *Diagnostic) bool { return d.Code == "zombie" })
	for _, activity := range []*Activity{j.At(instance.Part), &j.Whole} {
		activity.States[Waiting]--
		activity.States[instance.State]++
	}
}

// Unread returns the events that gave a zombie the messages which it never received. Those are suspended with it.
func (j *Journal) Unread(instance *Instance) []int {
	if !instance.IsZombie {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(instance.Events), func(index int) bool {
		e := j.Events[index]
		return e.Kind != Delivered || !j.run.suspended.has(e.message.Seq)
	})
}
