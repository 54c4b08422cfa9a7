package application

import (
	"cmp"
	"slices"

	"github.com/debatch/debatch/engine/internal/bindings"
	"github.com/debatch/debatch/engine/internal/components"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/property"
)

// Arrivals implements host.Host.
func (r *run) Arrivals(port *host.Port) property.Condition {
	return property.Is(property.ReceivePortName, r.plan.bound[port].ReceivePort)
}

// Send implements host.Host.
func (r *run) Send(s *host.Sending) (err error) {
	if err := r.checkMemory(); err != nil {
		return err
	}
	m := &message.Owned{Parts: s.Message.Parts}
	if m.Context, err = r.contextOf(s); err != nil {
		return err
	}
	var waiting *request
	if s.OnReply != nil {
		waiting = &request{instance: s.By, answer: s.OnReply}
		r.await(waiting, &m.Context)
	}
	err = r.publish(m, s.Port.Name, s.By)
	if err != nil && waiting != nil {
		r.forget(waiting)
	}
	return err
}

// Try implements host.Host.
func (r *run) Try(s *host.Sending) (err error) {
	m := &message.Owned{Parts: s.Message.Parts}
	if m.Context, err = r.contextOf(s); err != nil {
		return err
	}
	if len(r.subscribersOf(m)) == 0 {
		return r.noSubscriber(m)
	}
	return nil
}

// contextOf returns the context of what an orchestration sends. Little of it is promoted, or a forwarded message would
// match the subscription that it came by.
func (r *run) contextOf(s *host.Sending) (property.List, error) {
	context := s.Message.Context.Written()
	if !s.IsUntyped {
		document, err := s.Message.Body().XML()
		if err != nil {
			return nil, err
		}
		if context, err = r.caller.Promote(document, context); err != nil {
			return nil, err
		}
	}
	if s.Operation != "" {
		context.Set(promoted(operation, s.Operation))
	}
	if s.Address != "" {
		context.Set(written(outboundAddress, bindings.SafeAddress(s.Address)))
	}
	bound, err := r.plan.destinationOf(s)
	switch {
	case err != nil:
		return nil, err
	case s.ReplyTo != nil:
		markAsResponse(&context, s.ReplyTo)
	case bound.Group != "":
		context.Set(promoted(groupID, bound.Group))
	case bound.SendPort != "":
		context.Set(promoted(sendPortID, bound.SendPort))
	}
	for _, p := range s.Promoted {
		p.Promoted = true
		context.Set(p)
	}
	return context, nil
}

// Transform implements host.Host.
func (r *run) Transform(by *host.Instance, mapName string, sources []*message.Part) ([]message.Part, error) {
	if err := r.checkMemory(); err != nil {
		return nil, err
	}
	if by != r.transforming {
		r.transforming = by
		r.caller.SeparateResults()
	}
	results, err := r.caller.Transform(mapName, sources)
	if err != nil {
		return nil, err
	}
	if r.IsTraced() {
		for _, result := range results {
			r.note(host.Event{Kind: host.Mapped, Instance: by, Name: mapName, Message: &message.Owned{Parts: []message.Part{result}}})
		}
	}
	return results, nil
}

func (r *run) pipelineNamed(name string) *components.Use {
	if r.calledPipelines[name] == nil {
		r.calledPipelines[name] = &components.Use{Name: name}
	}
	return r.calledPipelines[name]
}

// Disassemble implements host.Host. A called pipeline is never recoverable: one bad message fails the call.
func (r *run) Disassemble(by *host.Instance, pipelineName string, interchange *message.Owned) ([]*message.Compact, error) {
	name := cmp.Or(interchange.Context.Value(property.ReceivedFileName.ID), "message")
	given := &message.Owned{Parts: interchange.Parts, Context: interchange.Context.Written()}
	var messages []*message.Compact
	found, err := r.caller.Disassemble(r.pipelineNamed(pipelineName), name, given, func(m *message.Compact) { messages = append(messages, m) })
	if err != nil {
		return nil, err
	}
	if len(found.Failures) > 0 {
		return nil, found.Failures[0].Cause
	}
	if r.IsTraced() {
		for _, m := range messages {
			r.notePiped(by, pipelineName, m.Own())
		}
	}
	return messages, nil
}

// Assemble implements host.Host. The interchange has the context of its first message, but no type.
func (r *run) Assemble(by *host.Instance, pipelineName string, messages []*message.Compact) (*message.Owned, error) {
	if len(messages) == 0 {
		return nil, diag.Errorf("empty-input", "the send pipeline %s was given no messages", pipelineName)
	}
	assembled, err := r.caller.Assemble(r.pipelineNamed(pipelineName), messages...)
	if err != nil {
		return nil, err
	}
	interchange := bytesMessage(assembled.Data, assembled.Context.Written())
	interchange.Context.Remove(property.MessageType.ID)
	r.notePiped(by, pipelineName, interchange)
	return interchange, nil
}

// Begin implements host.Host.
func (r *run) Begin(of *host.Orchestration, _ *host.Instance) *host.Instance {
	instance := &host.Instance{Number: len(r.instances) + 1, Orchestration: of, State: host.Waiting}
	r.instances = append(r.instances, nil)
	r.waiting[instance.Number] = instance
	r.note(host.Event{Kind: host.Began, Instance: instance, Name: of.Name})
	return instance
}

// End implements host.Host.
func (r *run) End(instance *host.Instance, state host.State, cause error, unread []*message.Owned) {
	problems := r.copyOf(cause)
	if len(unread) > 0 && state != host.Suspended {
		state = host.Suspended
		problems = append(problems, diag.Errorf("zombie", "%s ended with %d of its messages still unread", instance.Orchestration.Name, len(unread)).
			Hintf("they matched its correlation set after its last receive; BizTalk suspends such an instance too").
			In(&diag.Source{Name: instance.Orchestration.File}))
	}
	instance.State = state
	instance.Awaits = nil
	r.instances[instance.Number-1] = r.describe(instance, problems)
	delete(r.waiting, instance.Number)
	r.note(host.Event{Kind: host.Ended, Instance: instance, Name: instance.Orchestration.Name, Detail: string(state), Diagnostics: problems})
	if state == host.Suspended {
		r.shared.Report(problems)
	}
	for _, m := range unread {
		r.keep(m, problems)
	}
}

// ending is all that there is to say of most instances.
type ending struct {
	of    *host.Orchestration
	state host.State
}

// describe returns the same value for instances that have ended alike, since there may be millions.
func (r *run) describe(instance *host.Instance, problems diag.List) *outcome.Instance {
	key, isPlain := ending{instance.Orchestration, instance.State}, instance.Awaits == nil && len(problems) == 0
	if isPlain && r.endings[key] != nil {
		return r.endings[key]
	}
	described := &outcome.Instance{Orchestration: instance.Orchestration.Name, State: string(instance.State), Diagnostics: problems}
	if isPlain {
		r.endings[key] = described
	}
	if instance.Awaits != nil {
		for _, wait := range instance.Awaits() {
			described.Awaits = append(described.Awaits, describeWait(wait))
		}
	}
	described.Awaits = slices.Compact(described.Awaits)
	return described
}

// describeWait needs no masking, since a condition hides a sensitive value itself.
func describeWait(wait host.Wait) string {
	switch {
	case wait.Port == "":
		return wait.Shape
	case len(wait.Filter) == 0:
		return wait.Shape + ": a response at " + wait.Port
	}
	return wait.Shape + ": a message with " + wait.Filter.Phrase().String()
}
