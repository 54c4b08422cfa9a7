// Package host is what an application and its orchestrations say to each other.
//
// Package application is the Host: it has the ports, the message box, the clock and the queue of work. Package xlang
// is the Program that it hosts. Both import this package, and only application imports the other.
//
// A run is one goroutine's work, so nothing here locks. Work is done in the order in which it was scheduled. When
// none is left the next input arrives, or the clock jumps to the next timer.
//
// A message is a *message.Owned whose first part is its body. It never changes once it has been sent or delivered,
// so subscribers share it: whoever wants it otherwise makes a new one, which may share parts with the old.
package host

import (
	"errors"
	"time"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
)

// Program is the orchestrations of an application. Several runs may use it at once.
type Program interface {
	// Orchestrations lists them, also those that will fail once they run.
	Orchestrations() []*Orchestration
	// Start begins one run. It subscribes the activating receives of the enlisted orchestrations.
	// The others can still be called and started.
	Start(h Host, enlisted []*Orchestration)
}

// Orchestration is what a host must know of one.
type Orchestration struct {
	// Name is Module.Service.
	Name, File string
	// Ports are those that it declares, without its parameters.
	Ports []*Port
	// Correlates says that a receive follows a correlation set, so that what an instance takes depends on when it subscribes.
	Correlates bool
}

// Binding is how a logical port was declared.
type Binding uint8

// The bindings.
const (
	// Later is left to the binding file.
	Later Binding = iota
	// Now has its address and pipeline in the orchestration.
	Now
	Dynamic
	// Direct is to the message box, to a partner's port, or self-correlating.
	Direct
)

// Port is a logical port of an orchestration. A host knows it by its address in memory.
type Port struct {
	Name    string
	Binding Binding
	// Receives says that its operations start with a receive: the orchestration implements it.
	Receives bool
	IsTwoWay bool
	// LinkedType is the port type, without its module, of a port of a role link. The port is named Link.LinkedType.
	LinkedType string
}

// Party names the other side of a role link by one of its aliases.
type Party struct{ Qualifier, Value string }

// Host is one run of an application, as its orchestrations see it.
type Host interface {
	// Env has the virtual clock, repeatable GUIDs, and the Interrupt that long work must poll.
	Env() *dotnet.Env
	// Schedule queues work behind all that is queued already.
	Schedule(work func())
	// At queues work once the clock has reached a time. Timers that are due together fire in the order in which they were set.
	At(due time.Time, work func()) (cancel func())

	// Arrivals returns the condition that the messages of a receiving port meet. The port must not be Direct.
	Arrivals(*Port) property.Condition
	// Subscribe adds a subscription, which must not change until it is cancelled.
	Subscribe(*Subscription) (cancel func())
	// Send publishes a message. It fails with the code no-subscriber if nothing takes it.
	// What then fails in a send port suspends the message there, and is no error here.
	Send(*Sending) error
	// Try returns the error that Send would, and publishes nothing.
	Try(*Sending) error

	// Transform applies a map, by its .NET name, to one part for each of its sources. It returns one for each target,
	// in a slice that lasts until the next call.
	Transform(by *Instance, mapName string, sources []*message.Part) ([]message.Part, error)
	// Disassemble runs a receive pipeline, by its .NET name, and publishes nothing.
	Disassemble(by *Instance, pipelineName string, interchange *message.Owned) ([]*message.Compact, error)
	// Assemble runs a send pipeline, by its .NET name, which makes one interchange of the messages.
	Assemble(by *Instance, pipelineName string, messages []*message.Compact) (*message.Owned, error)

	// Begin counts a new instance, which is Waiting until it ends. The starter is nil if a message activated it.
	Begin(of *Orchestration, starter *Instance) *Instance
	// End gives an instance its last state. The cause says why it is Suspended or Terminated, and may be nil.
	// Unread are the messages that were delivered to it and never received; with any, it is suspended as a zombie.
	End(instance *Instance, state State, cause error, unread []*message.Owned)

	// IsTraced reports whether anybody listens. If not, events need not be made.
	IsTraced() bool
	// Trace reports an event of an orchestration, and fills in its time. The host reports all that its own methods do.
	Trace(*Event)
}

// Subscription is a standing request for messages.
type Subscription struct {
	// Name says in explanations who subscribes, such as "Acme.Intake, receive Order".
	Name   string
	Filter property.Predicate
	// Instance is nil if the subscription activates.
	Instance *Instance
	// Convoy is set on every activating subscription of an orchestration, and on those of its instances that form a convoy.
	// A message that an instance's subscription takes is kept from the activating ones of the same convoy.
	Convoy string
	// Deliver is called while the message is published, so that an instance which it begins can subscribe before the
	// next message is. It may call Begin, Subscribe and cancel subscriptions, and must leave all else to Schedule.
	// The host may undo an activation by forgetting the instance, its subscriptions and its work, and then repeat it.
	Deliver func(*message.Owned)
}

// Sending is one send of an orchestration. The host makes a new message of it, with the context only written,
// and promotes the message's type, its schema's promoted fields, BTS.Operation and what is listed here.
type Sending struct {
	By        *Instance
	Port      *Port
	Operation string
	Message   *message.Owned
	// IsUntyped says that the message is declared as an XmlDocument, so that its body need not be XML.
	IsUntyped bool
	// Promoted are the properties of correlation sets, and those that address a partner or self-correlating port.
	Promoted property.List
	// Address is where a Dynamic port sends.
	Address string
	// Party is to whom a port of a role link sends.
	Party Party
	// ReplyTo makes the message the response to a request, as that was delivered.
	ReplyTo *message.Owned
	// OnReply makes it a request. It is called at most once, as Deliver is: with the response, which may be a fault,
	// or with the error by which the send port failed.
	OnReply func(response *message.Owned, failure error)
}

// State is how an instance has ended, or that it has not.
type State string

// The states.
const (
	Waiting    State = "waiting"
	Completed  State = "completed"
	Terminated State = "terminated"
	Suspended  State = "suspended"
)

// Instance is an orchestration that was activated or started. Those that it calls are part of it.
type Instance struct {
	// Number counts from 1, in the order of beginning.
	Number        int
	Orchestration *Orchestration
	State         State
	// Awaits is set by the program. It says what a Waiting instance waits for, and is asked when the run ends.
	Awaits func() []Wait
}

// Wait is one thing that would let an instance go on.
type Wait struct {
	// Shape is the receive's name, and Port its logical port.
	Shape, Port string
	// Filter is what a message must match. It is empty where the wait is for a response.
	Filter property.Predicate
}

// Lack is the error for something that BizTalk would have run, and that is missing or refused here: a map, a pipeline,
// a stand-in, a reply. No handler of the application may catch it, or the run would take a way that BizTalk would not.
type Lack struct{ diag.List }

// Unwrap gives the diagnostics to diag.From.
func (l Lack) Unwrap() error { return l.List }

// IsLack reports whether an error is a Lack.
func IsLack(err error) bool {
	_, is := errors.AsType[Lack](err)
	return is
}
