package coverage

import (
	"maps"
	"slices"
	"sync"

	"github.com/debatch/debatch/engine/internal/trace"
)

// Tally gathers the coverage of maps and orchestrations over any number of pipelines and runs. The zero value is ready for concurrent use.
type Tally struct {
	lock   sync.Mutex
	byFile map[string]*reached
	// shapesByFile has the items of each .odx, by the IDs of their shapes.
	shapesByFile map[string]map[string]*Item
}

// reached holds the points of one map, and 1 for each that was reached. Each pipeline compiles the map for itself, and its
// stand-ins may take the place of scripts, so the points are the union of what each has.
type reached struct {
	points  []trace.Point
	counts  []uint32
	indexes map[place]int
}

// place is what tells a point from the others of its map, whichever pipeline compiled it.
type place struct {
	kind       trace.Kind
	outcome    trace.Outcome
	file, text string
	start      int
}

// Count lists a map's points, and returns the function that adds the counts of one run. It serves as btm.Options.Count.
func (t *Tally) Count(file string, points []trace.Point) func(counts []uint32) {
	t.lock.Lock()
	defer t.lock.Unlock()
	if t.byFile == nil {
		t.byFile = map[string]*reached{}
	}
	if t.byFile[file] == nil {
		t.byFile[file] = &reached{indexes: map[place]int{}}
	}
	all := t.byFile[file]
	indexes := make([]int, len(points))
	for i, p := range points {
		indexes[i] = all.indexOf(p)
	}
	return func(counts []uint32) {
		t.lock.Lock()
		defer t.lock.Unlock()
		for i, count := range counts {
			all.counts[indexes[i]] |= min(count, 1)
		}
	}
}

func (r *reached) indexOf(p trace.Point) int {
	at := place{p.Kind, p.Outcome, p.Source.Name, p.Text, p.Span.Start}
	index, isKnown := r.indexes[at]
	if !isKnown {
		index = len(r.points)
		r.indexes[at] = index
		r.points = append(r.points, p)
		r.counts = append(r.counts, 0)
	}
	if p.Unreachable == "" {
		r.points[index].Unreachable = ""
	}
	return index
}

// Maps returns the coverage so far of each map that has been loaded, and then of each .odx, in order of path. It is never nil.
func (t *Tally) Maps() []*Map {
	t.lock.Lock()
	defer t.lock.Unlock()
	all := []*Map{}
	for _, file := range slices.Sorted(maps.Keys(t.byFile)) {
		all = append(all, Of(file, t.byFile[file].points, t.byFile[file].counts))
	}
	for _, file := range slices.Sorted(maps.Keys(t.shapesByFile)) {
		all = append(all, ofShapes(file, t.shapesByFile[file]))
	}
	return all
}
