package csharp

import (
	"encoding/hex"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/dom"
	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// asDocumentError wraps what a step throws, as XmlSerializer does.
func (in *Instance) asDocumentError(step func()) {
	_, thrown := in.protect(func(*Instance) flow {
		step()
		return onward
	})
	if thrown != nil {
		outer := in.exception("InvalidOperationException", "There is an error in XML document: %s", diag.Value(thrown.items[messageItem].string()))
		outer.items[innerItem] = value{ref: thrown}
		panic(outer)
	}
}

func (in *Instance) deserialise(n xmldoc.Node, root slot) (v value) {
	if n.Kind() == xmldoc.Document {
		n = n.FirstElement()
	}
	in.asDocumentError(func() {
		if !n.Valid() {
			panic(in.exception("XmlException", "Root element is missing."))
		}
		if !root.holds(n) {
			panic(in.exception("InvalidOperationException", "<%s xmlns='%s'> was not expected.", diag.Value(n.Name().Local), diag.Value(n.Name().Space)))
		}
		v = in.readElement(n, root)
	})
	return v
}

func (s slot) holds(n xmldoc.Node) bool {
	return n.Name().Local == s.name.Local && n.Name().Space == s.name.Space
}

// readElement returns the boxed value of an element.
func (in *Instance) readElement(n xmldoc.Node, as slot) value {
	const goFrames = 8
	in.enter("XmlSerializer", goFrames, heavyCost)
	defer in.leave(goFrames)
	t := as.t
	if named := n.Attr(instanceNamespace, "type"); named.Valid() {
		t = derivedNamed(t, dom.NameOf(named.Text(), "").Local, map[*typ]bool{})
	}
	switch isNil := n.Attr(instanceNamespace, "nil"); {
	case t == nil:
		panic(in.exception("InvalidOperationException", "The specified type was not recognized: name='%s'.", diag.Value(n.Attr(instanceNamespace, "type").Text())))
	case isNil.Valid() && t.holdsNull() && in.fromXML(tBool, ofString(isNil.Text())).bool():
		return value{}
	case t.isA(tXMLNode):
		if !n.FirstElement().Valid() {
			return value{}
		}
		return in.Deserialize(xmldoc.Clone(n.FirstElement()), t)
	case isSimple(t):
		return in.simpleValue(n.Text(), t, as.dataType)
	case isSequence(t):
		return in.fill(value{}, t, in.readItems(n, slotsOf(as.items, "", t.element, as.around, true)))
	}
	return in.readObject(n, t, as.around)
}

// derivedNamed returns the type that xsi:type means, among a type and those that it includes, or nil.
func derivedNamed(t *typ, name string, seen map[*typ]bool) *typ {
	if t == nil || seen[t] {
		return nil
	}
	seen[t] = true
	if schemaName(t) == name || isSimple(t) && len(seen) == 1 {
		return t
	}
	var included []*typ
	if t == tObject {
		included = []*typ{tString, tBool, tInt, tLong, tShort, tFloat, tDouble, tDecimal, tDateTime}
	} else if t.declared != nil {
		included = t.declared.xml.included
	}
	for _, derived := range included {
		if found := derivedNamed(derived, name, seen); found != nil && found.isA(t) {
			return found
		}
	}
	return nil
}

func (in *Instance) simpleValue(text string, t *typ, dataType string) value {
	in.allocate(len(text))
	t = t.underlying()
	switch {
	case isBinary(t) && dataType == "hexBinary":
		data, err := hex.DecodeString(strings.TrimSpace(text))
		if err != nil {
			panic(in.badFormat())
		}
		return List(t, in.ofBytes(data).Items())
	case isBinary(t):
		return List(t, fromBase64(in, []value{ofString(text)}).Items())
	case t == tChar:
		return in.fromXML(tUShort, ofString(text)).boxed(tChar)
	case t.kind == enumKind:
		return in.enumFromXML(text, t)
	}
	return in.FromXMLText(strings.Clone(text), t)
}

func (in *Instance) enumFromXML(text string, t *typ) value {
	words := []string{text}
	if t.flags {
		words = strings.Fields(text)
	}
	v := value{ref: t}
	for _, word := range words {
		isKnown := false
		for _, n := range t.enumValues {
			if in.simpleText(value{n, t}, "") == word {
				v.n |= n
				isKnown = true
			}
		}
		if !isKnown {
			panic(in.exception("InvalidOperationException", "Instance validation error: '%s' is not a valid value for %s.", diag.Value(word), schemaName(t)))
		}
	}
	return v
}

// readItems reads the children that some slots hold, and passes over the others.
func (in *Instance) readItems(parent xmldoc.Node, slots []slot) []value {
	return in.gather(func(add func(value)) {
		for child := range parent.Elements() {
			in.spend(len(slots))
			if i := slices.IndexFunc(slots, func(s slot) bool { return s.holds(child) }); i >= 0 {
				add(in.readElement(child, slots[i]))
			}
		}
	})
}

// fill adds items to a list, or makes an array or a list of them if that is null.
func (in *Instance) fill(list value, t *typ, items []value) value {
	if base := t.libraryBase().name; t.rank != 1 && base != "ArrayList" && !strings.HasPrefix(base, "List<") {
		in.refuse(syntax.Unsupported(diag.Span{}, "deserialising "+t.full))
	}
	if list.null() || t.rank > 0 {
		return List(t, items)
	}
	in.edit(list, len(list.Items()), len(list.Items()), items...)
	return list
}

func (in *Instance) readObject(n xmldoc.Node, t *typ, around string) value {
	members := in.dataOf(t)
	if t.declared.blank == nil {
		panic(in.exception("InvalidOperationException", "%s cannot be serialized because it does not have a parameterless constructor.", t.full))
	}
	made := in.callMethod(t.declared.blank, in.blankObject(t))
	in.push(made) // so that its memory is counted
	for _, m := range members {
		if !m.isSerialised() {
			continue
		}
		v, isThere := in.readMember(n, m, around)
		if isSequence(m.t) && m.t.rank == 0 { // a list is added to, and is there even if nothing is
			v = in.fill(in.access(m.get, made), m.t, v.Items())
		} else if !isThere {
			continue
		}
		if m.set != nil {
			in.access(m.set, made, v)
		}
		if specified := memberCalled(t, m.name+"Specified"); specified != nil && specified.set != nil && isThere {
			in.access(specified.set, made, ofBool(true))
		}
	}
	in.top--
	return made
}

func (in *Instance) readMember(n xmldoc.Node, m *dataMember, around string) (v value, isThere bool) {
	var texts []string
	switch {
	case m.attribute.isGiven:
		name := m.attributeName(around)
		attribute := n.Attr(name.Space, name.Local)
		if !attribute.Valid() {
			return v, false
		}
		texts = []string{attribute.Text()}
		if isSequence(m.t) {
			texts = strings.Fields(attribute.Text())
		}
	case m.text.isGiven:
		for child := n.FirstChild(); child.Valid(); child = child.NextSibling() {
			if child.Kind() == xmldoc.Text && !xmldoc.IsBlank(child.Text()) {
				texts = append(texts, child.Text())
			}
		}
	default:
		slots, isFlat := m.slots(around)
		found := in.readItems(n, slots)
		if isFlat {
			return List(m.t, found), len(found) > 0
		}
		return append(found, value{})[0], len(found) > 0
	}

	dataType := m.attribute.dataType + m.text.dataType
	if texts == nil {
		return v, false
	}
	if !isSequence(m.t) {
		return in.simpleValue(strings.Join(texts, ""), m.t, dataType), true
	}
	var items []value
	for _, text := range texts {
		items = append(items, in.simpleValue(text, m.t.element, dataType))
	}
	return List(m.t, items), true
}
