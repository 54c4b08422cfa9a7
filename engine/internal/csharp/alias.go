package csharp

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
)

// An argument passed by ref or out is copied in and back, where .NET passes its address. A method can tell the
// difference only if it has two ways to the same variable, so such calls are refused.

// loan is a field that is passed by ref or out.
type loan struct {
	field  *variable
	callee *Method
	at     diag.Span
}

// checkReferences checks the variables that a call passes by ref or out. Fields must wait until every method is compiled.
func (c *compiler) checkReferences(callee *Method, args []argument, at diag.Span) {
	var passed []*variable
	for _, a := range args {
		if a.place == nil || a.place.variable == nil {
			continue
		}
		v := a.place.variable
		if slices.Contains(passed, v) {
			panic(syntax.Unsupported(at, "passing "+v.name+" by reference twice in one call"))
		}
		passed = append(passed, v)
		if v.field {
			c.method.lent = append(c.method.lent, loan{v, callee, at})
		}
	}
}

func (m *Method) refuseSharedFields() {
	for _, l := range m.lent {
		if slices.ContainsFunc(l.callee.reachable(), func(reached *Method) bool { return slices.Contains(reached.fields, l.field) }) {
			m.faults = append(m.faults, syntax.Unsupported(l.at, "passing the field "+l.field.name+" by reference to a method that also names it").
				Hintf("pass a local variable, and assign it to the field afterwards"))
		}
	}
}
