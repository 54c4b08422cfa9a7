package xlang

import (
	"cmp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// draft is a message as an instance holds it: the data of an XLANGMessage. Its trees and its context are shared with
// other messages, so a change replaces them and never writes into them.
//
// Its methods that take a run may throw, and must be called by an expression or under Machine.Do.
type draft struct {
	name    string
	typ     *messageType
	parts   []part
	context property.Layers
	// replaced is the message that its variable held before, for as long as its construct shape is running.
	replaced *draft
	// isOpen says that its construct shape is running.
	isOpen bool
	// isHeld says that C# has been given it and may have kept it. Any other is used again once its variable has the next.
	isHeld bool

	// A loop may make millions of messages, so the usual one is a single allocation.
	room [1]part
	box  csharp.Box
}

// part is XML or bytes, or else a .NET object. An object is held by reference, and written out only when that is needed.
type part struct {
	message.Part
	typ    *partType
	object csharp.Value
	isSet  bool
}

func newDraft(name string, typ *messageType) *draft {
	return new(draft).start(name, typ)
}

// start makes a blank draft one of some type.
func (m *draft) start(name string, typ *messageType) *draft {
	m.name = name
	m.typ = typ
	m.parts = slices.Grow(m.room[:0], len(typ.parts))[:len(typ.parts)]
	for i, declared := range typ.parts {
		p := &m.parts[i]
		p.Name = declared.name
		p.typ = declared.partType
		p.isSet = typ.isEmpty
	}
	return m
}

// received makes a message of one from the host. Parts are matched by name, and failing that by order.
func received(name string, typ *messageType, from *message.Compact) *draft {
	m := newDraft(name, typ)
	m.fill(from)
	return m
}

func (m *draft) fill(from *message.Compact) {
	m.context = from.Context
	rest := from.Parts
	if len(rest) > 1 {
		rest = slices.Clone(rest)
		for i := 1; i < min(len(m.parts), len(rest)); i++ {
			if j := slices.IndexFunc(rest[i:], func(p message.Part) bool { return p.Name == m.parts[i].Name }); j > 0 {
				rest[i], rest[i+j] = rest[i+j], rest[i]
			}
		}
	}
	for i, given := range rest {
		if i == len(m.parts) {
			m.parts = append(m.parts, part{Part: message.Part{Name: given.Name}, typ: &partType{}})
		}
		m.parts[i].setContent(given)
	}
}

func (m *draft) value(r *run) csharp.Value { return m.box.Wrap(r.library.message, m) }

// CopyData lets an atomic scope restore the message.
func (m *draft) CopyData() any {
	copied := *m
	copied.parts = slices.Clone(m.parts)
	return &copied
}

// copyFrom is the assignment of a whole message, with its context and any parts that were added to it.
func (m *draft) copyFrom(r *run, from *draft) {
	if m == from {
		m.copyContext(cmp.Or(m.replaced, m))
		return
	}
	m.context = from.context
	m.parts = m.parts[:len(m.typ.parts)]
	for i := range from.parts {
		if i == len(m.parts) {
			m.parts = append(m.parts, from.parts[i])
		}
		m.parts[i].copyFrom(r, &from.parts[i])
	}
}

// messageIn returns the message that a variable holds.
func (t *task) messageIn(v *variable) *draft {
	m, ok := t.call.values[v.slot].Data().(*draft)
	if !ok {
		t.throwNew(t.library.xlangs, "the message %s is used before it has been received or constructed", v.name)
	}
	return m
}

// sealed returns the message as it is now, for the host.
func (m *draft) sealed(r *run) *message.Owned {
	owned := &message.Owned{Parts: make([]message.Part, len(m.parts)), Context: m.context.List()}
	for i := range m.parts {
		owned.Parts[i] = *m.content(r, i)
	}
	return owned
}

// compact is sealed for a message that will be one of many.
func (m *draft) compact(r *run) *message.Compact {
	compact := message.NewCompact(*m.content(r, 0), m.context)
	for i := 1; i < len(m.parts); i++ {
		compact.Parts = append(compact.Parts, *m.content(r, i))
	}
	return compact
}

// detach writes out the objects that the message refers to, and forgets them.
func (m *draft) detach(r *run) {
	for i := range m.parts {
		if !m.parts[i].object.IsNull() {
			m.parts[i].setContent(*m.content(r, i))
		}
	}
}

// isTyped reports whether the body must be XML, whose root gives the message its type.
func (m *draft) isTyped() bool {
	body := m.parts[0].typ
	return body.messageType != "" || body.class != nil && !isRawString(body.class)
}

func (p *part) setContent(content message.Part) {
	content.Name = p.Name
	p.Part = content
	p.object = csharp.Value{}
	p.isSet = true
}

// copyFrom copies any object too: only the assignment of an object keeps a reference.
func (p *part) copyFrom(r *run, from *part) {
	object, isSet := from.object, from.isSet
	if !object.IsNull() {
		object = r.machine.Copy([]csharp.Value{object})[0]
	}
	p.setContent(from.Part)
	p.object = object
	p.isSet = isSet
}

// content returns a part as XML or bytes.
func (m *draft) content(r *run, index int) *message.Part {
	p := &m.parts[index]
	if !p.isSet {
		r.throwNew(r.library.emptyPart, "%s has no content yet", m.nameOf(index))
	}
	if p.object.IsNull() {
		return &p.Part
	}
	if class := p.object.Type(); isRawString(class) {
		text := r.machine.ToString(p.object)
		if text == class.FullName() {
			r.throw(diag.Errorf("script-unsupported", "%s is a %s, whose text is unknown as it has no ToString", m.nameOf(index), text))
		}
		return &message.Part{Name: p.Name, Form: message.Bytes, Data: []byte(text)}
	}
	if class := p.object.Type(); class.HasAttribute("CustomFormatter") {
		r.throw(diag.Errorf("script-unsupported", "%s is a %s, whose custom formatter is not supported", m.nameOf(index), class.FullName()))
	}
	node := r.machine.Serialize(p.object)
	if !node.Valid() || !rootOf(node).Valid() {
		r.throwNew(r.library.emptyPart, "%s is an XmlDocument with no root element", m.nameOf(index))
	}
	written := partOf(node)
	written.Name = p.Name
	return &written
}

// partOf makes a part of a node that will not change. Only a node inside a document must be copied.
func partOf(node xmldoc.Node) message.Part {
	if node.Kind() == xmldoc.Document {
		return message.Part{Form: message.XML, Tree: node}
	}
	return message.PartOf(node)
}

func (m *draft) nameOf(index int) string {
	if name := m.parts[index].Name; name != "" {
		return m.name + "." + name
	}
	return m.name
}

// document returns a part's XML.
func (m *draft) document(r *run, index int) xmldoc.Node {
	document, err := m.content(r, index).XML()
	if err != nil {
		r.throwNew(r.library.xml, "%s is not XML: %s", m.nameOf(index), diag.From(err)[0].Statement())
	}
	return document
}

// as returns a part as an XmlDocument, a stream or an object of some class. While the message is being constructed it
// keeps that object, so that changes to the object are changes to the message.
func (m *draft) as(r *run, index int, class *csharp.Type) csharp.Value {
	p := &m.parts[index]
	if !p.object.IsNull() && p.object.Type().IsA(class) {
		return p.object
	}
	var object csharp.Value
	switch {
	case class.IsA(r.library.stream):
		return r.machine.NewStream(m.content(r, index).Bytes())
	case r.library.document.IsA(class) && !p.isSet && m.isOpen:
		tree := &xmldoc.Tree{}
		object = r.machine.NewDocument(message.Holding(tree, ""))
	case r.library.document.IsA(class):
		object = r.machine.NewDocument(m.document(r, index))
	case class == r.library.reader:
		return r.machine.Deserialize(m.document(r, index), class)
	case isRawString(class):
		return csharp.Wrap(r.library.rawString, rawString(m.content(r, index).Bytes()))
	default:
		object = r.machine.Deserialize(m.document(r, index), class)
	}
	if m.isOpen {
		p.object = object
		p.isSet = true
	}
	return object
}

// assign gives a part any value that an expression can have.
func (m *draft) assign(r *run, index int, value csharp.Value) {
	p := &m.parts[index]
	value = r.machine.Drain(value)
	if value.IsNull() {
		p.setContent(message.Part{})
		p.isSet = false
		return
	}
	switch from := value.Data().(type) {
	case *draft:
		p.copyFrom(r, &from.parts[0])
		return
	case *partRef:
		p.copyFrom(r, &from.message.parts[from.index])
		return
	}
	switch class := value.Type(); {
	case class == r.library.text && p.typ.class == nil:
		// Only a stand-in gives text where XML is wanted.
		p.setContent(message.Part{Form: message.XML, Data: []byte(value.Text())})
	case class.IsA(r.library.stream):
		data, _ := r.machine.Bytes(value)
		p.setContent(message.Part{Form: message.Bytes, Data: data})
	case class.IsOutside() && !isRawString(class):
		r.throw(diag.Errorf("needs-stand-in", "%s is given an object of %s, whose source is missing", m.nameOf(index), class.FullName()).
			Hintf("add the folder of its project to source"))
	default:
		p.setContent(message.Part{})
		p.object = value
	}
}

// isRawString recognises the class from Microsoft's documentation whose formatter writes its text with no XML around it.
func isRawString(class *csharp.Type) bool { return strings.HasSuffix(class.FullName(), "RawString") }
