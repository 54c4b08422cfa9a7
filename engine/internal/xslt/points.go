package xslt

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/trace"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// Watch asks for a stylesheet that counts or traces what it does. The compiler then wraps its closures in others, so a
// stylesheet that is not watched has none of that work in it.
type Watch struct {
	Level trace.Level
	// Points may hold those of the probes already. The stylesheet's own are added.
	Points *trace.Points
	// IsGenerated, if set, tells the text that the user did not write, which has no points but its probes.
	IsGenerated func(source *diag.Source, offset int) bool
	// Place, if set, may move a point before it is added.
	Place func(trace.Point) trace.Point
	// Ran, if set, is given the counts after each run, on that run's goroutine. It must not keep them.
	Ran func(counts []uint32)
}

// noPoint is the index for what is not a point.
const noPoint = -1

// These say why a point cannot be reached.
const (
	uncalledTemplate = "nothing calls its template"
	uncalledMethod   = "nothing calls its method"
)

// longestPoint bounds the text of a line or of a statement, in bytes.
const longestPoint = 400

// watchPlan is what the compiler of a watched stylesheet keeps. A point is listed as unreachable, and cleared of that
// if it is compiled in a template or method that something can call, outside any condition that never holds.
type watchPlan struct {
	Watch
	// unit is the template being compiled. That of a rule, a global or a key is nil, since any input may run it.
	unit *template
	// byUnit holds the points of each template, and calls the templates that each calls.
	byUnit   map[*template][]int
	calls    map[*template][]*template
	byMethod map[*csharp.Method][]int
	// neverHolds says that the test just compiled is always false, and deadDepth counts such tests around this place.
	neverHolds bool
	deadDepth  int
	// line is the point of the instruction being compiled.
	line int
}

func newWatchPlan(w Watch) *watchPlan {
	if w.Level == trace.Off {
		return nil
	}
	return &watchPlan{Watch: w, byUnit: map[*template][]int{}, calls: map[*template][]*template{}, byMethod: map[*csharp.Method][]int{}, line: noPoint}
}

func (c *compiler) isTracing() bool { return c.options.Watch.Level == trace.Tracing }

// Points returns the points of a stylesheet that is watched. Runner.Counts has the same order.
func (s *Stylesheet) Points() []trace.Point {
	if s.options.Watch.Level == trace.Off {
		return nil
	}
	return s.options.Watch.Points.All
}

// addPoint lists a point, unless its text is generated.
func (c *compiler) addPoint(p trace.Point) int {
	if c.isGenerated(p.Source, p.Span.Start) {
		return noPoint
	}
	if c.watch.Place != nil {
		p = c.watch.Place(p)
	}
	return c.watch.Points.Add(p)
}

func (c *compiler) isGenerated(source *diag.Source, offset int) bool {
	return c.watch.IsGenerated != nil && c.watch.IsGenerated(source, offset)
}

// pointFor lists the condition or loop that an attribute gives.
func (c *compiler) pointFor(kind trace.Kind, e element, local string) int {
	return c.addPoint(trace.Point{
		Kind: kind, Text: onOneLine(e.AttrText(local)),
		Source: e.module.source, Span: e.spanOf(e.attr(local)), Unreachable: uncalledTemplate,
	})
}

func onOneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// innerConditionCounter serves as xpath.Env.Condition, for an expression whose text is all or part of an attribute.
func (c *compiler) innerConditionCounter(e element, attribute xmldoc.Node, text string) func(diag.Span) func(*xpath.Context, bool) {
	return func(part diag.Span) func(*xpath.Context, bool) {
		span, isExact := e.spanInXPath(attribute, text, part)
		if !isExact {
			// Escapes only lengthen a text, so this lies in the attribute, and it tells two like conditions apart.
			span.Start += part.Start
		}
		point := c.addPoint(trace.Point{
			Kind: trace.Condition, Text: onOneLine(text[part.Start:part.End]), Source: e.module.source, Span: span, Unreachable: uncalledTemplate,
		})
		if point == noPoint {
			return nil
		}
		c.mayDecide(point, nil)
		return func(c *xpath.Context, holds bool) { runnerOf(c).watcher.reach(outcomeOf(point, holds)) }
	}
}

// linePoint lists the line that holds an offset. Of a long line it takes only the piece, so that a file without line
// breaks has more than one point.
func (c *compiler) linePoint(source *diag.Source, offset int) int {
	if c.isGenerated(source, offset) {
		return noPoint
	}
	before := source.Text[max(offset-longestPoint, 0):offset]
	start := offset
	if at := strings.LastIndexAny(before, "\r\n"); at >= 0 || offset <= longestPoint {
		start = offset - len(strings.TrimLeft(before[at+1:], " \t"))
	}
	return c.addPoint(firstLineOf(source, diag.Span{Start: start, End: len(source.Text)}, uncalledTemplate))
}

// firstLineOf returns a point for as much of some code as lies on the line where it starts.
func firstLineOf(source *diag.Source, code diag.Span, unreachable string) trace.Point {
	line := source.Text[code.Start:min(code.End, code.Start+longestPoint)]
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	return trace.Point{
		Kind: trace.Line, Text: strings.ToValidUTF8(strings.TrimSpace(line), ""),
		Source: source, Span: diag.Span{Start: code.Start, End: code.Start + len(line)}, Unreachable: unreachable,
	}
}

// mayReach notes that the code being compiled has a point.
func (c *compiler) mayReach(point int) {
	if w := c.watch; point != noPoint && w.deadDepth == 0 {
		w.byUnit[w.unit] = append(w.byUnit[w.unit], point)
	}
}

// mayCall notes that the code being compiled calls a template.
func (c *compiler) mayCall(t *template) {
	if w := c.watch; w != nil && t != nil && w.deadDepth == 0 {
		w.calls[w.unit] = append(w.calls[w.unit], t)
	}
}

// enterUnit begins the compiling of a template, or with nil of anything else.
func (c *compiler) enterUnit(t *template, match xmldoc.Node) {
	if c.watch == nil {
		return
	}
	c.watch.unit = t
	if match.Valid() {
		c.watch.unit = nil
	}
}

// scriptCounter returns what lists the statements and the conditions of a script, or nil if they are not counted.
func (c *compiler) scriptCounter(s *script) *csharp.Counter {
	if c.watch == nil {
		return nil
	}
	byMethod := c.watch.byMethod
	return &csharp.Counter{
		Statement: func(m *csharp.Method, at diag.Location) int {
			point := c.addPoint(firstLineOf(s.files[at.File], at.Span, uncalledMethod))
			byMethod[m] = append(byMethod[m], point)
			return point
		},
		Condition: func(m *csharp.Method, at diag.Location) (ifTrue, ifFalse int) {
			source := s.files[at.File]
			point := c.addPoint(trace.Point{
				Kind: trace.Condition, Text: onOneLine(source.Text[at.Span.Start:at.Span.End]), Source: source, Span: at.Span, Unreachable: uncalledMethod,
			})
			if point == noPoint {
				return noPoint, noPoint
			}
			byMethod[m] = append(byMethod[m], outcomeOf(point, true), outcomeOf(point, false))
			return outcomeOf(point, true), outcomeOf(point, false)
		},
	}
}

// mayRun notes that the code being compiled calls a script's method.
func (c *compiler) mayRun(method *csharp.Method) {
	if c.watch == nil {
		return
	}
	for _, m := range method.Reachable() {
		for _, point := range c.watch.byMethod[m] {
			c.mayReach(point)
		}
	}
}

// settleReach clears the points of every template that can be called.
func (w *watchPlan) settleReach() {
	units := []*template{nil}
	seen := map[*template]bool{nil: true}
	for i := 0; i < len(units); i++ {
		for _, point := range w.byUnit[units[i]] {
			w.Points.All[point].Unreachable = ""
		}
		for _, callee := range w.calls[units[i]] {
			if !seen[callee] {
				seen[callee] = true
				units = append(units, callee)
			}
		}
	}
}
