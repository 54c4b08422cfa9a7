package designer

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/app/config"
	"github.com/debatch/debatch/app/scene"
	"github.com/debatch/debatch/app/ui"
	"github.com/debatch/debatch/app/work"
	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/design"
	"github.com/debatch/debatch/engine/inspect"
)

// update is what must change in other files, now that a node has another name.
type update struct {
	renaming *design.Renaming
	files    map[string][]byte
	// settings has the new values in the configuration, by their paths.
	settings map[string]string
	// doubtful names the files with a path that may mean this node or another.
	doubtful []string
}

// noteRenaming offers to update what names the selected node as it was called, if anything does.
func noteRenaming(s *scene.Scene, from string) {
	n := selected(s)
	// The other files still have the name from before an offer that was not taken up.
	if earlier := s.View.Passing.Renamed; earlier != nil && earlier.File == s.Tab() && earlier.Node == path.Join(path.Dir(n.ID()), strings.Replace(n.Step(), n.Name(), from, 1)) {
		from = earlier.From
	}
	s.View.Passing.Renamed = nil
	if from == n.Name() {
		return
	}
	renamed := &scene.Renamed{File: s.Tab(), Node: n.ID(), From: from}
	if u := updateFor(s, renamed); len(u.names())+len(u.doubtful) > 0 {
		renamed.Files = u.names()
		renamed.Doubtful = u.doubtful
		s.View.Passing.Renamed = renamed
	}
}

// pendingRenaming returns the offer to update other files, unless the node no longer has its new name.
func pendingRenaming(s *scene.Scene) *scene.Renamed {
	renamed := s.View.Passing.Renamed
	if renamed == nil {
		return nil
	}
	if schema := open(s, renamed.File).schema; schema == nil || schema.Find(renamed.Node).ID() != renamed.Node {
		return nil
	}
	return renamed
}

func updateFor(s *scene.Scene, renamed *scene.Renamed) *update {
	n := open(s, renamed.File).schema.Find(renamed.Node)
	schemas := s.Named(author.SchemaFile)
	// A whole solution has many schemas that no stylesheet of this pipeline is about.
	const manySchemas = 12
	inUse := schemas
	if len(schemas) > manySchemas {
		inUse = slices.DeleteFunc(slices.Clone(schemas), func(name string) bool { return !s.IsRead(name) })
	}
	u := &update{renaming: design.NewRenaming(n, renamed.From, inUse), files: map[string][]byte{}, settings: map[string]string{}}
	for _, name := range slices.Concat(s.Named(author.MapFile), schemas) {
		data, isDoubtful := u.renaming.InFile(name)
		if data != nil {
			u.files[name] = data
		}
		u.doubt(name, isDoubtful)
	}
	for _, key := range []string{"receive", "steps", "send", "accept"} {
		u.inSetting(s.Outline, key, key, n)
	}
	return u
}

func (u *update) doubt(name string, isDoubtful bool) {
	if isDoubtful && !slices.Contains(u.doubtful, name) {
		u.doubtful = append(u.doubtful, name)
	}
}

// inSetting looks for the old name at and below a path of the configuration. The key says what a value there is.
func (u *update) inSetting(c *config.Document, at, key string, n *design.Node) {
	for i := range c.Len(at) {
		u.inSetting(c, config.Item(at, i), key, n)
	}
	for i, inner := range c.Keys(at) {
		if key == "set" {
			inner = "xpath"
		}
		u.inSetting(c, config.Item(at, i), inner, n)
	}
	value := c.Get(at)
	updated := value
	from, to := u.renaming.From, u.renaming.To
	switch {
	case slices.Contains([]string{"xpath", "field", "count", "sum"}, key):
		var isDoubtful bool
		updated, isDoubtful = u.renaming.InPath(value)
		u.doubt(inspect.ConfigName, isDoubtful)
	case key == "accept" && strings.HasSuffix(value, ":"+from), n.IsRoot() && value == n.Schema().Path+"#"+from:
		updated = strings.TrimSuffix(value, from) + to
	case n.IsRoot() && (key == "filter" || key == "when"):
		for _, quote := range []string{"'", `"`} {
			updated = strings.ReplaceAll(updated, n.Namespace()+"#"+from+quote, n.Namespace()+"#"+to+quote)
		}
	}
	if updated != value {
		u.settings[at] = updated
	}
}

func (u *update) names() []string {
	names := slices.Sorted(maps.Keys(u.files))
	if len(u.settings) > 0 {
		names = append(names, inspect.ConfigName)
	}
	return names
}

// UpdatePaths takes up the offer to use a node's new name in the maps, schemas and settings that had the old one.
type UpdatePaths struct{}

// Intent implements scene.Undoable.
func (UpdatePaths) Intent() work.Intent { return work.Intent{Label: "updating the paths"} }

// Do implements scene.Action.
func (UpdatePaths) Do(s *scene.Scene) error {
	renamed := pendingRenaming(s)
	if renamed == nil {
		return nil
	}
	u := updateFor(s, renamed)
	if err := write(s, u.files); err != nil {
		return err
	}
	s.View.Passing.Renamed = nil
	if len(u.doubtful) > 0 {
		s.View.Passing.Remarks = []string{doubtsAbout(renamed)}
	}
	s.Focus(treeList)
	if len(u.settings) == 0 {
		return nil
	}
	return s.Reconfigure(func(c *config.Document) {
		for at, value := range u.settings {
			c.Set(at, config.Scalar(value))
		}
	})
}

func doubtsAbout(renamed *scene.Renamed) string {
	return "In " + listFiles(renamed.Doubtful) + ", " + renamed.From + " may mean this node or another, so look there yourself."
}

func listFiles(names []string) string {
	const most = 3
	var bases []string
	for _, name := range names[:min(len(names), most)] {
		bases = append(bases, path.Base(name))
	}
	if len(names) > most {
		bases = append(bases, ui.Plural(len(names)-most, "more file"))
	}
	if last := len(bases) - 1; last > 0 {
		return strings.Join(bases[:last], ", ") + " and " + bases[last]
	}
	return strings.Join(bases, "")
}
