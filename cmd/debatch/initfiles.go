package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/internal/app/archive"
)

// looseFiles presents the files, folders and zips of a command line as one folder.
//
// A file lies at the top. So do the contents of a folder or zip, unless there are several: each then keeps its name,
// so that references between neighbouring projects hold. Files on disk stay there, as an input may be huge.
type looseFiles struct {
	// listed has every name, and the bytes of what came out of a zip.
	listed fstest.MapFS
	// onDisk has the path of each other file.
	onDisk map[string]string
}

func (l *looseFiles) Open(name string) (fs.File, error) {
	if diskPath, isOnDisk := l.onDisk[name]; isOnDisk {
		return os.Open(diskPath)
	}
	return l.listed.Open(name)
}

func isZip(source string) bool { return strings.EqualFold(filepath.Ext(source), ".zip") }

func gatherLooseFiles(sources []string) (*looseFiles, error) {
	l := &looseFiles{listed: fstest.MapFS{}, onDisk: map[string]string{}}
	isFolder := map[string]bool{}
	trees := 0
	for _, source := range sources {
		info, err := os.Stat(source)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, usage("cannot find "+source, "")
		} else if err != nil {
			return nil, err
		}
		isFolder[source] = info.IsDir()
		if info.IsDir() || isZip(source) {
			trees++
		}
	}
	for _, source := range sources {
		absolute, err := filepath.Abs(source)
		if err != nil {
			return nil, err
		}
		name := filepath.Base(absolute)
		under := "."
		if trees > 1 {
			under = name
		}
		switch {
		case isFolder[source]:
			err = l.addFolder(absolute, under)
		case isZip(source):
			err = l.addZip(source, strings.TrimSuffix(under, filepath.Ext(name)))
		default:
			err = l.addFile(absolute, name)
		}
		if err != nil {
			return nil, err
		}
	}
	return l, nil
}

func (l *looseFiles) add(name string, file *fstest.MapFile) error {
	if l.listed[name] != nil {
		return usage("two of the files would both be "+name, "leave one out, or name the folder that holds both")
	}
	l.listed[name] = file
	return nil
}

func (l *looseFiles) addFile(diskPath, name string) error {
	if l.onDisk[name] == diskPath {
		return nil
	}
	if err := l.add(name, &fstest.MapFile{}); err != nil {
		return err
	}
	// A pipe, or a link that leads nowhere, stays in the list as an empty file.
	if info, err := os.Stat(diskPath); err == nil && info.Mode().IsRegular() {
		l.onDisk[name] = diskPath
	}
	return nil
}

func (l *looseFiles) addFolder(folder, under string) error {
	return fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("in %s: %w", folder, err)
		case !entry.IsDir():
			return l.addFile(filepath.Join(folder, name), path.Join(under, name))
		case name != "." && strings.HasPrefix(entry.Name(), "."):
			l.listed[path.Join(under, name)] = &fstest.MapFile{Mode: fs.ModeDir}
			return fs.SkipDir
		}
		return nil
	})
}

func (l *looseFiles) addZip(zipPath, under string) error {
	data, err := os.ReadFile(zipPath)
	if err != nil {
		return err
	}
	files, err := archive.Unzip(data, func(name string) bool { return author.KindOf(name) != author.Clutter })
	if err != nil {
		return usage(zipPath+": "+err.Error(), "unpack it, and name its folder")
	}
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		if err := l.add(path.Join(under, strings.TrimPrefix(name, wrapperOf(names))), &fstest.MapFile{Data: files[name]}); err != nil {
			return err
		}
	}
	return nil
}

// wrapperOf returns the one folder that holds all of some sorted paths, with its slash, or "".
func wrapperOf(names []string) string {
	folder, _, _ := strings.Cut(names[0], "/")
	folder += "/"
	if strings.HasPrefix(names[0], folder) && strings.HasPrefix(names[len(names)-1], folder) {
		return folder
	}
	return ""
}
