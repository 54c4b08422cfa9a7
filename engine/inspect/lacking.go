package inspect

import (
	"errors"
	"io/fs"
	"net/url"
	"path"
	"slices"

	"github.com/debatch/debatch/engine/internal/pipeline"
	"github.com/debatch/debatch/engine/workspace"
)

// Lacking returns the files that a workspace needs next, for a caller that can fetch a file by its name but cannot
// list a folder. The caller adds those that exist to fsys and the others to absent, and asks again until none is
// returned. No name leads outside fsys.
//
// The names are whatever loading the workspace tried to open, so every kind of reference is followed as a run follows it.
// An application's source is a folder, so of an application it finds only the bindings, inputs and replies.
func Lacking(fsys fs.FS, absent []string) []string {
	watched := &watchedFS{FS: fsys}
	if text, err := fs.ReadFile(watched, ConfigName); err == nil {
		// A configuration with a wrong key or value still gives all its others.
		config, _ := workspace.Parse(ConfigName, text)
		_, _ = fs.Stat(watched, config.InputPath())
		for _, name := range filesOfApplication(config) {
			_, _ = fs.Stat(watched, workspace.Resolve(ConfigName, name))
		}
		w := Open(watched)
		for _, part := range append(artefactsAlone(config), config) {
			// What is wrong with the workspace is for its run to report.
			_, _ = pipeline.Compile(part, pipeline.Options{Files: w.files, Schemas: w.schemas})
		}
	}

	// A reference is tried in several places and spellings. Each is worth fetching only once those before it are absent.
	var lacking []string
	sought := map[string]bool{}
	for _, name := range watched.missed {
		file := unescaped(path.Base(name))
		if !sought[file] && !slices.Contains(absent, name) {
			sought[file] = true
			lacking = append(lacking, name)
		}
	}
	return lacking
}

func filesOfApplication(config Config) []string {
	if config.Application == nil {
		return nil
	}
	names := slices.Clone(config.Application.Bindings)
	for _, input := range config.Inputs {
		names = append(names, input.File)
	}
	for _, replies := range config.Replies {
		names = append(names, replies...)
	}
	slices.Sort(names)
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// artefactsAlone returns a configuration for each artefact that one names. A stage stops loading at its first error,
// and an example may be broken on purpose, for its reader to mend.
func artefactsAlone(config Config) []Config {
	receive := config.Receive
	schemas := slices.Concat(receive.Schema, receive.Envelope, []string{receive.Header, receive.Trailer})
	maps := slices.Clone(receive.Maps)
	parts := []Config{{Receive: workspace.Receive{Pipeline: receive.Pipeline}}}
	for _, step := range config.Steps {
		schemas = append(schemas, step.Schema...)
		maps = append(maps, step.Map)
		if group := step.Group; group != nil {
			schemas = append(schemas, group.Envelope...)
			maps = append(maps, group.First, group.Next)
		}
	}
	for _, port := range config.Send {
		schemas = slices.Concat(schemas, port.Schema, port.Envelope, []string{port.Header, port.Trailer})
		maps = append(maps, port.Maps...)
		parts = append(parts, Config{Send: []workspace.Port{{Pipeline: port.Pipeline}}})
	}
	isUnset := func(name string) bool { return name == "" }
	for _, name := range slices.DeleteFunc(schemas, isUnset) {
		parts = append(parts, Config{Receive: workspace.Receive{Schema: []string{name}}})
	}
	for _, name := range slices.DeleteFunc(maps, isUnset) {
		parts = append(parts, Config{Steps: []workspace.Step{{Map: name}}})
	}
	return parts
}

func unescaped(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		return plain
	}
	return name
}

// watchedFS notes the files that were sought in vain, in order.
type watchedFS struct {
	fs.FS
	missed []string
}

func (w *watchedFS) Open(name string) (fs.File, error) {
	file, err := w.FS.Open(name)
	if errors.Is(err, fs.ErrNotExist) && fs.ValidPath(name) {
		w.missed = append(w.missed, name)
	}
	return file, err
}

// ReadDir keeps a folder that is not there from counting as a missed file.
func (w *watchedFS) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(w.FS, name) }
