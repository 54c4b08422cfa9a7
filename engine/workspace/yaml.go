package workspace

import (
	"cmp"
	"slices"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"

	"github.com/debatch/debatch/engine/internal/charset"
)

// maxDepth keeps the parser, which recurses, inside a browser's stack.
const maxDepth = 100

func textOf(data []byte) string {
	encoding, bom := charset.SniffBOM(data)
	return cmp.Or(encoding, charset.UTF8).Decode(data[bom:])
}

// Documents parses a YAML file, and returns those of its documents that hold something.
func Documents(data []byte) ([]yaml.Node, error) {
	var documents []yaml.Node
	err := yaml.Load([]byte(textOf(data)), &documents,
		yaml.WithV4Defaults(), yaml.WithAllDocuments(), yaml.WithPlugin(loaderlimits.New(loaderlimits.DepthValue(maxDepth))))
	return slices.DeleteFunc(documents, func(d yaml.Node) bool { return len(d.Content) == 0 || d.Content[0].ShortTag() == "!!null" }), err
}

// Rewrite returns a configuration with each piece of text replaced, and its comments kept.
func Rewrite(data []byte, replace func(string) string) ([]byte, error) {
	documents, err := Documents(data)
	if len(documents) == 0 || err != nil {
		return data, err
	}
	replaceScalars(&documents[0], replace)
	return yaml.Dump(&documents[0], yaml.WithLineWidth(-1))
}

func replaceScalars(node *yaml.Node, replace func(string) string) {
	if node.Kind == yaml.ScalarNode {
		node.Value = replace(node.Value)
	}
	for _, child := range node.Content {
		replaceScalars(child, replace)
	}
}
