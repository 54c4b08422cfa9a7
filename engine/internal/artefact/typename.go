package artefact

import (
	"cmp"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// typeName is a .NET name of a schema: Namespace.Type[+Root][, Assembly, Version=…].
type typeName struct{ full, root, assembly string }

func parseTypeName(reference string) typeName {
	parts := append(strings.Split(reference, ","), "")
	full, root, _ := strings.Cut(strings.TrimSpace(parts[0]), "+")
	return typeName{full, root, strings.TrimSpace(parts[1])}
}

func (n typeName) last() string { return n.full[strings.LastIndexByte(n.full, '.')+1:] }

func (n typeName) missing(from string) *diag.Diagnostic {
	cause := "no .btproj in this source tree declares it"
	if strings.HasPrefix(n.full, "Microsoft.") || strings.HasPrefix(n.full, "BTS.") {
		cause = "it is in one of BizTalk's own assemblies"
	}
	return diag.Errorf("file-not-found", "cannot find the schema with the .NET type name %s", n.full).
		Hintf("%s; put the schema beside %s as %s.xsd", cause, path.Base(from), n.last())
}

func (n typeName) ambiguous(from string, files []string) *diag.Diagnostic {
	return diag.Errorf("file-ambiguous", "the .NET type name %s could be any of %s", n.full, strings.Join(files, ", ")).
		Hintf("keep the .btproj files with the sources, or put the right schema beside %s as %s.xsd", path.Base(from), n.last())
}

// AreDistinct reports whether two references in the file from must mean two schemas: they are paths to different
// places, or different type names. So do a path and a type name, since the mapper writes a path for a schema
// of the map's own project and a type name for any other.
func AreDistinct(from, a, b string) bool {
	identity := func(reference string) string {
		if isTypeName(reference) {
			return parseTypeName(reference).full
		}
		return strings.ToLower(path.Join(path.Dir(from), slashed(reference)))
	}
	return identity(a) != identity(b)
}

func isTypeName(reference string) bool {
	return reference != "" && !strings.ContainsAny(reference, `/\`) && !strings.EqualFold(path.Ext(reference), ".xsd")
}

// LocateSchema resolves a reference to a schema, written in the file from: a path as for Locate, or a .NET
// type name. A type name is looked up in the project files around from, nearest first, then among BizTalk's own
// schemas, and failing that matched to a file's name or root element. The root returned is the one that the type
// name picks, else rootHint. The error has no position, so that the caller can give it the reference's.
func (f *Files) LocateSchema(from, reference, rootHint string) (file, root string, err error) {
	return f.ChooseSchema(from, reference, rootHint, func(string) bool { return true })
}

// ChooseSchema is LocateSchema for a caller that can tell more: of several files that a type name could mean,
// the one that fits is chosen.
func (f *Files) ChooseSchema(from, reference, rootHint string, fits func(file string) bool) (file, root string, err error) {
	file, err = f.Locate(from, reference)
	if err == nil || reference == "" || strings.ContainsAny(reference, `/\`) {
		return file, rootHint, err
	}
	name := parseTypeName(reference)
	candidates := f.byProject(f.projectsAround(path.Dir(from)), name)
	isFileName := strings.EqualFold(path.Ext(reference), ".xsd")
	if len(candidates) == 0 && isFileName {
		return "", "", err
	}
	if name.root != "" {
		rootHint = name.root
	}
	if len(candidates) == 0 && builtInSchema(name.full) != "" {
		return builtInFolder + name.full, rootHint, nil
	}
	if len(candidates) == 0 {
		candidates, err = f.beyondTheProjects(from, name, rootHint)
		if err != nil {
			return "", "", err
		}
	}
	candidates = f.Distinct(candidates)
	if len(candidates) > 1 {
		fitting := slices.DeleteFunc(slices.Clone(candidates), func(file string) bool { return !fits(file) })
		if len(fitting) != 1 {
			return "", "", name.ambiguous(from, candidates)
		}
		candidates = fitting
	}
	if name.root != "" {
		rootHint = cmp.Or(f.globalElement(candidates[0], name.root), rootHint)
	}
	return candidates[0], rootHint, nil
}

// beyondTheProjects seeks a type name that no project of the source tree declares. A like-named file that belongs
// to no project was put there to serve. One that a project declares under another name is another schema, as
// when a map turns Partner.Order into Common.Order, so a solution nearby is asked instead.
func (f *Files) beyondTheProjects(from string, name typeName, root string) ([]string, error) {
	alike := f.byResemblance(from, name, root)
	loose := slices.DeleteFunc(slices.Clone(alike), func(file string) bool { return f.declaredName(file) != "" })
	if len(loose) > 0 {
		return loose, nil
	}
	for tree := range f.treesOutside(path.Dir(from)) {
		if declared := f.byProject(slices.Values([][]string{tree.projects}), name); len(declared) > 0 {
			return declared, nil
		}
		// The wizard that publishes a service saves its schemas under their whole type names.
		if saved := slices.DeleteFunc(slices.Clone(tree.schemas), func(file string) bool { return stem(file) != name.full }); len(saved) > 0 {
			return saved, nil
		}
	}
	problem := name.missing(from)
	for _, file := range alike {
		problem.Notef("not this", diag.Location{}, "%s, which its project names %s", file, f.declaredName(file))
	}
	return nil, problem
}

// declaredName returns the type name that a schema's own project gives it, or "".
func (f *Files) declaredName(schema string) string {
	for _, file := range f.projectsOf(path.Dir(schema)) {
		declared := f.project(file).schemas
		for _, name := range slices.Sorted(maps.Keys(declared)) {
			if found, err := f.Locate(file, declared[name]); err == nil && found == schema {
				return name
			}
		}
	}
	return ""
}

// byProject returns the files to which the nearest projects that know the name give it.
// A project of the assembly that the name states wins over nearer ones.
func (f *Files) byProject(widening iter.Seq[[]string], name typeName) (nearest []string) {
	for projects := range widening {
		var inAssembly, elsewhere []string
		for _, file := range projects {
			p := f.project(file)
			include, ok := p.schemas[name.full]
			if !ok {
				continue
			}
			found, err := f.Locate(file, include)
			if err != nil {
				continue
			}
			f.markUsed(file)
			if strings.EqualFold(p.assembly, name.assembly) {
				inAssembly = append(inAssembly, found)
			} else {
				elsewhere = append(elsewhere, found)
			}
		}
		if len(inAssembly) > 0 {
			return inAssembly
		}
		if nearest == nil {
			nearest = elsewhere
		}
		if nearest != nil && name.assembly == "" {
			break
		}
	}
	return nearest
}

// byResemblance returns the nearest schemas whose file name fits the type name, as Visual Studio derives one
// from the other. Failing that, it returns those beside from that have the root element.
func (f *Files) byResemblance(from string, name typeName, root string) []string {
	lacksRoot := func(file string) bool { return root != "" && f.globalElement(file, root) == "" }
	whole, last := identifier(name.full), identifier(name.last())
	var beside []string
	for tree := range f.treesAround(path.Dir(from)) {
		var found []string
		for _, file := range tree.schemas {
			if file == path.Clean(from) {
				continue
			}
			if path.Dir(file) == path.Dir(from) {
				beside = append(beside, file)
			}
			if own := identifier(stem(file)); (own == last || own == whole) && !lacksRoot(file) {
				found = append(found, file)
			}
		}
		if len(found) > 0 {
			return closestTo(name, found)
		}
	}
	if root == "" {
		return nil
	}
	return slices.DeleteFunc(beside, lacksRoot)
}

// closestTo keeps the files whose folders repeat most parts of the type's namespace.
func closestTo(name typeName, files []string) []string {
	parts := strings.Split(strings.ToLower(name.full), ".")
	score := func(file string) (shared int) {
		folders := strings.FieldsFunc(strings.ToLower(path.Dir(file)), func(r rune) bool { return r == '/' || r == '.' })
		for _, part := range parts {
			if slices.Contains(folders, part) {
				shared++
			}
		}
		return shared
	}
	best := score(slices.MaxFunc(files, func(a, b string) int { return score(a) - score(b) }))
	return slices.DeleteFunc(files, func(file string) bool { return score(file) < best })
}

// identifier keeps what a file name and the type name made from it have in common.
func identifier(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Distinct drops the files that are copies of an earlier one.
func (f *Files) Distinct(files []string) []string {
	var kept []string
	seen := map[string]bool{}
	for _, file := range files {
		data, err := f.peek(file)
		if err != nil || !seen[xmldoc.String(data)] {
			kept = append(kept, file)
		}
		if err == nil {
			seen[xmldoc.String(data)] = true
		}
	}
	return kept
}

// globalElement returns the name of the schema's global element that has a name or a rootTypeName, or "".
func (f *Files) globalElement(file, name string) string {
	for _, global := range descendants(f.rootElement(file), 1) {
		if global.Name().Local != "element" {
			continue
		}
		own := global.AttrText("name")
		if own == name || slices.ContainsFunc(descendants(global, 3), func(n xmldoc.Node) bool { return n.AttrText("rootTypeName") == name }) {
			return own
		}
	}
	return ""
}

// rootElement parses a file that is only consulted, and so returns no node if it is not XML.
func (f *Files) rootElement(file string) xmldoc.Node {
	root, _ := f.parsed.Get(file, func() (xmldoc.Node, error) {
		data, err := f.peek(file)
		if err != nil {
			return xmldoc.Node{}, err
		}
		document, _, err := xmldoc.Parse(file, data)
		if err != nil {
			return xmldoc.Node{}, err
		}
		return document.FirstElement(), nil
	})
	return root
}

// descendants returns the elements below n, down to a depth.
func descendants(n xmldoc.Node, depth int) []xmldoc.Node {
	if !n.Valid() || depth == 0 {
		return nil
	}
	var found []xmldoc.Node
	for child := range n.Elements() {
		found = append(append(found, child), descendants(child, depth-1)...)
	}
	return found
}
