package xlang

import (
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

func (r *run) first(path *xpath.Expr, document xmldoc.Node) xmldoc.Node {
	node, err := path.First(&r.selecting, document)
	if err != nil {
		r.throw(err)
	}
	return node
}

// fieldText returns the text of a promoted or distinguished field.
func (m *draft) fieldText(r *run, index int, f *field) (text string, isThere bool) {
	node := r.first(f.path, m.document(r, index))
	if !node.Valid() {
		return "", false
	}
	return node.Text(), true
}

// setText replaces the content of the node that a path selects. What is named is how an error refers to the path.
func (m *draft) setText(r *run, index int, path *xpath.Expr, named, text string) {
	document := m.document(r, index)
	target := m.target(r, index, path, named, document)
	if target.Kind() == xmldoc.Text {
		target = target.Parent()
	}
	tree := &xmldoc.Tree{}
	m.replace(r, index, tree.CopyDocument(document, func(n xmldoc.Node) (string, bool) { return text, n == target }))
}

func (m *draft) target(r *run, index int, path *xpath.Expr, named string, document xmldoc.Node) xmldoc.Node {
	target := r.first(path, document)
	if !target.Valid() {
		r.throwNew(r.library.xpathUpdate, "%s cannot be set, because %s has no such node", diag.Value(named), m.nameOf(index))
	}
	return target
}

// replace gives a part a changed copy of its document. An XmlDocument that the part refers to changes with it.
func (m *draft) replace(r *run, index int, document xmldoc.Node) {
	p := &m.parts[index]
	if !p.object.IsNull() && p.object.Type().IsA(r.library.document) {
		r.machine.SetXML(p.object, string(xmldoc.Append(nil, document)))
		return
	}
	p.setContent(message.Part{Form: message.XML, Tree: document})
}

// xmlText writes a value as a field of some XSD type holds it.
func (r *run) xmlText(value csharp.Value, builtin string) string {
	if value.IsNull() {
		return ""
	}
	text := r.machine.ToXMLText(value)
	if date, time, ok := strings.Cut(text, "T"); ok && value.Type() == r.library.dateTime {
		switch builtin {
		case "date":
			return date
		case "time":
			return time
		}
	}
	return text
}

// definitionAt returns the name under which a part's property is kept. Only the body's are the message's own.
func (m *draft) definitionAt(index int, p *contextProperty) *property.Definition {
	if index == 0 {
		return p.Definition
	}
	d := property.Define(p.Space+"/parts/"+m.parts[index].Name, p.Name)
	d.Sensitive = p.Sensitive
	return d
}

// fieldOf returns the field of a part that holds a property, or nil if only the context does.
func (m *draft) fieldOf(index int, p *contextProperty) *field {
	if p.IsContextOnly {
		return nil
	}
	return m.parts[index].typ.promoted[p.ID]
}

// property returns the value of a property of the message, or of a part that is not its body.
func (m *draft) property(r *run, index int, p *contextProperty) (text string, isThere bool) {
	if p.Definition == partSize {
		return strconv.Itoa(len(m.content(r, index).Bytes())), true
	}
	if f := m.fieldOf(index, p); f != nil && m.parts[index].isSet {
		return m.fieldText(r, index, f)
	}
	if found := m.context.Get(m.definitionAt(index, p).ID); found != nil {
		return found.Value, true
	}
	return "", false
}

// routedValue returns the value that a property will have once the message is published.
func (m *draft) routedValue(r *run, p *contextProperty, operation string) (text string, isThere bool) {
	if p.ID == property.MessageType.ID && m.isTyped() {
		return m.document(r, 0).FirstElement().Name().MessageType(), true
	}
	text, isThere = m.property(r, 0, p)
	if p.ID == operationName.ID && !isThere {
		return operation, true
	}
	if p.ID == property.MessageType.ID && !isThere {
		return m.document(r, 0).FirstElement().Name().MessageType(), true
	}
	return text, isThere
}

func (m *draft) setProperty(r *run, index int, p *contextProperty, value csharp.Value) {
	text := r.xmlText(value, p.Type)
	if f := m.fieldOf(index, p); f != nil {
		m.setText(r, index, f.path, p.name, r.xmlText(value, f.FieldType))
	}
	d := m.definitionAt(index, p)
	if value.IsNull() {
		m.context = property.Layers{Under: m.context.List()}
		m.context.Under.Remove(d.ID)
		return
	}
	m.context.Over = slices.Clone(m.context.Over)
	m.context.Over.Set(property.Property{Definition: d, Value: text, Origin: property.FromSet})
}

// copyContext is m(*) = from(*). Properties that only m has stay.
func (m *draft) copyContext(from *draft) {
	if len(m.context.Under)+len(m.context.Over) == 0 {
		m.context = from.context
		return
	}
	context := m.context.List()
	for _, p := range from.context.List() {
		context.Set(p)
	}
	m.context = property.Layers{Under: context}
}

func (m *draft) propertyValue(r *run, index int, p *contextProperty, class *csharp.Type) csharp.Value {
	text, isThere := m.property(r, index, p)
	if !isThere {
		r.throwNew(r.library.missingProperty, "There is no value associated with the property '%s' in the message.", p.name)
	}
	return r.machine.FromXMLText(text, class)
}
