package functoid

import (
	"fmt"
	"strconv"

	"github.com/debatch/debatch/engine/internal/dotnet"
)

// These are the functoids as plain XPath. Each also reports whether its form is exact for the operands that it is given.
// XPath reads and prints numbers differently from .NET, so a functoid that may meet one has no form here.

func inlineConcatenate(args []Operand) (Operand, bool) {
	if len(args) == 1 {
		return Operand{XPath: args[0].Text()}, true
	}
	return Invoke("concat", String, args), true
}

func inlineSize(args []Operand) (Operand, bool) { return Invoke("string-length", Integer, args), true }

// inlineFind multiplies the position by a boolean, which makes it 0 if the text is not found.
func inlineFind(args []Operand) (Operand, bool) {
	const form = "(string-length(substring-before(%[1]s, %[2]s)) + 1) * (contains(%[1]s, %[2]s) and %[2]s != '')"
	return Operand{XPath: fmt.Sprintf(form, args[0].Text(), args[1].Text()), Type: Integer, Infix: true}, true
}

func inlineLeft(args []Operand) (Operand, bool) {
	count, ok := args[1].count()
	return Operand{XPath: fmt.Sprintf("substring(%s, 1, %d)", args[0].Text(), count)}, ok
}

func inlineRight(args []Operand) (Operand, bool) {
	count, ok := args[1].count()
	return Operand{XPath: fmt.Sprintf("substring(%[1]s, string-length(%[1]s) - %[2]d)", args[0].Text(), count-1)}, ok
}

func inlineExtract(args []Operand) (Operand, bool) {
	first, hasFirst := args[1].count()
	last, hasLast := args[2].count()
	return Operand{XPath: fmt.Sprintf("substring(%s, %d, %d)", args[0].Text(), first, last-first+1)}, hasFirst && hasLast
}

// count returns the value of a constant that is a positive whole number.
func (o Operand) count() (int, bool) {
	number, ok := o.whole()
	return number, ok && number > 0
}

// whole returns the value of a constant that is a whole number.
func (o Operand) whole() (int, bool) {
	if o.Value == nil {
		return 0, false
	}
	number, err := strconv.ParseInt(*o.Value, 10, 32)
	return int(number), err == nil
}

func inlineGreater(args []Operand) (Operand, bool)    { return compareIntegers(">", args) }
func inlineNotLess(args []Operand) (Operand, bool)    { return compareIntegers(">=", args) }
func inlineLess(args []Operand) (Operand, bool)       { return compareIntegers("<", args) }
func inlineNotGreater(args []Operand) (Operand, bool) { return compareIntegers("<=", args) }
func inlineEqual(args []Operand) (Operand, bool)      { return compareAny("=", args) }
func inlineNotEqual(args []Operand) (Operand, bool)   { return compareAny("!=", args) }

// compareIntegers compares positions, counts and whole constants, which XPath reads as .NET does.
func compareIntegers(operator string, args []Operand) (Operand, bool) {
	return join(operator, args, func(arg Operand) (string, bool) {
		if number, ok := arg.whole(); ok {
			return strconv.Itoa(number), true
		}
		return arg.grouped(), arg.Type == Integer
	})
}

// compareAny compares as text if one side can never be a number.
func compareAny(operator string, args []Operand) (Operand, bool) {
	if args[0].neverNumeric() || args[1].neverNumeric() {
		return Infix(operator, args[0].Text(), args[1].Text()), true
	}
	return compareIntegers(operator, args)
}

func (o Operand) neverNumeric() bool {
	if o.Value == nil {
		return o.Type == Boolean
	}
	_, numeric := dotnet.ParseDouble(*o.Value)
	return !numeric
}

func inlineIsString(args []Operand) (Operand, bool) { return Infix("!=", args[0].Text(), "''"), true }

func inlineOr(args []Operand) (Operand, bool)  { return join("or", args, Operand.boolean) }
func inlineAnd(args []Operand) (Operand, bool) { return join("and", args, Operand.boolean) }

func inlineNot(args []Operand) (Operand, bool) {
	return Operand{XPath: "not(" + args[0].XPath + ")", Type: Boolean}, args[0].Type == Boolean
}

// boolean returns the operand as a condition, if it is a constant or already a boolean.
func (o Operand) boolean() (string, bool) {
	if o.Value != nil {
		return truth(IsTrue(*o.Value)).XPath, true
	}
	return o.grouped(), o.Type == Boolean
}

// join puts an operator between the operands, provided that each can be converted.
func join(operator string, args []Operand, convert func(Operand) (string, bool)) (Operand, bool) {
	expressions := make([]string, len(args))
	for i, arg := range args {
		expression, ok := convert(arg)
		if !ok {
			return Operand{}, false
		}
		expressions[i] = expression
	}
	return Infix(operator, expressions...), true
}
