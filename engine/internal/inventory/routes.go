package inventory

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/application"
	"github.com/debatch/debatch/engine/internal/bindings"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/stage"
)

// Take makes the inventory of a compiled application.
func Take(plan *application.Plan) *Inventory {
	s := &surveyor{plan: plan, parts: newParts(plan.NewLoader()), reached: map[stepKey]bool{}}
	s.checkOrchestrations()
	s.ports = portSubscriptions(plan)
	s.fileSubscribers()
	inventory := &Inventory{Orchestrations: map[string]Lacks{}}
	for _, port := range plan.Bindings.ReceivePorts {
		for _, location := range port.Locations {
			inventory.Interfaces = append(inventory.Interfaces, s.fromLocation(port, location))
		}
	}
	inventory.Interfaces = append(inventory.Interfaces, s.fromMessageBox()...)
	for _, o := range plan.Program.Orchestrations() {
		inventory.Orchestrations[o.Name] = interfaceFrom(s.ownStep(o.Name)).Lacks
	}
	inventory.Ports = s.portLacks()
	return inventory
}

// surveyor follows the routes of one application.
type surveyor struct {
	plan *application.Plan
	*parts
	orchestrations map[string]*orchestration
	ports          []portSubscription
	// These index the plan's enlisted orchestrations, and ports.
	likelyOrchestrations, likelyPorts candidates
	// reached has the steps of all interfaces so far, and seen those of the present one. They end the circles of a route.
	reached, seen map[stepKey]bool
}

// portSubscription is a send port's own filter, or that of a group which it is in.
type portSubscription struct {
	port   string
	filter property.Predicate
}

func portSubscriptions(plan *application.Plan) []portSubscription {
	var all []portSubscription
	for _, port := range plan.Bindings.SendPorts {
		all = append(all, portSubscription{port.Name, plan.PredicateOf(port.Filter)})
	}
	for _, group := range plan.Bindings.Groups {
		for _, member := range group.Members {
			all = append(all, portSubscription{member, plan.PredicateOf(group.Filter)})
		}
	}
	return all
}

func (s *surveyor) fileSubscribers() {
	for i, o := range s.plan.Enlisted {
		s.likelyOrchestrations.add(i, s.activationOf(o))
		for _, port := range o.Ports {
			if arrivals := s.arrivals(port); arrivals != nil {
				s.likelyOrchestrations.add(i, property.Predicate{arrivals})
			}
		}
	}
	for i, subscription := range s.ports {
		s.likelyPorts.add(i, subscription.filter)
	}
}

type stepKey struct {
	kind Kind
	name string
}

// enter reports whether the present interface meets a step for the first time, and otherwise marks it as a repeat.
func (s *surveyor) enter(step *Step) bool {
	key := stepKey{step.Kind, step.Name}
	step.IsRepeat = s.seen[key]
	s.seen[key] = true
	s.reached[key] = true
	return !step.IsRepeat
}

func interfaceFrom(start *Step) *Interface {
	found := &Interface{Start: start}
	start.walk(func(step *Step) { found.add(step.lacks) })
	return found
}

func (s *surveyor) fromLocation(port *bindings.ReceivePort, location *bindings.ReceiveLocation) *Interface {
	s.seen = map[stepKey]bool{}
	start := &Step{Kind: Location, Name: location.Name, Adapter: location.Adapter, Address: location.Address}
	arriving, takes := s.receive(start, &port.Port, &location.Endpoint)
	arriving.isTyped = arriving.isTyped || location.AdapterSetsType()
	arriving.promoted = property.List{promote(property.ReceivePortName, port.Name)}
	if location.Adapter != "" {
		arriving.promoted = append(arriving.promoted, promote(inboundAdapter, location.Adapter), promote(inboundAddress, location.Address))
	}
	if arriving.isTyped && len(arriving.types) == 0 {
		// A pipeline that finds its schemas by type could feed every subscriber of the application. Where the port's maps
		// and orchestrations show which types it is meant for, the routes are those of these.
		takes = slices.Concat(takes, s.typesAwaitedAt(port.Name))
		arriving.types = takes
		if arriving.hasFields {
			arriving.types = afterMaps(takes, s.mapsOf(port.InboundMaps))
		}
		arriving.mayBeOther = true
	}
	start.Next = slices.Concat(s.subscribers(arriving), s.absentSubscribers(port.Name))
	if port.IsTwoWay {
		response := &Step{Kind: Response, Name: port.Name}
		s.transmit(response, &port.Port, &location.Endpoint)
		start.Next = append(start.Next, response)
	}
	s.addFailures(start, &port.Port, failedOnReceive)
	found := interfaceFrom(start)
	found.Types = takes
	found.ReadsFlatFiles = start.Uses[0].readsFlatFiles
	return found
}

func (s *surveyor) mapsOf(names []string) []*mapPart {
	loaded := make([]*mapPart, len(names))
	for i, name := range names {
		loaded[i] = s.loadMap(name)
	}
	return loaded
}

// receive adds a port's receive pipeline and inbound maps to a step. It returns what they publish, and the types that they are for.
func (s *surveyor) receive(step *Step, port *bindings.Port, endpoint *bindings.Endpoint) (published *flow, takes []string) {
	pipeline := s.pipeline(endpoint.ReceivePipeline, stage.Receive)
	step.Uses = append(step.Uses, pipeline.Step)
	isTyped := pipeline.givesType || pipeline.isCustom
	published = &flow{isTyped: isTyped, hasFields: isTyped}
	if !isTyped {
		// A port chooses its map by the message's type.
		return published, nil
	}
	maps := s.mapsOf(port.InboundMaps)
	for _, m := range maps {
		step.Uses = append(step.Uses, m.Step)
		if m.source != "" {
			takes = append(takes, m.source)
		}
	}
	if pipeline.types != nil {
		takes = pipeline.types
		published.types = afterMaps(takes, maps)
	}
	return published, takes
}

// transmit adds a port's outbound maps and send pipeline to a step.
func (s *surveyor) transmit(step *Step, port *bindings.Port, endpoint *bindings.Endpoint) {
	for _, m := range s.mapsOf(port.OutboundMaps) {
		step.Uses = append(step.Uses, m.Step)
	}
	step.Uses = append(step.Uses, s.pipeline(endpoint.SendPipeline, stage.Port).Step)
}

// addFailures adds the subscribers to a port's error reports, which name it in a property.
func (s *surveyor) addFailures(step *Step, port *bindings.Port, portProperty *property.Definition) {
	if !port.RoutesFailures {
		return
	}
	reports := &flow{isReport: true, promoted: property.List{promote(errorType, "FailedMessage"), promote(portProperty, port.Name)}}
	if next := s.subscribers(reports); len(next) > 0 {
		step.Next = append(step.Next, &Step{Kind: Failure, Name: port.Name, Next: next})
	}
}

// subscribers returns the orchestrations and send ports that may take a message of a flow.
func (s *surveyor) subscribers(f *flow) []*Step {
	var next []*Step
	for _, i := range s.likelyOrchestrations.of(f) {
		if step := s.subscription(s.plan.Enlisted[i], f); step != nil {
			next = append(next, step)
		}
	}
	for _, i := range s.likelyPorts.of(f) {
		if when, mayPass := f.match(s.ports[i].filter); mayPass {
			next = append(next, s.sendPort(s.ports[i].port, when))
		}
	}
	return next
}

// absentSubscribers returns the orchestrations that the bindings tie to a receive port, and that the source lacks.
func (s *surveyor) absentSubscribers(port string) []*Step {
	var next []*Step
	for _, name := range s.plan.Absent() {
		for _, bound := range s.plan.Bindings.Orchestrations[name] {
			if bound.ReceivePort == port {
				next = append(next, &Step{Kind: Orchestration, Name: name, lacks: Missing(name)})
				break
			}
		}
	}
	return next
}

// Missing returns the lack of an orchestration that bindings name and the source does not have.
func Missing(name string) Lacks {
	problem := diag.Errorf("file-not-found", "cannot find the orchestration %s", name).Hintf("add the folder of its project to source")
	return Lacks{Blockers: diag.List{problem}}
}

func (s *surveyor) sendPort(name, when string) *Step {
	// A plan has a send port for every name that its groups and orchestrations use.
	ports := s.plan.Bindings.SendPorts
	port := ports[slices.IndexFunc(ports, func(p *bindings.SendPort) bool { return p.Name == name })]
	step := &Step{Kind: Port, Name: name, Adapter: port.Adapter, Address: port.Address, When: when}
	if !s.enter(step) {
		return step
	}
	s.transmit(step, &port.Port, &port.Endpoint)
	if port.IsTwoWay {
		reply := &Step{Kind: Reply, Name: name}
		if len(s.plan.Config().Replies[name]) == 0 {
			reply.lacks.Needs = []Need{{NeedsReply, name}}
		}
		replies, _ := s.receive(reply, &port.Port, &port.Endpoint)
		// Whoever asked gets the reply. Where its type is unknown, only those that name this port are shown beside.
		replies.promoted = property.List{promote(sendPortName, name)}
		replies.mayBeOther = replies.isTyped && replies.types == nil
		replies.isTyped = false
		replies.hasFields = replies.types != nil
		reply.Next = s.subscribers(replies)
		step.Next = append(step.Next, reply)
	}
	s.addFailures(step, &port.Port, failedOnSend)
	return step
}

// fromMessageBox returns an interface for each subscriber that nothing in the application feeds. Another application does.
func (s *surveyor) fromMessageBox() []*Interface {
	var found []*Interface
	add := func(key stepKey, filter property.Predicate, follow func(when string) *Step) {
		if s.reached[key] || len(filter) == 0 {
			return
		}
		s.seen = map[stepKey]bool{}
		start := &Step{Kind: MessageBox, Name: key.name, Next: []*Step{follow(filter.Phrase().String())}}
		found = append(found, interfaceFrom(start))
	}
	for _, o := range s.plan.Enlisted {
		add(stepKey{Orchestration, o.Name}, s.activationOf(o), func(when string) *Step { return s.orchestration(o.Name, when) })
	}
	for _, subscription := range s.ports {
		add(stepKey{Port, subscription.port}, subscription.filter, func(when string) *Step { return s.sendPort(subscription.port, when) })
	}
	return found
}

// portLacks checks the ports of the binding files, whether or not any interface has them.
func (s *surveyor) portLacks() []PortLacks {
	var all []PortLacks
	check := func(port *bindings.Port, endpoint *bindings.Endpoint, isReceivePort bool) {
		step := &Step{}
		if isReceivePort || port.IsTwoWay {
			s.receive(step, port, endpoint)
		}
		if !isReceivePort || port.IsTwoWay {
			s.transmit(step, port, endpoint)
		}
		all = append(all, PortLacks{port.Location, interfaceFrom(step).Lacks})
	}
	for _, port := range s.plan.Bindings.ReceivePorts {
		for _, location := range port.Locations {
			check(&port.Port, &location.Endpoint, true)
		}
	}
	for _, port := range s.plan.Bindings.SendPorts {
		check(&port.Port, &port.Endpoint, false)
	}
	return all
}

// arrivals returns the condition that the messages of a logical port meet, if it is bound to a receive port.
func (s *surveyor) arrivals(port *host.Port) []property.Condition {
	if name := s.plan.BoundTo(port).ReceivePort; name != "" {
		return []property.Condition{property.Is(property.ReceivePortName, name)}
	}
	return nil
}
