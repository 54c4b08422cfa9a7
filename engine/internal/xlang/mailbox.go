package xlang

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
)

// mailbox holds what has come for one operation of one port, and waits to be received. All the receives that follow
// the same correlation sets there share it, so that a message is taken only once.
type mailbox struct {
	port      *portState
	operation string
	sets      []*correlationSet
	// isForResponses says that requests fill it, and no subscription.
	isForResponses bool

	filter      property.Predicate
	unsubscribe func()
	queue       []delivery
}

// delivery is a message, or the failure that came instead of a response.
type delivery struct {
	message *message.Owned
	failure error
	order   int
}

func (b *mailbox) take() delivery {
	first := b.queue[0]
	b.queue[0] = delivery{}
	b.queue = b.queue[1:]
	return first
}

// close ends the subscription, and returns the messages that were never received.
func (b *mailbox) close() (unread []*message.Owned) {
	if b.unsubscribe != nil {
		b.unsubscribe()
	}
	for _, d := range b.queue {
		if d.message != nil {
			unread = append(unread, d.message)
		}
	}
	b.queue = nil
	return unread
}

func (in *instance) deliver(to *mailbox, d delivery) {
	in.deliveries++
	d.order = in.deliveries
	to.queue = append(to.queue, d)
	// While the queue is longer, a task that wanted the first message has been woken already.
	if len(to.queue) == 1 {
		in.host.Schedule(in.root.wake)
	}
}

// findMailbox returns the instance's mailbox that is like one, and reports whether it had none and has taken that one.
func (in *instance) findMailbox(like *mailbox) (box *mailbox, isNew bool) {
	for _, b := range in.mailboxes {
		if b.port == like.port && b.operation == like.operation && b.isForResponses == like.isForResponses && slices.Equal(b.sets, like.sets) {
			return b, false
		}
	}
	in.mailboxes = append(in.mailboxes, like)
	return like, true
}

func (t *task) responses(port *portState, o *operation) *mailbox {
	box, _ := t.findMailbox(&mailbox{port: port, operation: o.name, isForResponses: true})
	return box
}

// mailboxFor returns the mailbox of a receive that has been reached.
// It is nil for an activating receive that no message can reach any more.
func (t *task) mailboxFor(r *receive) (*mailbox, error) {
	if r.isResponse {
		return t.responses(t.portState(r.port), r.operation), nil
	}
	box, unready := t.subscribe(r)
	if unready != nil && !r.activates {
		return nil, t.newException(t.library.correlation, "the correlation set %s is followed before it is initialised", unready.name)
	}
	return box, nil
}

// subscribe returns the mailbox of a receive, or else the correlation set that it follows and that has no values yet.
func (t *task) subscribe(r *receive) (box *mailbox, unready *variable) {
	if r.activates && len(r.follows) == 0 {
		return nil, nil
	}
	like := &mailbox{port: t.portState(r.port), operation: r.operation.name}
	for _, v := range r.follows {
		set := t.correlationSet(v)
		if set.values == nil {
			return nil, v
		}
		like.sets = append(like.sets, set)
	}
	box, isNew := t.findMailbox(like)
	if !isNew {
		return box, nil
	}
	conditions := t.conditions(r, box.port)
	subscription := &host.Subscription{Name: r.subscriber, Instance: t.public}
	for _, set := range box.sets {
		conditions = append(conditions, equalTo(set.values)...)
		if set.isConvoy {
			subscription.Convoy = t.public.Orchestration.Name
		}
	}
	box.filter = r.filter.And(conditions...)
	subscription.Filter = box.filter
	in := t.instance
	subscription.Deliver = func(m *message.Owned) {
		in.credit(m)
		in.deliver(box, delivery{message: m})
	}
	box.unsubscribe = t.host.Subscribe(subscription)
	return box, nil
}

// subscribeFollowers subscribes the receives that depend on a correlation set or a port, as far as they are ready.
// Messages that come before the instance reaches those receives then wait for it.
func (t *task) subscribeFollowers(v *variable) {
	for _, r := range v.followers {
		if len(r.follows) > 0 || t.portState(r.port).token != "" {
			t.subscribe(r)
		}
	}
}

// conditions returns what a message must meet to reach an operation of a port, whatever it is correlated by.
func (r *run) conditions(at *receive, state *portState) (conditions []property.Condition) {
	if state.port.Binding != host.Direct {
		conditions = append(conditions, r.host.Arrivals(state.port.Port))
	}
	conditions = append(conditions, equalTo(state.address())...)
	if name := r.messageTypeOf(at.operation.request); name != "" {
		conditions = append(conditions, property.Is(property.MessageType, name))
	}
	if len(state.address()) > 0 || at.sharesType {
		conditions = append(conditions, property.Is(operationName, at.operation.name))
	}
	return conditions
}

func equalTo(values property.List) []property.Condition {
	conditions := make([]property.Condition, len(values))
	for i, p := range values {
		conditions[i] = property.Is(p.Definition, p.Value)
	}
	return conditions
}

// dropMailboxes ends the subscriptions that depend on the variables of a scope which has ended.
func (t *task) dropMailboxes(of *call, variables []*variable) {
	if len(t.mailboxes) == 0 {
		return
	}
	for _, v := range variables {
		switch data := of.values[v.slot].Data().(type) {
		case *correlationSet:
			t.closeMailboxes(func(box *mailbox) bool { return slices.Contains(box.sets, data) })
		case *portState:
			t.closeMailboxes(func(box *mailbox) bool { return box.port == data })
		}
	}
}

func (in *instance) closeMailboxes(isDue func(*mailbox) bool) {
	in.mailboxes = slices.DeleteFunc(in.mailboxes, func(box *mailbox) bool {
		if !isDue(box) {
			return false
		}
		in.unread = append(in.unread, box.close()...)
		return true
	})
}
