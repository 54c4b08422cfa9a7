package btm

import (
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/functoid"
)

// Working out a value may write variables, and a value mapping leaves an xsl:if open, so that whatever
// uses its result is written only when its condition holds. The caller closes what was opened.

// longestInline is the length beyond which an expression gets a variable.
const longestInline = 60

// copyMode is what a link takes from its source: the mapper's Source Links property.
type copyMode uint8

const (
	copyText copyMode = iota
	copyName
	copyAllText
)

func (l *link) copies() copyMode {
	switch directive := l.element.AttrText("Compiler-Copy-Directive"); {
	case directive == "CopyName":
		return copyName
	case strings.Contains(directive, "Mixed"), strings.Contains(directive, "Sub"):
		return copyAllText
	}
	return copyText
}

func (g *generator) inputValue(in input, s scope) functoid.Operand {
	if in.link == nil {
		return functoid.Constant(in.constant)
	}
	return g.linkValue(in.link, s)
}

func (g *generator) inputValues(inputs []input, s scope) []functoid.Operand {
	values := make([]functoid.Operand, len(inputs))
	for i, in := range inputs {
		values[i] = g.inputValue(in, s)
	}
	return values
}

func (g *generator) linkValue(l *link, s scope) functoid.Operand {
	switch {
	case l.stale != nil:
		g.report(l.stale)
		return nothing()
	case l.fromShape != nil:
		return g.alongLink(l, g.result(l.fromShape, s))
	}
	path := g.path(s.at, l.source)
	return g.readSource(l, read(l, path), path)
}

// read returns what a link takes from the source node at the end of a path.
func read(l *link, path string) functoid.Operand {
	switch source := l.source.real(); {
	case l.copies() == copyName:
		return functoid.Constant(source.label)
	case l.copies() == copyText && source.kind == elementNode:
		path = join(path, "text()")
	}
	return functoid.Operand{XPath: path, Type: functoid.Any}
}

// nothing stands for a value that has been reported as an error, so that compiling can go on to the others.
func nothing() functoid.Operand { return functoid.Constant("") }

// isTrue is the test that value mappings make: exactly "true", whatever logical functoids would accept.
func isTrue(condition functoid.Operand) string {
	if condition.Type == functoid.Boolean {
		return condition.XPath
	}
	return condition.XPath + " = 'true'"
}

// result returns the value of a functoid. One that is already in scope is used again, unless the user's code gave it.
func (g *generator) result(sh *shape, s scope) functoid.Operand {
	if result, known := g.recall(sh); known {
		return result
	}
	if g.overflows() || !g.checkArity(sh) {
		return nothing()
	}
	if result, ok := g.asTotal(sh, s); ok {
		return result
	}
	outer := g.origin
	g.origin = origin{element: sh.element, shape: sh}
	result := g.watchedResult(sh, s)
	if plainLength(result.XPath) > longestInline && result.Value == nil {
		result = g.variable(sh, result)
	}
	if !g.usageOfShape(sh).stateful {
		g.remember(sh, result)
	}
	g.origin = outer
	return result
}

// variable computes a value at this point of the stylesheet.
func (g *generator) variable(sh *shape, value functoid.Operand) functoid.Operand {
	name := g.variableName(sh)
	g.empty("xsl:variable", "name", name, "select", value.XPath)
	return functoid.Operand{XPath: "$" + name, Type: value.Type}
}

func (g *generator) variableName(sh *shape) string {
	g.variables++
	words := strings.FieldsFunc(strings.ToLower(sh.name()), func(r rune) bool { return r < 'a' || r > 'z' })
	return strings.Join(append(words, "v"+strconv.Itoa(g.variables)), "-")
}

// compute writes what a functoid needs, and returns the expression for its result.
func (g *generator) compute(sh *shape, s scope) functoid.Operand {
	if sh.kind == nil {
		return g.callCustom(sh, s)
	}
	switch sh.kind.Role {
	case functoid.Compute:
		return g.callBuiltIn(sh, g.inputValues(sh.inputs, s))
	case functoid.Script:
		return g.callScript(sh, s)
	case functoid.Cumulative:
		return g.accumulate(sh, s)
	case functoid.ValueMapping, functoid.Flattening:
		return g.mapValue(sh, s)
	case functoid.TableExtractor:
		return g.extract(sh, s)
	case functoid.ValueExtractor, functoid.ErrorReturn:
		return g.callDatabase(sh, s)
	case functoid.XPath:
		return g.variable(sh, functoid.Operand{XPath: sh.expression(), Type: functoid.Any})
	case functoid.Iteration:
		return functoid.Operand{XPath: "position()", Type: functoid.Integer}
	case functoid.Existence, functoid.IsNil:
		if sh.first().node() == nil {
			return g.inspectValue(sh, s)
		}
		return g.inspectNode(sh, sh.first().node(), s)
	case functoid.RecordCount, functoid.Index:
		if source := g.nodeInput(sh, 0); source != nil {
			return g.inspectNode(sh, source, s)
		}
	default:
		g.reject(sh, "has no value that it could pass on")
	}
	return nothing()
}

// callBuiltIn uses plain XPath if that gives the same result, and otherwise the functoid's extension function.
func (g *generator) callBuiltIn(sh *shape, args []functoid.Operand) functoid.Operand {
	g.checkKind(sh)
	if result, ok := sh.kind.Plain(args, g.portable); ok {
		return result
	}
	return g.invoke(sh, args)
}

func (g *generator) invoke(sh *shape, args []functoid.Operand) functoid.Operand {
	function := g.prefixes.adopt("functoid", "functoid", functoid.Namespace) + ":" + sh.kind.Function
	switch {
	case sh.kind.Category == functoid.Logical:
		return functoid.Invoke(function, functoid.Boolean, args)
	case sh.kind.Function == "Assert":
		// A line of its own lets a failure name this functoid.
		return g.variable(sh, functoid.Invoke(function, functoid.String, args))
	}
	return functoid.Invoke(function, functoid.String, args)
}

// mapValue leaves the condition of a value mapping open. The setting decides whether the value is computed inside it or
// before it, which matters to scripts that count.
func (g *generator) mapValue(sh *shape, s scope) functoid.Operand {
	first := sh.inputs[0]
	decisive := g.inputValue(first, s)
	test := condition{test: isTrue(decisive), constant: decisive.Value, link: first.link, shape: sh, describe: func() string {
		return first.describeTest() + " for " + sh.title()
	}}
	if g.setting("OptimizeValueMapping", "Yes") {
		g.when(test)
		return g.inputValue(sh.inputs[1], s)
	}
	value := g.inputValue(sh.inputs[1], s)
	g.when(test)
	return value
}

// inspectNode computes the functoids that look at a source node rather than at its text.
func (g *generator) inspectNode(sh *shape, source *node, s scope) functoid.Operand {
	switch sh.kind.Role {
	case functoid.Existence:
		return functoid.Operand{XPath: "boolean(" + g.path(s.at, source) + ")", Type: functoid.Boolean}
	case functoid.IsNil:
		return g.isNil(source, s)
	case functoid.RecordCount:
		return functoid.Operand{XPath: "count(" + g.absolutePath(source) + ")", Type: functoid.Integer}
	}
	return g.readIndexed(sh, source, s)
}

// inspectValue is Logical Existence or IsNil on something other than a source node.
func (g *generator) inspectValue(sh *shape, s scope) functoid.Operand {
	value := g.inputValue(sh.first(), s)
	if sh.is(functoid.Existence) {
		return functoid.Operand{XPath: "boolean(" + value.XPath + ")", Type: functoid.Boolean}
	}
	return functoid.Operand{XPath: "false()", Type: functoid.Boolean}
}

func (g *generator) isNil(source *node, s scope) functoid.Operand {
	return functoid.Infix("=", "string("+join(g.path(s.at, source), "@"+g.prefixes.known("xsi", "nil"))+")", "'true'")
}

// expression returns the constant of an XPath functoid.
func (s *shape) expression() string {
	for _, in := range s.inputs {
		if in.link == nil {
			return in.constant
		}
	}
	return ""
}

// nodeInput returns the source node that an input must be linked to, or reports that it is not.
func (g *generator) nodeInput(sh *shape, i int) *node {
	in := sh.inputs[i]
	switch {
	case in.link != nil && in.link.stale != nil:
		g.report(in.link.stale)
	case in.node() == nil:
		g.reject(sh, "needs a link from the source schema as input %d", i+1)
	}
	return in.node()
}
