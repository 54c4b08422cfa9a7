package btmedit

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/btm"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/samples"
)

// These tests hold on every map of the samples, and on every map below the folder that DEBATCH_MAPS names.

type realMap struct {
	name  string
	data  []byte
	graph *btm.Graph
}

func realMaps(t *testing.T) []realMap {
	t.Helper()
	folders := []fs.FS{samples.FS}
	if folder := os.Getenv("DEBATCH_MAPS"); folder != "" {
		folders = append(folders, os.DirFS(folder))
	}
	var found []realMap
	for _, fsys := range folders {
		files := artefact.NewFiles(fsys)
		options := btm.Options{Files: files, Schemas: schema.NewLoader(files)}
		must(t, fs.WalkDir(fsys, ".", func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.EqualFold(path.Ext(name), ".btm") {
				return err
			}
			data, err := fs.ReadFile(fsys, name)
			must(t, err)
			graph, err := btm.Draw(name, options)
			found = append(found, realMap{name, data, graph})
			return err
		}))
	}
	t.Logf("%d maps", len(found))
	return found
}

func (r realMap) open(t failer) *Map {
	m, err := Open(r.name, r.data)
	must(t, err)
	return m
}

func textOf(t failer, data []byte) string {
	_, source, err := xmldoc.Parse("map.btm", data)
	must(t, err)
	return source.Text
}

// A link that is drawn again gets the path that the file has for it. The exception is a path that has gone stale, or
// that another version of the mapper wrote: that must at least name the same element.
func TestPathsAreThoseOfTheFile(t *testing.T) {
	same, all := 0, 0
	for _, r := range realMaps(t) {
		m := r.open(t)
		for _, page := range r.graph.Pages {
			for _, drawn := range page.Links {
				link, err := m.link(drawn.ID[1:])
				must(t, err)
				for i, id := range []string{drawn.From, drawn.To} {
					node, written := r.graph.Node(id), endsOf(link)[i]
					if node == nil {
						continue
					}
					all++
					if node.Path() == written {
						same++
					} else if !strings.Contains(written, "'"+node.Name+"'") && node.Parent != nil {
						t.Errorf("%s: %s is written %s", r.name, node.Path(), written)
					} else {
						t.Logf("%s:\n%s\n%s", r.name, written, node.Path())
					}
				}
			}
		}
	}
	if same*100 < all*95 {
		t.Errorf("only %d of %d paths are the same", same, all)
	}
	t.Logf("%d of %d paths are the same", same, all)
}

// An edit makes a change to a map, and returns what takes it back, or nil if the map has nothing for it to change.
type edit func(t *rapid.T, m *Map) (undo func())

var anyText = rapid.StringOfN(rapid.RuneFrom([]rune("a <&>\"']\t\né☃😀")), 1, 12, -1)

func pick[T any](t *rapid.T, options []T) (chosen T, exists bool) {
	if len(options) == 0 {
		return chosen, false
	}
	return rapid.SampledFrom(options).Draw(t, "choice"), true
}

var reversibleEdits = []edit{
	func(t *rapid.T, m *Map) func() {
		if len(m.pages()) == 0 {
			return nil
		}
		page := rapid.IntRange(0, len(m.pages())-1).Draw(t, "page")
		id, err := m.AddFunctoid(page, rapid.SampledFrom([]int{107, 260, 703}).Draw(t, "kind"), Cell{50, 200})
		must(t, err)
		_, err = m.AddLink(page, "/*[local-name()='From']", id)
		must(t, err)
		_, err = m.AddLink(page, id, "/*[local-name()='To']")
		must(t, err)
		must(t, m.AddConstant(id, anyText.Draw(t, "constant")))
		return func() { m.RemoveFunctoid(id) }
	},
	func(t *rapid.T, m *Map) func() {
		f, exists := pick(t, m.functoids())
		if !exists || len(inputsOf(f)) < 2 {
			return nil
		}
		id, last := f.Get("FunctoidID"), len(inputsOf(f))-1
		must(t, m.MoveInput(id, 0, last))
		return func() { must(t, m.MoveInput(id, last, 0)) }
	},
	func(t *rapid.T, m *Map) func() {
		f, exists := pick(t, m.functoids())
		if !exists {
			return nil
		}
		copies := m.Duplicate([]string{f.Get("FunctoidID")})
		return func() { m.RemoveFunctoid(copies[0]) }
	},
	func(t *rapid.T, m *Map) func() {
		link, exists := pick(t, m.links())
		if !exists || !isNode(link.Get("LinkTo")) || len(withAttribute(m.links(), "LinkTo", link.Get("LinkTo"))) > 1 {
			return nil
		}
		id, to := link.Get("LinkID"), link.Get("LinkTo")
		must(t, m.Relink(id, "", "/*[local-name()='Other"+id+"']"))
		return func() { must(t, m.Relink(id, "", to)) }
	},
	func(t *rapid.T, m *Map) func() {
		if child(m.root, "TreeValues") == nil {
			return nil
		}
		must(t, m.SetNodeValue("/*[local-name()='Constant']", anyText.Draw(t, "value")))
		return func() { must(t, m.SetNodeValue("/*[local-name()='Constant']", "")) }
	},
	func(t *rapid.T, m *Map) func() {
		if len(m.pages()) == 0 {
			return nil
		}
		page := m.AddPage()
		return func() { must(t, m.RemovePage(page)) }
	},
}

// emptied matches an element with nothing in it, which an edit leaves as one tag however the file had it.
var emptied = regexp.MustCompile(`<(Links|Functoids|ConstantValues)(\s*/>|>\s*</\w+>)`)

func TestEditsThatAreTakenBackLeaveTheSameBytes(t *testing.T) {
	for _, r := range realMaps(t) {
		rapid.Check(t, func(t *rapid.T) {
			m := r.open(t)
			var undos []func()
			for _, change := range rapid.SliceOfN(rapid.SampledFrom(reversibleEdits), 1, 4).Draw(t, "edits") {
				if undo := change(t, m); undo != nil {
					undos = append(undos, undo)
					// The next edit starts from the bytes, as it does in the playground.
					reopened, err := Open(r.name, m.Bytes())
					must(t, err)
					*m = *reopened
				}
			}
			for _, undo := range slices.Backward(undos) {
				undo()
			}
			if bytes.Equal(m.Bytes(), r.data) {
				return
			}
			got, want := textOf(t, m.Bytes()), textOf(t, r.data)
			if got == want || emptied.ReplaceAllString(got, "<$1 />") != emptied.ReplaceAllString(want, "<$1 />") {
				t.Fatalf("%s has become\n%s\nfrom\n%s", r.name, got, want)
			}
		})
	}
}

func TestAnEditOfOneItemChangesNoByteOutsideIt(t *testing.T) {
	for _, r := range realMaps(t) {
		before := textOf(t, r.data)
		check := func(start, end int, change func(*Map) error) {
			m := r.open(t)
			must(t, change(m))
			after := textOf(t, m.Bytes())
			if after == before || !strings.HasPrefix(after, before[:start]) || !strings.HasSuffix(after, before[end:]) || !bytes.HasPrefix(m.Bytes(), r.data[:8]) {
				t.Fatalf("%s: an edit of %s gives\n%s", r.name, before[start:end], after)
			}
		}
		for _, page := range r.graph.Pages {
			for _, link := range page.Links[:min(len(page.Links), 3)] {
				check(link.Location.Span.Start, link.Location.Span.End, func(m *Map) error { return m.SetLinkProperty(link.ID[1:], Label, `<"é">`) })
			}
			for _, f := range page.Functoids {
				check(f.Location.Span.Start, f.Location.Span.End, func(m *Map) error {
					m.MoveFunctoids([]string{f.ID[1:]}, Cell{1, 1})
					if f.Script == nil || f.Script.Text == "" {
						return nil
					}
					return m.SetScript(f.ID[1:], f.Script.Language, f.Script.Text+"]]>\n")
				})
			}
		}
	}
}
