package prove

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/btm"
	"github.com/debatch/debatch/engine/internal/coverage"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/prove/specimen"
	"github.com/debatch/debatch/engine/internal/trace"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Finding is what comparing a map with something else has shown. If it has neither a Counterexample nor a Doubt, they agree.
type Finding struct {
	Counterexample *Counterexample
	// Doubt says why the comparison settles nothing.
	Doubt *diag.Diagnostic
	// Compared counts the inputs on which both gave the same output, and Void those that showed nothing.
	Compared, Void int
	// Ours and Theirs are the coverage of the inputs compared. Theirs is nil for a program.
	Ours, Theirs *coverage.Map
	// Unmatched names what the map has and the other stylesheet does not mention, and Surplus the reverse.
	Unmatched, Surplus []string
	Notes              []string
}

// Counterexample is an input on which two sides differ.
type Counterexample struct {
	// Parts holds the file of each part of the input.
	Parts [][]byte
	// Sample names the user's input that it was cut down from, or is "".
	Sample      string
	Differences []Difference
	// At most one side has failed, and then there are no Differences.
	OurFailure, TheirFailure *diag.Diagnostic
}

// Verify compares a map with another map or stylesheet: on the samples as they are, and unless onlySamples is set, on
// every specimen of a search that the clues and the coverage of both guide.
func Verify(ctx context.Context, file, against string, onlySamples bool, o Options) (*Finding, error) {
	ours, err := loadSide(file, o.Maps, true)
	if err != nil {
		return nil, err
	}
	theirOptions := o.Maps
	theirOptions.StandIn = withoutClasses(ours, o.Maps.StandIn)
	theirs, err := loadSide(against, theirOptions, true)
	if err != nil {
		return nil, err
	}
	s := newSearch(ctx, ours, theirs, o)
	inputs, err := s.readSamples()
	if err != nil {
		return nil, err
	}
	f := new(Finding)
	for _, input := range inputs {
		if f.Counterexample == nil {
			s.compareGiven(input, f)
		}
	}
	if f.Counterexample == nil && !onlySamples {
		samples, notes := s.adopt(inputs)
		f.Notes = append(f.Notes, notes...)
		s.explore(samples)
		f.Notes = append(f.Notes, s.sweep()...)
		if s.differing != nil {
			f.Counterexample = s.counterexample(s.shrink(s.differing, s.try, mostShrinkingRuns))
		}
	}
	s.conclude(f)
	return f, ctx.Err()
}

// withoutClasses lets a stylesheet that calls ScriptNS0.Method take the user's stand-in for the map's Class.Method.
func withoutClasses(ours *side, ofUser func(string) btm.StandIn) func(string) btm.StandIn {
	return func(name string) btm.StandIn {
		if ofUser == nil {
			return nil
		}
		if standIn := ofUser(name); standIn != nil || !strings.HasPrefix(name, btm.UnnamedClass) {
			return standIn
		}
		for _, known := range ours.supplied {
			if methodOf(known) == methodOf(name) {
				return ofUser(known)
			}
		}
		return nil
	}
}

// compareGiven runs both sides on one of the user's inputs, just as it is.
func (s *search) compareGiven(input given, f *Finding) {
	t := s.run(input.document, s.pollWithoutLimit)
	s.tried++
	switch t.outcome {
	case passed:
		s.credit()
	case void:
		t.specimen = s.maker.Adopt(input.document)
		s.stuck = append(s.stuck, t)
		f.Notes = including(f.Notes, "nothing was compared for "+input.name+", on which neither gave an output")
	default:
		f.Counterexample = s.shrinkGiven(input, t, s.try, mostShrinkingRuns)
	}
}

// shrinkGiven cuts down an input of the user's, unless the difference lies in what a specimen cannot hold, such as a comment.
func (s *search) shrinkGiven(input given, t *trial, try func(*specimen.Node, int) *trial, mostRuns int) *Counterexample {
	n := s.maker.Adopt(input.document)
	again := try(n, s.maker.Faults(s.write(n)))
	if again.outcome != t.outcome {
		return &Counterexample{
			Parts: [][]byte{xmldoc.Append(nil, input.document)}, Sample: input.name,
			Differences: t.differences, OurFailure: t.ourFailure, TheirFailure: t.theirFailure,
		}
	}
	found := s.counterexample(s.shrink(again, try, mostRuns))
	found.Sample = input.name
	return found
}

const mostShrinkingRuns = 5000

// shrink returns the trial of the smallest specimen on which the sides differ in the same way, and which is no less valid.
func (s *search) shrink(t *trial, try func(n *specimen.Node, mostFaults int) *trial, mostRuns int) *trial {
	faults := s.maker.Faults(s.write(t.specimen))
	limit := s.work + mostWork + 40*t.specimen.Size()
	smallest := s.maker.Shrink(t.specimen, specimen.Test{
		Holds: func(n *specimen.Node) bool {
			again := try(n, faults)
			if again.outcome != invalid {
				mostRuns--
			}
			return again.outcome == t.outcome
		},
		IsSpent: func() bool { return mostRuns <= 0 || s.work > limit || s.ctx.Err() != nil },
	})
	if again := try(smallest, faults); again.outcome == t.outcome {
		return again
	}
	return t
}

func (s *search) counterexample(t *trial) *Counterexample {
	return &Counterexample{Parts: s.texts(t.specimen), Differences: t.differences, OurFailure: t.ourFailure, TheirFailure: t.theirFailure}
}

// conclude adds the counts, the coverage and any doubt to a finding.
func (s *search) conclude(f *Finding) {
	f.Compared = s.compared
	f.Void = s.tried - s.compared
	if f.Counterexample != nil {
		// The input that differs was not counted as compared, but it has shown something.
		f.Void--
	}
	f.Ours = s.ours.coverage()
	if s.theirs != nil {
		f.Theirs = s.theirs.coverage()
	}
	s.noteStandIns(f)
	switch {
	case f.Counterexample != nil && s.theirs != nil:
		f.Unmatched, f.Surplus = vocabularyGaps(s.ours, s.theirs)
		f.Doubt = s.loneDummy()
	case f.Counterexample != nil:
		// A program has no text in which to look for the cause.
	case s.compared == 0:
		f.Doubt = s.nothingPassed()
	case s.lopsided != nil:
		f.Counterexample = s.counterexample(s.lopsided)
		f.Doubt = diag.Errorf("verify-coverage", "one side was stopped on an input for which the other gave an output, so it may never end").
			Hintf("save that input with --out, and name it after the map with --no-generate, which lets it run to its end")
	case s.blockedLinks() > 0:
		cause := *s.obstacle()
		const wording = "%d of the map's links were used only in runs that failed, so what they write was never compared: %s"
		f.Doubt = cause.Restatef(wording, s.blockedLinks(), cause.Statement()).
			Notef("or", diag.Location{}, "give an input of your own that gets past this")
	}
}

// blockedLinks counts the links that only failed runs have used.
func (s *search) blockedLinks() (count int) {
	for i, point := range s.ours.points {
		if point.Kind == trace.Link && s.attempted.has(i) && s.ours.reached[i] == 0 && s.obstacle() != nil {
			count++
		}
	}
	return count
}

// loneDummy doubts a difference if, in the latest run, one side called something that the other never does. The other may
// have the same logic in another place, which a made-up result cannot match.
func (s *search) loneDummy() *diag.Diagnostic {
	for _, pair := range [][2]*side{{s.ours, s.theirs}, {s.theirs, s.ours}} {
		for _, name := range pair[0].called {
			if !slices.ContainsFunc(pair[1].dummies, func(other string) bool { return methodOf(other) == methodOf(name) }) {
				return diag.Errorf("needs-stand-in", "the outputs differ, but only %s calls %s, whose result was made up", pair[0].name(), name).
					Hintf("give the real result with --stand-in %q, or as a table under standIns in debatch.yaml", name+"=…")
			}
		}
	}
	return nil
}

func (s *search) noteStandIns(f *Finding) {
	if dummies := s.ours.dummies; dummies != nil {
		f.Notes = append(f.Notes, "not run, but compared by their arguments: "+strings.Join(dummies, ", "))
	}
	if names := s.ours.supplied; names != nil {
		f.Notes = append(f.Notes, "your stand-ins took the place of "+strings.Join(slices.Sorted(slices.Values(names)), ", ")+", whose own code was not compared")
	}
	if s.theirs == nil {
		return
	}
	ours, theirs := s.ours.Stylesheet.Output(), s.theirs.Stylesheet.Output()
	spell := func(omits bool, encoding string) string {
		return fmt.Sprintf("omit-xml-declaration=%t encoding=%s", omits, strings.ToLower(cmp.Or(encoding, "utf-8")))
	}
	if a, b := spell(ours.OmitDeclaration, ours.Encoding), spell(theirs.OmitDeclaration, theirs.Encoding); a != b {
		f.Notes = append(f.Notes, "xsl:output is not compared, but the map has "+a+" and the other "+b)
	}
}
