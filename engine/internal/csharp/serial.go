package csharp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/dom"
	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// XmlSerializer, for classes of public fields and properties such as xsd.exe writes. This file has what writing and
// reading share: which element stands for what.

const (
	instanceNamespace = "http://www.w3.org/2001/XMLSchema-instance"
	schemaNamespace   = "http://www.w3.org/2001/XMLSchema"
)

// slot is one element that a value can be written as.
type slot struct {
	name       dom.Name
	t          *typ
	dataType   string
	isNullable bool
	// items says how to write the items, if the value is a collection.
	items []xmlHint
	// around is the namespace of what is inside, unless that has its own.
	around string
}

func isBinary(t *typ) bool { return t.rank == 1 && t.element == tByte }

// isSimple is true for a type that is written as text.
func isSimple(t *typ) bool {
	t = t.underlying()
	return t == tString || isBinary(t) || t.isValue() && !t.isOwnStruct()
}

func isSequence(t *typ) bool {
	return t.element != nil && !isSimple(t) && !t.isOutside && !t.isA(tXMLNode)
}

// schemaName is what XmlSerializer calls a type.
func schemaName(t *typ) string {
	t = t.underlying()
	switch {
	case t.declared != nil && !isSequence(t):
		return cmp.Or(t.declared.xml.own.name, t.declared.parts[0].Name.Name)
	case isBinary(t):
		return "base64Binary"
	case isSequence(t):
		item := schemaName(t.element)
		return "ArrayOf" + strings.ToUpper(item[:1]) + item[1:]
	}
	special := map[*typ]string{
		tBool: "boolean", tDateTime: "dateTime", tGUID: "guid", tObject: "anyType", tByte: "unsignedByte", tSByte: "byte",
		tUShort: "unsignedShort", tUInt: "unsignedInt", tULong: "unsignedLong",
	}
	return cmp.Or(special[t], t.name)
}

func valueOr[T any](given *T, fallback T) T {
	if given == nil {
		return fallback
	}
	return *given
}

// slotsOf returns the elements that some hints allow. An empty name stands for that of the type.
func slotsOf(hints []xmlHint, name string, t *typ, space string, isNullable bool) (slots []slot) {
	if hints == nil {
		hints = []xmlHint{{}}
	}
	for _, hint := range hints {
		s := slot{t: cmp.Or(hint.t, t), dataType: hint.dataType}
		s.isNullable = valueOr(hint.isNullable, isNullable || s.t.kind == nullableKind)
		s.name = dom.Name{Local: cmp.Or(hint.name, name, schemaName(s.t)), Space: valueOr(hint.space, space)}
		s.around = cmp.Or(s.name.Space, space)
		slots = append(slots, s)
	}
	return slots
}

func rootSlot(t *typ, space string) slot {
	var root xmlHint
	if t.declared != nil {
		root = t.declared.xml.root
	}
	return slotsOf([]xmlHint{root}, "", t, space, true)[0]
}

// slots returns the elements of a member, and whether it is a collection whose items stand there with nothing around them.
func (m *dataMember) slots(around string) (slots []slot, isFlat bool) {
	space := valueOr(m.owner.declared.xml.own.space, around)
	switch {
	case !isSequence(m.t):
		return slotsOf(m.elements, m.name, m.t, space, false), false
	case m.elements != nil:
		return slotsOf(m.elements, m.name, m.t.element, space, false), true
	}
	slots = slotsOf([]xmlHint{m.array}, m.name, m.t, space, false)
	slots[0].items = m.items
	return slots, false
}

func (m *dataMember) attributeName(around string) dom.Name {
	space := ""
	if m.attribute.isFormQualified {
		space = valueOr(m.owner.declared.xml.own.space, around)
	}
	return dom.NameOf(cmp.Or(m.attribute.name, m.name), valueOr(m.attribute.space, space))
}

// isSerialised leaves out what is ignored, and what cannot be set unless it is a list that can be added to.
func (m *dataMember) isSerialised() bool {
	return !m.isIgnored && (m.set != nil || isSequence(m.t) && m.t.rank == 0)
}

// dataOf returns the members of a class that can be serialised.
func (in *Instance) dataOf(t *typ) []*dataMember {
	switch {
	case t.declared == nil || !t.declared.isComplete || t.isInterface() || t.libraryBase() != tObject:
		in.refuse(syntax.Unsupported(diag.Span{}, "serialising "+t.full))
	case t.declared.xml.fault != nil:
		in.refuse(again(t.declared.xml.fault))
	}
	return t.declared.data
}

func memberCalled(t *typ, name string) *dataMember {
	if t.declared == nil {
		return nil
	}
	if i := slices.IndexFunc(t.declared.data, func(m *dataMember) bool { return m.name == name }); i >= 0 {
		return t.declared.data[i]
	}
	return nil
}

// access calls a member's getter or setter, or the override that the object has.
func (in *Instance) access(m *Method, args ...value) value {
	base := in.top
	in.push(args[0])
	key := ""
	if m.source.Is("virtual", "abstract") {
		key = m.key()
	}
	target := in.receive(m.callable, key, base)
	args[0] = in.stack[base]
	in.top = base
	return in.callMethod(target, args...).boxed(m.result)
}

func (in *Instance) mustHave(v value, name string) *dataMember {
	if v.null() {
		panic(in.nullReference())
	}
	m := memberCalled(v.typ(), name)
	if m == nil {
		in.refuse(syntax.Unsupported(diag.Span{}, v.typ().full+"."+name))
	}
	return m
}

// Member returns the boxed value of a public field or property of an object from a .cs file.
func (in *Instance) Member(v Value, name string) Value { return in.access(in.mustHave(v, name).get, v) }

// SetMember sets a public field or property to a boxed value.
func (in *Instance) SetMember(v Value, name string, to Value) {
	m := in.mustHave(v, name)
	if m.set == nil {
		in.refuse(syntax.Invalid(diag.Span{}, "%s.%s cannot be set", v.typ().full, name))
	}
	in.access(m.set, v, in.Convert(to, m.t))
}

// MemberType returns the type of a public field or property, or nil.
func (t *typ) MemberType(name string) *Type {
	if m := memberCalled(t, name); m != nil {
		return m.t
	}
	return nil
}

// Serialize returns the document that XmlSerializer makes of a boxed value.
func (in *Instance) Serialize(v Value) xmldoc.Node {
	if n, ok := in.XML(v); ok {
		return n
	}
	var w dom.Writer
	(&serialiser{Instance: in, out: &w}).root(v, rootSlot(in.notNull(v, "o").typ(), ""), value{})
	return in.parseXML(string(w.Text))
}

// Deserialize returns the boxed value that XmlSerializer makes of a document or an element.
func (in *Instance) Deserialize(n xmldoc.Node, t *Type) Value {
	switch document := in.NewDocument(n); {
	case t == tXMLNode || t.name == "XmlDocument":
		return document
	case t.isA(tXMLNode):
		return in.downcast(ofDOM(in.domOf(document).FirstElement()), t)
	case t == findType("XmlReader", 0):
		reader := newXMLReader(in, []value{document})
		in.adopt(reader.object(), t)
		return reader
	case t == findType("XElement", 0):
		linq := newLinqDocument()
		in.loadDocument(linq, string(xmldoc.Append(nil, n)))
		return ofDOM(linq.FirstElement())
	}
	return in.deserialise(n, rootSlot(t, ""))
}

func serializerMembers() []member {
	root := func(a []value) slot { return a[0].Data().(slot) }
	serialise := func(in *Instance, a []value) value {
		writer := a[1]
		if _, isXMLWriter := writer.Data().(*xmlWriter); !isXMLWriter {
			w := in.newXMLWriter(writer, value{})
			w.Indent = "  "
			if _, isStream := writer.Data().(*stream); isStream {
				w.encoding = ""
			}
			writer = value{ref: w.object}
		}
		return in.writing(writer, func(w *xmlWriter) {
			w.declare("")
			(&serialiser{Instance: in, out: &w.Writer}).root(a[2], root(a), a[3])
		})
	}
	deserialise := func(in *Instance, a []value) value {
		var parsed xmldoc.Node
		in.asDocumentError(func() { parsed = in.parseXML(in.xmlText(a[1])) })
		return in.deserialise(parsed, root(a))
	}
	members := []member{{"new(Type, [string])", func(in *Instance, a []value) value { return ofData(rootSlot(in.typeArgument(a[0]), a[1].string())) }}}
	for _, types := range [...][2]string{{"Stream", "Stream"}, {"TextWriter", "TextReader"}, {"XmlWriter", "XmlReader"}} {
		members = append(members,
			member{"void Serialize(" + types[0] + ", object, [XmlSerializerNamespaces])", serialise},
			member{"object Deserialize(" + types[1] + ")", deserialise})
	}
	return members
}

func serializerNamespacesMembers() []member {
	return append(emptyObjectMembers(), member{"void Add(string, string)", bindPrefix})
}
