// Package functoid holds the functoids that come with BizTalk: what each is called, how many inputs it
// takes and, for those that compute a value, the computation.
//
// Inputs are strings. A functoid that needs a number or a date and gets something else returns "",
// as BizTalk's do. Positions and lengths count UTF-16 units, and numbers print as on .NET Framework.
package functoid

import (
	"cmp"
	"math"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// Namespace holds the XSLT extension functions that compute functoids.
const Namespace = "urn:debatch:functoid"

// Role says how the map compiler treats a functoid.
type Role uint8

// Compute and Cumulative functoids have a function. The others shape the stylesheet itself.
const (
	Compute Role = iota
	Cumulative
	Script
	Looping
	TableLooping
	TableExtractor
	ValueMapping
	Flattening
	NilValue
	MassCopy
	Index
	Iteration
	RecordCount
	Existence
	IsNil
	XPath
	DatabaseLookup
	ValueExtractor
	ErrorReturn
)

// Category is a tab of the mapper's toolbox.
type Category string

// The categories.
const (
	text         Category = "string"
	mathematical Category = "mathematical"
	date         Category = "date"
	conversion   Category = "conversion"
	scientific   Category = "scientific"
	cumulative   Category = "cumulative"
	database     Category = "database"
	advanced     Category = "advanced"
	// Logical functoids give a boolean, and decide whether the node that they are linked to is written.
	Logical Category = "logical"
)

// Many is the Max of a functoid that takes any number of inputs.
const Many = math.MaxInt32

// Functoid is one kind of functoid.
type Functoid struct {
	// FID is the number by which a map names the kind.
	FID      int
	Name     string
	Category Category
	Role     Role
	// Min and Max bound the number of inputs.
	Min, Max int
	// Function is the local name of its extension function, the one that BizTalk gives its C# helper.
	Function string

	// A functoid with a Function has one of these two.
	compute func(inputs) string
	test    func(inputs) bool
	// inline, if set, returns the functoid in XPath's own functions, and whether that is exact for these operands.
	inline func([]Operand) (Operand, bool)
	traits traits
}

type traits uint8

const (
	// volatile functoids depend on the clock or can fail, so they are never computed while compiling.
	volatile traits = 1 << iota
	// countsUnits functoids match their XPath form except on characters beyond U+FFFF.
	countsUnits
	// asserts marks the functoid that fails the message unless its first input is true.
	asserts
)

// Lookup returns the functoid that a map means, or nil. The name may be empty. It settles which scientific
// functoid is meant, because published lists disagree on their numbers.
func Lookup(fid int, name string) *Functoid {
	found := find(func(f *Functoid) bool { return f.FID == fid })
	if found == nil || found.Category != scientific {
		return found
	}
	named := find(func(f *Functoid) bool { return f.Category == scientific && strings.EqualFold(f.Name, name) })
	return cmp.Or(named, found)
}

// IsGuessed reports whether Lookup had only a disputed number to go by, given the name that the map has for the functoid.
func (f *Functoid) IsGuessed(name string) bool {
	return f.Category == scientific && !strings.EqualFold(f.Name, name)
}

// ByFunction returns the functoid behind an extension function, or nil.
func ByFunction(local string, arity int) *Functoid {
	return find(func(f *Functoid) bool {
		return f.Function == local && f.Min <= arity && arity <= f.mostArguments()
	})
}

// mostArguments leaves out the scope of a cumulative functoid, which shapes its loop and never reaches its function.
func (f *Functoid) mostArguments() int {
	if f.Role == Cumulative {
		return 1
	}
	return f.Max
}

func find(match func(*Functoid) bool) *Functoid {
	for i := range table {
		if match(&table[i]) {
			return &table[i]
		}
	}
	return nil
}

// Call computes the functoid, inside an evaluation of the context. The result is a string, or a boolean for a logical functoid.
// A number with a decimal comma goes to the rule, which may be nil.
func (f *Functoid) Call(env *dotnet.Env, context *xpath.Context, values []xpath.Value, rule CommaRule) (xpath.Value, error) {
	a := inputs{env, context, values, rule}
	switch {
	case f.test != nil:
		return xpath.BoolValue(f.test(a)), nil
	case f.traits&asserts != 0 && !IsTrue(a.text(0)):
		return xpath.Value{}, diag.Phrasef("assertion failed: %s", diag.Value(a.text(1)))
	}
	return xpath.Value{Text: f.compute(a)}, nil
}

// inputs are the arguments of one call.
type inputs struct {
	env       *dotnet.Env
	context   *xpath.Context
	values    []xpath.Value
	commaRule CommaRule
}

func (a inputs) text(i int) string { return a.values[i].AsString(a.context) }

func (a inputs) number(i int) (float64, bool) { return a.parseNumber(a.text(i)) }

// integer truncates as C#'s cast does, which turns whatever is out of range into the least int.
func (a inputs) integer(i int) (int, bool) {
	number, ok := a.number(i)
	if !fitsInt32(math.Trunc(number)) {
		return math.MinInt32, ok
	}
	return int(number), ok
}

func fitsInt32(number float64) bool { return number >= math.MinInt32 && number <= math.MaxInt32 }
