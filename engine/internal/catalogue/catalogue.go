// Package catalogue finds the artefacts of an application's source tree by their .NET names.
//
// Opening a catalogue only lists files and reads project files. Whatever else is loaded when it is first asked for,
// so an artefact that is missing or broken fails only what needs it.
package catalogue

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/schema"
)

// Kind is a kind of artefact. Its value is the extension of its files.
type Kind string

// The kinds.
const (
	Schema        Kind = ".xsd"
	Map           Kind = ".btm"
	Pipeline      Kind = ".btp"
	Orchestration Kind = ".odx"
	Class         Kind = ".cs"
)

var kindNames = map[Kind]string{Schema: "schema", Map: "map", Pipeline: "pipeline", Orchestration: "orchestration", Class: "class"}

// Catalogue is the artefacts of some folders. It is safe for concurrent use.
type Catalogue struct {
	Files   *artefact.Files
	Schemas *schema.Loader

	// declared are the items of the projects. loose are the files that no project names, and have no type name.
	declared, loose []artefact.Item
	// byTypeName indexes declared.
	byTypeName map[string][]artefact.Item
	// projectFolders are those that hold a .btproj.
	projectFolders map[string]bool

	messageTypes func() *messageTypes
	properties   func() map[string]*Property
}

// Open lists the artefacts in and below some folders. The projects that theirs refer to add their schemas, maps and pipelines.
func Open(files *artefact.Files, schemas *schema.Loader, folders ...string) *Catalogue {
	c := &Catalogue{Files: files, Schemas: schemas, byTypeName: map[string][]artefact.Item{}, projectFolders: map[string]bool{}}
	c.messageTypes = sync.OnceValue(c.findMessageTypes)
	c.properties = sync.OnceValue(c.findProperties)
	var all, projects []string
	for _, folder := range folders {
		all = append(all, files.Below(folder)...)
	}
	slices.Sort(all)
	all = slices.Compact(all)
	for _, file := range all {
		if artefact.HasExtension(file, ".btproj") {
			projects = append(projects, file)
			c.projectFolders[path.Dir(file)] = true
		}
	}
	isDeclared := c.addProjects(projects)
	for _, file := range all {
		if _, isArtefact := kindNames[kindOf(file)]; isArtefact && !isDeclared[file] && !isGenerated(file) {
			c.loose = append(c.loose, artefact.Item{Path: file})
		}
	}
	return c
}

// addProjects takes in the items of some projects and of those that they refer to, and returns their paths.
func (c *Catalogue) addProjects(projects []string) map[string]bool {
	isDeclared := map[string]bool{}
	own := len(projects)
	for i := 0; i < len(projects); i++ {
		for _, item := range c.Files.Items(projects[i]) {
			// An orchestration of another application does not run because this one uses its types.
			if i < own || kindOf(item.Path) != Orchestration {
				c.declared = append(c.declared, item)
				c.byTypeName[item.TypeName] = append(c.byTypeName[item.TypeName], item)
				isDeclared[item.Path] = true
			}
		}
		for _, referenced := range c.Files.References(projects[i]) {
			if artefact.HasExtension(referenced, ".btproj") && !slices.Contains(projects, referenced) {
				projects = append(projects, referenced)
			}
		}
	}
	return isDeclared
}

func kindOf(file string) Kind { return Kind(strings.ToLower(path.Ext(file))) }

// isGenerated reports whether a file is C# that a build made of an artefact, such as Order.xsd.cs.
func isGenerated(file string) bool {
	inner := kindOf(strings.TrimSuffix(file, path.Ext(file)))
	return kindOf(file) == Class && kindNames[inner] != ""
}

// Items returns the artefacts of a kind that would be deployed: those that a project names, and those outside any
// BizTalk project. A class has no type name here, since its file may hold any number.
func (c *Catalogue) Items(kind Kind) []artefact.Item {
	return slices.DeleteFunc(slices.Concat(c.declared, c.loose), func(item artefact.Item) bool {
		return kindOf(item.Path) != kind || kind != Class && c.isLeftOver(item)
	})
}

// Paths returns the files of Items, without those that are copies of another.
func (c *Catalogue) Paths(kind Kind) []string { return c.Files.Distinct(pathsOf(c.Items(kind))) }

func pathsOf(items []artefact.Item) []string {
	paths := make([]string, len(items))
	for i, item := range items {
		paths[i] = item.Path
	}
	return paths
}

// isLeftOver reports whether a file lies in the folder of a project that does not name it, or below that.
func (c *Catalogue) isLeftOver(item artefact.Item) bool {
	if item.TypeName != "" {
		return false
	}
	for folder := path.Dir(item.Path); !c.projectFolders[folder]; folder = path.Dir(folder) {
		if folder == path.Dir(folder) || path.Base(folder) == ".." {
			return false
		}
	}
	return true
}

// SchemaRings returns the files of the schemas that projects name, and then of the others, such as the copies that a
// published web service keeps. Where both have a type of message, the first counts.
func (c *Catalogue) SchemaRings() [][]string {
	all := c.Items(Schema)
	named := len(slices.DeleteFunc(slices.Clone(all), func(item artefact.Item) bool { return item.TypeName == "" }))
	return [][]string{c.Files.Distinct(pathsOf(all[:named])), c.Files.Distinct(pathsOf(all[named:]))}
}

// Find returns the file of a schema, map or pipeline, by a name such as "Acme.Maps.ToInvoice, Acme.Maps, Version=1.0.0.0".
// A project's word counts first. Failing that, a file that no project names serves if it is called as the type is.
func (c *Catalogue) Find(kind Kind, name string) (string, error) {
	typeName, assembly := artefact.SplitTypeName(name)
	found := c.search(c.byTypeName[typeName], kind, func(item artefact.Item) bool { return strings.EqualFold(item.Assembly, assembly) })
	if len(found) == 0 {
		found = c.search(c.byTypeName[typeName], kind, func(artefact.Item) bool { return true })
	}
	if len(found) == 0 {
		found = c.search(c.loose, kind, func(item artefact.Item) bool { return artefact.IsNamedAs(item.Path, typeName) })
	}
	switch len(found) {
	case 0:
		return "", lazyError{sync.OnceValue(func() error { return c.missing(kind, typeName) })}
	case 1:
		return found[0], nil
	}
	return "", diag.Errorf("file-ambiguous", "the %s %s could be any of %s", kindNames[kind], typeName, strings.Join(found, ", ")).
		Hintf("under source, name only the folders of one version of the application")
}

func (c *Catalogue) search(items []artefact.Item, kind Kind, fits func(artefact.Item) bool) []string {
	var found []string
	for _, item := range items {
		if kindOf(item.Path) == kind && fits(item) {
			found = append(found, item.Path)
		}
	}
	return c.Files.Distinct(found)
}

// lazyError is worded only if it is read. Most failed searches are for one of several meanings of a name, and finding the
// nearest name to each would take longer than all the rest of loading.
type lazyError struct{ word func() error }

func (e lazyError) Error() string { return e.word().Error() }
func (e lazyError) Unwrap() error { return e.word() }

func (c *Catalogue) missing(kind Kind, typeName string) error {
	problem := diag.Errorf("file-not-found", "cannot find the %s with the .NET type name %s", kindNames[kind], typeName).
		Hintf("add the folder of its project to source")
	if strings.HasPrefix(typeName, "Microsoft.BizTalk.") {
		return problem.Hintf("it is in one of BizTalk's own assemblies, and does not run here; a file of your own named %s%s would take its place",
			typeName[strings.LastIndexByte(typeName, '.')+1:], kind)
	}
	var names []string
	for _, item := range c.Items(kind) {
		names = append(names, item.TypeName)
	}
	if nearest := diag.Nearest(typeName, names); nearest != "" {
		problem.Hintf("add the folder of its project to source; the nearest name here is %s", nearest)
	}
	return problem
}
