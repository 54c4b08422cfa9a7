package artefact

import (
	"path"
	"slices"
)

// ClassesAround returns the .cs files of an artefact's solution, the nearest first, without those that BizTalk's
// compiler makes of artefacts. Where no .sln says where the solution ends, all the source folders around count.
func (f *Files) ClassesAround(from string) (files []string) {
	dir := path.Dir(from)
	found := slices.Clone(f.tree(dir, 1).all)
	isInSolution := false
	for _, folder := range f.sourceFolders(dir) {
		found = append(found, f.tree(folder, maxFolders).all...)
		isInSolution = isInSolution || f.holds(folder, ".sln", ".slnx")
		if isInSolution && !f.holds(folder, ".btproj") { // a .sln inside a project refers to the folders beside that
			break
		}
	}
	seen := map[string]bool{}
	for _, file := range found {
		if HasExtension(file, ".cs") && !HasExtension(stem(file), ".btm", ".btp", ".odx", ".xsd") && !seen[file] {
			seen[file] = true
			files = append(files, file)
		}
	}
	return files
}

// Peek returns a file's bytes without counting it as used, or nil if it cannot be read.
func (f *Files) Peek(name string) []byte {
	data, _ := f.peek(path.Clean(name))
	return data
}
