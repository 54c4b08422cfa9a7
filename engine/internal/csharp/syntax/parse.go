package syntax

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/hoststack"
)

// parser reads by recursive descent. Where C# cannot be told apart by the next token, as a cast from a
// parenthesis, it tries to read a type and goes back if what follows does not fit.
type parser struct {
	tokens     []token
	at         int
	depth      int  // of the node being read, in the tree
	isEmbedded bool // see piece.go
}

// Parse reads the members of one script block, and goes on after any that is faulty.
// Spans count from base, so that the blocks of a class can share one range of offsets.
func Parse(text string, base int) (file *File, faults diag.List) {
	file = new(File)
	p := parser{tokens: tokenize(text, base)}
	for p.peek(0).kind != endToken && len(faults) < MaxFaults {
		start := p.at
		if fault := Attempt(func() { p.member(file) }); fault != nil {
			faults = append(faults, fault)
			p.at = start
			p.depth = 0
			p.skipMember()
		}
	}
	return file, faults
}

// HasBody is false for a header alone, by which a functoid calls another functoid's method.
func (m *Method) HasBody() bool { return m.body != nil }

// Yields reports whether the body has a yield statement.
func (m *Method) Yields() bool {
	for i, t := range m.body {
		if t.isName("yield") && m.body[i+1].is("return", "break") {
			return true
		}
	}
	return false
}

// ParseBody returns the method's block, or the statement that its => stands for.
func (m *Method) ParseBody() (body Stmt, fault *diag.Diagnostic) {
	p := parser{tokens: m.body}
	fault = Attempt(func() { body = p.body(IsNamed(m.Result, "void")) })
	return body, fault
}

func (p *parser) peek(ahead int) token { return p.tokens[min(p.at+ahead, len(p.tokens)-1)] }

func (p *parser) next() token {
	t := p.peek(0)
	p.at = min(p.at+1, len(p.tokens)-1)
	return t
}

// take passes the next token if it is one of these keywords or pieces of punctuation.
func (p *parser) take(marks ...string) bool {
	if !p.peek(0).is(marks...) {
		return false
	}
	p.at++
	return true
}

func (p *parser) expect(mark string) {
	if !p.take(mark) {
		panic(p.unexpected(mark))
	}
}

func (p *parser) name() *Ident {
	if p.peek(0).kind != nameToken {
		panic(p.unexpected("a name"))
	}
	t := p.next()
	return &Ident{p.exprFrom(t.span), t.text}
}

func (p *parser) unexpected(wanted string) *diag.Diagnostic {
	switch t := p.peek(0); {
	case t.kind == badToken:
		return Invalid(t.span, "%s", t.text)
	case t.kind == endToken:
		return Invalid(t.span, "expected %s, but the script ends", wanted)
	case t.is("delegate", "class", "struct", "interface", "enum", "namespace", "event", "operator", "implicit", "explicit",
		"unsafe", "fixed", "stackalloc", "sizeof", "base", "extern"):
		return Unsupported(t.span, "the keyword "+t.text)
	default:
		return Invalid(t.span, "expected %s, but found %q", wanted, t.text)
	}
}

// from returns the extent of a node that began at first, and ends with the last token taken.
func (p *parser) from(first diag.Span) extent {
	last := p.tokens[max(p.at-1, 0)].span
	return extent{Start: first.Start, End: max(first.End, last.End)}
}

func (p *parser) typeFrom(first diag.Span) typeNode { return typeNode{p.from(first)} }
func (p *parser) exprFrom(first diag.Span) exprNode { return exprNode{p.from(first)} }
func (p *parser) stmtFrom(first diag.Span) stmtNode { return stmtNode{p.from(first)} }

// descend counts a level of nesting. A function that calls it defers restoreDepth.
func (p *parser) descend() {
	p.depth++
	if p.depth > MaxNesting {
		panic(TooDeep(p.peek(0).span))
	}
	hoststack.Descend(p.depth)
}

func (p *parser) restoreDepth(depth int) { p.depth = depth }

// skipMember passes the next semicolon or pair of braces.
func (p *parser) skipMember() {
	for depth := 0; p.peek(0).kind != endToken; {
		t := p.next()
		if t.is("{") {
			depth++
		} else if t.is("}") {
			depth--
		}
		if depth <= 0 && t.is("}", ";") {
			return
		}
	}
}

// member adds the next field or method to the file.
func (p *parser) member(file *File) {
	if p.take(";") {
		return
	}
	if p.take("using") { // every type is visible without one
		p.typeName()
		p.expect(";")
		return
	}
	var modifiers []string
	for p.peek(0).is("public", "private", "protected", "internal", "static", "readonly", "volatile", "virtual", "override", "sealed", "new") {
		modifiers = append(modifiers, p.next().text)
	}

	// Fields and methods both start with a type and a name.
	start := p.at
	isConst := p.take("const")
	result := p.typeName()
	name := p.name()
	switch next := p.peek(0); {
	case next.is("{", "=>"):
		panic(Unsupported(name.Span(), "the property "+name.Name))
	case next.is("<"):
		panic(Unsupported(name.Span(), "the generic method "+name.Name))
	case isConst || !next.is("("):
		p.at = start
		declaration := p.declaration()
		p.expect(";")
		file.Fields = append(file.Fields, &Field{DeclStmt: declaration, IsStatic: slices.Contains(modifiers, "static")})
	default:
		method := &Method{Name: name, Result: result, IsPublic: slices.Contains(modifiers, "public")}
		method.Params = p.parameters("(", ")")
		method.body = p.bodyTokens()
		file.Methods = append(file.Methods, method)
	}
}

func (p *parser) parameters(opener, closer string) (params []*Param) {
	p.expect(opener)
	for !p.take(closer) {
		if len(params) > 0 {
			p.expect(",")
		}
		p.attributes()
		param := &Param{IsThis: p.take("this")}
		if p.peek(0).is("ref", "out", "params") {
			param.Mode = p.next().text
		}
		param.Type = p.typeName()
		param.Name = p.name()
		if p.take("=") {
			param.Default = p.expression()
		}
		params = append(params, param)
	}
	return params
}

// bodyTokens passes a method's body, and returns its tokens with an end after them. It returns nil if there is none.
func (p *parser) bodyTokens() []token {
	if !p.peek(0).is("{", "=>") {
		return nil
	}
	start := p.at
	isExpression := p.peek(0).is("=>")
	p.skipMember()
	for isExpression && !p.tokens[p.at-1].is(";") && p.peek(0).kind != endToken { // it may have braces of its own
		p.skipMember()
	}
	end := token{kind: endToken, span: p.tokens[p.at-1].span}
	return append(slices.Clip(p.tokens[start:p.at]), end)
}

func (p *parser) typeName() Type {
	t := p.tryType()
	if t == nil {
		panic(p.unexpected("a type"))
	}
	return t
}

// tryType reads a type, or returns nil and reads nothing.
func (p *parser) tryType() Type {
	defer p.restoreDepth(p.depth)
	p.descend()
	start, first := p.at, p.peek(0)
	if first.text == "global" && p.peek(1).is("::") {
		p.at += 2
	}
	if p.peek(0).kind != nameToken && !p.peek(0).isTypeKeyword() {
		p.at = start
		return nil
	}
	parts := []string{p.next().text}
	for p.peek(0).is(".") && p.peek(1).kind == nameToken {
		parts = append(parts, p.peek(1).text)
		p.at += 2
	}
	args := p.tryTypeArguments()
	var t Type = &NamedType{p.typeFrom(first.span), strings.Join(parts, "."), args}
	if p.take("?") {
		t = &NullableType{p.typeFrom(first.span), t}
	}
	return p.ranks(t)
}

// tryTypeArguments reads <A, B>, or returns nil and reads nothing.
func (p *parser) tryTypeArguments() (args []Type) {
	start := p.at
	for more := p.take("<"); more; more = p.take(",") {
		arg := p.tryType()
		if arg == nil {
			break
		}
		args = append(args, arg)
		if p.take(">") {
			return args
		}
	}
	p.at = start
	return nil
}

// ranks wraps a type in each [] or [,] that follows. The first of them is the outermost array.
func (p *parser) ranks(element Type) Type {
	if !p.peek(0).is("[") || !p.peek(1).is("]", ",") {
		return element
	}
	defer p.restoreDepth(p.depth)
	p.descend()
	p.expect("[")
	rank := 1
	for p.take(",") {
		rank++
	}
	p.expect("]")
	inner := p.ranks(element)
	return &ArrayType{p.typeFrom(element.Span()), inner, rank}
}
