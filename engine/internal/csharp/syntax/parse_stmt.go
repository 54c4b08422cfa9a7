package syntax

import "slices"

func (p *parser) body(isVoid bool) Stmt {
	first := p.peek(0)
	if !p.take("=>") {
		return p.block()
	}
	x := p.expression()
	if thrown, ok := x.(*ThrowExpr); ok {
		return &ThrowStmt{p.stmtFrom(first.span), thrown.X}
	}
	if isVoid {
		return &ExprStmt{p.stmtFrom(first.span), x}
	}
	return &ReturnStmt{p.stmtFrom(first.span), x}
}

func (p *parser) block() *BlockStmt {
	first := p.peek(0)
	p.expect("{")
	var list []Stmt
	for !p.take("}") {
		if p.peek(0).kind == endToken {
			panic(p.unexpected("}"))
		}
		list = append(list, p.statement())
	}
	return &BlockStmt{p.stmtFrom(first.span), list}
}

// startsDeclaration looks ahead for a type and then a name, which no expression has.
func (p *parser) startsDeclaration() bool {
	start := p.at
	found := p.take("const") || p.tryType() != nil && p.peek(0).kind == nameToken && p.peek(1).is("=", ";", ",", ")")
	p.at = start
	return found
}

func (p *parser) declaration() *DeclStmt {
	first := p.peek(0)
	isConst := p.take("const")
	t := p.typeName()
	var vars []*Declarator
	for more := true; more; more = p.take(",") {
		name := p.name()
		var value Expr
		if p.take("=") {
			value = p.initialiser()
		}
		vars = append(vars, &Declarator{p.from(name.Span()), name.Name, value})
	}
	return &DeclStmt{p.stmtFrom(first.span), isConst, t, vars}
}

// simpleStatement reads a declaration, or expressions with commas between them, and then the closing mark.
func (p *parser) simpleStatement(closer string) Stmt {
	first := p.peek(0)
	var list []Stmt
	for more := !first.is(closer); more; more = p.take(",") {
		if p.startsDeclaration() {
			list = append(list, p.declaration())
			continue
		}
		x := p.expression()
		list = append(list, &ExprStmt{p.stmtFrom(first.span), x})
	}
	p.expect(closer)
	if len(list) == 1 {
		return list[0]
	}
	return &BlockStmt{p.stmtFrom(first.span), list}
}

func (p *parser) statement() Stmt {
	defer p.restoreDepth(p.depth)
	p.descend()
	switch t := p.peek(0); {
	case t.is("{"):
		return p.block()
	case t.is("if"):
		return p.ifStatement()
	case t.is("while", "do", "for"):
		return p.loop()
	case t.is("foreach"):
		return p.forEach()
	case p.take("switch"):
		x := p.parenthesised()
		body := p.block().List
		return &SwitchStmt{p.stmtFrom(t.span), x, body}
	case t.is("case"), (t.is("default") || t.kind == nameToken) && p.peek(1).is(":"):
		label := p.label()
		p.expect(":")
		return label
	case t.is("break", "continue", "return", "throw", "goto"):
		return p.jump()
	case t.is("try"):
		return p.try()
	case t.is("checked", "unchecked") && p.peek(1).is("{"):
		p.next()
		body := p.block()
		return &CheckedStmt{p.stmtFrom(t.span), t.is("checked"), body}
	case t.is("using"):
		return p.using()
	case p.take("lock"): // a script has one thread
		p.expect("(")
		resource := p.simpleStatement(")")
		body := p.statement()
		return &BlockStmt{p.stmtFrom(t.span), []Stmt{resource, body}}
	case t.isName("yield") && p.peek(1).is("return", "break"):
		p.at += 2
		result := p.expressionBefore(";")
		return &YieldStmt{p.stmtFrom(t.span), result}
	}
	return p.simpleStatement(";")
}

// using rewrites using (resource) body as the resource's declaration, and a try whose finally disposes of it.
func (p *parser) using() Stmt {
	first := p.next()
	p.expect("(")
	var resource *DeclStmt
	if p.startsDeclaration() {
		resource = p.declaration()
	} else {
		x := p.expression()
		unnamed := &Declarator{extent(x.Span()), "?using", x}
		resource = &DeclStmt{p.stmtFrom(first.span), false, &NamedType{Name: "var"}, []*Declarator{unnamed}}
	}
	p.expect(")")
	body := p.statement()
	here := p.stmtFrom(first.span)
	finally := &BlockStmt{stmtNode: here}
	for _, v := range slices.Backward(resource.Vars) {
		finally.List = append(finally.List, &ExprStmt{here, &Dispose{at(v), NameAt(v, v.Name)}})
	}
	return &BlockStmt{here, []Stmt{resource, &TryStmt{stmtNode: here, Body: &BlockStmt{here, []Stmt{body}}, Finally: finally}}}
}

func (p *parser) ifStatement() Stmt {
	first := p.peek(0)
	s := new(IfStmt)
	for p.take("if") {
		cond := p.parenthesised()
		s.Branches = append(s.Branches, Branch{cond, p.statement()})
		if !p.take("else") {
			break
		}
		if !p.peek(0).is("if") {
			s.Else = p.statement()
			break
		}
	}
	s.stmtNode = p.stmtFrom(first.span)
	return s
}

// label reads what comes before a label's colon, or after goto.
func (p *parser) label() Stmt {
	first := p.peek(0)
	switch {
	case p.take("case"):
		value := p.expression()
		return &CaseLabel{p.stmtFrom(first.span), value}
	case p.take("default"):
		return &CaseLabel{p.stmtFrom(first.span), nil}
	}
	name := p.name().Name
	return &Label{p.stmtFrom(first.span), name}
}

// expressionBefore reads an expression, if there is one, and then the closing mark.
func (p *parser) expressionBefore(closer string) (x Expr) {
	if !p.peek(0).is(closer) {
		x = p.expression()
	}
	p.expect(closer)
	return x
}

func (p *parser) jump() Stmt {
	keyword := p.next()
	switch keyword.text {
	case "return":
		result := p.expressionBefore(";")
		return &ReturnStmt{p.stmtFrom(keyword.span), result}
	case "throw":
		x := p.expressionBefore(";")
		return &ThrowStmt{p.stmtFrom(keyword.span), x}
	case "goto":
		target := p.label()
		p.expect(";")
		return &GotoStmt{p.stmtFrom(keyword.span), target}
	case "break":
		p.expect(";")
		return &BreakStmt{p.stmtFrom(keyword.span)}
	}
	p.expect(";")
	return &ContinueStmt{p.stmtFrom(keyword.span)}
}

func (p *parser) loop() Stmt {
	keyword := p.next()
	s := new(LoopStmt)
	switch keyword.text {
	case "while":
		s.Cond = p.parenthesised()
		s.Body = p.statement()
	case "do":
		s.TestsLast = true
		s.Body = p.statement()
		p.expect("while")
		s.Cond = p.parenthesised()
		p.expect(";")
	case "for":
		p.expect("(")
		s.Init = p.simpleStatement(";")
		s.Cond = p.expressionBefore(";")
		s.Post = p.simpleStatement(")")
		s.Body = p.statement()
	}
	s.stmtNode = p.stmtFrom(keyword.span)
	return s
}

func (p *parser) forEach() Stmt {
	keyword := p.next()
	s := new(ForEachStmt)
	p.expect("(")
	s.Type = p.typeName()
	s.Name = p.name().Name
	p.expect("in")
	s.Collection = p.expression()
	p.expect(")")
	s.Body = p.statement()
	s.stmtNode = p.stmtFrom(keyword.span)
	return s
}

func (p *parser) try() Stmt {
	keyword := p.next()
	s := &TryStmt{Body: p.block()}
	for p.peek(0).is("catch") {
		s.Catches = append(s.Catches, p.catch())
	}
	if p.take("finally") {
		s.Finally = p.block()
	} else if s.Catches == nil {
		panic(p.unexpected("catch or finally"))
	}
	s.stmtNode = p.stmtFrom(keyword.span)
	return s
}

func (p *parser) catch() *Catch {
	keyword := p.next()
	clause := new(Catch)
	if p.take("(") {
		clause.Type = p.typeName()
		if !p.peek(0).is(")") {
			clause.Name = p.name().Name
		}
		p.expect(")")
	}
	if p.peek(0).isName("when") {
		p.next()
		clause.Filter = p.parenthesised()
	}
	clause.Body = p.block()
	clause.extent = p.from(keyword.span)
	return clause
}
