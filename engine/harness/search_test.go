package harness_test

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine/harness"
)

func TestNothingThatLooksLikeATestIsPassedOverInSilence(t *testing.T) {
	for name, c := range map[string]struct {
		// files are paths, or LINK>TARGET. Each gets a text that suits its name, with a count that is wrong.
		files, want string
	}{
		"capitals":                {"w/debatch.yaml w/in.xml w/Expected/expect.yaml", "FAIL  w\n      1 messages were read"},
		"Cases":                   {"w/debatch.yaml w/Cases/a/in.xml w/Cases/a/expected/expect.yaml", "FAIL  w/Cases/a\n      1 messages were read"},
		"debatch.yml":             {"w/debatch.yml w/in.xml w/captured/a.xml", "FAIL  w\n      w/debatch.yml is not read"},
		"Notepad's extension":     {"w/debatch.yaml.txt w/cases/a/in.xml", "FAIL  w\n      w/debatch.yaml.txt is not read"},
		"no configuration":        {"w/in.xml w/expected/expect.yaml", "FAIL  w\n      it has expectations, but no debatch.yaml"},
		"another tool's":          {"w/expected/a.xml", "skip  w: it has an expected or captured folder"},
		"swapped letters":         {"w/debatch.yaml w/in.xml w/expcetde/a.xml", "FAIL  w\n      w/expcetde is not read: rename it to expected"},
		"captures":                {"w/debatch.yaml w/in.xml w/captures/a.xml", "rename it to captured"},
		"captures as well":        {"w/debatch.yaml w/in.xml w/captures/a.xml w/expected/expect.yaml", "FAIL  w\n      w/captures is not read"},
		"captures in a case":      {"w/debatch.yaml w/cases/a/in.xml w/cases/a/captures/a.xml w/cases/a/expected/expect.yaml", "w/cases/a/captures is not read: rename"},
		"an old copy":             {"w/debatch.yaml w/in.xml w/expected-old/a.xml w/expected/expect.yaml", "note: the folder w/expected-old is not read"},
		"no cases":                {"w/debatch.yaml w/cases/.gitkeep", "skip  w/cases: it holds no case"},
		"cases that lead nowhere": {"w/debatch.yaml w/cases>gone", "FAIL  w/cases\n"},
		"tests for cases":         {"w/debatch.yaml w/tests/a/in.xml w/tests/a/captured/a.xml", "FAIL  w/tests/a"},
		"a case too deep":         {"w/debatch.yaml w/cases/y/m/d/in.xml w/cases/y/m/d/captured/a.xml", "FAIL  w/cases/y/m/d"},
		"a case with no file":     {"w/debatch.yaml w/cases/a/input/in.xml w/cases/a/expected/expect.yaml", "w/cases/a holds no input file"},
		"a case as a file":        {"w/debatch.yaml w/cases/in.xml", "skip  w/cases/in.xml"},
		"a hidden case":           {"w/debatch.yaml w/cases/.a/in.xml", "skip  w/cases/.a"},
		"no expectations yet":     {"w/debatch.yaml w/in.xml", "skip  w: its input has no expected"},
		"a linked case":           {"w/debatch.yaml .far/in.xml .far/expected/expect.yaml w/cases/a>../../.far", "FAIL  w/cases/a\n      1 messages were read"},
		"a linked workspace":      {".far/w/debatch.yaml w>.far/w", "skip  w: links to folders are not searched"},
		"a link to nowhere":       {"w/debatch.yaml w/in.xml w/expected>gone", "FAIL  w\n"},
	} {
		t.Run(name, func(t *testing.T) {
			fsys := fstest.MapFS{}
			for file := range strings.FieldsSeq(c.files) {
				link, target, isLink := strings.Cut(file, ">")
				switch {
				case isLink:
					fsys[link] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
				case strings.Contains(file, "debatch.y"):
					fsys[file] = &fstest.MapFile{Data: []byte("input: in.xml")}
				case strings.HasSuffix(file, "expect.yaml"):
					fsys[file] = &fstest.MapFile{Data: []byte("messages: 2")}
				default:
					fsys[file] = &fstest.MapFile{Data: []byte("<a/>")}
				}
			}
			suite, err := harness.Search(fsys, ".")
			if err != nil {
				t.Fatal(err)
			}
			suite.SkipNew()
			var said strings.Builder
			for result := range harness.Run(t.Context(), fsys, suite.Cases, harness.Options{}) {
				said.WriteString(result.String() + "\n")
			}
			for _, skipped := range suite.Skipped {
				said.WriteString(skipped.String() + "\n")
			}
			checkSays(t, said.String(), c.want)
		})
	}
}

func TestFoldersThatOverlapOrHoldNothing(t *testing.T) {
	fsys := folder(map[string]string{"a/w/debatch.yaml": "", "a/w/expected/expect.yaml": "", "b/other.txt": ""})
	suite, err := harness.Search(fsys, "a", "a/w", "a/w/debatch.yaml", "b")
	if err != nil || len(suite.Cases) != 1 || len(suite.Skipped) != 1 || suite.Skipped[0].Name != "b" {
		t.Errorf("%+v, %v", suite, err)
	}
}
