package xlang

import (
	"cmp"
	"slices"

	"github.com/debatch/debatch/engine/internal/bindings"
	"github.com/debatch/debatch/engine/internal/csharp"
	expr "github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xlang/syntax"
)

// receive is a receive shape.
type receive struct {
	// name is the shape's, and subscriber is how explanations refer to its subscription.
	name, subscriber string
	port, message    *variable
	operation        *operation
	filter           property.Predicate
	// An activating receive follows the sets that it initialises if others do so too, which is a parallel convoy.
	initializes, follows  []*variable
	activates, isResponse bool
	// sharesType says that another operation of the port takes the same type, so that BTS.Operation must tell them apart.
	sharesType bool
}

func (c *compiler) receive(s *syntax.Receive, at *step) *receive {
	r := &receive{name: "receive", activates: s.Activates}
	if at.within != nil {
		r.name = at.within.Name
	}
	r.subscriber = c.service.Name + ", " + r.name
	fault := expr.Attempt(func() {
		r.port, r.operation = c.endpoint(s.Endpoint)
		r.filter = c.filter(s.Filter)
		r.initializes = c.correlationSets(s.Initializes)
		r.follows = c.correlationSets(s.Follows)
		r.message = c.lookup(s.Message.Text, syntax.Message)
		r.message.message.require()
	})
	if r.activates {
		c.addActivator(r, s, fault)
	}
	if fault != nil {
		panic(fault)
	}
	at.shown = r.message
	if len(r.follows) > 0 {
		c.service.Correlates = true
	}
	r.isResponse = !r.port.port.Receives
	r.sharesType = slices.ContainsFunc(r.port.port.operations, func(o *operation) bool {
		return o != r.operation && o.request.body() == r.operation.request.body()
	})
	if !r.isResponse && !r.activates {
		for _, v := range append([]*variable{r.port}, r.follows...) {
			v.followers = append(v.followers, r)
		}
	}
	return r
}

// addActivator lets a receive start instances. One with a fault still takes what arrives at its port, as far as that
// is known, so that the instance can fail and name the fault.
func (c *compiler) addActivator(r *receive, s *syntax.Receive, fault *diag.Diagnostic) {
	r.port = cmp.Or(r.port, c.names.find(s.Port.Text))
	if r.port == nil || r.port.port == nil {
		return
	}
	if r.operation == nil {
		r.operation = &operation{name: s.Operation.Text, request: &messageType{parts: []declaredPart{{partType: &partType{}}}, lack: fault}}
	}
	if fault != nil && r.filter == nil && s.Filter.Text != "" && r.port.port.Binding == host.Direct {
		return
	}
	for _, other := range c.service.activators {
		if fault == nil && c.parallels[other] != nil && c.parallels[other] == c.inParallel {
			r.joinConvoy(other)
			other.joinConvoy(r)
		}
	}
	c.parallels[r] = c.inParallel
	c.service.activators = append(c.service.activators, r)

	activation := Activation{Port: r.port.port.Port, MessageType: r.operation.request.body().messageType, Filter: r.filter}
	conditions := equalTo(r.port.port.address)
	if activation.MessageType != "" {
		conditions = append(conditions, property.Is(property.MessageType, activation.MessageType))
	}
	if len(conditions) > 0 {
		activation.Filter = r.filter.And(conditions...)
	}
	c.service.report.Activations = append(c.service.report.Activations, activation)
}

// joinConvoy makes a receive follow the sets that it and another in the same parallel shape both initialise.
func (r *receive) joinConvoy(other *receive) {
	for _, v := range r.initializes {
		if slices.Contains(other.initializes, v) {
			r.follows = addNew(r.follows, v)
			v.followers = addNew(v.followers, r)
		}
	}
}

func (r *receive) run(t *task) error {
	if taken := t.taken; taken != nil {
		t.taken = nil
		return r.accept(t, *taken)
	}
	if t.activator == r {
		activation := t.activation
		t.activator = nil
		t.activation = nil
		return r.accept(t, delivery{message: activation})
	}
	box, err := t.mailboxFor(r)
	if err != nil {
		return err
	}
	return t.await([]choice{{receive: r, mailbox: box}})
}

// accept puts a delivery in the receive's message.
func (r *receive) accept(t *task, d delivery) error {
	if d.failure != nil {
		return t.asException(t.library.xlangSoap, d.failure)
	}
	if r.isResponse {
		if err := r.checkResponse(t, d.message); err != nil {
			return err
		}
	} else if r.operation.response != nil {
		state := t.portState(r.port)
		state.requests = append(state.requests, request{r.operation.name, d.message})
	}
	if declared := r.message.message.parts; len(declared) > len(d.message.Parts) {
		return t.newException(t.library.wrongParts, "%s has %d parts, but the message that came has %d", r.message.name, len(declared), len(d.message.Parts))
	}
	if link := r.port.port.link; link != nil {
		t.noteSender(t.portState(link), d.message)
	}
	m := received(r.message.name, r.message.message, &message.Compact{Parts: d.message.Parts, Context: r.layered(t, d.message.Context)})
	t.call.values[r.message.slot] = m.value(t.run)
	if len(r.initializes) == 0 {
		return nil
	}
	return t.machine.Do(func() {
		for _, v := range r.initializes {
			if t.correlationSet(v).values != nil && r.activates {
				continue
			}
			t.correlate(v, m, r.operation.name)
		}
	})
}

// noteSender tells a role link which party a message is from. The first is also the one that the link answers.
func (t *task) noteSender(link *portState, m *message.Owned) {
	party := csharp.Wrap(t.library.party, &host.Party{Qualifier: bindings.OrganizationName, Value: m.Context.Value(sourceParty.ID)})
	link.set("SourceParty", party)
	if link.settings["DestinationParty"].IsNull() {
		link.set("DestinationParty", party)
	}
}

// layered keeps a context small, since any number of instances may wait with the messages that they have received.
func (r *receive) layered(t *task, context property.List) property.Layers {
	common := t.commonContexts[r]
	var room [8]property.Property
	if over, isAlike := context.AppendDifferences(room[:0], common); isAlike {
		return property.Layers{Under: common, Over: append(property.List(nil), over...)}
	}
	t.commonContexts[r] = context
	return property.Layers{Under: context}
}

var soapFaults = []string{"http://schemas.xmlsoap.org/soap/envelope/#Fault", "http://www.w3.org/2003/05/soap-envelope#Fault"}

// checkResponse throws if what came is one of the operation's faults, a SOAP fault, or of another type than the response.
func (r *receive) checkResponse(t *task, m *message.Owned) error {
	came := m.Context.Value(property.MessageType.ID)
	named := m.Context.Value(faultName.ID)
	expected := t.messageTypeOf(r.operation.response)
	isSoapFault := slices.Contains(soapFaults, came)
	for _, f := range r.operation.faults {
		own := t.messageTypeOf(f.message)
		fitsByType := came != expected && own == came && came != "" || own == "" && isSoapFault
		if named == f.name || named == "" && fitsByType {
			e := t.newException(t.library.xlangSoap, "%s was answered with the fault %s: %s", r.port.name, f.name, textOf(m))
			e.fault = f
			e.faultMessage = m
			return e
		}
	}
	switch {
	case came == expected:
	case isSoapFault:
		return t.newException(t.library.xlangSoap, "%s was answered with a SOAP fault: %s", r.port.name, textOf(m))
	case expected != "":
		return t.newException(t.library.unexpectedType, "Received unexpected message type '%s' does not match expected type '%s'.", diag.Value(came), expected)
	}
	return nil
}

func textOf(m *message.Owned) diag.Value { return diag.Value(m.Body().Bytes()) }
