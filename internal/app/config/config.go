// Package config edits a debatch.yaml for the playground's controls, keeping its comments, order and style.
//
// A path names a value as the engine does, such as send[0].filter, so a stage's ID is one. In a mapping, an index
// stands for the entry at that place, whose key may hold dots. At the end of a path, [+] is a new last item of a list.
package config

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/debatch/debatch/engine/workspace"
)

// Document is a parsed configuration.
type Document struct {
	top *yaml.Node
	// preamble is the comments of a file that has nothing else, which the parser does not keep.
	preamble string
}

// Value is something to put in a document.
type Value = *yaml.Node

// Parse reads a configuration, which may be empty.
func Parse(text string) (*Document, error) {
	d := &Document{top: &yaml.Node{}}
	documents, err := workspace.Documents([]byte(text))
	if err != nil {
		return nil, err
	}
	if len(documents) > 1 {
		return nil, errors.New("it must be one document")
	}
	if len(documents) == 1 {
		d.top = &documents[0]
	} else {
		d.top = &yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{Kind: yaml.MappingNode}}}
		for line := range strings.Lines(text) {
			if strings.HasPrefix(strings.TrimSpace(line), "#") {
				d.preamble += strings.TrimRight(line, "\r\n") + "\n"
			}
		}
	}
	if d.top.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New("it must be keys and their values")
	}
	return d, nil
}

// New returns an empty configuration.
func New() *Document {
	d, _ := Parse("") // Nothing is valid YAML.
	return d
}

// String returns the text, with LF line ends.
func (d *Document) String() string {
	if len(d.top.Content[0].Content) == 0 {
		return d.preamble
	}
	adopt(d.top, map[*yaml.Node]bool{})
	// Nodes from the parser and from this package can always be written.
	text, _ := yaml.Dump(d.top, yaml.WithV4Defaults(), yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1))
	return d.preamble + string(text)
}

// adopt gives an anchored value to its first alias if an edit has removed it, or moved it further down.
func adopt(node *yaml.Node, seen map[*yaml.Node]bool) {
	seen[node] = true
	for i, child := range node.Content {
		if child.Kind == yaml.AliasNode && !seen[child.Alias] {
			node.Content[i] = child.Alias
		} else if seen[child] && child.Anchor != "" {
			node.Content[i] = &yaml.Node{Kind: yaml.AliasNode, Value: child.Anchor, Alias: child}
		}
		adopt(node.Content[i], seen)
	}
}

// Scalar returns a text, number or flag as a value. The empty text is no value at all.
func Scalar(text string) Value {
	if text == "" {
		return nil
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: text}
}

// Quoted returns a text that stays one, even if it is empty or reads as null.
func Quoted(text string) Value {
	return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: text}
}

// Names returns one name as itself, and several as a list.
func Names(names ...string) Value {
	if len(names) <= 1 {
		return Scalar(strings.Join(names, ""))
	}
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, name := range names {
		list.Content = append(list.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: name})
	}
	return list
}

// Snippet returns a value written in YAML, or nil if it is not.
func Snippet(text string) Value {
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) != nil || len(document.Content) == 0 {
		return nil
	}
	return document.Content[0]
}

// slot returns where in a node's content a step of a path leads, or -1.
func slot(node *yaml.Node, step string) int {
	index, err := strconv.Atoi(step)
	if node.Kind == yaml.MappingNode {
		index = 2*index + 1
		if err != nil {
			for i := 0; i < len(node.Content); i += 2 {
				if node.Content[i].Value == step {
					return i + 1
				}
			}
		}
	}
	if err != nil || index < 0 || index >= len(node.Content) {
		return -1
	}
	return index
}

// find returns the node at a path, or an empty one.
func (d *Document) find(path string) *yaml.Node {
	node := d.top.Content[0]
	for _, step := range split(path) {
		at := slot(node, step)
		if at < 0 {
			return &yaml.Node{}
		}
		node = node.Content[at]
		if node.Kind == yaml.AliasNode {
			node = node.Alias
		}
	}
	return node
}

// Has reports whether there is a value at a path.
func (d *Document) Has(path string) bool { return d.find(path).Kind != 0 }

// Get returns the text at a path, or "".
func (d *Document) Get(path string) string { return d.find(path).Value }

// Len returns the length of the list at a path.
func (d *Document) Len(path string) int {
	if node := d.find(path); node.Kind == yaml.SequenceNode {
		return len(node.Content)
	}
	return 0
}

// Items returns the path of each item of the list at a path.
func (d *Document) Items(path string) []string {
	items := make([]string, d.Len(path))
	for i := range items {
		items[i] = Item(path, i)
	}
	return items
}

// List returns the one name or the list of names at a path.
func (d *Document) List(path string) []string {
	if name := d.Get(path); name != "" {
		return []string{name}
	}
	var names []string
	for _, item := range d.Items(path) {
		names = append(names, d.Get(item))
	}
	return names
}

// Keys returns the keys of the mapping at a path, in order.
func (d *Document) Keys(path string) []string {
	var keys []string
	if node := d.find(path); node.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(node.Content, 2) {
			keys = append(keys, pair[0].Value)
		}
	}
	return keys
}

// Copy returns a copy of the value at a path, or nil.
func (d *Document) Copy(path string) Value {
	if !d.Has(path) {
		return nil
	}
	return clone(d.find(path))
}

func clone(node *yaml.Node) *yaml.Node {
	copied := *node
	copied.Anchor = ""
	copied.Content = make([]*yaml.Node, len(node.Content))
	for i, child := range node.Content {
		copied.Content[i] = clone(child)
	}
	return &copied
}

// PathAt returns the path of the last key or item that starts at or before a place in the text, or "".
func (d *Document) PathAt(line, column int) string {
	path := ""
	for node := d.top.Content[0]; ; {
		var step string
		var inner *yaml.Node
		for i, child := range node.Content {
			if child.Line > line || child.Line == line && child.Column > column {
				break
			}
			if node.Kind == yaml.SequenceNode {
				step, inner = Item("", i), child
			} else if i%2 == 0 {
				step, inner = "."+child.Value, node.Content[i+1]
			}
		}
		if inner == nil {
			return strings.TrimPrefix(path, ".")
		}
		path += step
		node = inner
	}
}
