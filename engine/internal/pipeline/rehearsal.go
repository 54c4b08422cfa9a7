package pipeline

import (
	"bytes"
	"io"
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/workspace"
)

// rehearsal is what became of a sample.
type rehearsal struct {
	diagnostics diag.List
	// read are the messages that the disassembler gave, and failed those that it refused.
	read, failed []diag.Span
}

func (r *rehearsal) find(like *diag.Diagnostic) *diag.Diagnostic {
	key := keyOfFix(like)
	i := slices.IndexFunc(r.diagnostics, func(d *diag.Diagnostic) bool { return keyOfFix(d) == key })
	if i < 0 {
		return nil
	}
	return r.diagnostics[i]
}

func (r *rehearsal) hasErrorAt(like *diag.Diagnostic) bool {
	return slices.ContainsFunc(r.diagnostics, func(d *diag.Diagnostic) bool {
		return d.Severity == diag.Error && d.Code == like.Code && d.Offset == like.Offset
	})
}

// wasRead reports whether a diagnostic's place is in a message that had no error.
func (r *rehearsal) wasRead(d *diag.Diagnostic) bool {
	return d.Line > 0 && holds(r.read, d.Span.Start) && !holds(r.failed, d.Span.Start)
}

// isOneMessageFrom reports whether no other failure stands between two places.
func (r *rehearsal) isOneMessageFrom(from, to *diag.Diagnostic) bool {
	return !slices.ContainsFunc(r.diagnostics, func(d *diag.Diagnostic) bool {
		return d.Severity == diag.Error && from.Line <= d.Line && d.Line < to.Line
	})
}

func holds(spans []diag.Span, offset int) bool {
	return slices.ContainsFunc(spans, func(s diag.Span) bool { return s.Start <= offset && offset < s.End })
}

// rehearse runs a sample as it would go after a fix, which may be empty. No file is changed, and nothing is written.
func (t *trials) rehearse(config workspace.Config, fix *diag.Fix, sample []byte) (_ *rehearsal, err error) {
	options := t.plan.options
	options.Coverage = nil // what a fix would reach is not reached
	if fix.Option != "" {
		if err := workspace.Decode("", []byte(fix.Option+": "+fix.Value), &config.Receive); err != nil {
			return nil, err
		}
	}
	if len(fix.Edits) > 0 {
		options.Schemas = nil
		if options.Files, err = options.Files.WithEdits(fix.Edits); err != nil {
			return nil, err
		}
	}
	plan, err := Compile(config, options)
	if err != nil {
		return nil, err
	}
	result := &rehearsal{}
	run := plan.Start(t.ctx, outcome.Sink{Stream: io.Discard, Report: result.report, Observe: result.observe})
	run.isTrial = true
	// Nobody sees its diagnostics, and masking would withdraw the fixes that are compared.
	run.shared.HasSensitive = false
	run.Read(Input{Reader: bytes.NewReader(sample)})
	run.Finish()
	return result, nil
}

func (r *rehearsal) report(d *diag.Diagnostic) { r.diagnostics = append(r.diagnostics, d) }

func (r *rehearsal) observe(o *outcome.Observation) {
	if o.Source == nil {
		return
	}
	span := diag.Span{Start: o.Source.Before.Text + o.Span.Start, End: o.Source.Before.Text + o.Span.End}
	if o.Failure != nil {
		r.failed = append(r.failed, span)
	} else if o.Stage.Kind == stage.Receive && o.Role == "" {
		r.read = append(r.read, span)
	}
}
