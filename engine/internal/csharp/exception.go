package csharp

import (
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/secrets"
)

// origin is where an exception was thrown, and the arguments of the library call that threw it.
type origin struct {
	site int
	args []value
	// message is that of a library exception, with its values marked. It is empty for one that the script threw.
	message diag.Phrase
}

// exception makes an exception of a type in the catalogue, for the caller to panic with.
// Any argument that holds something of the script's data must be a diag.Value.
func (in *Instance) exception(name, format string, args ...any) *object {
	in.spend(throwCost)
	from := &origin{site: in.site, message: diag.Phrasef(format, args...)}
	if count := in.class.sites[in.site].args; count <= in.top {
		from.args = append(from.args, in.stack[in.top-count:in.top]...)
	}
	return &object{t: findType(name, 0), items: []value{ofString(from.message.String()), {}, {}, {}}, data: from}
}

func (in *Instance) badArgument(name, param, message string) *object {
	e := in.exception(name, "%s Parameter name: %s", message, param)
	e.items[messageItem] = ofString(message + "\r\nParameter name: " + param)
	e.items[paramItem] = ofString(param)
	return e
}

func (in *Instance) outOfRange(param, message string) *object {
	return in.badArgument("ArgumentOutOfRangeException", param, message)
}

// notNull returns an argument that must not be null.
func (in *Instance) notNull(v value, param string) value {
	if v.null() {
		panic(in.badArgument("ArgumentNullException", param, "Value cannot be null."))
	}
	return v
}

func (in *Instance) nullReference() *object {
	return in.exception("NullReferenceException", "Object reference not set to an instance of an object.")
}

func (in *Instance) uncaught(e *object) *diag.Diagnostic {
	in.stepsToPoll, in.allocated = pollSteps, 0 // describing the values must not run into a budget
	from := e.data.(*origin)
	at := in.class.sites[from.site]
	message := from.message
	if message.IsEmpty() {
		message = diag.Phrasef("%s", diag.Value(strings.ReplaceAll(secrets.MaskText(e.items[messageItem].string()), "\r\n", " ")))
	}
	d := diag.Errorf("script-exception", "%s in %s: %s", e.t.full, at.method, message).At(at.span)
	if at.callee != nil && len(from.args) > 0 {
		d.Notef("call", diag.Location{}, "%s", in.describeCall(at.callee, from.args))
		d.Hintf("%s", hintFor(at.callee, e.t.name, from.args))
	}
	return in.class.resolve(d)
}

func (in *Instance) describeCall(f *callable, args []value) diag.Phrase {
	target := diag.Phrasef("%s", f.owner.name)
	if !f.static {
		target = in.describe(args[0])
		args = args[1:]
	}
	var shown []diag.Phrase
	for i, arg := range args {
		if p := f.params[i]; arg.given() && p.mode != "out" {
			shown = append(shown, in.describe(arg.boxed(p.t)))
		}
	}
	switch list := diag.Join(shown, ", "); {
	case f.name == "new":
		return diag.Phrasef("new %s(%s)", target, list)
	case f.name == "this":
		return diag.Phrasef("%s[%s]", target, list)
	case f.property:
		return diag.Phrasef("%s.%s", target, f.name)
	default:
		return diag.Phrasef("%s.%s(%s)", target, f.name, list)
	}
}

func (in *Instance) describe(v value) diag.Phrase {
	const shown = 60
	if v.isString() {
		v = ofString(secrets.MaskText(v.string()))
	}
	switch t := v.typ(); {
	case t == tString && v.n > shown:
		return diag.Phrasef(`"%s…"`, diag.Value(diag.Visible(strings.ToValidUTF8(v.string()[:shown], ""))))
	case t == tString:
		return diag.Phrasef(`"%s"`, diag.Value(diag.Visible(v.string())))
	case t.isValue() && v.object() == nil:
		return diag.Phrasef("%s", diag.Value(diag.Visible(in.toString(v))))
	default:
		return diag.Phrasef("%s", t.name)
	}
}

func hintFor(f *callable, exception string, args []value) diag.Phrase {
	switch {
	case !args[0].isString():
	case args[0].n == 0:
		return diag.Phrasef("the text is empty, as it is for a node that is missing from the message; test for that first")
	case f.owner == tString && strings.Contains(exception, "OutOfRange"):
		length := diag.Value(strconv.Itoa(dotnet.UnitCount(args[0].string())))
		return diag.Phrasef("the text has a length of %s; test its Length first, or pad it", length)
	case exception == "FormatException" && strings.Contains(f.name, "Parse"):
		return diag.Phrasef("use %s for text that may not fit; without a culture, scripts use en-US", strings.Replace(f.name, "Parse", "TryParse", 1))
	}
	return diag.Phrase{}
}
