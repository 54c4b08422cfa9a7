package harness

import (
	"fmt"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
)

// maxFailures keeps a report readable when one wrong width spoils every line of a large file. The rest are counted.
const maxFailures = 1000

// difference is one way in which an output departs from its fixture. Data stands in it only as a diag.Value.
type difference struct {
	message, detail diag.Phrase
}

func differs(format string, args ...any) difference {
	return difference{message: diag.Phrasef(format, args...)}
}

// between adds the two values.
func (d difference) between(want, got string) difference {
	d.detail = diag.Phrasef("want \"%s\"\ngot  \"%s\"", diag.Value(diag.Visible(want)), diag.Value(diag.Visible(got)))
	return d
}

// hidesValues reports whether only the shape of data may be shown. One sensitive property is enough,
// since a map may have put its value anywhere.
func (t *test) hidesValues() bool { return t.Redact || t.subject != nil && t.subject.HasSensitive() }

func (t *test) show(p diag.Phrase) string {
	if t.hidesValues() {
		return p.Masked()
	}
	return p.String()
}

func (t *test) failf(format string, args ...any) { t.fail(differs(format, args...)) }

func (t *test) fail(d difference) {
	failure := Failure{Message: t.show(d.message)}
	if !t.Redact {
		failure.Detail = t.show(d.detail)
	}
	t.add(failure)
}

func (t *test) add(failure Failure) {
	if t.isListFull() {
		t.unlisted++
		return
	}
	failure.Message = diag.Visible(failure.Message)
	t.Failures = append(t.Failures, failure)
}

func (t *test) isListFull() bool { return len(t.Failures) >= maxFailures }

func (t *test) countUnlisted() {
	if t.unlisted > 0 {
		t.Failures = append(t.Failures, Failure{Message: fmt.Sprintf("and %d more, past the limit of %d for one test", t.unlisted, maxFailures)})
	}
}

func (t *test) notef(format string, args ...any) {
	note := diag.Visible(t.show(diag.Phrasef(format, args...)))
	if len(t.Notes) < maxFailures && !slices.Contains(t.Notes, note) {
		t.Notes = append(t.Notes, note)
	}
}

// failToRun reports what is wrong with the test's own files. That is needed to mend them, so Redact leaves it.
func (t *test) failToRun(err error) {
	for _, d := range diag.From(err) {
		if t.subject != nil && t.hidesValues() {
			// The artefacts have loaded, so the line is one of expect.yaml, which may hold a value.
			d.Excerpt = diag.Shape(d.Excerpt)
		}
		t.add(failureOf(d))
	}
}

// failureOf puts the cause in the message, which is all that some CI servers show.
func failureOf(d *diag.Diagnostic) Failure {
	_, belowHeadline, _ := strings.Cut(d.Render(), "\n")
	failure := Failure{Message: d.Message, Detail: belowHeadline}
	if place := placeOf(d); place != "" {
		failure.Message = place + ": " + d.Message
	}
	return failure
}

func placeOf(d *diag.Diagnostic) string {
	if d.Line == 0 {
		return d.File
	}
	return fmt.Sprintf("%s:%d:%d", d.File, d.Line, d.Column)
}

// describe tells of a diagnostic of the run, which the pipeline has masked already if any property is sensitive.
// With Redact it gives only the code and the places.
func (t *test) describe(what string, d *diag.Diagnostic) Failure {
	message := what + " " + d.Code
	if !t.Redact {
		failure := failureOf(d)
		return Failure{Message: diag.Visible(message + ": " + failure.Message), Detail: failure.Detail}
	}
	if d.Line > 0 {
		message += " at " + placeOf(d)
	}
	for _, note := range d.Notes {
		if note.Label == "schema" && note.Line > 0 {
			message += fmt.Sprintf("; schema: %s:%d", note.File, note.Line)
		}
	}
	return Failure{Message: diag.Visible(message)}
}

// nameOf says which output is meant. Its name may be made of field values, though never of sensitive ones.
func (t *test) nameOf(output *file) string {
	if t.Redact && !output.isBody {
		return fmt.Sprint("number ", output.number)
	}
	return output.name
}
