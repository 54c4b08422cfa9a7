package inspect

import (
	"cmp"
	"slices"
)

// route says at which part an event happened, and counts its message there and on the links that it came by.
func (j *Journal) route(e *Event, index int) {
	app := j.run.pipeline.Application
	switch e.Kind {
	case Piped, Mapped:
		if e.Instance == nil && index != notKept {
			j.unplaced = append(j.unplaced, index)
		}
		return
	case Arrived:
		e.Part = cmp.Or(j.repliedTo(e), app.byEntrance[e.Name])
		j.arrivedAt = e.Part
	case Published:
		j.routePublished(e, index)
	case Delivered:
		if e.Instance != nil {
			j.carry(e, e.Part)
		}
		e.Part = cmp.Or(e.Part, app.messageBox)
	case Began:
		j.routeActivation(e)
	case Sent:
		e.Part = cmp.Or(app.find(SendPortPart, e.Name), app.find(ReceivePortPart, e.Name))
		e.Output = j.run.Files()
		j.carry(e, e.Part)
		if e.Part.Kind == SendPortPart {
			j.At(e.Part).Messages++
		}
	case Failed, Routed:
		e.Part = j.failedAt(e)
		j.carry(e, e.Part)
		j.At(e.Part).Failures++
	case Advanced, Ended:
	default:
		return
	}
	for _, waiting := range j.unplaced {
		j.Events[waiting].Part = e.Part
		j.list(waiting)
	}
	j.unplaced = nil
	if index != notKept {
		j.list(index)
	}
}

// list adds an event to the activities of its part and of the whole.
func (j *Journal) list(index int) {
	j.Whole.Events = append(j.Whole.Events, index)
	if part := j.Events[index].Part; part != nil {
		j.At(part).Events = append(j.At(part).Events, index)
	}
}

// repliedTo returns the two-way send port that an arrival answers, or nil. A reply comes straight after its request.
func (j *Journal) repliedTo(arrival *Event) *Part {
	before := j.previous
	if before != nil && before.Kind == Sent && before.Name == arrival.Name && before.Part.IsTwoWay && before.Part.Kind == SendPortPart {
		return before.Part
	}
	return nil
}

func (j *Journal) routePublished(e *Event, index int) {
	if e.Instance == nil {
		e.Part = j.portNamed(e.Name)
	}
	if e.Part.Kind == ReceivePortPart {
		j.At(e.Part).Messages++
	}
	j.publishers = append(j.publishers, make([]uint16, max(e.message.Seq+1-len(j.publishers), 0))...)
	j.publishers[e.message.Seq] = uint16(slices.Index(j.run.pipeline.Application.Parts, e.Part) + 1)
	j.Whole.Messages++
	box := j.At(j.run.pipeline.Application.messageBox)
	box.Messages++
	if index != notKept {
		box.Events = append(box.Events, index)
	}
}

// publisherOf returns the part that an event's message came from, or nil.
func (j *Journal) publisherOf(e *Event) *Part {
	if seq := e.message.Seq; seq < len(j.publishers) && j.publishers[seq] > 0 {
		return j.run.pipeline.Application.Parts[j.publishers[seq]-1]
	}
	return nil
}

// routeActivation gives a new instance the delivery that began it, which came before there was an instance to name.
func (j *Journal) routeActivation(began *Event) {
	if before := j.previous; before.Kind == Delivered && before.Instance == nil {
		began.message = before.message
		if len(began.Instance.Events) > 0 {
			before.Instance = began.Instance
		}
		j.carry(began, began.Part)
	}
}

// portNamed prefers the port at which something has just arrived, as a receive port and a send port may share a name.
func (j *Journal) portNamed(name string) *Part {
	app := j.run.pipeline.Application
	if j.arrivedAt != nil && j.arrivedAt.Name == name {
		return j.arrivedAt
	}
	return cmp.Or(app.find(SendPortPart, name), app.find(ReceivePortPart, name), app.messageBox)
}

// failedAt returns the port that could not take a message further. One that was published before had reached a send port.
func (j *Journal) failedAt(e *Event) *Part {
	port := j.run.pipeline.Application.find(SendPortPart, e.Name)
	if port != nil && j.publisherOf(e) != nil {
		return port
	}
	return j.portNamed(e.Name)
}

// carry counts an event's message on its way from its publisher. Parts that no binding ties meet in the message box.
func (j *Journal) carry(e *Event, to *Part) {
	app := j.run.pipeline.Application
	from := j.publisherOf(e)
	switch {
	case from == nil:
	case slices.Contains(app.Ways, Way{from, to}):
		j.Traffic[Way{from, to}]++
	case (to.IsTwoWay || from.IsTwoWay) && slices.Contains(app.Ways, Way{to, from}):
		// A response goes back the way that its request came.
	default:
		j.Traffic[Way{from, app.messageBox}]++
		j.Traffic[Way{app.messageBox, to}]++
	}
}
