package btm

import (
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/functoid"
	"github.com/debatch/debatch/engine/internal/trace"
	"github.com/debatch/debatch/engine/internal/xslt"
)

// A map that is watched is generated as any other, with a probe around each link, functoid, condition and loop; see
// xslt.ProbeValue. The probes must not change what is generated, so an expression holds their text between these two
// characters, which XML does not allow. That text does not count towards the expression's length.
const (
	probeStart = '\x01'
	probeEnd   = '\x02'
)

// plainLength returns the length that an expression would have without its probes.
func plainLength(expression string) int {
	if !hasProbes(expression) {
		return len(expression)
	}
	length, depth := 0, 0
	for i := range len(expression) {
		switch {
		case expression[i] == probeStart:
			depth++
		case expression[i] == probeEnd:
			depth--
		case depth == 0:
			length++
		}
	}
	return length
}

func hasProbes(expression string) bool { return strings.IndexByte(expression, probeStart) >= 0 }

// withoutProbeMarks returns an expression as it is written.
func withoutProbeMarks(expression string) string {
	return strings.ReplaceAll(strings.ReplaceAll(expression, string(probeStart), ""), string(probeEnd), "")
}

// probe wraps an expression in the call of a probe.
func probe(function string, point int, expression string, others ...string) string {
	rest := ""
	for _, other := range others {
		rest += ", " + other
	}
	return string(probeStart) + function + "('" + strconv.Itoa(point) + "', " + string(probeEnd) + expression + string(probeStart) + rest + ")" + string(probeEnd)
}

// listPoints lists every link and functoid, so that those which are never compiled are known too.
func (g *generator) listPoints() {
	if g.points == nil {
		return
	}
	g.points.Grow(len(g.links) + len(g.shapes))
	for _, l := range g.links {
		l.point = g.listUnused(g.pointOfLink(trace.Link, l, l.describe()))
	}
	for _, s := range g.shapes {
		s.point = g.listUnused(g.pointOfShape(trace.Functoid, s, s.title()))
	}
}

const unused = "nothing that the map writes depends on it"

func (g *generator) listUnused(p trace.Point) int {
	p.Unreachable = unused
	return g.points.Add(p)
}

func (g *generator) pointOfLink(kind trace.Kind, l *link, text string) trace.Point {
	p := trace.Point{Kind: kind, LinkID: l.id, Text: text, Source: g.source, Span: l.element.Span()}
	if l.source != nil {
		p.SourcePath = l.source.String()
	}
	return p
}

func (g *generator) pointOfShape(kind trace.Kind, s *shape, text string) trace.Point {
	return trace.Point{Kind: kind, FunctoidID: s.id, Text: text, Source: g.source, Span: s.element.Span()}
}

// describe names the two ends of a link.
func (l *link) describe() string {
	end := func(n *node, s *shape) string {
		switch {
		case n != nil:
			return n.String()
		case s != nil:
			return s.title()
		}
		return "nothing"
	}
	return end(l.source, l.fromShape) + " → " + end(l.target, l.toShape)
}

// title names a functoid by its kind, and its label or else its ID.
func (s *shape) title() string {
	if label := s.element.AttrText("Label"); label != "" {
		return s.name() + " " + strconv.Quote(label)
	}
	return s.name() + " " + s.id
}

// formula describes a functoid with its inputs, such as Equal(Order/Kind, "rush").
func (s *shape) formula() string {
	inputs := make([]string, len(s.inputs))
	for i, in := range s.inputs {
		inputs[i] = in.describe()
	}
	return s.name() + "(" + strings.Join(inputs, ", ") + ")"
}

// alongLink watches the value that a link takes from a functoid.
func (g *generator) alongLink(l *link, value functoid.Operand) functoid.Operand {
	if g.points != nil {
		value.XPath = probe(xslt.ProbeValue, l.point, value.XPath)
		g.noteConstant(value)
	}
	return value
}

// readSource watches the value that a link takes from the source node at the end of a path.
func (g *generator) readSource(l *link, value functoid.Operand, path string) functoid.Operand {
	if g.points != nil {
		value.XPath = probe(xslt.ProbeRead, l.point, value.XPath, path)
		g.noteConstant(value)
	}
	return value
}

// noteConstant keeps the probes of a constant for the functoid being computed, which may use only the constant itself.
func (g *generator) noteConstant(value functoid.Operand) {
	if value.Value != nil {
		g.constantInputs = append(g.constantInputs, value.XPath)
	}
}

// watchedResult computes a functoid and watches its result. The probe also evaluates those of the functoid's inputs that
// have no place in the result: constants that were folded into it, and links that carry no value.
func (g *generator) watchedResult(sh *shape, s scope) functoid.Operand {
	if g.points == nil {
		return g.compute(sh, s)
	}
	outer := g.constantInputs
	g.constantInputs = nil
	result := g.compute(sh, s)
	var others []string
	for _, constant := range g.constantInputs {
		if !strings.Contains(result.XPath, constant) {
			others = append(others, constant)
		}
	}
	g.constantInputs = outer
	others = append(others, g.inputsWithoutValue(sh, s)...)
	if sh.kind != nil && sh.kind.Category == functoid.Logical && result.Type == functoid.Boolean {
		result.XPath = g.decision(xslt.ProbeLogic, g.pointOfShape(trace.Condition, sh, sh.formula()), result)
	}
	result.XPath = probe(xslt.ProbeValue, sh.point, result.XPath, others...)
	return result
}

// inputsWithoutValue returns probes for the links that a functoid follows without taking a value from them.
func (g *generator) inputsWithoutValue(sh *shape, s scope) []string {
	first := sh.first()
	switch {
	case first.node() != nil && sh.is(functoid.RecordCount):
		return []string{probe(xslt.ProbeNode, first.link.point, g.absolutePath(first.node()))}
	case first.node() != nil && (sh.is(functoid.Existence) || sh.is(functoid.IsNil) || sh.is(functoid.Iteration)):
		return []string{g.presence(first.link, s)}
	case sh.is(functoid.TableExtractor) && first.shape() != nil:
		return []string{probe(xslt.ProbePass, first.link.point, "1")}
	case first.shape().is(functoid.DatabaseLookup) && (sh.is(functoid.ValueExtractor) || sh.is(functoid.ErrorReturn)):
		return []string{g.passage(first.link)}
	}
	return nil
}

// presence returns a probe that counts a link from the source schema if its node is there.
func (g *generator) presence(l *link, s scope) string {
	return probe(xslt.ProbeNode, l.point, g.path(s.at, l.source))
}

// passage returns a probe that counts a link and the functoid that it leaves, after some others.
func (g *generator) passage(l *link, others ...string) string {
	return probe(xslt.ProbePass, l.point, probe(xslt.ProbePass, l.fromShape.point, "1", others...))
}

// through opens a test that always holds, around what a functoid without a value writes through a link. It counts the link,
// the functoid, and some of its inputs.
func (g *generator) through(l *link, s scope, inputs ...input) {
	if g.points == nil {
		return
	}
	var others []string
	for _, in := range inputs {
		if in.node() != nil {
			others = append(others, g.presence(in.link, s))
		}
	}
	g.open("xsl:if", "test", g.passage(l, others...))
}

// throughXSLT is through for a script in XSLT. Inline XSLT is given no values, but the links into it still settle its loops.
func (g *generator) throughXSLT(l *link, s scope) {
	if l.fromShape.isWrittenIn(inlineXSLT) {
		g.through(l, s, l.fromShape.inputs...)
	} else {
		g.through(l, s)
	}
}

// decision wraps a boolean in the probe that counts its outcomes.
func (g *generator) decision(function string, p trace.Point, test functoid.Operand) string {
	p.Unreachable = unused
	if test.Value == nil {
		return probe(function, g.points.Add(p), test.XPath)
	}
	p.Unreachable = "its inputs are constants"
	return probe(function, g.points.Add(p), test.XPath, "'"+strconv.FormatBool(*test.Value == "true")+"'")
}

// condition is a test that decides whether something is written, and where in the map it comes from.
type condition struct {
	test string
	// constant is the value tested, if that is known.
	constant *string
	// link is the one that brings the condition, to shape or else to a target node.
	link  *link
	shape *shape
	// describe words the test. It is called only for a map that is watched.
	describe func() string
	// isOf, if set, is the source node that the test is about. Its outcomes are then named holds and fails, such as present and absent.
	isOf         *node
	holds, fails string
}

// when opens a condition.
func (g *generator) when(c condition) { g.open("xsl:if", "test", g.tested(c)) }

// tested returns the test of a condition. One that a logical functoid gives is left out of coverage, which has that functoid.
func (g *generator) tested(c condition) string {
	if g.points == nil {
		return c.test
	}
	var p trace.Point
	switch {
	case c.isOf != nil:
		p = g.pointOfLink(trace.Condition, c.link, c.isOf.String()+" is "+c.holds)
		p.Holds = p.Text
		p.Fails = c.isOf.String() + " is " + c.fails
	case c.shape != nil:
		p = g.pointOfShape(trace.Condition, c.shape, c.describe())
	case c.link != nil:
		p = g.pointOfLink(trace.Condition, c.link, c.describe())
	default:
		p = trace.Point{Kind: trace.Condition, Text: c.describe(), Source: g.source, Span: g.root.Span(), IsExtra: true}
	}
	p.IsExtra = p.IsExtra || c.link != nil && c.link.isLogical()
	return g.decision(xslt.ProbeIf, p, functoid.Operand{XPath: c.test, Value: c.constant})
}

// describeTest words the condition that a functoid's input gives.
func (in input) describeTest() string {
	if in.shape() != nil {
		return in.shape().formula()
	}
	return in.describe()
}

// loopOn opens a loop on the source nodes at a path. Loops on one node are one point, at the first link from inside it.
func (g *generator) loopOn(n *node, path string) {
	if g.points != nil {
		p := trace.Point{Kind: trace.Loop, Text: n.String(), SourcePath: n.String(), Source: g.source, Span: g.root.Span(), Unreachable: unused}
		for _, l := range g.links {
			if n.holds(l.source) {
				p.Span = l.element.Span()
				break
			}
		}
		path = probe(xslt.ProbeLoop, g.points.Add(p), path)
	}
	g.open("xsl:for-each", "select", path)
}

// isGenerated reports whether a place is in the stylesheet, and in none of the user's scripts there.
func (c *compiled) isGenerated(source *diag.Source, offset int) bool {
	m, _ := c.markAt(offset)
	return source.Name == c.path && m.script == nil
}

// placePoint moves a point from the stylesheet to the script that it lies in.
func (c *compiled) placePoint(p trace.Point) trace.Point {
	if p.Source.Name != c.path {
		return p
	}
	m, offset := c.markAt(p.Span.Start)
	start, line := c.spanInScript(m.script, offset)
	p.Source = c.source
	p.Span = diag.Span{Start: start.Start, End: min(start.Start+p.Span.End-p.Span.Start, len(c.source.Text))}
	p.FunctoidID = m.shape.id
	p.ScriptLine = line
	return p
}
