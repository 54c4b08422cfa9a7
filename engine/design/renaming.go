package design

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xmledit"
)

// Renaming brings the paths in other files up to date with a node that has been renamed.
//
// Many nodes may have had the same name, in this schema and in the others. So each path is followed through the
// schemas, and a step is changed only if the renamed node is all that it can mean. If it can mean another too, the
// path is left alone and reported as doubtful.
type Renaming struct {
	// From and To are the node's old and new names.
	From, To string
	// WasUnique says that no sibling had the old name too. One that has it now got it later, and no path means that one yet.
	WasUnique bool

	fsys    fs.FS
	renamed *Node
	// schemas are those that a path may be about, unless its file names its own.
	schemas []*Schema
	opened  map[string]*Schema
	// isDoubtful says that the file in hand has a path that may or may not mean the node.
	isDoubtful bool
	// isInMap says that the file in hand is a .btm, whose paths may name an attribute without its @.
	isInMap bool
}

// NewRenaming takes a node that was called something else. The schemas are those that stylesheets and the configuration work on.
func NewRenaming(renamed *Node, from string, schemas []string) *Renaming {
	s := renamed.schema
	r := &Renaming{From: from, To: renamed.Name(), fsys: s.fsys, renamed: renamed, schemas: []*Schema{s}, opened: map[string]*Schema{s.Path: s}}
	for _, name := range schemas {
		if other := r.open(name); other != nil && !slices.Contains(r.schemas, other) {
			r.schemas = append(r.schemas, other)
		}
	}
	return r
}

// open returns nil for a file that is no schema.
func (r *Renaming) open(name string) *Schema {
	if _, isKnown := r.opened[name]; !isKnown {
		r.opened[name], _ = Open(r.fsys, name)
	}
	return r.opened[name]
}

// isRenamed reports whether a node, of whichever schema, has the declaration that was renamed.
func (r *Renaming) isRenamed(n *Node) bool {
	a, b := n.declaration, r.renamed.declaration
	if a.Get("ref") != "" {
		// It still refers to the old name.
		return r.isGlobal() && n.schema.referenceIn(a, "ref") == r.oldSymbol()
	}
	return a.File.Name == b.File.Name && a.Span == b.Span
}

func (r *Renaming) isGlobal() bool { return r.renamed.declaration.Parent.Parent == nil }

func (r *Renaming) oldSymbol() symbol {
	old := r.renamed.schema.symbolOf(r.renamed.declaration)
	old.local = r.From
	return old
}

// InPath returns an XPath expression with the new name.
func (r *Renaming) InPath(expression string) (updated string, isDoubtful bool) {
	r.isDoubtful = false
	updated, _ = r.rewrite(expression, route{}, r.schemas)
	return updated, r.isDoubtful
}

// InFile returns a map, stylesheet or schema with the new name, or nil if it needs no change.
func (r *Renaming) InFile(name string) (updated []byte, isDoubtful bool) {
	if s := r.opened[name]; s != nil && !s.refersTo(r.From) {
		return nil, false
	}
	data, err := fs.ReadFile(r.fsys, name)
	if err != nil || !mentions(data, r.From) {
		return nil, false
	}
	file, err := xmledit.Parse(name, data)
	if err != nil || !file.CanSpell(r.To) {
		return nil, true
	}
	r.isDoubtful = false
	switch {
	case file.Root.Is(xsd, "schema"):
		r.inSchema(file)
	case strings.EqualFold(path.Ext(name), ".btm"):
		r.inMap(file)
	default:
		r.inStylesheet(file.Root, route{isAbsolute: true}, nil)
	}
	if slices.Equal(file.Bytes(), data) {
		return nil, r.isDoubtful
	}
	return file.Bytes(), r.isDoubtful
}

// refersTo reports whether a reference or a path in the schema's own file has a name in it.
func (s *Schema) refersTo(name string) bool {
	for e := range s.main.Root.All() {
		for attribute, value := range e.Attributes() {
			switch attribute {
			case "ref", "substitutionGroup", "xpath", bodyXPath:
				if strings.Contains(value, name) {
					return true
				}
			}
		}
	}
	return false
}

func mentions(data []byte, name string) bool {
	text, err := xmldoc.Decode(data)
	return err == nil && strings.Contains(text, name)
}

func (r *Renaming) rewriteAttribute(e *xmledit.Element, attribute string, from route, schemas []*Schema) route {
	expression, exists := e.Lookup(attribute)
	if !exists {
		return from
	}
	updated, end := r.rewrite(expression, from, schemas)
	e.Set(attribute, updated)
	return end
}

// inSchema changes another schema's references and promotions, and the identity constraints of any.
func (r *Renaming) inSchema(file *xmledit.File) {
	s := r.open(file.Name)
	if s == nil || s.documents[r.renamed.declaration.File.Name] == nil {
		return
	}
	if r.isGlobal() {
		s.renameReferences(&document{File: file}, r.oldSymbol(), r.To)
	}
	for e := range file.Root.All() {
		r.rewriteAttribute(e, "xpath", route{}, []*Schema{s})
		r.rewriteAttribute(e, bodyXPath, route{}, []*Schema{s})
	}
}

// inMap changes the links and values of a .btm, each by the schema of its own side.
func (r *Renaming) inMap(file *xmledit.File) {
	r.isInMap = true
	defer func() { r.isInMap = false }()
	source, target := r.sideOf(file, "SrcTree"), r.sideOf(file, "TrgTree")
	for e := range file.Root.All() {
		switch {
		case e.Local == "Link":
			r.rewriteAttribute(e, "LinkFrom", route{}, source)
			r.rewriteAttribute(e, "LinkTo", route{}, target)
		case e.Parent.Is("", "TestValues"):
			r.rewriteAttribute(e, "Query", route{}, source)
		case e.Parent.Is("", "ConstantValues"):
			r.rewriteAttribute(e, "Query", route{}, target)
		case e.Local == "Script" && strings.HasPrefix(e.Get("Language"), "Xslt"):
			// Inline XSLT is text, whose place in the message only the compiled map knows.
			r.isDoubtful = r.isDoubtful || len(source)+len(target) > 0 && strings.Contains(e.Markup(), r.From)
		}
	}
}

// sideOf returns the schemas of one side of a map that the renamed node is part of. It renames the side's root if need be.
func (r *Renaming) sideOf(file *xmledit.File, side string) []*Schema {
	tree := file.Root.Child("", side)
	locations := []string{tree.Child("", "Reference").Get("Location")}
	// A side of several messages has a schema of its own inside the map, which imports theirs.
	for imported := range tree.Child(xsd, "schema").Named(xsd, "import") {
		locations = append(locations, imported.Get("schemaLocation"))
	}
	var schemas []*Schema
	for _, location := range slices.DeleteFunc(locations, func(location string) bool { return location == "" }) {
		name, _, err := r.renamed.schema.files.LocateSchema(file.Name, location, "")
		if s := r.open(name); err == nil && s != nil && s.documents[r.renamed.declaration.File.Name] != nil {
			schemas = append(schemas, s)
		}
	}
	if len(schemas) == 0 || !r.isGlobal() {
		return schemas
	}
	if tree.Get("RootNode_Name") == r.From && r.means(route{isAbsolute: true, steps: []string{r.From}}, schemas) {
		tree.Set("RootNode_Name", r.To)
	}
	for e := range tree.Child(xsd, "schema").All() {
		if space, local := e.Resolve(e.Get("ref")); (symbol{e.Local, space, local}) == r.oldSymbol() {
			e.Set("ref", strings.TrimSuffix(e.Get("ref"), local)+r.To)
		}
	}
	return schemas
}

const xslt = "http://www.w3.org/1999/XSL/Transform"

var valueTemplate = regexp.MustCompile(`\{[^{}]*\}`)

// inStylesheet changes what an element of a stylesheet reads and writes. It is given the route to the node that is current
// there, and the names of the result's elements around it.
func (r *Renaming) inStylesheet(e *xmledit.Element, current route, written []string) {
	if e.Space == xslt {
		matched := r.rewriteAttribute(e, "match", route{}, r.schemas)
		if e.Local == "template" || e.Local == "key" {
			current = matched
		}
		selected := r.rewriteAttribute(e, "select", current, r.schemas)
		for _, attribute := range []string{"test", "use", "count"} {
			r.rewriteAttribute(e, attribute, current, r.schemas)
		}
		if e.Local == "for-each" {
			current = selected
		}
	}
	written = r.inResult(e, current, written)
	for _, child := range e.Children {
		r.inStylesheet(child, current, written)
	}
}

// inResult renames what an element of a stylesheet writes, and returns the names around its content.
func (r *Renaming) inResult(e *xmledit.Element, current route, written []string) []string {
	// A lone name at the top of a template could be anything, unless it is a root's.
	means := func(step string) bool {
		isOld := strings.TrimPrefix(step, "@") == r.From
		return isOld && r.means(route{isAbsolute: len(written) == 0, steps: append(slices.Clip(written), step)}, r.schemas)
	}
	if e.Is(xslt, "element", "attribute") {
		_, local := e.Resolve(e.Get("name"))
		step := local
		if e.Local == "attribute" {
			step = "@" + local
		}
		if means(step) {
			e.Set("name", strings.TrimSuffix(e.Get("name"), local)+r.To)
		}
		return append(slices.Clip(written), step)
	}
	if e.Space == xslt {
		return written
	}
	local := e.Local
	if means(local) {
		e.Rename(r.To)
	}
	written = append(slices.Clip(written), local)
	for name, value := range e.Attributes() {
		e.Set(name, valueTemplate.ReplaceAllStringFunc(value, func(expression string) string {
			updated, _ := r.rewrite(expression, current, r.schemas)
			return updated
		}))
	}
	if value, exists := e.Lookup(r.From); exists && means("@"+r.From) {
		e.Unset(r.From)
		e.Set(r.To, value)
	}
	return written
}
