package designer

import (
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/design"
	"github.com/debatch/debatch/internal/app/config"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/work"
)

// New names and places are kept in a list until the user has other files follow them, so that one offer covers several edits.

// pending returns that list. Its last entries are dropped while their nodes are not there, as after a deletion.
func pending(s *scene.Scene) []work.Outdated {
	all := s.Outdated
	for i, entry := range slices.Backward(all) {
		if nodeOf(s, entry.File, entry.After) != nil {
			return slices.Clone(all[:i+1])
		}
	}
	return nil
}

// unmended returns the pending entries to show. If there is only one, its files are searched again, since the user may have
// mended them by hand. Several entries are shown as they were noted, because each depends on the update of the one before.
func unmended(s *scene.Scene) []work.Outdated {
	entries := pending(s)
	if len(entries) != 1 {
		return entries
	}
	known := scene.Recall[reviewed](s.Load().Memo)
	if entry := entries[0]; known.After != entry.After {
		if entry.OldName != "" {
			updateForName(s, nodeOf(s, entry.File, entry.After), entry).describe(&entry)
		} else {
			updateForPaths(s, entry.File, entries).describe(&entry)
		}
		*known = reviewed(entry)
	}
	return []work.Outdated{work.Outdated(*known)}
}

// reviewed is an entry with the files that it names now.
type reviewed work.Outdated

// keepOutdated keeps the list only once some file has an old name or place. One that is written later means the new ones.
func keepOutdated(s *scene.Scene, entries []work.Outdated) {
	s.Outdated = nil
	if slices.ContainsFunc(entries, func(entry work.Outdated) bool { return len(entry.Files)+len(entry.Doubtful) > 0 }) {
		s.Outdated = entries
	}
}

func nodeOf(s *scene.Scene, file, id string) *design.Node {
	if schema := open(s, file).schema; schema != nil && schema.Find(id).ID() == id {
		return schema.Find(id)
	}
	return nil
}

// noteRenaming adds the selected node's new name to the list from before the edit.
func noteRenaming(s *scene.Scene, earlier []work.Outdated, oldID, oldName string) {
	n := selected(s)
	entry := work.Outdated{File: s.Tab(), Before: oldID, After: n.ID(), OldName: oldName, NewName: n.Name()}
	entry.WasUnique = n.Kind != design.Top && !slices.ContainsFunc(n.Owner().Members(), func(sibling *design.Node) bool { return sibling.Name() == oldName })
	// Other files have never heard of a name that is replaced at once.
	if last := len(earlier) - 1; last >= 0 && earlier[last].File == entry.File && earlier[last].After == oldID && earlier[last].OldName != "" {
		entry.Before = earlier[last].Before
		entry.OldName = earlier[last].OldName
		entry.WasUnique = earlier[last].WasUnique
		earlier = earlier[:last]
	}
	if entry.OldName != n.Name() {
		updateForName(s, n, entry).describe(&entry)
		earlier = append(earlier, entry)
	}
	keepOutdated(s, earlier)
}

// moveSelected is changeSelected for an edit that may move some nodes.
func moveSelected(s *scene.Scene, moving func(current *design.Node) []*design.Node, edit func(*design.Node) (*design.Node, error)) error {
	earlier := pending(s)
	var moves []design.Move
	err := changeSelected(s, func(current *design.Node) (*design.Node, error) {
		nodes := slices.Clone(moving(current))
		before := placesOf(nodes)
		shown, err := edit(current)
		if err != nil {
			return nil, err
		}
		after := placesOf(nodes)
		for i := range min(len(before), len(after)) {
			moves = append(moves, design.Move{From: before[i], To: after[i]})
		}
		return shown, nil
	})
	if err != nil {
		return err
	}
	// Even a move that no message shows changes the node's ID, by which the list knows it.
	for _, m := range moves {
		if m.From != m.To {
			earlier = append(earlier, work.Outdated{File: s.Tab(), Before: m.From, After: m.To})
		}
	}
	if slices.ContainsFunc(moves, design.Move.IsSeen) {
		updateForPaths(s, s.Tab(), earlier).describe(&earlier[len(earlier)-1])
	}
	keepOutdated(s, earlier)
	return nil
}

func itself(n *design.Node) []*design.Node { return []*design.Node{n} }

func placesOf(nodes []*design.Node) (ids []string) {
	for _, n := range nodes {
		ids = append(ids, n.Places()...)
	}
	return ids
}

// updateForPaths returns the maps with their links taken through a schema's entries, in order.
func updateForPaths(s *scene.Scene, file string, entries []work.Outdated) *update {
	var moves []design.Move
	for _, entry := range entries {
		if m := (design.Move{From: entry.Before, To: entry.After}); entry.File == file && m.IsSeen() {
			moves = append(moves, m)
		}
	}
	u := &update{files: map[string][]byte{}}
	schema := open(s, file).schema
	if schema == nil {
		return u
	}
	for _, name := range s.Named(author.MapFile) {
		data, isDoubtful := schema.FollowMoves(name, moves)
		if data != nil {
			u.files[name] = data
		}
		u.doubt(name, isDoubtful && s.IsRead(name))
	}
	return u
}

// UpdatePaths takes up the offer to use new names and places in the maps, schemas and settings that have the old ones.
type UpdatePaths struct{}

// Intent implements scene.Undoable.
func (UpdatePaths) Intent() work.Intent { return work.Intent{Label: "updating the paths"} }

// Do implements scene.Action.
func (UpdatePaths) Do(s *scene.Scene) error {
	entries := pending(s)
	if len(entries) == 0 {
		return nil
	}
	// Links are moved first, by their text alone. Names are then found by following paths through the schema as it is now,
	// so an ancestor's must come before those below it. Siblings keep their order, since one may take a name that another gave up.
	var renamed []work.Outdated
	movedIn := map[string]bool{}
	for i, entry := range entries {
		if entry.OldName != "" {
			entry.After = presentID(entry, entries[i+1:])
			renamed = append(renamed, entry)
		} else if !movedIn[entry.File] {
			movedIn[entry.File] = true
			if err := write(s, updateForPaths(s, entry.File, entries).files); err != nil {
				return err
			}
		}
	}
	slices.SortStableFunc(renamed, func(a, b work.Outdated) int { return strings.Count(a.After, "/") - strings.Count(b.After, "/") })
	for _, entry := range renamed {
		n := nodeOf(s, entry.File, entry.After)
		if n == nil {
			continue
		}
		u := updateForName(s, n, entry)
		if err := u.apply(s); err != nil {
			return err
		}
		// A later edit may have made a path doubtful that was not.
		u.describe(&entry)
		entries = append(entries, entry)
	}
	s.Outdated = nil
	s.View.Passing.Remarks = doubtsAbout(entries)
	s.Focus(treeList)
	return nil
}

// presentID returns the ID that an entry's node has after some later edits of it or its ancestors.
func presentID(entry work.Outdated, later []work.Outdated) string {
	id := entry.After
	for _, each := range later {
		if rest, isBelow := strings.CutPrefix(id+"/", each.Before+"/"); isBelow && each.File == entry.File {
			id = strings.TrimSuffix(each.After+"/"+rest, "/")
		}
	}
	return id
}

func (u *update) apply(s *scene.Scene) error {
	if err := write(s, u.files); err != nil || len(u.settings) == 0 {
		return err
	}
	err := s.Reconfigure(func(c *config.Document) {
		for at, value := range u.settings {
			c.Set(at, config.Scalar(value))
		}
	})
	// The next update starts from the outline, which loading brings up to date.
	s.Load()
	return err
}

// offerAbout says which files can follow some entries, and has the label of the button. Both are "" if none can.
func offerAbout(entries []work.Outdated) (sentence, label string) {
	entries = slices.DeleteFunc(slices.Clone(entries), func(entry work.Outdated) bool { return len(entry.Files) == 0 })
	var files []string
	for _, entry := range entries {
		files = append(files, entry.Files...)
	}
	where := listFiles(slices.Compact(slices.Sorted(slices.Values(files))))
	switch {
	case len(entries) == 0:
		return "", ""
	case len(entries) == 1 && entries[0].OldName != "":
		return "The old name, " + entries[0].OldName + ", is still in " + where + ".", "Use the new name there"
	}
	return "Old names or places are still in " + where + ".", "Use the new ones there"
}

func doubtsAbout(entries []work.Outdated) (sentences []string) {
	for _, entry := range entries {
		switch {
		case len(entry.Doubtful) == 0:
		case entry.OldName != "":
			sentences = append(sentences, "In "+listFiles(entry.Doubtful)+", "+entry.OldName+" may mean this node or another, so look there yourself.")
		default:
			sentences = append(sentences, "Paths in "+listFiles(entry.Doubtful)+" may still lead to the old place, so look there yourself.")
		}
	}
	slices.Sort(sentences)
	return slices.Compact(sentences)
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
