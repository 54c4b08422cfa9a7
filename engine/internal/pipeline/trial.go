package pipeline

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/workspace"
)

// trials tries the fixes that diagnostics offer for one input, so that only those that help reach the user.
//
// A parser proposes a fix from the one line in front of it. To try it, a sample is made of the start of the input and
// the window around the problem. The sample is run twice, with every failure isolated: as things are, and with the fix.
// The fix stands if the problem is gone, reading gets past its place, and nothing that was read before now fails.
type trials struct {
	plan  *Plan
	ctx   context.Context
	input *opened

	// mutex guards the rest, since any lane may meet a problem.
	mutex sync.Mutex
	// start is the input's text up to the end of the first window's last item.
	start    string
	verdicts map[string]verdict
}

const (
	// maxTrials bounds the different fixes tried for one input. Later ones are not offered.
	maxTrials = 12
	// A sample holds at most maxSample bytes before the problem, and sampleReach after it.
	maxSample   = 4 << 20
	sampleReach = 64 << 10
)

// verdict is what a trial showed. The zero value says that the fix could not be tried.
type verdict struct {
	wasTried, getsFurther bool
	// breaks counts the other places that fit only without the fix.
	breaks int
}

// noteStart keeps the first window's messages, with any header before them.
func (t *trials) noteStart(b *interchange.Batch) {
	if t == nil || b.Source.Before.Text > 0 || len(b.Items) == 0 {
		return
	}
	end := b.Items[len(b.Items)-1].Span.End
	end = len(b.Text) - len(strings.TrimLeft(b.Text[end:], "\r\n"))
	if end > maxSample {
		return
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.start = strings.Clone(b.Text[:end])
}

// settle withdraws a placed diagnostic's fix unless it helps. window is the one that it arose in, or nil after a group.
func (t *trials) settle(d *diag.Diagnostic, window *diag.Source) {
	if t == nil || d.Fix == nil {
		return
	}
	found, title := t.verdictOn(d, window), diag.Phrasef("%s", d.Fix.Title)
	if d.Fix.QuotesInput {
		title = diag.Phrasef("%s", diag.Value(d.Fix.Title))
	}
	if found.getsFurther && found.breaks == 0 {
		return
	}
	d.Fix = nil
	switch {
	case !found.wasTried || d.Severity != diag.Error:
	case found.breaks > 0:
		d.Hintf("correct this line, since others in the file fit the schema as it is")
		d.Notef("tried", diag.Location{}, "%s: that breaks %d of them", title, found.breaks)
	default:
		d.Notef("tried", diag.Location{}, "%s: that alone gets no further", title)
	}
}

func (t *trials) verdictOn(d *diag.Diagnostic, window *diag.Source) verdict {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	key := keyOfFix(d)
	found, isKnown := t.verdicts[key]
	if isKnown || len(t.verdicts) == maxTrials {
		return found
	}
	if sample, ok := t.sample(d, window); ok {
		found = t.try(d, sample)
	}
	if t.verdicts == nil {
		t.verdicts = map[string]verdict{}
	}
	t.verdicts[key] = found
	return found
}

func keyOfFix(d *diag.Diagnostic) string { return fmt.Sprint(d.Code, d.Fix) }

// sample returns an input, in the file's own encoding, that should show the problem again.
func (t *trials) sample(d *diag.Diagnostic, window *diag.Source) (data []byte, ok bool) {
	text := t.start
	if window != nil {
		problemAt := max(d.Span.Start-window.Before.Text, 0)
		if problemAt > maxSample {
			return nil, false
		}
		if window.Before.Text == 0 {
			text = ""
		}
		text += window.Text[:min(len(window.Text), problemAt+sampleReach)]
	}
	return t.input.encoding.Restore(slices.Clone(t.input.bom), text), true
}

// try runs the sample without and with the fix. It goes beyond the disassembler only for a problem that needs it,
// and never into steps written in Go, which may have effects.
func (t *trials) try(d *diag.Diagnostic, sample []byte) verdict {
	plan := t.plan.receivingAlone()
	before := plan.rehearse(t.ctx, sample)
	problem := before.find(d)
	if problem == nil && len(t.plan.options.Steps)+len(t.plan.options.StandIns) == 0 {
		plan = t.plan
		before = plan.rehearse(t.ctx, sample)
		problem = before.find(d)
	}
	if problem == nil {
		return verdict{}
	}
	fixed, err := plan.withFix(d.Fix)
	if err != nil {
		return verdict{wasTried: true}
	}
	return judge(problem, before, fixed.rehearse(t.ctx, sample))
}

// judge compares the runs before and after a problem's fix.
func judge(problem *diag.Diagnostic, before, after *rehearsal) verdict {
	found := verdict{wasTried: true, getsFurther: true}
	for _, d := range after.diagnostics {
		isAtTheProblem := d.Offset == problem.Offset && d.Code == problem.Code
		switch {
		case isAtTheProblem:
			found.getsFurther = false
		case d.Severity != diag.Error || before.hasErrorAt(d):
		case before.wasRead(d) || d.Line != problem.Line && undoes(d.Fix, problem.Fix):
			found.breaks++
		case d.Line > 0 && d.Offset <= problem.Offset:
			found.getsFurther = false
			// In a file that is one message, the lines before the problem were read too.
			if d.Line < problem.Line && problem.Severity == diag.Error && before.isOneMessageFrom(d, problem) {
				found.breaks++
			}
		}
	}
	return found
}

// undoes reports whether one fix changes the same setting as another, as when two lines want different date formats.
func undoes(later, earlier *diag.Fix) bool {
	if later == nil {
		return false
	}
	if later.Option != "" {
		return later.Option == earlier.Option
	}
	// Offsets have moved with the earlier fix, but only after its first edit.
	return slices.ContainsFunc(later.Edits, func(edit diag.Edit) bool {
		return slices.ContainsFunc(earlier.Edits, func(other diag.Edit) bool {
			return edit.File == other.File && edit.Span.Start <= other.Span.Start+len(other.Text) && other.Span.Start <= edit.Span.End
		})
	})
}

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

// rehearse runs a sample with every failure isolated, and writes nothing.
func (p *Plan) rehearse(ctx context.Context, sample []byte) *rehearsal {
	isolating := *p
	isolating.receivers = nil
	for _, r := range p.receivers {
		recoverable := *r
		recoverable.Recoverable = true
		isolating.receivers = append(isolating.receivers, &recoverable)
	}
	result := &rehearsal{}
	run := isolating.Start(ctx, Sink{
		Stream: io.Discard,
		Report: func(d *diag.Diagnostic) { result.diagnostics = append(result.diagnostics, d) },
		Observe: func(o *Observation) {
			if o.Source == nil {
				return
			}
			span := diag.Span{Start: o.Source.Before.Text + o.Span.Start, End: o.Source.Before.Text + o.Span.End}
			if o.Failure != nil {
				result.failed = append(result.failed, span)
			} else if o.Stage == 0 && o.Role == "" {
				result.read = append(result.read, span)
			}
		},
	})
	run.isTrial = true
	run.hasSensitive = false
	run.Read(Input{Reader: bytes.NewReader(sample)})
	run.Finish()
	return result
}

// receivingAlone returns the plan without its steps, and with one port that takes everything.
func (p *Plan) receivingAlone() *Plan {
	alone := *p
	alone.config.Steps = nil
	alone.config.Send = nil
	alone.steps = nil
	alone.ports = []*port{{isPlain: true, takesAny: true, encoding: charset.UTF8}}
	return &alone
}

// withFix compiles the plan as it would be after a fix. No file is changed.
func (p *Plan) withFix(fix *diag.Fix) (_ *Plan, err error) {
	config, options := p.config, p.options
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
	return Compile(config, options)
}
