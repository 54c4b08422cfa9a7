package syntax

import (
	"slices"
	"strings"
)

// precedence lists the binary operators from the loosest to the tightest.
var precedence = [...][]string{
	{"??"}, {"||"}, {"&&"}, {"|"}, {"^"}, {"&"}, {"==", "!="}, {"<", ">", "<=", ">=", "is", "as", "exists"}, {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"},
}

// peekOperator returns the operator that comes next, and how many tokens spell it. The scanner leaves >> and >>=
// in two, since List<List<int>> ends the same way.
func (p *parser) peekOperator() (op string, size int) {
	t, after := p.peek(0), p.peek(1)
	if p.isEmbedded && t.isName("exists") {
		return t.text, 1
	}
	if t.kind != markToken {
		return "", 0
	}
	if t.text == ">" && after.is(">", ">=") && after.span.Start == t.span.End {
		return ">" + after.text, 2
	}
	return t.text, 1
}

func (p *parser) expression() Expr {
	defer p.restoreDepth(p.depth)
	p.descend()
	if lambda := p.tryLambda(); lambda != nil {
		return lambda
	}
	left := p.binary(0)
	switch op, size := p.peekOperator(); op {
	case "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=":
		p.at += size
		value := p.expression()
		return &AssignExpr{p.exprFrom(left.Span()), left, strings.TrimSuffix(op, "="), value}
	case "?":
		p.at += size
		ifTrue := p.expression()
		p.expect(":")
		ifFalse := p.expression()
		return &CondExpr{p.exprFrom(left.Span()), left, ifTrue, ifFalse}
	}
	return left
}

// binary reads operators by precedence climbing: it takes those of the given level or tighter, and reads each right
// operand one level tighter than its operator, so that they group to the left.
func (p *parser) binary(loosest int) Expr {
	defer p.restoreDepth(p.depth)
	left := p.unary()
	for {
		op, size := p.peekOperator()
		level := slices.IndexFunc(precedence[:], func(ops []string) bool { return slices.Contains(ops, op) })
		if level < loosest {
			return left
		}
		p.at += size
		p.descend()
		if op == "is" && p.peek(0).is("null") {
			null := p.literal(Null)
			left = &BinaryExpr{p.exprFrom(left.Span()), left, "==", null}
			continue
		}
		if op == "is" || op == "as" {
			t := p.testedType()
			name := ""
			if op == "is" && p.peek(0).kind == nameToken && p.peek(1).kind == markToken && !p.peek(1).isTypeKeyword() {
				name = p.next().text
			}
			left = &TypeTest{p.exprFrom(left.Span()), left, op, t, name}
			continue
		}
		if op != "??" { // which groups to the right
			level++
		}
		right := p.binary(level)
		left = &BinaryExpr{p.exprFrom(left.Span()), left, op, right}
	}
}

// testedType reads the type after is or as. In x is int ? a : b, the question mark is not part of it.
func (p *parser) testedType() Type {
	t := p.typeName()
	if nullable, ok := t.(*NullableType); ok && p.startsOperand() {
		p.at--
		return nullable.Element
	}
	return t
}

func (p *parser) startsOperand() bool {
	t := p.peek(0)
	return t.kind != markToken && t.kind != endToken || t.isTypeKeyword() ||
		t.is("(", "!", "~", "-", "+", "new", "true", "false", "null", "this", "base", "typeof", "default", "checked", "unchecked")
}

func (p *parser) unary() Expr {
	defer p.restoreDepth(p.depth)
	first := p.peek(0)
	if p.take("-", "+", "!", "~", "++", "--") {
		p.descend()
		x := p.unary()
		if first.is("++", "--") {
			return &IncDecExpr{p.exprFrom(first.span), first.text, x, false}
		}
		return &UnaryExpr{p.exprFrom(first.span), first.text, x}
	}
	if t := p.tryCast(); t != nil {
		p.descend()
		x := p.unary()
		return &CastExpr{p.exprFrom(first.span), t, x}
	}
	return p.suffixes(p.primary())
}

// tryCast reads the (Type) of a cast, or returns nil and reads nothing. An operand must follow. If that starts
// with a sign, only a keyword makes a cast: (int)-1 is one, but (a)-1 and (int.MaxValue)-1 are subtractions.
func (p *parser) tryCast() Type {
	start := p.at
	if !p.take("(") {
		return nil
	}
	isKeyword := p.peek(0).isTypeKeyword() && !p.peek(1).is(".")
	t := p.tryType()
	if t != nil && p.take(")") && p.startsOperand() && (isKeyword || !p.peek(0).is("-", "+")) {
		return t
	}
	p.at = start
	return nil
}

// suffixes reads the members, calls and indexes that follow an operand.
func (p *parser) suffixes(x Expr) Expr {
	for {
		start := x.Span()
		switch t := p.peek(0); {
		case p.take("."):
			name := p.name().Name
			x = &DotExpr{p.exprFrom(start), x, name}
		case t.is("<") && p.startsTypeArguments():
			x = p.generic(x)
		case p.take("("):
			args := p.arguments(")")
			x = &CallExpr{p.exprFrom(start), x, args, nil}
		case p.take("["):
			indexes := p.arguments("]")
			x = &IndexExpr{p.exprFrom(start), x, indexes}
		case p.take("++", "--"):
			x = &IncDecExpr{p.exprFrom(start), t.text, x, true}
		case t.is("?") && p.peek(1).is(".", "["):
			p.at++
			p.descend()
			rest := p.suffixes(&Subject{p.exprFrom(start)})
			return &NullGuard{p.exprFrom(start), x, rest}
		default:
			return x
		}
		p.descend()
	}
}

// startsTypeArguments tells F<T>(x) and G<T>.Name from comparisons.
func (p *parser) startsTypeArguments() bool {
	start := p.at
	found := p.tryTypeArguments() != nil && p.peek(0).is("(", ".")
	p.at = start
	return found
}

// generic reads the type arguments after a name, and the call if one follows.
func (p *parser) generic(x Expr) Expr {
	typeArgs := p.tryTypeArguments()
	if p.take("(") {
		args := p.arguments(")")
		return &CallExpr{p.exprFrom(x.Span()), x, args, typeArgs}
	}
	return &GenericName{p.exprFrom(x.Span()), &NamedType{p.typeFrom(x.Span()), Path(x), typeArgs}}
}

func (p *parser) arguments(closer string) (args []Expr) {
	for !p.take(closer) {
		if len(args) > 0 && !p.take(",") {
			panic(p.unexpected(closer))
		}
		args = append(args, p.argument())
	}
	return args
}

func (p *parser) argument() Expr {
	first := p.peek(0)
	if first.kind == nameToken && p.peek(1).is(":") {
		defer p.restoreDepth(p.depth)
		p.descend()
		p.at += 2
		x := p.argument()
		return &NamedArg{p.exprFrom(first.span), first.text, x}
	}
	if p.isEmbedded && p.take("*") {
		return &Ident{p.exprFrom(first.span), "*"}
	}
	if !p.take("ref", "out") {
		return p.expression()
	}
	if p.startsDeclaration() {
		declared := p.typeName()
		name := p.name()
		return &RefArg{p.exprFrom(first.span), first.text, name, declared}
	}
	x := p.expression()
	return &RefArg{p.exprFrom(first.span), first.text, x, nil}
}

func (p *parser) parenthesised() Expr {
	p.expect("(")
	x := p.expression()
	p.expect(")")
	return x
}

func (p *parser) literal(kind LiteralKind) Expr {
	t := p.next()
	return &Literal{p.exprFrom(t.span), kind, t.text}
}

func (p *parser) primary() Expr {
	switch t := p.peek(0); {
	case t.kind == numberToken:
		return p.literal(Number)
	case t.kind == stringToken:
		return p.literal(String)
	case t.kind == charToken:
		return p.literal(Char)
	case t.is("true", "false"):
		return p.literal(Bool)
	case t.is("null"):
		return p.literal(Null)
	case t.isName("global") && p.peek(1).is("::"):
		p.at += 2
		name := p.name().Name
		return &Ident{p.exprFrom(t.span), name}
	case t.isName("from") && (p.peek(2).is("in") || p.peek(2).kind == nameToken && p.peek(3).is("in")):
		return p.query()
	case p.take("throw"):
		x := p.expression()
		return &ThrowExpr{p.exprFrom(t.span), x}
	case t.is("string", "object") && p.peek(1).is("."): // which a variable such as @string must not hide
		p.next()
		here := p.exprFrom(t.span)
		return &DotExpr{here, &Ident{here, "System"}, strings.ToUpper(t.text[:1]) + t.text[1:]}
	case t.kind == nameToken || t.isTypeKeyword():
		p.next()
		return &Ident{p.exprFrom(t.span), t.text}
	case p.take("this", "base"):
		return &This{p.exprFrom(t.span), t.is("base")}
	case t.is("(") && p.peek(2).is(","):
		panic(Unsupported(t.span, "a tuple"))
	case t.is("("):
		return p.parenthesised()
	case p.take("checked", "unchecked"):
		x := p.parenthesised()
		return &CheckedExpr{p.exprFrom(t.span), t.is("checked"), x}
	case p.take("typeof", "default"):
		p.expect("(")
		of := p.typeName()
		p.expect(")")
		if t.is("typeof") {
			return &TypeOfExpr{p.exprFrom(t.span), of}
		}
		return &DefaultExpr{p.exprFrom(t.span), of}
	case t.is("new"):
		return p.creation()
	}
	panic(p.unexpected("an expression"))
}

func (p *parser) creation() Expr {
	first := p.next().span
	if p.peek(0).is("{") {
		items := p.list().Items
		return &NewAnonymous{p.exprFrom(first), items}
	}
	if p.take("[") {
		p.expect("]")
		items := p.list()
		return &NewArray{exprNode: p.exprFrom(first), Items: items}
	}

	t := p.typeName()
	array, isArray := t.(*ArrayType)
	var args []Expr
	switch {
	case p.take("["):
		args = p.arguments("]")
		element := p.ranks(t)
		array = &ArrayType{p.typeFrom(t.Span()), element, max(len(args), 1)}
	case !isArray && p.take("("):
		args = p.arguments(")")
	case !p.peek(0).is("{"):
		panic(p.unexpected("( or {"))
	}
	var items *ListExpr
	if p.peek(0).is("{") {
		items = p.list()
	}
	if array != nil {
		return &NewArray{p.exprFrom(first), array, args, items}
	}
	return &NewObject{p.exprFrom(first), t, args, setupOf(items)}
}

// setupOf rewrites an object or collection initialiser as what it does to the new object.
func setupOf(initialiser *ListExpr) (setup []Expr) {
	if initialiser == nil {
		return nil
	}
	for _, item := range initialiser.Items {
		here := exprNode{extent(item.Span())}
		member := func(name string) Expr { return &DotExpr{here, &Subject{here}, name} }
		step := item
		switch item := item.(type) {
		case *ListExpr:
			step = &CallExpr{here, member("Add"), item.Items, nil}
		case *AssignExpr:
			if name, ok := item.Target.(*Ident); ok {
				step = &AssignExpr{here, member(name.Name), "", item.Value}
			}
		default:
			step = &CallExpr{here, member("Add"), []Expr{item}, nil}
		}
		setup = append(setup, step)
	}
	return setup
}

// initialiser reads an expression, or a list in braces.
func (p *parser) initialiser() Expr {
	if p.peek(0).is("{") {
		return p.list()
	}
	return p.expression()
}

func (p *parser) list() *ListExpr {
	defer p.restoreDepth(p.depth)
	p.descend()
	first := p.peek(0)
	p.expect("{")
	var items []Expr
	for !p.take("}") {
		items = append(items, p.listItem())
		if !p.take(",") && !p.peek(0).is("}") {
			panic(p.unexpected(", or }"))
		}
	}
	return &ListExpr{p.exprFrom(first.span), items}
}

// listItem reads an initialiser, or the [key] = value of a dictionary.
func (p *parser) listItem() Expr {
	first := p.peek(0)
	if !first.is("[") {
		return p.initialiser()
	}
	defer p.restoreDepth(p.depth)
	target := p.suffixes(&Subject{p.exprFrom(first.span)})
	p.expect("=")
	value := p.expression()
	return &AssignExpr{p.exprFrom(first.span), target, "", value}
}
