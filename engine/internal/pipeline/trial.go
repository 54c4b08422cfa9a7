package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/pipeline/receive"
	"github.com/debatch/debatch/engine/workspace"
)

// trials tries the fixes that diagnostics offer for one input, so that only those that help reach the user.
//
// A parser proposes a fix from the one line in front of it. To try it, a sample is made of the start of the input and
// the window around the problem. The sample is run twice, with every failure isolated: as things are, and with the fix.
// The fix stands if the problem is gone, reading gets past its place, and nothing that was read before now fails.
//
// A fix is tried once, where it is first offered, so a lane waits for those before it rather than try one out of turn.
// Commits go on meanwhile, and therefore keep verdicts of their own.
type trials struct {
	plan  *Plan
	ctx   context.Context
	input *receive.Opened

	// mutex guards the rest, since any lane may meet a problem.
	mutex sync.Mutex
	// start is the input's text up to the end of the first window's last item.
	start              string
	ofLanes, ofCommits verdicts
}

// verdicts has one for each fix that has been tried.
type verdicts map[string]verdict

const (
	// maxTrials bounds the different fixes in one list of verdicts. Later ones are not offered.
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
	// isOfStart says that the sample was the first window alone. Only that one ends at the same place in every run.
	isOfStart bool
}

// noteStart keeps the first window's messages, with any header before them.
func (t *trials) noteStart(b *interchange.Batch) {
	if b.Source.Before.Text > 0 || len(b.Items) == 0 {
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
func (t *trials) settle(d *diag.Diagnostic, window *diag.Source, ahead *interchange.Batch) {
	found := t.verdictOn(d, window, ahead)
	title := diag.Phrasef("%s", d.Fix.Title)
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
		count := "some"
		if found.isOfStart {
			count = strconv.Itoa(found.breaks)
		}
		d.Notef("tried", diag.Location{}, "%s: that breaks %s of them", title, count)
	default:
		d.Notef("tried", diag.Location{}, "%s: that alone gets no further", title)
	}
}

func (t *trials) verdictOn(d *diag.Diagnostic, window *diag.Source, ahead *interchange.Batch) verdict {
	key, known := keyOfFix(d), t.ofCommits
	if ahead != nil {
		known = t.ofLanes
		if !t.isSettled(known, key) {
			ahead.AwaitEarlier()
		}
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if known.settles(key) {
		return known[key]
	}
	var found verdict
	if sample, ok := t.sample(d, window); ok {
		found = t.try(d, sample)
		found.isOfStart = window == nil || window.Before.Text == 0
	}
	known[key] = found
	return found
}

func (t *trials) isSettled(known verdicts, key string) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return known.settles(key)
}

// settles reports whether a fix has been tried, or never will be.
func (v verdicts) settles(key string) bool {
	_, wasTried := v[key]
	return wasTried || len(v) == maxTrials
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
	return t.input.Encoding.Restore(slices.Clone(t.input.Mark), text), true
}

// try runs the sample without and with the fix. It goes beyond the disassembler only for a problem that needs it,
// and never into steps written in Go, which may have effects.
func (t *trials) try(d *diag.Diagnostic, sample []byte) verdict {
	whole := t.plan.config
	whole.Receive.Recoverable = true
	receiving := whole
	receiving.Steps = nil
	receiving.Send = nil
	configs := []workspace.Config{receiving}
	if len(t.plan.options.Steps)+len(t.plan.options.StandIns) == 0 {
		configs = append(configs, whole)
	}
	for _, config := range configs {
		before, err := t.rehearse(config, &diag.Fix{}, sample)
		if err != nil || before.find(d) == nil {
			continue
		}
		after, err := t.rehearse(config, d.Fix, sample)
		if err != nil {
			return verdict{wasTried: true}
		}
		return judge(before.find(d), before, after)
	}
	return verdict{}
}

// judge compares the runs before and after a problem's fix, by what is reported afterwards. The problem itself, or a
// new error before it, means that reading got no further. A new error in a message that was read before counts as
// broken. Errors that were there already, and new ones further on, say nothing against the fix.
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
