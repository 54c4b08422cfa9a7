// Package outcome is what a run tells its caller: records of messages, files, observations and a summary.
package outcome

import (
	"io"
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/internal/xslt"
)

// Sink receives a run's results. Every field is optional. Its functions are called in order, on the caller's goroutine.
type Sink struct {
	// Stream takes the outputs one after another.
	Stream io.Writer
	// Create takes each output, and each suspended message, as a file of its own. It replaces Stream.
	Create func(File) (io.WriteCloser, error)
	// Record sees the outcome of each message, with all its properties.
	Record func(*Record) error
	// Copy takes the same in memory of its own. The copies are made on every core, which Record could not do.
	Copy func(*Copy) error
	// JSON takes the same as lines, but for the summary. It should be buffered.
	JSON io.Writer
	// Report sees each diagnostic, whether of a message or of the interchange.
	Report func(*diag.Diagnostic)
	// Observe sees each message at each stage, with all its properties. It keeps the run on one goroutine.
	Observe func(*Observation)
	// IsBrief says that Observe wants no more than the run works out anyway: it may lack properties, and a port's Output.
	// Create is then given no suspended message.
	IsBrief bool
	// Tally, if set beside IsBrief, counts the messages that leave a stage unharmed. Observe then need not be shown them.
	Tally *Tally
	// Window, if set beside Observe, sees each window of the input that has items. Stream has had all that came before it.
	Window func(*interchange.Batch)
	// WindowSize replaces the usual number of bytes in such a window.
	WindowSize int
	// Placed, if set beside Row, hears where the messages stand in each output, once that is complete.
	Placed func(*Contents)
	// Sent, if set beside Create and Row, takes each message's bytes in place of its file. Framed must be set with it.
	Sent   func(*Sent) error
	Framed func(*Frame)
	// Released, if set beside Row, sees each portion of a closed group before that is sent on. Stream has had all that came before it.
	Released func(Portion) error
	// Row, if set beside Observe, returns a number for the message that it saw last at a stage. A group lists those of its members.
	Row func(*stage.Stage) int
	// Interrupt is polled often, and ends the run by returning an error. It keeps the run on one goroutine.
	Interrupt func() error
	// Scripts lets the static fields of maps outlive the run. Without it they start afresh.
	Scripts *xslt.State
	// Unattended is for drop folders: groups outlive their input, and a file must end with its line end.
	Unattended bool
}

// The statuses of a Record.
const (
	Delivered = "delivered"
	Suspended = "suspended"
)

// Record is the outcome of one message. It is only lent.
type Record struct {
	Seq    int
	Status string
	Type   string
	// Body is the XML that reached the ports or, for a suspended message, its original bytes.
	Body        []byte
	Properties  property.List
	Diagnostics diag.List
	Ports       []string
	Group       *message.Group
}

// Observation is a message as it leaves a stage, or fails in it. It is only lent.
type Observation struct {
	Stage *stage.Stage
	*message.Lent
	// Source is the window that the message's spans refer to. It is nil after a group.
	Source *diag.Source
	// Role is "header", "trailer" or "filler" for those parts of a flat file, which are not messages.
	Role    string
	Failure diag.List
	// IsSkipped says that the step's filter let the message pass untouched.
	IsSkipped bool
	// Output is what a port wrote for the message, in UTF-8, without header, trailer or envelope.
	Output []byte
}

// Contents lists the messages in one output. Its Messages may be kept.
type Contents struct {
	Port *stage.Stage
	// Name is that of the file, or "" if the output went to the stream.
	Name string
	// Size is the bytes of an output that has one message, and 0 for a batch.
	Size     int
	Messages []Placement
}

// Placement is a message in an output. Its fields are small, as there may be millions.
type Placement struct {
	// Row is what Sink.Row gave for the message at its port.
	Row int32
	// Offset counts the output's own bytes. Length is that of the observation's Output, and so counts UTF-8.
	Offset, Length int32
}

// Sent is a message as its port wrote it. It is only lent, but its strings and its Joiner may be kept.
type Sent struct {
	Port *stage.Stage
	// Batch tells a port's batches apart, and Joiner stands between the messages of one.
	Batch  string
	Joiner []byte
	// Name is that of the file. One of a single message has yet to be numbered with Repeat, which counts the files that want it.
	Name   string
	Repeat int
	// Placement is within the Content.
	Placement Placement
	Content   Content
}

// Content is the bytes of an output.
type Content interface {
	Size() int
	Write(to io.Writer) error
}

// Frame is what stands around the messages of a batch that is complete. It is only lent.
type Frame struct {
	Port             *stage.Stage
	Batch            string
	Opening, Closing []byte
}

// Portion is a closed group or, if its messages stay separate, some of them. A rerun can send it on again.
type Portion struct {
	Group *message.Group
	// FirstMember counts the group's messages in earlier portions.
	FirstMember int
	// Size is that of its packed form.
	Size int
	// IsLong says that it is one large message, and StaysSpooled that the run makes no tree of that.
	IsLong, StaysSpooled bool
	// IsAmongOutputs says that messages which were observed before it may be written after it.
	IsAmongOutputs bool
	// Of is for a group.Log alone.
	Of any
}

// SuspendedFolder is where Sink.Create is given suspended messages.
const SuspendedFolder = "suspended"

// File is one output.
type File struct {
	// Name is a relative path that no other file of the run has.
	Name string
	Port string
	// Seq is the file's first message.
	Seq int
	// HasDefaultName says that the port has no pattern for names.
	HasDefaultName bool
	// Explanation is set on a suspended message: its diagnostics as text.
	Explanation string
}

// Summary counts messages as they left the disassembler, so Read is always Delivered plus Suspended.
type Summary struct {
	Read      int `json:"read"`
	Delivered int `json:"delivered"`
	Suspended int `json:"suspended"`
	// Failed says that the interchange failed as a whole, and its output must not be used.
	Failed bool `json:"failed,omitempty"`
	// Diagnostics are those that belong to no one message.
	Diagnostics diag.List `json:"-"`
	// Encoding is the name of the last input's encoding.
	Encoding string `json:"-"`
	// Instances are the orchestrations that an application activated or started, in that order. It is nil for a pipeline.
	// Those that ended alike share one value.
	Instances []*Instance `json:"-"`
}

// Instance is how an orchestration ended.
type Instance struct {
	// Orchestration is Module.Service.
	Orchestration string `json:"orchestration"`
	// State is completed, terminated, suspended or waiting.
	State string `json:"state"`
	// Awaits says what would let a waiting instance go on.
	Awaits []string `json:"awaits,omitempty"`
	// Diagnostics say why it was suspended or terminated.
	Diagnostics diag.List `json:"diagnostics,omitempty"`
}

// HasSuspended reports whether any message or instance was suspended.
func (s *Summary) HasSuspended() bool {
	return s.Suspended > 0 || slices.ContainsFunc(s.Instances, func(i *Instance) bool { return i.State == Suspended })
}
