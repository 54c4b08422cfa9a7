package step

import (
	"cmp"

	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
	"github.com/debatch/debatch/engine/internal/property"
)

// Value is an XPath expression that gives a property or a group key its one value.
type Value struct {
	Path property.Path
	text string
	// name is the property's, or empty for a key.
	name       string
	takesFirst bool
}

// CompileValue compiles the expression for a property or, with no name, for a key.
func CompileValue(l *load.Loader, text, name string) (*Value, error) {
	path, err := l.XPath(text)
	if err != nil {
		return nil, err
	}
	return &Value{Path: property.NewPath(path), text: text, name: name, takesFirst: l.Catalog.TakesFirst(name)}, nil
}

// Evaluate returns the value as text, and whether a path found anything. The text lasts as long as the message.
func (v *Value) Evaluate(l *lane.Lane, m *message.Lent) (value string, found bool, err error) {
	if !v.Path.IsNodeSet() {
		value, err = v.Path.String(&l.XPath, m.Document)
		return value, true, err
	}
	node, other, err := l.Selecting.Single(&v.Path, m.Document)
	if err != nil || !node.Valid() {
		return "", false, err
	}
	if other.Valid() && !v.takesFirst {
		return "", false, property.SeveralError(cmp.Or(v.name, "the group key "+v.text), node, other).
			Hintf("make each occurrence a message with a split step before this one; or, if the first decides, write (%s)[1]", v.text)
	}
	return node.Text(), true, nil
}
