// Package bindings reads the binding files that BizTalk exports: ports, their pipelines, maps and filters, and which
// of them each orchestration uses.
//
// Binding files hold passwords and connection strings, so only what a run needs is taken. Adapters' settings and those
// of custom components are never read, an address loses all that could be a credential, and no diagnostic quotes a line.
package bindings

import (
	"maps"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/components"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/property"
)

// Bindings are the contents of some binding files.
type Bindings struct {
	ReceivePorts []*ReceivePort
	SendPorts    []*SendPort
	Groups       []*Group
	// Orchestrations has what each logical port is bound to, by Module.Service and then by the port's name.
	Orchestrations map[string]map[string]Bound
	// Enlistments are those of each orchestration's role links.
	Enlistments map[string][]Enlistment
	Parties     []*Party
}

// Bound names the physical side of a logical port. At most one field is set.
type Bound struct{ ReceivePort, SendPort, Group string }

// Port is what receive ports and send ports share.
type Port struct {
	Name     string
	IsTwoWay bool
	// InboundMaps follow a receive pipeline, and OutboundMaps come before a send pipeline. They are .NET names.
	InboundMaps, OutboundMaps []string
	RoutesFailures            bool
	Location                  diag.Location
}

// Endpoint is where an adapter would take or put messages, and the pipelines on the way.
// A one-way endpoint uses only one of them.
type Endpoint struct {
	// Adapter is such as FILE or WCF-SQL.
	Adapter string
	// Address is safe to show: see SafeAddress.
	Address                       string
	ReceivePipeline, SendPipeline components.Use
}

// AdapterSetsType reports whether messages get a type without a disassembler, as at an orchestration that is published
// as a web service. That type serves subscriptions, but not the port's maps.
func (e *Endpoint) AdapterSetsType() bool { return strings.EqualFold(e.Adapter, "SOAP") }

// ReceivePort gathers what arrives at its locations.
type ReceivePort struct {
	Port
	Locations []*ReceiveLocation
}

// ReceiveLocation is one way into a receive port.
type ReceiveLocation struct {
	Name string
	Endpoint
}

// SendPort sends what its filter matches, and what orchestrations and groups give it.
type SendPort struct {
	Port
	Endpoint
	IsDynamic bool
	Filter    Filter
}

// Group gives each message that its filter matches to all its send ports.
type Group struct {
	Name     string
	Members  []string
	Filter   Filter
	Location diag.Location
}

// Filter holds if all the statements of any one group do.
type Filter [][]Statement

// Statement compares a property, by its .NET name, with a value.
type Statement struct {
	Property string
	Operator property.Operator
	Value    string
}

// Merge takes in a later file, whose ports, groups and orchestrations replace those of the same names.
func (b *Bindings) Merge(later *Bindings) {
	b.ReceivePorts = merge(b.ReceivePorts, later.ReceivePorts, func(p *ReceivePort) string { return p.Name })
	b.SendPorts = merge(b.SendPorts, later.SendPorts, func(p *SendPort) string { return p.Name })
	b.Groups = merge(b.Groups, later.Groups, func(g *Group) string { return g.Name })
	b.Parties = merge(b.Parties, later.Parties, func(p *Party) string { return p.Name })
	if b.Orchestrations == nil {
		b.Orchestrations = map[string]map[string]Bound{}
		b.Enlistments = map[string][]Enlistment{}
	}
	maps.Copy(b.Enlistments, later.Enlistments)
	maps.Copy(b.Orchestrations, later.Orchestrations)
}

func merge[T any](earlier, later []T, nameOf func(T) string) []T {
	for _, item := range later {
		i := slices.IndexFunc(earlier, func(other T) bool { return nameOf(other) == nameOf(item) })
		if i >= 0 {
			earlier[i] = item
		} else {
			earlier = append(earlier, item)
		}
	}
	return earlier
}
