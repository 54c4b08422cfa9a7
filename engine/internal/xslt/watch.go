package xslt

import (
	"github.com/debatch/debatch/engine/internal/trace"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// The functions here wrap the instructions of a stylesheet that is watched, and record what they write. Those that the compiler
// calls for every stylesheet return what they are given if it is not.

// watchedInstruction compiles an instruction that counts its line. When tracing, it also gets pending steps of its own, and
// ends the condition or loop that it began.
func (c *compiler) watchedInstruction(parent, e element) instruction {
	line := noPoint
	if e.Valid() {
		line = c.linePoint(e.module.source, e.Span().Start)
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
