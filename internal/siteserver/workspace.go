package siteserver

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/harness"
	"github.com/debatch/debatch/internal/app/archive"
)

const configName = "debatch.yaml"

// workspace serves a local folder as a zip. It reads the folder afresh each time, so a reload shows edits.
type workspace struct {
	dir    string
	config string // the file that is sent as debatch.yaml
	warn   func(message string)
}

func newWorkspace(name string, warn func(message string)) (*workspace, error) {
	path, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	w := &workspace{dir: path, config: configName, warn: warn}
	if !info.IsDir() {
		if extension := filepath.Ext(path); extension != ".yaml" && extension != ".yml" {
			return nil, fmt.Errorf("%s is not a workspace: name a folder or its %s", name, configName)
		}
		w.dir = filepath.Dir(path)
		w.config = filepath.Base(path)
	}
	// Whatever is wrong with the folder is better said in the terminal, at once. Once is enough for a warning.
	_, err = w.zip()
	w.warn = func(string) {}
	return w, err
}

func (w *workspace) ServeHTTP(response http.ResponseWriter, _ *http.Request) {
	data, err := w.zip()
	if err != nil {
		http.Error(response, err.Error(), http.StatusInternalServerError)
		return
	}
	header := response.Header()
	header.Set("Content-Type", "application/zip")
	header.Set("Cache-Control", "no-store")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	_, _ = response.Write(data) // The browser has gone away.
}

func (w *workspace) zip() (data []byte, err error) {
	root, err := os.OpenRoot(w.dir)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, root.Close()) }()
	folder := confined{filepath.ToSlash(w.dir), root}
	// A configuration that cannot be read is sent as it is, for the playground to explain.
	if files, err := harness.Gather(folder, folder.dir+"/"+w.config); err == nil && files != nil {
		w.warn("the workspace names files outside its folder, so those are served too")
		return archive.Zip(files)
	}
	names, err := w.list(root)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, name := range names {
		sent := name
		if name == w.config {
			sent = configName
		}
		files[sent], err = root.ReadFile(name)
		if err != nil {
			return nil, err
		}
	}
	return archive.Zip(files)
}

// confined is the disk, except that no link in one folder leads out of it. A path that an artefact spells out may.
type confined struct {
	dir  string
	root *os.Root
}

func (c confined) Open(name string) (fs.File, error) {
	if inside, ok := strings.CutPrefix(name, c.dir+"/"); ok {
		return c.root.FS().Open(inside)
	}
	return engine.Disk.Open(name)
}

// list returns the ordinary files of the folder. The root refuses to follow a link that leaves it.
func (w *workspace) list(root *os.Root) (names []string, err error) {
	var size int64
	err = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && (isHidden(entry) || slices.Contains([]string{"bin", "obj", "node_modules"}, entry.Name())):
			return fs.SkipDir
		case entry.IsDir() || isHidden(entry) || name == configName && w.config != configName:
			return nil
		}
		switch info, err := root.Stat(name); {
		case err != nil:
			w.warn(fmt.Sprintf("%q is left out: it is a link that leads out of the folder, or nowhere", name))
		case !info.Mode().IsRegular():
			w.warn(fmt.Sprintf("%q is left out: it is not an ordinary file", name))
		default:
			names, size = append(names, name), size+info.Size()
		}
		if size > archive.MaxSize || len(names) > archive.MaxFiles {
			return fmt.Errorf("%s is too large for the playground, whose limit is %d files and %d MB",
				w.dir, archive.MaxFiles, archive.MaxSize>>20)
		}
		return nil
	})
	return names, err
}

func isHidden(entry fs.DirEntry) bool { return strings.HasPrefix(entry.Name(), ".") }
