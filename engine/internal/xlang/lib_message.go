package xlang

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/csharp"
	expr "github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/message"
)

// partRef is the data of an XLANGPart.
type partRef struct {
	message *draft
	index   int
}

// defineMessages gives helper classes XLANGMessage and XLANGPart.
func (l *library) defineMessages(code *csharp.Program) {
	self := func(m machine, a values) *draft { return dataOf[*draft](m, a[0]) }
	addPart := func(m machine, a values) {
		to := self(m, a).open(runOf(m))
		name := a[2].Text()
		if from, ok := a[1].Data().(*partRef); ok && name == "" {
			name = from.message.parts[from.index].Name
		}
		to.addPart(runOf(m), name, a[1])
	}
	// Only BTXMessage has a use for this.
	withBody := func(m machine, a values) csharp.Value {
		made := &draft{name: a[0].Text(), typ: untyped, isOpen: true}
		made.addPart(runOf(m), a[2].Text(), a[1])
		return made.value(runOf(m))
	}
	members := []csharp.Member{
		member("string Name", func(m machine, a values) csharp.Value { return csharp.String(self(m, a).name) }),
		member("int Count", func(m machine, a values) csharp.Value { return csharp.Int(len(self(m, a).parts)) }),
		member("XLANGPart this(int)", func(m machine, a values) csharp.Value { return self(m, a).partValue(runOf(m), int(a[1].Int())) }),
		member("XLANGPart this(string)", func(m machine, a values) csharp.Value {
			from := self(m, a)
			index := slices.IndexFunc(from.parts, func(p part) bool { return p.Name == a[1].Text() })
			if index < 0 && a[1].Text() == singlePartName {
				index = 0
			}
			return from.partValue(runOf(m), index)
		}),
		member("static XLANGMessage WithBody(string, object, string)", withBody),
		procedure("void AddPart(object, [string])", addPart),
		procedure("void Dispose()", func(machine, values) {}),
	}
	l.message = code.Define(baseTypes+"XLANGMessage", nil, append(members, sharedMembers(func(m machine, a values) *partRef {
		return &partRef{message: self(m, a)}
	}, "PropertyValue")...)...)
	l.defineParts(code)
	l.message.SetItemType(l.part)
}

func (m *draft) addPart(r *run, name string, content csharp.Value) {
	added := part{Part: message.Part{Name: name}, typ: &partType{}}
	if !content.IsNull() && content.Type() == r.library.text {
		added.typ.class = r.library.text
	}
	m.parts = append(m.parts, added)
	m.assign(r, len(m.parts)-1, content)
}

// Items implements csharp.Sequence.
func (m *draft) Items(in machine) values {
	parts := make(values, len(m.parts))
	for i := range parts {
		parts[i] = m.partValue(runOf(in), i)
	}
	return parts
}

// singlePartName is what BizTalk calls the body of a message that is not multi-part.
const singlePartName = "part"

func (l *library) defineParts(code *csharp.Program) {
	self := func(m machine, a values) *partRef { return dataOf[*partRef](m, a[0]) }
	members := []csharp.Member{
		member("string Name", func(m machine, a values) csharp.Value {
			p := self(m, a)
			if name := p.message.parts[p.index].Name; name != "" {
				return csharp.String(name)
			}
			return csharp.String(singlePartName)
		}),
		member("object RetrieveAs(Type)", func(m machine, a values) csharp.Value {
			p := self(m, a)
			return p.message.as(runOf(m), p.index, dataOf[*csharp.Type](m, a[1]))
		}),
		procedure("void LoadFrom(object)", func(m machine, a values) {
			p := self(m, a)
			if !a[1].IsNull() && a[1].Type() == l.text {
				p.message.open(runOf(m)).parts[p.index].setContent(partOf(m.Serialize(a[1])))
				return
			}
			p.message.open(runOf(m)).assign(runOf(m), p.index, a[1])
		}),
		member("object GetXPathValue(string)", func(m machine, a values) csharp.Value {
			r, p := runOf(m), self(m, a)
			text, err := r.compilePath(a[1].Text()).String(&r.selecting, p.message.document(r, p.index))
			if err != nil {
				r.throw(err)
			}
			return csharp.String(text)
		}),
		procedure("void Dispose()", func(machine, values) {}),
	}
	l.part = code.Define(baseTypes+"XLANGPart", nil, append(members, sharedMembers(self, "PartProperty")...)...)
}

// sharedMembers are those that a message and a part both have. Only the names of the two for properties differ.
func sharedMembers(self func(machine, values) *partRef, noun string) []csharp.Member {
	return []csharp.Member{
		member("object Get"+noun+"(Type)", func(m machine, a values) csharp.Value {
			r, p := runOf(m), self(m, a)
			wanted := r.propertyOfType(a[1])
			text, isThere := p.message.property(r, p.index, wanted)
			if !isThere {
				return csharp.Value{}
			}
			return m.FromXMLText(text, r.classOf(wanted.Type))
		}),
		procedure("void Set"+noun+"(Type, object)", func(m machine, a values) {
			r, p := runOf(m), self(m, a)
			p.message.open(r).setProperty(r, p.index, r.propertyOfType(a[1]), a[2])
		}),
		// A stand-in is asked with the text of its arguments, and the content of a message is what tells one from another.
		member("string ToString()", func(m machine, a values) csharp.Value {
			p := self(m, a)
			if !p.message.parts[p.index].isSet {
				return csharp.String("")
			}
			return csharp.String(string(p.message.content(runOf(m), p.index).Bytes()))
		}),
	}
}

func (r *run) propertyOfType(value csharp.Value) (p *contextProperty) {
	name := dataOf[*csharp.Type](r.machine, value).FullName()
	if fault := expr.Attempt(func() { p = r.findProperty(r.current.call.service.unit, name) }); fault != nil {
		r.throw(fault)
	}
	return p
}

func (m *draft) partValue(r *run, index int) csharp.Value {
	if index < 0 || index >= len(m.parts) {
		r.throwNew(r.library.wrongParts, "%s has no such part", diag.Value(m.name))
	}
	return csharp.Wrap(r.library.part, &partRef{message: m, index: index})
}

// open returns a message that is about to be changed, and throws if its construct shape is over.
func (m *draft) open(r *run) *draft {
	if !m.isOpen {
		r.throwNew(r.library.invalidOperation, "the message %s can be changed only inside a construct shape that names it", m.name)
	}
	return m
}
