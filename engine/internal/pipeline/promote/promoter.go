package promote

import (
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Promoter types, validates and promotes the messages of one stage on one lane.
type Promoter struct {
	lane      *lane.Lane
	types     *Types
	wantsType bool
	// isIdle says that nothing is wanted of any type, so that only a value's length could matter.
	isIdle bool
	bound  map[xmldoc.ID]*boundType
	// last is the type of the message before, which most have too.
	last *boundType
}

// boundType is a message type with what one run wants of it.
type boundType struct {
	messageType
	id        xmldoc.ID
	name      string
	wanted    property.Fields
	validator *schema.Validator
}

// Bind returns a promoter for one lane.
func (t *Types) Bind(l *lane.Lane) *Promoter {
	p := &Promoter{lane: l, types: t, wantsType: l.Run.Wants(property.MessageType), bound: map[xmldoc.ID]*boundType{}}
	p.isIdle = !p.wantsType && !t.validate && len(t.Ambiguous) == 0
	for _, known := range t.byRoot {
		p.isIdle = p.isIdle && len(known.fields.Only(l.Run.Wants)) == 0
	}
	return p
}

func (p *Promoter) typeOf(name *xmldoc.Name) *boundType {
	if p.last != nil && p.last.id == name.ID {
		return p.last
	}
	p.last = p.bound[name.ID]
	if p.last != nil {
		return p.last
	}
	known, isKnown := p.types.byRoot[name.ID]
	p.last = &boundType{messageType: known, id: name.ID, name: name.MessageType(), wanted: known.fields.Only(p.lane.Run.Wants)}
	// An input can have any number of unknown types, so those are not kept.
	if isKnown {
		p.bound[name.ID] = p.last
		if p.types.validate {
			p.last.validator = known.root.Schema.NewValidator(p.types.schemas...)
		}
	}
	return p.last
}

// isShort reports whether a whole message is too short to hold a value that is too long to promote.
func isShort(m *message.Lent) bool {
	return m.Located && m.Span.End-m.Span.Start <= property.MaxPromoted
}

// Ignores reports whether Promote has nothing to do for a message.
func (p *Promoter) Ignores(m *message.Lent) bool { return p.isIdle && isShort(m) }

// Promote checks a message and gives it its properties.
func (p *Promoter) Promote(m *message.Lent, origin string) error {
	if p.Ignores(m) {
		return nil
	}
	return p.promote(m, origin)
}

func (p *Promoter) promote(m *message.Lent, origin string) error {
	root := m.Document.FirstElement()
	if !root.Valid() {
		return nil
	}
	if err := p.Check(root); err != nil {
		return err
	}
	t := p.typeOf(root.Name())
	if p.wantsType {
		m.Properties.Put(property.MessageType, t.name, property.FromSystem, true)
	}
	// A value that nothing reads can still be too long to promote.
	fields := t.fields
	if isShort(m) {
		fields = t.wanted
	}
	return fields.Promote(&p.lane.Selecting, m.Document, origin, &m.Properties)
}

// Check refuses a document whose type is in doubt, and validates it if the stage does.
func (p *Promoter) Check(root xmldoc.Node) error {
	if err := p.types.checkUnambiguous(root); err != nil || !p.types.validate {
		return err
	}
	validator := p.typeOf(root.Name()).validator
	switch {
	case validator != nil:
		return validator.Validate(root).Err()
	case p.types.AllowsUnknown:
		return nil
	}
	var known []*schema.Element
	for _, t := range p.types.byRoot {
		known = append(known, t.root)
	}
	return Unexpected(root, known, "there is no schema to validate it against")
}
