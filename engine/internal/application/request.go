package application

import (
	"cmp"
	"maps"
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
)

// request is a message whose sender awaits a response. The sender is an instance, or else a two-way receive port.
//
// A request carries a token. Whoever answers it promotes that token on the response, and marks the response as one.
// The sender subscribes to just that, so responses travel through the message box, where others may take copies.
type request struct {
	instance *host.Instance
	// port is the receive port, and file the input that arrived there.
	port, file string
	answer     func(response *message.Owned, failure error)

	token       string
	order       int
	unsubscribe func()
}

// await makes a request of the message with a context.
func (r *run) await(q *request, context *property.List) {
	q.token = r.newID()
	q.order = r.messages
	context.Set(promoted(requestToken, q.token))
	context.Set(promoted(isRequest, "true"))
	r.requests[q.token] = q
	q.unsubscribe = r.subscribe(q.port, &host.Subscription{
		Name:     cmp.Or(q.port, "the sender of the request"),
		Filter:   property.Predicate{{property.Is(requestToken, q.token), property.Is(isResponse, "true")}},
		Instance: q.instance,
		Deliver: func(response *message.Owned) {
			r.forget(q)
			q.answer(response, nil)
		},
	})
}

func (r *run) forget(q *request) {
	q.unsubscribe()
	delete(r.requests, q.token)
}

// markAsResponse addresses a context to the sender of a request. It does nothing if that message was no request.
func markAsResponse(context *property.List, to *message.Owned) {
	if token := to.Context.Promoted(requestToken.ID); token != "" {
		context.Set(promoted(requestToken, token))
		context.Set(promoted(isResponse, "true"))
	}
}

// refuse tells the sender of a request, if it still waits, that the request or its response has failed.
func (r *run) refuse(m *message.Owned, failure error) {
	if q := r.requests[m.Context.Promoted(requestToken.ID)]; q != nil {
		r.forget(q)
		q.answer(nil, failure)
	}
}

// warnOfUnanswered names the inputs whose senders would still be waiting. Instances that wait are reported as such.
func (r *run) warnOfUnanswered() {
	waiting := slices.SortedFunc(maps.Values(r.requests), func(a, b *request) int { return cmp.Compare(a.order, b.order) })
	for _, q := range waiting {
		if q.instance == nil && !r.shared.Summary.Failed {
			r.shared.Note(diag.Warnf("no-response", "nothing answered this request to the two-way port %s", q.port).
				Hintf("a response comes from an orchestration, or from a two-way send port whose filter takes the request").
				In(&diag.Source{Name: q.file}))
		}
	}
}
