package envelope

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// field is a promoted field of an envelope.
type field struct {
	schema.Promotion
	expr *xpath.Expr
	// steps lead to the element that is the field, or that has it as an attribute.
	steps     []xpath.Step
	attribute *xpath.Step
}

// compileFields leaves out a path that does not compile, which is reported where fields are promoted.
func compileFields(root *schema.Element) (fields []field) {
	for _, promotion := range root.Promotions {
		expr, err := xpath.Compile(promotion.XPath, xpath.Env{})
		if err != nil {
			continue
		}
		f := field{Promotion: promotion, expr: expr}
		f.steps, _ = expr.Steps()
		if last := len(f.steps) - 1; last >= 0 && f.steps[last].Attribute {
			f.attribute = &f.steps[last]
			f.steps = f.steps[:last]
		}
		fields = append(fields, f)
	}
	return fields
}

func (d *Disassembler) ignores(f field) bool {
	return d.options.Wants != nil && !d.options.Wants(f.Promotion)
}

// declaresFieldAfterBody looks for the fields and the body in the least document that the schema allows.
func (e *envelopeType) declaresFieldAfterBody() bool {
	if len(e.fields) == 0 {
		return false
	}
	var c xpath.Context
	skeleton := schema.Skeleton(&xmldoc.Tree{}, e.root, e.root.BodyXPath)
	bodies, err := e.body.selectIn(&c, skeleton, nil)
	if err != nil || len(bodies) == 0 {
		return false
	}
	return slices.ContainsFunc(e.fields, func(f field) bool {
		n, err := f.expr.First(&c, skeleton)
		return err == nil && n.Valid() && n.Order() > bodies[0].Order() && !isInside(n, bodies[0])
	})
}

func isInside(n, ancestor xmldoc.Node) bool {
	for n.Valid() && n != ancestor {
		n = n.Parent()
	}
	return n.Valid()
}

// refuseLateField fails on an element after the body that holds a field which the messages have gone without.
func (p *parser) refuseLateField(l *level, element xmldoc.Node) error {
	way := p.levels[len(p.levels)-1-l.depth:]
	for _, f := range l.late {
		if !f.isAt(way, element) {
			continue
		}
		problem := diag.Errorf("field-after-body", "promoted field %s comes after the messages, which therefore do not get it", l.name.Local).
			At(diag.Span{Start: l.start, End: l.start + len(l.tag)}).Notef("schema", f.Location, "").
			Hintf("the sender must write it before the body element; or declare it after that element in the envelope's schema")
		if p.options.BizTalk {
			problem.Hintf("without --biztalk they get it, if the envelope's schema declares it after the body element")
		}
		return p.lose(problem, l.name.Local)
	}
	return nil
}

// isAt reports whether the field is an element that was just opened, or one of its attributes.
func (f field) isAt(way []level, element xmldoc.Node) bool {
	if !slices.EqualFunc(f.steps, way, func(step xpath.Step, l level) bool { return step.Matches(l.name) }) {
		return false
	}
	if f.attribute == nil {
		return true
	}
	for attribute := range element.Attributes() {
		if f.attribute.Matches(attribute.Name()) {
			return true
		}
	}
	return false
}
