package csharp

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
)

// What XmlSerializer needs to know of a type is read from its attributes when the type is completed.

// xmlHint is an attribute such as XmlElement, XmlRoot or XmlArrayItem. The zero value stands for none.
type xmlHint struct {
	isGiven         bool
	name, dataType  string
	space           *string // nil for that of what is around it
	t               *typ
	isNullable      *bool
	isFormQualified bool
}

// xmlHints are those of a type.
type xmlHints struct {
	root, own xmlHint
	included  []*typ
	// enumNames holds what XmlEnum calls a value, by the value's name.
	enumNames map[string]string
	// fault, if set, says why the type cannot be serialised.
	fault *diag.Diagnostic
}

// dataMember is a public field or property.
type dataMember struct {
	name     string
	owner, t *typ
	get, set *Method // set may be nil
	isField  bool

	isIgnored       bool
	attribute, text xmlHint
	array           xmlHint
	elements, items []xmlHint
	defaultText     *string
	defaultValue    *value
}

func attributeNamed(list []syntax.Attribute, name string) *syntax.Attribute {
	if i := slices.IndexFunc(list, func(a syntax.Attribute) bool { return a.Name == name }); i >= 0 {
		return &list[i]
	}
	return nil
}

// constantArgument returns the boxed value of an attribute's argument.
func (c *compiler) constantArgument(x syntax.Expr) value {
	o := c.expression(x)
	if !o.constant {
		panic(syntax.Unsupported(x.Span(), "this argument of an attribute"))
	}
	return o.value.boxed(o.t)
}

func (c *compiler) xmlHint(attribute syntax.Attribute) xmlHint {
	hint := xmlHint{isGiven: true}
	for _, arg := range attribute.Args {
		property := ""
		if named, ok := arg.(*syntax.AssignExpr); ok {
			property, arg = Path(named.Target), named.Value
		}
		if property == "Form" {
			hint.isFormQualified = lastName(Path(arg)) == "Qualified"
			if lastName(Path(arg)) == "Unqualified" {
				hint.space = new("")
			}
			continue
		}
		switch v := c.constantArgument(arg); {
		case v.typ() == tType:
			hint.t = v.Data().(*typ)
		case property == "" || strings.HasSuffix(property, "Name"):
			hint.name = v.string()
		case property == "Namespace":
			hint.space = new(v.string())
		case property == "DataType":
			hint.dataType = v.string()
		case property == "IsNullable":
			hint.isNullable = new(v.bool())
		}
	}
	return hint
}

func (c *compiler) xmlHintsOfType(t *typ) (hints xmlHints) {
	hints.enumNames = map[string]string{}
	for _, part := range t.declared.parts {
		c.within(context{owner: t, namespace: part.Namespace}, newInitialiser(), func() {
			hints.fault = c.firstFault(func() { c.readTypeHints(&hints, t, part) })
		})
	}
	return hints
}

func (c *compiler) readTypeHints(hints *xmlHints, t *typ, part *syntax.TypeDecl) {
	for _, attribute := range part.Attributes {
		switch attribute.Name {
		case "XmlRoot":
			hints.root = c.xmlHint(attribute)
		case "XmlType":
			hints.own = c.xmlHint(attribute)
		case "XmlInclude":
			hints.included = append(hints.included, c.xmlHint(attribute).t)
		}
	}
	for _, m := range part.Members {
		if attribute := attributeNamed(m.Attributes, "XmlEnum"); attribute != nil {
			hints.enumNames[m.Name.Name] = c.xmlHint(*attribute).name
		}
	}
	if slices.ContainsFunc(t.declared.interfaces, func(i *typ) bool { return i.name == "IXmlSerializable" }) {
		panic(syntax.Unsupported(part.Name.Span(), "serialising "+t.name+", which is an IXmlSerializable,"))
	}
}

// noteDataMember adds a public field or property to a type's data.
func (c *compiler) noteDataMember(d *declared, source *memberSource) {
	all := c.callablesOf(source)
	if source.Kind > syntax.PropertyMember || !source.Is("public") || source.Is("override", "event") || all == nil || !all[0].property || all[0].isSetter() {
		return
	}
	m := &dataMember{name: source.Name.Name, owner: source.owner, t: all[0].result, get: c.request(all[0]), isField: source.Kind == syntax.FieldMember}
	if len(all) > 1 && !source.IsSetterHidden && !source.Is("readonly") && (m.isField || source.Setter != nil) {
		m.set = c.request(all[1])
	}
	c.complete(m.t)
	c.complete(source.owner)
	c.within(source.context, newInitialiser(), func() {
		if fault := c.firstFault(func() { c.readMemberHints(m, source) }); fault != nil {
			d.xml.fault = fault
		}
	})

	// The fields of each class come before its properties.
	at := len(d.data)
	for m.isField && at > 0 && d.data[at-1].owner == m.owner && !d.data[at-1].isField {
		at--
	}
	d.data = slices.Insert(d.data, at, m)
}

func (c *compiler) readMemberHints(m *dataMember, source *memberSource) {
	for _, attribute := range source.Attributes {
		switch attribute.Name {
		case "XmlIgnore":
			m.isIgnored = true
		case "XmlAttribute", "Xml": // the second is what is left of the first without its ending
			m.attribute = c.xmlHint(attribute)
		case "XmlText":
			m.text = c.xmlHint(attribute)
		case "XmlArray":
			m.array = c.xmlHint(attribute)
		case "XmlElement":
			m.elements = append(m.elements, c.xmlHint(attribute))
		case "XmlArrayItem":
			m.items = append(m.items, c.xmlHint(attribute))
		case "DefaultValue":
			if len(attribute.Args) == 1 {
				m.defaultValue = new(c.constantArgument(attribute.Args[0]))
			} else {
				m.defaultText = new(c.xmlHint(attribute).name)
			}
		case "XmlAnyElement", "XmlAnyAttribute", "XmlChoiceIdentifier", "XmlNamespaceDeclarations":
			panic(syntax.Unsupported(source.Name.Span(), "serialising a member with "+attribute.Name))
		}
	}
}
