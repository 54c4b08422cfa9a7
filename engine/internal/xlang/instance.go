package xlang

import (
	"time"

	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// run is what the instances of one run of an application share.
type run struct {
	*Program
	host     host.Host
	machine  *csharp.Machine
	isTraced bool
	// current is the task that runs, and sender is its instance for as long as a send is being published.
	current *task
	sender  *instance
	// thrown is the last exception that was thrown into C#.
	thrown *exception
	// tokens counts self-correlating ports, and deliveries the messages that were put in mailboxes.
	tokens, deliveries int
	// retryDelays has the DelayFor of the last RetryTransactionException that was given one.
	retryDelays map[csharp.Value]time.Duration

	selecting xpath.Context
	paths     map[string]*xpath.Expr
	// classTypes has the message type of each .NET class that has been asked for.
	classTypes map[*partType]string
	// commonContexts has, for each receive, a context from which those of its messages differ little.
	commonContexts map[*receive]property.List

	// These only save allocations.
	sources     []*message.Part
	spareFrames []*blockFrame
	spareDrafts []*draft
}

// instance is an orchestration that was activated or started.
type instance struct {
	*run
	public *host.Instance
	root   *task
	// activator is the receive that made the instance, until it has taken its message.
	activator  *receive
	activation *message.Owned
	mailboxes  []*mailbox
	// unread are messages whose mailbox has gone, and which will make the instance a zombie.
	unread []*message.Owned

	// id is empty until it is asked for.
	id     string
	family *family
	// generation counts the instances whose sends and starts led to this one.
	generation int
	rounds     int
}

// Start implements host.Program.
func (p *Program) Start(h host.Host, enlisted []*host.Orchestration) {
	if len(enlisted) == 0 {
		return
	}
	r := &run{Program: p, host: h, isTraced: h.IsTraced(), paths: map[string]*xpath.Expr{}, classTypes: map[*partType]string{}}
	r.commonContexts = map[*receive]property.List{}
	r.selecting.Interrupt = h.Env().Interrupt
	r.machine = p.code.NewMachine(h.Env())
	r.machine.Host = r
	if r.isTraced {
		r.traceCalls()
	}
	for _, orchestration := range enlisted {
		s := p.byName[orchestration.Name]
		for _, activator := range s.activators {
			r.enlist(s, activator)
		}
	}
}

func runOf(m *csharp.Machine) *run { return m.Host.(*run) }

func (r *run) enlist(s *service, activator *receive) {
	filter := activator.filter.And(r.conditions(activator, &portState{port: activator.port.port})...)
	if len(activator.filter) == 0 && (len(filter) == 0 || len(filter[0]) == 0) {
		// With neither a type nor a filter, a direct port takes whatever has a type. It cannot if the type is only missing.
		if activator.operation.request.lack != nil {
			return
		}
		filter = property.Predicate{{{Definition: property.MessageType, Operator: property.Exists}}}
	}
	r.host.Subscribe(&host.Subscription{
		Name:    activator.subscriber,
		Filter:  filter,
		Convoy:  s.Name,
		Deliver: func(m *message.Owned) { r.activate(s, activator, m) },
	})
}

// activate makes an instance for a message. Its correlation sets get their values at once, because the next message
// of a convoy may be published before the instance has run.
func (r *run) activate(s *service, activator *receive, m *message.Owned) {
	// A message that suits two activating receives of one orchestration still makes an instance for each.
	in := r.newInstance(s, nil)
	in.descendFrom(r.sender, m)
	in.activator = activator
	in.activation = m
	for _, v := range activator.initializes {
		// A message that lacks a property fails when the receive is reached.
		if values, isWhole := promotedValues(v, m); isWhole {
			in.root.initialize(v, values, true)
		}
	}
}

// newInstance schedules an instance, which the caller may still prepare.
func (r *run) newInstance(s *service, starter *host.Instance) *instance {
	in := &instance{run: r, public: r.host.Begin(s.Orchestration, starter)}
	in.public.Awaits = in.awaits
	in.root = &task{instance: in, call: &call{service: s, values: make([]csharp.Value, s.slots)}}
	in.root.push(once(beginService))
	r.host.Schedule(in.root.proceed)
	return in
}

func beginService(t *task) error {
	if err := t.checkGeneration(); err != nil {
		return err
	}
	return t.call.service.body.begin(t)
}

// identify returns the instance's GUID.
func (in *instance) identify() string {
	if in.id == "" {
		in.id = in.machine.ToString(csharp.GUID(in.host.Env().NewGUID()))
	}
	return in.id
}

// halt is the error by which a shape ends its instance.
type halt struct {
	state host.State
	cause error
}

func (h *halt) Error() string { return string(h.state) }

func (in *instance) end(state host.State, cause error) {
	in.root.abandon()
	for _, box := range in.mailboxes {
		in.unread = append(in.unread, box.close()...)
	}
	in.mailboxes = nil
	in.host.End(in.public, state, cause, in.unread)
}

func (in *instance) awaits() []host.Wait { return in.root.awaits() }
