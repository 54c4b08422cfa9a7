package csharp

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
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
		t = &typ{name: t.name, full: t.full, isOutside: true, base: baseOfOutsideException(t.name), members: outsideExceptionMembers}
	}
	return c.types.intern(t)
}

// takesStandIn reports whether a member of a value lies outside.
func (c *compiler) takesStandIn(o operand, member string) bool {
	return c.isLenient && (o.outside != nil || o.t.outsideBase() != nil) && c.types.lookup(o.t, member) == nil
}

// isMachines reports whether a member that the library lacks takes a stand-in: because the user has given one, or
// because it tells of the machine.
func (c *compiler) isMachines(t *typ, member string) bool {
	tellsOfMachine := t.full == "System.Environment" || t.full == "System.IO.Path" || t == tType && strings.HasPrefix(member, "GetTypeFrom")
	return c.isLenient && t.outsideBase() == nil && (tellsOfMachine || c.standIn(t.full+"."+member) != nil)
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
