package prove

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/prove/clue"
)

// vocabularyGaps returns the source fields, target nodes, functions and constants that only one of two stylesheets has.
// Where BizTalk generated theirs from our map, such a gap shows that the map has been changed since.
func vocabularyGaps(ours, theirs *side) (onlyOurs, onlyTheirs []string) {
	var our, their clue.Book
	our.Read(ours.modules...)
	their.Read(theirs.modules...)
	names := func(a, b *clue.Book) []string {
		return slices.Concat(keysOnlyIn(a.Fields, b.Fields, "reads "), keysOnlyIn(a.Written, b.Written, "writes "))
	}
	// We compile some functoids to XPath and work out others at once, so calls and constants that only they have say
	// nothing, unless they are of a script. We also call the cumulative functoids by names of our own.
	maps.DeleteFunc(our.Functions, func(name string, _ bool) bool {
		return strings.HasPrefix(name, "Cumulative") || !our.Methods[name] && !clue.MayBeBizTalks(name)
	})
	onlyOurs = slices.Concat(names(&our, &their), keysOnlyIn(our.Functions, their.Functions, "calls "))
	for _, name := range slices.Sorted(maps.Keys(our.Fields)) {
		for _, constant := range our.Fields[name].Compared {
			if our.Constants[constant] && !their.Constants[constant] && constant != "true" && constant != "" {
				onlyOurs = including(onlyOurs, "tests for "+strconv.Quote(constant))
			}
		}
	}
	return onlyOurs, slices.Concat(names(&their, &our), keysOnlyIn(their.Methods, our.Methods, "calls "))
}

func keysOnlyIn[V any](a, b map[string]V, verb string) (only []string) {
	for _, name := range slices.Sorted(maps.Keys(a)) {
		if _, isShared := b[name]; !isShared {
			only = append(only, verb+name)
		}
	}
	return only
}
