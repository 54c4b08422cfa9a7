package opening

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/app/archive"
	"github.com/debatch/debatch/app/work"
	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
)

// unpack opens zips, and drops clutter and the folders around the workspace, which give it a title.
func unpack(brought map[string][]byte) (files map[string][]byte, title string, err error) {
	wanted := func(name string) bool { return author.KindOf(name) != author.Clutter && !isBuildOutput(name) }
	isAlone := len(brought) == 1
	files = map[string][]byte{}
	size := 0
	for _, name := range slices.Sorted(maps.Keys(brought)) {
		data, found := brought[name], map[string][]byte{}
		switch {
		case strings.EqualFold(path.Ext(name), ".xlsx") && isAlone:
			return nil, "", fmt.Errorf("%s is an Excel workbook, not a flat file; save it as CSV first", name)
		case archive.IsZip(data) && !strings.Contains(name, "/"):
			title = strings.TrimSuffix(name, path.Ext(name))
			found, err = archive.Unzip(data, wanted)
		case !archive.IsZip(data) && (wanted(name) || isAlone && !strings.HasPrefix(name, ".")):
			name, err = archive.CleanName(name)
			found[name] = data
		}
		if err != nil {
			return nil, "", err
		}
		for name, data := range found {
			files[name] = data
			size += len(data)
		}
		if size > archive.MaxSize {
			return nil, "", archive.ErrTooLarge
		}
	}
	if len(files) == 0 {
		return nil, "", errors.New("there is no data, schema, map or pipeline among those files")
	}
	root := rootOf(files)
	if root == "" {
		return files, title, nil
	}
	inside := map[string][]byte{}
	for name, data := range files {
		if name, ok := strings.CutPrefix(name, root); ok {
			inside[name] = data
		}
	}
	return inside, path.Base(root), nil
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
