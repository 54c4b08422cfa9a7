package scan

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/application"
	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/bindings"
	"github.com/debatch/debatch/engine/internal/catalogue"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/inventory"
	"github.com/debatch/debatch/engine/internal/pipeline"
	"github.com/debatch/debatch/engine/internal/xlang/syntax"
	"github.com/debatch/debatch/engine/workspace"
)

// solution is the orchestrations and binding files that belong together. A tree may hold any number of solutions,
// and several versions of one, so each is compiled as an application of its own.
type solution struct {
	*scanner
	// source starts with its own folder. The others are projects of neighbouring solutions that it uses.
	source    []string
	artefacts []*Artefact
	// found is what the scan has to say of it, or nil if it has no interface.
	found *Application
}

// solutionsOf groups the orchestrations and binding files. Outer solutions come first.
func (s *scanner) solutionsOf(artefacts []Artefact) []*solution {
	byFolder := map[string]*solution{}
	for i, a := range artefacts {
		if a.Kind != Orchestration && a.Kind != Bindings {
			continue
		}
		folder := s.solutionFolder(a.Path)
		if byFolder[folder] == nil {
			byFolder[folder] = &solution{scanner: s, source: []string{folder}}
		}
		byFolder[folder].artefacts = append(byFolder[folder].artefacts, &artefacts[i])
	}
	return slices.SortedFunc(maps.Values(byFolder), func(a, b *solution) int { return strings.Compare(a.source[0], b.source[0]) })
}

// solutionFolder returns the nearest folder around a file that has a .sln. Failing that, it is the folder above
// the file's project, or else the nearest that has any project or schema below it.
func (s *scanner) solutionFolder(file string) string {
	folders := foldersAround(file, s.top)
	if i := slices.IndexFunc(folders, func(folder string) bool { return s.holds(folder, ".sln", ".slnx") }); i >= 0 {
		return folders[i]
	}
	if i := slices.IndexFunc(folders, func(folder string) bool { return s.holds(folder, ".btproj") }); i >= 0 {
		return folders[min(i+1, len(folders)-1)]
	}
	isSource := func(name string) bool { return artefact.HasExtension(name, ".btproj", ".xsd") }
	hasSource := func(folder string) bool { return slices.ContainsFunc(s.files.Below(folder), isSource) }
	return folders[max(slices.IndexFunc(folders, hasSource), 0)]
}

// foldersAround returns a file's folder and those above it, up to a top one.
func foldersAround(file, top string) []string {
	folders := []string{path.Dir(file)}
	for last := folders[0]; last != top && last != path.Dir(last); last = path.Dir(last) {
		folders = append(folders, path.Dir(last))
	}
	return folders
}

func (s *scanner) holds(folder string, extensions ...string) bool {
	entries, _ := fs.ReadDir(s.fsys, folder) // The scan has listed it already.
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return artefact.HasExtension(entry.Name(), extensions...) })
}

// compile loads the solution as a workspace with these keys would.
func (s *solution) compile(bindingFiles ...string) (*application.Plan, error) {
	config := workspace.Config{
		Application: &workspace.Application{Source: s.source, Bindings: bindingFiles},
		BizTalk:     s.BizTalk,
		Accept:      s.Accept,
	}
	return application.Compile(config, pipeline.Options{FS: s.fsys, Files: s.files, Schemas: s.schemas})
}

// examine judges the solution's artefacts, and finds its interfaces.
func (s *solution) examine() error {
	plan, err := s.compile()
	if err != nil {
		return err
	}
	chosen, _ := inventory.ChooseBindings(plan, s.readBindings())
	if len(chosen) > 0 {
		if plan, err = s.compile(chosen...); err != nil {
			return err
		}
	}
	if s.borrow(plan) {
		if plan, err = s.compile(chosen...); err != nil {
			return err
		}
	}
	taken := inventory.Take(plan)
	for _, a := range s.artefacts {
		switch {
		case a.Status != "":
			// It is a binding file that does not parse.
		case a.Kind == Orchestration:
			a.judge(s.orchestration(a.Path, plan, taken))
		case slices.Contains(chosen, a.Path):
			a.judge(bindingProblems(a.Path, plan, taken))
		default:
			a.judge(s.otherBindings(a.Path))
		}
	}
	if len(taken.Interfaces) > 0 {
		s.found = &Application{Source: s.source, Bindings: append([]string{}, chosen...), Interfaces: interfacesOf(taken)}
	}
	return nil
}

// borrow adds to the source the projects of the scanned tree that have what a plan lacks. It reports whether there were any.
func (s *solution) borrow(plan *application.Plan) bool {
	before := len(s.source)
	for _, file := range inventory.Borrowed(plan, s.wholeTree) {
		folders := foldersAround(file, s.top)
		i := slices.IndexFunc(folders, func(folder string) bool { return s.holds(folder, ".btproj") })
		// Without a project, a file is known only by its name, which says too little across solutions.
		if i >= 0 && !slices.Contains(s.source, folders[i]) {
			s.source = append(s.source, folders[i])
		}
	}
	return len(s.source) > before
}

// readBindings returns the binding files that parse, and judges the others.
func (s *solution) readBindings() map[string]*bindings.Bindings {
	parsed := map[string]*bindings.Bindings{}
	for _, a := range s.artefacts {
		if a.Kind != Bindings {
			continue
		}
		file, err := s.parseBindings(a.Path)
		if err != nil {
			a.judge(diag.From(err))
			continue
		}
		parsed[a.Path] = file
	}
	return parsed
}

func (s *solution) parseBindings(file string) (*bindings.Bindings, error) {
	data, err := s.files.Read(file)
	if err != nil {
		return nil, err
	}
	return bindings.Parse(file, data)
}

// otherBindings checks a binding file that the solution's interfaces do not use, as if it were the only one.
func (s *solution) otherBindings(file string) diag.List {
	plan, err := s.compile(file)
	if err != nil {
		return diag.From(err)
	}
	return bindingProblems(file, plan, inventory.Take(plan))
}

// bindingProblems returns what the ports of a binding file lack, and its orchestrations that the source does not have.
func bindingProblems(file string, plan *application.Plan, taken *inventory.Inventory) diag.List {
	var found diag.List
	for _, port := range taken.Ports {
		if port.File == file {
			found = append(found, diagnosticsOf(port.Lacks, port.Location)...)
		}
	}
	data, _ := plan.Catalogue.Files.Read(file) // The plan has read and parsed it.
	own, _ := bindings.Parse(file, data)
	for _, name := range plan.Absent() {
		if _, isOwn := own.Orchestrations[name]; isOwn {
			found = append(found, diagnosticsOf(inventory.Missing(name), diag.Location{File: file})...)
		}
	}
	return found
}

// orchestration returns what the orchestrations of an .odx lack. A file that only declares types lacks nothing.
func (s *solution) orchestration(file string, plan *application.Plan, taken *inventory.Inventory) diag.List {
	data, err := s.files.Read(file)
	if err != nil {
		return diag.From(err)
	}
	parsed, err := syntax.Parse(file, data)
	if err != nil {
		return diag.From(err)
	}
	isDeployed := slices.ContainsFunc(plan.Catalogue.Items(catalogue.Orchestration), func(item artefact.Item) bool { return item.Path == file })
	if !isDeployed {
		return diag.List{diag.Errorf("orchestration-not-run", "the project beside this orchestration does not name it, so BizTalk would not build it").
			Hintf("add it to the project, or delete it if it is left over").In(&diag.Source{Name: file})}
	}
	var found diag.List
	for _, module := range parsed.Modules {
		for _, service := range module.Services {
			lacks := taken.Orchestrations[module.Name.Text+"."+service.Name.Text]
			found = append(found, diagnosticsOf(lacks, diag.Location{File: file})...)
		}
	}
	return found
}

// diagnosticsOf words some lacks. Those that have no place of their own get the given one.
func diagnosticsOf(lacks inventory.Lacks, at diag.Location) diag.List {
	var list diag.List
	for _, shared := range lacks.Blockers {
		list = append(list, new(*shared))
	}
	for _, need := range lacks.Needs {
		list = append(list, need.Diagnostic())
	}
	for _, d := range list {
		if d.File == "" {
			d.Location = at
		}
	}
	return list
}
