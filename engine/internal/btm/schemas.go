package btm

import (
	"iter"
	"path"
	"slices"
	"sync"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// side is the source or the target of a map.
type side struct {
	root *schema.Element
	// declarations is the xs:schema element, whose prefixes BizTalk carries into its output.
	declarations xmldoc.Node
	// content is the Reference or the inline schema in the map.
	content xmldoc.Node
}

// loadSides loads both schemas, and reports the failure of both.
func (d *document) loadSides(o Options) (source, target side, err error) {
	source, sourceErr := d.loadSide(o, "SrcTree", "LinkFrom")
	target, targetErr := d.loadSide(o, "TrgTree", "LinkTo")
	if err := append(diag.From(sourceErr), diag.From(targetErr)...).Err(); err != nil {
		return source, target, err
	}
	return source, target, d.checkDistinct(source, target, o.Accept)
}

// checkDistinct refuses two different references that have led to one root. A reference that leads nowhere falls back
// on a file of a like name, and in a map between two versions of a message that is the other side's.
func (d *document) checkDistinct(source, target side, accept diag.Accepted) error {
	name := path.Base(d.path)
	if source.root != target.root || accept.Has("file-ambiguous", name) {
		return nil
	}
	from, to := source.content.AttrText("Location"), target.content.AttrText("Location")
	if !artefact.AreDistinct(d.path, from, to) {
		return nil
	}
	return d.place(target.content, diag.Errorf("file-ambiguous", "the map reads %s and writes %s, but only %s was found for both", from, to, target.root.Schema.Path).
		Hintf("put each schema where its reference leads, or keep the .btproj files with the sources").Acceptable(name))
}

// loadSide does without a missing import if the map cannot depend on what it held.
func (d *document) loadSide(o Options, tag, linkEnd string) (side, error) {
	whole, err := d.readSide(o, tag, linkEnd)
	if err == nil {
		return whole, nil
	}
	o.Schemas = o.Schemas.Partial()
	if partial, partialErr := d.readSide(o, tag, linkEnd); partialErr == nil && d.suffices(partial, linkEnd) {
		return partial, nil
	}
	return whole, err
}

// suffices needs all of a target, since any node may have a default, but of a source only what is linked.
func (d *document) suffices(s side, linkEnd string) bool {
	if linkEnd == "LinkTo" {
		for t := range typesBelow(s.root.Type) {
			if t.Fault() != nil {
				return false
			}
		}
		return true
	}
	// Every part of a multi-part source is needed, linked or not, to recognise its message.
	_, wrapped := s.parts()
	isMissing := func(part *schema.Element) bool { return part.Type.Fault() != nil }
	if wrapped && slices.ContainsFunc(elementsIn(s.root.Type.Content), isMissing) {
		return false
	}
	return hasPaths(s.root, d.pathsAt(linkEnd))
}

// readSide loads the schema in SrcTree or TrgTree. If the map does not name its root, the first link does.
func (d *document) readSide(o Options, tag, linkEnd string) (side, error) {
	trees := descend(d.root, tag)
	if len(trees) == 0 || !trees[0].FirstElement().Valid() {
		return side{}, d.place(d.root, diag.Errorf("invalid-map", "the map names no schema in %s", tag))
	}
	paths := sync.OnceValue(func() []string { return d.pathsAt(linkEnd) })
	rootName := trees[0].AttrText("RootNode_Name")
	if rootName == "" && len(paths()) > 0 {
		rootName = parsePath(paths()[0])[0].label
	}
	content := trees[0].FirstElement()
	loaded, declarations, rootName, err := d.loadSchema(o, content, rootName, paths)
	if err != nil {
		return side{}, d.placeUnplaced(content, err)
	}
	if root := rootOf(loaded, rootName); root != nil {
		return side{root: root, declarations: declarations, content: content}, nil
	}
	var names []string
	for _, global := range loaded.Globals {
		names = append(names, global.Name.Local)
	}
	problem := diag.Errorf("stale-link", "%s has no global element %s", loaded.Path, rootName)
	if nearest := diag.Nearest(rootName, names); nearest != "" {
		problem.Hintf("it has %s; the schema has probably changed since the map was drawn", nearest)
	}
	return side{}, d.place(trees[0], problem)
}

// pathsAt returns the schema paths at one end of the links. A target with no links may still have constants.
func (d *document) pathsAt(linkEnd string) []string {
	var paths []string
	add := func(path string) {
		if len(parsePath(path)) > 0 {
			paths = append(paths, path)
		}
	}
	for _, l := range d.links {
		add(l.element.AttrText(linkEnd))
	}
	if linkEnd == "LinkTo" && paths == nil {
		for _, constant := range d.constants() {
			add(constant.AttrText("Query"))
		}
	}
	return paths
}

// rootOf returns the global element of a name, or nil. A schema's only root serves whatever it is now called.
func rootOf(s *schema.Schema, name string) *schema.Element {
	for _, root := range slices.Concat(s.Roots, s.Globals) {
		if name == "" || root.Name.Local == name {
			return root
		}
	}
	if len(s.Roots) == 1 {
		return s.Roots[0]
	}
	return nil
}

// hasPaths reports whether every node that a map names is there, with its type.
func hasPaths(root *schema.Element, paths []string) bool {
	tree := newElement(nil, root)
	return !slices.ContainsFunc(paths, func(path string) bool {
		found, _ := resolve(tree, path, "")
		return found == nil || found.typ != nil && found.typ.Fault() != nil
	})
}

// loadSchema returns an inline or referenced schema, its xs:schema element, and the name of its root, which a type name
// may settle. Among files that fit a reference, it takes the one that has all the paths.
func (d *document) loadSchema(o Options, content xmldoc.Node, rootHint string, paths func() []string) (s *schema.Schema, element xmldoc.Node, root string, err error) {
	if content.Name().Local != "Reference" {
		s, err = o.Schemas.LoadInline(d.path, content, d.source)
		return s, content, rootHint, err
	}
	path, root, err := o.Files.ChooseSchema(d.path, content.AttrText("Location"), rootHint, func(file string) bool {
		candidate, err := o.Schemas.Load(file)
		return err == nil && rootOf(candidate, rootHint) != nil && hasPaths(rootOf(candidate, rootHint), paths())
	})
	if err != nil {
		return nil, element, "", err
	}
	if root == "" {
		root = rootHint
	}
	if s, err = o.Schemas.Load(path); err != nil {
		return nil, element, "", err
	}
	element, err = o.Schemas.Markup(path)
	return s, element, root, err
}

// placeUnplaced points at the reference that led to a failure, unless the failure has a place of its own.
func (d *document) placeUnplaced(reference xmldoc.Node, err error) diag.List {
	var placed diag.List
	for _, shared := range diag.From(err) {
		problem := *shared
		if problem.Line == 0 {
			_ = d.place(reference, &problem)
		}
		placed = append(placed, &problem)
	}
	return placed
}

// parts returns the root of each message on this side, and whether they come wrapped as one.
// Nothing is known of a message of BizTalk's type Any.
func (s side) parts() (roots []*schema.Element, wrapped bool) {
	if s.root.Name.Space == artefact.AnyNamespace {
		return nil, false
	}
	if s.root.Name.Space != artefact.AggregateNamespace {
		return []*schema.Element{s.root}, false
	}
	for _, part := range elementsIn(s.root.Type.Content) {
		if messages := elementsIn(part.Type.Content); len(messages) > 0 {
			part = messages[0]
		}
		roots = append(roots, part)
	}
	return roots, true
}

func elementsIn(p *schema.Particle) []*schema.Element { return appendElements(nil, p) }

func appendElements(elements []*schema.Element, p *schema.Particle) []*schema.Element {
	if p == nil {
		return elements
	}
	if p.Kind == schema.ElementParticle {
		return append(append(elements, p.Element), p.Element.Substitutes...)
	}
	for _, child := range p.Children {
		elements = appendElements(elements, child)
	}
	return elements
}

// typesBelow yields, once each, a type and all that an element of that type may hold.
func typesBelow(start *schema.Type) iter.Seq[*schema.Type] {
	return func(yield func(*schema.Type) bool) {
		seen := map[*schema.Type]bool{}
		for queue := []*schema.Type{start}; len(queue) > 0; queue = queue[1:] {
			t := queue[0]
			if seen[t] {
				continue
			}
			seen[t] = true
			if !yield(t) {
				return
			}
			for _, element := range elementsIn(t.Content) {
				queue = append(queue, element.Type)
			}
			queue = append(queue, t.Derived...)
		}
	}
}
