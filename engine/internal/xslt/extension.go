package xslt

import (
	"errors"

	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// Function is an extension function. A result tree fragment comes as a node-set that holds its document.
// It must not keep the slices.
type Function func(call *Call, args []xpath.Value) (xpath.Value, error)

// Call is what an extension function knows of the message being mapped.
type Call struct {
	Env       *dotnet.Env
	Context   *xpath.Context
	arguments []xpath.Value // of the functions being called
	state     *State
	instances []*csharp.Instance // that this message has called
}

func (c *compiler) supplied(name *xmldoc.Name, arity int) Function {
	if c.options.Extension == nil {
		return nil
	}
	return c.options.Extension(name.Space, name.Local, arity)
}

// hasExtension may be called at run time, and so changes nothing.
func (c *compiler) hasExtension(name *xmldoc.Name) bool {
	const mostArguments = 16
	for arity := range mostArguments {
		if c.supplied(name, arity) != nil {
			return true
		}
	}
	s := c.scripts[name.Space]
	return s != nil && len(s.aritiesOf(name.Local)) > 0
}

// extensionCall returns nil for a function that XPath should refuse in its own words.
func (c *compiler) extensionCall(name *xmldoc.Name, args []*xpath.Expr) (*xpath.Expr, error) {
	var function Function
	var refusal *diag.Diagnostic
	if name.Space != "" {
		function = c.supplied(name, len(args))
	}
	if s := c.scripts[name.Space]; function == nil && s != nil {
		function, refusal = c.scriptFunction(s, name, len(args))
	}
	if function == nil && refusal == nil && c.options.Helper != nil {
		if class, method := c.options.Helper(name.Space, name.Local, len(args)); method != nil {
			function = c.methodFunction(class, method)
		}
	}
	switch {
	case function != nil:
		c.hasEffects = true
		call := xpath.Derive(xpath.Expr{Type: xpath.Any, Uses: xpath.UsesEffects, AsValue: func(c *xpath.Context, n xmldoc.Node) xpath.Value {
			return runnerOf(c).callExtension(name, function, args, n)
		}}, args...)
		return c.watchFields(name, len(args), call), nil
	case c.askedAbout[name.ID]:
		return xpath.Failing(func() error { return diag.Errorf("unknown-function", "there is no function %s()", name.Qualified) }), nil
	case refusal != nil:
		return nil, refusal
	case name.Space != "" && !xpath.IsLaterFunction(name):
		refusal = c.unknown(name)
		if refusal != nil {
			return nil, refusal
		}
	}
	return nil, nil
}

func (c *compiler) unknown(name *xmldoc.Name) *diag.Diagnostic {
	if c.options.Unknown == nil {
		return nil
	}
	return c.options.Unknown(name.Space, name.Local)
}

func (r *Runner) callExtension(name *xmldoc.Name, function Function, args []*xpath.Expr, n xmldoc.Node) xpath.Value {
	call := &r.call
	first, mark := len(call.arguments), r.Mark()
	for _, arg := range args {
		var value xpath.Value
		if arg.Type == xpath.String {
			value.Text = arg.AsString(&r.Context, n)
		} else {
			value = arg.AsValue(&r.Context, n)
		}
		if value.Type == xpath.Fragment {
			value = xpath.Value{Type: xpath.NodeSet, Nodes: r.asNodes(&value)}
		}
		r.Spend(len(value.Text) / 16)
		call.arguments = append(call.arguments, value)
	}
	r.Spend(8)
	result, err := function(call, call.arguments[first:])
	call.arguments = call.arguments[:first]
	if err != nil {
		r.Fail(r.explainFailure(name, err))
	}
	if result.Type == xpath.NodeSet {
		// The nodes may be an argument, and a script's own trees may hold any character.
		mark = r.Mark()
		r.mayHaveInvalidText = true
		r.Push(result.Nodes...)
		return xpath.Value{Type: xpath.NodeSet, Nodes: r.Sorted(mark)}
	}
	r.Release(mark)
	r.admitResult(result.Text)
	return result
}

// admitResult costs a long string next to nothing outside recursion, where few can be held at once:
// a cumulative functoid returns all that it has gathered every time.
func (r *Runner) admitResult(text string) {
	const shallow, short = 16, 256
	if r.depth > shallow {
		r.Charge(len(text))
	}
	r.mayHaveInvalidText = r.mayHaveInvalidText || len(text) > short || xmldoc.InvalidAt(text) >= 0
}

// explainFailure passes on a diagnostic or an interruption, and names the function in any other error.
func (r *Runner) explainFailure(name *xmldoc.Name, err error) error {
	if isDiagnostic(err) || r.Interrupt != nil && errors.Is(err, r.Interrupt()) {
		return err
	}
	return failed("%s() failed: %v", name.Qualified, csharp.Maskable(err))
}

func isDiagnostic(err error) bool {
	_, isOne := errors.AsType[*diag.Diagnostic](err)
	_, isList := errors.AsType[diag.List](err)
	return isOne || isList
}
