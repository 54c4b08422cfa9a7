package artefact

import (
	"path"
	"slices"
	"strings"
)

// LocateImport resolves the schemaLocation of an import or include, written in the schema from. The target
// namespace that is wanted settles what the location cannot: a type name that no project declares and no file
// is named after, a URL, or nothing at all, as in schemas saved from a web service.
func (f *Files) LocateImport(from, location, space string) (string, error) {
	byTypeName := isTypeName(location)
	file, _, err := f.LocateSchema(from, location, "")
	switch {
	case err == nil && (!byTypeName || f.namespaceOf(file) == space || f.namespaceOf(file) == ""):
		return file, nil
	case !byTypeName && (space == "" || location != "" && !strings.Contains(location, "://")):
		return "", err
	}
	// The location has failed, so the schemas of that namespace in the same folder are the candidates.
	candidates := f.Distinct(slices.DeleteFunc(slices.Clone(f.tree(path.Dir(from), 1).schemas), func(other string) bool {
		return other == path.Clean(from) || !f.rootElement(other).Valid() || f.namespaceOf(other) != space
	}))
	if name := parseTypeName(location); byTypeName && len(candidates) > 1 {
		alike := slices.DeleteFunc(slices.Clone(candidates), func(other string) bool { return !f.resembles(other, name) })
		if len(alike) != 1 {
			return "", name.ambiguous(from, candidates)
		}
		candidates = alike
	}
	if len(candidates) == 1 {
		return candidates[0], nil
	}
	return file, err
}

func (f *Files) namespaceOf(file string) string {
	if root := f.rootElement(file); root.Valid() {
		return root.AttrText("targetNamespace")
	}
	return ""
}

// resembles reports whether a type is named after a schema's global element, or one's name holds the other's.
func (f *Files) resembles(file string, name typeName) bool {
	own, last := identifier(stem(file)), identifier(name.last())
	return strings.Contains(own, last) || strings.Contains(last, own) || f.globalElement(file, name.last()) != ""
}
