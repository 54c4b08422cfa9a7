package inspect

import (
	"errors"
	"slices"

	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/outcome"
)

// A journal cannot keep the variables of every event. It keeps those of the first few thousand. When others are asked
// for, the application runs again, which gives the same events since its clock and its GUIDs are fixed. That run keeps
// the variables around the event, both in the whole run and in the event's own instance.

// snapshotsAtOnce is about how many events have their variables kept.
const snapshotsAtOnce = 10_000

// Variable is a variable, a message or a correlation set of an instance.
type Variable struct {
	Name, Type string
	// Value is empty for a message, and Message nil for all else and for one that is not yet constructed.
	Value   string
	Message *Carried
}

// snapshots has variables by the serials of their events. An event that has none has an empty list.
type snapshots map[int][]Variable

func (s snapshots) take(serial int, told *host.Event) {
	s[serial] = nil
	if told.Variables == nil {
		return
	}
	for _, v := range told.Variables() {
		s[serial] = append(s[serial], Variable{Name: v.Name, Type: v.Type, Value: v.Value, Message: (*Carried)(v.Message)})
	}
}

// Variables returns those that an event's instance had in scope then. An event that does not tell, such as a
// delivery, takes them from the instance's last shape. The run must be done.
func (j *Journal) Variables(index int) []Variable {
	instance := j.Events[index].Instance
	if instance == nil {
		return nil
	}
	at, isOwn := slices.BinarySearch(instance.Events, index)
	if !isOwn {
		at--
	}
	for ; at >= 0; at-- {
		e := j.Events[instance.Events[at]]
		if e.Shape == nil {
			continue
		}
		if _, isKept := j.variables[e.serial]; !isKept {
			j.replayAround(instance, at)
		}
		if variables := j.variables[e.serial]; variables != nil {
			return variables
		}
	}
	return nil
}

var errSeenEnough = errors.New("the replay has passed its last event")

func (j *Journal) replayAround(instance *Instance, at int) {
	const reach = snapshotsAtOnce / 4
	wanted := snapshots{}
	last := 0
	for _, index := range instance.Events[max(at-reach, 0):min(at+reach, len(instance.Events))] {
		wanted[j.Events[index].serial] = nil
		last = max(last, j.Events[index].serial)
	}
	centre := j.Events[instance.Events[at]].serial
	for serial := centre - reach; serial < centre+reach; serial++ {
		wanted[serial] = nil
	}
	last = max(last, centre+reach)

	serial := 0
	stopWhenDone := func() error {
		if serial > last {
			return errSeenEnough
		}
		return nil
	}
	j.run.runApplication(outcome.Sink{Create: discard, Interrupt: stopWhenDone}, func(told *host.Event) {
		serial++
		if _, isWanted := wanted[serial]; isWanted {
			wanted.take(serial, told)
		}
	})
	j.variables = wanted
}
