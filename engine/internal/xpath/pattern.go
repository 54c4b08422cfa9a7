package xpath

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Pattern is one alternative of an XSLT pattern.
type Pattern struct {
	// Matches runs inside Context.Try.
	Matches func(c *Context, n xmldoc.Node) bool
	// Priority is the default priority of a template with this pattern.
	Priority float64
	// Kinds has a bit for each xmldoc.Kind that can match.
	Kinds uint8
	// Name is the only name that can match, or the zero ID.
	Name xmldoc.ID
	Uses Uses
}

type matcher = func(c *Context, n xmldoc.Node) bool

// selection remembers what a positional step last selected, since siblings are matched in turn.
type selection struct {
	parent xmldoc.Node
	nodes  []xmldoc.Node
}

// CompilePattern compiles the alternatives of an XSLT pattern. Errors are as for Compile.
func CompilePattern(pattern string, env Env) ([]Pattern, error) {
	tree, err := parse(pattern)
	if err != nil {
		return nil, diag.List{err}
	}
	alternatives := []*syntax{tree}
	if tree.isOperator("|") {
		alternatives = tree.operands
	}
	c := compiler{env: env, source: pattern}
	var patterns []Pattern
	for _, alternative := range alternatives {
		if !isPattern(alternative) {
			c.report(diag.Errorf("xpath-syntax", "%q is not a pattern", pattern[alternative.span.Start:alternative.span.End]).
				Hintf("a pattern is a path of child and attribute steps, which may start at key() or id(); other tests go in a predicate"), alternative.span)
			continue
		}
		patterns = append(patterns, c.pattern(alternative))
	}
	return patterns, c.problems.Err()
}

// isPattern accepts child and attribute steps, and descendant-or-self only where it is written as //.
func isPattern(s *syntax) bool {
	if s.kind != pathSyntax {
		return s.isCall("key", 2) || s.isCall("id", 1)
	}
	return (s.operands == nil || s.operands[0].kind == callSyntax && isPattern(s.operands[0])) &&
		!slices.ContainsFunc(s.steps, func(step stepSyntax) bool {
			return step.axis > attributeAxis && (step.axis != descendantOrSelfAxis || step.span.End-step.span.Start != len("//"))
		})
}

// pattern builds a test that works backwards: a node matches a/b if it is a b and its parent matches a. So each step
// wraps the test for the steps before it, and the last step says which kinds and name can match at all.
func (c *compiler) pattern(s *syntax) Pattern {
	p := Pattern{Priority: 0.5, Kinds: 1<<xmldoc.Namespace - 1}
	switch {
	case s.kind == callSyntax || s.operands != nil:
		call := s
		if s.kind != callSyntax {
			call = s.operands[0]
		}
		origin := c.nodeSet(call)
		p.Uses = origin.Uses
		p.Matches = func(c *Context, n xmldoc.Node) bool {
			defer c.Release(c.Mark())
			return c.contains(origin.AsNodes(c, n), n)
		}
	case s.absolute:
		p.Kinds = 1 << xmldoc.Document
		p.Matches = func(_ *Context, n xmldoc.Node) bool { return n.Kind() == xmldoc.Document }
	}
	for _, tree := range s.steps {
		if tree.axis == descendantOrSelfAxis {
			p.Matches = matchAncestorOrSelf(p.Matches)
			continue
		}
		step := c.step(tree)
		if p.Matches == nil && len(s.steps) == 1 && tree.predicates == nil {
			p.Priority = step.test.priority()
		}
		p.Kinds = step.kinds()
		p.Name = step.test.id
		p.Uses |= step.uses()
		p.Matches = step.matcher(p.Matches)
	}
	return p
}

func (t *nodeTest) priority() float64 {
	switch {
	case t.isExact():
		return 0
	case !t.anySpace:
		return -0.25
	}
	return -0.5
}

func (s *step) kinds() uint8 {
	var kinds uint8 = 1<<xmldoc.Element | 1<<xmldoc.Text | 1<<xmldoc.Comment | 1<<xmldoc.Instruction
	if s.axis == attributeAxis {
		kinds = 1 << xmldoc.Attribute
	}
	if s.test.anyKind {
		return kinds
	}
	return kinds & (1 << s.test.kind)
}

func matchAncestorOrSelf(matches matcher) matcher {
	return func(c *Context, n xmldoc.Node) bool {
		for ; n.Valid(); n = n.Parent() {
			c.Spend(1)
			if matches(c, n) {
				return true
			}
		}
		return false
	}
}

func (s *step) matcher(parent matcher) matcher {
	kinds, holds := s.kinds(), allOf(s.predicates)
	if s.isPositional() {
		holds = s.positionalMatcher()
	}
	return func(c *Context, n xmldoc.Node) bool {
		return kinds&(1<<n.Kind()) != 0 && s.test.matchesName(n.Name()) &&
			(parent == nil || parent(c, n.Parent())) && (holds == nil || holds(c, n))
	}
}

// positionalMatcher serves a step such as item[2], which one node cannot decide alone. It selects the step from the
// node's parent, and looks for the node among the results.
func (s *step) positionalMatcher() matcher {
	gather := s.chain(collect)
	reusable := s.uses()&(UsesState|UsesEffects) == 0
	// A variable or script is rarely a number, and only a number is compared with the position.
	var untyped *predicate
	if p := &s.predicates[0]; len(s.predicates) == 1 && p.Type == Any && p.Uses&(usesPosition|usesSize) == 0 {
		untyped = p
	}
	return func(c *Context, n xmldoc.Node) bool {
		mark := c.Mark()
		if untyped != nil {
			value := untyped.AsValue(c, n)
			c.Release(mark)
			if value.Type != Number {
				return value.asBool()
			}
		}
		last := c.selections[s]
		if !reusable || last.parent != n.Parent() {
			gather(c, n.Parent())
			last = selection{n.Parent(), append(last.nodes[:0], c.Since(mark)...)}
			c.Release(mark)
			if c.selections == nil {
				c.selections = map[*step]selection{}
			}
			c.selections[s] = last
		}
		return c.contains(last.nodes, n)
	}
}

func (c *Context) contains(nodes []xmldoc.Node, n xmldoc.Node) bool {
	_, found := slices.BinarySearchFunc(nodes, n, c.compare)
	return found
}
