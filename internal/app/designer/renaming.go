package designer

import (
	"maps"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/design"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/config"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/work"
)

// update is what must change in other files, now that a node has another name or place.
type update struct {
	renaming *design.Renaming
	files    map[string][]byte
	// settings has the new values in the configuration, by their paths.
	settings map[string]string
	// doubtful names the files with a path that may mean this node or another.
	doubtful []string
}

// updateForName returns what must change for one renaming of a node, which may have had others since.
func updateForName(s *scene.Scene, n *design.Node, entry work.Outdated) *update {
	schemas := s.Named(author.SchemaFile)
	// A whole solution has many schemas that no stylesheet of this pipeline is about.
	const manySchemas = 12
	inUse := schemas
	if len(schemas) > manySchemas {
		inUse = slices.DeleteFunc(slices.Clone(schemas), func(name string) bool { return !s.IsRead(name) })
	}
	renaming := design.NewRenaming(n, entry.OldName, inUse)
	renaming.To = entry.NewName
	renaming.WasUnique = entry.WasUnique
	u := &update{renaming: renaming, files: map[string][]byte{}, settings: map[string]string{}}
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

// describe notes in an entry which files the update changes, and which it leaves to the user.
func (u *update) describe(entry *work.Outdated) {
	entry.Files = slices.Sorted(maps.Keys(u.files))
	if len(u.settings) > 0 {
		entry.Files = append(entry.Files, inspect.ConfigName)
	}
	entry.Doubtful = u.doubtful
}
