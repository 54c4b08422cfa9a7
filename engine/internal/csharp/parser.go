package csharp

import (
	"runtime"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
)

// node is a piece of syntax. The comment on each form lists its text and its kids; absent kids are nil.
type node struct {
	form form
	text string
	span diag.Span
	kids []*node
}

type form uint8

const (
	namedType    form = iota // dotted name; type arguments
	arrayType                // one comma for each further dimension; element
	nullableType             // underlying

	literal     // token kind is in the three forms below, or the text is true, false or null
	numberText  // as written
	stringText  // decoded
	charText    // decoded
	identifier  // name; type arguments
	selection   // name; target
	nullGuard   // target, then the rest of the chain, which starts at an identifier named guarded
	invocation  // callee, arguments
	indexing    // target, arguments
	byReference // ref or out; variable, and its type if declared here
	namedValue  // name; value
	creation    // type, initialiser, arguments (or sizes, for an array)
	braces      // items of an initialiser
	cast        // type, operand
	typeTest    // is or as; operand, type
	typeValue   // typeof or default; type
	unary       // operator; operand
	postfix     // operator; operand
	binary      // operator; left, right
	assignment  // operator without =; target, value
	conditional // test, then, else
	overflowing // checked or unchecked; expression or block

	block       // statements
	declaration // const or empty; type, then a namedValue for each variable
	evaluation  // expression
	branching   // test, statement, test, statement…, and a last statement for else
	loop        // do or empty; start, test, step, body
	forEach     // variable; type, collection, body
	switching   // subject, then caseLabels among statements
	caseLabel   // value
	label       // name
	jump        // break, continue, return, throw or goto; operand
	trying      // body, finally, catches
	catching    // variable; type, filter, body
)

// guarded names the target of ?. inside the rest of its chain. No script can spell it.
const guarded = "?"

// maxNesting bounds the height of a syntax tree, and so the recursion of all that walks it.
const maxNesting = 1000

// definition is a field declaration or a method. A method's body is parsed when it is compiled.
type definition struct {
	fields *node
	name   token
	result *node
	params []parameterSyntax
	body   []token
	public bool
	static bool
}

type parameterSyntax struct {
	name      token
	mode      string // ref, out, params or empty
	t, preset *node
}

// parser reports the first fault that it meets by panicking with a diagnostic.
type parser struct {
	tokens    []token
	at, depth int
}

func (p *parser) peek(ahead int) token { return p.tokens[min(p.at+ahead, len(p.tokens)-1)] }

func (t token) is(mark string) bool { return t.kind == markToken && t.text == mark }

func (p *parser) next() token {
	t := p.peek(0)
	p.at = min(p.at+1, len(p.tokens)-1)
	return t
}

func (p *parser) take(mark string) bool {
	if !p.peek(0).is(mark) {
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

func (p *parser) name() token {
	if p.peek(0).kind != nameToken {
		panic(p.unexpected("a name"))
	}
	return p.next()
}

func (p *parser) unexpected(wanted string) *diag.Diagnostic {
	switch t := p.peek(0); {
	case t.kind == badToken:
		return invalid(t.span, "%s", t.text)
	case t.kind == endToken:
		return invalid(t.span, "expected %s, but the script ends", wanted)
	case t.is("=>") || t.is("delegate"):
		return unsupported(t.span, "a lambda expression or delegate")
	case t.kind == markToken && hasWord(" class struct interface enum namespace event operator implicit explicit unsafe fixed stackalloc sizeof base extern ", t.text):
		return unsupported(t.span, "the keyword "+t.text)
	default:
		return invalid(t.span, "expected %s, but found %q", wanted, t.text)
	}
}

// node ends a node that began at a token.
func (p *parser) node(f form, text string, from diag.Span, kids ...*node) *node {
	return &node{f, text, diag.Span{Start: from.Start, End: max(from.End, p.tokens[max(p.at-1, 0)].span.End)}, kids}
}

// descend counts a level of nesting; restore undoes it.
func (p *parser) descend() (before int) {
	if p.depth++; p.depth > maxNesting {
		panic(overLimit("the script nests more than %d deep", maxNesting).At(p.peek(0).span))
	}
	breathe(p.depth)
	return p.depth - 1
}

func (p *parser) restore(depth int) { p.depth = depth }

// breathe yields now and then during a recursion, which lets WebAssembly unwind the host's stack.
func breathe(depth int) {
	if depth%64 == 0 {
		runtime.Gosched()
	}
}

// attempt runs a step of compilation and returns the diagnostic that it panicked with, if any.
func attempt(step func()) (fault *diag.Diagnostic) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case *diag.Diagnostic:
			fault = problem
		default:
			fault = internalFault(problem).At(diag.Span{})
		}
	}()
	step()
	return nil
}

// parseBlock reads the definitions of one script block, and goes on after any that is faulty.
func parseBlock(text string, base int) (definitions []definition, faults diag.List) {
	p := parser{tokens: tokenize(text, base)}
	for p.peek(0).kind != endToken && len(faults) < maxFaults {
		start := p.at
		if fault := attempt(func() { definitions = append(definitions, p.definition()...) }); fault != nil {
			faults = append(faults, fault)
			p.at, p.depth = start, 0
			p.skipDefinition()
		}
	}
	return definitions, faults
}

// skipDefinition passes the next semicolon or pair of braces.
func (p *parser) skipDefinition() {
	for depth := 0; p.peek(0).kind != endToken; {
		t := p.next()
		if t.is("{") {
			depth++
		} else if t.is("}") {
			depth--
		}
		if depth <= 0 && (t.is("}") || t.is(";")) {
			return
		}
	}
}

func (p *parser) definition() []definition {
	if p.take(";") {
		return nil
	}
	if p.take("using") { // every type is visible without one
		p.typeName()
		p.expect(";")
		return nil
	}
	var d definition
	for t := p.peek(0); t.kind == markToken && hasWord(" public private protected internal static readonly volatile virtual override sealed new ", t.text); t = p.peek(0) {
		p.next()
		d.public = d.public || t.is("public")
		d.static = d.static || t.is("static")
	}
	start := p.at
	constant := p.take("const")
	d.result = p.typeName()
	d.name = p.name()
	switch next := p.peek(0); {
	case next.is("{") || next.is("=>"):
		panic(unsupported(d.name.span, "the property "+d.name.text))
	case next.is("<"):
		panic(unsupported(d.name.span, "the generic method "+d.name.text))
	case constant || !p.take("("):
		p.at = start
		d.fields = p.declaration()
		p.expect(";")
		return []definition{d}
	}
	for !p.take(")") {
		if len(d.params) > 0 {
			p.expect(",")
		}
		d.params = append(d.params, p.parameter())
	}
	if start = p.at; p.peek(0).is("{") || p.peek(0).is("=>") {
		p.skipDefinition()
		d.body = append(p.tokens[start:p.at:p.at], token{span: p.tokens[p.at-1].span})
	}
	return []definition{d}
}

func (p *parser) parameter() (s parameterSyntax) {
	if t := p.peek(0); p.take("ref") || p.take("out") || p.take("params") {
		s.mode = t.text
	}
	s.t, s.name = p.typeName(), p.name()
	if p.take("=") {
		s.preset = p.expression()
	}
	return s
}

func isTypeKeyword(t token) bool {
	return t.kind == markToken && hasWord(" bool byte char decimal double float int long object sbyte short string uint ulong ushort void ", t.text)
}

func (p *parser) typeName() *node {
	t := p.tryType()
	if t == nil {
		panic(p.unexpected("a type"))
	}
	return t
}

// tryType reads a type, or returns nil and reads nothing.
func (p *parser) tryType() *node {
	defer p.restore(p.descend())
	start, first := p.at, p.peek(0)
	if first.text == "global" && p.peek(1).is("::") {
		p.at += 2
	}
	if p.peek(0).kind != nameToken && !isTypeKeyword(p.peek(0)) {
		p.at = start
		return nil
	}
	parts := []string{p.next().text}
	for p.peek(0).is(".") && p.peek(1).kind == nameToken {
		parts = append(parts, p.peek(1).text)
		p.at += 2
	}
	t := p.node(namedType, strings.Join(parts, "."), first.span, p.tryTypeArguments()...)
	if p.take("?") {
		t = p.node(nullableType, "", first.span, t)
	}
	return p.ranks(t)
}

func (p *parser) tryTypeArguments() (args []*node) {
	start := p.at
	for more := p.take("<"); more; more = p.take(",") {
		arg := p.tryType()
		if arg == nil {
			break
		}
		if args = append(args, arg); p.take(">") {
			return args
		}
	}
	p.at = start
	return nil
}

// ranks wraps a type in each [] or [,] that follows. The first of them is the outermost array.
func (p *parser) ranks(element *node) *node {
	if !p.peek(0).is("[") || !p.peek(1).is("]") && !p.peek(1).is(",") {
		return element
	}
	defer p.restore(p.descend())
	commas := ""
	for p.at++; p.take(","); {
		commas += ","
	}
	p.expect("]")
	return p.node(arrayType, commas, element.span, p.ranks(element))
}
