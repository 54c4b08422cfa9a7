package inspect

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/debatch/debatch/engine/internal/application"
	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/bindings"
	"github.com/debatch/debatch/engine/internal/catalogue"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xlang"
	"github.com/debatch/debatch/engine/internal/xlang/shapes"
)

type (
	// Outline is an orchestration as its designer draws it.
	Outline = shapes.Outline
	// Shape is one shape of an outline, or one branch.
	Shape = shapes.Shape
	// ShapeKind is receive, send, decide and so on.
	ShapeKind = shapes.Kind
)

// The kinds of shape that are drawn in a way of their own.
const (
	ReceiveShape      = shapes.Receive
	SendShape         = shapes.Send
	CallShape         = shapes.Call
	StartShape        = shapes.Start
	TransformShape    = shapes.Transform
	ConstructShape    = shapes.Construct
	LoopShape         = shapes.Loop
	ScopeShape        = shapes.Scope
	CatchShape        = shapes.Catch
	CompensationShape = shapes.Compensation
	DecideShape       = shapes.Decide
	ListenShape       = shapes.Listen
	ParallelShape     = shapes.Parallel
	BranchShape       = shapes.Branch
)

// PartKind is a kind of part of an application.
type PartKind string

// The kinds.
const (
	ReceivePortPart   PartKind = "receive port"
	OrchestrationPart PartKind = "orchestration"
	SendPortPart      PartKind = "send port"
	MessageBoxPart    PartKind = "message box"
)

// Part is a port, an orchestration or the message box.
type Part struct {
	Kind PartKind
	Name string
	// Settings are what the bindings say of a port. They hold no password.
	Settings []Setting
	IsTwoWay bool
	// Outline is nil unless the part is an orchestration.
	Outline *Outline

	shapes map[string]*Shape
}

// ID tells a part from all others of its application. That of no part is "".
func (p *Part) ID() string {
	if p == nil {
		return ""
	}
	return string(p.Kind) + ":" + p.Name
}

// Shape returns an orchestration's shape by its ID, or nil.
func (p *Part) Shape(id string) *Shape { return p.shapes[id] }

// Setting is one fact about a port. File is that of the pipeline or the map that it names, if the source has one.
type Setting struct{ Label, Value, File string }

// Way is one that messages take from one part to another.
type Way struct{ From, To *Part }

// Application is the outline of a workspace that has the key application.
type Application struct {
	// Parts has the receive ports, the message box, the orchestrations and the send ports, in that order.
	Parts []*Part
	// Ways are those that the bindings show. A run may find more.
	Ways []Way
	// Entrances are the names at which an input can arrive.
	Entrances []string

	plan            *application.Plan
	program         *xlang.Program
	missingStandIns func() []string
	messageBox      *Part
	byID            map[string]*Part
	byName          map[partName]*Part
	// byEntrance has the receive port of each location.
	byEntrance map[string]*Part
}

type partName struct {
	kind PartKind
	name string
}

func newApplication(plan *application.Plan) *Application {
	a := &Application{plan: plan, program: plan.Program.(*xlang.Program), byID: map[string]*Part{}, byEntrance: map[string]*Part{}}
	a.byName = map[partName]*Part{}
	a.missingStandIns = sync.OnceValue(a.findMissingStandIns)
	for _, port := range plan.Bindings.ReceivePorts {
		a.addReceivePort(port)
	}
	a.messageBox = a.add(&Part{Kind: MessageBoxPart, Name: "Message box"})
	for _, o := range plan.Program.Orchestrations() {
		a.addOrchestration(o)
	}
	for _, port := range plan.Bindings.SendPorts {
		a.addSendPort(port)
	}
	for _, group := range plan.Bindings.Groups {
		for _, member := range group.Members {
			port := a.find(SendPortPart, member)
			port.state("Group", group.Name)
			a.subscribe(port, "Group's filter", group.Filter)
		}
	}
	for _, o := range plan.Program.Orchestrations() {
		for _, port := range o.Ports {
			a.linkLogicalPort(a.find(OrchestrationPart, o.Name), port)
		}
	}
	return a
}

// Part returns the part with an ID, or nil.
func (a *Application) Part(id string) *Part { return a.byID[id] }

// Orchestration returns the orchestration named Module.Service, or nil. One in the module of another may go by its own name.
func (a *Application) Orchestration(name string, from *Part) *Part {
	if found := a.find(OrchestrationPart, name); found != nil || from == nil {
		return found
	}
	module := from.Name[:strings.LastIndexByte(from.Name, '.')+1]
	return a.find(OrchestrationPart, module+name)
}

// MapFile returns the file of a map by its .NET name, or "".
func (a *Application) MapFile(name string) string { return a.fileOf(catalogue.Map, name) }

// fileOf returns "" for what the source lacks, which the run explains if a message gets that far.
func (a *Application) fileOf(kind catalogue.Kind, name string) string {
	file, _ := a.plan.Catalogue.Find(kind, name)
	return file
}

func (a *Application) find(kind PartKind, name string) *Part {
	return a.byName[partName{kind, name}]
}

func (a *Application) add(part *Part) *Part {
	a.Parts = append(a.Parts, part)
	a.byID[part.ID()] = part
	a.byName[partName{part.Kind, part.Name}] = part
	return part
}

func (a *Application) link(from, to *Part) {
	if from != nil && to != nil && !slices.Contains(a.Ways, Way{from, to}) {
		a.Ways = append(a.Ways, Way{from, to})
	}
}

func (p *Part) state(label, value string) {
	if value != "" {
		p.Settings = append(p.Settings, Setting{Label: label, Value: value})
	}
}

func (a *Application) stateArtefacts(part *Part, label string, kind catalogue.Kind, names ...string) {
	for _, name := range names {
		if typeName, _ := artefact.SplitTypeName(name); typeName != "" {
			part.Settings = append(part.Settings, Setting{Label: label, Value: typeName, File: a.fileOf(kind, name)})
		}
	}
}

func (a *Application) stateEndpoint(part *Part, endpoint *bindings.Endpoint) {
	part.state("Address", strings.TrimSpace(endpoint.Adapter+" "+endpoint.Address))
	if part.IsTwoWay || part.Kind == ReceivePortPart {
		a.stateArtefacts(part, "Receive pipeline", catalogue.Pipeline, endpoint.ReceivePipeline.Name)
	}
	if part.IsTwoWay || part.Kind == SendPortPart {
		a.stateArtefacts(part, "Send pipeline", catalogue.Pipeline, endpoint.SendPipeline.Name)
	}
}

func (a *Application) statePort(part *Part, port *bindings.Port) {
	a.stateArtefacts(part, "Inbound map", catalogue.Map, port.InboundMaps...)
	a.stateArtefacts(part, "Outbound map", catalogue.Map, port.OutboundMaps...)
	if port.RoutesFailures {
		part.state("Failed messages", "routed")
	}
}

func (a *Application) addReceivePort(port *bindings.ReceivePort) {
	part := a.add(&Part{Kind: ReceivePortPart, Name: port.Name, IsTwoWay: port.IsTwoWay})
	for _, location := range port.Locations {
		a.Entrances = append(a.Entrances, location.Name)
		a.byEntrance[location.Name] = part
		part.state("Location", location.Name)
		a.stateEndpoint(part, &location.Endpoint)
	}
	a.statePort(part, &port.Port)
}

func (a *Application) addSendPort(port *bindings.SendPort) {
	part := a.add(&Part{Kind: SendPortPart, Name: port.Name, IsTwoWay: port.IsTwoWay})
	a.subscribe(part, "Filter", port.Filter)
	a.stateEndpoint(part, &port.Endpoint)
	a.statePort(part, &port.Port)
}

// subscribe gives a send port a filter, and links to it the receive ports that the filter names.
func (a *Application) subscribe(port *Part, label string, filter bindings.Filter) {
	var alternatives []string
	for _, group := range filter {
		var conditions []string
		for _, s := range group {
			conditions = append(conditions, strings.TrimSpace(s.Property+" "+string(s.Operator)+" "+s.Value))
			a.link(a.messageBox, port)
			if s.Property == property.ReceivePortName.Label() && s.Operator == property.Equal {
				a.link(a.find(ReceivePortPart, s.Value), a.messageBox)
			}
		}
		alternatives = append(alternatives, strings.Join(conditions, " and "))
	}
	port.state(label, strings.Join(alternatives, " or "))
}

func (a *Application) addOrchestration(o *host.Orchestration) {
	part := a.add(&Part{Kind: OrchestrationPart, Name: o.Name, Outline: a.program.Outline(o.Name), shapes: map[string]*Shape{}})
	shapes.Walk(part.Outline.Shapes, func(shape *Shape) { part.shapes[shape.ID] = shape })
}

func (a *Application) linkLogicalPort(orchestration *Part, port *host.Port) {
	switch bound := a.plan.BoundTo(port); {
	case port.Binding == host.Direct && port.Receives:
		a.link(a.messageBox, orchestration)
	case port.Binding == host.Direct:
		a.link(orchestration, a.messageBox)
	case port.Receives:
		a.link(a.find(ReceivePortPart, bound.ReceivePort), orchestration)
	default:
		for _, name := range a.plan.SendPortsOf(port) {
			a.link(orchestration, a.find(SendPortPart, name))
		}
	}
}

// Sources returns the files that the application is made of, whether or not a run reads them.
func (a *Application) Sources() []string {
	found := map[string]bool{}
	for _, kind := range []catalogue.Kind{catalogue.Schema, catalogue.Map, catalogue.Pipeline, catalogue.Orchestration} {
		for _, file := range a.plan.Catalogue.Paths(kind) {
			found[file] = true
		}
	}
	return slices.Sorted(maps.Keys(found))
}

// MissingStandIns returns the calls that reach outside and have no stand-in, whether or not a run gets to them.
func (a *Application) MissingStandIns() []string {
	return a.missingStandIns()
}

func (a *Application) findMissingStandIns() []string {
	var calls []string
	for _, o := range a.plan.Enlisted {
		calls = append(calls, a.program.Check(o.Name).StandIns...)
	}
	slices.Sort(calls)
	return slices.Compact(calls)
}
