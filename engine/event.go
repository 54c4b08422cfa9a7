package engine

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/property"
)

// Event is one step of an application's run.
type Event struct {
	// Kind is arrived, piped, mapped, published, delivered, sent, routed, failed, began, ended or advanced.
	// Within an orchestration it is entered, left, chose, threw, logged or stood-in.
	Kind string `json:"kind"`
	// Time is that of the virtual clock.
	Time time.Time `json:"time"`
	// Instance counts from 1 in [Summary]'s Instances. It is 0 for what happens in ports.
	Instance int `json:"instance,omitempty"`
	// Name is that of the port, pipeline, map, subscriber, orchestration or shape.
	Name   string `json:"name,omitempty"`
	Detail string `json:"detail,omitempty"`
	// Message is nil if the event has none. Its Seq is 0 until it is published.
	Message     *Message      `json:"-"`
	Diagnostics []*Diagnostic `json:"diagnostics,omitempty"`
}

func eventOf(e *host.Event) Event {
	event := Event{Kind: string(e.Kind), Time: e.Time, Name: e.Name, Detail: e.Detail, Diagnostics: e.Diagnostics}
	if e.Instance != nil {
		event.Instance = e.Instance.Number
	}
	if m := e.Message; m != nil && len(m.Parts) > 0 {
		event.Message = &Message{
			Seq:        m.Seq,
			Suspended:  e.Kind == host.Failed,
			Type:       m.Context.Value(property.MessageType.ID),
			Body:       slices.Clone(m.Body().Bytes()),
			Properties: m.Context.Export(),
		}
	}
	return event
}

// String returns the event as one line, without its time or its message's body.
func (e Event) String() string {
	var words []string
	if e.Instance > 0 {
		words = append(words, fmt.Sprintf("#%d", e.Instance))
	}
	words = append(words, e.Kind, e.Name)
	if e.Kind == string(host.Advanced) {
		words = append(words, "to "+e.Time.Format(time.RFC3339))
	}
	if e.Detail != "" {
		words = append(words, "("+e.Detail+")")
	}
	if e.Message != nil && e.Message.Seq > 0 {
		words = append(words, fmt.Sprint("message ", e.Message.Seq))
	}
	if e.Message != nil {
		words = append(words, e.Message.Type)
	}
	if len(e.Diagnostics) > 0 {
		words = append(words, e.Diagnostics[0].Code+": "+e.Diagnostics[0].Message)
	}
	return diag.Visible(strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " "))
}
