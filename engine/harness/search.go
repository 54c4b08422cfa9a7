package harness

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/workspace"
)

// Suite is what a search of some folders found, in order of name.
type Suite struct {
	Cases []Case
	// Skipped has whatever might have been meant as a test, and is none.
	Skipped []Skipped
}

// Skipped is a file or folder that does not run as a test.
type Skipped struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

func (s Skipped) String() string { return diag.Visible("skip  " + s.Name + ": " + s.Reason) }

// SkipNew moves the workspaces that have no expectations yet from Cases to Skipped.
func (s *Suite) SkipNew() {
	for _, c := range s.Cases {
		if c.IsNew {
			s.Skipped = append(s.Skipped, Skipped{c.Name, "its input has no expected or captured folder; --update writes expected/"})
		}
	}
	s.Cases = slices.DeleteFunc(s.Cases, func(c Case) bool { return c.IsNew })
	s.sort()
}

// sort also drops what was found twice.
func (s *Suite) sort() {
	slices.SortStableFunc(s.Cases, func(a, b Case) int { return strings.Compare(a.Name, b.Name) })
	slices.SortStableFunc(s.Skipped, func(a, b Skipped) int { return strings.Compare(a.Name, b.Name) })
	s.Cases = slices.Compact(s.Cases)
	s.Skipped = slices.Compact(s.Skipped)
}

// Find returns the cases that [Search] finds at or below a folder.
func Find(fsys fs.FS, folder string) ([]Case, error) {
	suite, err := Search(fsys, folder)
	return suite.Cases, err
}

// Search finds the cases of every workspace at or below some folders. A folder that was plainly meant as a test but
// cannot run, such as one with debatch.yml for debatch.yaml, becomes a case that fails and says why.
func Search(fsys fs.FS, folders ...string) (Suite, error) {
	s := &search{fsys: fsys}
	for _, folder := range folders {
		before := len(s.Cases) + len(s.Skipped)
		if err := s.start(path.Clean(folder)); err != nil {
			return s.Suite, err
		}
		if len(s.Cases)+len(s.Skipped) == before && len(folders) > 1 {
			s.skip(folder, "it holds no test")
		}
	}
	s.sort()
	return s.Suite, nil
}

type search struct {
	Suite
	fsys fs.FS
}

func (s *search) skip(name, reason string) { s.Skipped = append(s.Skipped, Skipped{name, reason}) }

func (s *search) start(name string) error {
	info, err := fs.Stat(s.fsys, name)
	if err != nil {
		return err
	}
	if info.IsDir() {
		return s.visit(name)
	}
	if path.Base(name) == workspace.FileName {
		return s.visit(path.Dir(name))
	}
	return nil
}

func (s *search) isWorkspace(folder string) bool { return exists(s.fsys, folder, workspace.FileName) }

// isCasesFolder reports whether a folder is the one that holds a workspace's cases.
func (s *search) isCasesFolder(folder string) bool {
	return strings.EqualFold(path.Base(folder), casesFolder) && s.isWorkspace(path.Dir(folder))
}

// visit judges what a folder is, and then goes into the folders inside it. It follows only the links that are
// a cases folder or a case, so it cannot go round in a circle.
func (s *search) visit(folder string) error {
	entries, err := list(s.fsys, folder)
	if err != nil {
		return err
	}
	holdsCases := s.isCasesFolder(folder)
	switch {
	case s.isWorkspace(folder):
		s.addWorkspace(folder, entries)
	case s.isCasesFolder(path.Dir(folder)):
		s.Cases = append(s.Cases, Case{Name: folder, Workspace: path.Dir(path.Dir(folder))})
	default:
		s.addStray(folder, entries)
	}
	if holdsCases && !slices.ContainsFunc(entries, func(e entry) bool { return e.isFolder || !isAside(e.name) }) {
		// A submodule that was not checked out looks like this.
		s.skip(folder, "it holds no case")
	}
	for _, e := range entries {
		switch {
		case !e.isFolder && e.isLink && s.isCasesFolder(e.path):
			s.Cases = append(s.Cases, Case{Name: e.path, Workspace: folder, fault: e.path + " is a link that leads to no folder"})
		case !e.isFolder:
			if holdsCases && !isAside(e.name) {
				s.skip(e.path, "a case is a folder, with its input inside it")
			}
		case isHidden(e.name):
			if holdsCases || s.isWorkspace(e.path) {
				s.skip(e.path, "the folder is hidden; name it to run it")
			}
		case e.name == "node_modules":
		case e.isLink && !holdsCases && !s.isCasesFolder(e.path):
			if !e.holdsExpectations() {
				s.skip(e.path, "links to folders are not searched; name it to search it")
			}
		case e.isLink && s.isWorkspace(e.path):
			// It may lead back to the workspace that it is in.
			s.skip(e.path, "it is a link to a workspace; name it to run it")
		default:
			if err := s.visit(e.path); err != nil {
				return err
			}
		}
	}
	return nil
}

// addWorkspace adds the case of a workspace's own input.
func (s *search) addWorkspace(folder string, entries listing) {
	c := Case{Name: folder, Workspace: folder}
	hasCases := len(entries.named(casesFolder)) > 0
	misnamed := entries.where(func(e entry) bool { return e.meantAs() != "" && !s.isWorkspace(e.path) })
	switch {
	case entries.hasExpectations() || slices.ContainsFunc(entries, isExpectFile):
	case len(misnamed) > 0 && (!hasCases || s.namesInput(folder)):
		c.fault = misnamed[0].renameAdvice()
	case s.namesInput(folder):
		c.IsNew = true
	default:
		if !hasCases {
			s.skip(folder, "it names no input, and has no cases folder")
		}
		return
	}
	s.Cases = append(s.Cases, c)
}

func isExpectFile(e entry) bool { return e.isFormOf(expectFile) }

// namesInput is also true of a configuration that does not parse, so that updating says what is wrong with it.
func (s *search) namesInput(folder string) bool {
	data, err := fs.ReadFile(s.fsys, path.Join(folder, workspace.FileName))
	if err != nil {
		return true
	}
	config, err := workspace.Parse(workspace.FileName, data)
	return err != nil || config.Input != "" || len(config.Inputs) > 0
}

// addStray looks at a folder that is neither a workspace nor a case. Other tools have expected folders too,
// so it fails only if something shows that it was meant for this one.
func (s *search) addStray(folder string, entries listing) {
	fail := func(fault string) { s.Cases = append(s.Cases, Case{Name: folder, Workspace: folder, fault: fault}) }
	configs := entries.where(func(e entry) bool { return e.isFormOf(workspace.FileName) })
	isTest := entries.hasExpectations()
	switch {
	case len(configs) > 0 && (isTest || len(entries.named(casesFolder)) > 0):
		fail(configs[0].path + " is not read: rename it to " + workspace.FileName)
	case len(configs) > 0:
		s.skip(folder, configs[0].name+" is not read: rename it to "+workspace.FileName)
	case isTest && (s.hasExpectFile(entries) || s.isNearCases(folder)):
		fail("it has expectations, but no " + workspace.FileName + ", and is not directly in a workspace's cases folder")
	case isTest:
		s.skip(folder, "it has an expected or captured folder, but no "+workspace.FileName)
	}
}

func (s *search) hasExpectFile(entries listing) bool {
	return slices.ContainsFunc(entries.named(expectedFolder), func(e entry) bool { return exists(s.fsys, e.path, expectFile) })
}

// isNearCases reports whether a folder lies where a case would if cases were missing or had another name,
// or deeper inside cases.
func (s *search) isNearCases(folder string) bool {
	if parent := path.Dir(folder); s.isWorkspace(parent) || s.isWorkspace(path.Dir(parent)) {
		return true
	}
	for ; folder != path.Dir(folder); folder = path.Dir(folder) {
		if s.isCasesFolder(folder) {
			return true
		}
	}
	return false
}
