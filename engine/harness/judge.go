package harness

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/property"
)

// judge compares what the run gave with what is expected.
func (t *test) judge() (err error) {
	e := &t.folder.expectations
	t.xml, err = newXMLReader(e.Ignore, t.subject.Config().Namespaces)
	if err != nil {
		return diag.From(err)[0].At(diag.Span{}).In(&diag.Source{Name: t.folder.expectPath})
	}
	for _, folder := range t.folder.unread {
		t.notef("the folder %s is not read: only %s and %s hold expectations, and inputs lie beside them", folder, expectedFolder, capturedFolder)
	}
	outputs, bodies := t.fileSets()
	if t.Update {
		if err := t.update(outputs, bodies); err != nil {
			return err
		}
	} else if !e.checksRun() && outputs.isEmpty() && bodies.isEmpty() {
		t.failf("nothing is expected of this case yet: add files to its captured folder, or run debatch test --update")
		return nil
	}
	defer t.blameLineEnds()
	hasNewErrors := t.checkProblems(diag.Error, e.Errors)
	if e.Warnings != nil {
		t.checkProblems(diag.Warning, e.Warnings)
	}
	if t.summary.Failed && hasNewErrors {
		// Nothing was delivered, so every other difference would only repeat that.
		return nil
	}
	if e.Messages != nil && *e.Messages != t.summary.Read {
		t.failf("%d messages were read, but %d are expected", t.summary.Read, *e.Messages)
	}
	if e.Suspended != nil && *e.Suspended != t.summary.Suspended {
		t.failf("%d messages were suspended, but %d are expected", t.summary.Suspended, *e.Suspended)
	}
	for _, failure := range t.instanceFailures() {
		t.fail(failure)
	}
	for _, want := range e.Properties {
		t.checkProperty(want)
	}
	t.checkOutputs(outputs, bodies)
	return nil
}

// matchProblems returns the run's problems of a severity that are not expected, and the expected ones that did not occur.
func (t *test) matchProblems(severity diag.Severity, expected []expectedProblem) (unexpected diag.List, missing []expectedProblem) {
	missing = slices.Clone(expected)
	for _, d := range t.diagnostics {
		if d.Severity != severity {
			continue
		}
		i := slices.Index(missing, expectedProblem{d.Code, d.Line})
		if i < 0 {
			i = slices.Index(missing, expectedProblem{Code: d.Code})
		}
		if i < 0 {
			unexpected = append(unexpected, d)
		} else {
			missing = slices.Delete(missing, i, i+1)
		}
	}
	return unexpected, missing
}

// checkProblems reports whether the run had any that were not expected.
func (t *test) checkProblems(severity diag.Severity, expected []expectedProblem) bool {
	unexpected, missing := t.matchProblems(severity, expected)
	for _, d := range unexpected {
		t.add(t.describe("unexpected "+string(severity), d))
	}
	for _, want := range missing {
		if want.Line > 0 {
			t.failf("the expected %s %s on line %d did not occur", severity, want.Code, want.Line)
		} else {
			t.failf("the expected %s %s did not occur", severity, want.Code)
		}
	}
	return len(unexpected) > 0
}

// blameLineEnds adds the likely cause to a failed test whose input has unexpected line ends.
// Where they gave only a warning, the input was read as if it had the right ones, so the cause lies elsewhere.
func (t *test) blameLineEnds() {
	i := slices.IndexFunc(t.diagnostics, func(d *diag.Diagnostic) bool {
		return strings.HasPrefix(d.Code, "line-end") && (d.Severity == diag.Error || t.subject.Config().BizTalk || t.folder.Warnings != nil)
	})
	if i >= 0 && len(t.Failures) > 0 {
		t.failf("%s has other line ends than its schema; %s", t.diagnostics[i].File, gitAdvice)
	}
}

func (t *test) checkProperty(want expectedProperty) {
	isChecked := false
	for i, m := range t.messages {
		if want.Message == i+1 || want.Message == 0 && !m.Suspended {
			isChecked = true
			t.checkPropertyOf(i+1, m, want)
		}
	}
	if isChecked {
		return
	}
	if want.Message == 0 {
		t.failf("no message was delivered to have the property %s", want.Name)
	} else {
		t.failf("there is no message %d to have the property %s", want.Message, want.Name)
	}
}

// checkPropertyOf holds every property of the name to the expectation, as two namespaces may each have one.
func (t *test) checkPropertyOf(number int, m engine.Message, want expectedProperty) {
	isFound := false
	for _, got := range m.Properties {
		names := []string{got.Name, got.Namespace + "#" + got.Name, property.Define(got.Namespace, got.Name).Label()}
		if !slices.Contains(names, want.Name) {
			continue
		}
		isFound = true
		if want.Value != nil && *want.Value != got.Value {
			d := differs("message %d has another value of the property %s", number, want.Name)
			if !got.Sensitive {
				d = d.between(*want.Value, got.Value)
			}
			t.fail(d)
		}
		if want.Promoted != nil && *want.Promoted != got.Promoted {
			t.failf("message %d has the property %s with promoted: %t", number, want.Name, got.Promoted)
		}
	}
	if !isFound {
		t.failf("message %d has no property %s", number, want.Name)
	}
}
