package pipeline

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// messageTypes are the root elements that one stage knows, with their promotions.
type messageTypes struct {
	byRoot   map[xmldoc.ID]messageType
	validate bool
	// schemas serve the wildcards of each other.
	schemas []*schema.Schema
	// ambiguous lists the schemas of each type that several describe.
	ambiguous map[xmldoc.ID][]string
	// allowsUnknown lets a type with no schema pass without validation.
	allowsUnknown bool
}

type messageType struct {
	root   *schema.Element
	fields property.Fields
}

// newMessageTypes returns types that promote nothing. Of two roots with one name, the first counts.
func newMessageTypes(roots []*schema.Element, validate bool) *messageTypes {
	types := &messageTypes{byRoot: map[xmldoc.ID]messageType{}, validate: validate, schemas: schemasOf(roots)}
	for _, root := range slices.Backward(roots) {
		types.byRoot[root.Name.ID] = messageType{root: root}
	}
	return types
}

func (c *compiler) compileTypes(roots []*schema.Element, validate bool) (*messageTypes, error) {
	types := newMessageTypes(roots, validate)
	for _, root := range roots {
		if types.byRoot[root.Name.ID].root != root {
			continue
		}
		fields, err := c.catalog.Fields(root)
		if err != nil {
			return nil, err
		}
		types.byRoot[root.Name.ID] = messageType{root, fields}
	}
	return types, nil
}

// promoter types, validates and promotes the messages of one stage on one lane.
type promoter struct {
	lane      *lane
	types     *messageTypes
	wantsType bool
	// isIdle says that nothing is wanted of any type, so only a value's length could matter.
	isIdle bool
	bound  map[xmldoc.ID]*boundType
	last   *boundType
}

type boundType struct {
	messageType
	id        xmldoc.ID
	name      string
	wanted    property.Fields
	validator *schema.Validator
}

func (l *lane) newPromoter(types *messageTypes) *promoter {
	p := &promoter{lane: l, types: types, wantsType: l.run.wants(property.MessageType), bound: map[xmldoc.ID]*boundType{}}
	p.isIdle = !p.wantsType && !types.validate && len(types.ambiguous) == 0
	for _, t := range types.byRoot {
		p.isIdle = p.isIdle && len(t.fields.Only(l.run.wants)) == 0
	}
	return p
}

func (p *promoter) typeOf(name *xmldoc.Name) *boundType {
	if p.last != nil && p.last.id == name.ID {
		return p.last
	}
	if p.last = p.bound[name.ID]; p.last != nil {
		return p.last
	}
	known, ok := p.types.byRoot[name.ID]
	p.last = &boundType{messageType: known, id: name.ID, name: name.MessageType(), wanted: known.fields.Only(p.lane.run.wants)}
	if ok {
		p.bound[name.ID] = p.last
		if p.types.validate {
			p.last.validator = known.root.Schema.NewValidator(p.types.schemas...)
		}
	}
	return p.last
}

func (p *promoter) promote(m *Message, origin string) error {
	root := m.Document.FirstElement()
	if !root.Valid() {
		return nil
	}
	if err := p.check(root); err != nil {
		return err
	}
	t := p.typeOf(root.Name())
	if p.wantsType {
		m.Properties.Set(property.Property{Definition: property.MessageType, Value: t.name, Origin: property.FromSystem, Promoted: true})
	}
	fields := t.wanted
	// A value that nothing reads can still be too long to promote, unless its whole message is shorter than that.
	if !m.located || m.Span.End-m.Span.Start > property.MaxPromoted {
		fields = t.fields
	}
	if len(fields) == 0 {
		return nil
	}
	return fields.Promote(&p.lane.selecting, m.Document, origin, &m.Properties)
}

// check refuses a document whose type is in doubt, and validates it if the stage does.
func (p *promoter) check(root xmldoc.Node) error {
	if err := p.types.checkUnambiguous(root); err != nil || !p.types.validate {
		return err
	}
	validator := p.typeOf(root.Name()).validator
	switch {
	case validator != nil:
		return validator.Validate(root).Err()
	case p.types.allowsUnknown:
		return nil
	}
	return unknownType(root, p.types.names(), "there is no schema to validate it against")
}

func (types *messageTypes) checkUnambiguous(root xmldoc.Node) error {
	if len(types.ambiguous) == 0 {
		return nil
	}
	if paths := types.ambiguous[root.Name().ID]; paths != nil {
		return ambiguousType(root, paths)
	}
	return nil
}

func (types *messageTypes) names() []string {
	var names []string
	for _, t := range types.byRoot {
		names = append(names, t.root.Name.MessageType())
	}
	return names
}

func unknownType(root xmldoc.Node, known []string, consequence string) *diag.Diagnostic {
	return diag.Errorf("message-type-unexpected", "the message is %s, so %s", root.Name().MessageType(), consequence).
		At(root.Span()).Hintf("expected %s; both the namespace and the root element's name must match", listOf(known))
}
