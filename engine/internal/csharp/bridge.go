package csharp

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// Method returns the method that XSLT calls by a name with so many arguments, or nil. As in .NET,
// the arguments' types play no part. Public methods come first, then those that XSLT can call.
func (c *Class) Method(name string, arity int) (best *Method) {
	least := math.MaxInt
	for _, f := range c.methods[name] {
		// Being private counts 1 against a method, and having ref or out parameters 2.
		rank := ofBool(!f.method.public).int()
		if slices.ContainsFunc(f.params, func(p parameter) bool { return p.mode == "ref" || p.mode == "out" }) {
			rank += 2
		}
		if len(f.params) == arity && rank < least {
			best, least = f.method, rank
		}
	}
	return best
}

// Call runs the method on XPath's values. A result tree fragment must come as a node-set.
func (m *Method) Call(in *Instance, args []xpath.Value) (result xpath.Value, err error) {
	defer in.finish(&err)
	in.stepsAfterPoll = min(in.stepsAfterPoll+stepsPerCall, maxSteps)
	in.site = m.entry
	in.stepsAtCall = in.stepsAfterPoll + in.stepsToPoll
	base := in.top
	for i := range args {
		v := in.fromXPath(&args[i], m, i)
		if in.class.keepsState && v.isString() {
			v = ofString(strings.Clone(v.string()))
		} else if in.class.keepsState && v.object() != nil {
			in.borrow(args[i].Nodes)
		}
		in.push(v)
	}
	v := in.invoke(m, base, 1)
	in.site = m.entry
	return in.toXPath(v, m), nil
}

// Steps returns how many steps the last call took.
func (in *Instance) Steps() int { return in.stepsAtCall - in.stepsAfterPoll - in.stepsToPoll }

// fromXPath converts a method's argument as XslCompiledTransform does: first by XPath's own rules, to a string, a number
// or a boolean, and then as Convert does.
func (in *Instance) fromXPath(arg *xpath.Value, m *Method, i int) value {
	t := m.params[i].t
	nodes := arg.Nodes
	isNodes := arg.Type == xpath.NodeSet
	switch {
	case t == tString:
		return ofString(xpathString(arg))
	case t == tBool:
		return ofBool(arg.Text != "" || len(nodes) > 0 || arg.Number != 0 && !math.IsNaN(arg.Number))
	case t == tDateTime:
		return in.fromXML(t, ofString(xpathString(arg)))
	case t.kind > charKind:
		f := arg.Number
		if arg.Type != xpath.Number && arg.Type != xpath.Boolean {
			f = xpath.ParseNumber(xpathString(arg))
		}
		if math.IsNaN(f) && t.kind != floatKind {
			in.refuse(diag.Errorf("script-exception", "System.OverflowException in %s: argument %d is %s, which is not a number", m.name, i+1, in.describe(ofString(xpathString(arg)))).
				Hintf("a missing or empty node does not convert to %s; take a string and use %[1]s.TryParse", t.name))
		}
		return in.changeType(ofFloat(f).boxed(tDouble), t, dotnet.Invariant)
	case t == tNavigator && len(nodes) == 1:
		return ofNode(nodes[0])
	case isNodes && (t == tIterator || t == tObject):
		return value{ref: &object{t: tIterator, data: &nodeList{nodes: slices.Clone(nodes), isArgument: true}}}
	case isNodes && t.rank == 1 && t.element == tNavigator:
		return value{ref: &object{t: t, items: (&nodeList{nodes: nodes}).rest(in)}}
	case t != tObject:
		in.refuse(diag.Errorf("script-exception", "argument %d of %s does not convert to %s", i+1, m.name, t.name).
			Hintf("XSLT passes strings, numbers, bools, dates, one node as an XPathNavigator, or nodes as an XPathNodeIterator"))
	case arg.Type == xpath.Number:
		return ofFloat(arg.Number).boxed(tDouble)
	case arg.Type == xpath.Boolean:
		return ofBool(arg.Number != 0).boxed(tBool)
	}
	return ofString(arg.Text)
}

func xpathString(arg *xpath.Value) string {
	switch {
	case arg.Type == xpath.Number:
		return xpath.FormatNumber(arg.Number)
	case arg.Type == xpath.Boolean:
		return strconv.FormatBool(arg.Number != 0)
	case len(arg.Nodes) > 0:
		return arg.Nodes[0].Text()
	}
	return arg.Text
}

func (in *Instance) toXPath(v value, m *Method) xpath.Value {
	if m.result == tString {
		return xpath.Value{Text: v.string()}
	}
	var nodes []xmldoc.Node
	v = v.boxed(m.result)
	switch t := v.typ(); {
	case m.result == tVoid:
	case t == tString:
		return xpath.Value{Text: v.string()}
	case t == tBool:
		return xpath.BoolValue(v.bool())
	case t.kind > charKind || t.kind == enumKind:
		return xpath.Value{Type: xpath.Number, Number: floatOf(v, t)}
	case t == tDateTime:
		return xpath.Value{Text: in.formatDate(v, xmlDateFormat, dotnet.Invariant)}
	case t == tNavigator:
		nodes = []xmldoc.Node{nodeOf(v)}
	case t == tIterator:
		nodes = slices.Clone(v.object().data.(*nodeList).remaining())
	case t.rank == 1 && t.element == tNavigator:
		for _, item := range in.items(v) {
			nodes = append(nodes, nodeOf(in.notNull(item, "node")))
		}
	default:
		in.refuse(diag.Errorf("script-exception", "%s returned %s, which XSLT cannot take", m.name, t.name).
			Hintf("return a string, a number, a bool, a DateTime or nodes"))
	}
	return xpath.Value{Type: xpath.NodeSet, Nodes: nodes}
}
