package json

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/format"
	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/totals"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Format is chosen by name, or by a JSON encoder in the port's pipeline.
var Format = format.Format{Name: "json", Assembler: newEncoder}

// encoder is the assembler and its writer. A message's schema says which elements are arrays, numbers and booleans.
// Without one, every value is a string, and an element is an array only where it does repeat.
type encoder struct {
	roots       []*schema.Element
	removesRoot bool
}

func newEncoder(s *format.Sending) (format.Assembler, error) {
	if len(s.Envelopes) > 0 || s.Schemas.Header != nil || s.Schemas.Trailer != nil || s.Totals != nil {
		return nil, diag.Errorf("config-value", "JSON is written with no envelope, header, trailer or totals").
			Hintf("to gather messages first, use a group step with an envelope")
	}
	// An XML assembler before the encoder asks for these, but none of its text is left.
	s.BOM = s.BOM && s.Encoder == nil
	return &encoder{roots: s.Documents, removesRoot: s.Encoder != nil && s.Encoder.RemovesRoot}, nil
}

func (*encoder) Traits() format.Traits {
	return format.Traits{Extension: ".json", Encoding: charset.UTF8, NeedsDocuments: true}
}

func (e *encoder) NewWriter(*charset.Encoding) format.Writer { return e }

func (*encoder) Terminator(message.Form, []byte) string { return "\n" }

func (*encoder) Frame(message.Form, property.List, *totals.Tally) (format.Frame, error) {
	return format.Frame{}, nil
}

func (e *encoder) Append(dst []byte, _ message.Form, document xmldoc.Node) ([]byte, diag.List, error) {
	root := document.FirstElement()
	var declared *schema.Type
	if i := slices.IndexFunc(e.roots, func(known *schema.Element) bool { return known.Name.ID == root.Name().ID }); i >= 0 {
		declared = e.roots[i].Type
	}
	dst = xmldoc.RoomFor(dst, root)
	if e.removesRoot {
		return appendElement(dst, root, declared), nil, nil
	}
	dst = appendKey(append(dst, '{'), decodeName(root.Name().Local))
	return append(appendElement(dst, root, declared), '}'), nil, nil
}

// appendElement appends a plain value if the element has only text, and otherwise an object. Its type may be nil.
func appendElement(dst []byte, element xmldoc.Node, declared *schema.Type) []byte {
	if isNil := element.Attr(xmldoc.InstanceNamespace, "nil"); isNil.Valid() && (isNil.Text() == "true" || isNil.Text() == "1") {
		return append(dst, "null"...)
	}
	start := len(dst)
	dst = appendAttributes(append(dst, '{'), element, declared)
	hasChildren := element.FirstElement().Valid()
	isRecord := declared != nil && declared.Complex && declared.Builtin == ""
	text := ownText(element)
	if len(dst) == start+1 && !hasChildren && (!isRecord || !xmldoc.IsBlank(text)) {
		return appendValue(dst[:start], text, declared)
	}
	if text != "" && (!xmldoc.IsBlank(text) || !hasChildren && !isRecord) {
		dst = appendValue(appendKey(dst, textMember), text, declared)
	}
	return append(appendChildren(dst, element, declared), '}')
}

func appendAttributes(dst []byte, element xmldoc.Node, declared *schema.Type) []byte {
	for attribute := range element.Attributes() {
		if attribute.Name().Space == xmldoc.InstanceNamespace {
			continue
		}
		dst = appendKey(dst, "@"+decodeName(attribute.Name().Local))
		dst = appendValue(dst, attribute.Text(), attributeType(declared, attribute.Name().ID))
	}
	return dst
}

func attributeType(of *schema.Type, name xmldoc.ID) *schema.Type {
	if of == nil {
		return nil
	}
	for _, attribute := range of.Attributes {
		if attribute.Name.ID == name {
			return attribute.Type
		}
	}
	return nil
}

func ownText(element xmldoc.Node) string {
	if !element.FirstElement().Valid() {
		return element.Text()
	}
	var text strings.Builder
	for child := element.FirstChild(); child.Valid(); child = child.NextSibling() {
		if child.Kind() == xmldoc.Text {
			text.WriteString(child.Text())
		}
	}
	return text.String()
}

// appendChildren writes the elements of each local name as one member, where the first of them stands.
func appendChildren(dst []byte, parent xmldoc.Node, declared *schema.Type) []byte {
	var names []string
	named := map[string][]xmldoc.Node{}
	for child := range parent.Elements() {
		name := child.Name().Local
		if named[name] == nil {
			names = append(names, name)
		}
		named[name] = memory.Append(named[name], child)
	}
	for _, name := range names {
		children := named[name]
		var childType *schema.Type
		mayRepeat := false
		if declared != nil {
			childType, mayRepeat = declarationIn(declared.Content, children[0].Name().ID)
		}
		dst = appendKey(dst, decodeName(name))
		if !mayRepeat && len(children) == 1 {
			dst = appendElement(dst, children[0], childType)
			continue
		}
		separator := byte('[')
		var pace memory.Pace
		for _, child := range children {
			pace.Step()
			dst = appendElement(append(memory.KeepAhead(dst), separator), child, childType)
			separator = ','
		}
		dst = append(dst, ']')
	}
	return dst
}

// declarationIn finds an element in a content model. It may repeat if it says so, or if any group around it does.
func declarationIn(model *schema.Particle, name xmldoc.ID) (_ *schema.Type, mayRepeat bool) {
	if model == nil {
		return nil, false
	}
	if model.Kind == schema.ElementParticle && model.Element.Name.ID == name {
		return model.Element.Type, model.Max > 1
	}
	for _, inner := range model.Children {
		if found, repeats := declarationIn(inner, name); found != nil {
			return found, repeats || model.Max > 1
		}
	}
	return nil, false
}

// appendKey starts a member, after a comma unless it is its object's first.
func appendKey(dst []byte, key string) []byte {
	if dst[len(dst)-1] != '{' {
		dst = append(dst, ',')
	}
	return append(appendString(dst, key), ':')
}

// appendValue writes text that does not fit its type as a string, so that none is lost.
func appendValue(dst []byte, text string, declared *schema.Type) []byte {
	isBoolean := declared != nil && declared.Builtin == "boolean"
	if !isBoolean && (declared == nil || !declared.IsNumeric()) {
		return appendString(dst, text)
	}
	trimmed := strings.TrimSpace(text)
	literal := numberOf(trimmed)
	if isBoolean {
		literal = map[string]string{"true": "true", "1": "true", "false": "false", "0": "false"}[trimmed]
	}
	if literal == "" && trimmed != "" {
		return appendString(dst, text)
	}
	return append(dst, cmp.Or(literal, "null")...)
}

// numberOf returns a number as JSON spells it, which has no +1, 007 or .5. It returns "" for any other text.
func numberOf(text string) string {
	if text != "" && strings.ContainsAny(text[:1], "-0123456789") && json.Valid([]byte(text)) {
		return text
	}
	number, err := decimal.NewFromString(text)
	if err != nil || strings.ContainsAny(text, "eE") {
		return ""
	}
	return number.StringFixed(-number.Exponent())
}

func appendString(dst []byte, text string) []byte {
	buffer := bytes.NewBuffer(dst)
	quoter := json.NewEncoder(buffer)
	quoter.SetEscapeHTML(false)
	_ = quoter.Encode(text) // A string cannot fail.
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}
