package csharp

import (
	"math"
	"unsafe"

	"github.com/shopspring/decimal"

	"github.com/debatch/debatch/engine/internal/dotnet"
)

// value holds any C# value in three words, and its zero is every type's default.
//
// Numbers, chars, enums, DateTimes and TimeSpans live in n. A string keeps its bytes in ref and its
// length in n, and so needs no allocation. Decimals, GUIDs, DateTimeOffsets and objects live in ref.
// Boxing only puts the type in a vacant ref, so unboxing is a check and no more; a nullable is a
// boxed value or null.
type value struct {
	n   int64
	ref any
}

// object is an instance of a class, or of a structure with several fields.
type object struct {
	t *typ // left nil by a library member, its declared result
	// items holds every value that the object refers to, so that memory can be measured.
	items   []value
	data    any
	version int // counts changes, which foreach forbids
}

// omitted marks an optional argument that was left out, and a vacant entry of a table.
type omitted struct{}

func ofString(s string) value           { return value{int64(len(s)), unsafe.StringData(s)} }
func ofInt(n int) value                 { return value{n: int64(n)} }
func ofFloat(f float64) value           { return value{n: int64(math.Float64bits(f))} }
func ofDecimal(d decimal.Decimal) value { return value{ref: d} }
func ofItems(items []value) value       { return value{ref: &object{items: items}} }
func ofData(data any) value             { return value{ref: &object{data: data}} }

// ofDate keeps a DateTime's kind in the top two bits. As in .NET, the fourth value of those stands for a local time
// in the first of two hours with the same reading, so that it converts back to the moment that it was made from.
func ofDate(d dotnet.DateTime) value {
	kind := int64(d.Kind)
	if d.Kind == dotnet.Local && d.IsFirstOfTwo {
		kind = localFirstOfTwo
	}
	return value{n: d.Ticks | kind<<62}
}

const localFirstOfTwo = 3

// ofBuffer makes a string of bytes that will not change again.
func ofBuffer(b []byte) value { return value{int64(len(b)), unsafe.SliceData(b)} }

func ofBool(b bool) value {
	if b {
		return value{n: 1}
	}
	return value{}
}

func (v value) null() bool     { return v.ref == nil }
func (v value) bool() bool     { return v.n != 0 }
func (v value) int() int       { return int(v.n) }
func (v value) float() float64 { return math.Float64frombits(uint64(v.n)) }

func (v value) given() bool {
	_, absent := v.ref.(omitted)
	return !absent
}

// or returns an optional integer argument, or its default.
func (v value) or(fallback int) int {
	if v.given() {
		return v.int()
	}
	return fallback
}

func (v value) isString() bool {
	_, ok := v.ref.(*byte)
	return ok
}

// string returns a string's text, and "" for null.
func (v value) string() string {
	if data, ok := v.ref.(*byte); ok {
		return unsafe.String(data, v.n)
	}
	return ""
}

func (v value) decimal() decimal.Decimal {
	if d, ok := v.ref.(decimal.Decimal); ok {
		return d
	}
	return decimal.New(0, 0)
}

// date returns a DateTime, without its offset, or a DateTimeOffset.
func (v value) date() dotnet.DateTime {
	if d, ok := v.ref.(dotnet.DateTime); ok {
		return d
	}
	if v.ref == tDateTimeOffset {
		return dotnet.DateTime{Kind: dotnet.Zoned}
	}
	ticks, kind := v.n&(1<<62-1), uint64(v.n)>>62
	if kind == localFirstOfTwo {
		return dotnet.DateTime{Ticks: ticks, Kind: dotnet.Local, IsFirstOfTwo: true}
	}
	return dotnet.DateTime{Ticks: ticks, Kind: dotnet.Kind(kind)}
}

// object returns nil for anything but an object.
func (v value) object() *object {
	o, _ := v.ref.(*object)
	return o
}

// boxed makes a value of a static type carry that type.
func (v value) boxed(t *typ) value {
	if _, stale := v.ref.(*typ); (stale || v.ref == nil) && t.isValue() {
		v.ref = t
	}
	return v
}

// typ returns the type of a boxed value.
func (v value) typ() *typ {
	switch ref := v.ref.(type) {
	case *byte:
		return tString
	case *typ:
		return ref
	case *object:
		return ref.t
	case decimal.Decimal:
		return tDecimal
	case dotnet.DateTime:
		return tDateTimeOffset
	case [16]byte:
		return tGUID
	}
	return tNull
}
