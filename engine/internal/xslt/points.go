package xslt

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/trace"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Watch asks for a stylesheet that counts or traces what it does. The compiler then wraps its closures in others, so a
// stylesheet that is not watched has none of that work in it.
type Watch struct {
	Level trace.Level
	// Points may hold those of the probes already. The stylesheet's own are added.
	Points *trace.Points
	// Place, if set, may move a point before it is added. It returns false for one in text that the user did not write.
	Place func(*trace.Point) bool
	// Ran, if set, is given the counts after each run, on that run's goroutine. It must not keep them.
	Ran func(counts []uint32)
}

// noPoint is the index for what is not a point.
const noPoint = -1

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
	if c.watch.Place != nil && !c.watch.Place(&p) {
		return noPoint
	}
	return c.watch.Points.Add(p)
}

// pointFor lists the condition or loop that an attribute gives.
func (c *compiler) pointFor(kind trace.Kind, e element, local string) int {
	return c.addPoint(trace.Point{
		Kind: kind, Text: strings.Join(strings.Fields(e.AttrText(local)), " "),
		Source: e.module.source, Span: e.spanOf(e.attr(local)), Unreachable: "nothing calls its template",
	})
}

// linePoint lists the line that holds an offset. Of a long line it takes only the piece, so that a file without line
// breaks has more than one point.
func (c *compiler) linePoint(source *diag.Source, offset int, unreachable string) int {
	const longest = 400
	text := source.Text
	before := text[max(offset-longest, 0):offset]
	start := offset
	if at := strings.LastIndexAny(before, "\r\n"); at >= 0 || offset <= longest {
		start = offset - len(strings.TrimLeft(before[at+1:], " \t"))
	}
	line := text[start:min(start+longest, len(text))]
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	return c.addPoint(trace.Point{
		Kind: trace.Line, Text: strings.ToValidUTF8(strings.TrimSpace(line), ""),
		Source: source, Span: diag.Span{Start: start, End: start + len(line)}, Unreachable: unreachable,
	})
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

// statementCounter returns the function that lists the statements of a script, or nil if they are not counted.
func (c *compiler) statementCounter(s *script) func(*csharp.Method, diag.Location) int {
	if c.watch == nil {
		return nil
	}
	return func(m *csharp.Method, at diag.Location) int {
		point := c.linePoint(s.files[at.File], at.Span.Start, "nothing calls its method")
		c.watch.byMethod[m] = append(c.watch.byMethod[m], point)
		return point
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
