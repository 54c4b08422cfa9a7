package btmedit

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/btm"
	"github.com/debatch/debatch/engine/internal/xmledit"
)

// A side with several messages has a schema inside the map. It imports theirs, and declares an element Root that holds
// a wrapper for each message: InputMessagePart_0 and so on, or OutputMessagePart_0. The paths of links go through those.

const xsdNamespace = "http://www.w3.org/2001/XMLSchema"

// SetParts gives a side one message or several, in the place of those that it had. A part that stays at its index is not
// touched. If the side gains or loses its wrappers, the links and constants of the first part go with it.
func (m *Map) SetParts(side Side, had, parts []btm.Part) {
	tree := ensure(m.root, string(side))
	wrapping := tree.Child(xsdNamespace, "schema")
	wasWrapped := wrapping.Get("targetNamespace") == artefact.AggregateNamespace
	switch {
	case len(parts) == 0 || slices.Equal(had, parts):
	case len(parts) == 1:
		m.SetSchema(side, parts[0].File, parts[0].Name)
		if wasWrapped {
			m.rewritePaths(side, side.withoutWrappers)
		}
	case wasWrapped:
		m.wrap(side, wrapping, had, parts)
	default:
		for _, content := range slices.Clone(tree.Children) {
			content.Remove()
		}
		tree.Set("RootNode_Name", "Root")
		m.wrap(side, tree.Build(emptyWrapping(), nil), nil, parts)
		m.rewritePaths(side, side.withWrappers)
	}
}

func emptyWrapping() *etree.Element {
	schema := tag("xs:schema", "xmlns:tns", artefact.AggregateNamespace, "targetNamespace", artefact.AggregateNamespace, "xmlns:xs", xsdNamespace)
	schema.AddChild(tag("xs:element", "name", "Root"))
	return schema
}

// wrap brings the wrappers and the imports of a side's own schema in step with its parts.
func (m *Map) wrap(side Side, schema *xmledit.Element, had, parts []btm.Part) {
	var kept []btm.Part
	isKept := func(index int) bool { return index < len(had) && had[index] == parts[index] }
	for i, part := range parts {
		if isKept(i) {
			kept = append(kept, part)
		}
	}
	for _, imported := range descend(schema, "import") {
		if !slices.ContainsFunc(kept, func(part btm.Part) bool { return part.Namespace == imported.Get("namespace") }) {
			imported.Remove()
		}
	}
	root := ensure(schema, "element")
	for i, wrapper := range resize(sequenceIn(root), "element", len(parts)) {
		if isKept(i) {
			continue
		}
		part := parts[i]
		if !slices.ContainsFunc(kept, func(other btm.Part) bool { return other.File == part.File }) {
			m.addImport(schema, root, part)
			kept = append(kept, part)
		}
		wrapper.Set("name", side.wrapperName(i))
		ensure(sequenceIn(wrapper), "element").Set("ref", xmledit.Qualify(prefixFor(schema, part.Namespace), part.Name))
	}
}

func sequenceIn(element *xmledit.Element) *xmledit.Element {
	return ensure(ensure(element, "complexType"), "sequence")
}

func (m *Map) addImport(schema, before *xmledit.Element, part btm.Part) {
	imported := schema.Build(tag(xmledit.Qualify(schema.Prefix, "import"), "schemaLocation", windowsPath(path.Dir(m.file.Name), part.File)), before)
	if part.Namespace != "" {
		imported.Set("namespace", part.Namespace)
	}
}

// prefixFor returns the prefix that a schema has for a namespace. If it has none, it is given the first free of ns1, ns2 and so on.
func prefixFor(schema *xmledit.Element, space string) string {
	if prefix, isDeclared := schema.PrefixOf(space); isDeclared {
		return prefix
	}
	for n := 1; ; n++ {
		prefix := fmt.Sprint("ns", n)
		if _, isTaken := schema.SpaceOf(prefix); !isTaken {
			schema.Declare(prefix, space)
			return prefix
		}
	}
}

func (s Side) wrapperName(index int) string {
	if s == Source {
		return fmt.Sprint("InputMessagePart_", index)
	}
	return fmt.Sprint("OutputMessagePart_", index)
}

// rewritePaths changes the path of every link's end and every constant on one side.
func (m *Map) rewritePaths(side Side, rewrite func(top, below string) string) {
	end, values := "LinkFrom", "TestValues"
	if side == Target {
		end, values = "LinkTo", "ConstantValues"
	}
	for attribute, elements := range map[string][]*xmledit.Element{end: m.links(), "Query": descend(m.root, "TreeValues", values, "Value")} {
		for _, e := range elements {
			// The top step is that of the schema itself. The end at a functoid has no steps.
			if top, below, hasSteps := cutAfterStep(e.Get(attribute)); hasSteps {
				e.Set(attribute, rewrite(top, below))
			}
		}
	}
}

// cutAfterStep parts a path after its first step, if it has another.
func cutAfterStep(nodePath string) (first, rest string, hasRest bool) {
	at := strings.Index(nodePath, "]/")
	return nodePath[:at+1], nodePath[at+1:], at >= 0
}

func (s Side) withWrappers(top, below string) string {
	return top + "/*[local-name()='Root']/*[local-name()='" + s.wrapperName(0) + "']" + below
}

// withoutWrappers leaves alone a path into any part but the first, which then ends nowhere.
func (s Side) withoutWrappers(top, below string) string {
	_, insideRoot, _ := cutAfterStep(below)
	if wrapper, inside, _ := cutAfterStep(insideRoot); strings.Contains(wrapper, "'"+s.wrapperName(0)+"'") {
		return top + inside
	}
	return top + below
}
