package opening

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/archive"
	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/work"
)

// dropped is some files, with the name of the folder or zip that they came in.
type dropped struct {
	files map[string][]byte
	title string
	// outside names the files that were left out because they lie outside the workspace's folder.
	outside []string
}

// unpack opens zips, and drops clutter and the folders around the workspace, which give it a title.
func unpack(brought map[string][]byte) (dropped, error) {
	d := dropped{files: map[string][]byte{}}
	size := 0
	// Loose files come first, so that it is a zip that makes way if two files have one name.
	names := slices.Sorted(maps.Keys(brought))
	isZip := func(name string) bool { return archive.IsZip(brought[name]) }
	zips := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isZip(name) })
	for _, name := range append(slices.DeleteFunc(names, isZip), zips...) {
		found, err := contentsOf(name, brought[name], len(brought) == 1)
		if err != nil {
			return dropped{}, err
		}
		folder := ""
		if isZip(name) && len(found) > 0 {
			d.title = strings.TrimSuffix(name, path.Ext(name))
			if d.clashesWith(found) {
				folder = d.title
			}
		}
		for inside, data := range found {
			d.files[path.Join(folder, inside)] = data
			size += len(data)
		}
		if size > archive.MaxSize {
			return dropped{}, archive.ErrTooLarge
		}
	}
	if len(d.files) == 0 {
		return dropped{}, errors.New("there is no data, schema, map or pipeline among those files")
	}
	return d.within(rootOf(d.files)), nil
}

// contentsOf returns what one file brings to a workspace: itself, what it holds if it is a zip, or nothing.
func contentsOf(name string, data []byte, isAlone bool) (map[string][]byte, error) {
	wanted := func(name string) bool { return author.KindOf(name) != author.Clutter && !isBuildOutput(name) }
	switch isWorkbook := strings.EqualFold(path.Ext(name), ".xlsx"); {
	case isWorkbook && isAlone:
		return nil, fmt.Errorf("%s is an Excel workbook, not a flat file; save it as CSV first", name)
	case archive.IsZip(data) && !isWorkbook && !strings.Contains(name, "/"):
		return archive.Unzip(data, wanted)
	case !archive.IsZip(data) && (wanted(name) || isAlone && !strings.HasPrefix(name, ".")):
		clean, err := archive.CleanName(name)
		return map[string][]byte{clean: data}, err
	}
	return nil, nil
}

func (d dropped) clashesWith(others map[string][]byte) bool {
	for name, data := range others {
		if own, exists := d.files[name]; exists && !bytes.Equal(own, data) {
			return true
		}
	}
	return false
}

// within keeps the files in one folder, which is given with its slash.
func (d dropped) within(root string) dropped {
	if root == "" {
		return d
	}
	kept := dropped{files: map[string][]byte{}, title: path.Base(root)}
	for _, name := range d.names() {
		if inside, isInside := strings.CutPrefix(name, root); isInside {
			kept.files[inside] = d.files[name]
		} else {
			kept.outside = append(kept.outside, name)
		}
	}
	return kept
}

// omission returns an error that says what was left out, if anything was.
func (d dropped) omission() error {
	if len(d.outside) == 0 {
		return nil
	}
	return fmt.Errorf("only the folder %s was opened, as its %s makes it a workspace; that leaves out %s, starting with %s",
		d.title, inspect.ConfigName, ui.Plural(len(d.outside), "file"), d.outside[0])
}

func isBuildOutput(name string) bool {
	folders := strings.Split(strings.ToLower(path.Dir(name)), "/")[1:]
	return slices.Contains(folders, "bin") || slices.Contains(folders, "obj") || strings.HasPrefix(name, "obj/") || strings.HasPrefix(name, "bin/")
}

// rootOf returns the folder of the outermost configuration, or else the one that holds every file, with its slash.
func rootOf(files map[string][]byte) string {
	folderOf := func(name string) string { return name[:strings.LastIndexByte(name, '/')+1] }
	if configs := work.Named(files, author.ConfigFile); len(configs) > 0 {
		return folderOf(slices.MinFunc(configs, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") }))
	}
	names := slices.Sorted(maps.Keys(files))
	return folderOf(names[0][:inspect.Agreement(names[0], names[len(names)-1])])
}
