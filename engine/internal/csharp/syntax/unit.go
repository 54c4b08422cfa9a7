package syntax

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
)

// A Namespace is the body of a namespace, or of a file, with its using directives.
type Namespace struct {
	Name    string // in full; empty for a file
	Usings  []string
	Aliases map[string]Type
	Outer   *Namespace
}

// An Attribute is [Name(Args)]. An argument that sets a property is an AssignExpr.
type Attribute struct {
	Name string // without its namespace, and without the ending Attribute
	Args []Expr
}

// Heading is what comes before any declaration.
type Heading struct {
	Attributes []Attribute
	Modifiers  []string
}

// Is reports whether the declaration has one of some modifiers.
func (h *Heading) Is(modifiers ...string) bool {
	return slices.ContainsFunc(h.Modifiers, func(m string) bool { return slices.Contains(modifiers, m) })
}

// A TypeDecl declares a type, or one part of a partial one.
type TypeDecl struct {
	Heading
	Keyword    string // class, struct, interface, enum or delegate
	Name       *Ident
	TypeParams []string
	Bases      []Type
	Namespace  *Namespace
	// Members has a field for each value of an enum, and the method Invoke for a delegate.
	Members []*Member
	Nested  []*TypeDecl
	// Faults are those of members that could not be read, and are left out.
	Faults diag.List
}

// MemberKind tells the members of a type apart.
type MemberKind uint8

// The kinds of member. An event is a field, an indexer the property this, and an operator the method of its sign.
const (
	FieldMember MemberKind = iota
	PropertyMember
	MethodMember
	ConstructorMember
)

// A Member is a member of a type. A constructor's name is new, and a conversion's is implicit or explicit.
type Member struct {
	Heading
	Kind       MemberKind
	Name       *Ident
	Type       Type // nil for a constructor, and for a value of an enum
	TypeParams []string
	Params     []*Param
	// Value is the initial value of a field or an automatic property, or nil.
	Value Expr
	// Body is that of a method, a constructor or a getter, and Setter that of a setter. Either may lack a body.
	Body, Setter *Method
	// IsSetterHidden marks a setter that is not public.
	IsSetterHidden bool
	// Chain is this or base if a constructor first calls another, with ChainArgs.
	Chain     string
	ChainArgs []Expr
}

// ParseUnit reads the types of a .cs file, and goes on after any member that is faulty. Bodies are parsed later.
func ParseUnit(text string, base int) []*TypeDecl {
	p := parser{tokens: tokenizeUnit(text, base)}
	return p.namespaceBody(&Namespace{})
}

func (p *parser) namespaceBody(space *Namespace) (types []*TypeDecl) {
	_ = p.declarations(func() { // a type that cannot be read is as good as missing
		defer p.restoreDepth(p.depth)
		p.descend()
		switch {
		case p.take("using"):
			p.usingDirective(space)
		case p.take("namespace"):
			inner := &Namespace{Name: Join(space.Name, p.dottedName()), Outer: space}
			if !p.take(";") {
				p.expect("{")
			}
			types = append(types, p.namespaceBody(inner)...)
		default:
			heading := p.heading()
			types = append(types, p.typeDeclaration(heading, space))
		}
	})
	return types
}

// Join puts a name in a namespace, which may be empty.
func Join(namespace, name string) string {
	if namespace == "" {
		return name
	}
	return namespace + "." + name
}

// declarations reads up to a closing brace or the end, and returns the faults of those that it had to pass over.
func (p *parser) declarations(readOne func()) (faults diag.List) {
	for !p.take("}") && p.peek(0).kind != endToken {
		start, depth := p.at, p.depth
		if p.take(";") {
			continue
		}
		if fault := Attempt(readOne); fault != nil {
			faults = append(faults, fault)
			p.at = start
			p.depth = depth
			p.skipMember()
		}
	}
	return faults
}

func (p *parser) dottedName() string {
	named, ok := p.typeName().(*NamedType)
	if !ok {
		panic(p.unexpected("a name"))
	}
	return named.Name
}

func (p *parser) usingDirective(space *Namespace) {
	p.take("static")
	if p.peek(1).is("=") {
		alias := p.name().Name
		p.expect("=")
		if space.Aliases == nil {
			space.Aliases = map[string]Type{}
		}
		space.Aliases[alias] = p.typeName()
	} else {
		space.Usings = append(space.Usings, p.dottedName())
	}
	p.expect(";")
}

func (p *parser) heading() (h Heading) {
	h.Attributes = p.attributes()
	for {
		t := p.peek(0)
		isContextual := (t.isName("partial") || t.isName("async")) && !p.peek(1).is("=", ";", "(")
		if !isContextual && !t.is("public", "private", "protected", "internal", "static", "readonly", "volatile", "virtual", "override",
			"sealed", "new", "abstract", "extern", "unsafe", "const", "event") {
			return h
		}
		h.Modifiers = append(h.Modifiers, p.next().text)
	}
}

func (p *parser) attributes() (list []Attribute) {
	for p.take("[") {
		if p.peek(1).is(":") { // a target, such as return
			p.at += 2
		}
		for !p.take("]") {
			attribute := Attribute{Name: attributeName(p.dottedName())}
			if p.take("(") {
				attribute.Args = p.arguments(")")
			}
			list = append(list, attribute)
			p.take(",")
		}
	}
	return list
}

func (p *parser) typeDeclaration(heading Heading, space *Namespace) *TypeDecl {
	defer p.restoreDepth(p.depth)
	p.descend()
	d := &TypeDecl{Heading: heading, Keyword: p.peek(0).text, Namespace: space}
	if p.take("delegate") {
		invoke := p.typeMembers(Heading{}, "")[0]
		d.Name = invoke.Name
		d.TypeParams = invoke.TypeParams
		d.Members = []*Member{invoke}
		return d
	}
	if !p.take("class", "struct", "interface", "enum") {
		panic(p.unexpected("a type"))
	}
	d.Name = p.name()
	d.TypeParams = p.typeParameters()
	for more := p.take(":"); more; more = p.take(",") {
		d.Bases = append(d.Bases, p.typeName())
	}
	p.skipConstraints()
	p.expect("{")
	if d.Keyword == "enum" {
		d.Members = p.enumValues()
		return d
	}
	d.Faults = p.declarations(func() {
		heading := p.heading()
		if p.peek(0).is("class", "struct", "interface", "enum", "delegate") {
			d.Nested = append(d.Nested, p.typeDeclaration(heading, space))
		} else {
			d.Members = append(d.Members, p.typeMembers(heading, d.Name.Name)...)
		}
	})
	return d
}

func (p *parser) typeParameters() (names []string) {
	for more := p.take("<"); more; more = p.take(",") {
		p.take("in", "out")
		names = append(names, p.name().Name)
	}
	if names != nil {
		p.expect(">")
	}
	return names
}

// skipConstraints passes where clauses. A generic is checked when it is applied, so they are not needed.
func (p *parser) skipConstraints() {
	if !p.peek(0).isName("where") {
		return
	}
	for !p.peek(0).is("{", "=>", ";") && p.peek(0).kind != endToken {
		p.next()
	}
}

func (p *parser) enumValues() (values []*Member) {
	for !p.take("}") {
		value := &Member{Heading: Heading{Attributes: p.attributes()}}
		value.Name = p.name()
		if p.take("=") {
			value.Value = p.expression()
		}
		values = append(values, value)
		p.take(",")
	}
	return values
}
