// Package xmlsample drafts an XSD from a sample of XML.
//
// The elements at one path share a declaration, which is the narrowest that all of them fit. A schema declares the
// names of one namespace, so each further namespace in the sample gets a schema of its own, which the first imports.
package xmlsample

import (
	"slices"
	"strings"
	"testing/fstest"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/infer/model"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

const (
	instanceNamespace = "http://www.w3.org/2001/XMLSchema-instance"
	maxDeclarations   = 20_000
)

// Drafted is the schemas of a sample.
type Drafted struct {
	Root   string
	Schema []byte
	// Imports are the schemas of the other namespaces, by file name. They expect Schema beside them, under the name of Root.
	Imports map[string][]byte
	Summary string
	Notes   []string
}

// Draft returns schemas under which the sample is valid.
func Draft(file string, data []byte) (Drafted, error) {
	document, source, err := xmldoc.Parse(file, data)
	if err != nil {
		return Drafted{}, err
	}
	root := document.FirstElement()
	if root.Name().Space == model.XSDNamespace {
		return Drafted{}, diag.Errorf("unfit-sample", "the sample is itself a schema").In(&diag.Source{Name: file}).
			Hintf("use it as it is, or give a message as the sample")
	}
	s := &survey{globals: map[global]*declaration{}}
	s.visit(root, s.global(nameOf(root), false))
	if s.declarations > maxDeclarations {
		return Drafted{}, diag.Errorf("unfit-sample", "the sample has more than the limit of %d different elements and attributes", maxDeclarations).
			In(&diag.Source{Name: file})
	}
	stem := model.NameFrom(root.Name().Local, "Root")
	files, notes := s.write(stem)
	if err := validate(files, stem+".xsd", root); err != nil {
		first := diag.From(err)[0]
		return Drafted{}, diag.Errorf("unfit-sample", "no schema could be drafted under which the sample is valid: %s", first.Statement()).In(source)
	}
	summary := "XML with the root " + root.Name().Local + ", in " + model.Count(s.declarations, "declaration") + "."
	drafted := Drafted{Root: stem, Schema: files[stem+".xsd"], Summary: summary, Notes: notes}
	delete(files, stem+".xsd")
	if len(files) > 0 {
		drafted.Imports = files
	}
	return drafted, nil
}

func validate(files map[string][]byte, main string, root xmldoc.Node) error {
	fsys := fstest.MapFS{}
	for name, data := range files {
		fsys[name] = &fstest.MapFile{Data: data}
	}
	loaded, err := schema.NewLoader(artefact.NewFiles(fsys)).Load(main)
	if err != nil {
		return err
	}
	return loaded.NewValidator().Validate(root).Err()
}

type name struct{ space, local string }

func nameOf(n xmldoc.Node) name { return name{space: n.Name().Space, local: n.Name().Local} }

// global names a declaration at the top of a schema: an element, or a type that xsi:type names.
type global struct {
	name
	isType bool
}

// declaration is what the sample shows of the elements or attributes at one path.
type declaration struct {
	name
	isType bool
	// count is the number of elements, not counting those that are nil.
	count int
	// values are the texts of those that have no children.
	values               []string
	children, attributes []*use
	uses                 map[global]*use
	// follows has each pair of children of which the second came directly after the first.
	follows                                            map[[2]*use]bool
	hasText, isNillable, isTyped, hasForeignAttributes bool
	// seen is the number of elements, nil or not.
	seen int
}

// use is a child or an attribute of a declaration.
type use struct {
	*declaration
	// parents counts the elements that have it.
	parents           int
	repeats, isGlobal bool
}

// isInlineSchema reports whether a child is of XSD itself, as the schema at the top of a .NET DataSet is. No draft can declare that.
func (u *use) isInlineSchema() bool { return u.space == model.XSDNamespace }

// survey gathers the declarations of a sample.
type survey struct {
	globals      map[global]*declaration
	order        []*declaration
	declarations int
}

func (s *survey) declare(n name) *declaration {
	s.declarations++
	return &declaration{name: n, uses: map[global]*use{}, follows: map[[2]*use]bool{}}
}

func (s *survey) global(n name, isType bool) *declaration {
	key := global{name: n, isType: isType}
	if s.globals[key] == nil {
		s.globals[key] = s.declare(n)
		s.globals[key].isType = isType
		s.order = append(s.order, s.globals[key])
	}
	return s.globals[key]
}

// visit adds an element to its declaration. The home namespace is that of the schema in which the declaration stands.
func (s *survey) visit(element xmldoc.Node, d *declaration) { s.visitIn(d.space, element, d) }

func (s *survey) visitIn(home string, element xmldoc.Node, d *declaration) {
	if s.declarations > maxDeclarations {
		return
	}
	isNil := false
	if marker := element.Attr(instanceNamespace, "nil"); marker.Valid() {
		d.isNillable = true
		isNil = slices.Contains([]string{"true", "1"}, strings.TrimSpace(marker.Text()))
	}
	// An element that names its own type may have any, and its content belongs to that type.
	if marker := element.Attr(instanceNamespace, "type"); marker.Valid() {
		d.isTyped = true
		prefix, local, hasPrefix := strings.Cut(strings.TrimSpace(marker.Text()), ":")
		if !hasPrefix {
			prefix, local = "", prefix
		}
		home, _ = element.LookupPrefix(prefix)
		if home == model.XSDNamespace {
			return
		}
		d = s.global(name{space: home, local: local}, true)
	}
	d.seen++
	s.visitAttributes(home, element, d)
	if isNil {
		return
	}
	d.count++
	if !element.FirstElement().Valid() {
		d.values = append(d.values, element.Text())
	}
	for child := element.FirstChild(); child.Valid(); child = child.NextSibling() {
		d.hasText = d.hasText || child.Kind() == xmldoc.Text && !xmldoc.IsBlank(child.Text())
	}
	var previous *use
	present := map[*use]bool{}
	for child := range element.Elements() {
		u := s.child(home, d, nameOf(child))
		if present[u] {
			u.repeats = true
		} else {
			u.parents++
		}
		if previous != nil && previous != u {
			d.follows[[2]*use{previous, u}] = true
		}
		present[u], previous = true, u
		switch {
		case u.isInlineSchema():
		case u.isGlobal:
			s.visit(child, u.declaration)
		default:
			s.visitIn(home, child, u.declaration)
		}
	}
}

func (s *survey) child(home string, parent *declaration, n name) *use {
	key := global{name: n}
	if parent.uses[key] == nil {
		u := &use{isGlobal: n.space != "" && n.space != home && n.space != model.XSDNamespace}
		if u.isGlobal {
			u.declaration = s.global(n, false)
		} else {
			u.declaration = s.declare(n)
		}
		parent.uses[key] = u
		parent.children = append(parent.children, u)
	}
	return parent.uses[key]
}

func (s *survey) visitAttributes(home string, element xmldoc.Node, d *declaration) {
	for attribute := range element.Attributes() {
		n := nameOf(attribute)
		if n.space == instanceNamespace {
			continue
		}
		if n.space != "" && n.space != home {
			d.hasForeignAttributes = true
			continue
		}
		key := global{name: name{space: n.space, local: "@" + n.local}}
		if d.uses[key] == nil {
			d.uses[key] = &use{declaration: s.declare(n)}
			d.attributes = append(d.attributes, d.uses[key])
		}
		u := d.uses[key]
		u.parents++
		u.values = append(u.values, attribute.Text())
	}
}

// orderedChildren returns the children in an order that every element keeps, or false if there is none.
// It takes first the children that nothing precedes, then those that only they precede, and so on.
func (d *declaration) orderedChildren() (ordered []*use, ok bool) {
	waiting, next := map[*use]int{}, map[*use][]*use{}
	for pair := range d.follows {
		waiting[pair[1]]++
		next[pair[0]] = append(next[pair[0]], pair[1])
	}
	left := slices.Clone(d.children)
	for len(left) > 0 {
		i := slices.IndexFunc(left, func(u *use) bool { return waiting[u] == 0 })
		if i < 0 {
			return d.children, false
		}
		for _, follower := range next[left[i]] {
			waiting[follower]--
		}
		ordered = append(ordered, left[i])
		left = slices.Delete(left, i, i+1)
	}
	return ordered, true
}
