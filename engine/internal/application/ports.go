package application

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/bindings"
	"github.com/debatch/debatch/engine/internal/components"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
	"github.com/debatch/debatch/engine/internal/property"
)

// unboundEndpoint is that of a port which no binding file has: XML enters as through XMLReceive, and leaves as it is.
var unboundEndpoint = bindings.Endpoint{
	ReceivePipeline: components.Use{Name: components.XMLReceive},
	SendPipeline:    components.Use{Name: components.PassThruTransmit},
}

// bindLogicalPorts finds the physical side of every logical port. What the bindings lack is added to them.
func (p *Plan) bindLogicalPorts() {
	for _, o := range p.Program.Orchestrations() {
		for _, port := range o.Ports {
			if port.Binding == host.Direct || p.bindToParties(o.Name, port) {
				continue
			}
			ownName := o.Name[strings.LastIndexByte(o.Name, '.')+1:] + "." + port.Name
			p.bound[port] = p.bind(port, p.Bindings.Orchestrations[o.Name][nameInBindings(port)], ownName)
		}
	}
	for _, group := range p.Bindings.Groups {
		for _, member := range group.Members {
			p.addSendPort(bindings.Port{Name: member})
		}
	}
}

// nameInBindings returns what a binding file calls a logical port. One of a role link is __Link_PortType there.
func nameInBindings(port *host.Port) string {
	if port.LinkedType == "" {
		return port.Name
	}
	return "__" + strings.ReplaceAll(port.Name, ".", "_")
}

func (p *Plan) bind(port *host.Port, stated bindings.Bound, ownName string) bindings.Bound {
	if port.Receives {
		name := cmp.Or(stated.ReceivePort, ownName)
		if p.receivePort(name) == nil {
			p.Bindings.ReceivePorts = append(p.Bindings.ReceivePorts, &bindings.ReceivePort{
				Port:      bindings.Port{Name: name, IsTwoWay: port.IsTwoWay},
				Locations: []*bindings.ReceiveLocation{{Name: name, Endpoint: unboundEndpoint}},
			})
		}
		return bindings.Bound{ReceivePort: name}
	}
	if slices.ContainsFunc(p.Bindings.Groups, func(g *bindings.Group) bool { return g.Name == stated.Group }) {
		return bindings.Bound{Group: stated.Group}
	}
	name := cmp.Or(stated.SendPort, stated.Group, ownName)
	p.addSendPort(bindings.Port{Name: name, IsTwoWay: port.IsTwoWay})
	return bindings.Bound{SendPort: name}
}

// addSendPort adds a port, unless there is one of that name.
func (p *Plan) addSendPort(port bindings.Port) {
	if p.sendPort(port.Name) == nil {
		p.Bindings.SendPorts = append(p.Bindings.SendPorts, &bindings.SendPort{Port: port, Endpoint: unboundEndpoint})
	}
}

// BoundTo returns the physical side of a logical port. It is empty for a direct one.
func (p *Plan) BoundTo(port *host.Port) bindings.Bound { return p.bound[port] }

func (p *Plan) receivePort(name string) *bindings.ReceivePort {
	for _, port := range p.Bindings.ReceivePorts {
		if port.Name == name {
			return port
		}
	}
	return nil
}

func (p *Plan) sendPort(name string) *bindings.SendPort {
	for _, port := range p.Bindings.SendPorts {
		if port.Name == name {
			return port
		}
	}
	return nil
}

// entrance is a receive location, with its port.
type entrance struct {
	port *bindings.ReceivePort
	*bindings.ReceiveLocation
}

// entrance finds a receive location by its name or its port's. With no name, it takes the application's only one.
func (p *Plan) entrance(name string) (entrance, error) {
	var all []entrance
	var names []string
	for _, port := range p.Bindings.ReceivePorts {
		for _, location := range port.Locations {
			if location.Name == name {
				return entrance{port, location}, nil
			}
			all = append(all, entrance{port, location})
			names = append(names, location.Name)
		}
	}
	candidates := slices.DeleteFunc(all, func(e entrance) bool { return name != "" && e.port.Name != name })
	if len(candidates) == 1 {
		return candidates[0], nil
	}
	if len(candidates) == 0 && name != "" {
		return entrance{}, unknown("receive location", name, names)
	}
	names = nil
	for _, e := range candidates {
		names = append(names, e.Name)
	}
	return entrance{}, load.Invalid("the input must say at which of %d receive locations it arrives", len(names)).Hintf("give port one of these: %s", listOf(names))
}

// unknown is the error for a name that is none of those that the application has.
func unknown(kind, name string, known []string) *diag.Diagnostic {
	problem := load.Invalid("the application has no %s named %s", kind, name).Hintf("it has %s", listOf(known))
	if nearest := diag.Nearest(name, known); nearest != "" {
		problem.Hintf("did you mean %s?", nearest)
	}
	return problem
}

func listOf(names []string) string {
	const most = 20
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and more"
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

func (p *Plan) checkReplies() error {
	var twoWay []string
	for _, port := range p.Bindings.SendPorts {
		if port.IsTwoWay {
			twoWay = append(twoWay, port.Name)
		}
	}
	var problems diag.List
	for _, name := range slices.Sorted(maps.Keys(p.config.Replies)) {
		key := "replies." + name
		if !slices.Contains(twoWay, name) {
			problems = append(problems, diag.From(p.config.Blame(unknown("two-way send port", name, twoWay), key))...)
		}
		for _, file := range p.config.Replies[name] {
			_, err := p.options.Files.Read(p.path(file))
			problems = append(problems, diag.From(p.config.Blame(err, key))...)
		}
	}
	return problems.Err()
}

// propertyNamed returns a property by its .NET name, or nil if neither the source nor any filter knows it.
//
// A filter may name a property whose schema is missing. No schema of the source then promotes it, so it gets a
// namespace of our own, under which an input or a declared component can still set it.
func (p *Plan) propertyNamed(name string) *property.Definition {
	if declared, err := p.Catalogue.Property(name); err == nil {
		return declared.Definition
	}
	var filters []bindings.Filter
	for _, port := range p.Bindings.SendPorts {
		filters = append(filters, port.Filter)
	}
	for _, group := range p.Bindings.Groups {
		filters = append(filters, group.Filter)
	}
	for _, statements := range slices.Concat(filters...) {
		if slices.ContainsFunc(statements, func(s bindings.Statement) bool { return s.Property == name }) {
			return property.Define("urn:debatch:undeclared", name)
		}
	}
	return nil
}

func (p *Plan) predicateOf(filter bindings.Filter) property.Predicate {
	predicate := make(property.Predicate, len(filter))
	for i, statements := range filter {
		for _, s := range statements {
			predicate[i] = append(predicate[i], property.Condition{Definition: p.propertyNamed(s.Property), Operator: s.Operator, Value: s.Value})
		}
	}
	return predicate
}
