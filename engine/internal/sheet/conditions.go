package sheet

import (
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/functoid"
	"github.com/debatch/debatch/engine/internal/outline"
)

// Each test can be worded both ways, so Logical NOT is pushed down to where "is not" reads plainly.

const noteOnComparing = "Two values are compared as numbers if both are numbers, so 01 equals 1.0. Otherwise they are compared as text, in which case matters."

func known(outcome bool) phrase {
	if outcome {
		return always
	}
	return never
}

func says(subject string, holds bool, yes, no string) phrase {
	if !holds {
		yes = no
	}
	return phrase{text: subject + " " + yes, kind: clause}
}

// test says that a logical functoid holds, or that it does not.
func (p *wording) test(v *outline.Value, holds bool) phrase {
	q := question{passedValue(v), holds}
	result, isKnown := p.tests[q]
	if !isKnown {
		result = p.measured(func() phrase { return p.describeTest(q.Value, holds) })
		p.tests[q] = result
	}
	return result
}

func (p *wording) describeTest(v *outline.Value, holds bool) phrase {
	if !isLogical(v) {
		return p.truth(v, holds)
	}
	first := v.Inputs[0]
	switch v.Functoid.Function {
	case "LogicalNot":
		return p.test(first, !holds)
	case "LogicalAnd", "LogicalOr":
		kind := disjunction
		if (v.Functoid.Function == "LogicalAnd") == holds {
			kind = conjunction
		}
		var tests []phrase
		for _, input := range v.Inputs {
			tests = append(tests, p.test(input, holds))
		}
		return p.join(tests, kind)
	case "LogicalEq":
		return p.equality(first, v.Inputs[1], holds)
	case "LogicalNe":
		return p.equality(first, v.Inputs[1], !holds)
	case "LogicalGt":
		return p.comparison(v, holds, "is greater than", "is at most")
	case "LogicalGte":
		return p.comparison(v, holds, "is at least", "is less than")
	case "LogicalLt":
		return p.comparison(v, holds, "is less than", "is at least")
	case "LogicalLte":
		return p.comparison(v, holds, "is at most", "is greater than")
	case "LogicalIsString":
		return says(p.operand(first), holds, "is not empty", "is empty")
	case "LogicalIsNumeric":
		return says(p.operand(first), holds, "is a number", "is not a number")
	case "LogicalIsDate":
		return says(p.operand(first), holds, "is a date", "is not a date")
	}
	switch {
	case v.Is(functoid.IsNil) && first.Source == nil:
		return known(!holds)
	case v.Is(functoid.IsNil):
		return says(p.occurrence(first.Source), holds, "is nil", "is not nil")
	case first.Source != nil:
		return says(p.names[first.Source.Path], holds, "is present", "is absent")
	case isLogical(passedValue(first)):
		return p.test(first, holds)
	case passedValue(first).Source != nil || first.Is(functoid.Index):
		return says(p.operand(first), holds, "is not empty", "is empty")
	case first.Constant != nil:
		return known((*first.Constant != "") == holds)
	}
	// Logical Existence of a computed value is XPath's boolean(), and the type of a script's result is not known here.
	return says(p.operand(first), holds, "has a value", "has no value")
}

// truth is what the logical operators make of an input that is not a test.
func (p *wording) truth(v *outline.Value, holds bool) phrase {
	if v.Constant != nil {
		return known(functoid.IsTrue(*v.Constant) == holds)
	}
	p.note("A value counts as true if it is the word true in any case, or a number above zero.")
	return says(p.operand(v), holds, "counts as true", "does not count as true")
}

func (p *wording) comparison(v *outline.Value, holds bool, yes, no string) phrase {
	p.note(noteOnComparing)
	left, right := p.number(v.Inputs[0]), p.number(v.Inputs[1])
	return says(left, holds, yes+" "+right, no+" "+right)
}

func (p *wording) equality(left, right *outline.Value, holds bool) phrase {
	left, right = passedValue(left), passedValue(right)
	if left.Constant != nil && right.Constant == nil {
		left, right = right, left
	}
	if constant := right.Constant; constant != nil {
		_, isNumber := dotnet.ParseDouble(*constant)
		switch {
		case isLogical(left) && (*constant == "true" || *constant == "false"):
			return p.test(left, (*constant == "true") == holds)
		case isLogical(left):
			// A test gives true or false, and so never equals True or 1.
			return known(!holds)
		case *constant == "":
			return says(p.operand(left), holds, "is empty", "is not empty")
		case !isNumber:
			return says(p.operand(left), holds, "is "+quoted(*constant), "is not "+quoted(*constant))
		}
	}
	p.note(noteOnComparing)
	subject, other := p.number(left), p.number(right)
	return says(subject, holds, "equals "+other, "does not equal "+other)
}

// exactlyTrue is the test of a value mapping and of Nil Value.
func (p *wording) exactlyTrue(v *outline.Value) phrase { return p.comparedWithTrue(v, true) }

func (p *wording) comparedWithTrue(v *outline.Value, holds bool) phrase {
	switch v = passedValue(v); {
	case isLogical(v):
		return p.test(v, holds)
	case v.Constant != nil:
		return known((*v.Constant == "true") == holds)
	}
	return p.measured(func() phrase { return says(p.operand(v), holds, "is “true”", "is not “true”") })
}

// isFilled is the test of a row in a gated table.
func (p *wording) isFilled(cell *outline.Value) phrase {
	switch cell = passedValue(cell); {
	case isLogical(cell):
		return p.test(cell, true)
	case cell.Constant != nil:
		return known(*cell.Constant != "" && *cell.Constant != "false")
	}
	return phrase{text: p.operand(cell) + " is neither empty nor “false”", kind: clause}
}
