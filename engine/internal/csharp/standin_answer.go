package csharp

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
)

// Asking a stand-in, and making its text the value that the code wants.

// fromOutside returns an operand for the text that a use gives.
func (c *compiler) fromOutside(use *outsideUse, at diag.Span, text evaluator) operand {
	o := operand{t: tString, span: at, eval: text, outside: use}
	o.flexible = &flexible{converts: func(to *typ) bool { return to != tVoid && to != tText }, as: func(to *typ) operand {
		c.complete(to)
		source := operand{t: tString, eval: text}
		if to.isOutside && use.isStaticName {
			source = c.outsideArgument(o)
		}
		return operand{t: to, span: at, eval: c.withArguments([]operand{source}, at, func(in *Instance, a []value) value {
			return in.fromStandIn(a[0], to)
		})}
	}}
	return o
}

// itemSuffix ends the name of the type of an item of something outside. That converts to any other.
const itemSuffix = ".Current"

// outsideItems compiles something outside that foreach goes over. Its stand-in has an item on each line.
func (c *compiler) outsideItems(o operand) operand {
	if o.outside == nil {
		o = c.readOutside(c.memberUse(o, "GetEnumerator"), o.span)
	}
	return o.flexible.as(c.types.arrayOf(c.outsideType(o.outside.name+itemSuffix), 1))
}

// sumOrConcatenation compiles + between a number and the text of a stand-in, which is a number too if that is wanted.
func (c *compiler) sumOrConcatenation(left, right operand, at diag.Span) operand {
	joined := c.concatenation(left, right, at)
	joined.terms = nil
	joined.flexible = &flexible{converts: (*typ).isNumeric, as: func(to *typ) operand {
		return c.cast(c.binary("+", c.cast(left, to), c.cast(right, to), at), to)
	}}
	return joined
}

// fromStandIn converts a stand-in's text. A stream or a byte[] gets it as UTF-8, and another array has an item on each
// line. Any other class is read from XML, and is null if the text is empty.
func (in *Instance) fromStandIn(text value, to *typ) value {
	t := to.underlying()
	if _, isOutside := text.Data().(keptProperties); isOutside && t.name == "Stream" { // a FileStream, say
		text = ofString(in.askFor(text.typ().full))
	}
	switch {
	case text.null() || t == tVoid:
		return value{}
	case !text.isString():
		return in.downcast(text, to)
	case t == tString || t == tObject || t.isOutside:
		return text
	case t.isA(findType("Stream", 0)):
		return in.NewStream([]byte(text.string()))
	case t == tType:
		return TypeValue(in.class.typeCalled(text.string()))
	case isBinary(t):
		return List(t, in.ofBytes([]byte(text.string())).Items())
	case t.rank == 1:
		var items []value
		for line := range strings.Lines(text.string()) {
			items = append(items, in.fromStandIn(ofString(strings.TrimRight(line, "\r\n")), t.element))
		}
		return List(t, items)
	case text.n == 0 && to.holdsNull():
		return value{}
	case t.kind == enumKind:
		return in.parseEnum(t, text.string(), false)
	case t.isValue() && t.declared == nil:
		return in.changeType(text, t, dotnet.Invariant).boxed(t)
	}
	return in.Deserialize(in.parseXML(text.string()), to)
}

// ask calls a stand-in.
func (in *Instance) ask(standIn func([]string) (string, error), name string, args []string) value {
	result, err := standIn(args)
	if err != nil { // the script must not take this for the real method's exception
		in.refuse(diag.Errorf("script-exception", "the stand-in for %s failed: %v", name, Maskable(err)))
	}
	if in.OnStandIn != nil {
		in.OnStandIn(name, args, result)
	}
	return ofString(result)
}

// askFor calls a stand-in that the code needs without naming it, as when it prints an outside object.
func (in *Instance) askFor(name string) string {
	if in.class.extern == nil || in.class.extern(name) == nil {
		in.refuse(missingStandIn(diag.Span{}, name))
	}
	return in.ask(in.class.extern(name), name, nil).string()
}

func missingStandIn(at diag.Span, name string) *diag.Diagnostic {
	d := diag.Errorf("needs-stand-in", "%s reaches outside the source, and has no stand-in", name).At(at)
	d.StandIn = name
	return d.Hintf("give its result in debatch.yaml: standIns: {%s: {value: \"…\"}}", name)
}
