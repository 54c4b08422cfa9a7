package config

import (
	"strconv"
	"strings"
)

// Item returns the path of a list's item, or of a mapping's entry.
func Item(path string, index int) string { return path + "[" + strconv.Itoa(index) + "]" }

// Cut parts a path into that of its parent, and its last key or index.
func Cut(path string) (parent, last string) {
	path = strings.TrimSuffix(path, "]")
	at := strings.LastIndexAny(path, ".[")
	return path[:max(at, 0)], path[at+1:]
}

var toDots = strings.NewReplacer("[", ".", "]", "")

// split returns a path's keys and indexes.
func split(path string) []string { return strings.Split(toDots.Replace(path), ".") }
