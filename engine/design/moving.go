package design

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmledit"
)

// Move says that a node, with all below it, has another path in a message than it had. Both paths are IDs.
type Move struct{ From, To string }

// stepsOf returns the elements and attributes on the way to a node. Groups are left out, as no message shows them.
func stepsOf(id string) (steps []string) {
	for step := range strings.SplitSeq(strings.Trim(id, "/"), "/") {
		if !strings.HasPrefix(step, "<") {
			name, _, _ := strings.Cut(step, "#")
			steps = append(steps, name)
		}
	}
	return steps
}

// Places returns the ID of the node, or those of a group's members. Asked before and after an edit, they give its moves.
func (n *Node) Places() (ids []string) {
	if n.IsMember() {
		return []string{n.freshID()}
	}
	if !n.IsGroup() {
		return nil
	}
	for _, child := range n.Children() {
		ids = append(ids, child.Places()...)
	}
	return ids
}

// IsSeen reports whether a message differs by the move.
func (m Move) IsSeen() bool { return !slices.Equal(stepsOf(m.From), stepsOf(m.To)) }

// mapStep matches one step of a path in a .btm. Its group is the name.
var mapStep = regexp.MustCompile(`/@?\*\[local-name\(\)\s*=\s*'([^']+)'[^\]]*\]`)

// inMapPath returns a link's path with the node's new ancestors, if it leads to the node or below it.
func (m Move) inMapPath(link string) string {
	from, to := stepsOf(m.From), stepsOf(m.To)
	matched := 0
	for _, at := range mapStep.FindAllStringSubmatchIndex(link, -1) {
		name := link[at[2]:at[3]]
		if strings.HasPrefix(name, "<") {
			continue
		}
		// An attribute is always a path's last step, and may lack its @.
		if name != strings.TrimPrefix(from[matched], "@") {
			return link
		}
		matched++
		if matched < len(from) {
			continue
		}
		// A map takes groups for hints, so the new path needs none.
		var ancestors strings.Builder
		for _, step := range slices.Concat([]string{"<Schema>"}, to[:len(to)-1]) {
			ancestors.WriteString("/*[local-name()='" + step + "']")
		}
		return ancestors.String() + link[at[0]:at[2]] + strings.TrimPrefix(to[len(to)-1], "@") + link[at[3]:]
	}
	return link
}

// FollowMoves returns a .btm map with its links after some moves of the schema's nodes, or nil if it needs no change.
//
// A stylesheet's paths depend on its loops, which a move may break in ways that no new path mends. So such a file is
// only reported as doubtful if it names a node that has moved, as is a map with inline XSLT or several messages on one side.
func (s *Schema) FollowMoves(name string, moves []Move) (updated []byte, isDoubtful bool) {
	data, err := fs.ReadFile(s.fsys, name)
	if err != nil {
		return nil, false
	}
	var names []string
	for _, m := range moves {
		from := stepsOf(m.From)
		names = append(names, strings.TrimPrefix(from[len(from)-1], "@"))
	}
	if !slices.ContainsFunc(names, func(name string) bool { return mentions(data, name) }) {
		return nil, false
	}
	file, err := xmledit.Parse(name, data)
	if err != nil || !strings.EqualFold(path.Ext(name), ".btm") {
		return nil, true
	}
	isOwn := func(side string) bool {
		tree := file.Root.Child("", side)
		isDoubtful = isDoubtful || tree.Child(xsd, "schema") != nil
		located, _, err := s.files.LocateSchema(name, tree.Child("", "Reference").Get("Location"), "")
		return err == nil && located == s.Path
	}
	isSource, isTarget := isOwn("SrcTree"), isOwn("TrgTree")
	follow := func(e *xmledit.Element, attribute string, isAboutSchema bool) {
		link, exists := e.Lookup(attribute)
		if !exists || !isAboutSchema {
			return
		}
		for _, m := range moves {
			link = m.inMapPath(link)
		}
		e.Set(attribute, link)
	}
	for e := range file.Root.All() {
		switch {
		case e.Local == "Link":
			follow(e, "LinkFrom", isSource)
			follow(e, "LinkTo", isTarget)
		case e.Parent.Is("", "TestValues"):
			follow(e, "Query", isSource)
		case e.Parent.Is("", "ConstantValues"):
			follow(e, "Query", isTarget)
		case e.Local == "Script" && strings.HasPrefix(e.Get("Language"), "Xslt") && (isSource || isTarget):
			isDoubtful = isDoubtful || slices.ContainsFunc(names, func(name string) bool { return strings.Contains(e.Markup(), name) })
		}
	}
	if slices.Equal(file.Bytes(), data) {
		return nil, isDoubtful
	}
	return file.Bytes(), isDoubtful
}
