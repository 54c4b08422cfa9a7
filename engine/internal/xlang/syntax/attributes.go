package syntax

import "strings"

// Attributes stand before one declaration or shape.
type Attributes []Attribute

// Find returns the attribute with a name such as DirectBinding, however it is qualified.
func (list Attributes) Find(name string) (Attribute, bool) {
	for _, a := range list {
		last := a.Name.Text[strings.LastIndexByte(a.Name.Text, '.')+1:]
		if strings.TrimSuffix(last, "Attribute") == name {
			return a, true
		}
	}
	return Attribute{}, false
}

// Named returns the value of an argument that is written NAME=VALUE, or "".
func (a Attribute) Named(name string) string {
	for _, argument := range a.Arguments {
		key, value, _ := strings.Cut(argument.Text, "=")
		if strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

func (p *parser) attributes() (list Attributes) {
	for p.take("[") {
		attribute := Attribute{Name: p.name()}
		if p.at("(") {
			attribute.Arguments = listOf(p, "(", ")", func() Code { return p.code(",", ")") })
		}
		p.expect("]")
		list = append(list, attribute)
	}
	return list
}

// shape reads the attributes of a statement that starts after them.
func (p *parser) shape() Shape {
	shape := Shape{Attributes: p.attributes()}
	shape.Span = p.next().Span
	if position, ok := shape.Attributes.Find("DesignerPosition"); ok && len(position.Arguments) > 0 {
		shape.ID = strings.Trim(position.Arguments[0].Text, `"`)
	}
	return shape
}
