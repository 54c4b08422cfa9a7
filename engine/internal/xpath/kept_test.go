package xpath

import (
	"testing"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

type readTexts []string

func (r *readTexts) Read(n xmldoc.Node)    { *r = append(*r, n.Text()) }
func (*readTexts) Found(xmldoc.Node)       {}
func (*readTexts) Select(predicate func()) { predicate() }

func TestAKeptPathFollowsItsNamespacesAndItsWatcher(t *testing.T) {
	document := parseDocument(t, `<r><a xmlns="one">one</a><a xmlns="two">two</a></r>`)
	for _, space := range []string{"one", "two", "one"} {
		compiled, err := Compile("r/p:a", Env{IsWatched: true, Namespaces: func(string) (string, bool) { return space, true }})
		if err != nil {
			t.Fatal(err)
		}
		var read readTexts
		got, err := compiled.String(&Context{Watcher: &read}, document)
		if err != nil || got != space || len(read) != 1 || read[0] != space {
			t.Errorf("in %s the path gives %q and reads %q: %v", space, got, read, err)
		}
	}
	for range 2 {
		if _, err := Compile("r/p:a", Env{IsWatched: true}); err == nil {
			t.Error("an undeclared prefix is taken")
		}
	}
}
