package harness

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/pipeline"
	"github.com/debatch/debatch/engine/workspace"
)

// Gather makes one folder of a workspace whose artefacts lie elsewhere in a source tree, so that it can travel.
// The folder has the files that the workspace reads, placed as they are in the tree, and at its top the
// configuration and the tests. It is nil if the workspace reads nothing outside its own folder.
// Hidden files and folders are left out.
//
// The path of the configuration must name every folder that its references climb through.
func Gather(fsys fs.FS, configPath string) (map[string][]byte, error) {
	folder, reader := path.Dir(configPath), artefact.NewFiles(fsys)
	config, err := workspace.Read(fsys, configPath)
	if err != nil {
		return nil, err
	}
	// A workspace that does not load is worth looking into too, with the files that it got as far as.
	_, _ = pipeline.Compile(config, pipeline.Options{Files: reader, FS: fsys})
	used := append(reader.Used(), configPath)
	if config.Input != "" && exists(fsys, config.InputPath()) {
		used = append(used, config.InputPath())
	}
	top := folder
	for top != path.Dir(top) && slices.ContainsFunc(used, func(name string) bool { return below(top, name) == "" }) {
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
		if files[below(top, name)], err = fs.ReadFile(fsys, name); err != nil {
			return nil, err
		}
	}
	text := files[below(top, configPath)]
	delete(files, below(top, configPath))
	files[workspace.FileName], err = workspace.Rewrite(text, func(value string) string {
		name, _, _ := strings.Cut(value, "#")
		if resolved := workspace.Resolve(configPath, name); slices.Contains(used, resolved) {
			return below(top, resolved) + value[len(name):]
		}
		return value
	})
	if err != nil {
		return nil, err
	}
	return files, gatherTests(fsys, folder, files)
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
