package xlang

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/property"
)

// Report is what an orchestration needs and does, as far as its text tells. It includes the orchestrations that it
// calls or starts, except in Activations.
type Report struct {
	// Maps, Pipelines, Schemas and Invokes are the .NET names of what it uses. Invokes are orchestrations.
	Maps, Pipelines, Schemas, Invokes []string
	// StandIns are those that it needs and lacks.
	StandIns []string
	// Blockers would each fail an instance that reached them, whatever the stand-ins.
	Blockers    diag.List
	Activations []Activation
	Sends       []Departure
}

// Activation is a receive that starts instances.
type Activation struct {
	Port *host.Port
	// MessageType is empty if any will do.
	MessageType string
	// Filter is its subscription, without the condition that a binding adds. It is empty if there is no other.
	Filter property.Predicate
}

// Departure is a send at a port that the orchestration declares.
type Departure struct {
	Port        *host.Port
	MessageType string
	// Promoted addresses a partner's port.
	Promoted property.List
}

// Check reports on the orchestration Module.Service without running it.
func (p *Program) Check(name string) (report Report) {
	first := p.byName[name]
	if first == nil {
		return report
	}
	report.Activations = first.report.Activations
	reached := []*service{first}
	for i := 0; i < len(reached); i++ {
		s := reached[i]
		report.Maps = addNew(report.Maps, s.report.Maps...)
		report.Pipelines = addNew(report.Pipelines, s.report.Pipelines...)
		report.Schemas = addNew(report.Schemas, s.report.Schemas...)
		report.Invokes = addNew(report.Invokes, s.report.Invokes...)
		report.Sends = append(report.Sends, s.report.Sends...)
		report.addBlockers(s.report.Blockers...)
		report.addNeeds(s)
		for _, invoked := range s.report.Invokes {
			if callee := p.byName[invoked]; callee != nil {
				reached = addNew(reached, callee)
			}
		}
	}
	return report
}

func (r *Report) addNeeds(s *service) {
	for _, piece := range s.pieces {
		for _, need := range piece.Needs() {
			if need.StandIn != "" {
				r.StandIns = addNew(r.StandIns, need.StandIn)
			} else {
				r.addBlockers(need.Fault)
			}
		}
	}
}

// addBlockers lists each cause once, at the first place where it strikes.
func (r *Report) addBlockers(problems ...*diag.Diagnostic) {
	for _, problem := range problems {
		isSame := func(d *diag.Diagnostic) bool { return d.Code == problem.Code && d.Message == problem.Message }
		if !slices.ContainsFunc(r.Blockers, isSame) {
			r.Blockers = append(r.Blockers, problem)
		}
	}
}

func addNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
