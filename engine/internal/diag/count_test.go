package diag

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"
)

func TestCountingByWordsAgreesWithTheLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SliceOfN(rapid.SampledFrom([]byte("\n\n\r\x00\x0B\x8A\xFFa")), 30, 200).Draw(t, "text")
		if got, want := countByWords(string(text), '\n'), bytes.Count(text, []byte("\n")); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	})
}
