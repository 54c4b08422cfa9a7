package artefact

import (
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"
)

// The search for a type name depends only on where the referring file lies, so every command finds the same
// schema. It climbs at most maxClimb folders, and reads at most maxFolders below each. To reach other solutions,
// it goes up to maxClimbOutside folders above the last one that is known to hold sources.
const (
	maxClimb        = 10
	maxClimbOutside = 3
	maxFolders      = 5000
)

// sourceTree lists the files in a folder, or below it. Project files and schemas are among all, and listed again.
type sourceTree struct{ all, projects, schemas []string }

// IsSource reports whether a file or folder is neither hidden, as macOS's ._ files are, nor a build's output.
func IsSource(name string) bool {
	return !strings.HasPrefix(name, ".") && !slices.Contains([]string{"bin", "obj", "node_modules", "$tf"}, strings.ToLower(name))
}

// projectsAround yields ever wider sets of project files: the folder's own, those that it refers to, then each tree's.
func (f *Files) projectsAround(dir string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		own := f.projectsOf(dir)
		if !yield(own) {
			return
		}
		var referenced []string
		for _, file := range own {
			referenced = append(referenced, f.References(file)...)
		}
		if !yield(referenced) {
			return
		}
		for tree := range f.treesAround(dir) {
			if !yield(tree.projects) {
				return
			}
		}
	}
}

// projectsOf returns the project files in the nearest folder, at or above dir, that has any.
func (f *Files) projectsOf(dir string) []string {
	for folder := range f.ancestors(dir) {
		if projects := f.tree(folder, 1).projects; len(projects) > 0 {
			return projects
		}
	}
	return nil
}

// treesOutside yields ever wider trees from above a project's source tree. Solutions that
// share schemas often lie side by side, in a folder that nothing marks.
func (f *Files) treesOutside(dir string) iter.Seq[*sourceTree] {
	return func(yield func(*sourceTree) bool) {
		sources := f.sourceFolders(dir)
		if len(sources) == 0 || len(f.projectsOf(dir)) == 0 {
			return
		}
		outermost := sources[len(sources)-1]
		folders := slices.Collect(f.ancestors(dir))
		outside := folders[slices.Index(folders, outermost)+1:]
		for _, folder := range outside[:min(len(outside), maxClimbOutside)] {
			if !yield(f.tree(folder, maxFolders)) {
				return
			}
		}
	}
}

// treesAround yields the folder alone, then all below each of its source folders.
func (f *Files) treesAround(dir string) iter.Seq[*sourceTree] {
	return func(yield func(*sourceTree) bool) {
		if !yield(f.tree(dir, 1)) {
			return
		}
		for _, folder := range f.sourceFolders(dir) {
			if !yield(f.tree(folder, maxFolders)) {
				return
			}
		}
	}
}

// sourceFolders returns the folders at and above dir that are known to hold sources, nearest first: a project
// and its parent, a solution, a repository, or the top of a file system that is a workspace.
func (f *Files) sourceFolders(dir string) []string {
	var folders []string
	isAboveProject := false
	for folder := range f.ancestors(dir) {
		isProject := f.holds(folder, ".btproj")
		isTop := folder == "." && f.isConfined()
		if isTop || isProject || isAboveProject || f.holds(folder, ".sln", ".slnx", ".git", "debatch.yaml") {
			folders = append(folders, folder)
		}
		isAboveProject = isProject
	}
	return folders
}

// ancestors yields dir and the folders above it, up to a repository's root. It never reaches a home folder or a disk's root.
func (f *Files) ancestors(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for range maxClimb {
			isHome := f.holds(dir, ".bashrc", ".zshrc", ".profile", ".ssh", ".Trash", "NTUSER.DAT")
			isDisk := f.holds(dir, "System Volume Information", "$RECYCLE.BIN") || f.holds(dir, "usr") && f.holds(dir, "etc")
			if isHome || isDisk || len(f.list(dir)) == 0 || !yield(dir) || f.holds(dir, ".git") {
				return
			}
			dir = path.Join(dir, "..")
		}
	}
}

// holds reports whether a folder has an entry with one of the names or extensions.
func (f *Files) holds(dir string, marks ...string) bool {
	return slices.ContainsFunc(f.list(dir), func(entry fs.DirEntry) bool {
		return slices.ContainsFunc(marks, func(mark string) bool {
			return strings.EqualFold(entry.Name(), mark) || strings.EqualFold(path.Ext(entry.Name()), mark)
		})
	})
}

// tree lists a number of folders breadth first, starting with dir. It follows no links.
func (f *Files) tree(dir string, folders int) *sourceTree {
	key := dir
	if folders > 1 {
		key += "/..."
	}
	tree, _ := f.trees.Get(key, func() (*sourceTree, error) {
		tree, queue := &sourceTree{}, []string{dir}
		for i := 0; i < min(len(queue), folders); i++ {
			for _, entry := range f.list(queue[i]) {
				name := path.Join(queue[i], entry.Name())
				if !IsSource(entry.Name()) {
					continue
				}
				if entry.IsDir() {
					queue = append(queue, name)
					continue
				}
				tree.all = append(tree.all, name)
				switch {
				case strings.EqualFold(path.Ext(name), ".btproj"):
					tree.projects = append(tree.projects, name)
				case strings.EqualFold(path.Ext(name), ".xsd"):
					tree.schemas = append(tree.schemas, name)
				}
			}
		}
		return tree, nil
	})
	return tree
}
