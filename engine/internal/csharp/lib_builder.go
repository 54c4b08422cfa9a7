package csharp

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// builder is a StringBuilder. Its bytes are only ever appended to or replaced whole, so they can be
// handed out as a string.
type builder struct {
	bytes  []byte
	length int // in UTF-16 units
}

func (b *builder) size() int    { return cap(b.bytes) }
func (b *builder) text() string { return xmldoc.String(b.bytes) }

func (b *builder) CopyData() any { return &builder{slices.Clip(b.bytes), b.length} }

func builderOf(v value) *builder { return v.object().data.(*builder) }

func (in *Instance) appendTo(v value, s string) value {
	b := builderOf(v)
	if dotnet.SurrogateAt(s) != 0 { // joining a pair rewrites the last bytes
		in.allocate(len(b.bytes))
		b.bytes = slices.Clone(b.bytes)
	}
	if len(b.bytes)+len(s) > cap(b.bytes) {
		in.allocate(len(b.bytes) + len(s))
	}
	b.bytes = dotnet.AppendText(b.bytes, s)
	b.length += dotnet.UnitCount(s)
	return v
}

func (in *Instance) rebuild(v value, s string) value {
	*builderOf(v) = builder{}
	return in.appendTo(v, s)
}

// splice replaces some units of a builder.
func (in *Instance) splice(v, at value, count int, with string) value {
	text := in.index(builderOf(v).text())
	from := in.position(at, text.length()-count, "index")
	return in.rebuild(v, in.join(text.slice(0, from), with, text.slice(from+count, text.length())).string())
}

func builderMembers() []member {
	contents := func(v value) value { return ofString(builderOf(v).text()) }
	return []member{
		{"new([string], [int])", func(in *Instance, a []value) value { return in.appendTo(ofData(&builder{}), a[0].string()) }},
		{"int Length", func(_ *Instance, a []value) value { return ofInt(builderOf(a[0]).length) }},
		{"set int Length", func(in *Instance, a []value) value {
			text := in.index(builderOf(a[0]).text())
			length := in.count(a[1], "value")
			return in.rebuild(a[0], in.pad(text.slice(0, min(length, text.length())), length, "\x00", false))
		}},
		{"char this(int)", func(in *Instance, a []value) value {
			if a[1].n < 0 || a[1].int() >= builderOf(a[0]).length {
				panic(in.outsideArray())
			}
			return in.index(builderOf(a[0]).text()).at(a[1].int())
		}},
		{"void this=(int, char)", func(in *Instance, a []value) value { return in.splice(a[0], a[1], 1, charString(a[2]).string()) }},
		{"Self Append(string)", func(in *Instance, a []value) value { return in.appendTo(a[0], a[1].string()) }},
		{"Self Append(object)", func(in *Instance, a []value) value { return in.appendTo(a[0], in.toString(a[1])) }},
		{"Self Append(char[], [int], [int])", func(in *Instance, a []value) value {
			return in.appendTo(a[0], charsText(in.section(in.items(a[1]), a[2], a[3])))
		}},
		{"Self Append(char, int)", func(in *Instance, a []value) value {
			return in.appendTo(a[0], in.pad("", in.count(a[2], "repeatCount"), charString(a[1]).string(), true))
		}},
		{"Self Append(string, int, int)", func(in *Instance, a []value) value { return in.appendTo(a[0], substring(in, a[1:]).string()) }},
		{"Self AppendLine([string])", func(in *Instance, a []value) value { return in.appendTo(in.appendTo(a[0], a[1].string()), "\r\n") }},
		{"Self AppendFormat([IFormatProvider], string, params object[])", func(in *Instance, a []value) value {
			return in.appendTo(a[0], in.composite(a[1], a[2], a[3]).string())
		}},
		{"Self Insert(int, object)", func(in *Instance, a []value) value { return in.splice(a[0], a[1], 0, in.toString(a[2])) }},
		{"Self Insert(int, char[])", func(in *Instance, a []value) value { return in.splice(a[0], a[1], 0, charsText(in.items(a[2]))) }},
		{"Self Remove(int, int)", func(in *Instance, a []value) value { return in.splice(a[0], a[1], in.count(a[2], "length"), "") }},
		{"Self Replace(text, text)", func(in *Instance, a []value) value {
			return in.rebuild(a[0], in.replace(builderOf(a[0]).text(), a[1], a[2]))
		}},
		{"bool Equals(Self)", func(in *Instance, a []value) value {
			return ofBool(!a[1].null() && in.sameText(contents(a[0]), contents(a[1])))
		}},
		{"Self Clear()", func(in *Instance, a []value) value { return in.rebuild(a[0], "") }},
		{"string ToString(int, int)", func(in *Instance, a []value) value { return substring(in, []value{contents(a[0]), a[1], a[2]}) }},
	}
}
