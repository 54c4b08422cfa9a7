package work

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/debatch/debatch/engine/author"
)

// The files of a new workspace, which wait for what is pasted.
const (
	BlankInput  = "input.txt"
	BlankSchema = "schema.xsd"
	BlankMap    = "map.xsl"
)

// The schemas of a draft. Only a message for each row needs the last two.
const (
	DraftBody    = "draft.xsd"
	DraftHeader  = "draft-header.xsd"
	DraftTrailer = "draft-trailer.xsd"
)

// IsDraft reports whether a name is that of one of a draft's schemas.
func IsDraft(name string) bool {
	return name == DraftBody || name == DraftHeader || name == DraftTrailer
}

// FS presents files as a file system.
func FS(files map[string][]byte) fs.FS {
	fsys := make(fstest.MapFS, len(files))
	for name, data := range files {
		fsys[name] = &fstest.MapFile{Data: data}
	}
	return lendingFS{fsys}
}

type lendingFS struct{ fstest.MapFS }

// Lend lets the engine read a schema or a map with no copy. It then also sees at a glance that one is as it was.
func (l lendingFS) Lend(name string) (data []byte, isLent bool) {
	file, kind := l.MapFS[name], author.KindOf(name)
	if file == nil || kind != author.SchemaFile && kind != author.MapFile {
		return nil, false
	}
	return file.Data, true
}

// View lets an application read an input with no copy.
func (l lendingFS) View(name string) []byte { return l.MapFS[name].Data }

// Named returns the sorted names of the files of one kind.
func Named(files map[string][]byte, kind author.FileKind) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return author.KindOf(name) != kind })
}

// Named returns the sorted names of the workspace's files of one kind.
func (w *Work) Named(kind author.FileKind) []string { return Named(w.Files, kind) }

// Names returns the sorted names of all the files.
func (w *Work) Names() []string { return slices.Sorted(maps.Keys(w.Files)) }

// Has reports whether there is a file of some name, even an empty one.
func (w *Work) Has(name string) bool {
	_, exists := w.Files[name]
	return exists
}

// FreeName numbers a name until no file with any bytes has it.
func (w *Work) FreeName(wanted string) string {
	return Numbered(wanted, func(name string) bool { return len(w.Files[name]) > 0 })
}

// Numbered numbers a name until it is not taken.
func Numbered(wanted string, isTaken func(name string) bool) string {
	extension := path.Ext(wanted)
	name := wanted
	for n := 2; isTaken(name); n++ {
		name = fmt.Sprint(strings.TrimSuffix(wanted, extension), n, extension)
	}
	return name
}

// HasOwnSchema reports whether the user has brought a schema.
func (w *Work) HasOwnSchema() bool {
	return slices.ContainsFunc(w.Named(author.SchemaFile), func(name string) bool { return !IsDraft(name) && len(w.Files[name]) > 0 })
}

// IsTest reports whether the workspace has expectations.
func (w *Work) IsTest() bool {
	for name := range w.Files {
		if author.IsExpectation(name) {
			return true
		}
	}
	return false
}
