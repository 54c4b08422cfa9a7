package xlang

import (
	"time"

	"github.com/debatch/debatch/engine/internal/csharp"
	expr "github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xlang/syntax"
)

var operators = map[string]property.Operator{
	"==": property.Equal, "!=": property.NotEqual, "<": property.Less, "<=": property.LessOrEqual, ">": property.Greater, ">=": property.GreaterOrEqual,
}

// maxFilterGroups bounds a filter, whose groups multiply when an AND of ORs is spread out.
const maxFilterGroups = 1000

// filter compiles the filter of an activating receive: comparisons of properties with constants, joined by && and ||.
func (c *compiler) filter(code syntax.Code) property.Predicate {
	if code.Text == "" {
		return nil
	}
	// C# has no operator that follows its operand, so "exists" becomes "!=null", which is as long and so moves nothing.
	text := []byte(code.Text)
	for _, word := range expr.Words(code.Text, 0) {
		if word.Text == "exists" && !word.IsLiteral {
			copy(text[word.Span.Start:], "!=null")
		}
	}
	return c.predicate(expr.ParseExpression(string(text), code.Span.Start))
}

func (c *compiler) predicate(x expr.Expr) (predicate property.Predicate) {
	binary, ok := x.(*expr.BinaryExpr)
	if !ok {
		panic(invalid("a filter must compare properties with constants"))
	}
	switch binary.Op {
	case "||":
		return append(c.predicate(binary.X), c.predicate(binary.Y)...)
	case "&&":
		right := c.predicate(binary.Y)
		for _, left := range c.predicate(binary.X) {
			for _, group := range right {
				predicate = append(predicate, property.Predicate{left}.And(group...)...)
			}
			if len(predicate) > maxFilterGroups {
				panic(invalid("the filter has more than the limit of %d alternatives", maxFilterGroups))
			}
		}
		return predicate
	}
	condition := property.Condition{Definition: c.property(csharp.Path(binary.X)).Definition, Operator: property.Exists}
	if operand, ok := binary.Y.(*expr.Literal); !ok || operand.Kind != expr.Null {
		condition.Operator, ok = operators[binary.Op]
		if !ok {
			panic(invalid("a filter cannot use %s", binary.Op))
		}
		condition.Value = c.constant(binary.Y.Span())
	}
	return property.Predicate{{condition}}
}

// constant evaluates the other side of a comparison, and writes it as XML would.
func (c *compiler) constant(at diag.Span) (text string) {
	code := syntax.Code{Text: c.service.unit.file.Source.Text[at.Start:at.End], Span: at}
	piece := c.code.NewScope(nil).Expression(c.source(code, ""), nil)
	machine := c.code.NewMachine(constantEnv())
	value, err := machine.Run(piece, nil)
	if err == nil {
		err = machine.Do(func() { text = machine.ToXMLText(value) })
	}
	if err != nil {
		panic(diag.From(err)[0])
	}
	return text
}

// constantEnv is for code that runs before any run does, and so must not depend on a clock.
func constantEnv() *dotnet.Env {
	return &dotnet.Env{Now: func() time.Time { return time.Time{} }, NewGUID: func() (guid [16]byte) { return guid }}
}
