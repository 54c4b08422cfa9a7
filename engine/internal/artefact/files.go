// Package artefact reads the files of a BizTalk source tree and resolves the references between them:
// Windows paths in any letter case, and the .NET type names that project files give to schemas.
//
// Paths are slash-separated names for an fs.FS. Whether they may be absolute or climb out of the
// root is for that file system to say. No URL is ever opened.
package artefact

import (
	"errors"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Files reads artefacts, each once. It is safe for concurrent use.
type Files struct {
	fsys     fs.FS
	contents Cache[[]byte]
	listings Cache[[]fs.DirEntry]
	projects Cache[*project]
	parsed   Cache[xmldoc.Node]
	trees    Cache[*sourceTree]

	mutex sync.Mutex
	used  map[string]bool
}

// Lender is a file system that holds some files in memory and never changes their bytes, so that they need no copy.
type Lender interface {
	Lend(name string) (data []byte, isLent bool)
}

// NewFiles returns a reader of the artefacts in fsys.
func NewFiles(fsys fs.FS) *Files { return &Files{fsys: fsys, used: map[string]bool{}} }

// Read returns a file's bytes, which the caller must not change.
func (f *Files) Read(name string) ([]byte, error) {
	name = path.Clean(name)
	data, err := f.peek(name)
	if err != nil {
		return nil, f.unreadable(name, err)
	}
	if !strings.HasPrefix(name, builtInFolder) {
		f.markUsed(name)
	}
	return data, nil
}

// peek reads a file without counting it as used.
func (f *Files) peek(name string) ([]byte, error) {
	if own, ok := strings.CutPrefix(name, builtInFolder); ok && builtInSchema(own) != "" {
		return []byte(builtInSchema(own)), nil
	}
	return f.contents.Get(name, func() ([]byte, error) {
		if lender, isLender := f.fsys.(Lender); isLender {
			if data, isLent := lender.Lend(name); isLent {
				return data, nil
			}
		}
		return fs.ReadFile(f.fsys, name)
	})
}

func (f *Files) markUsed(name string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.used[name] = true
}

// Used returns the sorted names of the files that were read, and of the project files that resolved a name.
func (f *Files) Used() []string {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return slices.Sorted(maps.Keys(f.used))
}

func (f *Files) unreadable(name string, err error) *diag.Diagnostic {
	if (path.IsAbs(name) || strings.HasPrefix(name, "../")) && f.isConfined() {
		return diag.Errorf("file-not-found", "%s is outside the workspace", name).Hintf("copy the file into the workspace")
	}
	if errors.Is(err, fs.ErrNotExist) {
		return f.missing(name, name)
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return diag.Errorf("io", "cannot read %s: %v", name, err)
}

// isConfined reports whether the file system refuses paths that leave it.
func (f *Files) isConfined() bool {
	_, err := fs.Stat(f.fsys, "..")
	return err != nil
}

// missing reports a reference that leads nowhere, and suggests a neighbour of the place it points to.
func (f *Files) missing(reference, expected string) *diag.Diagnostic {
	d := diag.Errorf("file-not-found", "cannot find %s", reference)
	var names []string
	for _, entry := range f.list(path.Dir(expected)) {
		if !entry.IsDir() && strings.EqualFold(path.Ext(entry.Name()), path.Ext(expected)) || stem(entry.Name()) == stem(expected) {
			names = append(names, entry.Name())
		}
	}
	if nearest := diag.Nearest(path.Base(expected), names); nearest != "" {
		d.Hintf("did you mean %s?", path.Join(path.Dir(expected), nearest))
	}
	return d
}

func (f *Files) list(dir string) []fs.DirEntry {
	// A folder that cannot be read holds nothing that we could use.
	entries, _ := f.listings.Get(dir, func() ([]fs.DirEntry, error) { return fs.ReadDir(f.fsys, dir) })
	return entries
}

// Locate resolves a reference written in the file from. It may have backslashes, the wrong letter case
// or %20. If it leads nowhere, a file of that name beside from serves: people drop files into one folder.
// The error has no position, so that the caller can give it the reference's.
func (f *Files) Locate(from, reference string) (string, error) {
	dir, written := path.Dir(from), slashed(reference)
	spellings := []string{written}
	if unescaped, err := url.PathUnescape(written); err == nil && unescaped != written {
		spellings = append(spellings, unescaped)
	}
	if !isElsewhere(written) {
		for _, spelling := range spellings {
			if found, ok := f.follow(dir, spelling); ok {
				return found, nil
			}
		}
	}
	for _, spelling := range spellings {
		if found, ok := f.follow(dir, path.Base(spelling)); ok && found != path.Clean(from) {
			return found, nil
		}
	}
	d := f.missing(reference, path.Join(dir, written))
	switch {
	case isElsewhere(written):
		d.Hintf("URLs and absolute paths in artefacts are never opened; put a copy named %s beside %s", path.Base(written), path.Base(from))
	case d.Hint == "":
		d.Hintf("put %s at that path, or beside %s", path.Base(written), path.Base(from))
	}
	return "", d
}

// isElsewhere reports whether a reference is a URL, or a path on its author's machine.
func isElsewhere(reference string) bool {
	return strings.Contains(reference, ":") || path.IsAbs(reference)
}

func slashed(reference string) string {
	return strings.ReplaceAll(strings.TrimSpace(reference), `\`, "/")
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// follow finds the file at a relative path, ignoring letter case as Windows does.
func (f *Files) follow(dir, relative string) (string, bool) {
	if exact := path.Join(dir, relative); f.IsFile(exact) {
		return exact, true
	}
	for step := range strings.SplitSeq(path.Clean(relative), "/") {
		entries := f.list(dir)
		if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == step }) {
			if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), step) }); i >= 0 {
				step = entries[i].Name()
			}
		}
		dir = path.Join(dir, step)
	}
	return dir, f.IsFile(dir)
}

// IsFile reports whether a regular file has exactly this name.
func (f *Files) IsFile(name string) bool {
	info, err := fs.Stat(f.fsys, name)
	return err == nil && info.Mode().IsRegular()
}
