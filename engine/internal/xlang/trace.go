package xlang

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/xlang/shapes"
	"github.com/debatch/debatch/engine/internal/xlang/syntax"
)

func (t *task) event(kind host.Kind, shape *shapes.Shape) *host.Event {
	e := &host.Event{Kind: kind, Instance: t.public, Orchestration: t.call.service.Orchestration}
	if shape != nil {
		e.Shape = shape.ID
		e.Name = shape.Name
	}
	return e
}

// trace tells of a shape or a branch, if there is one and anybody listens.
func (t *task) trace(kind host.Kind, shape *shapes.Shape) {
	if t.isTraced && shape != nil {
		e := t.event(kind, shape)
		e.Variables = t.variables
		t.host.Trace(e)
	}
}

func (t *task) traceLeaving(s *step) {
	t.at = s
	e := t.event(host.Left, s.within)
	e.Variables = t.variables
	if s.shown != nil {
		e.Message = t.shownMessage(s.shown)
	}
	t.host.Trace(e)
}

// traceHere tells of something that happens inside the current shape, and perhaps inside an expression.
func (t *task) traceHere(kind host.Kind, name, detail string) {
	var shape *shapes.Shape
	if t.at != nil {
		shape = t.at.within
	}
	e := t.event(kind, shape)
	e.Name = name
	e.Detail = detail
	t.host.Trace(e)
}

func (t *task) traceException(e *exception) {
	if t.isTraced {
		t.traceHere(host.Threw, e.object.Type().FullName(), t.machine.Message(e.object))
	}
}

func (r *run) traceCalls() {
	report := func(kind host.Kind, name, detail string) {
		if r.current != nil {
			r.current.traceHere(kind, name, detail)
		}
	}
	r.machine.OnLog = func(source, text string) { report(host.Logged, source, text) }
	r.machine.OnStandIn = func(name string, _ []string, result string) { report(host.StoodIn, name, result) }
}

// variables lists what the current statement can name, the outermost first.
func (t *task) variables() (list []host.Variable) {
	if t.at == nil || t.at.service != t.call.service {
		return nil
	}
	for n := t.at.names; n != nil; n = n.outer {
		var own []host.Variable
		for _, v := range n.own {
			if v.Kind != syntax.Port && v.Kind != syntax.ServiceLink {
				own = append(own, t.describe(v))
			}
		}
		list = slices.Concat(own, list)
	}
	return list
}

func (t *task) describe(v *variable) host.Variable {
	described := host.Variable{Name: v.name, Type: v.Type.Text}
	value := t.call.values[v.slot]
	if v.Kind == syntax.Object {
		described.Value = t.shownValue(value.Boxed(v.class))
	} else if v.Kind == syntax.Message {
		described.Message = t.shownMessage(v)
	} else if set, ok := value.Data().(*correlationSet); ok {
		var pairs []string
		for _, p := range set.values {
			pairs = append(pairs, p.Label()+" = "+p.Shown())
		}
		described.Value = strings.Join(pairs, ", ")
	}
	return described
}

// shownValue never runs a ToString of the user's, since a traced run must do just what another does.
func (t *task) shownValue(value csharp.Value) (text string) {
	if value.IsNull() {
		return "null"
	}
	class := value.Type()
	text = class.FullName()
	// A value that cannot be shown is only named.
	_ = t.machine.Do(func() {
		if node, isXML := t.machine.XML(value); isXML {
			part := message.Part{Tree: node}
			text = string(part.Bytes())
		} else if class.IsA(t.library.exception) {
			text += ": " + t.machine.Message(value)
		} else if class == t.library.text || class.IsValue() && !class.IsDeclared() {
			text = t.machine.ToString(value)
		}
	})
	return text
}

func (t *task) shownMessage(v *variable) (shown *message.Owned) {
	if m, ok := t.call.values[v.slot].Data().(*draft); ok {
		// A message that is not whole yet is not shown.
		_ = t.machine.Do(func() { shown = m.sealed(t.run) })
	}
	return shown
}
