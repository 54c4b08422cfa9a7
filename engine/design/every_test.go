package design

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xmledit"
	"github.com/debatch/debatch/samples"
)

// edits returns everything that can be done to a node, by name.
func edits(n *Node) map[string]func(*Node) error {
	all := map[string]func(*Node) error{
		"delete":   (*Node).Delete,
		"dissolve": (*Node).Dissolve,
		"unshare":  (*Node).Unshare,
		"envelope": func(n *Node) error { return second(n.MakeEnvelope()) },
		"header":   func(n *Node) error { return n.MoveToFrame(frameBeside(n, false)) },
		"trailer":  func(n *Node) error { return n.MoveToFrame(frameBeside(n, true)) },
		"each":     func(n *Node) error { return n.OnePerMessage(frameBeside(n, false), frameBeside(n, true)) },
	}
	for _, kind := range []Kind{Record, Field, Attribute, Choice} {
		all["add first "+string(kind)] = func(n *Node) error { return second(n.Add(kind, "New", 0)) }
		all["add last "+string(kind)] = func(n *Node) error { return second(n.Add(kind, "New", len(n.Children()))) }
	}
	if n.Kind != Top {
		all["wrap"] = func(n *Node) error { return second(n.Wrap(Record, "Around")) }
		all["group"] = func(n *Node) error { return second(n.Wrap(Sequence, "")) }
		all["copy"] = func(n *Node) error { return second(n.Duplicate("Copy", n.Index())) }
		all["move first"] = func(n *Node) error { return n.MoveTo(n.Parent, 0) }
		all["move last"] = func(n *Node) error { return n.MoveTo(n.Parent, len(n.Parent.Children())-1) }
		all["move in"] = func(n *Node) error { return n.MoveTo(n.Parent.Children()[0], 0) }
	}
	if n.Kind != Top && !n.IsRoot() {
		all["move out"] = func(n *Node) error { return n.MoveTo(n.Parent.Parent, n.Parent.Index()) }
	}
	if n.Kind == Record && n.IsPositional() {
		all["field"] = func(n *Node) error { return second(n.MakeField(1, 12)) }
		all["stop"] = func(n *Node) error { return second(n.MoveStop(0, 2)) }
	}
	for _, setting := range n.Settings() {
		values := [...][]string{Text: {"Other"}, Number: {"3"}, Flag: {"true", "false"}, Word: setting.Words, Characters: {"<", `\t`}}[setting.Form]
		if strings.HasSuffix(setting.Key, "Occurs") {
			values = []string{"0", "2", "unbounded"}
		}
		for _, value := range append(values[:min(len(values), 3):min(len(values), 3)], "") {
			all["set "+setting.Key+" "+value] = func(n *Node) error { return n.Set(setting.Key, value) }
		}
	}
	return all
}

func second[T any](_ T, err error) error { return err }

func frameBeside(n *Node, isTrailer bool) Frame {
	frame := Frame{IsTrailer: isTrailer}
	frame.Path = path.Join(path.Dir(n.schema.Path), "New"+frame.Title()+".xsd")
	return frame
}

func load(fsys fs.FS, name string) error {
	return second(schema.NewLoader(artefact.NewFiles(fsys)).Load(name))
}

// TestEveryEditLoadsAndChangesOnlyItsOwnTags tries the project's schemas, and those below DEBATCH_SCHEMAS if that is set.
// With DEBATCH_EDITED it also saves each result in a folder of its own, for another XSD processor to judge.
func TestEveryEditLoadsAndChangesOnlyItsOwnTags(t *testing.T) {
	trees := []fs.FS{os.DirFS("testdata"), samples.FS}
	if more := os.Getenv("DEBATCH_SCHEMAS"); more != "" {
		trees = []fs.FS{os.DirFS(more)}
	}
	made, refused := 0, 0
	for _, tree := range trees {
		err := fs.WalkDir(tree, ".", func(name string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(name) != ".xsd" || load(tree, name) != nil {
				return err
			}
			s, err := Open(tree, name)
			if err != nil {
				return err
			}
			for _, n := range tried(s) {
				for label, edit := range edits(n) {
					if changed, isMade := tryEdit(t, tree, n, label, edit); isMade {
						made++
						save(t, name, fmt.Sprint(made), label+" on "+n.ID(), changed)
					} else {
						refused++
					}
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if made < refused/2 {
		t.Errorf("only %d edits were made", made)
	}
	t.Logf("%d edits were made, and %d refused or without effect", made, refused)
}

// tried returns one node of each sort that a schema has.
func tried(s *Schema) (nodes []*Node) {
	seen := map[string]bool{}
	for _, n := range s.Distinct() {
		sort := fmt.Sprint(n.Kind, n.use == n.declaration, n.Sharing() == "", n.IsPositional(), n.IsRoot(), n.Parent != nil && n.Parent.IsGroup())
		if !seen[sort] {
			seen[sort] = true
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func tryEdit(t *testing.T, tree fs.FS, at *Node, label string, edit func(*Node) error) (Changed, bool) {
	t.Helper()
	s, err := Open(tree, at.schema.Path)
	if err != nil {
		t.Fatal(err)
	}
	n := s.Find(at.ID())
	changed, err := s.Change(func() (*Node, error) { return nil, edit(n) })
	for name, data := range changed.Files {
		before, err := fs.ReadFile(tree, name)
		if err != nil || name == s.Path {
			if err := load(s.fsys, name); err != nil {
				t.Errorf("%s: after %s on %s: %v", name, label, at.ID(), err)
			}
		}
		if tag := strayChange(t, before, data, at, label); tag != "" {
			t.Errorf("%s: %s on %s changed %s", name, label, at.ID(), tag)
		}
	}
	return changed, err == nil && len(changed.Files) > 0
}

// tagPattern matches a tag with all that stands between it and the tag before.
var tagPattern = regexp.MustCompile(`[^<]*<(?:!--(?s:.*?)--|(?:[^>"']|"[^"]*"|'[^']*')*)>`)

// follows matches the tags that must follow an edit elsewhere: numbers, paths, references, and those that open to take children.
var follows = regexp.MustCompile(`sequence_number|xpath|ref=|substitutionGroup|xmlns|[:<]schemaInfo|properties>|rootTypeName|` +
	`(complexType|sequence|extension|annotation|appinfo)[^<]*/>`)

// mayIndent matches the edits that indent the node's siblings anew, if a new sequence must take them in.
var mayIndent = regexp.MustCompile(`^(add|move|wrap|group|dissolve|copy|set attribute)`)

// strayChange returns a tag outside its node that an edit has changed or lost, or whose spacing it has; or "".
func strayChange(t *testing.T, before, after []byte, n *Node, label string) string {
	t.Helper()
	if before == nil || label == "header" || label == "trailer" || label == "each" {
		return ""
	}
	if !bytes.Equal(before[:2], after[:2]) {
		return "with the byte order mark"
	}
	old, now := textOf(t, before), textOf(t, after)
	// Only the tags between the start and the end that the two texts share need a look.
	from := strings.LastIndexByte(old[:inspect.Agreement(old, now)], '>') + 1
	shared := 0
	for shared < min(len(old), len(now))-from && old[len(old)-1-shared] == now[len(now)-1-shared] {
		shared++
	}
	shared -= strings.IndexByte(old[len(old)-shared:], '>') + 1
	kept := map[string]int{}
	for _, tag := range tagPattern.FindAllString(now[from:len(now)-shared], -1) {
		kept[tag]++
	}
	// isOwn takes the offset after a tag. The start tags of xs:schema and of the root get prefixes and promotions.
	isOwn := func(end int) bool {
		holds := func(e *xmledit.Element) bool {
			return e != nil && e.Parent != nil && e.Span.Start < end && end <= e.Span.End && bytes.Equal(e.File.Bytes(), before)
		}
		root := append(n.Lineage(), n)[0].declaration
		return holds(n.use) || holds(n.declaration) || holds(n.complexType) || holds(root) && !strings.Contains(old[root.Span.Start+1:end], "<") ||
			n.CanHold() && slices.ContainsFunc(n.Members(), func(member *Node) bool { return holds(member.use) || holds(member.declaration) })
	}
	var others []string
	for _, at := range tagPattern.FindAllStringIndex(old[from:len(old)-shared], -1) {
		if tag := old[from+at[0] : from+at[1]]; !isOwn(from+at[1]) && !follows.MatchString(tag) {
			others = append(others, tag)
		}
	}
	// The blank lines around a node that goes are joined, so one tag may have other space before it.
	respaced := 0
	for _, tag := range others {
		kept[tag]--
		if kept[tag] >= 0 {
			continue
		}
		respaced++
		if !strings.Contains(now, strings.TrimSpace(tag)) || respaced > 1 && !mayIndent.MatchString(label) {
			return tag
		}
	}
	return ""
}

func textOf(t *testing.T, data []byte) string {
	t.Helper()
	_, source, err := xmldoc.Parse("edited.xsd", data)
	if err != nil {
		t.Fatal(err)
	}
	return source.Text
}

func save(t *testing.T, name, number, label string, changed Changed) {
	t.Helper()
	folder := os.Getenv("DEBATCH_EDITED")
	if folder == "" {
		return
	}
	changed.Files["edit.txt"] = []byte(name + "\n" + label + "\n")
	for file, data := range changed.Files {
		file = filepath.Join(folder, number, file)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, data, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}
