package xlang

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/catalogue"
	"github.com/debatch/debatch/engine/internal/xlang/syntax"
)

// nearness counts the folders, and the file, that the paths of two units share.
func (u *unit) nearness(other *unit) (shared int) {
	own, others := strings.Split(u.file.Source.Name, "/"), strings.Split(other.file.Source.Name, "/")
	for shared < min(len(own), len(others)) && own[shared] == others[shared] {
		shared++
	}
	return shared
}

// meanings returns the full names that a name may stand for in a module: the designer leaves out as much of a namespace
// as it shares with the module's.
func (u *unit) meanings(name string) (names []string) {
	for space := u.Name.Text; space != ""; space = space[:max(strings.LastIndexByte(space, '.'), 0)] {
		names = append(names, space+"."+name)
	}
	return append(names, name)
}

// resolve returns the first meaning of a name that can be found. Failing all, it returns the name and its error.
func resolve[T any](from *unit, name string, find func(string) (T, error)) (fullName string, found T, err error) {
	for _, fullName = range from.meanings(name) {
		found, err = find(fullName)
		if err == nil {
			break
		}
	}
	return fullName, found, err
}

// findType looks for a type that a module declares.
func findType[T any](from *unit, name string, list func(*unit) []T, declared func(T) syntax.Name) (T, *unit) {
	for _, fullName := range from.meanings(name) {
		for _, u := range from.nearestFirst {
			own, isInside := strings.CutPrefix(fullName, u.Name.Text+".")
			index := slices.IndexFunc(list(u), func(candidate T) bool { return declared(candidate).Text == own })
			if isInside && index >= 0 {
				return list(u)[index], u
			}
		}
	}
	var none T
	return none, nil
}

// findArtefact returns the full name of a map or a pipeline. A project's word for it counts before a file's name does.
func (c *compiler) findArtefact(kind catalogue.Kind, name string) (string, error) {
	items := c.catalogue.Items(kind)
	for _, fullName := range c.service.unit.meanings(name) {
		if slices.ContainsFunc(items, func(item artefact.Item) bool { return item.TypeName == fullName }) {
			name = fullName
			break
		}
	}
	_, err := c.catalogue.Find(kind, name)
	return name, err
}
