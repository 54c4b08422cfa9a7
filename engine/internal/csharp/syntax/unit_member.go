package syntax

import "strings"

func attributeName(written string) string {
	return strings.TrimSuffix(written[strings.LastIndexByte(written, '.')+1:], "Attribute")
}

// typeMembers reads one declaration in a type. That of fields may declare several.
func (p *parser) typeMembers(heading Heading, typeName string) []*Member {
	m := &Member{Heading: heading}
	first := p.peek(0)
	switch {
	case first.isName(typeName) && p.peek(1).is("("):
		p.next()
		m.Kind = ConstructorMember
		m.Name = &Ident{p.exprFrom(first.span), "new"}
		return p.methodRest(m)
	case p.take("implicit", "explicit"):
		m.Kind = MethodMember
		m.Name = &Ident{p.exprFrom(first.span), first.text}
		p.expect("operator")
		m.Type = p.typeName()
		return p.methodRest(m)
	}
	m.Type = p.typeName()
	m.Name = p.memberName(m)
	m.TypeParams = p.typeParameters()
	switch next := p.peek(0); {
	case next.is("("):
		m.Kind = MethodMember
		return p.methodRest(m)
	case next.is("{", "=>", "["):
		return p.propertyRest(m)
	}
	return p.fieldsRest(m)
}

// memberName reads a name, this, or an operator. The interface before an explicit implementation is dropped, and
// becomes the modifier explicit.
func (p *parser) memberName(m *Member) *Ident {
	first := p.peek(0)
	if p.take("operator") {
		op, size := p.peekOperator()
		p.at += size
		return &Ident{p.exprFrom(first.span), op}
	}
	for {
		if p.take("this") {
			return &Ident{p.exprFrom(first.span), "this"}
		}
		name := p.name()
		afterName := p.at
		p.tryTypeArguments()
		if !p.take(".") {
			p.at = afterName
			return name
		}
		m.Modifiers = append(m.Modifiers, "explicit")
	}
}

func (p *parser) methodRest(m *Member) []*Member {
	m.Params = p.parameters("(", ")")
	if p.take(":") {
		m.Chain = p.next().text
		p.expect("(")
		m.ChainArgs = p.arguments(")")
	}
	p.skipConstraints()
	m.Body = p.accessor(m, m.Type)
	return []*Member{m}
}

// accessor passes a body or a semicolon. A nil result stands for void.
func (p *parser) accessor(m *Member, result Type) *Method {
	if result == nil {
		result = &NamedType{Name: "void"}
	}
	method := &Method{Name: m.Name, Result: result, body: p.bodyTokens()}
	if !method.HasBody() {
		p.expect(";")
	}
	return method
}

func (p *parser) propertyRest(m *Member) []*Member {
	m.Kind = PropertyMember
	if p.peek(0).is("[") {
		m.Params = p.parameters("[", "]")
	}
	if !p.take("{") {
		m.Body = p.accessor(m, m.Type)
		return []*Member{m}
	}
	for !p.take("}") {
		heading := p.heading()
		if p.name().Name == "get" {
			m.Body = p.accessor(m, m.Type)
		} else {
			m.Setter = p.accessor(m, nil)
			m.IsSetterHidden = heading.Modifiers != nil
		}
	}
	if p.take("=") {
		m.Value = p.initialiser()
		p.expect(";")
	}
	return []*Member{m}
}

func (p *parser) fieldsRest(m *Member) (fields []*Member) {
	for {
		if p.take("=") {
			m.Value = p.initialiser()
		}
		fields = append(fields, m)
		if !p.take(",") {
			break
		}
		m = &Member{Heading: m.Heading, Type: m.Type, Name: p.name()}
	}
	p.expect(";")
	return fields
}
