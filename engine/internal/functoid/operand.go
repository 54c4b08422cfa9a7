package functoid

import (
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// Type is the XPath type of an operand.
type Type uint8

// The types. An Integer is a number known to be whole and small, such as a position.
const (
	String Type = iota
	Boolean
	Integer
	// Any is a node-set, or a value whose type is known only when the map runs.
	Any
)

// Operand is an XPath 1.0 expression that gives a functoid's input or result.
type Operand struct {
	XPath string
	Type  Type
	// Value is set if the string value is known while compiling.
	Value *string
	// Infix is true if XPath needs parentheses to be the operand of an operator.
	Infix bool
}

// Constant returns the operand for a string.
func Constant(value string) Operand {
	operand := Operand{Value: &value}
	switch {
	case !strings.Contains(value, "'"):
		operand.XPath = "'" + value + "'"
	case !strings.Contains(value, `"`):
		operand.XPath = `"` + value + `"`
	default:
		// An XPath literal has no escapes, so a text with both kinds of quote is joined from pieces.
		operand.XPath = "concat('" + strings.ReplaceAll(value, "'", `', "'", '`) + "')"
	}
	return operand
}

func truth(value bool) Operand {
	text := strconv.FormatBool(value)
	return Operand{XPath: text + "()", Type: Boolean, Value: &text}
}

// Infix returns the boolean operand that joins expressions with an operator.
func Infix(operator string, expressions ...string) Operand {
	return Operand{XPath: strings.Join(expressions, " "+operator+" "), Type: Boolean, Infix: true}
}

// Invoke returns the operand that calls a function with the string values of its arguments.
func Invoke(function string, result Type, args []Operand) Operand {
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = arg.Text()
	}
	return Operand{XPath: function + "(" + strings.Join(texts, ", ") + ")", Type: result}
}

// Text returns an expression for the operand's string value.
func (o Operand) Text() string {
	if o.Type == String {
		return o.XPath
	}
	return "string(" + o.XPath + ")"
}

func (o Operand) grouped() string {
	if o.Infix {
		return "(" + o.XPath + ")"
	}
	return o.XPath
}

// Plain returns the functoid's result without an extension function, if XPath can give exactly that:
// computed at once from constants, or written with XPath's own functions. With portable set, it also
// accepts XPath's way of counting a character beyond U+FFFF.
func (f *Functoid) Plain(args []Operand, portable bool) (Operand, bool) {
	if values, ok := constants(args); ok && f.traits&volatile == 0 {
		a := inputs{context: new(xpath.Context), values: values}
		if f.test != nil {
			return truth(f.test(a)), true
		}
		// A control character has no place in a stylesheet.
		if text := f.compute(a); !strings.ContainsFunc(text, isForbidden) {
			return Constant(text), true
		}
	}
	if f.inline == nil || f.traits&countsUnits != 0 && !portable {
		return Operand{}, false
	}
	return f.inline(args)
}

func isForbidden(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' }

// isDoubtfulNumber knows a constant that must wait until the map runs, when there is a CommaRule to ask.
func isDoubtfulNumber(text string) bool {
	_, isNumber := dotnet.ParseDouble(text)
	return isNumber && hasDecimalComma(text)
}

// constants returns the values of operands that are all known. Together they must be short, since a chain of
// functoids can double a text at each step.
func constants(args []Operand) ([]xpath.Value, bool) {
	const longest = 4096
	values, size := make([]xpath.Value, len(args)), 0
	for i, arg := range args {
		if arg.Value == nil || isDoubtfulNumber(*arg.Value) {
			return nil, false
		}
		values[i].Text = *arg.Value
		size += len(*arg.Value)
	}
	return values, size <= longest
}
