package config

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Set puts a value at a path, making the way there. Nil removes it, and whatever that leaves empty.
func (d *Document) Set(path string, value Value) {
	if value != nil || d.Has(path) {
		steps := split(path)
		set(d.top.Content[0], steps, value, steps[0] == "steps")
	}
}

// set follows the first of a path's steps from a node, and calls itself for the rest. On the way back it removes each
// mapping that a removal has left empty. It keeps an empty mapping in a step,
// where `group: {}` is what makes it a group.
func set(node *yaml.Node, steps []string, value Value, inStep bool) {
	at := slot(node, steps[0])
	if at < 0 {
		at = grow(node, steps[0])
	}
	old := node.Content[at]
	if len(steps) > 1 {
		if old.Kind == yaml.AliasNode {
			// The other users of the anchor keep what they have.
			old = clone(old.Alias)
			node.Content[at] = old
		}
		set(old, steps[1:], value, inStep)
		isKind := inStep && slices.Contains([]string{"group", "split", "set"}, steps[0])
		if len(old.Content) > 0 || node.Kind == yaml.SequenceNode || isKind {
			return
		}
	}
	switch {
	case value != nil:
		value.HeadComment = old.HeadComment
		value.LineComment = old.LineComment
		value.FootComment = old.FootComment
		node.Content[at] = value
	case node.Kind == yaml.MappingNode:
		// A comment above a key may be about more than that key, as the first one in a file is.
		if above := node.Content[at-1].HeadComment; above != "" && at+1 < len(node.Content) {
			next := node.Content[at+1]
			next.HeadComment = strings.TrimSpace(above + "\n" + next.HeadComment)
		}
		node.Content = slices.Delete(node.Content, at-1, at+1)
	default:
		node.Content = slices.Delete(node.Content, at, at+1)
	}
}

// grow adds a place for a step to a node, which becomes a list or mapping if it is not the right one.
func grow(node *yaml.Node, step string) int {
	kind := yaml.MappingNode
	if _, err := strconv.Atoi(step); err == nil || step == "+" {
		kind = yaml.SequenceNode
	}
	if node.Kind != kind || len(node.Content) == 0 {
		*node = yaml.Node{Kind: kind, Anchor: node.Anchor, HeadComment: node.HeadComment, FootComment: node.FootComment}
	}
	if kind == yaml.MappingNode {
		node.Content = append(node.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: step})
	}
	node.Content = append(node.Content, &yaml.Node{})
	return len(node.Content) - 1
}

func (d *Document) parentOf(path string) (parent *yaml.Node, at int) {
	outer, last := Cut(path)
	parent = d.find(outer)
	return parent, slot(parent, last)
}

// Rename changes the key of the entry at a path.
func (d *Document) Rename(path, key string) {
	if parent, at := d.parentOf(path); at > 0 && parent.Kind == yaml.MappingNode {
		parent.Content[at-1] = &yaml.Node{Kind: yaml.ScalarNode, Value: key, HeadComment: parent.Content[at-1].HeadComment}
	}
}

// Move puts the list item at a path at another index.
func (d *Document) Move(path string, to int) {
	if list, at := d.parentOf(path); at >= 0 && list.Kind == yaml.SequenceNode && to >= 0 && to < len(list.Content) {
		item := list.Content[at]
		list.Content = slices.Insert(slices.Delete(list.Content, at, at+1), to, item)
	}
}

// RenameFile changes every value that names a file, alone or as FILE#Root.
func (d *Document) RenameFile(old, name string) {
	portsOwn := []string{"name", "file"}
	if d.Has("application") {
		portsOwn = []string{"port"}
	}
	for waiting := []*yaml.Node{d.top}; len(waiting) > 0; waiting = waiting[1:] {
		for i, child := range waiting[0].Content {
			inMapping := waiting[0].Kind == yaml.MappingNode
			isKey := inMapping && i%2 == 0
			// A port may call itself or its output what the input is called.
			isPortsOwn := inMapping && !isKey && slices.Contains(portsOwn, waiting[0].Content[i-1].Value)
			written := strings.TrimPrefix(strings.ReplaceAll(child.Value, `\`, "/"), "./")
			root, namesFile := strings.CutPrefix(written, old)
			if child.Kind == yaml.ScalarNode && !isKey && !isPortsOwn && namesFile && (root == "" || root[0] == '#') {
				child.Value = name + root
			}
			waiting = append(waiting, child)
		}
	}
}

// SetEntry puts a value under a key of the mapping at a path. Unlike a key in a path, this one may hold dots.
func (d *Document) SetEntry(path, key string, value Value) {
	keys := d.Keys(path)
	if at := slices.Index(keys, key); at >= 0 {
		d.Set(Item(path, at), value)
		return
	}
	// No key that a user would write has a space at its start.
	d.Set(path+". new", value)
	d.Rename(Item(path, len(keys)), key)
}
