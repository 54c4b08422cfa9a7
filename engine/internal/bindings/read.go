package bindings

import (
	"bytes"
	"cmp"
	"iter"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/components"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

const rootName = "BindingInfo"

const exportHint = "export one with BTSTask ExportBindings, or from the administration console"

// Parse reads one binding file.
func Parse(name string, data []byte) (*Bindings, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, invalidAt(diag.Location{File: name}, "the binding file is empty").Hintf(exportHint)
	}
	document, source, err := xmldoc.Parse(name, withTrueDeclaration(data))
	if err != nil {
		// Even the parser's words may quote the file.
		return nil, invalidAt(diag.From(err)[0].Location, "the binding file is not well-formed XML").
			Hintf("look at that line, which is not shown because it may hold a password")
	}
	r := &reader{source: source}
	root := document.FirstElement()
	if root.Name().Local != rootName {
		return nil, invalidAt(r.locate(root), "this is not a binding file: its root is not %s", rootName).
			Hintf(exportHint)
	}
	found := Bindings{Orchestrations: map[string]map[string]Bound{}, Enlistments: map[string][]Enlistment{}}
	for service := range below(root, "ModuleRefCollection", "ModuleRef", "Services", "Service") {
		if name := service.AttrText("Name"); name != "" {
			found.Orchestrations[name] = logicalPortsOf(service)
			found.Enlistments[name] = enlistmentsOf(service)
		}
	}
	for party := range below(root, "PartyCollection", "Party") {
		found.Parties = append(found.Parties, partyOf(party))
	}
	for port := range below(root, "ReceivePortCollection", "ReceivePort") {
		found.ReceivePorts = append(found.ReceivePorts, r.receivePort(port))
	}
	for port := range below(root, "SendPortCollection", "SendPort") {
		found.SendPorts = append(found.SendPorts, r.sendPort(port))
	}
	for group := range below(root, "DistributionListCollection", "DistributionList") {
		found.Groups = append(found.Groups, r.group(group))
	}
	return &found, r.problems.Err()
}

// withTrueDeclaration mends a file that was saved as UTF-8 and still says UTF-16, as one that a script has written does.
func withTrueDeclaration(data []byte) []byte {
	end := bytes.Index(data[:min(len(data), 100)], []byte("?>"))
	if at := bytes.Index(bytes.ToLower(data[:max(end, 0)]), []byte(`utf-16"`)); at >= 0 {
		return bytes.Join([][]byte{data[:at], data[at+len(`utf-16"`):]}, []byte(`utf-8" `))
	}
	return data
}

func invalidAt(at diag.Location, format string, args ...any) *diag.Diagnostic {
	problem := diag.Errorf("bindings-invalid", format, args...)
	problem.Location = at
	return problem
}

type reader struct {
	source   *diag.Source
	problems diag.List
}

// locate returns a place that does not lead back to the file's text.
func (r *reader) locate(n xmldoc.Node) diag.Location {
	at := r.source.Locate(n.Span())
	return diag.Location{File: at.File, Line: at.Line, Column: at.Column, Offset: at.Offset, Span: at.Span}
}

// below yields the elements at the end of a path of names.
func below(from xmldoc.Node, path ...string) iter.Seq[xmldoc.Node] {
	return func(yield func(xmldoc.Node) bool) {
		if len(path) == 0 {
			yield(from)
			return
		}
		for child := range from.Elements() {
			if child.Name().Local != path[0] {
				continue
			}
			for found := range below(child, path[1:]...) {
				if !yield(found) {
					return
				}
			}
		}
	}
}

// textAt returns the trimmed text of the first element at a path, or "".
func textAt(from xmldoc.Node, path ...string) string {
	for found := range below(from, path...) {
		return strings.TrimSpace(found.Text())
	}
	return ""
}

// nameAt returns the Name of the first element at a path, or "".
func nameAt(from xmldoc.Node, path ...string) string {
	for found := range below(from, path...) {
		return found.AttrText("Name")
	}
	return ""
}

func logicalPortsOf(service xmldoc.Node) map[string]Bound {
	ports := map[string]Bound{}
	for port := range below(service, "Ports", "Port") {
		ports[port.AttrText("Name")] = Bound{
			ReceivePort: nameAt(port, "ReceivePortRef"),
			SendPort:    nameAt(port, "SendPortRef"),
			Group:       nameAt(port, "DistributionListRef"),
		}
	}
	return ports
}

func (r *reader) port(element xmldoc.Node, inbound, outbound string) Port {
	return Port{
		Name:           element.AttrText("Name"),
		IsTwoWay:       components.IsTrue(element.AttrText("IsTwoWay")),
		InboundMaps:    mapsOf(element, inbound),
		OutboundMaps:   mapsOf(element, outbound),
		RoutesFailures: components.IsTrue(textAt(element, "RouteFailedMessage")),
		Location:       r.locate(element),
	}
}

func mapsOf(port xmldoc.Node, list string) []string {
	var names []string
	for transform := range below(port, list, "Transform") {
		names = append(names, typeNameOf(transform, "FullName", "AssemblyQualifiedName"))
	}
	return names
}

// typeNameOf prefers the name that has the assembly, unless someone has edited only the other.
func typeNameOf(element xmldoc.Node, plainAttribute, qualifiedAttribute string) string {
	plain, qualified := element.AttrText(plainAttribute), element.AttrText(qualifiedAttribute)
	// The oldest files write Assembly:Version:Type, and their plain name may be cut short.
	if parts := strings.Split(qualified, ":"); len(parts) == 3 {
		return parts[2] + ", " + parts[0]
	}
	if plain == "" || strings.HasPrefix(qualified, plain+",") {
		return qualified
	}
	return plain
}

func (r *reader) receivePort(element xmldoc.Node) *ReceivePort {
	port := &ReceivePort{Port: r.port(element, "Transforms", "OutboundTransforms")}
	// Older files have the pipeline for responses on the port, and newer ones on each location.
	responses := r.pipeline(element, "TransmitPipeline", "SendPipelineData")
	for location := range below(element, "ReceiveLocations", "ReceiveLocation") {
		endpoint := Endpoint{
			Adapter:         nameAt(location, "ReceiveLocationTransportType"),
			Address:         SafeAddress(textAt(location, "Address")),
			ReceivePipeline: r.pipeline(location, "ReceivePipeline", "ReceivePipelineData"),
			SendPipeline:    r.pipeline(location, "SendPipeline", "SendPipelineData"),
		}
		if endpoint.SendPipeline.Name == "" {
			endpoint.SendPipeline = responses
		}
		port.Locations = append(port.Locations, &ReceiveLocation{Name: location.AttrText("Name"), Endpoint: endpoint.withDefaults()})
	}
	return port
}

func (r *reader) sendPort(element xmldoc.Node) *SendPort {
	endpoint := Endpoint{
		Adapter:         nameAt(element, "PrimaryTransport", "TransportType"),
		Address:         SafeAddress(textAt(element, "PrimaryTransport", "Address")),
		ReceivePipeline: r.pipeline(element, "ReceivePipeline", "ReceivePipelineData"),
		SendPipeline:    r.pipeline(element, "TransmitPipeline", "SendPipelineData"),
	}
	return &SendPort{
		Port:      r.port(element, "InboundTransforms", "Transforms"),
		Endpoint:  endpoint.withDefaults(),
		IsDynamic: strings.EqualFold(element.AttrText("IsStatic"), "false"),
		Filter:    r.filter(element),
	}
}

// withDefaults passes messages through where the file names no pipeline.
func (e Endpoint) withDefaults() Endpoint {
	e.ReceivePipeline.Name = cmp.Or(e.ReceivePipeline.Name, components.PassThruReceive)
	e.SendPipeline.Name = cmp.Or(e.SendPipeline.Name, components.PassThruTransmit)
	return e
}

func (r *reader) group(element xmldoc.Node) *Group {
	group := &Group{Name: element.AttrText("Name"), Filter: r.filter(element), Location: r.locate(element)}
	for member := range below(element, "SendPorts", "SendPortRef") {
		group.Members = append(group.Members, member.AttrText("Name"))
	}
	return group
}

// inner yields the root of the XML that a child of an element holds, if any.
func (r *reader) inner(of xmldoc.Node, name string) iter.Seq[xmldoc.Node] {
	return func(yield func(xmldoc.Node) bool) {
		for holder := range below(of, name) {
			root, isWellFormed := innerRoot(holder)
			if !isWellFormed {
				r.problems = append(r.problems, invalidAt(r.locate(holder), "the %s of %s is not well-formed XML", name, of.AttrText("Name")))
			} else if root.Valid() {
				yield(root)
			}
			return
		}
	}
}

// innerRoot returns the root of the XML that an element holds, which is not valid if there is none. BizTalk escapes
// that XML as text. The master file of a deployment framework has it as elements.
func innerRoot(holder xmldoc.Node) (root xmldoc.Node, isWellFormed bool) {
	text := strings.TrimSpace(holder.Text())
	if holder.FirstElement().Valid() || text == "" {
		return holder.FirstElement(), true
	}
	// The declaration may name any encoding, and is no longer true.
	if _, rest, isDeclared := strings.Cut(text, "?>"); isDeclared && strings.HasPrefix(text, "<?xml") {
		text = rest
	}
	document, err := xmldoc.ParseText(&xmldoc.Tree{}, text)
	if err != nil {
		return xmldoc.Node{}, false
	}
	return document.FirstElement(), true
}

func (r *reader) pipeline(of xmldoc.Node, name, settings string) components.Use {
	var use components.Use
	for element := range below(of, name) {
		use.Name = typeNameOf(element, "Name", "FullyQualifiedName")
	}
	for root := range r.inner(of, settings) {
		for component := range below(root, "Stages", "Stage", "Components", "Component") {
			if name := component.AttrText("Name"); components.Runs(name) {
				use.Overrides = append(use.Overrides, components.Override{Component: name, Values: valuesOf(component)})
			}
		}
	}
	return use
}

// valuesOf returns a component's settings as a .btp would spell them. One that is null leaves the pipeline's own.
func valuesOf(component xmldoc.Node) map[string]string {
	const nullVariant, booleanVariant = "1", "11"
	values := map[string]string{}
	for properties := range below(component, "Properties") {
		for setting := range properties.Elements() {
			value := strings.TrimSpace(setting.Text())
			switch setting.AttrText("vt") {
			case nullVariant:
				continue
			case booleanVariant:
				value = strconv.FormatBool(components.IsTrue(value))
			}
			values[setting.Name().Local] = value
		}
	}
	return values
}

// operators are in the order of their numbers.
var operators = []property.Operator{
	property.Equal, property.Less, property.LessOrEqual, property.Greater, property.GreaterOrEqual, property.NotEqual, property.Exists,
}

func (r *reader) filter(of xmldoc.Node) Filter {
	var filter Filter
	for root := range r.inner(of, "Filter") {
		for group := range below(root, "Group") {
			var statements []Statement
			for element := range below(group, "Statement") {
				statements = append(statements, r.statement(of, element))
			}
			if len(statements) > 0 {
				filter = append(filter, statements)
			}
		}
	}
	return filter
}

func (r *reader) statement(of, element xmldoc.Node) Statement {
	s := Statement{Property: element.AttrText("Property"), Value: element.AttrText("Value")}
	s.Value = safeValue(s.Property, s.Value)
	number, err := strconv.Atoi(element.AttrText("Operator"))
	if err != nil || number < 0 || number >= len(operators) {
		r.problems = append(r.problems, invalidAt(r.locate(of), "the filter of %s compares %s with an operator that is none of 0 to 6", of.AttrText("Name"), s.Property))
		return s
	}
	s.Operator = operators[number]
	return s
}
