// Package options is the controls that edit debatch.yaml.
package options

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/debatch/debatch/internal/app/config"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/work"
)

// Feature is the Options tab.
var Feature = scene.Feature{Actions: []scene.Action{
	SetOption{}, SetFlag{}, IncludeName{}, RenameKey{}, AddTotal{}, AddProperty{}, RemoveEntry{}, ShowOption{},
}}

func changing(path string) work.Intent {
	_, key := config.Cut(path)
	if isProperty(path) {
		key = "the property"
	}
	return work.Intent{Label: "the change of " + key, Topic: path}
}

func isProperty(path string) bool {
	parent, _ := config.Cut(path)
	return strings.HasSuffix(parent, ".set")
}

// SetOption sets the text at a path of the configuration.
type SetOption struct {
	Path  string `json:"path"`
	Value string `json:"value,omitempty"`
	// IsTyped says that the action is sent at each key.
	IsTyped bool `json:"isTyped,omitempty"`
}

// Intent implements scene.Undoable.
func (a SetOption) Intent() work.Intent {
	intent := changing(a.Path)
	intent.Joins = a.IsTyped
	return intent
}

// Do implements scene.Action.
func (a SetOption) Do(s *scene.Scene) error {
	value := config.Scalar(a.Value)
	if value == nil && isRequired(a.Path) {
		value = config.Snippet(`""`)
	}
	return s.Configure(func(c *config.Document) { c.Set(a.Path, value) })
}

// isRequired reports whether the control of a path would go if its value did.
func isRequired(path string) bool {
	_, key := config.Cut(path)
	return isProperty(path) || key == "map" || key == "count" || key == "sum"
}

// SetFlag turns a flag on or off. Only one that is on is written.
type SetFlag struct {
	Path    string `json:"path"`
	Checked bool   `json:"checked,omitempty"`
}

// Intent implements scene.Undoable.
func (a SetFlag) Intent() work.Intent { return changing(a.Path) }

// Do implements scene.Action.
func (a SetFlag) Do(s *scene.Scene) error {
	var value config.Value
	if a.Checked {
		value = config.Scalar("true")
	}
	return s.Configure(func(c *config.Document) { c.Set(a.Path, value) })
}

// IncludeName adds an entry to the list at a path, or takes it out.
type IncludeName struct {
	Path    string `json:"path"`
	Entry   string `json:"entry"`
	Checked bool   `json:"checked,omitempty"`
}

// Intent implements scene.Undoable.
func (a IncludeName) Intent() work.Intent { return changing(a.Path) }

// Do implements scene.Action.
func (a IncludeName) Do(s *scene.Scene) error {
	return s.Configure(func(c *config.Document) {
		names := slices.DeleteFunc(c.List(a.Path), func(listed string) bool { return listed == a.Entry })
		if a.Checked {
			names = append(names, a.Entry)
		}
		c.Set(a.Path, config.Names(names...))
	})
}

// RenameKey changes the key of the entry at a path.
type RenameKey struct {
	Path string `json:"path"`
	Key  string `json:"value,omitempty"`
}

// Intent implements scene.Undoable.
func (RenameKey) Intent() work.Intent { return work.Intent{Label: "the change of name"} }

// Do implements scene.Action.
func (a RenameKey) Do(s *scene.Scene) error {
	if a.Key == "" {
		return errors.New("a property needs a name")
	}
	s.Load()
	if parent, _ := config.Cut(a.Path); slices.Contains(s.Outline.Keys(parent), a.Key) {
		return fmt.Errorf("there is already one named %s", a.Key)
	}
	return s.Configure(func(c *config.Document) { c.Rename(a.Path, a.Key) })
}

// AddTotal adds an empty control total to the list at a path.
type AddTotal struct {
	Path string `json:"path"`
}

// Intent implements scene.Undoable.
func (AddTotal) Intent() work.Intent { return work.Intent{Label: "adding the total"} }

// Do implements scene.Action.
func (a AddTotal) Do(s *scene.Scene) error {
	return s.Configure(func(c *config.Document) {
		s.Focus(ui.ControlID(config.Item(a.Path, c.Len(a.Path)) + ".field"))
		c.Set(a.Path+"[+]", config.Snippet(`{field: "", count: ""}`))
	})
}

// AddProperty adds a property, under a name that is free, to the set step at a path.
type AddProperty struct {
	Path string `json:"path"`
}

// Intent implements scene.Undoable.
func (AddProperty) Intent() work.Intent { return work.Intent{Label: "adding the property"} }

// Do implements scene.Action.
func (a AddProperty) Do(s *scene.Scene) error {
	return s.Configure(func(c *config.Document) {
		taken := c.Keys(a.Path)
		number := len(taken) + 1
		for slices.Contains(taken, fmt.Sprint("Property", number)) {
			number++
		}
		c.Set(fmt.Sprint(a.Path, ".Property", number), config.Snippet(`"''"`))
		s.Focus(ui.ControlID(config.Item(a.Path, len(taken)) + ".name"))
	})
}

// RemoveEntry removes a total or a property.
type RemoveEntry struct {
	// Path is that of the list or the mapping.
	Path  string `json:"path"`
	Index int    `json:"index"`
	// Of is how many entries there were. A second press, made before the first was answered, so removes nothing.
	Of int `json:"of"`
}

// Intent implements scene.Undoable.
func (RemoveEntry) Intent() work.Intent { return work.Intent{Label: "the removal"} }

// Do implements scene.Action.
func (a RemoveEntry) Do(s *scene.Scene) error {
	return s.Configure(func(c *config.Document) {
		if c.Len(a.Path)+len(c.Keys(a.Path)) == a.Of {
			c.Set(config.Item(a.Path, a.Index), nil)
		}
	})
}

// ShowOption goes to the control of a path.
type ShowOption struct {
	Path string `json:"path"`
}

// Do implements scene.Action.
func (a ShowOption) Do(s *scene.Scene) error {
	// A path that lies in no stage is one of the input's card.
	s.View.Stage = cmp.Or(s.StageOfPath(a.Path), scene.InputStage)
	s.View.Tab = scene.OptionsTab
	s.Focus(ui.ControlID(a.Path))
	return nil
}
