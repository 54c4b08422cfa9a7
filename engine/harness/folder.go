package harness

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// The folders and files of a test. They may be in any letter case, so that a test made on Windows runs on Linux.
const (
	expectedFolder = "expected"
	capturedFolder = "captured"
	casesFolder    = "cases"
	messagesFolder = "messages"
	expectFile     = "expect.yaml"
)

// entry is a file or folder in a listing.
type entry struct {
	name, path string
	// isFolder is also true of a link to a folder.
	isFolder, isLink bool
}

// listing is what a folder holds, in order of name.
type listing []entry

func list(fsys fs.FS, folder string) (listing, error) {
	found, err := fs.ReadDir(fsys, folder)
	entries := make(listing, len(found))
	for i, item := range found {
		e := entry{name: item.Name(), path: path.Join(folder, item.Name()), isFolder: item.IsDir(), isLink: isLink(item)}
		if e.isLink {
			target, err := fs.Stat(fsys, e.path)
			e.isFolder = err == nil && target.IsDir()
		}
		entries[i] = e
	}
	return entries, err
}

// isLink counts Windows' junctions too, which Go shows as irregular.
func isLink(item fs.DirEntry) bool { return item.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0 }

func (l listing) where(holds func(entry) bool) listing {
	return slices.DeleteFunc(slices.Clone(l), func(e entry) bool { return !holds(e) })
}

// named returns the entries of a name, in any letter case.
func (l listing) named(name string) listing {
	return l.where(func(e entry) bool { return strings.EqualFold(e.name, name) })
}

// hasExpectations reports whether a folder has an expected or a captured folder.
func (l listing) hasExpectations() bool { return slices.ContainsFunc(l, entry.holdsExpectations) }

// holdsExpectations is true of a link that leads nowhere too, so that its test fails and does not vanish.
func (e entry) holdsExpectations() bool {
	return (e.isFolder || e.isLink) && (strings.EqualFold(e.name, expectedFolder) || strings.EqualFold(e.name, capturedFolder))
}

// isSlipAmong reports whether a folder stands where expected or captured should. It is no slip if that one is there too,
// or if its name goes on, as an old copy's does.
func (e entry) isSlipAmong(siblings listing) bool {
	right := e.meantAs()
	return right != "" && len(e.name) <= len(right)+1 && len(siblings.named(right)) == 0
}

func (e entry) renameAdvice() string { return e.path + " is not read: rename it to " + e.meantAs() }

// meantAs returns expectedFolder or capturedFolder if a folder's name is a slip for that, and otherwise "".
func (e entry) meantAs() string {
	if !e.isFolder || e.holdsExpectations() {
		return ""
	}
	name := strings.ToLower(e.name)
	for _, right := range []string{expectedFolder, capturedFolder} {
		stem := strings.TrimSuffix(right, "ed")
		hasSameLetters := slices.Equal(slices.Sorted(slices.Values([]byte(name))), slices.Sorted(slices.Values([]byte(right))))
		if strings.HasPrefix(name, stem) || hasSameLetters || levenshtein.ComputeDistance(name, right) == 1 {
			return right
		}
	}
	return ""
}

// isFormOf reports whether a file has the name of a YAML file as people and editors vary it: debatch.yml,
// Debatch.yaml or debatch.yaml.txt. The name itself counts too.
func (e entry) isFormOf(yamlName string) bool {
	stem, extension, _ := strings.Cut(strings.ToLower(e.name), ".")
	return !e.isFolder && stem+".yaml" == yamlName &&
		slices.Contains([]string{"yaml", "yml", "yaml.txt", "yml.txt", "yaml.yaml", "yaml.yml"}, extension)
}

func exists(fsys fs.FS, parts ...string) bool {
	_, err := fs.Stat(fsys, path.Join(parts...))
	return err == nil
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") }

// isClutter reports whether a file is one that a file manager or an editor leaves behind.
func isClutter(name string) bool {
	return isHidden(name) || strings.HasSuffix(name, "~") || strings.EqualFold(name, "Thumbs.db") || strings.EqualFold(name, "desktop.ini")
}

// isAside reports whether a file is clutter or a note for people, rather than data.
func isAside(name string) bool {
	lower := strings.ToLower(name)
	return isClutter(name) || path.Ext(lower) == ".md" || lower == "readme" || lower == "readme.txt"
}
