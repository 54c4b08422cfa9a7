package csharp

import (
	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
)

// Counter numbers what coverage counts in a script. Instance.Reach is given a number whenever a run gets there.
type Counter struct {
	Statement func(in *Method, at diag.Location) int
	Condition func(in *Method, at diag.Location) (ifTrue, ifFalse int)
}

func (c *compiler) locationOf(span diag.Span) diag.Location {
	// A diagnostic would also get an excerpt, which takes long to search for secrets.
	if source, within := c.class.sourceOf(span); source != nil && source.Locate != nil {
		return source.Locate(within)
	}
	return c.class.resolve(new(diag.Diagnostic).At(span)).Location
}

// counted makes a statement report that it runs, if Options.Counter asks for that.
func (c *compiler) counted(s syntax.Stmt, run statement) statement {
	if _, isBlock := s.(*syntax.BlockStmt); isBlock || c.options.Counter == nil {
		return run
	}
	number := c.options.Counter.Statement(c.method, c.locationOf(s.Span()))
	return func(in *Instance) flow {
		if in.Reach != nil {
			in.Reach(number)
		}
		return run(in)
	}
}

// countedCondition makes the test of an if or of a ?:, or an operand of && or ||, report its outcomes.
func (c *compiler) countedCondition(x syntax.Expr, o operand) operand {
	if c.options.Counter == nil || c.isLenient || o.t != tBool || o.constant || !isCountedCondition(x) {
		return o
	}
	ifTrue, ifFalse := c.options.Counter.Condition(c.method, c.locationOf(x.Span()))
	test := o.eval
	o.local = nil // or its callers would read the variable, and pass by the count
	o.eval = func(in *Instance) value {
		outcome := test(in)
		switch {
		case in.Reach == nil:
		case outcome.bool():
			in.Reach(ifTrue)
		default:
			in.Reach(ifFalse)
		}
		return outcome
	}
	return o
}

// isCountedCondition leaves out a chain of && or ||, whose operands stand for it. It also leaves out a test for null:
// XSLT never passes one, so no input could give the usual guard its other outcome.
func isCountedCondition(x syntax.Expr) bool {
	binary, isBinary := x.(*syntax.BinaryExpr)
	return !isBinary || !isShortCircuit(binary) && !isNullLiteral(binary.X) && !isNullLiteral(binary.Y)
}

func isShortCircuit(x *syntax.BinaryExpr) bool { return x.Op == "&&" || x.Op == "||" }

func isNullLiteral(x syntax.Expr) bool {
	literal, isLiteral := x.(*syntax.Literal)
	return isLiteral && literal.Kind == syntax.Null
}

// countedOperands applies countedCondition to the operands of && or ||.
func (c *compiler) countedOperands(x *syntax.BinaryExpr, operands []operand) []operand {
	if isShortCircuit(x) {
		operands[0] = c.countedCondition(x.X, operands[0])
		operands[1] = c.countedCondition(x.Y, operands[1])
	}
	return operands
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
