// Package inventory lists the interfaces of an application without running it: what arrives where, the pipelines, maps
// and orchestrations that it may cross, the ports that may send it, and what each of those lacks.
//
// Every part is loaded as a run would load it, so the two agree on what is missing. The routes are worked out from the
// subscriptions, on what is known of a message without its content: see flow.
package inventory

import (
	"cmp"
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
)

// Kind is a kind of step.
type Kind string

// The kinds of step. An interface starts at a Location, or at the MessageBox if no port here feeds it.
const (
	Location      Kind = "location"
	MessageBox    Kind = "message-box"
	Pipeline      Kind = "pipeline"
	Map           Kind = "map"
	Orchestration Kind = "orchestration"
	Port          Kind = "port"
	// Reply is what a two-way send port is answered, and Response what a two-way receive port answers.
	Reply    Kind = "reply"
	Response Kind = "response"
	// Failure is the error report of a port that routes failed messages.
	Failure Kind = "failure"
)

// Step is a place on the way of a message.
type Step struct {
	Kind Kind   `json:"kind"`
	Name string `json:"name"`
	// File is that of a pipeline, a map or an orchestration, if it was found.
	File    string `json:"file,omitempty"`
	Adapter string `json:"adapter,omitempty"`
	// Address has no credentials.
	Address string `json:"address,omitempty"`
	// When is what a message must also match to come here, as far as only a run can tell.
	When string `json:"when,omitempty"`
	// Uses are the pipelines, maps and orchestrations that the step applies, calls or starts.
	Uses []*Step `json:"uses,omitempty"`
	// Next are the subscribers to what it publishes.
	Next []*Step `json:"next,omitempty"`
	// IsRepeat says that the interface has this step earlier, and Uses and Next only there.
	IsRepeat bool `json:"repeat,omitempty"`

	lacks Lacks
	// readsFlatFiles marks a pipeline with a flat-file disassembler.
	readsFlatFiles bool
}

// walk visits a step and all that it uses or leads to.
func (s *Step) walk(visit func(*Step)) {
	visit(s)
	for _, other := range slices.Concat(s.Uses, s.Next) {
		other.walk(visit)
	}
}

// Interface is one way into an application, and all that may follow from it.
type Interface struct {
	Start *Step
	Lacks
	// Types are the message types that a receive location is known to be for. It may take others too.
	Types []string
	// ReadsFlatFiles says that its pipeline has a flat-file disassembler.
	ReadsFlatFiles bool
}

// IsTaken reports whether anything subscribes to what arrives.
func (i *Interface) IsTaken() bool {
	return slices.ContainsFunc(i.Start.Next, func(next *Step) bool { return next.Kind == Orchestration || next.Kind == Port })
}

// Lacks is what stands between some part of an application and a run.
type Lacks struct {
	// Needs are what the workspace can supply.
	Needs []Need
	// Blockers are what it cannot.
	Blockers diag.List
}

func (l *Lacks) add(other Lacks) {
	for _, need := range other.Needs {
		if !slices.Contains(l.Needs, need) {
			l.Needs = append(l.Needs, need)
		}
	}
	for _, blocker := range other.Blockers {
		isRepeat := func(d *diag.Diagnostic) bool { return d.Location == blocker.Location && d.Message == blocker.Message }
		if !slices.ContainsFunc(l.Blockers, isRepeat) {
			l.Blockers = append(l.Blockers, blocker)
		}
	}
}

// NeedKind says under which key of a workspace a need is met.
type NeedKind string

// The kinds of need, which standIns, components and replies meet.
const (
	NeedsStandIn   NeedKind = "stand-in"
	NeedsComponent NeedKind = "component"
	NeedsReply     NeedKind = "reply"
)

// Need is a call, a custom pipeline component or a two-way send port for which a workspace must say what happens.
type Need struct {
	Kind NeedKind `json:"kind"`
	Name string   `json:"name"`
}

// IsNeed reports whether an error of a run is for want of a stand-in, a component or a reply.
func IsNeed(d *diag.Diagnostic) bool {
	return slices.Contains([]string{"needs-stand-in", "needs-reply", "component-not-run", "component-unsupported"}, d.Code)
}

// Diagnostic words a need as an error without a place.
func (n Need) Diagnostic() *diag.Diagnostic {
	switch n.Kind {
	case NeedsComponent:
		return diag.Errorf("component-not-run", "the pipeline component %s does not run here", n.Name).
			Hintf("say under components whether to skip it, what it sets or how it splits").Acceptable(n.Name)
	case NeedsReply:
		return diag.Errorf("needs-reply", "the two-way port %s needs a reply", n.Name).Hintf("add replies: {%s: FILE}", n.Name)
	}
	problem := diag.Errorf("needs-stand-in", "%s cannot run here", n.Name).Hintf("give it a value or a table under standIns")
	problem.StandIn = n.Name
	return problem
}

// Inventory is all the interfaces of an application.
type Inventory struct {
	Interfaces []*Interface
	// Orchestrations has what each lacks, by Module.Service, with its maps, its pipelines and those that it calls or starts.
	Orchestrations map[string]Lacks
	// Ports has what the pipelines and maps of each port lack, in the order of the bindings.
	Ports []PortLacks
}

// PortLacks is what one port lacks, and where the bindings have the port.
type PortLacks struct {
	diag.Location
	Lacks
}

// Needs returns those of all the interfaces, by kind and name.
func (i *Inventory) Needs() []Need {
	var all Lacks
	for _, found := range i.Interfaces {
		all.add(Lacks{Needs: found.Needs})
	}
	slices.SortFunc(all.Needs, func(a, b Need) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name)) })
	return all.Needs
}
