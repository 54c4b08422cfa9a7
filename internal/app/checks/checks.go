// Package checks judges a workspace that is a test, as debatch test does, and makes a test of one that is not.
package checks

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/harness"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/config"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/work"
)

// Feature is the Test tab.
var Feature = scene.Feature{Actions: []scene.Action{Judge{}, OpenCase{}, ExpectResults{}}}

// maxJudgedUnasked is the size of the largest workspace whose tests run again on every edit.
const maxJudgedUnasked = 1 << 20

// JudgesUnasked reports whether the workspace is a test that is small enough to judge after every run.
func JudgesUnasked(s *scene.Scene) bool {
	size := 0
	for _, data := range s.Files {
		size += len(data)
	}
	return size <= maxJudgedUnasked && s.IsTest()
}

// runTests does what `debatch test` does in a folder of these files.
func runTests(files map[string][]byte, o harness.Options) []harness.Result {
	fsys := work.FS(files)
	// Walking files that are in memory cannot fail.
	cases, _ := harness.Find(fsys, ".")
	cases = slices.DeleteFunc(cases, func(c harness.Case) bool { return c.Workspace != "." || c.IsNew && (!o.Update || len(cases) > 1) })
	return slices.AppendSeq([]harness.Result{}, harness.Run(context.Background(), fsys, cases, o))
}

func failed(result harness.Result) bool { return len(result.Failures) > 0 }

// Fails reports whether the workspace has been judged, and found wanting.
func Fails(s *scene.Scene) bool { return slices.ContainsFunc(s.Run().Tests, failed) }

// Coverage returns what the workspace's tests reach of a map, or nil if they have not been judged or do not load it.
func Coverage(s *scene.Scene, file string) *harness.MapCoverage {
	all := s.Run().Coverage
	if i := slices.IndexFunc(all, func(m *harness.MapCoverage) bool { return m.File == file }); i >= 0 {
		return all[i]
	}
	return nil
}

// inputOf returns the input of a case under cases, or "" for the workspace's own.
// A case of an application may have any number of inputs, replies and stand-ins, so it is judged but cannot be opened.
func inputOf(s *scene.Scene, folder string) string {
	for _, name := range slices.Sorted(maps.Keys(s.Files)) {
		if folder != "." && path.Dir(name) == folder && !isNote(name) {
			return name
		}
	}
	return ""
}

// Judge checks the workspace's expectations.
type Judge struct{}

// Do implements scene.Action.
func (Judge) Do(s *scene.Scene) error {
	run := s.Run()
	tally := new(engine.Coverage)
	run.Tests = runTests(s.Files, harness.Options{Engine: engine.Options{Coverage: tally}})
	run.Coverage = tally.Maps()
	isFirst := !s.View.Judged
	s.View.Judged = true
	// Whoever opens a failing test has come to see the failure.
	if i := slices.IndexFunc(run.Tests, failed); i >= 0 && isFirst {
		s.View.Tab = scene.TestTab
		return OpenCase{Folder: run.Tests[i].Name}.Do(s)
	}
	return nil
}

// OpenCase runs the input of one test case.
type OpenCase struct {
	Folder string `json:"folder"`
}

// Do implements scene.Action.
func (a OpenCase) Do(s *scene.Scene) error {
	if input := inputOf(s, a.Folder); input != s.Case {
		s.Case = input
		s.Seek()
	}
	return nil
}

// ExpectResults does what debatch test --update does.
type ExpectResults struct{}

// Intent implements scene.Undoable.
func (ExpectResults) Intent() work.Intent { return work.Intent{Label: "expecting these results"} }

// Do implements scene.Action.
func (ExpectResults) Do(s *scene.Scene) error {
	results := runTests(s.Files, harness.Options{Update: true})
	for _, result := range results {
		for _, name := range slices.Sorted(maps.Keys(result.Snapshot)) {
			if err := update(s, name, result.Snapshot[name]); err != nil {
				return err
			}
		}
	}
	// An update judges each case as if its snapshot had been written, so these failures will stay.
	i := slices.IndexFunc(results, failed)
	switch {
	case i < 0:
		return nil
	case hasCaptured(s, results[i].Name):
		return errors.New("the test still fails. " + capturedStays)
	}
	return errors.New("the test still fails, on something that no snapshot settles: " + results[i].Failures[0].Message)
}

const capturedStays = "A file under captured/ is what BizTalk wrote, so it is never rewritten. " +
	"Change the schemas or the map until the output matches it, or remove that file"

func update(s *scene.Scene, name string, snapshot []byte) error {
	if snapshot == nil {
		return s.Remove(name)
	}
	return s.Write(name, snapshot)
}

func hasCaptured(s *scene.Scene, folder string) bool {
	prefix := strings.ToLower(path.Join(folder, "captured")) + "/"
	return slices.ContainsFunc(s.Names(), func(name string) bool { return strings.HasPrefix(strings.ToLower(name), prefix) })
}

// AsTest returns the files that the run read, with what it gives as their expectations.
func AsTest(s *scene.Scene) (map[string][]byte, error) {
	files, input := s.FilesRead(), s.InputName()
	if c, err := config.Parse(s.PlainDocument(inspect.ConfigName).Text); err == nil && !s.IsApplication() && s.Load().Pipeline.InputName() != input {
		delete(files, input)
		files[path.Base(input)] = s.Files[input]
		c.Set("input", config.Scalar(path.Base(input)))
		files[inspect.ConfigName] = []byte(c.String())
	}
	for _, result := range runTests(files, harness.Options{Update: true}) {
		if failed(result) {
			return nil, errors.New("this cannot be a test yet: " + result.Failures[0].Message)
		}
		maps.Copy(files, result.Snapshot)
	}
	// Git would otherwise change the line ends, on which the test depends.
	files[".gitattributes"] = []byte("* -text\n")
	return files, nil
}

func isNote(name string) bool {
	return strings.EqualFold(path.Ext(name), ".md") || strings.EqualFold(path.Base(name), "README.txt")
}
