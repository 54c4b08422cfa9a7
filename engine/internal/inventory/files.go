package inventory

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/application"
	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/btm"
	"github.com/debatch/debatch/engine/internal/catalogue"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
	"github.com/debatch/debatch/engine/workspace"
)

// SourceFiles returns, in order, all that a copy of an application must have: its binding files, its projects, and every
// artefact with the files that it refers to. A run loads only what its messages need, but the next may need any.
// The plan must have been compiled with Files that have read nothing else.
func SourceFiles(plan *application.Plan) []string {
	source, loader := plan.Catalogue, plan.NewLoader()
	var names []string
	for _, kind := range []catalogue.Kind{catalogue.Schema, catalogue.Map, catalogue.Pipeline, catalogue.Orchestration, catalogue.Class} {
		for _, item := range source.Items(kind) {
			names = append(names, item.Path)
			// One that fails to load has still read its files.
			switch kind {
			case catalogue.Schema:
				_, _ = source.Schemas.Load(item.Path)
			case catalogue.Map:
				_, _ = btm.Load(item.Path, load.MapOptions(loader.Config, loader.Options))
			}
		}
	}
	for _, folder := range plan.Config().Application.Source {
		for _, name := range source.Files.Below(workspace.Resolve(plan.Config().Path, folder)) {
			if artefact.HasExtension(name, ".btproj", ".csproj", ".sln") {
				names = append(names, name)
			}
		}
	}
	names = append(names, source.Files.Used()...)
	slices.Sort(names)
	return slices.Compact(names)
}

// DataFiles returns the inputs and replies that a configuration names.
func DataFiles(config *workspace.Config) []string {
	var names []string
	for _, input := range config.Inputs {
		if input.File != "" {
			names = append(names, workspace.Resolve(config.Path, input.File))
		}
	}
	for _, files := range config.Replies {
		for _, file := range files {
			names = append(names, workspace.Resolve(config.Path, file))
		}
	}
	return names
}
