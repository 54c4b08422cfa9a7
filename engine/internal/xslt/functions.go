package xslt

import (
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// builtIn is a function that XSLT, or .NET's processor, adds to XPath.
type builtIn struct {
	space, local string
	least, most  int
	compile      func(c *compiler, e element, args []*xpath.Expr) (xpath.Expr, error)
}

func builtInNamed(space, local string) (builtIn, bool) {
	for _, f := range [...]builtIn{
		{"", "current", 0, 0, current},
		{"", "document", 1, 2, (*compiler).documentCall},
		{"", "element-available", 1, 1, (*compiler).elementAvailable},
		{"", "format-number", 2, 3, (*compiler).formatNumber},
		{"", "function-available", 1, 1, (*compiler).functionAvailable},
		{"", "generate-id", 0, 1, generateID},
		{"", "key", 2, 2, (*compiler).keyCall},
		{"", "system-property", 1, 1, systemProperty},
		{exslSpace, "node-set", 1, 1, nodeSet},
		{exslSpace, "object-type", 1, 1, objectType},
		{msxslSpace, "node-set", 1, 1, nodeSet},
		{msxslSpace, "format-date", 1, 3, ofStrings(func(r *Runner, args []string) string { return r.formatMoment(args, true) })},
		{msxslSpace, "format-time", 1, 3, ofStrings(func(r *Runner, args []string) string { return r.formatMoment(args, false) })},
		{msxslSpace, "local-name", 1, 1, ofStrings(localPart)},
		{msxslSpace, "namespace-uri", 1, 1, namespacePart},
		{msxslSpace, "number", 1, 1, schemaNumber},
		{msxslSpace, "string-compare", 2, 4, stringCompare},
		{msxslSpace, "utc", 1, 1, ofStrings(universalTime)},
	} {
		if f.local == local && f.space == space {
			return f, true
		}
	}
	return builtIn{}, false
}

func (c *compiler) function(e element, name *xmldoc.Name, args []*xpath.Expr) (*xpath.Expr, error) {
	f, ok := builtInNamed(name.Space, name.Local)
	if !ok {
		if probe := c.probe(e, name, args); probe != nil {
			// Each evaluation counts, so none may be left out or remembered.
			counting := *probe
			counting.Uses |= xpath.UsesEffects
			return &counting, nil
		}
		return c.extensionCall(name, args)
	}
	if err := xpath.CheckArity(name.Qualified, len(args), f.least, f.most); err != nil {
		return nil, err
	}
	c.frame.cost += 2
	call, err := f.compile(c, e, args)
	if err != nil {
		return nil, err
	}
	return xpath.Derive(call, args...), nil
}

func stringsOf(c *xpath.Context, args []*xpath.Expr, n xmldoc.Node) []string {
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = arg.AsString(c, n)
		c.Spend(10 + len(texts[i])/4)
	}
	return texts
}

func ofStrings(f func(r *Runner, args []string) string) func(*compiler, element, []*xpath.Expr) (xpath.Expr, error) {
	return func(_ *compiler, _ element, args []*xpath.Expr) (xpath.Expr, error) {
		return xpath.Expr{Type: xpath.String, AsString: func(c *xpath.Context, n xmldoc.Node) string { return f(runnerOf(c), stringsOf(c, args, n)) }}, nil
	}
}

// named looks up what an argument names: now if it is a literal, and else each time.
func named[T any](e element, arg *xpath.Expr, find func(*xmldoc.Name) (T, error)) (func(*xpath.Context, xmldoc.Node) T, error) {
	resolve := func(text string) (found T, err error) {
		name, err := expand(e.Node, text)
		if err != nil {
			return found, err
		}
		return find(name)
	}
	if text, ok := arg.Constant(); ok {
		found, err := resolve(text)
		return func(*xpath.Context, xmldoc.Node) T { return found }, err
	}
	return func(c *xpath.Context, n xmldoc.Node) T {
		text := arg.AsString(c, n)
		c.Spend(50 + len(text))
		found, err := resolve(text)
		if err != nil {
			c.Fail(aboutInput(err))
		}
		return found
	}, nil
}

func current(*compiler, element, []*xpath.Expr) (xpath.Expr, error) {
	return xpath.Expr{Type: xpath.NodeSet, Uses: xpath.UsesState, AsFirst: func(c *xpath.Context, _ xmldoc.Node) xmldoc.Node { return runnerOf(c).current }}, nil
}

func generateID(_ *compiler, _ element, args []*xpath.Expr) (xpath.Expr, error) {
	nodes := xpath.Self()
	if len(args) > 0 {
		nodes = args[0]
	}
	return xpath.Expr{Type: xpath.String, Uses: nodes.Uses | xpath.UsesState, AsString: func(c *xpath.Context, n xmldoc.Node) string {
		n = nodes.AsFirst(c, n)
		if n.Valid() {
			return c.Identify(n)
		}
		return ""
	}}, nodes.NeedNodeSet()
}

func systemProperty(_ *compiler, e element, args []*xpath.Expr) (xpath.Expr, error) {
	value, err := named(e, args[0], func(name *xmldoc.Name) (xpath.Value, error) {
		switch {
		case name.Space == xslSpace && name.Local == "version":
			return xpath.Value{Type: xpath.Number, Number: 1}, nil
		case name.Space == xslSpace && name.Local == "vendor":
			return xpath.Value{Text: "Debatch"}, nil
		}
		return xpath.Value{}, nil
	})
	return xpath.Expr{Type: xpath.Any, AsValue: value}, err
}

// availability compiles a test of a name, which from here on may be used without being refused at load.
func (c *compiler) availability(e element, arg *xpath.Expr, isAvailable func(*xmldoc.Name) bool) (xpath.Expr, error) {
	_, isLiteral := arg.Constant()
	test, err := named(e, arg, func(name *xmldoc.Name) (bool, error) {
		if isLiteral {
			c.askedAbout[name.ID] = true
		}
		return isAvailable(name), nil
	})
	return xpath.Expr{Type: xpath.Boolean, AsBool: test}, err
}

func (c *compiler) elementAvailable(e element, args []*xpath.Expr) (xpath.Expr, error) {
	return c.availability(e, args[0], func(name *xmldoc.Name) bool {
		space, _ := e.LookupPrefix(name.Prefix)
		entry := termNamed(name.Local)
		return space == xslSpace && entry != nil && entry.isInstruction
	})
}

func (c *compiler) functionAvailable(e element, args []*xpath.Expr) (xpath.Expr, error) {
	return c.availability(e, args[0], func(name *xmldoc.Name) bool {
		if _, ok := builtInNamed(name.Space, name.Local); ok {
			return true
		}
		if name.Space == "" {
			return xpath.HasFunction(name.Local)
		}
		return c.hasExtension(name)
	})
}

func nodeSet(_ *compiler, _ element, args []*xpath.Expr) (xpath.Expr, error) {
	return xpath.Expr{Type: xpath.NodeSet, Uses: xpath.UsesState, AsNodes: func(c *xpath.Context, n xmldoc.Node) []xmldoc.Node {
		value := args[0].AsValue(c, n)
		return runnerOf(c).asNodes(&value)
	}}, nil
}

func objectType(_ *compiler, _ element, args []*xpath.Expr) (xpath.Expr, error) {
	return xpath.Expr{Type: xpath.String, AsString: func(c *xpath.Context, n xmldoc.Node) string {
		defer c.Release(c.Mark())
		if t := args[0].AsValue(c, n).Type; t != xpath.Fragment {
			return t.String()
		}
		return "RTF"
	}}, nil
}
