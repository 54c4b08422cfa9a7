package xlang

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xlang/syntax"
)

// send is a send shape.
type send struct {
	port, message        *variable
	operation            *operation
	fault                string
	initializes, follows []*variable
}

func (c *compiler) send(declared *syntax.Send, at *step) action {
	s := &send{fault: declared.Fault.Text}
	s.port, s.operation = c.endpoint(declared.Endpoint)
	s.message = c.lookup(declared.Message.Text, syntax.Message)
	s.message.message.require()
	s.initializes = c.correlationSets(declared.Initializes)
	s.follows = c.correlationSets(declared.Follows)
	at.shown = s.message
	if p := s.port.port; slices.Contains(c.service.Ports, p.Port) {
		departure := Departure{Port: p.Port, MessageType: s.message.message.body().messageType, Promoted: p.address}
		c.service.report.Sends = append(c.service.report.Sends, departure)
	}
	return s.run
}

func (s *send) run(t *task) error {
	state := t.portState(s.port)
	sending := &host.Sending{By: t.public, Port: state.port.Port, Operation: s.operation.name}
	err := t.machine.Do(func() {
		m := t.messageIn(s.message)
		sending.Message = m.sealed(t.run)
		sending.IsUntyped = !m.isTyped()
		sending.Promoted = m.esbPromotions(t.run)
		s.correlate(t, m, sending)
		if s.port.port.Receives {
			s.answer(t, state, sending)
		} else {
			s.address(t, state, sending)
		}
	})
	if err != nil {
		return err
	}
	if !s.port.port.Receives && s.operation.response != nil {
		sending.OnReply = t.expectResponse(t.responses(state, s.operation))
	}
	return t.cause(effect{sending: sending})
}

func (s *send) correlate(t *task, m *draft, sending *host.Sending) {
	for _, v := range s.follows {
		if t.correlationSet(v).values == nil {
			t.throwNew(t.library.correlation, "the correlation set %s is followed before it is initialised", v.name)
		}
	}
	for _, v := range slices.Concat(s.initializes, s.follows) {
		sending.Promoted = append(sending.Promoted, t.correlate(v, m, s.operation.name)...)
	}
}

// answer makes a send the response to the oldest request of its operation.
func (s *send) answer(t *task, state *portState, sending *host.Sending) {
	before := state.requests
	index := slices.IndexFunc(before, func(r request) bool { return r.operation == s.operation.name })
	if index < 0 {
		t.throwNew(t.library.xlangs, "the port %s has no request to answer", s.port.name)
	}
	sending.ReplyTo = before[index].message
	state.requests = slices.Concat(before[:index], before[index+1:])
	t.onRollback(func() { state.requests = before })
	sending.Message.Context.Remove(faultName.ID)
	if s.fault != "" {
		sending.Message.Context.Set(property.System(faultName, s.fault, false))
	}
}

// address says where a request or a one-way message goes.
func (s *send) address(t *task, state *portState, sending *host.Sending) {
	context := &sending.Message.Context
	context.Remove(faultName.ID)
	sending.Promoted = append(sending.Promoted, state.address()...)
	if link := s.port.port.link; link != nil {
		if to, ok := t.portState(link).settings["DestinationParty"].Data().(*host.Party); ok {
			sending.Party = *to
			context.Set(property.System(destinationParty, to.Value, false))
		}
	}
	if state.port.Binding != host.Dynamic {
		return
	}
	sending.Address = state.settings["Address"].Text()
	if sending.Address == "" {
		t.throwNew(t.library.xlangs, "the dynamic port %s has been given no address", s.port.name)
	}
	if transport := state.settings["TransportType"].Text(); transport != "" {
		context.Set(property.System(transportType, transport, false))
	}
}

func (in *instance) expectResponse(box *mailbox) func(*message.Owned, error) {
	return func(response *message.Owned, failure error) {
		if in.public.State != host.Waiting {
			return
		}
		if response != nil && in.sender == nil {
			in.family.largestReply = max(in.family.largestReply, sizeOf(response))
		}
		in.deliver(box, delivery{message: response, failure: failure})
	}
}
