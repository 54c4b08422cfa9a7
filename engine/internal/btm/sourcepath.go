package btm

import (
	"slices"
	"strconv"
	"strings"
)

// path returns the XPath from one source node to another.
func (g *generator) path(from, to *node) string { return g.indexedPath(from, to, nil) }

// indexedPath is path with a predicate for some levels. It climbs above those, even if a loop is open on them.
func (g *generator) indexedPath(from, to *node, predicates map[*node]string) string {
	// Drop the ancestors that both share. The path climbs through what is left of one, and descends the other.
	up, down := from.lineage(), to.lineage()
	for len(up) > 0 && len(down) > 0 && up[0] == down[0] && predicates[up[0]] == "" {
		up, down = up[1:], down[1:]
	}
	steps := slices.Repeat([]string{".."}, len(up))
	for _, n := range down {
		step := n.sigil() + g.prefixes.qualify(n.name)
		if predicate := predicates[n]; predicate != "" {
			step += "[" + predicate + "]"
		} else if n.ordinal > 0 {
			step += "[" + strconv.Itoa(n.ordinal) + "]"
		}
		steps = append(steps, step)
	}
	if len(steps) == 0 {
		return "."
	}
	return strings.Join(steps, "/")
}

// absolutePath selects every occurrence of a node in the message.
func (g *generator) absolutePath(to *node) string {
	return join("/"+g.prefixes.qualify(g.from.name), g.path(g.from, to))
}

// join returns one path followed by another.
func join(path, rest string) string {
	switch {
	case path == ".":
		return rest
	case rest == ".":
		return path
	}
	return path + "/" + rest
}
