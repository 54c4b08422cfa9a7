package prove

import (
	"maps"
	"slices"

	"github.com/debatch/debatch/engine/internal/prove/clue"
)

// vocabularyGaps returns the source fields, target nodes and script methods that only one of two stylesheets names.
// Where one was generated from the other, such a gap shows that the map has been changed since.
func vocabularyGaps(ours, theirs *side) (onlyOurs, onlyTheirs []string) {
	var our, their clue.Book
	our.Read(ours.modules...)
	their.Read(theirs.modules...)
	gaps := func(a, b *clue.Book) []string {
		return slices.Concat(
			keysOnlyIn(a.Fields, b.Fields, "reads "), keysOnlyIn(a.Written, b.Written, "writes "), keysOnlyIn(a.Methods, b.Methods, "calls "))
	}
	return gaps(&our, &their), gaps(&their, &our)
}

func keysOnlyIn[V any](a, b map[string]V, verb string) (only []string) {
	for _, name := range slices.Sorted(maps.Keys(a)) {
		if _, isShared := b[name]; !isShared {
			only = append(only, verb+name)
		}
	}
	return only
}
