package roles

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/application"
	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/bindings"
	"github.com/debatch/debatch/engine/internal/inventory"
	"github.com/debatch/debatch/engine/internal/pipeline"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/workspace"
)

// solution is a heap of files that has turned out to be an application. Its workspace is worked out in three steps:
//
//  1. All the files are its source. Of its binding files, inventory.ChooseBindings takes those that fit the source.
//  2. The data files are tried at the receive locations, and then as the replies of two-way send ports: see pairing.go.
//  3. Whatever the inventory still finds lacking is written as comments, for the user to fill.
type solution struct {
	*survey
	plan      *application.Plan
	inventory *inventory.Inventory
	// source lists the files of the application, in order.
	source []string
	// entrances are the interfaces that start at a receive location and lead somewhere.
	entrances []*inventory.Interface
	// reasons says, of the binding files and data files that were looked at, why they are left out.
	reasons map[string]string
	// cleaned has the text of each chosen binding file, without its credentials.
	cleaned map[string][]byte
}

// findApplication returns nil unless the files have a way in that leads to an orchestration or a send port.
func (s *survey) findApplication() *solution {
	a := &solution{survey: s, reasons: map[string]string{}, cleaned: map[string][]byte{}}
	candidates := a.readBindingFiles()
	hasOrchestration := slices.ContainsFunc(s.names, func(name string) bool { return artefact.HasExtension(name, ".odx") })
	if len(candidates) == 0 && !hasOrchestration {
		return nil
	}
	// The application reads through files of its own, which then know what it has used.
	files := artefact.NewFiles(s.fsys)
	options := pipeline.Options{FS: s.fsys, Files: files, Schemas: schema.NewLoader(files)}
	config := workspace.Config{Path: workspace.FileName, Application: &workspace.Application{Source: []string{"."}}}
	source, err := application.Compile(config, options)
	if err != nil {
		return nil
	}
	chosen, reasons := inventory.ChooseBindings(source, candidates)
	for name, reason := range reasons {
		a.reasons[name] = reason
		delete(a.cleaned, name)
	}
	config.Application = &workspace.Application{Source: []string{"."}, Bindings: chosen}
	if a.plan, err = application.Compile(config, options); err != nil {
		return nil
	}
	a.inventory = inventory.Take(a.plan)
	for _, found := range a.inventory.Interfaces {
		if found.Start.Kind == inventory.Location && found.IsTaken() {
			a.entrances = append(a.entrances, found)
		}
	}
	if len(a.entrances) == 0 {
		return nil
	}
	return a
}

func (a *solution) readBindingFiles() map[string]*bindings.Bindings {
	found := map[string]*bindings.Bindings{}
	for _, name := range a.filled(Data) {
		if !bindings.Is(a.start(name, bindings.LongestProlog)) {
			continue
		}
		data, _ := fs.ReadFile(a.fsys, name) // What cannot be read does not parse.
		parsed, err := bindings.Parse(name, data)
		if err != nil {
			a.reasons[name] = "it does not load: " + headline(firstError(err))
			continue
		}
		found[name] = parsed
		a.cleaned[name], _ = bindings.Clean(name, data) // It parses.
	}
	return found
}

func (a *solution) derive(input string) (derived Derived, err error) {
	a.source = inventory.SourceFiles(a.plan)
	p := newPairing(a, input)
	p.pairInputs()
	config := a.plan.Config()
	config.Inputs = p.inputs
	if len(p.inputs) > 0 {
		derived.Problem = p.pairReplies()
	} else {
		derived.LacksInput = true
		derived.SampleFrom = a.awaitInput(input)
	}
	derived.Config = *config
	derived.Needs = slices.DeleteFunc(a.inventory.Needs(), func(need inventory.Need) bool {
		return need.Kind == inventory.NeedsReply && len(config.Replies[need.Name]) > 0
	})
	derived.Used = a.used()
	derived.Replaced = a.withoutSecrets(derived.Used)
	maps.Copy(derived.Replaced, a.cleaned)
	derived.LeftOut = a.leftOut(derived.Used, func(name string) string { return a.reason(name, p) })
	derived.Text, err = applicationFile(config, a.idleEntrances(), derived.Needs)
	return derived, err
}

// awaitInput gives the application an input that is still to be filled, at an entrance with a known schema if any has one.
// It returns that schema.
func (a *solution) awaitInput(name string) (schemas workspace.Receive) {
	entrance, extension := a.entrances[0], ".xml"
	for _, candidate := range a.entrances {
		if root := a.rootFor(candidate); root != nil {
			entrance = candidate
			schemas.Schema = []string{root.Schema.Path + "#" + root.Name.Local}
			if root.Schema.FlatFile {
				extension = ".txt"
			}
			break
		}
	}
	if name == "" {
		name = "input" + extension
		for a.sizes[name] > 0 {
			name = "new-" + name
		}
	}
	a.plan.Config().Inputs = []workspace.Arrival{{Port: entrance.Start.Name, File: name}}
	return schemas
}

// rootFor returns the root of the messages that an entrance is for, if one schema says all that arrives there.
func (a *solution) rootFor(entrance *inventory.Interface) *schema.Element {
	for _, loaded := range a.schemas {
		for _, root := range loaded.Roots {
			if slices.Contains(entrance.Types, root.Name.MessageType()) && loaded.FlatFile == entrance.ReadsFlatFiles {
				return root
			}
		}
	}
	return nil
}

// idleEntrances returns the receive locations that no input arrives at.
func (a *solution) idleEntrances() []string {
	var names []string
	for _, entrance := range a.entrances {
		isFed := func(input workspace.Arrival) bool { return input.Port == entrance.Start.Name }
		if !slices.ContainsFunc(a.plan.Config().Inputs, isFed) {
			names = append(names, entrance.Start.Name)
		}
	}
	return names
}

// used returns the source, and the data that the configuration names.
func (a *solution) used() []string {
	data := inventory.DataFiles(a.plan.Config())
	return slices.DeleteFunc(slices.Clone(a.names), func(name string) bool { return !a.isSource(name) && !slices.Contains(data, name) })
}

func (a *solution) isSource(name string) bool {
	_, isFound := slices.BinarySearch(a.source, name)
	return isFound
}

func (a *solution) reason(name string, p *pairing) string {
	switch kind := KindOf(name); {
	case a.reasons[name] != "":
		return a.reasons[name]
	case kind == Clutter:
		return "it is no data, and no part of the source"
	case kind == Config:
		return "it configures another workspace"
	case a.sizes[name] == 0:
		return "it is empty"
	case kind == Data:
		return p.reason(name)
	case artefact.HasExtension(strings.TrimSuffix(name, path.Ext(name)), ".xsd", ".btm", ".btp", ".odx"):
		return "a build made it"
	}
	return "no project or artefact refers to it"
}
