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
	// They are nil if the field cannot be known by the names of the tags around it.
	steps     []xpath.Step
	attribute *xpath.Step
	// hasPredicate says that the path asks more than the names in steps, so that it may pass over a node that has them.
	hasPredicate bool
}

// compileFields leaves out a path that does not compile, which is reported where fields are promoted.
func compileFields(root *schema.Element) (fields []field) {
	for _, promotion := range root.Promotions {
		expr, err := xpath.Compile(promotion.XPath, xpath.Env{})
		if err != nil {
			continue
		}
		f := field{Promotion: promotion, expr: expr}
		f.steps = namesAlong(promotion.XPath)
		streamed, streams := expr.Steps()
		f.hasPredicate = !streams || slices.ContainsFunc(streamed, func(s xpath.Step) bool { return s.Filter != nil })
		if last := len(f.steps) - 1; last >= 0 && f.steps[last].Attribute {
			f.attribute = &f.steps[last]
			f.steps = f.steps[:last]
		}
		fields = append(fields, f)
	}
	return fields
}

// namesAlong returns the steps of a path that goes straight down from the root, or nil for any other.
func namesAlong(path string) (steps []xpath.Step) {
	routes := xpath.Routes(path, xpath.Env{})
	if len(routes) != 1 || !routes[0].Absolute {
		return nil
	}
	for _, move := range routes[0].Moves {
		move.Attribute = move.Axis == "attribute"
		if !move.Attribute && (move.Axis != "child" || move.Kind != xmldoc.Element) {
			return nil
		}
		steps = append(steps, move.Step)
	}
	return steps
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

// mayMissField reports whether an envelope's header lacks a field that checkLateFields would not notice later:
// one whose path must look around, or one inside the body. The levels lead from the envelope's root to that body.
func (p *parser) mayMissField(levels []level, header xmldoc.Node) bool {
	return slices.ContainsFunc(levels[0].envelope.fields, func(f field) bool {
		isInBody := len(f.steps) > len(levels) && leadsThrough(f.steps[:len(levels)], levels)
		if len(f.steps) > 0 && !isInBody {
			return false
		}
		n, err := f.expr.First(&p.xpath, header)
		return err == nil && !n.Valid()
	})
}

func leadsThrough(steps []xpath.Step, levels []level) bool {
	return slices.EqualFunc(steps, levels, func(step xpath.Step, l level) bool { return step.Matches(l.name) })
}

// checkLateFields looks at an element of an envelope that has just opened, after the first body. Messages have left by
// now with the header's values, so a promoted field here is an error unless it repeats the header's.
func (p *parser) checkLateFields(l *level, element xmldoc.Node) error {
	if !l.header.Valid() {
		return nil
	}
	way := p.levels[len(p.levels)-1-l.depth:]
	isRead := false
	for _, f := range l.envelope.fields {
		late := f.nodeAt(way, element)
		if !late.Valid() {
			continue
		}
		inherited, err := f.expr.First(&p.xpath, l.header)
		switch {
		case err != nil:
			// The path fails again where fields are promoted, and is reported there.
			continue
		case !inherited.Valid():
			if err := p.lose(p.fieldAfterBody(f, l), l.name.Local); err != nil {
				return err
			}
			continue
		case f.hasPredicate, p.options.BizTalk, p.options.Accept.Has("several-values", f.Name), late == element && l.mayHoldMessages():
			continue
		}
		if late == element && !isRead {
			if err := p.reader.Finish(&p.window.Tree); err != nil {
				return err
			}
			isRead = true
		}
		if late.Text() != inherited.Text() {
			return changedField(f, inherited, late)
		}
	}
	if isRead {
		p.pop()
	}
	return nil
}

// mayHoldMessages reports whether a level is a body element, or is on the way to one.
func (l *level) mayHoldMessages() bool {
	if l.containers != nil {
		return l.isContainer
	}
	return l.progress != 0
}

// nodeAt returns the field's node if that is an element that was just opened, or one of its attributes.
func (f field) nodeAt(way []level, element xmldoc.Node) xmldoc.Node {
	if !leadsThrough(f.steps, way) {
		return xmldoc.Node{}
	}
	if f.attribute == nil {
		return element
	}
	for attribute := range element.Attributes() {
		if f.attribute.Matches(attribute.Name()) {
			return attribute
		}
	}
	return xmldoc.Node{}
}

func (p *parser) fieldAfterBody(f field, l *level) *diag.Diagnostic {
	problem := diag.Errorf("field-after-body", "promoted field %s comes after the messages, which therefore do not get it", l.name.Local).
		At(diag.Span{Start: l.start, End: l.start + len(l.tag)}).Notef("schema", f.Location, "")
	if p.options.BizTalk {
		return problem.Hintf("without --biztalk they get it, if the envelope's schema declares it after the body element")
	}
	return problem.Hintf("the sender must write it before the body element; or declare it after that element in the envelope's schema")
}

func changedField(f field, inherited, late xmldoc.Node) *diag.Diagnostic {
	return diag.Errorf("several-values", "the property %s has several values in this envelope: %q and %q", f.Name, diag.Value(inherited.Text()), diag.Value(late.Text())).
		At(late.Span()).Notef("schema", f.Location, "").
		Hintf("all messages of an envelope get the same value; for one value in each part, describe the part as an envelope inside this one").
		Acceptable(f.Name)
}
