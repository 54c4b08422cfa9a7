package main

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/internal/app/archive"
)

// sourceArchive is how a reader of the site gets the command: see docs/install.md.
const sourceArchive = "debatch-source.zip"

// packSource zips what `go build` and `make build` need. It picks files by their part in the build, and never takes a
// folder whole, so that nothing else which lies in a working copy is published.
func packSource() ([]byte, error) {
	names, err := goSources()
	if err != nil {
		return nil, err
	}
	names = append(names, "go.mod", "go.sum", "LICENSE", "README.md", "Makefile",
		"web/.npmrc", "web/package.json", "web/package-lock.json", "web/tsconfig.json")
	for folder, extensions := range map[string][]string{"docs": {".md", ".png"}, "web/src": {".ts", ".css", ".svg", ".json"}} {
		err := fs.WalkDir(os.DirFS("."), folder, func(name string, _ fs.DirEntry, err error) error {
			if slices.Contains(extensions, path.Ext(name)) {
				names = append(names, name)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	files := map[string][]byte{}
	for _, name := range names {
		files["debatch/"+name], err = os.ReadFile(name)
		if err != nil {
			return nil, err
		}
	}
	return archive.Zip(files)
}

// goSources lists the Go files of every platform, and the files that they embed. Tests are left out.
func goSources() ([]string, error) {
	const eachFile = `{{$folder := slice .ImportPath (len .Module.Path)}}
		{{range .GoFiles}}.{{$folder}}/{{.}}
		{{end}}{{range .IgnoredGoFiles}}.{{$folder}}/{{.}}
		{{end}}{{range .EmbedFiles}}.{{$folder}}/{{.}}
		{{end}}`
	// The pattern passes over a package that is only for the browser, so that is named.
	listed, err := runGo(nil, "list", "-e", "-f", eachFile, "./...", "./internal/app/wasm")
	var names []string
	for line := range strings.Lines(listed) {
		if name := strings.TrimSpace(line); name != "" && !strings.HasSuffix(name, "_test.go") {
			names = append(names, path.Clean(name))
		}
	}
	return names, err
}
