package workspace

import (
	"io/fs"
	"path"
	"strings"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/diag"
)

// Resolve returns the path of a name that stands in the file from. Backslashes separate folders too.
func Resolve(from, name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	startsWithDrive := len(name) > 2 && name[1:3] == ":/"
	if startsWithDrive || path.IsAbs(name) {
		return name
	}
	return path.Join(path.Dir(from), name)
}

// Find returns the path of a workspace's configuration, given that file or its folder.
func Find(fsys fs.FS, fileOrFolder string) string {
	if info, err := fs.Stat(fsys, fileOrFolder); err == nil && info.IsDir() {
		return path.Join(fileOrFolder, FileName)
	}
	return fileOrFolder
}

// Read reads and parses the configuration at a path.
func Read(fsys fs.FS, path string) (Config, error) {
	data, err := artefact.NewFiles(fsys).Read(path)
	if err != nil {
		if d := diag.From(err)[0]; d.Code == "file-not-found" && d.Hint == "" {
			d.Hintf("a workspace is a folder with a %s; debatch init makes one", FileName)
		}
		return Config{}, err
	}
	return Parse(path, data)
}

// InputPath returns the path of the input that the configuration names, or "".
func (c *Config) InputPath() string {
	if c.Input == "" {
		return ""
	}
	return Resolve(c.Path, c.Input)
}
