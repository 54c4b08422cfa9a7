package xlang

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/catalogue"
	"github.com/debatch/debatch/engine/internal/csharp"
	expr "github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xlang/syntax"
)

// reference is a message, or one of its parts, as an expression names it.
type reference struct {
	*variable
	index int
	// isWhole says that no part is named. The index is then the body's.
	isWhole bool
}

func (ref reference) declared() *partType { return ref.message.parts[ref.index].partType }

func (ref reference) in(m *csharp.Machine) *draft { return runOf(m).current.messageIn(ref.variable) }

// reference resolves Message or Message.Part at the start of a dotted name, and returns what follows.
func (c *compiler) reference(path string) (ref reference, rest string, ok bool) {
	name, rest, _ := strings.Cut(path, ".")
	if v := c.names.find(name); v == nil || v.Kind != syntax.Message {
		return ref, "", false
	}
	ref = reference{variable: c.lookup(name, syntax.Message), isWhole: true}
	ref.message.require()
	partName, afterPart, _ := strings.Cut(rest, ".")
	index := slices.IndexFunc(ref.message.parts, func(p declaredPart) bool { return p.name == partName })
	if ref.message.isMultiPart && partName != "" && index >= 0 {
		return reference{variable: ref.variable, index: index}, afterPart, true
	}
	return ref, rest, true
}

// referenceIn resolves an expression that is just a message or a part.
func (c *compiler) referenceIn(x expr.Expr) (reference, bool) {
	ref, rest, ok := c.reference(csharp.Path(x))
	return ref, ok && rest == ""
}

// form gives their meaning to the expressions that XLANG/s adds to C#.
func (c *compiler) form(_ *csharp.Scope, x expr.Expr) (form *csharp.Form) {
	fault := expr.Attempt(func() {
		switch x := x.(type) {
		case *expr.AssignExpr:
			form = c.assignment(x)
		case *expr.CallExpr:
			form = c.application(x)
		case *expr.BinaryExpr:
			form = c.exists(x)
		case *expr.TypeOfExpr:
			form = c.typeForm(x)
		case *expr.Ident, *expr.DotExpr:
			form = c.named(x)
		}
	})
	if fault != nil {
		return &csharp.Form{Fault: fault}
	}
	return form
}

// changeable refuses an assignment to a message outside its construct shape.
func (c *compiler) changeable(ref reference) {
	if !slices.Contains(c.constructing, ref.variable) {
		panic(invalid("the message %s can be changed only inside a construct shape that names it", ref.name))
	}
}

// assignment checks the target of any assignment, and takes over those that need not make objects of messages.
func (c *compiler) assignment(x *expr.AssignExpr) *csharp.Form {
	target := x.Target
	if call, ok := target.(*expr.CallExpr); ok {
		target = call.Fn
		if csharp.Path(call.Fn) == "xpath" && len(call.Args) > 0 {
			target = call.Args[0]
			c.inserted[x.Value] = true
		}
	}
	if ref, _, ok := c.reference(csharp.Path(target)); ok {
		c.changeable(ref)
	}
	if to, ok := c.allProperties(x.Target); ok {
		from, ok := c.allProperties(x.Value)
		if !ok {
			panic(invalid("%s(*) can be given only the properties of another message", to.name))
		}
		return effectForm(func(m *csharp.Machine, _ []csharp.Value) { to.in(m).copyContext(from.in(m)) })
	}
	to, ok := c.referenceIn(x.Target)
	if !ok || x.Op != "" {
		return nil
	}
	if call, ok := x.Value.(*expr.CallExpr); ok && csharp.Path(call.Fn) == "xpath" && to.declared().class == nil {
		return c.extraction(to, call)
	}
	from, ok := c.referenceIn(x.Value)
	switch {
	case !ok:
		return nil
	case to.isWhole && from.isWhole:
		return effectForm(func(m *csharp.Machine, _ []csharp.Value) { to.in(m).copyFrom(runOf(m), from.in(m)) })
	}
	return effectForm(func(m *csharp.Machine, _ []csharp.Value) {
		to.in(m).parts[to.index].copyFrom(runOf(m), &from.in(m).parts[from.index])
	})
}

// effectForm is a form that has no value.
func effectForm(work func(*csharp.Machine, []csharp.Value), args ...expr.Expr) *csharp.Form {
	return &csharp.Form{Args: args, Get: func(m *csharp.Machine, _ *csharp.Type, values []csharp.Value) csharp.Value {
		work(m, values)
		return csharp.Value{}
	}}
}

// allProperties matches Message(*).
func (c *compiler) allProperties(x expr.Expr) (reference, bool) {
	if call, ok := x.(*expr.CallExpr); ok && len(call.Args) == 1 && csharp.Path(call.Args[0]) == "*" {
		return c.referenceIn(call.Fn)
	}
	return reference{}, false
}

// named gives the form of a message, a part or a distinguished field.
func (c *compiler) named(x expr.Expr) *csharp.Form {
	ref, rest, ok := c.reference(csharp.Path(x))
	switch {
	case !ok:
		return nil
	case rest == "":
		return c.partForm(ref, x)
	}
	if f := ref.declared().distinguished[rest]; f != nil {
		return c.fieldForm(ref, rest, f)
	}
	// Only XmlDocument and other classes lend a message their members.
	if ref.declared().messageType != "" && !ref.declared().hasFieldIn(rest) {
		panic(invalid("the schema of %s has no distinguished field %s", ref.name, rest))
	}
	c.receivers[x.(*expr.DotExpr).X] = true
	return nil
}

// hasFieldIn reports whether a dotted name starts with that of a distinguished field.
func (t *partType) hasFieldIn(path string) bool {
	for name := range t.distinguished {
		if strings.HasPrefix(path, name+".") {
			return true
		}
	}
	return false
}

// partForm is a message or a part, which becomes whatever is wanted of it. Where nothing is, XML stays an XLANGMessage
// or an XLANGPart, since it need not be well formed until something reads it.
func (c *compiler) partForm(ref reference, x expr.Expr) *csharp.Form {
	l := &c.library
	isReceiver, mayBeKept := c.receivers[x], !c.borrowed[x]
	own := ref.declared().class
	if own == nil {
		own = l.document
	}
	handle := l.part
	if ref.isWhole {
		handle = l.message
	}
	form := &csharp.Form{Type: own, Converts: func(to *csharp.Type) bool {
		return to == handle || to == l.part || to != l.object && own.IsA(to) || own == l.document && to.IsDeclared()
	}}
	if ref.isWhole && ref.message.isMultiPart || own == l.document && !isReceiver {
		form.Type = handle
	}
	form.Get = func(m *csharp.Machine, want *csharp.Type, _ []csharp.Value) csharp.Value {
		if mayBeKept {
			ref.in(m).isHeld = true
		}
		switch want {
		case l.message:
			return ref.in(m).value(runOf(m))
		case l.part:
			return csharp.Wrap(l.part, &partRef{ref.in(m), ref.index})
		}
		if !own.IsA(want) {
			// XML is read into whichever class receives it.
			return m.Deserialize(ref.in(m).document(runOf(m), ref.index), want)
		}
		return ref.in(m).as(runOf(m), ref.index, own)
	}
	form.Set = func(m *csharp.Machine, _ []csharp.Value, value csharp.Value) {
		if from, ok := value.Data().(*draft); ok && ref.isWhole {
			ref.in(m).copyFrom(runOf(m), from)
			return
		}
		if own.IsValue() && !value.IsNull() && value.Type() != l.part {
			value = m.Convert(value, own)
		}
		ref.in(m).assign(runOf(m), ref.index, value)
	}
	return form
}

func (c *compiler) fieldForm(ref reference, name string, f *field) *csharp.Form {
	class := c.classOf(f.FieldType)
	return &csharp.Form{
		Type: class,
		Get: func(m *csharp.Machine, _ *csharp.Type, _ []csharp.Value) csharp.Value {
			r := runOf(m)
			text, isThere := ref.in(m).fieldText(r, ref.index, f)
			if !isThere {
				r.throwNew(r.library.xpathSelect, "%s has no node for the distinguished field %s", ref.name, name)
			}
			return m.FromXMLText(text, class)
		},
		Set: func(m *csharp.Machine, _ []csharp.Value, value csharp.Value) {
			r := runOf(m)
			ref.in(m).setText(r, ref.index, f.path, name, r.xmlText(value, f.FieldType))
		},
	}
}

// application gives the form of what looks like a call: xpath, succeeded, or a property of a message, port or set.
func (c *compiler) application(x *expr.CallExpr) *csharp.Form {
	name := csharp.Path(x.Fn)
	switch {
	case name == "xpath":
		return c.xpathForm(x)
	case name == "succeeded" && len(x.Args) == 1:
		return c.succeededForm(csharp.Path(x.Args[0]))
	case strings.HasPrefix(name, pipelineManager+".") && len(x.Args) > 0:
		c.pipelines[x.Args[0]] = true
	}
	if len(x.Args) != 1 {
		return nil
	}
	if c.isOfBatch(name) {
		c.borrowed[x.Args[0]] = true
	}
	argument := csharp.Path(x.Args[0])
	if ref, ok := c.referenceIn(x.Fn); ok {
		return c.propertyForm(ref, c.property(argument))
	}
	v := c.names.find(name)
	switch {
	case v == nil && argument == baseTypes+"InstanceId" && c.findService(name) == c.service:
		return &csharp.Form{Type: c.library.text, Get: func(m *csharp.Machine, _ *csharp.Type, _ []csharp.Value) csharp.Value {
			return csharp.String(runOf(m).current.identify())
		}}
	case v == nil || v.Kind == syntax.Object:
		return nil
	case v.Kind == syntax.Correlation:
		return c.correlationForm(c.lookup(name, v.Kind), c.property(argument))
	}
	return c.settingForm(c.lookup(name, v.Kind), lastName(argument))
}

// isOfBatch reports whether a dotted name is that of a method of a variable which holds a pipeline's messages.
func (c *compiler) isOfBatch(method string) bool {
	name, rest, _ := strings.Cut(method, ".")
	v := c.names.find(name)
	return v != nil && v.class != nil && !strings.Contains(rest, ".") && strings.HasPrefix(v.class.FullName(), pipelineTypes)
}

// typeForm gives typeof the full name of a pipeline or a map, which C# knows nothing of.
func (c *compiler) typeForm(x *expr.TypeOfExpr) *csharp.Form {
	named, ok := x.Type.(*expr.NamedType)
	if !ok {
		return nil
	}
	report := &c.service.report
	name, err := c.findArtefact(catalogue.Pipeline, named.Name)
	switch {
	case err == nil || strings.HasPrefix(name, "Microsoft.BizTalk.DefaultPipelines."):
		report.Pipelines = addNew(report.Pipelines, name)
	case c.pipelines[x]:
		report.Pipelines = addNew(report.Pipelines, name)
		panic(diag.From(err)[0])
	default:
		name, err = c.findArtefact(catalogue.Map, named.Name)
		if err != nil {
			return nil
		}
		report.Maps = addNew(report.Maps, name)
	}
	value := csharp.TypeValue(c.code.Type(name))
	return &csharp.Form{Type: value.Type(), Get: func(*csharp.Machine, *csharp.Type, []csharp.Value) csharp.Value { return value }}
}

func (c *compiler) propertyForm(ref reference, p *contextProperty) *csharp.Form {
	class := c.classOf(p.Type)
	form := &csharp.Form{
		Type: class,
		Get: func(m *csharp.Machine, want *csharp.Type, _ []csharp.Value) csharp.Value {
			return ref.in(m).propertyValue(runOf(m), ref.index, p, want)
		},
		Set: func(m *csharp.Machine, _ []csharp.Value, value csharp.Value) {
			ref.in(m).setProperty(runOf(m), ref.index, p, value)
		},
	}
	// The types of many of BizTalk's own properties are not known here, so those take what they are given.
	if p.Type == "" {
		form.Converts = (*csharp.Type).IsValue
	}
	return form
}

func (c *compiler) exists(x *expr.BinaryExpr) *csharp.Form {
	if x.Op != "exists" {
		return nil
	}
	p := c.property(csharp.Path(x.X))
	ref, ok := c.referenceIn(x.Y)
	if !ok {
		panic(invalid("exists must be followed by a message"))
	}
	return &csharp.Form{Type: c.library.truth, Get: func(m *csharp.Machine, _ *csharp.Type, _ []csharp.Value) csharp.Value {
		_, isThere := ref.in(m).property(runOf(m), ref.index, p)
		return csharp.Bool(isThere)
	}}
}

func (c *compiler) correlationForm(v *variable, p *contextProperty) *csharp.Form {
	class := c.classOf(p.Type)
	return &csharp.Form{Type: class, Get: func(m *csharp.Machine, _ *csharp.Type, _ []csharp.Value) csharp.Value {
		r := runOf(m)
		found := r.current.correlationSet(v).values.Get(p.ID)
		if found == nil {
			r.throwNew(r.library.correlation, "the correlation set %s has no value for %s", v.name, p.name)
		}
		return m.FromXMLText(found.Value, class)
	}}
}

// settingForm is a property of a port, such as its Address, or the party of a role link.
func (c *compiler) settingForm(v *variable, name string) *csharp.Form {
	form := &csharp.Form{Type: c.library.text}
	if strings.HasSuffix(name, "Party") {
		form.Type = c.library.party
	} else if name != "Address" && name != "TransportType" {
		form.Converts = (*csharp.Type).IsValue
	}
	form.Get = func(m *csharp.Machine, _ *csharp.Type, _ []csharp.Value) csharp.Value {
		return runOf(m).current.portState(v).settings[name]
	}
	form.Set = func(m *csharp.Machine, _ []csharp.Value, value csharp.Value) {
		runOf(m).current.portState(v).set(name, value)
	}
	return form
}

// succeededForm tells whether the last run of a transaction committed.
func (c *compiler) succeededForm(name string) *csharp.Form {
	slot, ok := c.outcomes[name]
	if !ok {
		panic(invalid("there is no transaction %s before this", name))
	}
	return &csharp.Form{Type: c.library.truth, Get: func(m *csharp.Machine, _ *csharp.Type, _ []csharp.Value) csharp.Value {
		return csharp.Bool(m.Vars()[slot].Bool())
	}}
}
