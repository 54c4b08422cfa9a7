package syntax

// tryLambda reads a lambda expression or an anonymous method, or returns nil and reads nothing.
func (p *parser) tryLambda() Expr {
	first := p.peek(0)
	lambda := new(Lambda)
	switch {
	case first.kind == nameToken && p.peek(1).is("=>"):
		lambda.Params = []*Param{{Name: p.name()}}
		p.next()
	case first.is("(") && p.startsLambda():
		lambda.Params = p.lambdaParameters()
		p.next()
	case first.is("delegate") && p.peek(1).is("("):
		p.next()
		lambda.Params = p.lambdaParameters()
	default:
		return nil
	}
	if p.peek(0).is("{") {
		lambda.Block = p.block()
	} else {
		lambda.Result = p.expression()
	}
	lambda.exprNode = p.exprFrom(first.span)
	return lambda
}

// startsLambda looks for => after the parenthesis that opens here. A list of parameters holds no other parenthesis.
func (p *parser) startsLambda() bool {
	ahead := 1
	for !p.peek(ahead).is("(", ")") && p.peek(ahead).kind != endToken {
		ahead++
	}
	return p.peek(ahead).is(")") && p.peek(ahead+1).is("=>")
}

func (p *parser) lambdaParameters() (params []*Param) {
	p.expect("(")
	for !p.take(")") {
		param := new(Param)
		if !p.peek(1).is(",", ")") {
			param.Type = p.typeName()
		}
		param.Name = p.name()
		params = append(params, param)
		p.take(",")
	}
	return params
}

// query reads from … where … orderby … select, or group … by, as the calls of LINQ that it stands for.
func (p *parser) query() Expr {
	first := p.next()
	var cast Type
	if !p.peek(1).is("in") {
		cast = p.typeName()
	}
	item := p.name()
	p.expect("in")
	source := p.expression()
	call := func(method string, bodies ...Expr) {
		p.descend()
		here := p.exprFrom(first.span)
		var args []Expr
		for _, body := range bodies {
			args = append(args, &Lambda{exprNode: here, Params: []*Param{{Name: item}}, Result: body})
		}
		source = &CallExpr{exprNode: here, Fn: &DotExpr{here, source, method}, Args: args}
	}
	if cast != nil {
		call("Cast")
		source.(*CallExpr).TypeArgs = []Type{cast}
	}
	for {
		switch clause := p.next(); {
		case clause.isName("where"):
			call("Where", p.expression())
		case clause.isName("orderby"):
			for method, more := "OrderBy", true; more; method, more = "ThenBy", p.take(",") {
				key := p.expression()
				if p.takeName("descending") {
					method += "Descending"
				}
				p.takeName("ascending")
				call(method, key)
			}
		case clause.isName("select"):
			call("Select", p.expression())
			return source
		case clause.isName("group"):
			element := p.expression()
			p.takeName("by")
			call("GroupBy", p.expression(), element)
			return source
		default:
			panic(Unsupported(clause.span, "the query clause "+clause.text))
		}
	}
}

func (p *parser) takeName(name string) bool {
	if !p.peek(0).isName(name) {
		return false
	}
	p.at++
	return true
}
