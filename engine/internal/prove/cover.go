package prove

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/coverage"
	"github.com/debatch/debatch/engine/internal/diag"
)

// Set is a few inputs that reach as much of a map as the search did.
type Set struct {
	// Inputs holds the file of each part of each input.
	Inputs   [][][]byte
	Coverage *coverage.Map
	// Obstacle, if set, is a failure of the map that no input got past.
	Obstacle *diag.Diagnostic
	Notes    []string
}

// Cover returns valid inputs on which a map succeeds, and which together have every feature that was found.
func Cover(ctx context.Context, file string, o Options) (*Set, error) {
	ours, err := loadSide(file, o.Maps, false)
	if err != nil {
		return nil, err
	}
	s := newSearch(ctx, ours, nil, o)
	inputs, err := s.readSamples()
	if err != nil {
		return nil, err
	}
	samples, notes := s.adopt(inputs)
	s.explore(samples)
	chosen := s.choose()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if chosen == nil {
		return nil, s.nothingPassed()
	}
	set := &Set{Coverage: ours.coverage(), Obstacle: s.obstacle(), Notes: notes}
	for i := range chosen {
		set.Inputs = append(set.Inputs, s.commented(chosen, i))
	}
	if ours.dummies != nil {
		set.Notes = append(set.Notes, "made-up results stood in for "+strings.Join(ours.dummies, ", ")+"; with your own stand-ins, the inputs may reach more or less")
	}
	return set, nil
}

// nothingPassed says why a search kept no specimen.
func (s *search) nothingPassed() *diag.Diagnostic {
	const ownInputs = "give an input of your own to start from"
	if s.tried == 0 {
		return diag.Errorf("generate-invalid", "no valid input was found for %s", s.ours.name()).
			Hintf("debatch generate with the source schema says what stands in the way; or " + ownInputs)
	}
	cause := s.obstacle()
	if cause == nil {
		return diag.Errorf("generate-impossible", "%s wrote nothing for any of %d inputs", s.ours.name(), s.tried).Hintf("check that the source schema is the map's")
	}
	problem := *cause
	return problem.Restatef("%s failed on each of %d inputs: %s", s.ours.name(), s.tried, cause.Statement()).Notef("or", diag.Location{}, ownInputs)
}

// obstacle returns the failure of the run that got furthest beyond what has been shown, or nil.
func (s *search) obstacle() *diag.Diagnostic {
	var furthest *diag.Diagnostic
	most := -1
	for _, t := range s.stuck {
		failure := cmp.Or(t.ourFailure, t.theirFailure)
		if beyond := s.shown.lacks(t.features); failure != nil && beyond > most && (beyond > 0 || s.kept == nil) {
			furthest, most = failure, beyond
		}
	}
	return furthest
}

// choose returns a few trials that have all the features of those kept.
//
// The search keeps a specimen for one new feature, so those kept are many. So this takes the one with the most features
// that the set still lacks, and varies it and crosses it with the others for as long as that adds more. It then drops the
// nodes that none of those features needs, and goes on to the next.
func (s *search) choose() (chosen []*trial) {
	var covered featureSet
	for s.ctx.Err() == nil {
		useful := slices.DeleteFunc(slices.Clone(s.kept), func(t *trial) bool { return covered.lacks(t.features) == 0 })
		if len(useful) == 0 {
			break
		}
		best := slices.MaxFunc(useful, func(a, b *trial) int { return covered.lacks(a.features) - covered.lacks(b.features) })
		best = s.enrich(best, useful, covered)
		best = s.pruned(best, slices.DeleteFunc(slices.Clone(best.features), covered.has))
		s.record(best)
		covered.add(best.features)
		chosen = append(chosen, best)
	}
	return withoutRedundant(chosen)
}

func (s *search) enrich(best *trial, donors []*trial, covered featureSet) *trial {
	const patience = 150
	limit := s.work + mostWork/10
	for idle := 0; len(donors) > 1 && idle < patience && s.work < limit && s.ctx.Err() == nil; idle++ {
		var t *trial
		if s.random.IntN(2) == 0 {
			t = s.try(s.maker.Vary(best.specimen), 0)
		} else {
			t = s.try(s.maker.Cross(best.specimen, donors[s.random.IntN(len(donors))].specimen), 0)
		}
		if t.outcome == passed && covered.lacks(t.features) > covered.lacks(best.features) && t.specimen.Size() < 3*s.maker.Room() {
			best = t
			idle = 0
		}
	}
	return best
}

// withoutRedundant drops each trial whose features the others have, from the last to the first.
func withoutRedundant(trials []*trial) []*trial {
	for i := len(trials) - 1; i >= 0; i-- {
		if len(ownFeatures(trials, i)) == 0 && len(trials) > 1 {
			trials = slices.Delete(trials, i, i+1)
		}
	}
	return trials
}
