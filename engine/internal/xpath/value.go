package xpath

import (
	"iter"
	"math"
	"strconv"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Type is the type of a value, or what is known of an expression's.
type Type uint8

// The types. Fragment is XSLT's result tree fragment; Any is known only at run time.
const (
	String Type = iota
	Number
	Boolean
	NodeSet
	Fragment
	Any
)

func (t Type) String() string {
	return [...]string{"string", "number", "boolean", "node-set", "result tree fragment", "value"}[t]
}

// Value is a value of any type. The zero value is the empty string.
type Value struct {
	Type Type
	// identity is zero, or tells this node-set from all others of the evaluation.
	identity uint32
	// Number is also a boolean, as 0 or 1.
	Number float64
	Text   string
	// Nodes is also a fragment's document. A fragment without one is nothing but Text.
	Nodes []xmldoc.Node
}

// BoolValue returns a boolean as a Value.
func BoolValue(truth bool) Value { return Value{Type: Boolean, Number: boolNumber(truth)} }

func boolNumber(truth bool) float64 {
	if truth {
		return 1
	}
	return 0
}

// AsString converts as string() does.
func (v *Value) AsString(c *Context) string {
	switch {
	case v.Type == Number:
		return c.formatNumber(v.Number)
	case v.Type == Boolean:
		return strconv.FormatBool(v.Number != 0)
	case len(v.Nodes) > 0:
		return c.Text(v.Nodes[0])
	}
	return v.Text
}

// Strings yields the string value of each node of a node-set, or else the value as one string.
func (v *Value) Strings(c *Context) iter.Seq[string] {
	return func(yield func(string) bool) {
		if v.Type != NodeSet {
			yield(v.AsString(c))
			return
		}
		for _, n := range v.Nodes {
			c.Spend(1)
			if !yield(c.Text(n)) {
				return
			}
		}
	}
}

func (v *Value) asNumber(c *Context) float64 {
	if v.Type == Number || v.Type == Boolean {
		return v.Number
	}
	return c.parseNumber(v.AsString(c))
}

func (v *Value) asBool() bool {
	switch v.Type {
	case String:
		return v.Text != ""
	case NodeSet:
		return len(v.Nodes) > 0
	case Fragment:
		return true
	}
	return numberBool(v.Number)
}

func (v *Value) asNodes(c *Context) []xmldoc.Node {
	if v.Type != NodeSet {
		c.Fail(notNodeSet(v.Type))
	}
	return v.Nodes
}

func notNodeSet(found Type) *diag.Diagnostic {
	d := diag.Errorf("xpath-type", "a node-set is needed here, but the value is a %s", found)
	if found == Fragment {
		d.Hintf(`convert it with msxsl:node-set($variable), declaring xmlns:msxsl="urn:schemas-microsoft-com:xslt"`)
	}
	return d
}

func numberBool(number float64) bool { return number != 0 && !math.IsNaN(number) }

func (c *Context) parseNumber(text string) float64 {
	c.stepsToPoll -= len(text) / 4
	return ParseNumber(text)
}

// ParseNumber converts as number() does: no exponent, no plus sign, and NaN for anything else.
func ParseNumber(text string) float64 {
	text = TrimSpace(text)
	digits, sign := text, 1.0
	if digits != "" && digits[0] == '-' {
		digits, sign = digits[1:], -1
	}
	var mantissa uint64
	count := 0
	scale := 1.0
	point := false
	for i := range len(digits) {
		switch b := digits[i]; {
		case isDigit(b):
			mantissa = mantissa*10 + uint64(b-'0')
			count++
			if point {
				scale *= 10
			}
		case b == '.' && !point:
			point = true
		default:
			return math.NaN()
		}
	}
	switch {
	case count == 0:
		return math.NaN()
	case count <= 15: // both operands are exact, so the quotient is correctly rounded
		return sign * float64(mantissa) / scale
	}
	number, _ := strconv.ParseFloat(text, 64) // out of range gives an infinity, as wanted
	return number
}

// Round rounds as round() does: halves go up, and the sign of zero is kept.
func Round(number float64) float64 {
	rounded := math.Floor(number)
	if number-rounded >= 0.5 {
		rounded++
	}
	return math.Copysign(rounded, number)
}

// TrimSpace removes XML's white space from both ends.
func TrimSpace(text string) string {
	for text != "" && isSpace(text[0]) {
		text = text[1:]
	}
	for text != "" && isSpace(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}

func isSpace(b byte) bool { return b == ' ' || b == '\n' || b == '\t' || b == '\r' }
func isDigit(b byte) bool { return '0' <= b && b <= '9' }
