package application

import (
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
	pipeline := &in.endpoint.ReceivePipeline
	found, err := r.caller.Disassemble(pipeline, in.file, in.interchange)
	if err != nil {
		r.fail(in.place, in.interchange, err)
		return
	}
	for _, failure := range found.Failures {
		r.fail(in.place, failure.Message, failure.Cause)
	}
	// Unless it is recoverable, an interchange is published whole or not at all, so every message is mapped and checked first.
	// A message that is all of its interchange fails as itself, with the type and properties that it has by then.
	isAllOrNothing := !found.IsRecoverable && len(found.Messages) > 1
	mapped := make([]*message.Owned, 0, len(found.Messages))
	for i, compact := range found.Messages {
		found.Messages[i] = nil
		m := compact.Own()
		r.notePiped(nil, pipeline.Name, m)
		result, err := r.applyMaps(in.port.InboundMaps, m)
		switch {
		case err == nil:
			in.promoteType(result)
			mapped = append(mapped, result)
		case isAllOrNothing:
			r.fail(in.place, in.interchange, err)
			return
		default:
			r.fail(in.place, m, err)
		}
	}
	if isAllOrNothing {
		if err := r.checkRoutable(mapped); err != nil {
			r.fail(in.place, in.interchange, err)
			return
		}
	}
	for i, m := range mapped {
		mapped[i] = nil // From here on, only its subscribers keep it.
		if err := r.publish(m, in.port.Name, nil); err != nil {
			r.fail(in.place, m, err)
		}
	}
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
