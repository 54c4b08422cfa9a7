package xmlsample

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/beevik/etree"

	"github.com/debatch/debatch/engine/internal/infer/datatype"
	"github.com/debatch/debatch/engine/internal/infer/model"
)

// writer writes the schema of one namespace.
type writer struct {
	// spaces are all the namespaces that have a schema. Their places number their prefixes and files.
	spaces []string
	schema *etree.Element
	doubts map[datatype.Doubt][]string
}

// write returns a schema for each namespace, by file name. The root's is named after the stem alone.
func (s *survey) write(stem string) (files map[string][]byte, notes []string) {
	var spaces []string
	for _, d := range s.order {
		if !slices.Contains(spaces, d.space) {
			spaces = append(spaces, d.space)
		}
	}
	fileOf := func(index int) string { return stem + model.When(index > 0, "_"+strconv.Itoa(index)) + ".xsd" }
	files = map[string][]byte{}
	doubts := map[datatype.Doubt][]string{}
	for i, space := range spaces {
		document, schema := model.NewSchema(space)
		w := writer{spaces: spaces, schema: schema, doubts: doubts}
		if i == 0 {
			model.Add(model.AppInfo(schema), "b:schemaInfo", "root_reference", s.order[0].local)
		}
		for _, d := range s.order {
			switch {
			case d.space != space:
			case d.isType:
				w.addContent(model.Add(schema, "xs:complexType", "name", d.local), d)
			default:
				w.addElement(schema, d, nil)
			}
		}
		// The root's schema imports all others, since xsi:type may name their types.
		for j, other := range slices.Backward(spaces) {
			if j != i && (i == 0 || schema.SelectAttr("xmlns:"+prefixOf(j)) != nil) {
				schema.InsertChildAt(0, model.Add(schema, "xs:import", "schemaLocation", fileOf(j), "namespace", other))
			}
		}
		files[fileOf(i)] = model.Bytes(document)
	}
	for _, doubt := range slices.Sorted(maps.Keys(doubts)) {
		notes = append(notes, doubt.Note(doubts[doubt]))
	}
	return files, append(notes, "What occurs once in the sample cannot repeat under the draft, and what is always there is required.")
}

func prefixOf(index int) string { return "ns" + strconv.Itoa(index) }

func (w writer) addElement(parent *etree.Element, d *declaration, more []string) {
	element := model.Add(parent, "xs:element", append([]string{"name", d.local, "nillable", model.When(d.isNillable, "true")}, more...)...)
	switch {
	case d.isTyped:
	case len(d.children)+len(d.attributes) > 0 || d.hasForeignAttributes:
		w.addContent(model.Add(element, "xs:complexType"), d)
	default:
		element.CreateAttr("type", w.typeOf(d))
	}
}

func (w writer) addContent(complexType *etree.Element, d *declaration) {
	holder := complexType
	switch {
	case len(d.children) > 0:
		if d.hasText {
			complexType.CreateAttr("mixed", "true")
		}
		w.addChildren(complexType, d)
	case slices.ContainsFunc(d.values, func(value string) bool { return value != "" }):
		holder = model.Add(model.Add(complexType, "xs:simpleContent"), "xs:extension", "base", w.typeOf(d))
	}
	for _, u := range d.attributes {
		model.Add(holder, "xs:attribute", "name", u.local, "type", w.typeOf(u.declaration),
			"form", model.When(u.space != "", "qualified"), "use", model.When(u.parents == d.seen, "required"))
	}
	if d.hasForeignAttributes {
		model.Add(holder, "xs:anyAttribute", "namespace", "##other", "processContents", "skip")
	}
}

func (w writer) addChildren(complexType *etree.Element, d *declaration) {
	children, isOrdered := d.orderedChildren()
	var group *etree.Element
	if isOrdered {
		group = model.Add(complexType, "xs:sequence")
	} else {
		group = model.Add(complexType, "xs:choice", "minOccurs", "0", "maxOccurs", "unbounded")
	}
	for _, u := range children {
		occurs := []string{"minOccurs", model.When(isOrdered && u.parents < d.count, "0"), "maxOccurs", model.When(isOrdered && u.repeats, "unbounded")}
		if u.isInlineSchema() {
			model.Add(group, "xs:any", append([]string{"namespace", u.space, "processContents", "skip"}, occurs...)...)
			continue
		}
		if !u.isGlobal {
			w.addElement(group, u.declaration, append(occurs, "form", model.When(u.space != "", "qualified")))
			continue
		}
		prefix := prefixOf(slices.Index(w.spaces, u.space))
		w.schema.CreateAttr("xmlns:"+prefix, u.space)
		model.Add(group, "xs:element", append([]string{"ref", prefix + ":" + u.local}, occurs...)...)
	}
}

// typeOf returns the type of a declaration's values. XML has no date formats, so only its own dates are typed.
func (w writer) typeOf(d *declaration) string {
	t := datatype.Of(d.values)
	if t.Doubt == datatype.LeadingZeros {
		w.doubts[t.Doubt] = append(w.doubts[t.Doubt], d.local)
	}
	return "xs:" + cmp.Or(model.When(t.DateFormat == "", t.Name), "string")
}
