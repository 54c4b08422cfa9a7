package schema

import (
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Loader loads schemas, each once. It is safe for concurrent use.
type Loader struct {
	files     *artefact.Files
	documents artefact.Cache[*document]
	schemas   artefact.Cache[*Schema]
	partial   bool
	shared    *Cache
}

// NewLoader returns a loader that reads through files.
func NewLoader(files *artefact.Files) *Loader { return &Loader{files: files} }

// NewLoader returns a loader that reads through files, and shares its work with the cache's other loaders.
func (c *Cache) NewLoader(files *artefact.Files) *Loader { return &Loader{files: files, shared: c} }

// Partial returns a loader for a caller that needs only part of a schema. A missing import does not fail
// the load: it leaves a Fault in each type that needed it.
func (l *Loader) Partial() *Loader { return &Loader{files: l.files, partial: true} }

// Fault returns why a type, or the declaration of something directly inside it, could not be built; or nil.
func (t *Type) Fault() *diag.Diagnostic { return t.fault }

// Load returns the schema in a file. Errors are resolved to the schema's own lines.
func (l *Loader) Load(file string) (*Schema, error) {
	file = path.Clean(file)
	s, err := l.schemas.Get(file, func() (*Schema, error) {
		d, err := l.document(file)
		if err != nil {
			return nil, err
		}
		return l.shared.build(l, d)
	})
	if err != nil {
		return nil, copyOf(err)
	}
	return s, nil
}

// LoadInline returns the schema that an xs:schema element inside the file from defines.
func (l *Loader) LoadInline(from string, schemaElement xmldoc.Node, source *diag.Source) (*Schema, error) {
	d, err := newDocument(from, schemaElement, source)
	if err != nil {
		return nil, err
	}
	built, err := l.build(d)
	return built.schema, err
}

// Markup returns the xs:schema element of a file, which it does not parse again if it has been loaded.
func (l *Loader) Markup(file string) (xmldoc.Node, error) {
	d, err := l.document(file)
	if err != nil {
		return xmldoc.Node{}, copyOf(err)
	}
	return d.root, nil
}

func (l *Loader) document(file string) (*document, error) {
	return l.documents.Get(file, func() (*document, error) {
		data, err := l.files.Read(file)
		if err != nil {
			return nil, err
		}
		return l.shared.parse(file, data)
	})
}

// copyOf copies a cached error, which its receiver is then free to place and annotate.
func copyOf(err error) diag.List {
	list := slices.Clone(diag.From(err))
	for i, d := range list {
		list[i] = new(*d)
		list[i].Notes = slices.Clone(d.Notes)
	}
	return list
}

// maxErrors is the most errors reported for one schema or one document.
const maxErrors = 20

// builder builds one Schema, in four passes: it gathers the named definitions of all files, builds the roots and all
// that they need, builds the rest, and links what refers backwards. Complex types are filled in from a queue,
// so that recursive and deeply nested elements cost no stack.
//
// A fault is an error that is kept in the type or definition where it was met. It fails the load only if a root needs
// that part or the main file holds it: real schemas import large standards, of which they use little.
type builder struct {
	loader *Loader
	schema *Schema
	// lookups are all that was asked about other files: see Cache.
	lookups []lookup

	units       map[unit]bool
	definitions map[symbol]*definition
	ordered     []*definition
	// absent holds, by namespace, why a file that should have supplied it could not be read.
	absent map[string]*diag.Diagnostic

	// propertySchemas holds, by namespace, the property schemas that were sought because no location led to one.
	propertySchemas map[string][]string

	unfilled    map[*Type]typeSource
	queue       []*Type
	references  [][2]*Element // a reference's copy of a global element, and the original
	constraints []*constraint
	prefixed    []string // the namespaces of qualified attributes
	depth       int
	errors      diag.List
	faults      int // how often an error was met, counting repeats
	lastFault   *diag.Diagnostic
}

func (l *Loader) build(d *document) (builtSchema, error) {
	s := &Schema{
		Path: d.path, Namespace: token(d.root, "targetNamespace"), Info: d.annotation(d.root, "schemaInfo"),
		elements: map[xmldoc.ID]*Element{}, attributes: map[xmldoc.ID]*Attribute{}, types: map[[2]string]*Type{},
	}
	s.FlatFile = isFlatFile(d, s.Info)
	s.Envelope = strings.EqualFold(s.Info.text("is_envelope"), "yes") || isTrue(s.Info.text("is_envelope"))
	s.PropertySchema = strings.EqualFold(s.Info.text("schema_type"), "property")
	b := &builder{
		loader: l, schema: s, units: map[unit]bool{}, definitions: map[symbol]*definition{},
		absent: map[string]*diag.Diagnostic{}, unfilled: map[*Type]typeSource{}, propertySchemas: map[string][]string{},
	}
	b.gather(unit{d, s.Namespace})
	b.buildRoots(d)
	if l.partial {
		b.errors = slices.DeleteFunc(b.errors, func(problem *diag.Diagnostic) bool { return problem.Code == importCode })
	}
	if len(b.errors) == 0 {
		b.buildRest(d)
	}
	if len(b.errors) > 0 {
		return builtSchema{}, b.errors[:min(len(b.errors), maxErrors)]
	}
	for _, global := range s.elements {
		global.completePromotions()
	}
	return builtSchema{d, b.lookups, s}, nil
}

// isFlatFile also knows schemas whose standard was edited by hand, by the editor extension that they name.
func isFlatFile(d *document, info *Annotation) bool {
	if standard := info.text("standard"); standard != "" {
		return identifies(standard, "flatfile") || namesFlatFileExtension(d) && !identifies(standard, "xml")
	}
	return namesFlatFileExtension(d)
}

func identifies(text, word string) bool {
	return strings.EqualFold(strings.ReplaceAll(text, " ", ""), word)
}

func namesFlatFileExtension(d *document) bool {
	for annotation := range d.root.Elements() {
		if !isXSD(annotation, "annotation") {
			continue
		}
		for info := range annotation.Elements() {
			for n := range info.Elements() {
				if strings.HasSuffix(n.AttrText("extensionClass"), ".FlatFileExtension") {
					return true
				}
			}
		}
	}
	return false
}

// ownElements returns the global elements in the schema's own namespace, the main file's first.
func (b *builder) ownElements() []*definition {
	return slices.DeleteFunc(slices.Clone(b.ordered), func(def *definition) bool {
		return def.kind != elementSymbol || def.name.Space != b.schema.Namespace || def.imported
	})
}

// buildRoots builds the element that root_reference names or, without one, every global element.
func (b *builder) buildRoots(d *document) {
	roots := b.ownElements()
	if reference := trimSpace(b.schema.Info.text("root_reference")); reference != "" {
		var names []string
		for _, def := range roots {
			names = append(names, def.name.Local)
		}
		if i := slices.Index(names, reference); i >= 0 {
			roots = roots[i : i+1]
		} else if len(names) > 0 {
			problem := diag.Warnf("schema-root", "root_reference names %s, which is not a global element, so any of them can be the root", reference).
				Hintf("set it to %s", alternatives(names)).
				WithFix(diag.Fix{Title: "Set root_reference to " + names[0], Edits: []diag.Edit{b.schema.Info.SetAttribute("root_reference", names[0])}})
			// XML names its own root, but a flat file would be read by whichever came first.
			if b.schema.FlatFile && len(names) > 1 {
				problem.Severity = diag.Error
				b.report(d.at(b.schema.Info.Node, problem.Restatef("root_reference names %s, which is not a global element", reference)))
			} else {
				b.schema.Warnings = append(b.schema.Warnings, d.at(b.schema.Info.Node, problem))
			}
		}
	}
	for _, def := range roots {
		b.schema.Roots = append(b.schema.Roots, b.globalElement(def))
	}
	b.drain()
}

// buildRest builds what no root reaches, which xsi:type, wildcards and substitution can still ask for.
// Only a mistake in the main file fails the load. Any other fault waits in its type until a document needs it.
func (b *builder) buildRest(d *document) {
	for _, def := range b.ownElements() {
		b.schema.Globals = append(b.schema.Globals, b.globalElement(def))
	}
	for _, def := range b.ordered {
		switch def.kind {
		case elementSymbol:
			b.schema.elements[def.name.ID] = b.globalElement(def)
		case attributeSymbol:
			b.schema.attributes[def.name.ID] = b.globalAttribute(def)
		case typeSymbol:
			b.schema.types[def.name.ID.Value()] = b.namedType(def)
		}
	}
	b.drain()
	b.link()
	if len(b.errors) > 0 {
		b.schema.Globals = slices.DeleteFunc(b.schema.Globals, b.isIncomplete)
	}
	b.errors = slices.DeleteFunc(b.errors, func(problem *diag.Diagnostic) bool {
		return problem.File != d.source.Name || problem.Code == importCode
	})
}

// isIncomplete reports, with a warning, a global element that leads to a type which could not be built.
func (b *builder) isIncomplete(global *Element) bool {
	if slices.Contains(b.schema.Roots, global) {
		return false
	}
	for e := range reachable(global) {
		if fault := e.Type.fault; fault != nil {
			warning := diag.Warnf(importCode, "%s cannot be used as a root: %s", global.Name.Local, fault.Message)
			b.schema.Warnings = append(b.schema.Warnings, placed(global.Location, warning)...)
			return true
		}
	}
	return false
}

// link records what can be known only when all is built: derived types, substitutes and the keys of key references.
func (b *builder) link() {
	for _, def := range b.ordered {
		if t := def.built.typ; t != nil && t.Complex && t.Base != nil && t.Base.Complex && t.fault == nil {
			t.Base.Derived = append(t.Base.Derived, t)
		}
		// An element can stand for its head, and for that one's head in turn, unless they block it.
		for head, steps := def.head, 0; head != nil && steps < maxNesting; head, steps = head.head, steps+1 {
			member, e := def.built.element, head.built.element
			if !member.Abstract && e.blocked&bySubstitution == 0 && member.Type.derivesFrom(e.Type, e.blocked|e.Type.block) {
				e.Substitutes = append(e.Substitutes, member)
			}
		}
	}
	for _, pair := range b.references {
		pair[0].Substitutes = pair[1].Substitutes
	}
	b.linkConstraints()
}

func (b *builder) fail(u unit, n xmldoc.Node, problem *diag.Diagnostic) {
	b.report(u.at(n, problem))
}

func (b *builder) report(problem *diag.Diagnostic) {
	b.faults++
	b.lastFault = problem
	if !slices.Contains(b.errors, problem) {
		b.errors = append(b.errors, problem)
	}
}

// faultIn runs one step of building and returns the last error that it met, or nil.
func (b *builder) faultIn(step func()) *diag.Diagnostic {
	before := b.faults
	step()
	if b.faults > before {
		return b.lastFault
	}
	return nil
}
