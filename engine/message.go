package engine

import (
	"sync"

	"github.com/debatch/debatch/engine/internal/format"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
	"github.com/debatch/debatch/engine/internal/property"
)

// Message is a message that has reached its ports, or has been suspended. It owns its bytes.
type Message struct {
	// Seq counts from 1 the messages that left the disassembler. A group has that of its first message.
	Seq int
	// Suspended says that the message failed. Diagnostics say why.
	Suspended bool
	// Type is namespace#root.
	Type string
	// Body is compact XML in UTF-8 or, for a suspended message, its original bytes.
	Body []byte
	// Properties hold real values, even sensitive ones.
	Properties  []Property
	Diagnostics []*Diagnostic
	// Ports names the ports that sent it.
	Ports []string
	// Group is set on a message made from a group.
	Group *Group
}

// Property is a value in a message's context: its Name, Namespace, Value and Origin, and whether it is Promoted or Sensitive.
type Property = property.Portable

// Group is the Key that a group's messages shared, their Count, and the Reason why it closed.
type Group = message.Group

// Property returns the value of the first property with a name, in any namespace.
func (m *Message) Property(name string) (value string, ok bool) {
	for _, p := range m.Properties {
		if p.Name == name {
			return p.Value, true
		}
	}
	return "", false
}

// Disassembler finds where messages end in a format that schemas alone cannot split. It has one method:
//
//	Cut(text string, atEOF bool) (Cut, error)
//
// Cut looks at the start of the unread text, which is UTF-8 and valid only during the call. It returns
// the zero Cut to ask for more, unless atEOF. It may see the same text twice, so it should keep no state.
type Disassembler = format.Cutter

// Cut is the length in bytes of the Message at the start of some text, and of what to Skip after it.
// The message is parsed by the flat-file schema, or as XML without one, unless XML gives its body.
type Cut = format.Cut

// Step is a step written in Go.
type Step interface {
	// Apply returns the messages that take m's place, of which only Body and Properties count.
	// An error fails m. Apply is called for several messages at once.
	Apply(m Message) ([]Message, error)
}

func customStep(step Step) load.CustomStep {
	copiers := sync.Pool{New: func() any { return new(outcome.Copier) }}
	return func(r *outcome.Record) ([]message.Owned, error) {
		copier := copiers.Get().(*outcome.Copier)
		var copied outcome.Copy
		copier.CopyInto(&copied, r)
		copiers.Put(copier)
		results, err := step.Apply(Message(copied))
		owned := make([]message.Owned, len(results))
		for i, result := range results {
			owned[i] = message.Owned{Parts: []message.Part{{Data: result.Body}}, Context: property.Import(result.Properties)}
		}
		return owned, err
	}
}
