package application

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/bindings"
	"github.com/debatch/debatch/engine/internal/components"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
)

// enlistPorts subscribes each send port to its filter and to what orchestrations send it, and again for each group that it is in.
func (r *run) enlistPorts() {
	enlist := func(port *bindings.SendPort, name string, filter bindings.Filter, addressed property.Condition) {
		decidable, secret := r.plan.splitOffSecrets(r.plan.predicateOf(filter))
		r.subscribe(port.Name, &host.Subscription{
			Name:    name,
			Filter:  append(decidable, []property.Condition{addressed}),
			Deliver: func(m *message.Owned) { r.Schedule(func() { r.send(port, m) }) },
		})
		if len(secret) > 0 {
			r.enlistUndecidable(port, secret)
		}
	}
	for _, port := range r.plan.Bindings.SendPorts {
		enlist(port, "port "+port.Name, port.Filter, property.Is(sendPortID, port.Name))
	}
	for _, group := range r.plan.Bindings.Groups {
		for _, member := range group.Members {
			enlist(r.plan.sendPort(member), "port "+member+" in group "+group.Name, group.Filter, property.Is(groupID, group.Name))
		}
	}
	for _, name := range r.plan.absent {
		r.enlistAbsent(name)
	}
}

// splitOffSecrets sets apart the groups of a filter that compare with a value which was not kept, because it could be
// a credential. In those, such a comparison only asks that the property exists.
func (p *Plan) splitOffSecrets(filter property.Predicate) (decidable, secret property.Predicate) {
	for _, group := range filter {
		hasSecret := false
		for i, c := range group {
			switch {
			case c.Operator == property.Exists:
			case c.Value == property.Mask:
				group[i].Operator = property.Exists
				hasSecret = true
			case strings.HasSuffix(c.Name, inboundAddress.Name) && p.isSharedAddress(c.Value):
				if c.Operator != property.Equal {
					group[i].Operator = property.Exists
				}
				hasSecret = true
			}
		}
		if hasSecret {
			secret = append(secret, group)
		} else {
			decidable = append(decidable, group)
		}
	}
	return decidable, secret
}

// isSharedAddress reports whether several receive locations have an address. BizTalk allows no such thing, so they
// differ in a part that was not kept, such as the query.
func (p *Plan) isSharedAddress(address string) bool {
	count := 0
	for _, port := range p.Bindings.ReceivePorts {
		for _, location := range port.Locations {
			if strings.EqualFold(location.Address, address) {
				count++
			}
		}
	}
	return count > 1
}

// enlistUndecidable suspends the messages that a port might take, rather than guess whether it does.
func (r *run) enlistUndecidable(port *bindings.SendPort, filter property.Predicate) {
	r.Subscribe(&host.Subscription{Name: "port " + port.Name, Filter: filter, Deliver: func(m *message.Owned) {
		problem := diag.Errorf("bindings-invalid", "the filter of %s compares with what could be a credential, which is never read", port.Name).
			Hintf("in a copy of the bindings, filter on another property, such as BTS.ReceivePortName")
		problem.Location = port.Location
		r.suspend(port.Name, m, diag.List{problem})
	}})
}

// enlistAbsent stands in for an orchestration that the source lacks, by suspending what arrives at its receive ports.
// Otherwise a run could end well without the outputs that the orchestration would have made.
func (r *run) enlistAbsent(orchestration string) {
	var filter property.Predicate
	for _, bound := range r.plan.Bindings.Orchestrations[orchestration] {
		if bound.ReceivePort != "" {
			filter = append(filter, []property.Condition{property.Is(property.ReceivePortName, bound.ReceivePort)})
		}
	}
	slices.SortFunc(filter, func(a, b []property.Condition) int { return strings.Compare(a[0].Value, b[0].Value) })
	r.Subscribe(&host.Subscription{Name: orchestration, Filter: filter, Deliver: func(m *message.Owned) {
		r.suspend(orchestration, m, diag.List{
			diag.Errorf("file-not-found", "the bindings give this message to the orchestration %s, which the source lacks", orchestration).
				Hintf("add the folder of its project to source, or leave it out by listing the others under orchestrations"),
		})
	}})
}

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
	assembled, err := r.caller.Assemble(&at.endpoint.SendPipeline, mapped)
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
	mapped = &message.Owned{Seq: m.Seq, Parts: mapped.Parts}
	r.output(at, address, mapped, assembled)
	return true
}
