package xpath

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
)

// Limits on an expression's shape, which bound the recursion that compiles and evaluates it.
const (
	maxNesting = 100
	maxHeight  = 500
)

type syntaxKind uint8

const (
	stringSyntax syntaxKind = iota
	numberSyntax
	variableSyntax
	callSyntax
	operatorSyntax // "or", "and" and "|" take any number of operands; "-" takes one or two
	filterSyntax   // operands are the filtered expression and then its predicates
	pathSyntax     // starts at its one operand, or else at the root or the context node
)

type syntax struct {
	kind     syntaxKind
	text     string
	operands []*syntax
	absolute bool
	steps    []stepSyntax
	span     diag.Span
	height   int
}

type stepSyntax struct {
	axis axis
	// test is a name test, or a node type with its opening parenthesis.
	test       string
	target     string // of processing-instruction('target')
	predicates []*syntax
	span       diag.Span
}

const anyNodeTest = "node("

func (s *syntax) isCall(name string, arity int) bool {
	return s.kind == callSyntax && s.text == name && len(s.operands) == arity
}

func (s *syntax) isOperator(name string) bool { return s.kind == operatorSyntax && s.text == name }

// precedence lists the binary operators, loosest first.
var precedence = [...][]string{{"or"}, {"and"}, {"=", "!="}, {"<", "<=", ">", ">="}, {"+", "-"}, {"*", "div", "mod"}}

// parser stops at its first error, after which it sees only the end of the text.
type parser struct {
	source string
	// next is the token after token.
	token, next token
	lastEnd     int
	nesting     int
	err         *diag.Diagnostic
}

func parse(source string) (*syntax, *diag.Diagnostic) {
	p := parser{source: source, token: scan(source, 0)}
	p.next = scan(source, p.token.span.End)
	tree := p.expression()
	if p.token.kind != endToken {
		p.unexpected("an operator")
	}
	return tree, p.err
}

func (p *parser) advance() token {
	taken := p.token
	if p.err == nil {
		p.lastEnd = taken.span.End
		p.token = p.next
		p.next = scan(p.source, p.token.span.End)
	}
	return taken
}

func (t *token) is(symbol string) bool { return t.kind == symbolToken && t.text == symbol }

func (p *parser) accept(symbol string) bool {
	found := p.token.is(symbol)
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(symbol string) {
	if !p.accept(symbol) {
		p.unexpected(symbol)
	}
}

func (p *parser) fail(d *diag.Diagnostic) {
	if p.err == nil {
		d.Span = p.token.span
		p.err = d
		p.token = token{span: diag.Span{Start: len(p.source), End: len(p.source)}}
		p.next = p.token
	}
}

func (p *parser) unexpected(wanted string) {
	if p.err == nil {
		p.fail(explainSyntax(p.source, p.token, wanted))
	}
}

func (p *parser) tooDeep() {
	p.fail(diag.Errorf("xpath-too-deep", "the expression nests more than %d brackets, or chains more than %d operators and steps", maxNesting, maxHeight).
		Hintf("split it with variables"))
}

// finish gives a node its span, and its height, which is how deep its evaluation will recurse.
func (p *parser) finish(s syntax, start int) *syntax {
	s.span = diag.Span{Start: start, End: max(start, p.lastEnd)}
	for _, operand := range s.operands {
		s.height = max(s.height, operand.height)
	}
	for _, step := range s.steps {
		for _, predicate := range step.predicates {
			s.height = max(s.height, predicate.height)
		}
	}
	s.height += 1 + len(s.steps)
	if s.height > maxHeight {
		p.tooDeep()
	}
	return &s
}

func (p *parser) expression() *syntax {
	p.nesting++
	if p.nesting > maxNesting {
		p.tooDeep()
		return &syntax{}
	}
	tree := p.binary(0)
	p.nesting--
	return tree
}

func (p *parser) atOperator(operators []string) bool {
	return (p.token.kind == symbolToken || p.token.kind == nameToken) && slices.Contains(operators, p.token.text)
}

func (p *parser) binary(level int) *syntax {
	if level == len(precedence) {
		return p.unary()
	}
	start, operators := p.token.span.Start, precedence[level]
	left := p.binary(level + 1)
	for p.atOperator(operators) {
		operator := p.advance().text
		operands := []*syntax{left, p.binary(level + 1)}
		// A run of or, or of and, becomes one node, so that its length adds nothing to the height.
		for len(operators) == 1 && p.atOperator(operators) {
			p.advance()
			operands = append(operands, p.binary(level+1))
		}
		left = p.finish(syntax{kind: operatorSyntax, text: operator, operands: operands}, start)
	}
	return left
}

func (p *parser) unary() *syntax {
	start, signs := p.token.span.Start, 0
	for p.accept("-") {
		signs++
	}
	tree := p.path()
	if p.token.is("|") {
		operands := []*syntax{tree}
		for p.accept("|") {
			operands = append(operands, p.path())
		}
		tree = p.finish(syntax{kind: operatorSyntax, text: "|", operands: operands}, start)
	}
	for range signs {
		tree = p.finish(syntax{kind: operatorSyntax, text: "-", operands: []*syntax{tree}}, start)
	}
	return tree
}

func isNodeType(name string) bool {
	return name == "node" || name == "text" || name == "comment" || name == "processing-instruction"
}

func (p *parser) atStep() bool {
	if p.token.kind == nameToken {
		return isNodeType(p.token.text) || !p.next.is("(")
	}
	return p.token.is(".") || p.token.is("..") || p.token.is("@")
}

func (p *parser) path() *syntax {
	start, path := p.token.span.Start, syntax{kind: pathSyntax}
	switch {
	case p.accept("/"):
		path.absolute = true
		if !p.atStep() {
			return p.finish(path, start)
		}
		path.steps = append(path.steps, p.step())
	case p.token.is("//"):
		path.absolute = true
	case p.atStep():
		path.steps = append(make([]stepSyntax, 0, 2), p.step())
	default:
		origin := p.primary()
		if predicates := p.predicates(); predicates != nil {
			origin = p.finish(syntax{kind: filterSyntax, operands: append([]*syntax{origin}, predicates...)}, start)
		}
		if !p.token.is("/") && !p.token.is("//") {
			return origin
		}
		path.operands = []*syntax{origin}
	}
	for p.token.is("/") || p.token.is("//") {
		slash := p.advance()
		if slash.text == "//" {
			path.steps = append(path.steps, stepSyntax{axis: descendantOrSelfAxis, test: anyNodeTest, span: slash.span})
		}
		path.steps = append(path.steps, p.step())
	}
	return p.finish(path, start)
}

func (p *parser) step() stepSyntax {
	step := stepSyntax{axis: childAxis, test: anyNodeTest, span: p.token.span}
	switch {
	case p.accept("."):
		step.axis = selfAxis
		return step
	case p.accept(".."):
		step.axis = parentAxis
		return step
	case p.accept("@"):
		step.axis = attributeAxis
	case p.token.kind == nameToken && p.next.is("::"):
		index := slices.Index(axisNames[:], p.token.text)
		if index < 0 {
			p.fail(suggest(diag.Errorf("xpath-syntax", "there is no axis %s", p.token.text), p.token.text, axisNames[:]))
			return step
		}
		step.axis = axis(index)
		p.advance()
		p.advance()
	}
	if p.token.kind != nameToken || !p.atStep() {
		p.unexpected("a name or node test")
		return step
	}
	step.test = p.advance().text
	if p.accept("(") {
		if step.test == "processing-instruction" && p.token.kind == stringToken {
			step.target = p.advance().text
		}
		step.test += "("
		p.expect(")")
	}
	step.predicates = p.predicates()
	step.span.End = p.lastEnd
	return step
}

func (p *parser) predicates() (predicates []*syntax) {
	for p.accept("[") {
		predicates = append(predicates, p.expression())
		p.expect("]")
	}
	return predicates
}

func (p *parser) primary() *syntax {
	start := p.token.span.Start
	switch kind := p.token.kind; {
	case kind == stringToken:
		return p.finish(syntax{kind: stringSyntax, text: p.advance().text}, start)
	case kind == numberToken:
		return p.finish(syntax{kind: numberSyntax, text: p.advance().text}, start)
	case kind == variableToken:
		return p.finish(syntax{kind: variableSyntax, text: p.advance().text}, start)
	case kind == nameToken && !strings.HasSuffix(p.token.text, "*"):
		call := syntax{kind: callSyntax, text: p.advance().text}
		p.expect("(")
		for more := !p.token.is(")"); more; more = p.accept(",") {
			call.operands = append(call.operands, p.expression())
		}
		p.expect(")")
		return p.finish(call, start)
	case p.accept("("):
		inner := p.expression()
		p.expect(")")
		return inner
	}
	p.unexpected("a value or path")
	return &syntax{}
}
