package artefact

import (
	"maps"
	"path"
	"slices"
)

// Deployed returns the schemas that would be deployed together with an artefact, in rings from the nearest outwards:
// those of its own project, of the projects that this refers to, and of the rest of its solution.
// Where there is no project, the one ring is the schemas beside the artefact.
func (f *Files) Deployed(from string) [][]string {
	dir := path.Dir(from)
	var projectRings [][]string
	for projects := range f.projectsAround(dir) {
		const ownAndReferenced = 2
		projectRings = append(projectRings, projects)
		if len(projectRings) == ownAndReferenced {
			break
		}
	}
	for folder := range f.ancestors(dir) {
		if f.holds(folder, ".sln", ".slnx") {
			projectRings = append(projectRings, f.tree(folder, maxFolders).projects)
			break
		}
	}
	var rings [][]string
	seen := map[string]bool{}
	for _, projects := range projectRings {
		if ring := f.schemasOf(projects, seen); len(ring) > 0 {
			rings = append(rings, ring)
		}
	}
	if len(rings) == 0 {
		return [][]string{f.tree(dir, 1).schemas}
	}
	return rings
}

// DeployedIn returns the schemas of a target namespace that lie beside an artefact or would be deployed with it, nearest first.
func (f *Files) DeployedIn(from, space string) []string {
	isOther := func(file string) bool { return file == path.Clean(from) || space == "" || f.namespaceOf(file) != space }
	if beside := slices.DeleteFunc(slices.Clone(f.tree(path.Dir(from), 1).schemas), isOther); len(beside) > 0 {
		return beside
	}
	return slices.DeleteFunc(slices.Concat(f.Deployed(from)...), isOther)
}

// schemasOf returns the schemas of some projects, without those already seen.
func (f *Files) schemasOf(projects []string, seen map[string]bool) []string {
	var schemas []string
	for _, file := range projects {
		for _, include := range slices.Sorted(maps.Values(f.project(file).schemas)) {
			found, err := f.Locate(file, include)
			if err != nil || seen[found] {
				continue
			}
			seen[found] = true
			f.markUsed(file)
			schemas = append(schemas, found)
		}
	}
	return f.Distinct(schemas)
}
