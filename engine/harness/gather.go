package harness

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/application"
	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/bindings"
	"github.com/debatch/debatch/engine/internal/inventory"
	"github.com/debatch/debatch/engine/internal/pipeline"
	"github.com/debatch/debatch/engine/workspace"
)

// Gather makes one folder of a workspace whose artefacts lie elsewhere in a source tree, so that it can travel.
// The folder has the files that the workspace reads, placed as they are in the tree, and at its top the
// configuration and the tests. It is nil if the workspace reads nothing outside its own folder.
// Hidden files and folders are left out, and binding files lose their credentials.
//
// The path of the configuration must name every folder that its references climb through.
func Gather(fsys fs.FS, configPath string) (map[string][]byte, error) {
	folder := path.Dir(configPath)
	config, err := workspace.Read(fsys, configPath)
	if err != nil {
		return nil, err
	}
	used := append(filesReadBy(fsys, config), configPath)
	var sources []string
	if config.Application != nil {
		for _, source := range config.Application.Source {
			sources = append(sources, workspace.Resolve(configPath, source))
		}
	}
	top := folder
	isOutside := func(name string) bool { return name != top && below(top, name) == "" }
	for top != path.Dir(top) && slices.ContainsFunc(slices.Concat(used, sources), isOutside) {
		top = path.Dir(top)
	}
	if top == folder {
		return nil, nil
	}
	files := map[string][]byte{}
	for _, name := range used {
		// Someone else's workspace must not be able to pack up ../../.ssh for sharing.
		if slices.ContainsFunc(strings.Split(below(top, name), "/"), isHidden) && name != configPath {
			continue
		}
		data, err := fs.ReadFile(fsys, name)
		if err != nil {
			return nil, err
		}
		if bindings.Is(data) {
			data, _ = bindings.Clean(name, data) // One that is not well-formed gives a stub, which a run reports.
		}
		files[below(top, name)] = data
	}
	text := files[below(top, configPath)]
	delete(files, below(top, configPath))
	files[workspace.FileName], err = workspace.Rewrite(text, func(value string) string {
		name, _, _ := strings.Cut(value, "#")
		if resolved := workspace.Resolve(configPath, name); slices.Contains(used, resolved) {
			return below(top, resolved) + value[len(name):]
		}
		if resolved := workspace.Resolve(configPath, value); value != "" && slices.Contains(sources, resolved) {
			return cmp.Or(below(top, resolved), ".")
		}
		return value
	})
	if err != nil {
		return nil, err
	}
	return files, gatherTests(fsys, folder, files)
}

// filesReadBy returns the artefacts and inputs of a workspace.
// One that does not load is worth looking into too, with the files that it got as far as.
func filesReadBy(fsys fs.FS, config workspace.Config) []string {
	options := pipeline.Options{Files: artefact.NewFiles(fsys), FS: fsys}
	var source []string
	if config.Application == nil {
		_, _ = pipeline.Compile(config, options)
	} else if plan, err := application.Compile(config, options); err == nil {
		source = inventory.SourceFiles(plan)
	}
	data := slices.DeleteFunc(append(inventory.DataFiles(&config), config.InputPath()), func(name string) bool { return name == "" || !exists(fsys, name) })
	return slices.Concat(source, options.Files.Used(), data)
}

func gatherTests(fsys fs.FS, folder string, into map[string][]byte) error {
	entries, err := list(fsys, folder)
	if err != nil {
		return err
	}
	for _, tests := range slices.Concat(entries.named(expectedFolder), entries.named(capturedFolder), entries.named(casesFolder)) {
		if err := fs.WalkDir(fsys, tests.path, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && !isClutter(entry.Name()) {
				into[below(folder, name)], err = fs.ReadFile(fsys, name)
			}
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}

// below returns a path from a folder, or "" if it is not inside.
func below(folder, name string) string {
	if folder == "." {
		return name
	}
	if rest, ok := strings.CutPrefix(name, strings.TrimSuffix(folder, "/")+"/"); ok {
		return rest
	}
	return ""
}
