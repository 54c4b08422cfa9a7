package xslt

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/trace"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// The functions here wrap what the compiler has made, for a stylesheet that is watched. For any other they return it as it is.

// watchedInstruction compiles an instruction that counts its line. When tracing, it also gets pending steps of its own, and
// ends the condition or loop that it began.
func (c *compiler) watchedInstruction(parent, e element) instruction {
	line := noPoint
	if e.Valid() {
		line = c.linePoint(e.module.source, e.Span().Start, "nothing calls its template")
		c.mayReach(line)
	}
	outerLine := c.watch.line
	if e.Valid() {
		c.watch.line = line
	}
	c.frame.depth++ // the wrapping takes as much of the stack as another level would
	run := c.instruction(parent, e)
	c.frame.depth--
	if run == nil {
		run = nothing
	}
	if c.isTracing() {
		run = scoped(recordingWrites(e, c.watch.line, run))
	}
	c.watch.line = outerLine
	if line == noPoint {
		return run
	}
	return func(r *Runner, n xmldoc.Node) {
		r.watcher.reach(line)
		run(r, n)
	}
}

func scoped(run instruction) instruction {
	return func(r *Runner, n xmldoc.Node) {
		w := r.watcher
		base, within := w.base, w.within
		w.base = len(w.pending)
		run(r, n)
		w.pending = w.pending[:w.base]
		w.base, w.within = base, within
	}
}

// recordingWrites serves the instructions that write text. Those that write nodes record them themselves.
func recordingWrites(e element, line int, run instruction) instruction {
	if e.Valid() && !e.is("text") && !e.is("value-of") && !e.is("number") {
		return run
	}
	return func(r *Runner, n xmldoc.Node) { r.watcher.writeText(line, func() { run(r, n) }) }
}

// watchElement wraps the content of an element of the result, which runs once that is open.
func (c *compiler) watchElement(body instruction) instruction {
	if !c.isTracing() {
		return body
	}
	line := c.watch.line
	return func(r *Runner, n xmldoc.Node) {
		r.watcher.wrote(trace.Step{Action: trace.WroteNode, Point: r.watcher.point(line), Node: r.tree.Current()})
		body(r, n)
	}
}

// watchAttribute returns an instruction that writes an attribute and records it.
func (c *compiler) watchAttribute(name func(*Runner, xmldoc.Node) *xmldoc.Name, value expression, site int) instruction {
	line := c.watch.line
	return func(r *Runner, n xmldoc.Node) {
		written, text := name(r, n), r.stringOf(value, n)
		r.site = site
		r.attribute(written, text)
		r.watcher.wrote(trace.Step{Action: trace.WroteText, Point: r.watcher.point(line), Node: r.tree.Current().Attr(written.Space, written.Local)})
	}
}

// watchCopy wraps xsl:copy. An element is recorded by its content, so only other nodes need recording here.
func (c *compiler) watchCopy(run instruction, site int) instruction {
	if !c.isTracing() {
		return run
	}
	line := c.watch.line
	return func(r *Runner, n xmldoc.Node) {
		if n.Kind() > xmldoc.Element {
			r.site = site
			r.watcher.copyNode(line, n)
			return
		}
		r.watcher.Found(n)
		run(r, n)
	}
}

// watchCopyOf returns xsl:copy-of for a traced stylesheet. What chose the nodes decides every one of them.
func (c *compiler) watchCopyOf(selection expression) instruction {
	line := c.watch.line
	return releasing(func(r *Runner, n xmldoc.Node) {
		w := r.watcher
		r.site = selection.site
		value := selection.AsValue(&r.Context, n)
		if value.Type != xpath.NodeSet && len(value.Nodes) == 0 {
			w.writeText(line, func() { r.text(value.AsString(&r.Context)) })
			return
		}
		w.within = w.record(trace.Step{Action: trace.Looped, Inputs: w.take(), Size: len(value.Nodes)})
		if len(value.Nodes) == 0 {
			w.leaveOut([]string{"*"})
		}
		for _, each := range value.Nodes {
			w.copyNode(line, each)
		}
	})
}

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

// watchFragment wraps the content of a variable or an attribute. A fragment of plain text has no nodes by which its steps
// could be found later, so they are used at once. So is whatever kept something out of a fragment.
func (c *compiler) watchFragment(body instruction) instruction {
	if !c.isTracing() {
		return body
	}
	return func(r *Runner, n xmldoc.Node) {
		w, document, size := r.watcher, r.tree.Current(), r.tree.Len()
		body(r, n)
		isPlain := r.tree.Len() <= size+1
		for _, step := range w.written[document] {
			if isPlain || step.Action == trace.LeftOut {
				w.use(step)
			}
		}
		if isPlain {
			delete(w.written, document)
		}
	}
}

// watchBinding wraps the value of a variable or parameter, and has keep store the step behind it.
func (c *compiler) watchBinding(value expression, keep func(*Runner, *trace.Step)) expression {
	if c.isTracing() {
		value.Expr = xpath.Around(value.Expr, func(c *xpath.Context, _ xmldoc.Node, evaluate func()) {
			r := runnerOf(c)
			keep(r, r.watcher.gather(trace.Computed, evaluate))
		})
	}
	return value
}

func keepLocal(slot int) func(*Runner, *trace.Step) {
	return func(r *Runner, step *trace.Step) { r.watcher.locals[r.Frame+slot] = step }
}

// keepArgument stores the step for the argument that is about to be passed.
func keepArgument(r *Runner, step *trace.Step) { r.watcher.arguments[len(r.arguments)] = step }

// takeArgument gives a parameter the step of the latest argument with its name. If that was meant for another template, the
// parameter takes its default, which replaces the step.
func takeArgument(slot int, name xmldoc.ID) instruction {
	return func(r *Runner, _ xmldoc.Node) {
		for i, passed := range slices.Backward(r.arguments) {
			if passed.name == name {
				r.watcher.locals[r.Frame+slot] = r.watcher.arguments[i]
				return
			}
		}
	}
}

// local returns the reference to a local variable.
func (c *compiler) local(slot int, t xpath.Type) *xpath.Expr {
	reference := xpath.Local(slot, t)
	if !c.isTracing() {
		return reference
	}
	return xpath.Before(reference, func(c *xpath.Context, _ xmldoc.Node) {
		w := runnerOf(c).watcher
		w.use(w.locals[c.Frame+slot])
	})
}

// watchGlobal wraps the evaluation of a global variable, which is within nothing, wherever it is first needed.
func (c *compiler) watchGlobal(g *global, value expression) expression {
	if !c.isTracing() {
		return value
	}
	value.Expr = xpath.Around(value.Expr, func(c *xpath.Context, _ xmldoc.Node, evaluate func()) {
		w := runnerOf(c).watcher
		within := w.within
		w.within = nil
		w.globals[g.index] = w.gather(trace.Computed, evaluate)
		w.within = within
	})
	return value
}

// usingGlobal wraps the reference to a global variable.
func (c *compiler) usingGlobal(g *global, reference *xpath.Expr) *xpath.Expr {
	if !c.isTracing() {
		return reference
	}
	return xpath.Around(reference, func(c *xpath.Context, _ xmldoc.Node, evaluate func()) {
		evaluate()
		w := runnerOf(c).watcher
		w.use(w.globals[g.index])
	})
}

// watchedIndexOf is indexOf for a traced stylesheet. All that an index was built from decides each lookup in it.
func (r *Runner) watchedIndexOf(k *key, document xmldoc.Node) (index keyIndex) {
	w, name := r.watcher, indexName{k, document}
	if built := w.gather(trace.Selected, func() { index = r.indexOf(k, document) }); built != nil {
		w.indexes[name] = built
	}
	w.use(w.indexes[name])
	return index
}

// watchScript makes a script count its statements.
func (c *compiler) watchScript(class *csharp.Class, method *csharp.Method, function Function) Function {
	if c.watch == nil {
		return function
	}
	c.mayRun(method)
	return func(call *Call, args []xpath.Value) (xpath.Value, error) {
		instance, err := call.instanceOf(class)
		if err != nil {
			return xpath.Value{}, err
		}
		instance.Reach = runnerOf(call.Context).watcher.reach
		return function(call, args)
	}
}

// watchFields wraps the call of a script's method that names fields. Its result may depend on each earlier call that named one
// of them, and on whatever decided that there was such a call.
func (c *compiler) watchFields(name *xmldoc.Name, arity int, call *xpath.Expr) *xpath.Expr {
	s := c.scripts[name.Space]
	if !c.isTracing() || s == nil || s.class == nil || s.class.Method(name.Local, arity) == nil {
		return call
	}
	fields := s.class.Method(name.Local, arity).Fields()
	if len(fields) == 0 {
		return call
	}
	slices.Sort(fields)
	fields = slices.Compact(fields)
	return xpath.Around(call, func(c *xpath.Context, _ xmldoc.Node, evaluate func()) {
		w := runnerOf(c).watcher
		first := len(w.pending)
		evaluate()
		for _, field := range fields {
			w.use(w.lastCalls[field])
		}
		// The arguments and the earlier calls stay pending, since this call's own result uses them too.
		step := w.record(trace.Step{Action: trace.Remembered, Inputs: slices.Clone(w.pending[first:])})
		for _, field := range fields {
			w.lastCalls[field] = step
		}
	})
}
