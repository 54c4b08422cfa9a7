// Package prove finds inputs that reach all of a map, and compares a map with another stylesheet or program on them.
//
// The search is that of a fuzzer, kept to valid messages. It tries some specimens that have everything the map reads, and
// then varies those that it has kept. It keeps a specimen if it shows a feature that none before it did: a point of the map,
// a point of the stylesheet that the map is compared with, or a trait of the input itself, such as an absent node.
//
// A run that fails shows nothing, so it earns no coverage. But a script may refuse every value that is not in some form,
// and then the only way on is through runs that fail. So a specimen that fails is kept apart if it got further than any
// before, and its values are varied until it passes.
//
// All limits count work and never time, so the same seed gives the same result on any machine.
package prove

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/debatch/debatch/engine/internal/btm"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/prove/clue"
	"github.com/debatch/debatch/engine/internal/prove/specimen"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Options are those of any search.
type Options struct {
	Maps btm.Options
	// Sources, if set, holds the root of each part of the input, for a stylesheet that does not name them.
	Sources []*schema.Element
	Samples []Sample
	Seed    uint64
	// Effort multiplies the limits of the search. It is at least 1.
	Effort int
	Now    time.Time
	// Progress, if set, is called after each input with the number tried so far, and during a long run.
	Progress func(tried int)
}

// The limits of a search of the least effort. Work is counted in nodes of input.
const (
	mostWork = 1_500_000

	// Patience is how many specimens in a row may show nothing new. Each clue adds to it, and so does a point still unreached.
	leastPatience          = 400
	patiencePerClue        = 4
	patienceWhileUncovered = 3000

	// A run is polled every few thousand steps, each time for about as much work as this many nodes.
	workPerPoll = 100
	// mostPolls is how often a run on a small input may be polled before it counts as running away.
	mostPolls = 1000
)

// search is one search of one map's inputs.
type search struct {
	Options
	ctx    context.Context
	random *rand.Rand
	world  world
	book   clue.Book
	maker  *specimen.Maker
	// theirs is nil unless the map is compared with a stylesheet.
	ours, theirs *side

	input xmldoc.Tree
	// shown holds the features of the specimens that are kept, and attempted those of any run.
	shown, attempted featureSet
	kept, stuck      []*trial
	// tried counts the valid specimens, compared those that showed something, and idle all since the last that was kept.
	tried, compared, idle, work int
	// polls counts those of the present run.
	polls int
	// differing is the first specimen on which the sides differ, which ends the search.
	differing *trial
	// lopsided is the first specimen on which only one side ran away.
	lopsided *trial
}

// trial is a specimen and what came of it.
type trial struct {
	specimen *specimen.Node
	outcome  outcome
	// features is sorted.
	features    []int
	differences []Difference
	// ourFailure and theirFailure say why a side gave no output.
	ourFailure, theirFailure *diag.Diagnostic
	// isLopsided says that one side gave an output, and the other was stopped for taking too long.
	isLopsided bool
}

type outcome uint8

const (
	invalid outcome = iota
	// void is a run that shows nothing, as when both sides fail.
	void
	// passed is a run in which the map gave an output, and any other side the same.
	passed
	outputsDiffer
	oneFailed
)

// featureSet is a set of small numbers.
type featureSet []bool

func (s featureSet) has(feature int) bool { return feature < len(s) && s[feature] }

// add reports whether any of some features is new.
func (s *featureSet) add(features []int) (isNew bool) {
	for _, feature := range features {
		for feature >= len(*s) {
			*s = append(*s, false)
		}
		isNew = isNew || !(*s)[feature]
		(*s)[feature] = true
	}
	return isNew
}

// lacks counts the features of some that are not in the set.
func (s featureSet) lacks(features []int) (count int) {
	for _, feature := range features {
		if !s.has(feature) {
			count++
		}
	}
	return count
}

func newSearch(ctx context.Context, ours, theirs *side, o Options) *search {
	o.Effort = max(o.Effort, 1)
	s := &search{Options: o, ctx: ctx, random: rand.New(rand.NewPCG(o.Seed, 0)), world: worldAt(o.Now), ours: ours, theirs: theirs}
	for _, side := range s.sides() {
		s.book.Read(side.modules...)
		if s.Sources == nil {
			s.Sources = side.Sources
		}
	}
	s.maker = specimen.NewMaker(s.Sources, ours.MultiPartIn, &s.book, o.Now, s.random)
	s.maker.TriesOddities = theirs != nil
	return s
}

func (s *search) sides() []*side {
	if s.theirs == nil {
		return []*side{s.ours}
	}
	return []*side{s.ours, s.theirs}
}

// poll stops the run of a specimen that runs away.
func (s *search) poll() error {
	s.polls++
	s.work += workPerPoll
	if s.polls > mostPolls+s.input.Len()/workPerPoll {
		return errRunaway
	}
	return s.pollWithoutLimit()
}

func (s *search) pollWithoutLimit() error {
	if s.Progress != nil {
		s.Progress(s.tried)
	}
	return s.ctx.Err()
}

// write returns a specimen as a document, which lasts until the next call.
func (s *search) write(n *specimen.Node) xmldoc.Node {
	s.input.Reset()
	s.work += n.Size()
	return s.maker.Write(&s.input, n)
}

// try runs a specimen that has no more than some faults. It changes nothing that the search knows.
func (s *search) try(n *specimen.Node, mostFaults int) *trial {
	document := s.write(n)
	if s.maker.Faults(document) > mostFaults {
		return &trial{specimen: n}
	}
	t := s.run(document, s.poll)
	t.specimen = n
	firstTrait := 0
	for _, side := range s.sides() {
		for point, count := range side.runner.Counts() {
			if count > 0 {
				t.features = append(t.features, firstTrait+point)
			}
		}
		firstTrait += len(side.reached)
	}
	if t.outcome == passed {
		s.maker.Traits(n, func(trait int) { t.features = append(t.features, firstTrait+trait) })
		slices.Sort(t.features)
		t.features = slices.Compact(t.features)
	}
	return t
}

// run applies each side to a document, and judges what they give.
func (s *search) run(document xmldoc.Node, poll func() error) *trial {
	_ = s.pollWithoutLimit() // Whoever loops looks at the context.
	s.polls = 0
	ours := s.ours.run(document, s.world, poll)
	t := &trial{outcome: void, ourFailure: ours.failure}
	if s.theirs == nil {
		if ours.failure == nil && !s.fellShort(s.ours, ours) {
			t.outcome = passed
		}
		return t
	}
	s.polls = 0
	theirs := s.theirs.run(document, s.world, poll)
	t.theirFailure = theirs.failure
	t.isLopsided = ours.ranAway && theirs.failure == nil || theirs.ranAway && ours.failure == nil
	switch {
	case ours.isUnsure, theirs.isUnsure, ours.failure != nil && theirs.failure != nil, s.ctx.Err() != nil:
		// The run stays void.
	case ours.failure != nil, theirs.failure != nil:
		t.outcome = oneFailed
	case s.fellShort(s.ours, ours) && s.fellShort(s.theirs, theirs):
		// So does one in which neither wrote anything.
	default:
		c := s.world.comparison()
		c.nodes(ours.document, theirs.document)
		t.differences = c.found
		t.outcome = passed
		if c.found != nil {
			t.outcome = outputsDiffer
		}
	}
	return t
}

// fellShort reports whether a run wrote nothing, as one does for a message of another type. An empty map cannot do more.
func (s *search) fellShort(side *side, r result) bool {
	return side.isBlank(r) && (len(s.book.Written) > 0 || s.book.Roams)
}

// record takes in the latest run.
func (s *search) record(t *trial) {
	s.idle++
	if t.outcome == invalid {
		return
	}
	s.tried++
	isFurthest := s.attempted.add(t.features)
	switch t.outcome {
	case void:
		if t.isLopsided && s.lopsided == nil {
			s.lopsided = t
		}
		if isFurthest || s.stuck == nil {
			s.stuck = append(s.stuck, t)
			s.idle = 0
		}
	case passed:
		s.credit()
		if s.shown.add(t.features) {
			s.kept = append(s.kept, t)
			s.maker.Learn(t.specimen)
			s.idle = 0
		}
	default:
		s.differing = t
	}
}

func (s *search) credit() {
	s.compared++
	for _, side := range s.sides() {
		side.credit()
	}
}

func (s *search) mustStop() bool { return s.differing != nil || s.ctx.Err() != nil }

// explore tries the samples and the starters, and then varies what it has kept until nothing new has come for a while.
func (s *search) explore(samples []*specimen.Node) {
	for _, n := range samples {
		if !s.mustStop() {
			s.record(s.trimmed(s.try(n, 0)))
		}
	}
	for _, n := range s.maker.Starters() {
		if !s.mustStop() {
			s.maker.Mend(n)
			s.record(s.try(n, 0))
		}
	}
	if s.maker.HasSchema() && !s.mustStop() && !s.ours.isCovered() {
		if n := s.maker.Plain(); n != nil {
			s.record(s.trimmed(s.try(n, 0)))
		}
	}
	s.work = 0
	for !s.mustStop() && s.work < mostWork*s.Effort && s.idle < s.patience() && len(s.kept)+len(s.stuck) > 0 {
		s.step()
	}
}

func (s *search) patience() int {
	patience := leastPatience + patiencePerClue*len(s.book.Clues)
	if s.idle >= patience && slices.ContainsFunc(s.sides(), func(side *side) bool { return !side.isCovered() }) {
		patience += patienceWhileUncovered
	}
	return patience * s.Effort
}

// step tries one more specimen. While failed runs have reached what no other has, half of the steps go to mending them.
func (s *search) step() {
	if len(s.kept) > 0 {
		s.stuck = slices.DeleteFunc(s.stuck, func(t *trial) bool { return s.shown.lacks(t.features) == 0 })
	}
	if len(s.stuck) == 0 || len(s.kept) > 0 && s.random.IntN(2) == 0 {
		// The later of two draws favours what was found lately, and so has been varied least.
		parent := s.kept[max(s.random.IntN(len(s.kept)), s.random.IntN(len(s.kept)))]
		s.record(s.try(s.maker.Vary(parent.specimen), 0))
		return
	}
	at := max(s.random.IntN(len(s.stuck)), s.random.IntN(len(s.stuck)))
	vary := s.maker.Revalue
	if s.random.IntN(4) == 0 {
		vary = s.maker.Vary
	}
	t := s.try(vary(s.stuck[at].specimen), 0)
	if t.outcome == void && len(t.features) > len(s.stuck[at].features) && includes(t.features, s.stuck[at].features) {
		s.stuck[at] = t
	}
	s.record(t)
}

// includes reports whether a sorted list has all of some features.
func includes(sorted, features []int) bool {
	return !slices.ContainsFunc(features, func(feature int) bool {
		_, isThere := slices.BinarySearch(sorted, feature)
		return !isThere
	})
}

// trimmed cuts a large specimen down to what its features need, since every specimen that comes of it costs its size.
func (s *search) trimmed(t *trial) *trial {
	if t.outcome != passed || t.specimen.Size() <= 2*s.maker.Room() {
		return t
	}
	return s.pruned(t, t.features)
}

// pruned returns the trial of a specimen less the nodes that some of its features do not need.
func (s *search) pruned(t *trial, needed []int) *trial {
	limit := s.work + mostWork/4 + 20*t.specimen.Size()
	smaller := s.maker.Prune(t.specimen, specimen.Test{
		Holds: func(n *specimen.Node) bool {
			again := s.try(n, 0)
			return again.outcome == passed && includes(again.features, needed)
		},
		IsSpent: func() bool { return s.work > limit || s.ctx.Err() != nil },
	})
	return s.try(smaller, 0)
}
