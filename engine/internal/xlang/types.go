package xlang

import (
	"regexp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/catalogue"
	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xlang/syntax"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// messageType is the type of a message variable. Its body is its first part.
type messageType struct {
	parts                []declaredPart
	isMultiPart, isEmpty bool
	// lack says why no message of the type can be received, made or sent.
	lack *diag.Diagnostic
}

type declaredPart struct {
	name string
	*partType
}

// partType is a schema, XmlDocument or another .NET type.
type partType struct {
	// class is the .NET type of a part that is not held as XML. It is nil for a schema and for XmlDocument.
	class *csharp.Type
	// sample makes an object of the class, from which its root element can be learnt.
	sample *csharp.Piece
	// schemaName is the .NET name of its schema, and messageType that of its root. They are empty if it has none.
	schemaName, messageType string
	// distinguished are its fields by their paths with dots, and promoted by their properties.
	distinguished map[string]*field
	promoted      map[xmldoc.ID]*field
	lack          *diag.Diagnostic
}

// field is a node of a body that has a name in expressions.
type field struct {
	schema.Promotion
	path *xpath.Expr
}

func (m *messageType) body() *partType { return m.parts[0].partType }

func (m *messageType) require() {
	if m.lack != nil {
		panic(m.lack)
	}
}

func (c *compiler) messageType(from *unit, name string) *messageType {
	t := &messageType{}
	declared, home := findType(from, name,
		func(u *unit) []*syntax.MessageType { return u.MessageTypes }, func(t *syntax.MessageType) syntax.Name { return t.Name })
	if declared == nil {
		t.parts = []declaredPart{{partType: c.partType(from, name)}}
	} else {
		t.isMultiPart = true
		for _, p := range declared.Parts {
			part := declaredPart{name: p.Name.Text, partType: c.partType(home, p.Type.Text)}
			if p.IsBody {
				t.parts = slices.Insert(t.parts, 0, part)
			} else {
				t.parts = append(t.parts, part)
			}
		}
	}
	if len(t.parts) == 0 {
		// A web method without parameters has a message without parts, which travels here with an empty body.
		t.parts = []declaredPart{{partType: c.partType(from, xmlDocument)}}
		t.isEmpty = true
	}
	for _, part := range t.parts {
		if t.lack == nil {
			t.lack = part.lack
		}
	}
	return t
}

const xmlDocument = "System.Xml.XmlDocument"

func (c *compiler) partType(from *unit, name string) *partType {
	key := from.Name.Text + " " + name
	t := c.partTypes[key]
	if t == nil {
		t = c.findPartType(from, name)
		c.partTypes[key] = t
	}
	if t.schemaName != "" {
		c.service.report.Schemas = addNew(c.service.report.Schemas, t.schemaName)
	}
	return t
}

func (p *Program) findPartType(from *unit, name string) *partType {
	if name == xmlDocument || name == baseTypes+"Any" {
		return &partType{}
	}
	inModule := p.code.NewScope(nil).In(from.Name.Text)
	class := inModule.Type(name)
	if strings.HasPrefix(name, "System.") && !class.IsOutside() {
		return &partType{class: class}
	}
	fullName, root, err := resolve(from, name, p.catalogue.Root)
	switch {
	case err == nil:
		return schemaPart(fullName, root)
	case name == esbFaultMessage:
		return esbFaultPart()
	case class.IsDeclared():
		return &partType{class: class, sample: inModule.Expression(csharp.Source{Text: "new " + name + "()"}, nil)}
	case isRawString(class) && class.IsOutside():
		return &partType{class: p.library.defineRawString(p.code, name)}
	case isRawString(class):
		return &partType{class: class}
	}
	// A schema that is there and does not load has more to say than the meanings that name nothing.
	for _, meaning := range from.meanings(name) {
		if _, _, absence := p.catalogue.LocateSchema(meaning); absence == nil {
			_, err = p.catalogue.Root(meaning)
			break
		}
	}
	return &partType{schemaName: name, lack: diag.From(err)[0]}
}

var localName = regexp.MustCompile(`local-name\(\)\s*=\s*['"]([^'"]*)['"]`)

func schemaPart(name string, root *schema.Element) *partType {
	t := &partType{schemaName: name, messageType: root.Name.MessageType()}
	for _, promotion := range root.Promotions {
		t.add(promotion)
	}
	return t
}

// add takes in a promoted or a distinguished field. The schema's loader has refused any path that does not compile.
func (t *partType) add(promotion schema.Promotion) {
	path, err := xpath.Compile(promotion.XPath, xpath.Env{})
	if err != nil || !path.IsNodeSet() {
		return
	}
	if t.promoted == nil {
		t.promoted = map[xmldoc.ID]*field{}
		t.distinguished = map[string]*field{}
	}
	f := &field{Promotion: promotion, path: path}
	if !promotion.Distinguished {
		t.promoted[xmldoc.IDOf(promotion.Space, promotion.Name)] = f
		return
	}
	// An expression names the steps below the root, with what no identifier may hold replaced.
	var steps []string
	for _, match := range localName.FindAllStringSubmatch(promotion.XPath, -1) {
		steps = append(steps, strings.NewReplacer("-", "_", ".", "_").Replace(match[1]))
	}
	t.distinguished[strings.Join(steps[min(1, len(steps)):], ".")] = f
}

// messageTypeOf returns the BTS.MessageType that messages of a type have, or "" if any will do.
func (r *run) messageTypeOf(of *messageType) string {
	body := of.body()
	if body.sample == nil || isRawString(body.class) {
		return body.messageType
	}
	name, isKnown := r.classTypes[body]
	if !isKnown {
		// This may be asked while the run's own machine is busy. A class that cannot be written matches any type.
		machine := r.code.NewMachine(constantEnv())
		if sample, err := machine.Run(body.sample, nil); err == nil {
			_ = machine.Do(func() { name = rootOf(machine.Serialize(sample)).Name().MessageType() })
		}
		r.classTypes[body] = name
	}
	return name
}

func rootOf(node xmldoc.Node) xmldoc.Node {
	if node.Kind() == xmldoc.Document {
		return node.FirstElement()
	}
	return node
}

// contextProperty is a property as expressions know it.
type contextProperty struct {
	catalogue.Property
	name string
}

func (c *compiler) property(name string) *contextProperty {
	return c.findProperty(c.service.unit, name)
}

func (p *Program) findProperty(from *unit, name string) *contextProperty {
	if own := property.OfBizTalk(name); own != nil {
		return &contextProperty{Property: catalogue.Property{Definition: own, IsContextOnly: true}, name: name}
	}
	_, found, err := resolve(from, name, p.catalogue.Property)
	if err == nil {
		return &contextProperty{Property: *found, name: name}
	}
	if own := builtInProperty(name); own != nil {
		return &contextProperty{Property: *own, name: name}
	}
	panic(diag.From(err)[0])
}

// classNames has the .NET type of each XSD type that is not read as a string.
var classNames = map[string]string{
	"boolean": "bool", "float": "float", "double": "double", "decimal": "decimal",
	"byte": "sbyte", "short": "short", "int": "int", "long": "long",
	"unsignedByte": "byte", "unsignedShort": "ushort", "unsignedInt": "uint", "unsignedLong": "ulong",
	"integer": "decimal", "positiveInteger": "decimal", "negativeInteger": "decimal", "nonPositiveInteger": "decimal", "nonNegativeInteger": "decimal",
	"dateTime": "System.DateTime", "date": "System.DateTime", "time": "System.DateTime", "duration": "System.TimeSpan",
}

func (p *Program) classOf(builtin string) *csharp.Type {
	if name := classNames[builtin]; name != "" {
		return p.library.simple[name]
	}
	return p.library.text
}
