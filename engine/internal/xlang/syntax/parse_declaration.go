package syntax

func (p *parser) module() *Module {
	p.attributes()
	p.expect("module")
	module := &Module{Name: p.name()}
	p.inBraces(func() { p.moduleMember(module) })
	return module
}

func (p *parser) moduleMember(module *Module) {
	attributes := p.attributes()
	if p.at("public", "internal", "private") {
		p.advance()
	}
	declared := func() Declared { return Declared{Attributes: attributes, Name: p.identifier()} }
	switch {
	case p.take("messagetype"):
		t := &MessageType{Declared: declared()}
		p.inBraces(func() { t.Parts = append(t.Parts, p.part()) })
		module.MessageTypes = append(module.MessageTypes, t)
	case p.take("porttype"):
		t := &PortType{Declared: declared()}
		p.inBraces(func() { t.Operations = append(t.Operations, p.operation()) })
		module.PortTypes = append(module.PortTypes, t)
	case p.take("correlationtype"):
		t := &CorrelationType{Declared: declared()}
		t.Properties = listOf(p, "{", "}", p.name)
		module.CorrelationTypes = append(module.CorrelationTypes, t)
	case p.take("servicelinktype"):
		t := &ServiceLinkType{Declared: declared()}
		p.inBraces(func() { t.Roles = append(t.Roles, p.role()) })
		module.ServiceLinkTypes = append(module.ServiceLinkTypes, t)
	case p.at("service"):
		module.Services = append(module.Services, p.service(attributes))
	default:
		p.fail("a service or a type")
	}
}

func (p *parser) part() (part Part) {
	part.Attributes = p.attributes()
	part.IsBody = p.take("body")
	part.Type = p.typeName()
	part.Name = p.identifier()
	return part
}

func (p *parser) operation() (operation Operation) {
	operation.Attributes = p.attributes()
	if !p.at("oneway", "requestresponse") {
		p.fail("an operation")
	}
	p.advance()
	operation.Name = p.identifier()
	listOf(p, "{", "}", func() Name {
		name := p.name()
		switch {
		case p.take("="):
			operation.Faults = append(operation.Faults, Fault{Name: name, Type: p.name()})
		case operation.Request.Text == "":
			operation.Request = name
		default:
			operation.Response = name
		}
		return name
	})
	return operation
}

func (p *parser) role() (role Role) {
	p.attributes()
	role.Name = p.identifier()
	role.PortTypes = listOf(p, "{", "}", p.name)
	return role
}

func (p *parser) service(attributes Attributes) *Service {
	scope := &Scope{Shape: Shape{Attributes: attributes, Span: p.next().Span}}
	p.expect("service")
	p.scopeKind(scope)
	scope.Name = p.identifier()
	service := &Service{Declared: Declared{Attributes: attributes, Name: scope.Name}, Scope: scope}
	service.Parameters = p.scopeContent(scope)
	return service
}

// typeName reads the name of a type, which may be generic or an array.
func (p *parser) typeName() Name {
	name := p.name()
	if p.at("<") {
		listOf(p, "<", ">", p.nestedTypeName)
	}
	for p.take("[") {
		p.expect("]")
	}
	name.Text += p.text[name.Span.End:p.read]
	name.Span.End = p.read
	return name
}

func (p *parser) nestedTypeName() Name {
	defer p.descend()()
	return p.typeName()
}

func (p *parser) passing() Passing {
	switch {
	case p.take("ref"):
		return Ref
	case p.take("out"):
		return Out
	}
	return ByValue
}

var variableKinds = map[string]VariableKind{"message": Message, "port": Port, "correlation": Correlation, "servicelink": ServiceLink}

// variable reads a declaration or a parameter, whose attributes have been read.
func (p *parser) variable(attributes Attributes) *Variable {
	v := &Variable{Passing: p.passing()}
	v.Attributes = attributes
	v.Kind = variableKinds[p.next().Text]
	if v.Kind != Object && !p.atEnd() {
		p.advance()
	}
	if v.Kind == Port || v.Kind == ServiceLink {
		v.Implements = p.take("implements")
		if !v.Implements {
			p.expect("uses")
		}
		v.IsDynamic = p.take("dynamic")
	}
	v.Type = p.typeName()
	v.Name = p.identifier()
	if p.take("=") {
		v.Initial = p.code(";")
	}
	return v
}

func (p *parser) scopeKind(scope *Scope) {
	for {
		switch {
		case p.take("synchronized"):
			scope.IsSynchronized = true
		case p.take("longrunning"):
			scope.Transaction = LongRunning
		case p.take("atomic"):
			scope.Transaction = Atomic
		default:
			p.take("transaction")
			return
		}
	}
}

// scopeContent reads what follows the name of a scope or a service. It returns the parameters, which a service's body lists.
func (p *parser) scopeContent(scope *Scope) (parameters []*Variable) {
	if p.take("timeout") {
		scope.Timeout = p.code("{")
	}
	readParameters := func() []*Variable {
		if !p.at("(") {
			return nil
		}
		return listOf(p, "(", ")", func() *Variable { return p.variable(p.attributes()) })
	}
	p.inBraces(func() {
		shape := p.shape()
		switch {
		case p.take("body"):
			parameters = readParameters()
			scope.Body = p.block()
		case p.take("exceptions"):
			p.inBraces(func() { scope.Handlers = append(scope.Handlers, p.handler()) })
		case p.take("compensation"):
			readParameters()
			scope.Compensation = &Branch{Shape: shape, Body: p.block()}
		default:
			scope.Variables = append(scope.Variables, p.variable(shape.Attributes))
		}
	})
	return parameters
}

func (p *parser) handler() Handler {
	handler := Handler{Shape: p.shape()}
	p.expect("catch")
	if p.take("(") {
		handler.Type = p.name()
		if !p.at(")") {
			handler.Variable = p.identifier()
		}
		p.expect(")")
	}
	handler.Body = p.block()
	return handler
}
