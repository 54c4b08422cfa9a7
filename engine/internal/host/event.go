package host

import (
	"time"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/message"
)

// Kind says what an event tells of.
type Kind string

// The events of the host. Name is what each comment says.
const (
	// Arrived is an input, or a reply, before its pipeline. Name is the receive location or the send port.
	Arrived Kind = "arrived"
	// Piped is a message that has left a pipeline. Name is the pipeline.
	Piped Kind = "piped"
	// Mapped is a message that a map has made. Name is the map.
	Mapped Kind = "mapped"
	// Published is a message that enters the message box. Name is the port that it comes from.
	Published Kind = "published"
	// Delivered is a message that a subscription takes. Name is the subscriber.
	Delivered Kind = "delivered"
	// Sent is an output. Name is the port, and Detail the address of a dynamic one.
	Sent Kind = "sent"
	// Routed is a failure that is published as an error report. Name is the port.
	Routed Kind = "routed"
	// Failed is a message that is suspended. Name is the port.
	Failed Kind = "failed"
	// Began is a new instance. Name is its orchestration.
	Began Kind = "began"
	// Ended is the last of an instance. Name is its orchestration, and Detail its state.
	Ended Kind = "ended"
	// Advanced is the clock jumping to Time.
	Advanced Kind = "advanced"
)

// The events of orchestrations.
const (
	// Entered is a shape that starts to run. Name is the shape's.
	Entered Kind = "entered"
	// Left is a shape that is done. Message is the one that it received or constructed, if any.
	Left Kind = "left"
	// Chose is the branch that a decision or a listen takes. Name is the branch's.
	Chose Kind = "chose"
	// Threw is an exception. Name is its type, and Detail its message.
	Threw Kind = "threw"
	// Logged is a line of a log, a BAM activity or an ESB fault. Name is the method, and Detail its text.
	Logged Kind = "logged"
	// StoodIn is a call that a stand-in answered. Name is the call's, and Detail the result.
	StoodIn Kind = "stood-in"
)

// Event is one step of a run. It is only lent, but its message may be kept.
type Event struct {
	Kind Kind
	Time time.Time
	// Instance is nil for what happens in ports.
	Instance     *Instance
	Name, Detail string
	Message      *message.Owned
	Diagnostics  diag.List

	// Orchestration is the one that has the shape, which may be one that the instance called.
	Orchestration *Orchestration
	// Shape is the designer's OID of the shape or branch.
	Shape string
	// Variables, if set, returns those in scope.
	Variables func() []Variable
}

// Variable is a variable, a message or a correlation set of an instance.
type Variable struct {
	Name, Type string
	// Value is empty for a message.
	Value   string
	Message *message.Owned
}
