package csharp

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/dotnet"
)

// A Type is a C# type. Types compare as pointers.
type Type = typ

// FullName is the name that .NET prints.
func (t *typ) FullName() string { return t.full }

// IsA reports whether the type is another, or derives from it.
func (t *typ) IsA(other *Type) bool { return t.isA(other) }

// IsValue is true for numbers, enums and structures.
func (t *typ) IsValue() bool { return t.isValue() }

// IsOutside is true for a type that nobody defines, whose members take stand-ins.
func (t *typ) IsOutside() bool { return t.isOutside }

// IsDeclared is true for a type from a .cs file.
func (t *typ) IsDeclared() bool { return t.declared != nil }

// HasAttribute reports whether a type from a .cs file has an attribute, such as CustomFormatter.
func (t *typ) HasAttribute(name string) bool {
	return t.declared != nil && slices.ContainsFunc(t.declared.parts, func(part *syntax.TypeDecl) bool { return attributeNamed(part.Attributes, name) != nil })
}

// A Value is any C# value. Those that the functions here make are boxed, which serves everywhere.
type Value = value

// String returns a string.
func String(s string) Value { return ofString(s) }

// Bool returns a bool.
func Bool(b bool) Value { return ofBool(b).boxed(tBool) }

// Int returns an int.
func Int(n int) Value { return ofInt(n).boxed(tInt) }

// Float returns a double.
func Float(f float64) Value { return ofFloat(f).boxed(tDouble) }

// Date returns a DateTime.
func Date(d dotnet.DateTime) Value { return ofDate(d).boxed(tDateTime) }

// Duration returns a TimeSpan.
func Duration(ticks int64) Value { return value{n: ticks}.boxed(tTimeSpan) }

// GUID returns a Guid.
func GUID(id [16]byte) Value { return value{ref: id}.boxed(tGUID) }

// TypeValue returns a System.Type.
func TypeValue(t *Type) Value { return Wrap(tType, t) }

// Wrap returns an object of a type that the host has defined.
func Wrap(t *Type, data any) Value { return value{ref: &object{t: t, data: data}} }

// A Box is room for an object of the host's. Data that has one needs no allocation to become a value.
type Box struct{ object object }

// Wrap is the function Wrap, in the box.
func (b *Box) Wrap(t *Type, data any) Value {
	b.object.t = t
	b.object.data = data
	return value{ref: &b.object}
}

// List returns an array or a list.
func List(t *Type, items []Value) Value { return value{ref: &object{t: t, items: items}} }

// Boxed returns the value of a variable, which has the given type, in a form that tells its type.
func (v value) Boxed(t *Type) Value { return v.boxed(t) }

// IsNull tests a boxed value.
func (v value) IsNull() bool { return v.null() }

// Type returns the type of a boxed value.
func (v value) Type() *Type { return v.typ() }

// Text returns a string's text, and "" for anything else.
func (v value) Text() string { return v.string() }

// Bool returns a bool's value.
func (v value) Bool() bool { return v.bool() }

// Int returns an integer, an enum's number or a TimeSpan's ticks.
func (v value) Int() int64 { return v.n }

// Date returns a DateTime.
func (v value) Date() dotnet.DateTime { return v.date() }

// Data returns what Wrap was given, or nil.
func (v value) Data() any {
	if o := v.object(); o != nil {
		return o.data
	}
	return nil
}

// Items returns the items of an array or a list.
func (v value) Items() []Value {
	if o := v.object(); o != nil {
		return o.items
	}
	return nil
}
