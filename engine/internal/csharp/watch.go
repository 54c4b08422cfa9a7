package csharp

import (
	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
)

// counted makes a statement report to Instance.Reach that it runs, if Options.Statement asks for that.
func (c *compiler) counted(s syntax.Stmt, run statement) statement {
	if _, isBlock := s.(*syntax.BlockStmt); isBlock || c.options.Statement == nil {
		return run
	}
	number := c.options.Statement(c.method, c.class.resolve(new(diag.Diagnostic).At(s.Span())).Location)
	return func(in *Instance) flow {
		if in.Reach != nil {
			in.Reach(number)
		}
		return run(in)
	}
}

// Reachable returns the method and all that it may call.
func (m *Method) Reachable() []*Method { return m.reachable() }

// Fields returns the names of the fields that a call of the method may read or change.
func (m *Method) Fields() []string {
	var names []string
	for _, reached := range m.reachable() {
		for _, field := range reached.fields {
			names = append(names, field.name)
		}
	}
	return names
}
