package application

import (
	"github.com/debatch/debatch/engine/internal/bindings"
	"github.com/debatch/debatch/engine/internal/components"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
)

// send is the work of a send port.
func (r *run) send(port *bindings.SendPort, m *message.Owned) {
	at := place{port: &port.Port, endpoint: &port.Endpoint}
	isSent := r.transmit(at, m)
	if !isSent || !port.IsTwoWay {
		return
	}
	file, data, err := r.nextReply(port.Name)
	if err != nil {
		r.fail(at, m, err)
		return
	}
	// A response keeps its request's context, but not its type, and is routed on none of it.
	context := m.Context.Written()
	for _, d := range []*property.Definition{property.MessageType, property.SourceCharset, property.PreservedHeader} {
		context.Remove(d.ID)
	}
	components.ForgetSchemas(&context)
	context.Set(promoted(sendPortName, port.Name))
	markAsResponse(&context, m)
	in := &inbound{place: at, file: file, interchange: bytesMessage(data, context)}
	r.note(host.Event{Kind: host.Arrived, Name: port.Name, Detail: file, Message: in.interchange})
	r.admit(in)
}

func (r *run) nextReply(port string) (file string, data []byte, err error) {
	files := r.plan.config.Replies[port]
	if len(files) == 0 {
		problem := diag.Errorf("needs-reply", "the two-way port %s has sent a request, and there is no reply for it", port).
			Hintf("add replies: {%s: FILE}", port)
		return "", nil, host.Lack{List: diag.List{problem}}
	}
	file = r.plan.path(files[min(r.replies[port], len(files)-1)])
	r.replies[port]++
	data, err = r.plan.options.Files.Read(file)
	return file, data, err
}

// transmit takes a message through a port's maps and send pipeline, and writes the output. It reports whether it did.
func (r *run) transmit(at place, m *message.Owned) bool {
	mapped, err := r.applyMaps(at.port.OutboundMaps, m)
	if err != nil {
		r.fail(at, m, err)
		return false
	}
	assembled, err := r.caller.Assemble(&at.endpoint.SendPipeline, mapped.Compact())
	if err != nil {
		r.fail(at, m, err)
		return false
	}
	address := at.endpoint.Address
	if address == "" && !at.isReceivePort {
		address = bindings.SafeAddress(assembled.Context.Value(outboundAddress.ID))
	}
	if r.IsTraced() {
		output := bytesMessage(assembled.Data, assembled.Context)
		output.Seq = m.Seq
		r.note(host.Event{Kind: host.Sent, Name: at.port.Name, Detail: address, Message: output})
	}
	r.output(at, address, &message.Owned{Seq: m.Seq, Parts: mapped.Parts}, assembled)
	return true
}
