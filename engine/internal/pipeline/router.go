package pipeline

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// router gives each message to every port whose filter it matches.
type router struct {
	*lane
	senders      []*sender
	matched      []string
	keepsRecords bool

	lastRoot *xmldoc.Name
	lastType string
}

func (l *lane) newRouter() *router {
	r := &router{lane: l, keepsRecords: l.run.keepsRecords}
	for i := range l.run.plan.ports {
		r.senders = append(r.senders, l.newSender(i))
	}
	return r
}

func (r *router) route(m *Message) error {
	if r.keepsRecords {
		r.matched = r.matched[:0]
	}
	isSent := false
	for _, s := range r.senders {
		if s.Promote {
			if err := s.promote(m); err != nil {
				return r.fail(s.stage, m, err)
			}
		}
		if s.filter != nil {
			matches, err := s.filter.Matches(&r.filtering, m.Properties)
			if err != nil {
				return r.fail(s.stage, m, err)
			}
			if !matches {
				continue
			}
		}
		if s.streamsPlainly && m.stored == nil && !m.isText {
			r.stream = append(xmldoc.Append(r.stream, m.Document), '\n')
		} else if err := s.send(m); err != nil {
			return r.fail(s.stage, m, err)
		}
		if isSent = true; r.keepsRecords {
			r.matched = append(r.matched, s.Name)
		}
	}
	if !isSent {
		return r.fail(len(r.run.plan.steps), m, r.noSubscriber(m))
	}
	if r.keepsRecords {
		r.recordDelivery(m)
	}
	if r.warnings != nil {
		r.reportWarnings()
	}
	return nil
}

func (r *router) recordDelivery(m *Message) {
	// Most messages have the type of the one before, and need not spell it out again.
	if root := m.Document.FirstElement(); !root.Valid() {
		r.lastRoot, r.lastType = nil, ""
	} else if root.Name() != r.lastRoot {
		r.lastRoot, r.lastType = root.Name(), m.Type()
	}
	record := Record{Seq: m.Seq, Status: Delivered, Type: r.lastType, Body: r.hold(m.AppendBody), Properties: m.Properties, Diagnostics: r.warnings, Group: m.Group}
	if r.matched[0] != "" {
		record.Ports = r.matched
	}
	r.record(&record)
}

func (r *router) noSubscriber(m *Message) error {
	problem := diag.Errorf("no-subscriber", "no subscriber: the message matches no send port's filter").
		Hintf("widen a filter, or add a port for these messages")
	for _, s := range r.senders {
		problem.Notef("port "+s.Name, diag.Location{}, "%s", s.filter.Explain(&r.filtering, m.Properties))
	}
	return problem
}
