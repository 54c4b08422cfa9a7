package xslt

import (
	"sort"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/trace"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// A stylesheet may read a copy of the input, and write a draft of the result. The functions here turn the steps of a run,
// which name the nodes of those two, into a trace that names the nodes which the caller knows.

// end hands over the counts and makes the trace. A run that failed has no result.
func (w *watcher) end(input, draft, result xmldoc.Node) {
	if ran := w.runner.sheet.options.Watch.Ran; ran != nil {
		ran(w.counts)
	}
	if !w.isTracing() {
		return
	}
	known := make(map[xmldoc.Node]xmldoc.Node, 2*len(w.written))
	pairNodes(w.runner.document, input, known)
	switch method := w.runner.sheet.output.Method; {
	case !result.Valid():
	case method == "html":
		w.nameOmissionsInFull(draft)
		w.placeInHTML(draft, func(n xmldoc.Node) { known[n] = result })
		known[draft] = result
	case method == "text":
		walk(draft, func(n xmldoc.Node) { known[n] = result }, nil)
		known[draft] = result
	case haveSameElements(draft, result):
		pairNodes(draft, result, known)
	default:
		w.pairWithReparsed(draft, result, known)
	}
	w.finished = &trace.Trace{Steps: w.steps, Written: make(map[xmldoc.Node][]*trace.Step, len(w.written))}
	for _, step := range w.steps {
		if !step.Node.Valid() {
			continue
		}
		isCurrent := len(w.written[step.Node]) != 1 || w.written[step.Node][0] == step // or else its attribute was written again
		step.Node = known[step.Node]
		if step.Action >= trace.WroteNode && step.Node.Valid() && isCurrent {
			w.finished.Written[step.Node] = append(w.finished.Written[step.Node], step)
		}
	}
}

// pairNodes matches the elements and attributes of two trees of the same shape.
func pairNodes(a, b xmldoc.Node, pairs map[xmldoc.Node]xmldoc.Node) {
	pairs[a] = b
	pairAttributes(a, b, pairs)
	other := b.FirstElement()
	for child := range a.Elements() {
		pairNodes(child, other, pairs)
		other = other.NextElement()
	}
}

func pairAttributes(a, b xmldoc.Node, pairs map[xmldoc.Node]xmldoc.Node) {
	for attribute := range a.Attributes() {
		pairs[attribute] = b.Attr(attribute.Name().Space, attribute.Name().Local)
	}
}

func haveSameElements(a, b xmldoc.Node) bool {
	other := b.FirstElement()
	for child := range a.Elements() {
		if !other.Valid() || child.Name().ID != other.Name().ID || !haveSameElements(child, other) {
			return false
		}
		other = other.NextElement()
	}
	return !other.Valid()
}

// nameOmissionsInFull settles what was left out of a draft while that still has elements, which HTML as text has not.
// Each name becomes a path from the root.
func (w *watcher) nameOmissionsInFull(draft xmldoc.Node) {
	paths := map[*trace.Step][]string{}
	for _, omission := range (&trace.Trace{Steps: w.steps}).Omissions() {
		path := strings.TrimPrefix(trace.PathOf(omission.Step.Node)+"/"+omission.Name, "/")
		paths[omission.Step] = append(paths[omission.Step], path)
	}
	for _, step := range w.steps {
		if step.Action == trace.LeftOut && step.Node.Tree() == draft.Tree() {
			step.Names = paths[step]
		}
	}
}

// placeInHTML gives each step that wrote into a draft its place in the HTML, and shows each node of the draft to visit.
//
// A step that wrote text has its place among all the draft's text. Those steps and the text nodes are both in document order,
// so one pass cuts each node into the pieces of its steps, and escapes each piece to learn its length.
func (w *watcher) placeInHTML(draft xmldoc.Node, visit func(xmldoc.Node)) {
	o := &w.runner.sheet.output
	var pieces []*trace.Step
	for _, step := range w.steps {
		if step.Action == trace.WroteText && step.Node.Tree() == draft.Tree() && step.Node.Kind() != xmldoc.Attribute {
			pieces = append(pieces, step)
		}
	}
	o.appendHTML(nil, draft, func(n xmldoc.Node, start, end int) {
		visit(n)
		if n.Kind() != xmldoc.Text {
			if steps := w.written[n]; len(steps) > 0 {
				steps[0].Start = start
				steps[0].End = end
			}
			return
		}
		for rest := n.Text(); rest != "" && len(pieces) > 0; pieces = pieces[1:] {
			step := pieces[0]
			size := min(step.End-step.Start, len(rest))
			step.Start = start
			start += len(o.appendTextOf(nil, n, rest[:size]))
			step.End = start
			rest = rest[size:]
		}
	})
	// Those that remain wrote nothing, and an empty place at the start would stand for the whole text.
	for _, step := range pieces {
		step.Start = 1
		step.End = 1
	}
}

// pairWithReparsed serves a draft that has markup as text, so that its result has other elements. It writes and parses the
// draft again, as Runner.reparse did, and matches nodes by where they stand in that text.
//
// An element that starts at the same place in both is the same. Any other of the draft lay inside a CDATA section or a
// comment, and belongs to the element around that. Any other of the result came out of text, and so from the steps that wrote that.
func (w *watcher) pairWithReparsed(draft, result xmldoc.Node, known map[xmldoc.Node]xmldoc.Node) {
	const opening, closing = "<result>", "</result>"
	drafted := map[int]xmldoc.Node{}
	var texts []placedNode
	written := xmldoc.AppendWith([]byte(opening), draft, xmldoc.WriteOptions{OnNode: func(n xmldoc.Node, span diag.Span) {
		switch n.Kind() {
		case xmldoc.Element:
			drafted[span.Start] = n
		case xmldoc.Text:
			texts = append(texts, placedNode{n, span})
		}
	}})
	parsed, err := xmldoc.ParseText(new(xmldoc.Tree), string(written)+closing)
	if err != nil || !haveSameElements(parsed.FirstElement(), result) {
		return
	}
	final := map[xmldoc.Node]xmldoc.Node{}
	pairNodes(parsed.FirstElement(), result, final)
	known[draft] = result
	// sources holds one step for all the text of each element of the draft.
	sources := map[xmldoc.Node]*trace.Step{}
	walk(parsed.FirstElement(), func(n xmldoc.Node) {
		if n.Kind() != xmldoc.Element {
			return
		}
		start := n.Span().Start
		if same, isDrafted := drafted[start]; isDrafted {
			known[same] = final[n]
			pairAttributes(same, final[n], known)
		} else if at := sort.Search(len(texts), func(i int) bool { return texts[i].span.End > start }); at < len(texts) {
			w.deriveFromText(final[n], texts[at].Parent(), sources, known)
		}
	}, nil)
	walk(draft, func(n xmldoc.Node) {
		if _, isPaired := known[n]; !isPaired && n.Kind() == xmldoc.Element {
			known[n] = known[n.Parent()]
			for attribute := range n.Attributes() {
				known[attribute] = known[n]
			}
		}
	}, nil)
}

type placedNode struct {
	xmldoc.Node
	span diag.Span
}

// deriveFromText adds steps for an element of the result and its attributes, whose markup was text in an element of the draft.
func (w *watcher) deriveFromText(made, holder xmldoc.Node, sources map[xmldoc.Node]*trace.Step, known map[xmldoc.Node]xmldoc.Node) {
	if sources[holder] == nil {
		sources[holder] = &trace.Step{Action: trace.Computed, Inputs: w.written[holder]}
		w.steps = append(w.steps, sources[holder])
	}
	add := func(n xmldoc.Node) {
		known[n] = n
		w.steps = append(w.steps, &trace.Step{Action: trace.WroteText, Node: n, Inputs: []*trace.Step{sources[holder]}})
	}
	add(made)
	for attribute := range made.Attributes() {
		add(attribute)
	}
}
