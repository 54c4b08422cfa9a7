package inventory

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xlang"
)

// orchestration is what the interpreter says of one without running it.
type orchestration struct {
	*host.Orchestration
	xlang.Report
}

func (s *surveyor) checkOrchestrations() {
	s.orchestrations = map[string]*orchestration{}
	program, hasAny := s.plan.Program.(*xlang.Program)
	if !hasAny {
		return
	}
	for _, o := range program.Orchestrations() {
		s.orchestrations[o.Name] = &orchestration{o, program.Check(o.Name)}
	}
}

// activationOf returns the filter of the messages that start an instance. It is empty for one that is only called or started.
func (s *surveyor) activationOf(o *host.Orchestration) property.Predicate {
	var filter property.Predicate
	for _, activation := range s.orchestrations[o.Name].Activations {
		filter = append(filter, activation.Filter.And(s.arrivals(activation.Port)...)...)
	}
	return slices.DeleteFunc(filter, func(group []property.Condition) bool { return len(group) == 0 })
}

// typesAwaitedAt returns the types of the activating receives that are bound to a receive port. It is nil if any
// receive there may take another type.
func (s *surveyor) typesAwaitedAt(receivePort string) []string {
	var types []string
	for _, o := range s.plan.Enlisted {
		for _, port := range o.Ports {
			if s.plan.BoundTo(port).ReceivePort != receivePort {
				continue
			}
			activations := s.orchestrations[o.Name].Activations
			i := slices.IndexFunc(activations, func(a xlang.Activation) bool { return a.Port == port })
			if i < 0 || activations[i].MessageType == "" {
				return nil
			}
			for _, activation := range activations[i:] {
				if activation.Port == port {
					types = append(types, activation.MessageType)
				}
			}
		}
	}
	return types
}

// subscription returns the step of an orchestration that may take a message of a flow, or nil.
func (s *surveyor) subscription(o *host.Orchestration, f *flow) *Step {
	if when, mayPass := f.match(s.activationOf(o)); mayPass {
		return s.orchestration(o.Name, when)
	}
	report := s.orchestrations[o.Name]
	for _, port := range o.Ports {
		activates := slices.ContainsFunc(report.Activations, func(a xlang.Activation) bool { return a.Port == port })
		_, arrivesThere := f.match(property.Predicate{s.arrivals(port)})
		if activates || !arrivesThere {
			continue
		}
		if len(report.Blockers) > 0 && len(report.Activations) == 0 {
			// Its receives may be among what could not be read.
			return s.orchestration(o.Name, "")
		}
		return s.orchestration(o.Name, "an instance waits for it")
	}
	return nil
}

// ownStep returns an orchestration with all that it and its callees use, and without what follows it.
func (s *surveyor) ownStep(name string) *Step {
	o := s.orchestrations[name]
	step := &Step{Kind: Orchestration, Name: name, File: o.File, lacks: Lacks{Blockers: o.Blockers}}
	for _, call := range o.StandIns {
		step.lacks.Needs = append(step.lacks.Needs, Need{NeedsStandIn, call})
	}
	for _, callee := range o.Invokes {
		step.Uses = append(step.Uses, &Step{Kind: Orchestration, Name: callee})
	}
	for _, pipeline := range o.Pipelines {
		step.Uses = append(step.Uses, s.calledPipeline(pipeline).Step)
	}
	for _, m := range s.mapsOf(o.Maps) {
		step.Uses = append(step.Uses, m.Step)
	}
	return step
}

func (s *surveyor) orchestration(name, when string) *Step {
	repeat := &Step{Kind: Orchestration, Name: name, When: when}
	if !s.enter(repeat) {
		return repeat
	}
	step := s.ownStep(name)
	step.When = when
	for _, departure := range s.orchestrations[name].Sends {
		for _, next := range s.destinations(departure) {
			isListed := func(other *Step) bool { return other.Kind == next.Kind && other.Name == next.Name }
			if !slices.ContainsFunc(step.Next, isListed) {
				step.Next = append(step.Next, next)
			}
		}
	}
	return step
}

// destinations returns the ports that a send is bound to, and the subscribers that take a copy.
func (s *surveyor) destinations(departure xlang.Departure) []*Step {
	var next []*Step
	for _, name := range s.plan.SendPortsOf(departure.Port) {
		next = append(next, s.sendPort(name, ""))
	}
	sent := &flow{hasFields: true}
	for _, p := range departure.Promoted {
		sent.promoted.Set(promote(p.Definition, p.Value))
	}
	if departure.MessageType != "" {
		sent.types = []string{departure.MessageType}
	}
	return append(next, s.subscribers(sent)...)
}
