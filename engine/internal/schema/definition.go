package schema

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/hoststack"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// unit is a document in a namespace: one without a target namespace takes that of whoever includes it.
type unit struct {
	*document
	space string
}

// symbolKind is one of XSD's separate sets of names.
type symbolKind string

const (
	elementSymbol        symbolKind = "element"
	attributeSymbol      symbolKind = "attribute"
	typeSymbol           symbolKind = "type"
	groupSymbol          symbolKind = "group"
	attributeGroupSymbol symbolKind = "attributeGroup"
)

type symbol struct {
	kind symbolKind
	id   xmldoc.ID
}

// definition is a named, top-level component.
type definition struct {
	unit
	node     xmldoc.Node
	kind     symbolKind
	name     *xmldoc.Name
	imported bool
	// redefined is the definition that this one replaces, and to which its own name refers inside it.
	redefined *definition
	// head is the element whose substitution group this one joins.
	head *definition

	building, done bool
	fault          *diag.Diagnostic
	built          struct {
		element    *Element
		attribute  *Attribute
		typ        *Type
		group      *Particle
		attributes attributeSet
	}
}

const (
	// maxNesting bounds chains of derivation and groups within groups.
	maxNesting = xmldoc.MaxDepth
	importCode = "schema-import"
)

// gather collects the definitions of the main file and of all that it reaches, each file once.
// Includes go first, so that whatever is left came by an import.
func (b *builder) gather(main unit) {
	b.units[main] = true
	var redefinitions []*definition
	included, imported := []unit{main}, []unit(nil)
	for pastIncludes := false; len(included)+len(imported) > 0; included = included[1:] {
		if len(included) == 0 {
			included = imported
			imported = nil
			pastIncludes = true
		}
		u := included[0]
		for n := range u.root.Elements() {
			switch n.Name().Local {
			case "annotation", "notation":
			case "import":
				imported = b.follow(imported, u, n)
			case "include", "redefine":
				included = b.follow(included, u, n)
				for child := range n.Elements() {
					if !isXSD(child, "annotation") {
						redefinitions = append(redefinitions, b.newDefinition(u, child, pastIncludes))
					}
				}
			default:
				b.define(b.newDefinition(u, n, pastIncludes))
			}
		}
	}
	// A redefinition may itself be redefined by a file nearer the main one, so the farthest is applied first.
	for _, def := range slices.Backward(redefinitions) {
		def.redefined = b.definitions[symbol{def.kind, def.name.ID}]
		if def.redefined != nil {
			b.ordered[slices.Index(b.ordered, def.redefined)] = def
		}
		b.definitions[symbol{def.kind, def.name.ID}] = def
	}
}

// follow appends the unit that an import, include or redefine names, if it is new. If it cannot be read,
// the reason is kept for the moment when something from it is needed.
func (b *builder) follow(units []unit, from unit, n xmldoc.Node) []unit {
	space := from.space
	location := token(n, "schemaLocation")
	isImport := n.Name().Local == "import"
	if isImport {
		space = token(n, "namespace")
	}
	if space == xmldoc.XMLNamespace || space == XSDNamespace {
		return units
	}
	var d *document
	file, err := b.locateImport(from.path, location, space)
	switch {
	case err == nil:
		d, err = b.document(file)
	case location == "":
		err = invalid("%s has no schemaLocation", n.Name().Qualified).Hintf("add one that names the file of %s", describeSpace(space))
	}
	if err == nil {
		if target := token(d.root, "targetNamespace"); target != space && (isImport || target != "") {
			err = invalid("%s is for %s, but %s is wanted here", d.path, describeSpace(target), describeSpace(space)).
				Hintf("xs:include takes a schema of the same namespace, and xs:import one of the namespace that it names")
		}
	}
	if err != nil {
		reason := copyOf(err)[0]
		if reason.Line == 0 {
			reason = from.at(n, reason)
		}
		if b.absent[space] == nil {
			reason.Code, b.absent[space] = importCode, reason
		}
		return units
	}
	u := unit{d, space}
	if b.units[u] {
		return units
	}
	b.units[u] = true
	return append(units, u)
}

func (b *builder) newDefinition(u unit, n xmldoc.Node, imported bool) *definition {
	kind := symbolKind(n.Name().Local)
	if kind == "complexType" || kind == "simpleType" {
		kind = typeSymbol
	}
	return &definition{unit: u, node: n, kind: kind, name: b.declaredName(u, n, u.space), imported: imported}
}

// define keeps the first of two definitions in different files: source trees hold copies of shared schemas.
func (b *builder) define(def *definition) {
	key := symbol{def.kind, def.name.ID}
	if first := b.definitions[key]; first == nil {
		b.definitions[key] = def
		b.ordered = append(b.ordered, def)
	} else if first.document == def.document {
		b.fail(def.unit, def.node, invalid("the %s %s is defined twice", def.kind, def.name.Local).
			Notef("first", first.locate(first.node.Span()), "").Hintf("remove or rename one of them"))
	}
}

// declaredName returns the name that a declaration gives, with the prefix that BizTalk would write.
func (b *builder) declaredName(u unit, n xmldoc.Node, space string) *xmldoc.Name {
	local := token(n, "name")
	if local == "" {
		b.fail(u, n, invalid("%s has no name", n.Name().Qualified).Hintf("add a name attribute"))
	} else if !xmldoc.IsName(local) {
		b.fail(u, n, invalid("%q cannot be a name in XML", local).Hintf("use letters, digits, dots, hyphens and underscores, starting with a letter"))
	}
	prefix := ""
	if space != "" && n.Name().Local == "attribute" {
		prefix = b.attributePrefix(space)
	}
	return xmldoc.NewName(space, prefix, local)
}

// attributePrefix gives each namespace of a qualified attribute its own prefix, since an attribute cannot do without.
func (b *builder) attributePrefix(space string) string {
	if !slices.Contains(b.prefixed, space) {
		b.prefixed = append(b.prefixed, space)
	}
	return "ns" + strconv.Itoa(slices.Index(b.prefixed, space)+1)
}

// qualifiedName resolves a QName written on n.
func (b *builder) qualifiedName(u unit, n xmldoc.Node, text string) (space, local string, ok bool) {
	prefix, local := splitQName(text)
	space, ok = n.LookupPrefix(prefix)
	if !ok {
		b.fail(u, n, invalid("the prefix %s of %s is not declared", prefix, text).Hintf(`add xmlns:%s="…" to xs:schema`, prefix))
	}
	if space == "" && token(u.root, "targetNamespace") == "" {
		space = u.space
	}
	return space, local, ok
}

func splitQName(text string) (prefix, local string) {
	if prefix, local, found := strings.Cut(text, ":"); found {
		return prefix, local
	}
	return "", text
}

// find returns the definition with a name, or reports why there is none.
func (b *builder) find(u unit, n xmldoc.Node, kind symbolKind, space, local string) *definition {
	if def := b.definitions[symbol{kind, xmldoc.IDOf(space, local)}]; def != nil {
		return def
	}
	if reason := b.absent[space]; reason != nil {
		if !slices.ContainsFunc(reason.Notes, func(note diag.Note) bool { return note.Label == "needed" }) {
			reason.Notef("needed", u.locate(n.Span()), "for the %s %s", kind, local)
		}
		b.report(reason)
		return nil
	}
	if len(b.errors) >= maxErrors {
		b.report(b.lastFault)
		return nil
	}
	b.fail(u, n, b.undefined(kind, space, local))
	return nil
}

// undefined explains a name that nothing defines: a missing prefix, the wrong namespace or a misspelling.
func (b *builder) undefined(kind symbolKind, space, local string) *diag.Diagnostic {
	problem := invalid("the %s %s is not defined in %s", kind, local, describeSpace(space))
	var names []string
	if kind == typeSymbol && builtinType(local) != nil {
		return problem.Hintf("the built-in type needs the prefix of XSD, as in xs:%s", local)
	}
	if kind == typeSymbol && space == XSDNamespace {
		names = slices.Sorted(maps.Keys(builtinTypes()))
	}
	for _, def := range b.ordered {
		if def.kind == kind && def.name.Local == local {
			return problem.Hintf("there is one in %s; write its name with a prefix for that", describeSpace(def.name.Space))
		}
		if def.kind == kind && def.name.Space == space {
			names = append(names, def.name.Local)
		}
	}
	if !suggest(problem, local, names) {
		problem.Hintf("define it, or add the xs:import or xs:include of the file that does")
	}
	return problem
}

// refer returns the definition that the ref attribute of n names, or nil after reporting why there is none.
func (b *builder) refer(u unit, n xmldoc.Node, kind symbolKind) *definition {
	space, local, ok := b.qualifiedName(u, n, token(n, "ref"))
	if !ok {
		return nil
	}
	return b.find(u, n, kind, space, local).seenFrom(n)
}

// seenFrom returns the original where a redefinition refers to its own name.
func (def *definition) seenFrom(n xmldoc.Node) *definition {
	for candidate := def; candidate != nil && candidate.redefined != nil; candidate = candidate.redefined {
		for outer := n; outer.Valid(); outer = outer.Parent() {
			if outer == candidate.node {
				return candidate.redefined
			}
		}
	}
	return def
}

// once builds a definition the first time, and reports its fault every time. A definition that
// needs itself, or lies at the end of too long a chain, is left unbuilt.
func (b *builder) once(def *definition, build func()) {
	switch {
	case def.done:
	case def.building:
		b.fail(def.unit, def.node, circular(string(def.kind), def.name.Local))
	case b.descend(def.unit, def.node):
		def.building = true
		def.fault = b.faultIn(build)
		def.done = true
		b.depth--
	}
	if def.fault != nil {
		b.report(def.fault)
	}
}

func circular(kind, name string) *diag.Diagnostic {
	return diag.Errorf("schema-circular", "the %s %s is defined in terms of itself", kind, name).
		Hintf("only an element may contain itself; break the circle of base, ref or substitutionGroup")
}

// descend counts one more level of recursion, unless that passes the limit.
func (b *builder) descend(u unit, n xmldoc.Node) bool {
	if b.depth >= maxNesting {
		b.fail(u, n, tooLarge("groups or derivations are nested more than %d deep", maxNesting))
		return false
	}
	b.depth++
	hoststack.DescendBy(1, b.depth, unwindInterval)
	return true
}

// unwindInterval is half of hoststack's usual one, for the recursions here that take many calls to go one level down.
const unwindInterval = 32

func tooLarge(format string, args ...any) *diag.Diagnostic {
	return diag.Errorf("schema-limit", format, args...)
}
