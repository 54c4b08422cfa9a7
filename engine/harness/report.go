package harness

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Passed reports whether every expectation held.
func (r *Result) Passed() bool { return len(r.Failures) == 0 }

// String returns the result for people: one line, and then each failure and note.
func (r *Result) String() string {
	text := "ok    " + diag.Visible(r.Name)
	if !r.Passed() {
		text = "FAIL  " + diag.Visible(r.Name) + "\n" + r.failureText()
	}
	for _, recorded := range r.NewErrors {
		text += "\n" + recorded.String()
	}
	for _, note := range r.Notes {
		text += "\nnote: " + note
	}
	return strings.ReplaceAll(text, "\n", "\n      ")
}

func (r *Result) failureText() string {
	lines := make([]string, len(r.Failures))
	for i, failure := range r.Failures {
		lines[i] = failure.String()
	}
	if r.fault != "" {
		return strings.Join(lines, "\n")
	}
	folder := diag.Visible(r.Workspace)
	if strings.ContainsAny(folder, " &()'") {
		folder = `"` + folder + `"`
	}
	return strings.Join(lines, "\n") + "\nto look into it: debatch serve " + folder
}

// Count returns how many results passed and how many failed.
func Count(results []Result) (passed, failed int) {
	for _, r := range results {
		if r.Passed() {
			passed++
		}
	}
	return passed, len(results) - passed
}

// Report is all that a run of the tests found.
type Report struct {
	Results []Result
	Skipped []Skipped
	// Coverage is nil unless it was measured.
	Coverage []*MapCoverage
}

// WriteJSON writes one line for each result, then a summary with what was skipped and the coverage.
func (report Report) WriteJSON(w io.Writer) error {
	results, skipped := report.Results, report.Skipped
	out := json.NewEncoder(w)
	for _, r := range results {
		if err := out.Encode(struct {
			Result
			Passed bool `json:"passed"`
		}{r, r.Passed()}); err != nil {
			return err
		}
	}
	passed, failed := Count(results)
	last := map[string]any{"summary": map[string]int{"passed": passed, "failed": failed}}
	if len(skipped) > 0 {
		last["skipped"] = skipped
	}
	if report.Coverage != nil {
		last["coverage"] = report.Coverage
	}
	return out.Encode(last)
}

// WriteJUnit writes the XML report that CI servers show.
func (report Report) WriteJUnit(w io.Writer) error {
	results, skipped := report.Results, report.Skipped
	var t xmldoc.Tree
	open := func(name string, attributes ...any) {
		t.Open(xmldoc.NewName("", "", name))
		for i := 0; i < len(attributes); i += 2 {
			t.Attribute(xmldoc.NewName("", "", fmt.Sprint(attributes[i])), diag.Visible(fmt.Sprint(attributes[i+1])))
		}
	}
	_, failed := Count(results)
	document := t.OpenDocument()
	open("testsuites", "tests", len(results)+len(skipped), "failures", failed)
	open("testsuite", "name", "debatch", "tests", len(results)+len(skipped), "failures", failed, "skipped", len(skipped))
	for _, r := range results {
		open("testcase", "classname", r.Workspace, "name", r.Name, "time", fmt.Sprintf("%.3f", r.Duration.Seconds()))
		if !r.Passed() {
			open("failure", "message", r.Failures[0].Message)
			t.Text(r.failureText())
			t.Close()
		}
		if len(r.Notes) > 0 {
			open("system-out")
			t.Text(strings.Join(r.Notes, "\n"))
			t.Close()
		}
		t.Close()
	}
	for _, s := range skipped {
		open("testcase", "classname", s.Name, "name", s.Name)
		open("skipped", "message", s.Reason)
		t.Close()
		t.Close()
	}
	t.Close()
	t.Close()
	t.Close()
	_, err := w.Write(append(xmldoc.AppendWith(nil, document, xmldoc.WriteOptions{Indent: true, Declaration: true}), '\n'))
	return err
}
