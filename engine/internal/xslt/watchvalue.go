package xslt

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/trace"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// The functions here carry the step behind a value wherever the value is kept: in a variable, a key or the field of a script.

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
func (r *Runner) watchedIndexOf(k *key, document xmldoc.Node) (index *keyIndex) {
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
