package prove

import (
	"iter"
	"slices"

	"github.com/debatch/debatch/engine/internal/prove/specimen"
)

// Two sides can both be covered and still differ, in what no point of either shows: a trim, the hundredth turn of a loop,
// a time zone. So after the search, the specimens that it has kept are tried again in ways that coverage would never ask for.

// sweep returns a note if the sides differ only in another world, which then remains the search's.
func (s *search) sweep() (notes []string) {
	kept := slices.Clone(s.kept)
	slices.SortStableFunc(kept, func(a, b *trial) int { return len(b.features) - len(a.features) })
	s.sweepStyles(kept)
	// The fields that the styles leave alone get their turn one by one.
	s.sweepEach(kept, s.maker.OneByOne)
	// A point may have been reached only without the node that is read there.
	s.sweepEach(kept, s.maker.Completed)
	s.sweepLoops(kept)
	s.sweepAsides(kept)
	if s.mustStop() {
		return nil
	}
	for _, w := range s.world.variants(s.sides()) {
		s.world = w
		limit := s.work + mostWork*s.Effort/10
		for _, t := range kept {
			if !s.mustStop() && s.work <= limit {
				s.check(t.specimen)
			}
		}
		if s.differing != nil {
			return []string{w.note}
		}
	}
	return nil
}

// sweepStyles tries each specimen in every style. The search has reached each point once, with whatever values it had then.
func (s *search) sweepStyles(kept []*trial) {
	limit := s.work + mostWork*s.Effort/2
	for style := range specimen.Styles {
		for _, t := range kept {
			if s.mustStop() || s.work > limit {
				return
			}
			s.record(s.try(s.maker.Restyled(t.specimen, style), 0))
		}
	}
}

// sweepEach tries some variants of each specimen.
func (s *search) sweepEach(kept []*trial, variantsOf func(*specimen.Node) iter.Seq[*specimen.Node]) {
	limit := s.work + mostWork*s.Effort/4
	for _, t := range kept {
		for n := range variantsOf(t.specimen) {
			if s.mustStop() || s.work > limit {
				return
			}
			s.check(n)
		}
	}
}

func (s *search) sweepLoops(kept []*trial) {
	limit := s.work + mostWork*s.Effort/4
	var specimens []*specimen.Node
	for _, t := range kept {
		specimens = append(specimens, t.specimen)
	}
	for n := range s.maker.Lengthened(specimens) {
		if s.mustStop() || s.work > limit {
			return
		}
		s.check(n)
	}
}

// sweepAsides tries each specimen with comments and processing instructions, which one side may copy and the other drop.
func (s *search) sweepAsides(kept []*trial) {
	limit := s.work + mostWork*s.Effort/10
	for _, t := range kept {
		annotated := s.maker.Annotated(t.specimen)
		if annotated == nil || s.mustStop() || s.work > limit {
			return
		}
		s.check(annotated)
	}
}

// check compares on a specimen that is not to be kept. If it shows nothing, as when a slow side is stopped, it is forgotten.
func (s *search) check(n *specimen.Node) {
	switch t := s.try(n, 0); t.outcome {
	case passed:
		s.tried++
		s.credit()
	case outputsDiffer, oneFailed:
		s.record(t)
	}
}
