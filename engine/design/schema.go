// Package design shows an XSD as BizTalk's schema editor does, as a tree of records and fields, and edits it.
//
// The XSD is the only model. A Node points at the XML that declares it, in whichever file that is, and an edit changes
// that XML and nothing else: see package xmledit. Nodes are made as they are asked for, so a type may contain itself.
//
// Every edit happens inside [Schema.Change], which keeps the schema's own paths true and refuses a result that would
// not load. Nothing here is safe for concurrent use.
package design

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmledit"
)

const (
	xsd     = schema.XSDNamespace
	bizTalk = schema.BizTalkNamespace
)

// ErrNoSchema says that a file is XML, but not an XSD.
var ErrNoSchema = errors.New("it is XML, but not a schema")

// Schema is an XSD with all that it includes and imports.
type Schema struct {
	Path string
	// Cache, if set, keeps the schemas that Change loads to check them, for whoever runs them next. See inspect.SchemaCache.
	Cache *schema.Cache

	fsys  *overlay
	files *artefact.Files
	main  *document
	// documents has every file that was read, by its path.
	documents   map[string]*document
	definitions map[symbol]*xmledit.Element
	// definedNames has their local names.
	definedNames map[string]bool
	top          *Node
	// uses counts the references to each definition. It is nil until someone asks.
	uses map[*xmledit.Element]int
	// paths is nil until someone asks.
	paths []*ownPath

	// The rest belongs to the change under way.
	reshaped []reshaping
	// companions are other schemas that the change edits too.
	companions []*Schema
	notes      []string
	// sharesPromotions says that a promotion which leaves this schema lives on in a companion.
	sharesPromotions bool
	// editedType names the type, if any, whose own row in the tree the edit was made under.
	editedType string
}

// document is one file of a schema.
type document struct {
	*xmledit.File
	// space is the namespace of its definitions: its own, or that of the schema which includes it.
	space string
	// saved is nil for a file that the change under way has made.
	saved []byte
}

// symbol names a definition. Its kind is the local name of the XSD element, or "type" for both kinds of type.
type symbol struct{ kind, space, local string }

// Open reads a schema. It need not be valid, and what it imports may be missing.
func Open(fsys fs.FS, path string) (*Schema, error) {
	layered := &overlay{FS: fsys, written: fstest.MapFS{}}
	s := &Schema{Path: path, fsys: layered, files: artefact.NewFiles(layered), documents: map[string]*document{}}
	var err error
	if s.main, err = s.read(path); err != nil {
		return nil, err
	}
	s.index()
	return s, nil
}

// overlay is a file system with some files written over it.
type overlay struct {
	fs.FS
	written fstest.MapFS
}

func (o *overlay) Open(name string) (fs.File, error) {
	if o.written[name] != nil {
		return o.written.Open(name)
	}
	return o.FS.Open(name)
}

// Lend implements artefact.Lender.
func (o *overlay) Lend(name string) (data []byte, isLent bool) {
	if file := o.written[name]; file != nil {
		return file.Data, true
	}
	if lender, isLender := o.FS.(artefact.Lender); isLender {
		return lender.Lend(name)
	}
	return nil, false
}

func (o *overlay) with(files map[string][]byte) *overlay {
	written := maps.Clone(o.written)
	for name, data := range files {
		written[name] = &fstest.MapFile{Data: data}
	}
	return &overlay{FS: o.FS, written: written}
}

func (s *Schema) read(path string) (*document, error) {
	if known := s.documents[path]; known != nil {
		return known, nil
	}
	data, err := s.files.Read(path)
	if err != nil {
		return nil, err
	}
	d, err := s.add(path, data)
	if err == nil {
		d.saved = data
	}
	return d, err
}

// add takes up a file's bytes as one of the schema's documents.
func (s *Schema) add(path string, data []byte) (*document, error) {
	file, err := xmledit.Parse(path, data)
	if err != nil {
		return nil, err
	}
	if !file.Root.Is(xsd, "schema") {
		return nil, ErrNoSchema
	}
	s.documents[path] = &document{File: file, space: file.Root.Get("targetNamespace")}
	return s.documents[path], nil
}

// index finds the definitions of every file that the schema reaches, and starts the tree afresh.
// Of two definitions of one name the nearer wins, which is what xs:redefine asks for.
func (s *Schema) index() {
	s.definitions = map[symbol]*xmledit.Element{}
	s.definedNames = map[string]bool{}
	s.uses = nil
	s.paths = nil
	s.top = &Node{Kind: Top, schema: s, use: s.main.Root, declaration: s.main.Root, id: "/"}
	s.main.space = s.main.Root.Get("targetNamespace")
	reached := []*document{s.main}
	for i := 0; i < len(reached); i++ {
		d := reached[i]
		for _, e := range d.Root.Children {
			if !e.Is(xsd, "import", "include", "redefine") {
				s.define(e)
				continue
			}
			for _, redefined := range e.Children {
				s.define(redefined)
			}
			if other := s.follow(d, e); other != nil && !slices.Contains(reached, other) {
				reached = append(reached, other)
			}
		}
	}
}

func (s *Schema) define(e *xmledit.Element) {
	if key := s.symbolOf(e); key.local != "" && s.definitions[key] == nil {
		s.definitions[key] = e
		s.definedNames[key.local] = true
	}
}

func (s *Schema) symbolOf(definition *xmledit.Element) symbol {
	kind := definition.Local
	if strings.HasSuffix(kind, "Type") {
		kind = "type"
	}
	return symbol{kind, s.documentOf(definition).space, strings.TrimSpace(definition.Get("name"))}
}

// follow returns the file that an import or include names, or nil. Why it cannot be read is for the loader to say.
func (s *Schema) follow(from *document, reference *xmledit.Element) *document {
	space := from.space
	if reference.Local == "import" {
		space = reference.Get("namespace")
	}
	path, err := s.files.LocateImport(from.Name, reference.Get("schemaLocation"), space)
	if err != nil {
		return nil
	}
	d, err := s.read(path)
	if err != nil {
		return nil
	}
	if d != s.main && d.space == "" {
		d.space = space
	}
	return d
}

func (s *Schema) documentOf(e *xmledit.Element) *document { return s.documents[e.File.Name] }

// referenceIn returns the symbol that an attribute such as ref or type names.
func (s *Schema) referenceIn(e *xmledit.Element, attribute string) symbol {
	space, local := e.Resolve(e.Get(attribute))
	if space == "" && e.File.Root.Get("targetNamespace") == "" {
		space = s.documentOf(e).space
	}
	if attribute == "type" || attribute == "base" {
		return symbol{"type", space, local}
	}
	return symbol{e.Local, space, local}
}

// lookUp returns the definition that an attribute names, or nil.
func (s *Schema) lookUp(e *xmledit.Element, attribute string) *xmledit.Element {
	// Most names are those of built-in types, which need no namespace to be known for such.
	name := strings.TrimSpace(e.Get(attribute))
	if name == "" || !s.definedNames[name[strings.IndexByte(name, ':')+1:]] {
		return nil
	}
	return s.definitions[s.referenceIn(e, attribute)]
}

// Top returns the node that stands for the schema itself.
func (s *Schema) Top() *Node { return s.top }

// IsFlat reports whether the schema describes a flat file.
func (s *Schema) IsFlat() bool {
	return strings.EqualFold(strings.TrimSpace(annotationOf(s.main.Root, schemaInfo).Get("standard")), "Flat File")
}

// Root returns the element that root_reference names, or else the first, or nil.
func (s *Schema) Root() *Node {
	if named := s.top.Member(s.top.Get(RootReference)); named != nil {
		return named
	}
	if roots := s.top.Members(); len(roots) > 0 {
		return roots[0]
	}
	return nil
}

// Changed is the result of a change.
type Changed struct {
	// Files has the new bytes of each file that changed, or was made.
	Files map[string][]byte
	// Node is the ID of the node that the edit returned.
	Node string
	// Notes tell of effects that the user may not expect.
	Notes []string
}

// Change makes one or more edits. After it every node is out of date, and must be found again by its ID.
// After an error the whole schema is, and must be opened again.
func (s *Schema) Change(edit func() (*Node, error)) (Changed, error) {
	s.begin()
	shown, err := edit()
	if err != nil {
		return Changed{}, err
	}
	changed := Changed{Files: map[string][]byte{}}
	if shown != nil {
		changed.Node = shown.freshID()
	}
	all := append([]*Schema{s}, s.companions...)
	for _, each := range all {
		if err := each.finish(&changed); err != nil {
			return Changed{}, err
		}
	}
	edited := s.fsys.with(changed.Files)
	for _, each := range all {
		if err := each.checkLoads(edited, changed); err != nil {
			return Changed{}, err
		}
	}
	s.fsys = edited
	s.files = artefact.NewFiles(edited)
	s.index()
	return changed, nil
}

func (s *Schema) begin() {
	s.tracedPaths()
	s.reshaped = nil
	s.companions = nil
	s.notes = nil
	s.sharesPromotions = false
	s.editedType = ""
}

func (s *Schema) finish(changed *Changed) error {
	for _, each := range s.reshaped {
		if err := each.record.checkUnambiguous(); err != nil {
			return err
		}
		each.record.renumber(each.definition)
	}
	s.repairPaths()
	for name, d := range s.documents {
		if bytes.Equal(d.Bytes(), d.saved) {
			continue
		}
		if _, err := fs.Stat(s.fsys, name); err != nil && d.saved != nil {
			return fmt.Errorf("%s is one of BizTalk's own schemas, which cannot be changed", name)
		}
		d.saved = d.Bytes()
		changed.Files[name] = d.saved
	}
	changed.Notes = append(changed.Notes, s.notes...)
	return nil
}

// checkLoads refuses a change that breaks the schema. One that was broken before may stay so, while it is being mended.
func (s *Schema) checkLoads(edited *overlay, changed Changed) error {
	load := func(fsys fs.FS) error {
		loaded, err := s.Cache.NewLoader(artefact.NewFiles(fsys)).Load(s.Path)
		if err != nil {
			return err
		}
		return loaded.CheckDefaults()
	}
	if len(changed.Files) == 0 {
		return nil
	}
	if s.editedType != "" {
		edited = edited.with(map[string][]byte{s.Path: s.withElementOf(s.editedType)})
	}
	if err := load(edited); err != nil && load(s.fsys) == nil {
		return fmt.Errorf("that would break the schema: %s", diag.From(err)[0].Message)
	}
	return nil
}

// withElementOf returns the schema's file with a global element of a named type, since only types in use are checked whole.
func (s *Schema) withElementOf(typeName string) []byte {
	// The file has just been written from a tree that was parsed.
	file, _ := xmledit.Parse(s.Path, s.main.Bytes())
	element := addXSD(file.Root, nil, "element", "name", s.top.freeName(typeName))
	element.Set("type", xmledit.Qualify(prefixFor(element, s.main.space, "own"), typeName))
	return file.Bytes()
}

func (s *Schema) notef(format string, args ...any) {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
}

// companion opens another schema for the change under way. With some bytes, it makes that schema.
func (s *Schema) companion(path string, data []byte) (*Schema, error) {
	var fsys fs.FS = s.fsys
	if data != nil {
		fsys = s.fsys.with(map[string][]byte{path: data})
	}
	other, err := Open(fsys, path)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be changed: %s", path, diag.From(err)[0].Message)
	}
	if data != nil {
		other.main.saved = nil
	}
	other.Cache = s.Cache
	other.begin()
	s.companions = append(s.companions, other)
	return other, nil
}

// exists reports whether a file has any bytes.
func (s *Schema) exists(path string) bool {
	info, err := fs.Stat(s.fsys, path)
	return err == nil && info.Size() > 0
}
