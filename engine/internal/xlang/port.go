package xlang

import (
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xlang/syntax"
)

// The properties by which ports address each other.
var (
	partnerService   = property.OfBizTalk("BTS.PartnerService")
	partnerPort      = property.OfBizTalk("BTS.PartnerPort")
	operationName    = property.OfBizTalk("BTS.Operation")
	faultName        = property.OfBizTalk("BTS.FaultName")
	transportType    = property.OfBizTalk("BTS.OutboundTransportType")
	destinationParty = property.OfBizTalk("BTS.DestinationParty")
	sourceParty      = property.OfBizTalk("BTS.SourceParty")
	portInstance     = property.OfBizTalk("Microsoft.BizTalk.XLANGs.BTXEngine.PortInstance")
)

// port is a declared port, or a parameter that stands for one.
type port struct {
	*host.Port
	operations []*operation
	// address is what both ends of a pair of partner ports name: the port of one of them.
	address           property.List
	isSelfCorrelating bool
	// link is the role link that it belongs to, or nil.
	link *variable
}

type operation struct {
	name string
	// response is nil if the operation is one-way.
	request, response *messageType
	faults            []*fault
}

type fault struct {
	name    string
	message *messageType
}

func (c *compiler) declarePort(v *variable) *port {
	p := &port{Port: &host.Port{Name: v.name, Receives: v.Implements}}
	if direct, isDirect := v.Attributes.Find("DirectBinding"); isDirect {
		c.bindDirectly(p, direct.Arguments)
	} else if v.IsDynamic {
		p.Binding = host.Dynamic
	} else if _, isPhysical := v.Attributes.Find("PhysicalBinding"); isPhysical {
		p.Binding = host.Now
	}
	// The host learns of the port even if its type is missing, so that bindings and inputs can name it.
	if !slices.Contains(c.service.syntax.Parameters, v.Variable) {
		c.service.Ports = append(c.service.Ports, p.Port)
	}
	v.port = p
	c.giveType(p, c.service.unit, v.Type.Text)
	return p
}

// bindDirectly reads the arguments of DirectBinding: none for the message box, one for a self-correlating port, and
// typeof(Service), "Port" for a partner.
func (c *compiler) bindDirectly(p *port, arguments []syntax.Code) {
	p.Binding = host.Direct
	switch len(arguments) {
	case 1:
		p.isSelfCorrelating = strings.HasSuffix(arguments[0].Text, ".On")
	case 2:
		service := strings.Trim(strings.TrimPrefix(arguments[0].Text, "typeof"), "() ")
		if partner := c.findService(service); partner != nil {
			service = partner.Name
		}
		p.address = property.List{
			property.System(partnerService, service, true),
			property.System(partnerPort, strings.Trim(arguments[1].Text, `"`), true),
		}
	}
}

func (c *compiler) giveType(p *port, from *unit, name string) {
	declared, home := findType(from, name,
		func(u *unit) []*syntax.PortType { return u.PortTypes }, func(t *syntax.PortType) syntax.Name { return t.Name })
	if declared == nil {
		panic(missing("port type", name))
	}
	for _, o := range declared.Operations {
		compiled := &operation{name: o.Name.Text, request: c.messageType(home, o.Request.Text)}
		if o.Response.Text != "" {
			compiled.response = c.messageType(home, o.Response.Text)
			p.IsTwoWay = true
		}
		for _, f := range o.Faults {
			compiled.faults = append(compiled.faults, &fault{name: f.Name.Text, message: c.messageType(home, f.Type.Text)})
		}
		p.operations = append(p.operations, compiled)
	}
}

// declareLink gives a role link a port for each port type of its roles, called Link.PortType. It implements or uses
// the role that its declaration names, and does the opposite with the other.
func (c *compiler) declareLink(v *variable) {
	dot := max(strings.LastIndexByte(v.Type.Text, '.'), 0)
	declared, home := findType(c.service.unit, v.Type.Text[:dot],
		func(u *unit) []*syntax.ServiceLinkType { return u.ServiceLinkTypes }, func(t *syntax.ServiceLinkType) syntax.Name { return t.Name })
	if declared == nil {
		panic(missing("role link type", v.Type.Text))
	}
	for _, role := range declared.Roles {
		for _, portType := range role.PortTypes {
			name := v.name + "." + lastName(portType.Text)
			isNamed := role.Name.Text == lastName(v.Type.Text)
			p := &port{Port: &host.Port{Name: name, Receives: isNamed == v.Implements, LinkedType: lastName(portType.Text)}, link: v}
			c.giveType(p, home, portType.Text)
			if !slices.Contains(c.service.syntax.Parameters, v.Variable) {
				c.service.Ports = append(c.service.Ports, p.Port)
			}
			v.linked = append(v.linked, &variable{Variable: &syntax.Variable{Kind: syntax.Port}, name: name, slot: c.hiddenSlot(name), port: p})
		}
	}
}

func lastName(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// endpoint returns the port and the operation of a send or a receive.
func (c *compiler) endpoint(e syntax.Endpoint) (*variable, *operation) {
	var v *variable
	if e.PortType.Text == "" {
		v = c.lookup(e.Port.Text, syntax.Port)
	} else {
		linked := c.lookup(e.Port.Text, syntax.ServiceLink).linked
		index := slices.IndexFunc(linked, func(p *variable) bool { return lastName(p.name) == lastName(e.PortType.Text) })
		if index < 0 {
			panic(invalid("the role link %s has no port type %s", e.Port.Text, e.PortType.Text))
		}
		v = linked[index]
	}
	for _, o := range v.port.operations {
		if o.name == e.Operation.Text {
			return v, o
		}
	}
	panic(invalid("the port %s has no operation %s", v.name, e.Operation.Text))
}

// faultNamed finds Port.Operation.Fault.
func (c *compiler) faultNamed(path string) *fault {
	if names := strings.Split(path, "."); len(names) == 3 {
		_, o := c.endpoint(syntax.Endpoint{Port: syntax.Name{Text: names[0]}, Operation: syntax.Name{Text: names[1]}})
		for _, f := range o.faults {
			if f.name == names[2] {
				return f
			}
		}
	}
	panic(invalid("there is no fault %s", path))
}

// portState is a port in one instance. A called orchestration shares its caller's.
type portState struct {
	// port is the declaration, even where the state is reached through a parameter.
	port *port
	// token tells a self-correlating port from those of other instances.
	token string
	// settings are what expressions have assigned to it or to its role link, by the last name of each.
	settings map[string]csharp.Value
	// requests are those that it has received and not yet answered.
	requests []request
}

type request struct {
	operation string
	message   *message.Owned
}

// portState returns the state of a port or a role link.
func (t *task) portState(v *variable) *portState {
	if state, ok := t.call.values[v.slot].Data().(*portState); ok {
		return state
	}
	state := &portState{port: v.port}
	if v.port != nil && v.port.isSelfCorrelating {
		t.tokens++
		state.token = strconv.Itoa(t.tokens)
	}
	t.call.values[v.slot] = t.wrap(state)
	t.onRollback(func() { t.closeMailboxes(func(box *mailbox) bool { return box.port == state }) })
	return state
}

func (t *task) shareLink(link, parameter *variable, values []csharp.Value) {
	t.portState(link)
	values[parameter.slot] = t.call.values[link.slot]
	for i := range min(len(link.linked), len(parameter.linked)) {
		t.portState(link.linked[i])
		values[parameter.linked[i].slot] = t.call.values[link.linked[i].slot]
	}
}

func (s *portState) forAnotherInstance() *portState {
	copied := &portState{port: s.port, token: s.token, requests: slices.Clone(s.requests)}
	for name, value := range s.settings {
		copied.set(name, value)
	}
	return copied
}

func (s *portState) set(name string, value csharp.Value) {
	if s.settings == nil {
		s.settings = map[string]csharp.Value{}
	}
	s.settings[name] = value
}

// address returns the properties that lead to a direct port's other end.
func (s *portState) address() property.List {
	if s.token != "" {
		return property.List{property.System(portInstance, s.token, true)}
	}
	return s.port.address
}

// wrap makes a value of something that only the interpreter looks at.
func (r *run) wrap(data any) csharp.Value { return csharp.Wrap(r.library.object, data) }
