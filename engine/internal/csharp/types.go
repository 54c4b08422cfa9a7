package csharp

import "strings"

type kind uint8

const (
	classKind kind = iota
	nullKind
	voidKind
	nullableKind
	boolKind // this and the rest are value types
	structKind
	enumKind
	charKind // this and the rest are numeric
	integerKind
	floatKind
	decimalKind
)

// typ is a C# type. Those of the library never change and are shared; those made from them belong to a class's
// typeSet. Either way a script sees one for each type, so they compare as pointers.
type typ struct {
	name   string // as scripts write it
	full   string // as .NET prints it
	kind   kind
	bits   int
	signed bool
	base   *typ
	// element is what foreach yields, or what a nullable wraps.
	element *typ
	args    []*typ
	rank    int // of an array
	// abstract marks an interface that every collection of the right elements has.
	abstract   bool
	values     string // an enum's members: Name=number, or Name for the next number
	flags      bool
	cost       int // steps that a call to a member takes beyond the usual
	members    func() []member
	declared   *declared   // for a type from a .cs file
	isOutside  bool        // see standin.go
	signature  *signature  // of a delegate type
	properties []*callable // of an anonymous type
}

// The types that the interpreter itself knows. The catalogue gives them their members.
var (
	tObject  = &typ{name: "object", full: "System.Object"}
	tNull    = &typ{name: "null", kind: nullKind}
	tVoid    = &typ{name: "void", full: "System.Void", kind: voidKind}
	tBool    = &typ{name: "bool", full: "System.Boolean", kind: boolKind}
	tChar    = &typ{name: "char", full: "System.Char", kind: charKind, bits: 16}
	tSByte   = &typ{name: "sbyte", full: "System.SByte", kind: integerKind, bits: 8, signed: true}
	tByte    = &typ{name: "byte", full: "System.Byte", kind: integerKind, bits: 8}
	tShort   = &typ{name: "short", full: "System.Int16", kind: integerKind, bits: 16, signed: true}
	tUShort  = &typ{name: "ushort", full: "System.UInt16", kind: integerKind, bits: 16}
	tInt     = &typ{name: "int", full: "System.Int32", kind: integerKind, bits: 32, signed: true}
	tUInt    = &typ{name: "uint", full: "System.UInt32", kind: integerKind, bits: 32}
	tLong    = &typ{name: "long", full: "System.Int64", kind: integerKind, bits: 64, signed: true}
	tULong   = &typ{name: "ulong", full: "System.UInt64", kind: integerKind, bits: 64}
	tFloat   = &typ{name: "float", full: "System.Single", kind: floatKind, bits: 32}
	tDouble  = &typ{name: "double", full: "System.Double", kind: floatKind, bits: 64}
	tDecimal = &typ{name: "decimal", full: "System.Decimal", kind: decimalKind, cost: heavyCost / 4}
	tString  = &typ{name: "string", full: "System.String", element: tChar}

	tDateTime       = &typ{full: "System.DateTime", kind: structKind, cost: heavyCost / 4}
	tDateTimeOffset = &typ{full: "System.DateTimeOffset", kind: structKind, cost: heavyCost / 4}
	tTimeSpan       = &typ{full: "System.TimeSpan", kind: structKind}
	tGUID           = &typ{full: "System.Guid", kind: structKind, cost: heavyCost / 4}
	tType           = &typ{full: "System.Type"}
	tArray          = &typ{full: "System.Array", element: tObject}
	tException      = &typ{full: "System.Exception"}
	tNavigator      = &typ{full: "System.Xml.XPath.XPathNavigator", cost: heavyCost / 4}
	tIterator       = &typ{full: "System.Xml.XPath.XPathNodeIterator", element: tObject}
	tXMLNode        = &typ{full: "System.Xml.XmlNode", cost: heavyCost / 4}
	tMatch          = &typ{full: "System.Text.RegularExpressions.Match", base: tGroup}
	tGroup          = &typ{full: "System.Text.RegularExpressions.Group"}

	// tFaulty is the type of whatever has been refused already.
	tFaulty = &typ{name: "?"}
)

func (t *typ) isValue() bool    { return t.kind >= boolKind }
func (t *typ) isNumeric() bool  { return t.kind >= charKind }
func (t *typ) isIntegral() bool { return t.kind >= enumKind && t.kind <= integerKind }
func (t *typ) holdsNull() bool  { return !t.isValue() && t.kind != voidKind }

// underlying returns the type inside a nullable, and any other type as it is.
func (t *typ) underlying() *typ {
	if t.kind == nullableKind {
		return t.element
	}
	return t
}

// shortName is the name in .NET's messages, such as Int32.
func (t *typ) shortName() string {
	name, _, _ := strings.Cut(t.full, "[")
	return name[strings.LastIndexAny(name, ".+")+1:] + strings.Repeat("[]", min(t.rank, 1))
}

// isA reports whether a value of type t is also one of the other type, as it stands or boxed.
func (t *typ) isA(other *typ) bool {
	for ancestor := t; ancestor != nil; ancestor = ancestor.base {
		if ancestor == other || ancestor.declared != nil && ancestor.declared.implements(other) {
			return true
		}
	}
	switch {
	case other == tObject:
		return t.kind != voidKind
	case t.element == nil || t.kind == nullableKind || t.isOutside:
		return false
	// Any collection is an IEnumerable. One of T is an IEnumerable<T>, and also, like an array, one of any class that T
	// is.
	case other.abstract && other.args == nil:
		return true
	case other.abstract || t.rank > 0 && t.rank == other.rank:
		return t.element == other.element || !t.element.isValue() && t.element.isA(other.element)
	}
	return false
}

// wrap cuts an integer to the type's width.
func (t *typ) wrap(n int64) int64 {
	if t.signed {
		return n << (64 - t.bits) >> (64 - t.bits)
	}
	return int64(uint64(n) << (64 - t.bits) >> (64 - t.bits))
}

// holds reports whether an integer of another type is in this type's range.
func (t *typ) holds(n int64, from *typ) bool {
	return t.wrap(n) == n && (n >= 0 || t.signed == from.signed)
}
