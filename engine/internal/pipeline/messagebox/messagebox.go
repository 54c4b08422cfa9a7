// Package messagebox gives each published message to every subscription whose filter it matches.
package messagebox

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/lifetime"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Subscription is a standing request for messages.
type Subscription struct {
	// Stage is the subscriber's.
	Stage *stage.Stage
	// Filter is nil to take every message.
	Filter *property.Filter
	// Promote, if set, may add properties to a message before the filter sees it.
	Promote func(*lane.Lane, *message.Lent) error
	// Bind returns what takes the matching messages on one lane. It is called on any goroutine.
	Bind func(*lane.Lane) lane.Handler
}

// Box is the subscriptions of one run.
type Box []Subscription

// publisher publishes the messages of one stage on one lane.
type publisher struct {
	lane *lane.Lane
	from *stage.Stage
	box  Box
	// deliver has the handler of each subscription.
	deliver      []lane.Handler
	keepsRecords bool
	matched      []string
	copied       message.Lent
	body         []byte

	// Most messages have the type of the one before, and need not spell it out again.
	lastRoot *xmldoc.Name
	lastType string
}

// Bind returns what publishes the messages that leave a stage, on one lane. A message that nothing takes fails there.
func (b Box) Bind(l *lane.Lane, from *stage.Stage) lane.Handler {
	p := &publisher{lane: l, from: from, box: b, keepsRecords: l.Run.KeepsRecords}
	for _, s := range b {
		p.deliver = append(p.deliver, s.Bind(l))
	}
	if len(b) == 1 && b[0].Filter == nil && b[0].Promote == nil && !p.keepsRecords {
		return forward(l, b[0].Stage, p.deliver[0])
	}
	return p.publish
}

// forward is the short way for the usual box, whose one subscriber takes everything.
func forward(l *lane.Lane, to *stage.Stage, deliver lane.Handler) lane.Handler {
	return func(m *message.Lent) error {
		if err := deliver(m); err != nil {
			return l.Fail(to, m, err)
		}
		if l.Warnings() != nil {
			l.ReportWarnings()
		}
		return nil
	}
}

func (p *publisher) publish(published *message.Lent) error {
	l := p.lane
	isSent := false
	for i := range p.box {
		s := &p.box[i]
		m := published
		if s.Filter != nil || s.Promote != nil {
			if s.Promote != nil && len(p.box) > 1 {
				m = m.CopyInto(&p.copied)
			}
			matches, err := s.matches(l, m)
			if err != nil {
				return l.Fail(s.Stage, m, err)
			}
			if !matches {
				continue
			}
		}
		if err := p.deliver[i](m); err != nil {
			return l.Fail(s.Stage, m, err)
		}
		if p.keepsRecords {
			p.noteMatch(s, !isSent)
		}
		isSent = true
	}
	if !isSent {
		return l.Fail(p.from, published, p.noSubscriber(published))
	}
	if p.keepsRecords {
		p.recordDelivery(published)
	}
	if l.Warnings() != nil {
		l.ReportWarnings()
	}
	return nil
}

func (s *Subscription) matches(l *lane.Lane, m *message.Lent) (bool, error) {
	if s.Promote != nil {
		if err := s.Promote(l, m); err != nil {
			return false, err
		}
	}
	if s.Filter == nil {
		return true, nil
	}
	return s.Filter.Matches(&l.Filtering, m.Properties)
}

func (p *publisher) noteMatch(s *Subscription, isFirst bool) {
	if isFirst {
		p.matched = p.matched[:0]
	}
	if name := s.Stage.PortName(); name != "" {
		p.matched = append(p.matched, name)
	}
}

func (p *publisher) recordDelivery(m *message.Lent) {
	root := m.Document.FirstElement()
	if !root.Valid() {
		p.lastRoot, p.lastType = nil, ""
	} else if root.Name() != p.lastRoot {
		p.lastRoot, p.lastType = root.Name(), m.Type()
	}
	p.body = lifetime.Recycle(p.body)
	if m.Form == message.XML {
		p.body = p.lane.Printer.Append(p.body, m.Document)
	} else {
		p.body = m.AppendBody(p.body)
	}
	m.Discard()
	p.lane.Record(&outcome.Record{
		Seq:         m.Seq,
		Status:      outcome.Delivered,
		Type:        p.lastType,
		Body:        p.body,
		Properties:  m.Properties,
		Diagnostics: p.lane.Warnings(),
		Ports:       p.matched,
		Group:       m.Group,
	})
}

func (p *publisher) noSubscriber(m *message.Lent) error {
	problem := diag.Errorf("no-subscriber", "no subscriber: the message matches no send port's filter").
		Hintf("widen a filter, or add a port for these messages")
	for _, s := range p.box {
		problem.Notef("port "+s.Stage.Label, diag.Location{}, "%s", s.Filter.Explain(&p.lane.Filtering, m.Properties))
	}
	return problem
}
