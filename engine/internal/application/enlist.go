package application

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/bindings"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
)

// enlistPorts subscribes each send port to its filter and to what orchestrations send it, and again for each group that it is in.
func (r *run) enlistPorts() {
	enlist := func(port *bindings.SendPort, name string, filter bindings.Filter, addressed property.Condition) {
		decidable, secret := r.plan.splitOffSecrets(r.plan.predicateOf(filter))
		r.subscribe(port.Name, &host.Subscription{
			Name:    name,
			Filter:  append(decidable, []property.Condition{addressed}),
			Deliver: func(m *message.Owned) { r.Schedule(func() { r.send(port, m) }) },
		})
		if len(secret) > 0 {
			r.enlistUndecidable(port, secret)
		}
	}
	for _, port := range r.plan.Bindings.SendPorts {
		enlist(port, "port "+port.Name, port.Filter, property.Is(sendPortID, port.Name))
	}
	for _, group := range r.plan.Bindings.Groups {
		for _, member := range group.Members {
			enlist(r.plan.sendPort(member), "port "+member+" in group "+group.Name, group.Filter, property.Is(groupID, group.Name))
		}
	}
	for _, name := range r.plan.absent {
		r.enlistAbsent(name)
	}
}

// splitOffSecrets sets apart the groups of a filter that compare with a value which was not kept, because it could be
// a credential. In those, such a comparison only asks that the property exists.
func (p *Plan) splitOffSecrets(filter property.Predicate) (decidable, secret property.Predicate) {
	for _, group := range filter {
		hasSecret := false
		for i, c := range group {
			switch {
			case c.Operator == property.Exists:
			case c.Value == property.Mask:
				group[i].Operator = property.Exists
				hasSecret = true
			case strings.HasSuffix(c.Name, inboundAddress.Name) && p.isSharedAddress(c.Value):
				if c.Operator != property.Equal {
					group[i].Operator = property.Exists
				}
				hasSecret = true
			}
		}
		if hasSecret {
			secret = append(secret, group)
		} else {
			decidable = append(decidable, group)
		}
	}
	return decidable, secret
}

// isSharedAddress reports whether several receive locations have an address. BizTalk allows no such thing, so they
// differ in a part that was not kept, such as the query.
func (p *Plan) isSharedAddress(address string) bool {
	count := 0
	for _, port := range p.Bindings.ReceivePorts {
		for _, location := range port.Locations {
			if strings.EqualFold(location.Address, address) {
				count++
			}
		}
	}
	return count > 1
}

// enlistUndecidable suspends the messages that a port might take, rather than guess whether it does.
func (r *run) enlistUndecidable(port *bindings.SendPort, filter property.Predicate) {
	r.Subscribe(&host.Subscription{Name: "port " + port.Name, Filter: filter, Deliver: func(m *message.Owned) {
		problem := diag.Errorf("bindings-invalid", "the filter of %s compares with what could be a credential, which is never read", port.Name).
			Hintf("in a copy of the bindings, filter on another property, such as BTS.ReceivePortName")
		problem.Location = port.Location
		r.suspend(port.Name, m, diag.List{problem})
	}})
}

const absentHint = "add the folder of its project to source, or leave it out by listing the others under orchestrations"

// enlistAbsent stands in for an orchestration that the source lacks, by suspending what arrives at its receive ports.
// Otherwise a run could end well without the outputs that the orchestration would have made.
// The bindings do not say what a direct port subscribes to, so one that has no other can only be named.
func (r *run) enlistAbsent(orchestration string) {
	var filter property.Predicate
	for _, bound := range r.plan.Bindings.Orchestrations[orchestration] {
		if bound.ReceivePort != "" {
			filter = append(filter, []property.Condition{property.Is(property.ReceivePortName, bound.ReceivePort)})
		}
	}
	if len(filter) == 0 {
		r.shared.Note(diag.Warnf("file-not-found", "the bindings name the orchestration %s, which the source lacks, so it takes no messages", orchestration).
			Hintf(absentHint))
		return
	}
	slices.SortFunc(filter, func(a, b []property.Condition) int { return strings.Compare(a[0].Value, b[0].Value) })
	r.Subscribe(&host.Subscription{Name: orchestration, Filter: filter, Deliver: func(m *message.Owned) {
		r.suspend(orchestration, m, diag.List{
			diag.Errorf("file-not-found", "the bindings give this message to the orchestration %s, which the source lacks", orchestration).
				Hintf(absentHint),
		})
	}})
}
