package scan

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/inventory"
)

// Application is one solution of a tree. Source and Bindings are the keys of the workspace that the scan has judged it by.
// Source starts with its own folder, and goes on with the projects of other solutions that it uses.
type Application struct {
	Source     []string    `json:"source"`
	Bindings   []string    `json:"bindings"`
	Interfaces []Interface `json:"interfaces"`
}

// Interface is one way into an application, and all that may follow from it.
type Interface struct {
	// Name is that of its receive location or, if another application feeds it, of its first subscriber.
	Name   string `json:"name"`
	Status Status `json:"status"`
	// Needs are what a workspace must supply, and Blockers what it cannot. Each fails only the messages that reach it.
	Needs    []Need             `json:"needs"`
	Blockers []*diag.Diagnostic `json:"blockers"`
	Route    *Step              `json:"route"`
}

// Need is the Kind and Name of something that cannot run here. The kind is "stand-in" for a call, "component" for a
// custom pipeline component, and "reply" for a two-way send port.
type Need = inventory.Need

// Step is a place on a route, with the Kind location, message-box, pipeline, map, orchestration, port, reply, response or
// failure, and a Name. It may have a File, an Adapter and an Address. When is the condition on which a message comes here.
// Uses are the pipelines, maps and orchestrations that it applies, and Next the subscribers to what it publishes.
// With IsRepeat, those are only at the step's first place on the route.
type Step = inventory.Step

func interfacesOf(taken *inventory.Inventory) []Interface {
	var list []Interface
	for _, found := range taken.Interfaces {
		i := Interface{Name: found.Start.Name, Status: Runs, Route: found.Start}
		i.Needs = append([]Need{}, found.Needs...)
		i.Blockers = append([]*diag.Diagnostic{}, found.Blockers...)
		switch {
		case len(i.Blockers) > 0:
			i.Status = Unsupported
		case len(i.Needs) > 0:
			i.Status = NeedsStandIn
		}
		list = append(list, i)
	}
	return list
}

// applicationsOf lists each interface once. A solution that lies inside another is part of that one's source too,
// so its interfaces are left to it, unless the outer one has bindings for them.
func applicationsOf(solutions []*solution) []Application {
	applications := []Application{}
	for _, s := range solutions {
		if s.found == nil {
			continue
		}
		s.found.Interfaces = slices.DeleteFunc(s.found.Interfaces, func(i Interface) bool { return s.leavesToInner(i, solutions) })
		if len(s.found.Interfaces) > 0 {
			applications = append(applications, *s.found)
		}
	}
	return applications
}

// leavesToInner reports whether an interface starts at no port of the bindings, and leads first to the orchestration of another solution.
func (s *solution) leavesToInner(i Interface, solutions []*solution) bool {
	if i.Route.Adapter != "" || len(i.Route.Next) == 0 {
		return false
	}
	isFirst := func(a *Artefact) bool { return a.Path == i.Route.Next[0].File }
	return slices.ContainsFunc(solutions, func(other *solution) bool { return other != s && slices.ContainsFunc(other.artefacts, isFirst) })
}
