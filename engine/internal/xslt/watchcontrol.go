package xslt

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/trace"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// The functions here watch conditions and loops.

// watchedBranch compiles the test and the content of xsl:if or xsl:when. In generated text a probe watches the test, and a
// test without one only says which links lead to the content.
func (c *compiler) watchedBranch(e element) (expression, instruction) {
	w := c.watch
	w.neverHolds = false
	test := c.expression(e, "test", ".")
	switch point := c.pointFor(trace.Condition, e, "test"); {
	case point != noPoint:
		c.mayDecide(point, nil)
		test.Expr = c.watchTest(e, point, test.Expr)
	case !strings.HasPrefix(e.AttrText("test"), ProbeIf) && c.isTracing():
		test.Expr = xpath.Around(test.Expr, func(c *xpath.Context, _ xmldoc.Node, evaluate func()) {
			evaluate()
			w := runnerOf(c).watcher
			w.within = w.record(trace.Step{Action: trace.WentInto, Inputs: w.take()})
		})
	}
	if w.neverHolds {
		w.deadDepth++
		defer func() { w.deadDepth-- }()
	}
	return test, c.content(e)
}

// watchTest counts the outcome of a test. When tracing, what follows is within that outcome, and the branches that it rules
// out are left out.
func (c *compiler) watchTest(e element, point int, test *xpath.Expr) *xpath.Expr {
	if !c.isTracing() {
		return countOutcome(point, test)
	}
	own := namesWrittenBy(e.Node, nil)
	var later []string
	for branch := e.NextElement(); e.is("when") && branch.Valid(); branch = branch.NextElement() {
		later = namesWrittenBy(branch, later)
	}
	return xpath.Derive(xpath.Expr{Type: xpath.Boolean, AsBool: func(c *xpath.Context, n xmldoc.Node) bool {
		w := runnerOf(c).watcher
		holds := test.AsBool(c, n)
		w.reach(outcomeOf(point, holds))
		w.within = w.record(trace.Step{Action: trace.Decided, Point: w.point(outcomeOf(point, holds)), Inputs: w.take()})
		if holds {
			w.leaveOut(later)
		} else {
			w.leaveOut(own)
		}
		return holds
	}}, test)
}

// namesWrittenBy adds the names of what the content of a stylesheet's element writes, without what is inside those.
func namesWrittenBy(parent xmldoc.Node, names []string) []string {
	add := func(name string) {
		if strings.Contains(name, "{") {
			name = "*"
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for child := parent.FirstChild(); child.Valid(); child = child.NextSibling() {
		if child.Kind() == xmldoc.Text && !xmldoc.IsBlank(child.Text()) {
			add("text()")
		}
		if child.Kind() != xmldoc.Element {
			continue
		}
		qualified := child.AttrText("name")
		local := qualified[strings.IndexByte(qualified, ':')+1:]
		switch instruction := child.Name().Local; {
		case child.Name().Space != xslSpace:
			add(instruction)
		case instruction == "element":
			add(local)
		case instruction == "attribute":
			add("@" + local)
		case hasWord("text value-of number", instruction):
			add("text()")
		case hasWord("copy copy-of call-template apply-templates apply-imports", instruction):
			add("*")
		case hasWord("if choose when otherwise for-each", instruction):
			names = namesWrittenBy(child, names)
		}
	}
	return names
}

// watchedSelection wraps the selection of xsl:for-each or xsl:apply-templates, unless a probe does.
func (c *compiler) watchedSelection(e element, selection expression) expression {
	if c.watch == nil || strings.HasPrefix(e.AttrText("select"), ProbeLoop) {
		return selection
	}
	point := noPoint
	if e.is("for-each") {
		point = c.pointFor(trace.Loop, e, "select")
	}
	selection.Expr = c.watchSelection(e, point, selection.Expr)
	return selection
}

// watchSelection counts the outcome of a loop. When tracing, what follows is within the loop.
func (c *compiler) watchSelection(e element, point int, selection *xpath.Expr) *xpath.Expr {
	const repeated, empty = 1, 2 // after the point for a loop that is entered
	if point != noPoint {
		c.mayReach(point)
		c.mayReach(point + repeated)
		c.mayReach(point + empty)
	}
	isTracing, names := c.isTracing(), []string{"*"}
	if e.is("for-each") {
		names = namesWrittenBy(e.Node, nil)
	}
	return xpath.Derive(xpath.Expr{Type: xpath.NodeSet, AsNodes: func(c *xpath.Context, n xmldoc.Node) []xmldoc.Node {
		w := runnerOf(c).watcher
		nodes := selection.AsNodes(c, n)
		outcome := point
		switch {
		case point == noPoint:
		case len(nodes) == 0:
			outcome += empty
		case len(nodes) > 1:
			w.reach(point + repeated)
		}
		w.reach(outcome)
		if isTracing {
			w.within = w.record(trace.Step{Action: trace.Looped, Point: w.point(outcome), Inputs: w.take(), Size: len(nodes)})
			if len(nodes) == 0 {
				w.leaveOut(names)
			}
		}
		return nodes
	}}, selection)
}

// watchTurn wraps the content of xsl:for-each or of a template rule. What is pending when a turn begins was read to sort the
// nodes or to match a pattern, and decides this turn and all that follow.
func (c *compiler) watchTurn(body instruction) instruction {
	if !c.isTracing() {
		return body
	}
	return func(r *Runner, n xmldoc.Node) {
		w := r.watcher
		if len(w.pending) > w.base {
			w.within = w.record(trace.Step{Action: trace.WentInto, Inputs: w.take()})
		}
		loop := w.within
		turn := trace.Step{Action: trace.Turned, Node: ownerOf(n), Position: r.Position, Size: r.Size}
		for around := loop; around != nil && around.Action != trace.Turned; around = around.Within {
			if around.Action == trace.Looped {
				turn.Point = around.Point
				break
			}
		}
		// A node of a fragment is there because of what wrote it.
		if !w.isInput(n) {
			w.Found(n)
			turn.Inputs = w.take()
		}
		w.within = w.record(turn)
		body(r, n)
		w.within = loop
	}
}
