package xslt

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// expression is an XPath and the place where it is written. Whoever evaluates it sets Runner.site first.
type expression struct {
	*xpath.Expr
	site int
}

func (r *Runner) stringOf(e expression, n xmldoc.Node) string {
	r.site = e.site
	return e.AsString(&r.Context, n)
}

// env returns what gives names their meaning in an expression, whose text is all or part of an attribute.
func (c *compiler) env(e element, attribute xmldoc.Node, text string) xpath.Env {
	env := xpath.Env{
		Namespaces: e.LookupPrefix,
		Variable:   c.variableNamed,
		Function:   func(name *xmldoc.Name, args []*xpath.Expr) (*xpath.Expr, error) { return c.function(e, name, args) },
		IsWatched:  c.isTracing(),
	}
	if c.watch != nil && !c.isGenerated(e.module.source, e.spanOf(attribute).Start) {
		env.Condition = c.innerConditionCounter(e, attribute, text)
	}
	return env
}

// spanInXPath finds part of an expression in the file. If escapes keep it from that, it returns the whole attribute.
func (e element) spanInXPath(attribute xmldoc.Node, text string, part diag.Span) (span diag.Span, isExact bool) {
	span = e.spanOf(attribute)
	written := e.module.source.Text[span.Start:span.End]
	quote := strings.IndexAny(written, `"'`) + 1
	at := strings.Index(written[quote:], text)
	if at < 0 {
		return span, false
	}
	start := span.Start + quote + at
	return diag.Span{Start: start + part.Start, End: start + part.End}, true
}

// reportXPath places the errors of an expression within its attribute.
func (c *compiler) reportXPath(e element, attribute xmldoc.Node, text string, err error) {
	for _, d := range diag.From(err) {
		span, _ := e.spanInXPath(attribute, text, d.Span)
		c.reportAt(e, span, d)
	}
}

func (c *compiler) xpath(e element, attribute xmldoc.Node, text string) *xpath.Expr {
	c.frame.cost += 1 + len(text)/12
	compiled, err := xpath.Compile(text, c.env(e, attribute, text))
	if err != nil {
		c.reportXPath(e, attribute, text, err)
		return xpath.Failing(func() error { return err })
	}
	return compiled
}

// expression compiles an attribute, or the default if it is absent.
func (c *compiler) expression(e element, local, absent string) expression {
	attribute := e.attr(local)
	if attribute.Valid() {
		absent = attribute.Text()
	}
	return expression{c.xpath(e, attribute, absent), c.siteOf(e, attribute)}
}

func (c *compiler) nodeSet(e element, local, absent string) expression {
	compiled := c.expression(e, local, absent)
	c.reportAttr(e, e.attr(local), compiled.NeedNodeSet())
	return compiled
}

// patterns compiles an attribute as a pattern. It returns nil if the attribute is absent.
func (c *compiler) patterns(e element, local string) []xpath.Pattern {
	attribute := e.attr(local)
	if !attribute.Valid() {
		return nil
	}
	patterns, err := xpath.CompilePattern(attribute.Text(), c.env(e, attribute, attribute.Text()))
	c.reportXPath(e, attribute, attribute.Text(), err)
	return patterns
}

func (r *Runner) matchesAny(patterns []xpath.Pattern, n xmldoc.Node) bool {
	for i := range patterns {
		r.Spend(1)
		if patterns[i].Matches(&r.Context, n) {
			return true
		}
	}
	return false
}

// optionalTemplate compiles an attribute value template, or the default if it is absent.
func (c *compiler) optionalTemplate(e element, local, absent string) expression {
	if attribute := e.attr(local); attribute.Valid() {
		return c.valueTemplate(e, attribute)
	}
	return expression{xpath.Literal(absent), c.siteOf(e, xmldoc.Node{})}
}

// valueTemplate compiles an attribute value template: text with expressions in braces.
func (c *compiler) valueTemplate(e element, attribute xmldoc.Node) expression {
	var parts []*xpath.Expr
	var literal strings.Builder
	for rest := attribute.Text(); rest != ""; {
		switch end := closingBrace(rest); {
		case strings.HasPrefix(rest, "{{"), strings.HasPrefix(rest, "}}"):
			literal.WriteByte(rest[0])
			rest = rest[2:]
		case end > 0:
			if literal.Len() > 0 {
				parts = append(parts, xpath.Literal(literal.String()))
				literal.Reset()
			}
			parts = append(parts, c.xpath(e, attribute, rest[1:end]))
			rest = rest[end+1:]
		case rest[0] == '{' || rest[0] == '}':
			c.reportAttr(e, attribute, invalid("the value of %s has an unmatched %c", attribute.Name().Qualified, rest[0]).
				Hintf("braces enclose an XPath; write a literal one twice"))
			rest = ""
		default:
			literal.WriteByte(rest[0])
			rest = rest[1:]
		}
	}
	if literal.Len() > 0 || parts == nil {
		parts = append(parts, xpath.Literal(literal.String()))
	}
	if len(parts) == 1 {
		return expression{parts[0], c.siteOf(e, attribute)}
	}
	return expression{xpath.Concat(parts), c.siteOf(e, attribute)}
}

// closingBrace returns where the expression that text opens ends, or 0.
func closingBrace(text string) int {
	if text[0] != '{' || strings.HasPrefix(text, "{{") {
		return 0
	}
	return max(indexUnquoted(text, '}'), 0)
}

func indexUnquoted(text string, wanted byte) int {
	var quote byte
	for i := range len(text) {
		switch b := text[i]; {
		case b == quote:
			quote = 0
		case quote != 0:
		case b == '"' || b == '\'':
			quote = b
		case b == wanted:
			return i
		}
	}
	return -1
}
