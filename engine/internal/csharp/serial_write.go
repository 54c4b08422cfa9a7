package csharp

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/dom"
	"github.com/debatch/debatch/engine/internal/dotnet"
)

// serialiser writes one object as XML.
type serialiser struct {
	*Instance
	out *dom.Writer
	// prefixes holds prefixes and namespaces in turn, for the root to declare.
	prefixes []value
	// open holds the objects around the one being written.
	open []value
}

func (s *serialiser) root(v value, root slot, namespaces value) {
	s.prefixes = namespaces.Items()
	if len(s.prefixes) == 0 && !isSimple(root.t) {
		s.prefixes = []value{ofString("xsi"), ofString(instanceNamespace), ofString("xsd"), ofString(schemaNamespace)}
	}
	s.element(v, root)
}

func (s *serialiser) fail(format string, args ...any) {
	outer := s.exception("InvalidOperationException", "There was an error generating the XML document.")
	outer.items[innerItem] = value{ref: s.exception("InvalidOperationException", format, args...)}
	panic(outer)
}

func (s *serialiser) start(name dom.Name) {
	name.Prefix, _ = s.out.PrefixOf(name.Space)
	for pair := range slices.Chunk(s.prefixes, 2) {
		if pair[1].string() == name.Space {
			name.Prefix = pair[0].string()
		}
	}
	s.out.Start(name)
	for pair := range slices.Chunk(s.prefixes, 2) {
		if pair[0].n > 0 && pair[1].n > 0 {
			s.out.Attribute(dom.NameOf("xmlns:"+pair[0].string(), ""), pair[1].string())
		}
	}
	s.prefixes = nil
}

// element writes a boxed value in a slot.
func (s *serialiser) element(v value, as slot) {
	if v.null() && !as.isNullable {
		return
	}
	if v.object() != nil && slices.Contains(s.open, v) {
		s.fail("A circular reference was detected while serializing an object of type %s.", v.typ().full)
	}
	const goFrames = 8
	s.enter("XmlSerializer", goFrames, heavyCost+len(s.open))
	s.allocateInBuffer(len(s.out.Text), len(as.name.Local)+len(v.string()))
	s.open = append(s.open, v)
	s.start(as.name)
	s.content(v, as)
	s.out.End(false)
	s.open = s.open[:len(s.open)-1]
	s.leave(goFrames)
}

func (s *serialiser) content(v value, as slot) {
	t := v.typ()
	if !v.null() && t != as.t.underlying() && !isSequence(as.t) && !t.isA(tXMLNode) {
		s.typeAttribute(t, as.around)
	}
	switch {
	case v.null():
		s.out.Attribute(dom.Name{Local: "nil", Space: instanceNamespace}, "true")
	case t.isA(tXMLNode):
		s.writeDOM(s.domOf(v))
	case isSimple(t):
		s.text(v, as.dataType)
	case isSequence(t):
		s.items(v, slotsOf(as.items, "", t.element, as.around, t.element.holdsNull()))
	default:
		s.members(v, as.around)
	}
}

func (s *serialiser) writeDOM(n *dom.Node) {
	if n.Kind == dom.Document {
		n = n.FirstElement()
	}
	if n != nil {
		s.allocate(n.Size())
		s.out.Node(n)
	}
}

// typeAttribute writes xsi:type, for a value that is not of its member's own type.
func (s *serialiser) typeAttribute(t *typ, around string) {
	space := schemaNamespace
	if t.declared != nil {
		space = valueOr(t.declared.xml.own.space, around)
	}
	prefix, isBound := s.out.PrefixOf(space)
	if !isBound && space != "" {
		prefix = "q1"
		s.out.Attribute(dom.NameOf("xmlns:q1", ""), space)
	}
	s.out.Attribute(dom.Name{Local: "type", Space: instanceNamespace}, dom.Name{Prefix: prefix, Local: schemaName(t)}.Qualified())
}

func (s *serialiser) text(v value, dataType string) {
	if text := s.simpleText(v, dataType); text != "" {
		s.out.Leaf(dom.Text, "", text)
	}
}

func (in *Instance) simpleText(v value, dataType string) string {
	switch t := v.typ(); {
	case isBinary(t):
		data, _ := in.Bytes(v)
		if dataType == "hexBinary" {
			return strings.ToUpper(hex.EncodeToString(data))
		}
		return base64.StdEncoding.EncodeToString(data)
	case t == tDateTime && dataType == "date":
		return in.formatDate(v, "yyyy-MM-dd", dotnet.Invariant)
	case t == tDateTime && dataType == "time":
		return in.formatDate(v, "HH:mm:ss.fffffffzzz", dotnet.Invariant)
	case t == tChar:
		return in.toString(Int(v.int()))
	case t.kind == enumKind:
		names := strings.Split(enumName(t, v.n), ", ")
		for i, name := range names {
			if t.declared != nil && t.declared.xml.enumNames[name] != "" {
				names[i] = t.declared.xml.enumNames[name]
			}
		}
		return strings.Join(names, " ")
	}
	return in.ToXMLText(v)
}

// choose writes a value in the slot of its own type, or else in the first that takes it.
func (s *serialiser) choose(v value, slots []slot) {
	i := slices.IndexFunc(slots, func(as slot) bool { return as.t.underlying() == v.typ() })
	if i < 0 {
		i = slices.IndexFunc(slots, func(as slot) bool { return v.null() || v.typ().isA(as.t) })
	}
	if i < 0 {
		s.fail("The type %s may not be used in this context.", v.typ().full)
	}
	s.element(v, slots[i])
}

func (s *serialiser) items(collection value, slots []slot) {
	for _, item := range s.boxedItems(collection) {
		s.choose(item, slots)
	}
}

// members writes an object's attributes, and then its content.
func (s *serialiser) members(v value, around string) {
	for _, isAttribute := range [...]bool{true, false} {
		for _, m := range s.dataOf(v.typ()) {
			if m.isSerialised() && m.attribute.isGiven == isAttribute {
				s.member(v, m, around)
			}
		}
	}
}

func (s *serialiser) member(owner value, m *dataMember, around string) {
	if specified := memberCalled(owner.typ(), m.name+"Specified"); specified != nil && !s.access(specified.get, owner).bool() {
		return
	}
	if should := overrideOf(owner, "ShouldSerialize"+m.name); should != nil && !s.callMethod(should, owner).bool() {
		return
	}
	v := s.access(m.get, owner)
	slots, isFlat := m.slots(around)
	switch {
	case s.isDefault(v, m):
	case m.attribute.isGiven || m.text.isGiven:
		s.textMember(v, m, around)
	case !isFlat:
		s.choose(v, slots)
	case !v.null():
		s.items(v, slots)
	}
}

func (s *serialiser) isDefault(v value, m *dataMember) bool {
	switch {
	case m.defaultText != nil:
		return s.equal(v, s.FromXMLText(*m.defaultText, m.t))
	case m.defaultValue != nil && !v.null() && !m.defaultValue.null():
		return s.toString(v) == s.toString(*m.defaultValue)
	}
	return false
}

// textMember writes a member that is an attribute or the text of its element. A collection becomes a list of words in
// an attribute, and runs together as text.
func (s *serialiser) textMember(v value, m *dataMember, around string) {
	if v.null() {
		return
	}
	parts := []value{v}
	if isSequence(m.t) {
		parts = s.collect(v)
	}
	var texts []string
	for _, part := range parts {
		if !isSimple(part.typ()) {
			s.dataOf(tObject) // which refuses it
		}
		texts = append(texts, s.simpleText(part, m.attribute.dataType+m.text.dataType))
	}
	if m.attribute.isGiven {
		s.out.Attribute(m.attributeName(around), strings.Join(texts, " "))
	} else {
		s.text(ofString(strings.Join(texts, "")), "")
	}
}
