package application

import (
	"cmp"
	"time"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/bindings"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
)

// inbound is one interchange on its way to the message box: an input, or the reply to a send port.
type inbound struct {
	place
	// file is what diagnostics call the interchange.
	file        string
	interchange *message.Owned
}

func bytesMessage(data []byte, context property.List) *message.Owned {
	return &message.Owned{Parts: []message.Part{{Form: message.Bytes, Data: data}}, Context: context}
}

// receive does what an adapter would with an input.
func (r *run) receive(a *Arrival, data []byte) {
	context := property.List{
		written(property.InterchangeID, r.newID()),
		promoted(property.ReceivePortName, a.at.port.Name),
		written(receiveLocationName, a.at.Name),
		written(property.ReceivedFileName, baseName(a.name)),
		written(fileCreationTime, r.now.UTC().Format(time.RFC3339)),
	}
	if a.at.Adapter != "" {
		context = append(context, promoted(inboundAdapter, a.at.Adapter), promoted(inboundAddress, a.at.Address))
	}
	in := &inbound{place: place{port: &a.at.port.Port, endpoint: &a.at.Endpoint, isReceivePort: true}, file: a.name}
	if a.at.port.IsTwoWay {
		waiting := &request{port: a.at.port.Name, file: a.name}
		waiting.answer = func(response *message.Owned, failure error) {
			if failure == nil {
				r.Schedule(func() { r.transmit(in.place, response) })
			}
		}
		r.await(waiting, &context)
	}
	for _, p := range a.context {
		context.Set(p)
	}
	in.interchange = bytesMessage(data, context)
	r.note(host.Event{Kind: host.Arrived, Name: a.at.Name, Detail: a.name, Message: in.interchange})
	r.admit(in)
}

// admit takes an interchange through its port's pipeline and maps, and publishes the messages.
func (r *run) admit(in *inbound) {
	var read, mapped queue
	defer read.close()
	defer mapped.close()
	found, err := r.caller.Disassemble(&in.endpoint.ReceivePipeline, in.file, in.interchange, func(m *message.Compact) { read.add(m.Own()) })
	var ready *queue
	if err == nil {
		for _, failure := range found.Failures {
			r.fail(in.place, failure.Message, failure.Cause)
		}
		// A message that is all of its interchange fails as itself, with the type and properties that it has by then.
		ready, err = r.prepare(in, &read, &mapped, !found.IsRecoverable && read.count > 1)
	}
	// A run that has been stopped suspends nothing more.
	r.shared.Do(func() error { return cmp.Or(r.interrupted(), read.err, mapped.err) })
	r.shared.Do(func() error {
		if err != nil {
			r.fail(in.place, in.interchange, err)
			return nil
		}
		return r.publishAll(in, ready)
	})
}

// prepare maps and checks every message, since an interchange that is not recoverable is published whole or not at all.
// It returns the queue that has the results, or why the interchange fails.
func (r *run) prepare(in *inbound, read, mapped *queue, isAllOrNothing bool) (*queue, error) {
	ready, messages := read, read.all()
	if len(in.port.InboundMaps) > 0 || in.endpoint.AdapterSetsType() {
		ready, messages = mapped, read.drain()
	}
	lacksSubscriber := false
	for m := range r.watched(messages) {
		r.notePiped(nil, in.endpoint.ReceivePipeline.Name, m)
		result, err := r.applyMaps(in.port.InboundMaps, m)
		if err != nil && isAllOrNothing {
			return nil, err
		}
		if err != nil {
			r.fail(in.place, m, err)
			continue
		}
		in.promoteType(result)
		lacksSubscriber = lacksSubscriber || isAllOrNothing && len(r.subscribersOf(result)) == 0
		if ready == mapped {
			mapped.add(result)
		}
	}
	if lacksSubscriber {
		return ready, r.checkRoutable(ready)
	}
	return ready, nil
}

// promoteType gives a message the type that its adapter would.
func (in *inbound) promoteType(m *message.Owned) {
	if !in.endpoint.AdapterSetsType() || m.Context.Promoted(property.MessageType.ID) != "" {
		return
	}
	body := *m.Body()
	if document, err := body.XML(); err == nil {
		m.Context.Set(promoted(property.MessageType, document.FirstElement().Name().MessageType()))
	}
}

func (r *run) applyMaps(names []string, m *message.Owned) (*message.Owned, error) {
	result, applied, err := r.caller.MapByType(names, m)
	if applied != "" {
		r.note(host.Event{Kind: host.Mapped, Name: applied, Message: result})
	}
	return result, err
}

func (r *run) notePiped(by *host.Instance, pipeline string, m *message.Owned) {
	if r.IsTraced() {
		typeName, _ := artefact.SplitTypeName(pipeline)
		r.note(host.Event{Kind: host.Piped, Instance: by, Name: typeName, Message: m})
	}
}

// place is where in the application a message is: a port, with the receive location or the send port's own endpoint.
type place struct {
	port          *bindings.Port
	endpoint      *bindings.Endpoint
	isReceivePort bool
}
