package csharp

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
)

func item(i int) native {
	return func(_ *Instance, a []value) value {
		if o := a[0].object(); o != nil {
			return o.items[i]
		}
		return value{} // a structure's default
	}
}

// itself serves a member that gives the receiver's data under another type.
func itself(_ *Instance, a []value) value { return ofData(a[0].object().data) }

func nothing(*Instance, []value) value { return value{} }

func objectMembers() []member {
	return []member{
		{"new()", func(*Instance, []value) value { return ofData(nil) }},
		{"string ToString()", func(in *Instance, a []value) value { return ofString(in.toString(a[0])) }},
		{"bool Equals(object)", equalValues},
		{"static bool Equals(object, object)", equalValues},
		{"static bool ReferenceEquals(object, object)", func(_ *Instance, a []value) value { return ofBool(sameReference(a[0], a[1])) }},
		{"int GetHashCode()", func(in *Instance, a []value) value {
			if m := overrideOf(a[0], "GetHashCode"); m != nil {
				return in.callMethod(m, a[0])
			}
			return ofInt(int(hashCode(a[0])))
		}},
		{"Type GetType()", func(in *Instance, a []value) value {
			if a[0].null() {
				panic(in.nullReference())
			}
			return ofData(a[0].typ())
		}},
	}
}

func (in *Instance) typeArgument(v value) *typ { return in.notNull(v, "type").object().data.(*typ) }

// typeCalled finds a type by its full name while code runs. One that no code has named is an outside type, which is enough for
// a pipeline or a schema.
func (c *Class) typeCalled(name string) *typ {
	if t := cmp.Or(c.declaredTypes[name], c.types.defined[name], findType(name, 0)); t != nil {
		return t
	}
	t := &typ{full: name, isOutside: true, element: tObject}
	t.name = t.shortName()
	return c.types.known(t)
}

func typeMembers() []member {
	return []member{
		{"string Name", func(in *Instance, a []value) value { return ofString(in.typeArgument(a[0]).shortName()) }},
		{"static Type GetType(string, [bool], [bool])", func(in *Instance, a []value) value {
			name, _, _ := strings.Cut(in.notNull(a[0], "typeName").string(), ",")
			return TypeValue(in.class.typeCalled(strings.Clone(strings.TrimSpace(name))))
		}},
		{"string Namespace", func(in *Instance, a []value) value {
			name, _, _ := strings.Cut(in.typeArgument(a[0]).full, "`")
			return ofString(name[:max(strings.LastIndexByte(name, '.'), 0)])
		}},
		{"bool IsEnum", func(in *Instance, a []value) value { return ofBool(in.typeArgument(a[0]).kind == enumKind) }},
		{"bool IsAssignableFrom(Type)", func(in *Instance, a []value) value { return ofBool(in.typeArgument(a[1]).isA(in.typeArgument(a[0]))) }},
		{"string FullName", func(in *Instance, a []value) value { return ofString(in.typeArgument(a[0]).full) }},
	}
}

func nullableMembers() []member {
	return []member{
		{"bool HasValue", func(_ *Instance, a []value) value { return ofBool(!a[0].null()) }},
		{"T Value", func(in *Instance, a []value) value {
			if a[0].null() {
				panic(in.noValue())
			}
			return a[0]
		}},
		{"T GetValueOrDefault([T])", func(_ *Instance, a []value) value {
			if a[0].null() && a[1].given() {
				return a[1]
			}
			return a[0]
		}},
	}
}

func enumValueMembers() []member {
	return []member{
		{"string ToString([string], [IFormatProvider])", toStringWith},
		{"int CompareTo(object)", compareValues},
		{"bool HasFlag(Self)", func(_ *Instance, a []value) value { return ofBool(a[0].n&a[1].n == a[1].n) }},
	}
}

func enumMembers() []member {
	return []member{
		{"static string GetName(Type, object)", func(in *Instance, a []value) value {
			for name, n := range in.typeArgument(a[0]).enumValues {
				if n == a[1].n {
					return ofString(name)
				}
			}
			return value{}
		}},
		{"static bool IsDefined(Type, object)", func(in *Instance, a []value) value {
			for name, n := range in.typeArgument(a[0]).enumValues {
				if name == a[1].string() || !a[1].isString() && n == a[1].n {
					return ofBool(true)
				}
			}
			return ofBool(false)
		}},
		{"static string[] GetNames(Type)", func(in *Instance, a []value) value {
			var names []value
			for name := range in.typeArgument(a[0]).enumValues {
				names = append(names, ofString(name))
			}
			return ofItems(names)
		}},
		{"static Array GetValues(Type)", func(in *Instance, a []value) value {
			t := in.typeArgument(a[0])
			var values []value
			for _, n := range t.enumValues {
				values = append(values, value{n: n})
			}
			return List(in.class.types.arrayOf(t, 1), values)
		}},
		{"static object Parse(Type, string, [bool])", func(in *Instance, a []value) value {
			return in.parseEnum(in.typeArgument(a[0]), a[1].string(), a[2].bool())
		}},
	}
}

// enumNamed reads an enum's number, or its names with commas between them.
func enumNamed(t *typ, text string, ignoresCase bool) (v value, ok bool) {
	if n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64); err == nil && t.holds(n, tLong) {
		return value{n, t}, true
	}
	v.ref = t
	for part := range strings.SplitSeq(text, ",") {
		part = strings.TrimSpace(part)
		ok = false
		for name, n := range t.enumValues {
			if name == part || ignoresCase && strings.EqualFold(name, part) {
				v.n |= n
				ok = true
				break
			}
		}
		if !ok {
			return value{}, false
		}
	}
	return v, true
}

func (in *Instance) parseEnum(t *typ, text string, ignoresCase bool) value {
	v, ok := enumNamed(t, text, ignoresCase)
	if !ok {
		panic(in.exception("ArgumentException", "Requested value '%s' was not found.", diag.Value(strings.TrimSpace(text))))
	}
	return v
}

// enumTryParse compiles Enum.TryParse(text, [ignoreCase], out result), which is generic.
func (c *compiler) enumTryParse(x *syntax.CallExpr) operand {
	args := c.arguments(x.Args)
	t := tObject
	if x.TypeArgs != nil {
		t = c.typeOf(x.TypeArgs[0])
	} else if len(args) > 0 {
		t = args[len(args)-1].t
	}
	if t.kind != enumKind {
		panic(syntax.Invalid(x.Span(), "Enum.TryParse needs an enum, not %s", t.name))
	}
	return c.call([]*callable{c.types.bind(t, member{"static bool TryParse(string, [bool], out Self)", func(_ *Instance, a []value) value {
		v, ok := enumNamed(t, a[0].string(), a[1].bool())
		a[2] = v
		return ofBool(ok)
	}})}, nil, args, x.Span())
}

// The items of an exception.
const (
	messageItem = iota
	innerItem
	paramItem
	sourceItem
	exceptionItems
)

func exceptionMembers() []member {
	return append(exceptionConstructors(), []member{
		{"string Message", func(in *Instance, a []value) value { return ofString(in.Message(a[0])) }},
		{"string Source", func(_ *Instance, a []value) value { return ofString(a[0].Items()[sourceItem].string()) }},
		{"set string Source", func(_ *Instance, a []value) value {
			a[0].Items()[sourceItem] = a[1]
			return value{}
		}},
		{"Exception GetBaseException()", func(in *Instance, a []value) value {
			for !a[0].Items()[innerItem].null() {
				in.spend(1)
				a[0] = a[0].Items()[innerItem]
			}
			return a[0]
		}},
		{"Exception InnerException", item(innerItem)},
		{"string ParamName", item(paramItem)},
		{"string StackTrace", func(_ *Instance, _ []value) value { return ofString("") }},
	}...)
}

func exceptionConstructors() []member {
	return []member{
		{"new([string], [Exception])", func(in *Instance, a []value) value {
			if !a[1].given() {
				a[1] = value{}
			}
			return in.newException(a[0], a[1], value{})
		}},
		{"new(string, string)", func(in *Instance, a []value) value { return in.newException(a[0], value{}, a[1]) }},
	}
}

func (in *Instance) newException(message, inner, param value) value {
	t := in.class.sites[in.site].callee.owner
	// Two of the argument exceptions take the parameter's name first.
	if inner.null() && (t.name == "ArgumentNullException" || t.name == "ArgumentOutOfRangeException") {
		standard := "Value cannot be null."
		if t.name != "ArgumentNullException" {
			standard = "Specified argument was out of the range of valid values."
		}
		message, param = param, message
		if message.null() {
			message = ofString(standard)
		}
	}
	if !message.isString() {
		message = standardMessage(t)
	}
	if param.isString() {
		message = in.join(message.string(), "\r\nParameter name: ", param.string())
	} else {
		param = value{}
	}
	return ofItems([]value{message, inner, param, {}})
}

func standardMessage(t *typ) value { return ofString("Exception of type '" + t.full + "' was thrown.") }

func environmentMembers() []member { return []member{constant("string NewLine", ofString("\r\n"))} }

func comparerMembers() []member {
	members := []member{
		{"int Compare(string, string)", func(in *Instance, a []value) value { return in.order(a[1], a[2], comparerMode(a[0])) }},
		{"bool Equals(string, string)", func(in *Instance, a []value) value {
			return equalText(in, []value{a[1], a[2], ofInt(comparerMode(a[0]))})
		}},
	}
	for name, mode := range findType("StringComparison", 0).enumValues {
		members = append(members, member{"const Self " + name, func(*Instance, []value) value { return ofData(int(mode)) }})
	}
	return members
}

// comparerMode returns the StringComparison of an optional StringComparer.
func comparerMode(v value) int {
	if o := v.object(); o != nil {
		return o.data.(int)
	}
	return currentCulture
}
