package flatfile

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestSearchingByWordsAgreesWithSearchingByBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newStops(rapid.SliceOfN(rapid.SampledFrom([]string{",", "|", "\r\n", "§", "-"}), 0, 3).Draw(t, "markers")...)
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "abcde", "    ", " ", ",", "|", "-", "\n", "é", "§"}), 0, 8).Draw(t, "text"), "")
		from := rapid.IntRange(0, len(text)).Draw(t, "from")
		stop, odd := len(text), len(text)
		for i := len(text) - 1; i >= from; i-- {
			if s.set.has(text[i]) {
				stop, odd = i, i
			} else if text[i] >= utf8.RuneSelf {
				odd = i
			}
		}
		if s.next(text, from) != stop || s.nextOdd(text, from) != odd || s.plain(text[from:]) != (odd == len(text)) {
			t.Fatalf("want a stop at %d and an odd byte at %d", stop, odd)
		}
		if got, want := text[from:trimmedEnd(text, from, len(text), ' ')], strings.TrimRight(text[from:], " "); got != want {
			t.Fatalf("trimmed to %q, want %q", got, want)
		}
	})
}
