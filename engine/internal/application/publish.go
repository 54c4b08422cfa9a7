package application

import (
	"cmp"
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/property"
)

// subscriber is a subscription in the message box.
type subscriber struct {
	*host.Subscription
	// port is the name of the port that subscribes, or "" for an orchestration.
	port        string
	isCancelled bool
}

// activates reports whether a delivery begins an instance.
func (s *subscriber) activates() bool { return s.Instance == nil && s.Convoy != "" }

// Subscribe implements host.Host.
func (r *run) Subscribe(s *host.Subscription) (cancel func()) { return r.subscribe("", s) }

func (r *run) subscribe(port string, s *host.Subscription) (cancel func()) {
	if s.Instance == nil {
		for _, c := range slices.Concat(s.Filter...) {
			r.shared.Catalog.MarkRead(c.Definition)
		}
	}
	added := &subscriber{Subscription: s, port: port}
	remove := r.box.Add(s.Filter, added)
	cancel = func() {
		added.isCancelled = true
		remove()
	}
	if r.rehearsal != nil {
		r.rehearsal.cancels = append(r.rehearsal.cancels, cancel)
	}
	return cancel
}

// subscribersOf returns those that take a message. A running instance of a convoy keeps it from starting another.
func (r *run) subscribersOf(m *message.Owned) []*subscriber {
	matching := r.box.Matching(m.Context)
	var running []string
	for _, s := range matching {
		if s.Instance != nil && s.Convoy != "" && !slices.Contains(running, s.Convoy) {
			running = append(running, s.Convoy)
		}
	}
	return slices.DeleteFunc(matching, func(s *subscriber) bool { return s.activates() && slices.Contains(running, s.Convoy) })
}

// publish numbers a new message, and gives it to every subscriber. It fails only if there is none.
func (r *run) publish(m *message.Owned, port string, by *host.Instance) error {
	subscribers := r.subscribersOf(m)
	if len(subscribers) == 0 {
		return r.noSubscriber(m)
	}
	r.number(m)
	m.Context.Set(written(messageID, r.newID()))
	r.note(host.Event{Kind: host.Published, Instance: by, Name: port, Message: m})
	if r.shared.KeepsRecords {
		r.recordDelivery(m, subscribers)
	}
	for _, s := range subscribers {
		// The delivery before may have cancelled it, as one branch of a listen does the others.
		if !s.isCancelled {
			r.note(host.Event{Kind: host.Delivered, Instance: s.Instance, Name: s.Name, Message: m})
			s.Deliver(m)
		}
	}
	return nil
}

func (r *run) number(m *message.Owned) {
	r.messages++
	m.Seq = r.messages
}

func (r *run) recordDelivery(m *message.Owned, subscribers []*subscriber) {
	var ports []string
	for _, s := range subscribers {
		if s.port != "" {
			ports = append(ports, s.port)
		}
	}
	r.record(m, &outcome.Record{Status: outcome.Delivered, Ports: ports})
}

// record completes a message's record, and gives it to the sink.
func (r *run) record(m *message.Owned, record *outcome.Record) {
	record.Seq = m.Seq
	record.Type = m.Context.Value(property.MessageType.ID)
	record.Body = m.Body().Bytes()
	record.Properties = m.Context
	r.lane.Record(record)
	r.shared.Do(r.lane.Commit)
	r.lane.Reset()
}

// noSubscriber explains the subscriptions that a message comes nearest to.
// It looks at only so many, since there may be one for each of thousands of instances.
func (r *run) noSubscriber(m *message.Owned) error {
	const examined, shown = 200, 6
	type miss struct {
		name     string
		why      diag.Phrase
		failures int
	}
	var misses []miss
	seen := 0
	for s, predicate := range r.box.All() {
		seen++
		if seen > examined {
			break
		}
		// That a message was not sent to a port by an orchestration is no news.
		predicate = slices.DeleteFunc(slices.Clone(predicate), func(group []property.Condition) bool {
			return len(group) > 0 && slices.Contains([]*property.Definition{sendPortID, groupID, requestToken}, group[0].Definition)
		})
		if why, failures := predicate.Explain(m.Context); failures > 0 {
			misses = append(misses, miss{s.Name, why, failures})
		}
	}
	slices.SortStableFunc(misses, func(a, b miss) int { return cmp.Compare(a.failures, b.failures) })
	problem := diag.Errorf("no-subscriber", "no subscriber: no send port or orchestration takes the message").
		Hintf("give a send port a filter for it in the bindings, or enlist the orchestration that receives it")
	if m.Context.Get(property.MessageType.ID) == nil {
		problem.Hintf("the message has no type, since no disassembler has read it; only a filter on its port, or a receive of XmlDocument, can take it")
	}
	for _, miss := range misses[:min(len(misses), shown)] {
		problem.Notef(miss.name, diag.Location{}, "%s", miss.why)
	}
	return problem
}
