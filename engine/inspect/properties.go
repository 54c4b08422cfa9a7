package inspect

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// A field that was filled from a property leads to whatever gave that property its value: a promoted field of a message,
// a header or an envelope, the nodes that a set read, or the engine itself.

// promoter is an element whose schema promotes fields: a message's root, or an envelope.
type promoter struct {
	node       int
	promotions []schema.Promotion
}

// rootPromoter has no promotions if no schema declares the message.
func (m *Message) rootPromoter() promoter {
	if root := m.document.FirstElement(); root.Valid() {
		if declared := m.stage.root(root.Name().ID); declared != nil {
			return promoter{m.indexOf(root), declared.Promotions}
		}
	}
	return promoter{}
}

// property returns the zero Property if the message has none of a name.
func (m *Message) property(d *property.Definition) Property {
	for _, p := range m.Properties {
		if p.Namespace == d.Space && p.Name == d.Label() {
			return p
		}
	}
	return Property{}
}

// addDemoted adds the fields of a row that its stage has filled from properties.
func (s *Stage) addDemoted(row int, fields map[int]portField) {
	m := s.Message(row)
	promoters := []promoter{m.rootPromoter()}
	if m.Role == envelopeRole || s.Kind() == GroupKind {
		promoters = m.envelopes(func(Span) bool { return true })
	}
	for _, each := range promoters {
		for _, promotion := range each.promotions {
			node := m.firstUnder(each.node, promotion.XPath)
			if promotion.Distinguished || node < 0 || m.Nodes[node].Value == "" {
				continue
			}
			// A frame starts from its schema's defaults.
			if m.Role != "" && promotion.Default != "" || m.Role == "" && !s.cameEmpty(row, node) {
				continue
			}
			if field, isFilled := s.demoted(row, property.Define(promotion.Space, promotion.Name)); isFilled {
				fields[node] = field
			}
		}
	}
}

// demoted returns the way from a property of a row to its sources, unless the row lacks that property.
func (s *Stage) demoted(row int, d *property.Definition) (field portField, isFilled bool) {
	context := s.contextRow(row)
	p := s.Message(context).property(d)
	if p.Value == "" {
		return field, false
	}
	search := &propertySearch{Definition: d}
	if s.Kind() == GroupKind {
		// The envelope was filled before anything was promoted from it.
		search.inParents(s, context, p)
	} else {
		search.in(s, context, p)
	}
	field = portField{way: "the property " + p.Name + search.how, sources: search.sources}
	if len(search.sources) == 0 && search.how == "" {
		field.note = fmt.Sprintf("the property %s, from %s, is no field of a message in view", p.Name, originWords[p.Origin])
	}
	return field, true
}

var originWords = map[string]string{
	property.FromBody: "a body", property.FromMap: "a map", property.FromSet: "a set", property.FromSystem: "the system",
	"header": "a header", envelopeRole: "an envelope",
}

// propertySearch looks for what gave a property its value. The latest stage to write a property wins, so the search goes
// upstream and ends at the first. It passes a group to each of its members, which all have the same value.
type propertySearch struct {
	*property.Definition
	sources []source
	// how says, after the property's name, how its value was made. It is "" for the copy of a field.
	how string
}

func (f *propertySearch) in(s *Stage, row int, p Property) {
	var isFound bool
	switch p.Origin {
	case property.FromSystem:
		isFound = f.inSystem(s, row)
	case property.FromSet:
		isFound = f.inSets(s, row, p)
	case "header":
		isFound = s.Kind() == ReceiveKind && s.headerOf(row) >= 0 && f.inRoot(s, s.headerOf(row), p)
	case envelopeRole:
		isFound = s.Kind() == ReceiveKind && f.inEnvelopes(s, row, p)
	default:
		isFound = p.Origin == s.promotesAs(row) && f.inRoot(s, row, p)
	}
	if !isFound {
		f.inParents(s, row, p)
	}
}

func (f *propertySearch) inParents(s *Stage, row int, p Property) {
	parents := s.parents(row)
	for _, parent := range parents[:min(len(parents), maxFollowed)] {
		// Each member of a group may have come by the same value in a way of its own.
		if own := s.before().Message(parent).property(f.Definition); s.Kind() == GroupKind && own.Value == p.Value {
			p = own
		}
		f.in(s.before(), parent, p)
	}
}

// promotesAs returns the origin of the properties that the stage promoted from a row, or "" if it promoted none.
func (s *Stage) promotesAs(row int) string {
	switch kind := s.Kind(); {
	case s.record(row).isSkipped, kind == SetKind, kind == PortKind && len(s.plan.Maps) == 0:
		return ""
	case kind == MapKind, kind == PortKind:
		return property.FromMap
	}
	return property.FromBody
}

// inRoot looks among the fields that the schema of a row promotes.
func (f *propertySearch) inRoot(s *Stage, row int, p Property) bool {
	m := s.Message(row)
	node := f.promotedField(m, m.rootPromoter(), p)
	if node < 0 || s.Kind() == PortKind && s.cameEmpty(row, node) {
		return false
	}
	f.sources = append(f.sources, source{Place{s.ID(), row, node}, Gives})
	return true
}

// inEnvelopes looks in the envelopes around a message of the input, of which the innermost wins.
func (f *propertySearch) inEnvelopes(receive *Stage, row int, p Property) bool {
	frame := receive.EnvelopeRow()
	if frame < 0 {
		return false
	}
	m, start := receive.Message(frame), receive.Row(row).Source.Start
	for _, around := range slices.Backward(m.envelopes(func(span Span) bool { return span.Start <= start && start < span.End })) {
		if node := f.promotedField(m, around, p); node >= 0 {
			f.sources = append(f.sources, source{Place{ReceiveID, frame, node}, Gives})
			return true
		}
	}
	return false
}

// promotedField returns the field that is promoted as the property, if it has the property's value, or else -1.
func (f *propertySearch) promotedField(m *Message, in promoter, p Property) int {
	at := slices.IndexFunc(in.promotions, func(each schema.Promotion) bool { return each.Space == f.Space && each.Name == f.Name })
	if at < 0 {
		return -1
	}
	node := m.firstUnder(in.node, in.promotions[at].XPath)
	if node < 0 {
		return -1
	}
	// A sensitive property is masked, and a time has been changed to UTC.
	value, declared := m.Nodes[node].Value, m.Declarations()[node]
	mayDiffer := p.Value == property.Mask || declared != nil && declared.Type == "dateTime"
	if value == "" || value != p.Value && !mayDiffer {
		return -1
	}
	return node
}

// systemWords say what the engine's own properties hold.
var systemWords = map[xmldoc.ID]string{
	property.MessageType.ID:            "the name of the message's root",
	property.SequenceNumber.ID:         "the message's place in the input",
	property.LastInterchangeMessage.ID: "whether the message is the last of the input",
	property.InterchangeID.ID:          "a GUID that is made for each input",
	property.ReceivedFileName.ID:       "the name of the input",
	property.SourceCharset.ID:          "the encoding of the input",
	property.ReceivePortName.ID:        "the name of the receive port",
}

// inSystem serves the engine's own properties. Those that tell of one message lead to its root.
func (f *propertySearch) inSystem(s *Stage, row int) bool {
	f.how = ", which Debatch writes"
	if words := systemWords[f.ID]; words != "" {
		f.how = ", which is " + words
	}
	m := s.Message(row)
	root := m.document.FirstElement()
	switch {
	case !root.Valid():
		return false
	case f.ID == property.MessageType.ID:
		f.sources = append(f.sources, source{Place{s.ID(), row, m.indexOf(root)}, Gives})
	case f.ID == property.SequenceNumber.ID || f.ID == property.LastInterchangeMessage.ID:
		if s.Kind() != ReceiveKind {
			return false
		}
		f.sources = append(f.sources, source{Place{s.ID(), row, m.indexOf(root)}, Decides})
	}
	return true
}

// inSets evaluates again each expression with which a stage may have set the property, and takes the one that gives its value.
func (f *propertySearch) inSets(s *Stage, row int, p Property) bool {
	m := s.Message(row)
	for _, set := range s.sets(row, f.Definition, p) {
		for _, name := range slices.Sorted(maps.Keys(set)) {
			if !f.isNamed(name) {
				continue
			}
			read, value := m.reading(set[name])
			if value == "" || value != p.Value && p.Value != property.Mask {
				continue
			}
			f.how = ", which is set to " + set[name]
			for node, role := range read {
				f.sources = append(f.sources, source{Place{s.ID(), row, node}, role})
			}
			return true
		}
	}
	return false
}

// isNamed knows the forms of a name: Region, Acme.Schemas.Region and namespace#Region.
func (f *propertySearch) isNamed(name string) bool {
	return name == f.Space+"#"+f.Name || !strings.Contains(name, "#") && strings.HasSuffix("."+name, "."+f.Name)
}

// sets returns the set of a step or, for a port that may have written a property, those of the custom components.
func (s *Stage) sets(row int, d *property.Definition, p Property) (sets []map[string]string) {
	if s.Kind() == SetKind && !s.record(row).isSkipped {
		return append(sets, s.plan.Step.Set)
	}
	cameWithIt := func(parent int) bool { return s.before().Message(parent).property(d) == p }
	if s.Kind() == ReceiveKind || s.Kind() == PortKind && !slices.ContainsFunc(s.parents(row), cameWithIt) {
		components := s.run.pipeline.Config.Components
		for _, name := range slices.Sorted(maps.Keys(components)) {
			sets = append(sets, components[name].Set)
		}
	}
	return sets
}

// reading evaluates an expression on a message. It returns the nodes that this depends on, and its value or else "".
func (m *Message) reading(expression string) (read map[int]Role, value string) {
	run := m.stage.run
	w := &readings{message: m, roles: map[int]Role{}, role: Gives}
	env := xpath.Env{Namespaces: run.pipeline.loader().Namespace, IsWatched: true}
	compiled, err := xpath.Compile(expression, env)
	if err != nil {
		return nil, ""
	}
	run.xpaths.Watcher = w
	value, _ = compiled.String(&run.xpaths, m.document) // a failure gives no value
	return w.roles, value
}

// readings is an xpath.Watcher that notes the strongest role of each node of a message.
type readings struct {
	message *Message
	roles   map[int]Role
	// role is that of what is read now.
	role Role
}

func (w *readings) Found(n xmldoc.Node) {
	if n.Kind() == xmldoc.Text {
		n = n.Parent()
	}
	if node := w.message.indexOf(n); node >= 0 && (w.roles[node] == 0 || w.role < w.roles[node]) {
		w.roles[node] = w.role
	}
}

// Read takes the text of a record to be that of its fields.
func (w *readings) Read(n xmldoc.Node) {
	if !n.FirstElement().Valid() {
		w.Found(n)
	}
	for child := range n.Elements() {
		w.Read(child)
	}
}

func (w *readings) Select(predicate func()) {
	outer := w.role
	w.role = Decides
	predicate()
	w.role = outer
}
