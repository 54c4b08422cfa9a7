// Package harness runs workspaces as tests, for debatch test and for go test.
//
// A workspace is a test if it has an expected or a captured folder. Each folder under cases is one more,
// with an input of its own:
//
//	debatch.yaml
//	expected/            what the input that debatch.yaml names must give
//	cases/month-end/
//	    orders.txt       the case's input
//	    case.yaml        for an application, what arrives at which port
//	    expected/        snapshots of the outputs, and expect.yaml with counts, properties and errors
//	    captured/        output files from BizTalk, which are never rewritten
//
// Tests run with a fixed clock and fixed GUIDs, unless the workspace sets its own.
package harness

import (
	"context"
	"io/fs"
)

// Case is one input of a workspace.
type Case struct {
	// Name is the case's folder, which holds its expectations.
	Name string `json:"name"`
	// Workspace is the folder of its debatch.yaml.
	Workspace string `json:"workspace"`
	// IsNew marks a workspace that has an input but no expectations yet, and so is not yet a test.
	IsNew bool `json:"-"`

	// fault says why a folder that was plainly meant as a test cannot run. Such a case fails.
	fault string
}

// TB is the part of testing.T that Test needs.
type TB[T any] interface {
	Context() context.Context
	Helper()
	Error(args ...any)
	Log(args ...any)
	Run(name string, f func(T)) bool
}

// Test runs every test at or below a folder as a subtest. Finding none is a failure.
// It writes nothing, so it disregards Options.Update, under which any output would pass.
func Test[T TB[T]](t T, fsys fs.FS, folder string, o Options) {
	t.Helper()
	o.Update = false
	suite, err := Search(fsys, folder)
	if err != nil {
		t.Error(err)
	}
	suite.SkipNew()
	for _, skipped := range suite.Skipped {
		t.Log(skipped)
	}
	if len(suite.Cases) == 0 {
		t.Error("no workspace at or below " + folder + " has expectations")
	}
	for result := range Run(t.Context(), fsys, suite.Cases, o) {
		t.Run(result.Name, func(t T) {
			t.Helper()
			for _, failure := range result.Failures {
				t.Error(failure)
			}
			for _, note := range result.Notes {
				t.Log(note)
			}
		})
	}
}
