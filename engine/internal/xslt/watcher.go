package xslt

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/trace"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// watcher is the part of a Runner that counts points and records steps.
//
// Steps are joined by way of a stack. Whatever reads a node, or uses a variable, puts a step on it. Whatever consumes a value,
// be it a probe, a variable, a test or an instruction that writes, takes the steps that were put there since it began as its inputs.
type watcher struct {
	runner *Runner
	counts []uint32

	steps   []*trace.Step
	pending []*trace.Step
	// base is where the pending steps of the running instruction begin.
	base   int
	within *trace.Step
	// written holds the steps that made each node of the result, or of a fragment.
	written map[xmldoc.Node][]*trace.Step
	// textSize is how much text has gone into a result whose method is text or html.
	textSize int
	// These hold the step behind each local variable, argument and global variable, by the index that the Runner gives its value.
	locals, arguments, globals map[int]*trace.Step
	// indexes holds what the index of each key was built from, and lastCalls the latest call that named each field of a script.
	indexes   map[indexName]*trace.Step
	lastCalls map[string]*trace.Step

	finished *trace.Trace
}

// Counts returns how often the latest run reached each of Stylesheet.Points, even if it failed. The next run overwrites them.
func (r *Runner) Counts() []uint32 {
	if r.watcher == nil {
		return nil
	}
	return r.watcher.counts
}

// Trace returns the steps of the latest run, or nil unless the stylesheet is traced. After a failure it has no Written.
func (r *Runner) Trace() *trace.Trace {
	if r.watcher == nil {
		return nil
	}
	return r.watcher.finished
}

func (w *watcher) begin() {
	clear(w.counts)
	*w = watcher{runner: w.runner, counts: w.counts}
	if w.isTracing() {
		w.written = map[xmldoc.Node][]*trace.Step{}
		w.locals = map[int]*trace.Step{}
		w.arguments = map[int]*trace.Step{}
		w.globals = map[int]*trace.Step{}
		w.indexes = map[indexName]*trace.Step{}
		w.lastCalls = map[string]*trace.Step{}
	}
}

func (w *watcher) isTracing() bool { return w.runner.sheet.options.Watch.Level == trace.Tracing }

func (w *watcher) reach(point int) {
	if point != noPoint {
		w.counts[point]++
	}
}

func (w *watcher) point(index int) *trace.Point {
	if index == noPoint {
		return nil
	}
	return &w.runner.sheet.options.Watch.Points.All[index]
}

// record adds a step, within whatever is running.
func (w *watcher) record(step trace.Step) *trace.Step {
	if len(w.steps)+len(w.pending) >= trace.MaxSteps {
		w.runner.Fail(trace.ErrTooLarge)
	}
	step.Within = w.within
	w.steps = append(w.steps, &step)
	return &step
}

// use makes a step, if there is one, an input of whatever consumes the value being computed.
func (w *watcher) use(step *trace.Step) {
	if step != nil {
		w.pending = append(w.pending, step)
	}
}

func (w *watcher) takeFrom(first int) []*trace.Step {
	taken := slices.Clone(w.pending[first:])
	w.pending = w.pending[:first]
	return taken
}

// take returns all that the running instruction has used so far.
func (w *watcher) take() []*trace.Step { return w.takeFrom(w.base) }

// gather runs an evaluation, and returns one step for all that it used, or nil if that is nothing.
func (w *watcher) gather(action trace.Action, evaluate func()) *trace.Step {
	first := len(w.pending)
	evaluate()
	if len(w.pending) == first {
		return nil
	}
	return w.record(trace.Step{Action: action, Inputs: w.takeFrom(first)})
}

// Select implements xpath.Watcher.
func (w *watcher) Select(predicate func()) { w.use(w.gather(trace.Selected, predicate)) }

// Found implements xpath.Watcher. Whether a text node is there depends on its element's text.
func (w *watcher) Found(n xmldoc.Node) {
	switch {
	case n.Kind() == xmldoc.Text:
		w.Read(n)
	case w.isInput(n):
		w.use(w.record(trace.Step{Action: trace.FoundNode, Node: ownerOf(n)}))
	case len(w.written[n]) > 0:
		w.Select(func() { w.use(w.written[n][0]) })
	}
}

// Read implements xpath.Watcher. To read a node of a fragment is to use the steps that wrote it.
func (w *watcher) Read(n xmldoc.Node) {
	owner := ownerOf(n)
	isWhole := n == owner && n.Kind() <= xmldoc.Element && n.FirstElement().Valid()
	switch {
	case !w.isInput(n):
		w.pending = append(w.pending, w.written[owner]...)
		if isWhole {
			for child := range n.Elements() {
				w.Read(child)
			}
		}
	case isWhole:
		w.use(w.record(trace.Step{Action: trace.ReadAllText, Node: owner}))
	case !w.hasJustRead(owner):
		w.use(w.record(trace.Step{Action: trace.ReadText, Node: owner, Value: kept(n.Text()), HasValue: true}))
	}
}

// readAll reads nodes, if the stylesheet is traced.
func (w *watcher) readAll(nodes []xmldoc.Node) {
	for _, n := range nodes {
		if w.isTracing() {
			w.Read(n)
		}
	}
}

// hasJustRead reports whether the latest pending step is a link that read a node. A probe passes its nodes on, so each
// probe around it would read them again.
func (w *watcher) hasJustRead(n xmldoc.Node) bool {
	if len(w.pending) <= w.base {
		return false
	}
	step := w.pending[len(w.pending)-1]
	if step.Point == nil {
		return false
	}
	for step.Action == trace.Computed && len(step.Inputs) > 0 {
		step = step.Inputs[len(step.Inputs)-1]
	}
	return step.Action == trace.ReadText && step.Node == n
}

func (w *watcher) isInput(n xmldoc.Node) bool { return n.Tree() == w.runner.document.Tree() }

// ownerOf returns the node by which a trace knows another: an attribute, an element or a document.
func ownerOf(n xmldoc.Node) xmldoc.Node {
	switch n.Kind() {
	case xmldoc.Document, xmldoc.Element, xmldoc.Attribute:
		return n
	}
	return n.Parent()
}

// wrote records a step that made a node or its text, from all that the running instruction has used.
func (w *watcher) wrote(step trace.Step) {
	step.Inputs = w.take()
	if step.Node.Kind() == xmldoc.Attribute {
		delete(w.written, step.Node) // a later attribute replaces one of the same name
	}
	w.written[step.Node] = append(w.written[step.Node], w.record(step))
}

// writeText runs something that adds text to the open node, and records it.
func (w *watcher) writeText(line int, write func()) {
	r := w.runner
	step := trace.Step{Action: trace.WroteText, Point: w.point(line), Node: r.tree.Current()}
	if r.level > 0 || r.sheet.output.Method == "xml" {
		write()
	} else {
		// The text goes by way of a fragment, to be measured. Only text that is not to be escaped keeps its node there.
		written := r.fragment(releasing(func(*Runner, xmldoc.Node) { write() }), xmldoc.Node{})
		text := written.AsString(&r.Context)
		if len(written.Nodes) > 0 {
			r.flaggedText(text, xmldoc.Unescaped)
		} else {
			r.text(text)
		}
		step.Start = w.textSize
		w.textSize += len(text)
		step.End = w.textSize
	}
	w.wrote(step)
}

// leaveOut records that the condition or loop which has just been decided keeps some nodes out of the open one.
func (w *watcher) leaveOut(names []string) {
	if len(names) > 0 {
		w.wrote(trace.Step{Action: trace.LeftOut, Node: w.runner.tree.Current(), Names: names})
	}
}

// copyNode copies a node to the result, and records where each part of it came from.
func (w *watcher) copyNode(line int, n xmldoc.Node) {
	r := w.runner
	switch n.Kind() {
	case xmldoc.Document:
		for child := n.FirstChild(); child.Valid(); child = child.NextSibling() {
			w.copyNode(line, child)
		}
	case xmldoc.Text:
		w.Read(n)
		w.writeText(line, func() { r.copyNode(n) })
	case xmldoc.Attribute:
		r.copyNode(n)
		w.copied(line, n, r.tree.Current().Attr(n.Name().Space, n.Name().Local))
	case xmldoc.Element:
		r.admitTree(n)
		w.copied(line, n, r.tree.Copy(n))
	default:
		r.copyNode(n)
	}
}

// copied records the steps for an attribute, or for an element and all that is inside it.
func (w *watcher) copied(line int, original, duplicate xmldoc.Node) {
	text := trace.Step{Action: trace.WroteText, Point: w.point(line), Node: duplicate}
	if original.Kind() == xmldoc.Attribute {
		w.Read(original)
		w.wrote(text)
		return
	}
	w.Found(original)
	w.wrote(trace.Step{Action: trace.WroteNode, Point: w.point(line), Node: duplicate})
	for attribute := range original.Attributes() {
		w.copied(line, attribute, duplicate.Attr(attribute.Name().Space, attribute.Name().Local))
	}
	if !original.FirstChild().Valid() {
		w.Read(original)
		w.wrote(text)
	}
	other := duplicate.FirstElement()
	for child := original.FirstChild(); child.Valid(); child = child.NextSibling() {
		switch child.Kind() {
		case xmldoc.Element:
			w.copied(line, child, other)
			other = other.NextElement()
		case xmldoc.Text:
			if w.runner.level == 0 {
				text.Start = w.textSize
				w.textSize += len(child.Text())
				text.End = w.textSize
			}
			w.Read(child)
			w.wrote(text)
		}
	}
}
