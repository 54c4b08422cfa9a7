package csharp

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
)

// Lenient code may name types that nobody defines. Nothing is known of such an outside type, so:
//
//   - Making one, setting its properties, adding to its collections and closing it do nothing outside, and just work.
//     A property that was set can be read back.
//   - Any other call or reading takes the stand-in Type.Member. Its text converts to whatever type receives it.
//   - In a chain such as Settings["a"].Value, only the end takes a stand-in. That is named Settings.Value, and gets
//     the arguments of the whole chain.
//   - A static name that is passed to the outside, or compared with something from there, is taken for the member
//     of an enum, and stands for itself.
//   - Calls to logs are recorded, and need no stand-in.

// outsideUse is a call or a reading of something outside.
type outsideUse struct {
	name string
	// owner, if there is one, is the object that the use starts at. Args are strings.
	owner *operand
	args  []operand
	// isStaticName marks a static name with no call in it.
	isStaticName bool
	need         *Need // nil if it has a stand-in
}

// drop says that the use is not evaluated after all.
func (u *outsideUse) drop() {
	if u.need != nil {
		u.need.Fault = nil
	}
}

// outsideType returns the one type of a name that nobody defines.
func (c *compiler) outsideType(name string) *typ {
	t := &typ{full: c.outsideFullName(name), isOutside: true, element: tObject}
	t.name = t.shortName()
	if strings.HasSuffix(name, "Exception") {
		t = &typ{name: t.name, full: t.full, isOutside: true, base: tException, members: outsideExceptionMembers}
	}
	return c.types.intern(t)
}

// outsideExceptionMembers has a constructor that takes anything: the first string is the message, and an exception the inner one.
func outsideExceptionMembers() []member {
	return []member{{"new(params object[])", func(in *Instance, a []value) value {
		var message, inner value
		for _, arg := range slices.Backward(a[0].Items()) {
			if arg.isString() {
				message = arg
			} else if arg.typ().isA(tException) {
				inner = arg
			}
		}
		return in.newException(message, inner, value{})
	}}}
}

// takesStandIn reports whether a member of a value lies outside.
func (c *compiler) takesStandIn(o operand, member string) bool {
	return c.isLenient && (o.outside != nil || o.t.outsideBase() != nil) && c.types.lookup(o.t, member) == nil
}

// isMachines reports whether a member that the library lacks takes a stand-in: because the user has given one, or
// because it tells of the machine.
func (c *compiler) isMachines(t *typ, member string) bool {
	return c.isLenient && t.outsideBase() == nil && (t.full == "System.Environment" || t.full == "System.IO.Path" || c.standIn(t.full+"."+member) != nil)
}

// libraryUse is the use of such a member. Its receiver, if any, is the first argument.
func (c *compiler) libraryUse(t *typ, member string, receiver *operand) outsideUse {
	use := outsideUse{name: t.full + "." + member}
	if receiver != nil {
		use.args = []operand{{t: tString, eval: c.asText(*receiver)}}
	}
	return use
}

// outsideBase returns the outside type that a type is or derives from, or nil.
func (t *typ) outsideBase() *typ {
	for t != nil && !t.isOutside {
		t = t.base
	}
	return t
}

// memberUse goes on from a value to one of its members, or to an element if the member is "".
func (c *compiler) memberUse(o operand, member string) outsideUse {
	var use outsideUse
	if o.outside == nil {
		use = outsideUse{name: o.t.outsideBase().full, owner: &o}
	} else {
		o.outside.drop()
		use = *o.outside
		use.args = slices.Clip(use.args)
	}
	if member != "" {
		use.name += "." + member
	}
	return use
}

// outsideArgument compiles a value that is handed to the outside.
func (c *compiler) outsideArgument(o operand) operand {
	if o.outside != nil && o.outside.isStaticName && c.standIn(o.outside.name) == nil {
		o.outside.drop()
		return known(tString, c.intern(lastName(o.outside.name)))
	}
	return o
}

func lastName(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }

// callOutside adds arguments to a use and compiles it. An out argument gets the same text as the result.
func (c *compiler) callOutside(use outsideUse, args []argument, at diag.Span) operand {
	use.isStaticName = false
	var outputs []*place
	for _, a := range args {
		if a.mode == "out" {
			outputs = append(outputs, a.place)
			continue
		}
		if a.t == tLambda {
			continue
		}
		given := c.outsideArgument(a.operand)
		if given.t.rank == 1 && isLogging(use.name) {
			use.args = append(use.args, c.joinedItems(given))
			continue
		}
		use.args = append(use.args, operand{t: tString, eval: c.withArguments([]operand{c.convert(given, tObject)}, at, textForOutside)})
	}
	o := c.readOutside(use, at)
	if outputs == nil {
		return o
	}
	answer := o.eval
	return c.fromOutside(o.outside, at, func(in *Instance) value {
		text := answer(in)
		for _, p := range outputs {
			p.set(in, in.fromStandIn(text, p.get.t))
		}
		return text
	})
}

// textForOutside is ToString, but an object that is itself outside gives its type's name.
func textForOutside(in *Instance, a []value) value {
	if _, isOutside := a[0].Data().(keptProperties); isOutside {
		return ofString(a[0].typ().full)
	}
	return ofString(in.toString(a[0]))
}

// askFor calls a stand-in that the code needs without naming it, as when it prints an outside object.
func (in *Instance) askFor(name string) string {
	if in.class.extern == nil || in.class.extern(name) == nil {
		in.refuse(missingStandIn(diag.Span{}, name))
	}
	return in.ask(in.class.extern(name), name, nil).string()
}

// joinedItems compiles the text of an array, such as BAM's names and values.
func (c *compiler) joinedItems(array operand) operand {
	return operand{t: tString, eval: func(in *Instance) value {
		var parts []string
		if v := array.eval(in); !v.null() {
			for _, item := range in.collect(v) {
				parts = append(parts, in.toString(item), ", ")
			}
		}
		return in.join(parts[:max(len(parts)-1, 0)]...)
	}}
}

// readOutside compiles a use: by its stand-in, by recording it, or as a failure that names it.
func (c *compiler) readOutside(use outsideUse, at diag.Span) operand {
	c.size += heavyCost
	name, member := use.name, lastName(use.name)
	var answer func(in *Instance, args []string) value
	use.need = nil
	switch standIn := c.standIn(name); {
	case standIn != nil:
		c.method.isUnrepeatable = true
		answer = func(in *Instance, args []string) value { return in.ask(standIn, name, args) }
	case isLogging(name):
		answer = func(in *Instance, args []string) value { return in.record(name, args) }
	case use.owner != nil && isHousekeeping(member):
		answer = func(*Instance, []string) value { return value{} }
	default:
		fault := c.class.resolve(missingStandIn(at, name))
		if caller := c.method; caller.source != nil && caller.name != "new" && caller.standInName() != name {
			fault.Notef("or", diag.Location{}, "stand in for all of %s", caller.standInName())
		}
		use.need = &Need{StandIn: name, Fault: fault}
		c.method.needs = append(c.method.needs, use.need)
		if use.owner != nil && len(use.args) == 0 && c.setOutside[name] {
			use.drop() // the code sets this property, and may only read it back
		}
		answer = func(in *Instance, _ []string) value {
			in.failWith(fault)
			return value{}
		}
	}
	owner := known(tObject, value{})
	if use.owner != nil {
		owner = *use.owner
	}
	return c.fromOutside(&use, at, c.withArguments(append([]operand{owner}, use.args...), at, func(in *Instance, a []value) value {
		if member == "Dispose" { // on an IDisposable, say
			disposeOf(in, a)
		}
		args := textsOf(a[1:])
		if kept := keptProperty(a[0], name, args); kept != nil {
			return *kept
		}
		return answer(in, args)
	}))
}

func textsOf(values []value) []string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.string()
	}
	return texts
}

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

func missingStandIn(at diag.Span, name string) *diag.Diagnostic {
	d := diag.Errorf("needs-stand-in", "%s reaches outside the source, and has no stand-in", name).At(at)
	d.StandIn = name
	return d.Hintf("give its result in debatch.yaml: standIns: {%s: {value: \"…\"}}", name)
}

// newOutside compiles the making of an outside object. Its arguments are evaluated, and forgotten.
func (c *compiler) newOutside(t *typ, args []argument, at diag.Span) operand {
	var given []operand
	for _, a := range args {
		if a.t != tLambda {
			given = append(given, c.outsideArgument(a.operand))
		}
	}
	return operand{t: t, eval: c.withArguments(given, at, func(in *Instance, _ []value) value {
		in.allocate(objectSize)
		return value{ref: &object{t: t, data: keptProperties{}}}
	})}
}

// keptProperties marks an outside object. Its items are the names and the texts of the properties that were set.
type keptProperties struct{}

func propertyKey(name string, args []string) string {
	return name + "\x00" + strings.Join(args, "\x00")
}

// keptProperty returns where an outside object keeps a property, or nil.
func keptProperty(owner value, name string, args []string) *value {
	if _, ok := owner.Data().(keptProperties); !ok {
		return nil
	}
	items, key := owner.Items(), propertyKey(name, args)
	for i := 0; i < len(items); i += 2 {
		if items[i].string() == key {
			return &items[i+1]
		}
	}
	return nil
}

// outsidePlace compiles a property or an element of something outside, as the target of an assignment.
func (c *compiler) outsidePlace(use outsideUse, indexes []operand, at diag.Span) (p place) {
	owner := known(tObject, value{})
	if use.owner != nil {
		owner = c.hold(&p, *use.owner)
		use.owner = &owner
	}
	p.get = c.callOutside(use, plainArguments(indexes...), at)
	p.get.outside.drop()
	p.takes = tObject
	p.isOutside = true
	c.setOutside[use.name] = true
	p.set = c.storing(tObject, func(v operand) evaluator {
		return c.withArguments(append([]operand{owner, v}, p.get.outside.args...), at, func(in *Instance, a []value) value {
			args, text := textsOf(a[2:]), textForOutside(in, a[1:])
			_, canKeep := a[0].Data().(keptProperties)
			in.spend(len(a[0].Items()))
			if kept := keptProperty(a[0], use.name, args); kept != nil {
				*kept = text
			} else if canKeep {
				in.edit(a[0], 0, 0, ofString(propertyKey(use.name, args)), text)
			}
			if isLogging(use.name) {
				in.record(use.name, append(args, text.string()))
			}
			return value{}
		})
	})
	return p
}

// isHousekeeping knows the methods of an outside object that only prepare it or put it away.
func isHousekeeping(method string) bool {
	return hasWord(" Add AddWithValue AddRange Clear Close Dispose Flush ", method)
}

// fileContent compiles the stand-in for a member of the library that is given the name of a file.
func (c *compiler) fileContent(f *callable, name argument, at diag.Span) operand {
	path := strings.TrimSuffix(f.owner.full+"."+f.name, ".new")
	if !c.isLenient && c.standIn(path) == nil {
		panic(needsStandIn(at, path))
	}
	return c.callOutside(outsideUse{name: path}, []argument{name}, at)
}

// outsideName compiles a dotted name that starts at no variable and passes through no type.
func (c *compiler) outsideName(path string, x syntax.Expr) operand {
	return c.readOutside(outsideUse{name: c.outsideFullName(path), isStaticName: true}, x.Span())
}
