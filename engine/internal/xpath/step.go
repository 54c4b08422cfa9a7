package xpath

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

type step struct {
	axis       axis
	test       nodeTest
	predicates []predicate
	text       string
	// isListable says that the step may take its nodes from a list, into which its first few predicates are fixed.
	isListable bool
	fixed      int
}

func (c *compiler) step(s stepSyntax) *step {
	compiled := &step{axis: s.axis, test: c.nodeTest(s), text: c.source[s.span.Start:s.span.End]}
	if c.env.IsWatched {
		compiled.text = strings.Clone(compiled.text) // the step may be kept for longer than its source
	}
	for _, tree := range s.predicates {
		if len(compiled.predicates) == 0 && !compiled.test.anyKind && (compiled.test.kind == xmldoc.Element || compiled.test.kind == xmldoc.Attribute) {
			tree = compiled.test.takeNameConditions(tree)
			if tree == nil {
				continue
			}
		}
		compiled.predicates = append(compiled.predicates, c.predicate(tree))
	}
	if test := &compiled.test; test.isExact() && test.id == (xmldoc.ID{}) {
		test.id = xmldoc.IDOf(test.space, test.local)
	}
	// A watcher must see each evaluation of a predicate.
	if !c.env.IsWatched || compiled.predicates == nil {
		compiled.prepareList()
	}
	return compiled
}

func (c *compiler) nodeTest(s stepSyntax) nodeTest {
	test := nodeTest{kind: xmldoc.Element, anySpace: true, anyLocal: true}
	switch s.axis {
	case attributeAxis:
		test.kind = xmldoc.Attribute
	case namespaceAxis:
		test.kind = xmldoc.Namespace
	}
	switch s.test {
	case "*":
	case anyNodeTest:
		test.kind = xmldoc.Document
		test.anyKind = true
	case "text(":
		test.kind = xmldoc.Text
	case "comment(":
		test.kind = xmldoc.Comment
	case "processing-instruction(":
		test.kind = xmldoc.Instruction
		test.local = s.target
		test.anyLocal = s.target == ""
		test.anySpace = s.target == ""
	default:
		name, _ := c.resolve(s.test, s.span)
		test.space = name.Space
		test.local = name.Local
		test.anySpace = false
		test.anyLocal = name.Local == "*"
		if !test.anyLocal {
			test.id = name.ID
		}
	}
	return test
}

// takeNameConditions moves a predicate's conditions on local-name() and namespace-uri() into the test, as
// BizTalk writes every name that way. It returns what is left of the predicate, or nil.
func (t *nodeTest) takeNameConditions(s *syntax) *syntax {
	conditions := []*syntax{s}
	if s.isOperator("and") {
		conditions = s.operands
	}
	if slices.ContainsFunc(conditions, mentionsPosition) {
		return s
	}
	rest := slices.DeleteFunc(slices.Clone(conditions), func(condition *syntax) bool {
		if local, ok := comparedWith(condition, "local-name"); ok && t.anyLocal {
			t.local, t.anyLocal = local, false
			return true
		}
		if space, ok := comparedWith(condition, "namespace-uri"); ok && t.anySpace {
			t.space, t.anySpace = space, false
			return true
		}
		return false
	})
	switch len(rest) {
	case 0:
		return nil
	case len(conditions):
		return s
	}
	return &syntax{kind: operatorSyntax, text: "and", operands: rest, span: s.span}
}

func mentionsPosition(s *syntax) bool {
	return s.isCall("position", 0) || s.isCall("last", 0) || slices.ContainsFunc(s.operands, mentionsPosition)
}

// comparedWith recognises function() = 'text', for a function of the context node.
func comparedWith(s *syntax, function string) (text string, ok bool) {
	if !s.isOperator("=") {
		return "", false
	}
	call, literal := s.operands[0], s.operands[1]
	if call.kind == stringSyntax {
		call, literal = literal, call
	}
	return literal.text, literal.kind == stringSyntax && (call.isCall(function, 0) || call.isCall(function, 1) && call.operands[0].isSelf())
}

func (s *syntax) isSelf() bool {
	return s.kind == pathSyntax && !s.absolute && s.operands == nil && len(s.steps) == 1 &&
		s.steps[0].axis == selfAxis && s.steps[0].test == anyNodeTest && s.steps[0].predicates == nil
}

// firstPositional returns the index of the first predicate that depends on position, or their number.
func firstPositional(predicates []predicate) int {
	for i := range predicates {
		if predicates[i].isPositional() {
			return i
		}
	}
	return len(predicates)
}

func (s *step) isPositional() bool { return firstPositional(s.predicates) < len(s.predicates) }

func (s *step) isAnyDescendantOrSelf() bool {
	return s.axis == descendantOrSelfAxis && s.test.anyKind && s.predicates == nil
}

// selectsOne reports whether the step gives at most one node for each origin.
func (s *step) selectsOne() bool {
	return s.axis == selfAxis || s.axis == parentAxis || s.axis == attributeAxis && s.test.isExact() ||
		slices.ContainsFunc(s.predicates, func(p predicate) bool { return p.isIndex() })
}

func (s *step) uses() (uses Uses) {
	if s.axis >= namespaceAxis {
		uses = usesOutside
	}
	for _, p := range s.predicates {
		uses |= p.outerUses()
	}
	return uses
}

// chain returns a visitor that passes to next the nodes that the step selects, nearest first.
func (s *step) chain(next visitor) visitor {
	walk := filtering(func(next visitor) visitor { return along(s.axis, &s.test, next) }, s.predicates, next)
	if !s.isListable || s.axis == childAxis && s.isNameOnly() && s.predicates == nil {
		return walk
	}
	return s.listing(walk, next)
}

// filtering returns a visitor that passes to next the nodes of a source that meet some predicates. Those that do not
// depend on position are tested as the nodes come. One that asks for a single position counts down to it. Any other
// needs the size, or a range, and so all the candidates at once.
func filtering(source func(next visitor) visitor, predicates []predicate, next visitor) visitor {
	split := firstPositional(predicates)
	before := allOf(predicates[:split])
	rest := predicates[split:]
	switch {
	case len(rest) == 0:
		return source(where(before, next))
	case rest[0].isIndex() && !slices.ContainsFunc(rest[1:], func(p predicate) bool { return p.isPositional() }):
		return indexed(source(where(before, countDown)), rest[0].bound, where(allOf(rest[1:]), next))
	}
	return gathered(source(where(before, collect)), rest, next)
}

func countDown(c *Context, n xmldoc.Node) xmldoc.Node {
	c.countdown--
	if c.countdown == 0 {
		return n
	}
	return xmldoc.Node{}
}

// indexed stops at the wanted position, so that preceding-sibling::*[1] looks at one node.
func indexed(count visitor, index *Expr, next visitor) visitor {
	return func(c *Context, origin xmldoc.Node) xmldoc.Node {
		position := index.AsNumber(c, origin)
		if !(position >= 1 && position < 1<<31) || position != float64(int(position)) {
			return xmldoc.Node{}
		}
		outer := c.countdown
		c.countdown = int(position)
		n := count(c, origin)
		c.countdown = outer
		if !n.Valid() {
			return n
		}
		return visit(next, c, n)
	}
}

// gathered serves predicates that need all the step's nodes at once.
func gathered(gather visitor, predicates []predicate, next visitor) visitor {
	return func(c *Context, origin xmldoc.Node) xmldoc.Node {
		mark := c.Mark()
		gather(c, origin)
		return visitFiltered(c, mark, c.Since(mark), predicates, next)
	}
}

// visitFiltered passes to next the nodes that meet some predicates. Of the stack above mark it leaves only what next collects.
func visitFiltered(c *Context, mark int, nodes []xmldoc.Node, predicates []predicate, next visitor) (found xmldoc.Node) {
	for i := range predicates {
		nodes = predicates[i].filter(c, nodes)
	}
	results := c.Mark()
	for i := 0; i < len(nodes) && !found.Valid(); i++ {
		found = visit(next, c, nodes[i])
	}
	c.stack = append(c.stack[:mark], c.stack[results:]...)
	return found
}
