package search

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// BenchmarkDrafts drafts files of several families, each repeated up to several sizes.
func BenchmarkDrafts(b *testing.B) {
	for _, name := range []string{"values of several lines", "a printed table", "batches and block filler", "three levels", "labels and their continuations", "no line ends and no tags", "segments"} {
		text := families[slices.IndexFunc(families, func(f family) bool { return f.name == name })].file(1).text
		for _, size := range []int{1, 100_000, 1_000_000} {
			sample := strings.Repeat(text, size/len(text)+1)
			b.Run(fmt.Sprint(name, "/", len(sample)), func(b *testing.B) {
				b.SetBytes(int64(len(sample)))
				for b.Loop() {
					_, _ = Drafts(sample, byRows) // a refusal is timed too
				}
			})
		}
	}
}
