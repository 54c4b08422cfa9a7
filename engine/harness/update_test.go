package harness_test

import (
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/engine/harness"
)

// update carries out an update, and returns its result and the files that it changed, each after + or -.
func update(t *testing.T, fsys fstest.MapFS) (harness.Result, string) {
	t.Helper()
	result := run(t, fsys, harness.Options{Update: true})[0]
	var changes []string
	for _, name := range slices.Sorted(maps.Keys(result.Snapshot)) {
		sign := "+"
		fsys[name] = &fstest.MapFile{Data: result.Snapshot[name]}
		if result.Snapshot[name] == nil {
			sign = "-"
			delete(fsys, name)
		}
		changes = append(changes, sign+strings.TrimPrefix(name, "expected/"))
	}
	if again := run(t, fsys, harness.Options{})[0]; again.Passed() != result.Passed() {
		t.Errorf("the update said:\n%s\nbut the test then says:\n%s", result.String(), again.String())
	}
	return result, strings.Join(changes, " ")
}

func TestAnUpdateChangesOnlyItsOwnFiles(t *testing.T) {
	const listed, ofVersion1 = "messages: 2\nsnapshots: [000001.xml, old.xml]", "messages: 2"
	for name, c := range map[string]struct {
		files            map[string]string
		changes, failure string
	}{
		"a new test": {map[string]string{}, "+000001.xml +000002.xml +expect.yaml", ""},
		"listed snapshots": {
			map[string]string{"expected/expect.yaml": listed, "expected/000001.xml": "<a/>", "expected/old.xml": "<a/>", "expected/NOTES.md": "mine"},
			"+000001.xml +000002.xml +expect.yaml -old.xml", "",
		},
		"a file of the user's": {
			map[string]string{"expected/expect.yaml": listed, "expected/000001.xml": first, "expected/agreed.xml": "<a/>"},
			"+000002.xml +expect.yaml", "yours to delete",
		},
		"a file of the user's in the way": {
			map[string]string{"expected/expect.yaml": listed, "expected/000001.xml": first, "expected/000002.xml": "<a/>"},
			"+expect.yaml", "000002.xml was not updated",
		},
		"one in the way but for letter case": {
			map[string]string{"expected/expect.yaml": listed, "expected/000001.xml": first, "expected/000002.XML": "<a/>"},
			"+expect.yaml", "yours to delete",
		},
		"files from before any update": {
			map[string]string{"expected/000001.xml": "<a/>", "expected/000002.xml": second}, "+expect.yaml", "000001.xml was not updated",
		},
		"version 1, up to date": {
			map[string]string{"expected/expect.yaml": ofVersion1, "expected/000001.xml": first, "expected/000002.xml": second}, "", "",
		},
		"version 1, out of date": {
			map[string]string{"expected/expect.yaml": ofVersion1, "expected/000001.xml": "<a/>", "expected/000002.xml": second, "expected/000003.xml": "<a/>"},
			"+000001.xml -000003.xml +expect.yaml", "",
		},
		"version 1, with a file of the user's": {
			map[string]string{"expected/expect.yaml": ofVersion1, "expected/000001.xml": first, "expected/000002.xml": second, "expected/agreed.xml": "<a/>"},
			"", "yours to delete",
		},
		"a list that leads outside": {
			map[string]string{"expected/expect.yaml": "messages: 2\nsnapshots: [../in.xml]"}, "+000001.xml +000002.xml +expect.yaml", "",
		},
		"an output that BizTalk did not send": {map[string]string{"captured/a.xml": first}, "+expect.yaml", "captured/ has no such file"},
		"a capture that differs":              {map[string]string{"captured/a.xml": first, "captured/b.xml": first}, "+expect.yaml", "differs"},
		"messages": {
			map[string]string{"expected/messages/.gitkeep": ""}, "+000001.xml +000002.xml +expect.yaml +messages/000001.xml +messages/000002.xml", "",
		},
		"a folder with a capital": {map[string]string{"Expected/.gitkeep": ""}, "+Expected/000001.xml +Expected/000002.xml +Expected/expect.yaml", ""},
	} {
		t.Run(name, func(t *testing.T) {
			fsys := orders(c.files)
			result, changes := update(t, fsys)
			if changes != c.changes {
				t.Errorf("want the changes %q, got %q", c.changes, changes)
			}
			checkSays(t, failuresOf(result), c.failure)
			if _, changes := update(t, fsys); changes != "" {
				t.Errorf("a second update changed %s", changes)
			}
		})
	}
}

func TestAnUpdateLeavesANoteThatDiffersFromAnOutputOnlyInLetterCase(t *testing.T) {
	fsys := folder(map[string]string{"debatch.yaml": "input: in.xml\nsend: [file: notes.md]", "in.xml": "<a/>", "expected/NOTES.md": "mine"})
	result, changes := update(t, fsys)
	if changes != "+expect.yaml" || result.Passed() {
		t.Errorf("it changed %s, and says %s", changes, result.String())
	}
}

func TestAnUpdateKeepsWhatWasWrittenByHand(t *testing.T) {
	for before, after := range map[string]string{
		"# mine\nignore: //@at\nmessages: 9 # counted\n": "# mine\nignore: //@at\nmessages: 2 # counted\n",
		"# only a remark\r\n":                            "# only a remark\nmessages: 2\n",
	} {
		fsys := orders(map[string]string{"expected/expect.yaml": before})
		update(t, fsys)
		want := after + "snapshots:\n- 000001.xml\n- 000002.xml\n"
		if diff := cmp.Diff(want, string(fsys["expected/expect.yaml"].Data)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestAnUpdateChangesNothingBehindALink(t *testing.T) {
	for link, target := range map[string]string{
		"w/cases":                          "../far/cases",
		"w/cases/one":                      "../../far/cases/one",
		"w/cases/one/expected":             "../../../far/cases/one/expected",
		"w/cases/one/expected/000001.xml":  "../../../../far/cases/one/expected/000001.xml",
		"w/cases/one/expected/expect.yaml": "../../../../far/cases/one/expected/expect.yaml",
	} {
		fsys := folder(map[string]string{"w/debatch.yaml": ""})
		for name, text := range map[string]string{"in.xml": "<a/>", "expected/000001.xml": "<old/>", "expected/expect.yaml": "messages: 5"} {
			fsys["far/cases/one/"+name] = &fstest.MapFile{Data: []byte(text)}
			if near := "w/cases/one/" + name; !strings.HasPrefix(near, link) {
				fsys[near] = &fstest.MapFile{Data: []byte(text)}
			}
		}
		fsys[link] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		cases, err := harness.Find(fsys, "w")
		if err != nil || len(cases) != 1 {
			t.Fatalf("%s: found %v: %v", link, cases, err)
		}
		for result := range harness.Run(t.Context(), fsys, cases, harness.Options{Update: true}) {
			checkSays(t, failuresOf(result), link+" is a link")
			if result.Snapshot != nil {
				t.Errorf("%s: it changes %d files", link, len(result.Snapshot))
			}
		}
	}
}

func TestSnapshotsCatchLaterChanges(t *testing.T) {
	for name, c := range map[string]struct{ before, after, failure string }{
		"outputs where there were none": {"receive: {xpath: /*/*, recoverable: true}\nsend: [filter: BTS.MessageType = 'x']", "receive: {xpath: /*/*}", "is not expected"},
		"a lost encoding":               {"send: [{name: a, encoding: utf-16}]", "send: [name: a]", "the fixture is in utf-16"},
		"a lost file called like notes": {"send: [{name: a}, {name: b, file: log.md}]", "send: [name: a]", "log.md: no such output"},
		"a folder called messages":      {"send: [file: messages/a.xml]", "send: [file: messages/b.xml]", "is called messages/b.xml"},
	} {
		t.Run(name, func(t *testing.T) {
			fsys := folder(map[string]string{"debatch.yaml": "input: in.xml\n" + c.before, "in.xml": "<a><b>1</b></a>"})
			result, _ := update(t, fsys)
			checkSays(t, failuresOf(result), "")
			fsys["debatch.yaml"].Data = []byte("input: in.xml\n" + c.after)
			checkSays(t, failuresOf(run(t, fsys, harness.Options{})[0]), c.failure)
		})
	}
}
