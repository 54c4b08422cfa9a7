package text

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/debatch/debatch/engine/inspect"
)

func in(t testing.TB, encoding, data string) *Document {
	t.Helper()
	e, err := inspect.LookupEncoding(encoding)
	if err != nil {
		t.Fatal(err)
	}
	return New([]byte(data), e)
}

func TestEditsChangeOnlyTheirOwnBytes(t *testing.T) {
	for _, test := range []struct {
		encoding, before string
		from, to         int
		typed, after     string
	}{
		{"utf-8", "a\r\nb\nc\r", 3, 4, "é", "a\r\né\nc\r"},
		{"utf-8", "\xEF\xBB\xBF😀\xE9x", 3, 4, "y", "\xEF\xBB\xBF😀\xE9y"},
		{"utf-8", "ab", 1, 1, "\uEFE9", "a\xE9b"},
		{"windows-1252", "Zo\xEB 1", 4, 5, "€", "Zo\xEB \x80"},
		{"utf-16le", "\xFF\xFEa\x00b\x00", 1, 2, "é", "\xFF\xFEa\x00\xE9\x00"},
		{"ibm037", "\xC1\xC2", 1, 1, "1", "\xC1\xF1\xC2"},
		{"shift_jis", "\x93\xFA\x96\x7Ba", 2, 3, "b", "\x93\xFA\x96\x7Bb"},
	} {
		d := in(t, test.encoding, test.before)
		splice, err := d.Splice(inspect.Span{Start: d.Offset(test.from), End: d.Offset(test.to)}, test.typed)
		if got := string(splice.Apply(d.Data)); err != nil || got != test.after {
			t.Errorf("%s %q: got %q, %v; want %q", test.encoding, test.before, got, err, test.after)
		}
	}
}

func TestNothingIsLostToAnEncoding(t *testing.T) {
	latin := in(t, "windows-1252", "a")
	if _, err := latin.Splice(inspect.Span{}, "Ł"); err == nil || !strings.Contains(err.Error(), "Ł") {
		t.Errorf("typing: got %v", err)
	}
	if _, err := in(t, "utf-8", "Ł").Convert(latin.Encoding, false); err == nil {
		t.Error("converted a character that the encoding lacks")
	}
	if _, err := in(t, "utf-8", "\xE9").Convert(latin.Encoding, false); err == nil {
		t.Error("converted an invalid byte")
	}
}

func TestConvertingRewritesTheDeclaration(t *testing.T) {
	got, err := in(t, "windows-1252", "<?xml version='1.0' encoding='windows-1252'?><a>\xE9</a>").Convert(in(t, "utf-8", "").Encoding, true)
	if want := "\uFEFF<?xml version='1.0' encoding='utf-8'?><a>é</a>"; string(got) != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestLineEnds(t *testing.T) {
	for text, want := range map[string]LineEnds{"a\r\nb": CRLF, "a\nb\n": LF, "a\rb\r": CR, "a\r\nb\n": Mixed, "a": None} {
		if got := lineEndsOf(text); got != want {
			t.Errorf("%q: got %s", text, got)
		}
	}
	if got := WithLineEnds("a\r\nb\nc\r", CRLF); got != "a\r\nb\r\nc\r\n" {
		t.Errorf("got %q", got)
	}
}

// FuzzRetyping holds that an editor's text, typed back in, gives the file's own bytes.
func FuzzRetyping(f *testing.F) {
	f.Add(strings.Repeat("é😀\xFF\r\n", 100), 333)
	f.Add("plain", 2)
	f.Fuzz(func(t *testing.T, data string, at int) {
		d := in(t, "utf-8", data)
		if strings.Contains(data, "\xEE") {
			return // The characters that stand for invalid bytes.
		}
		shown := string(d.ForEditor())
		if units := len(utf16.Encode([]rune(shown))); d.Units(len(d.Text)) != units {
			t.Errorf("the text has %d units, not %d", units, d.Units(len(d.Text)))
		}
		if offset := d.Offset(at); d.Offset(d.Units(offset)) != offset {
			t.Errorf("offset %d does not come back", offset)
		}
		splice, err := d.Splice(inspect.Span{End: len(d.Text)}, shown)
		if err != nil || !bytes.Equal(splice.Apply(d.Data), d.Data) {
			t.Errorf("got %q, %v", splice.Apply(d.Data), err)
		}
	})
}

func TestTheDifferenceIsAllBetweenTheCommonStartAndEnd(t *testing.T) {
	const alphabet = "abcdefghijklmnopqrstuvwxyz"
	for from := range len(alphabet) {
		for to := from; to <= len(alphabet); to++ {
			for _, insert := range []string{"#", "#0123456789#"} {
				got := Difference([]byte(alphabet), []byte(alphabet[:from]+insert+alphabet[to:]))
				if got.From != from || got.To != to || string(got.Insert) != insert {
					t.Fatalf("%s over %d to %d gave %+v", insert, from, to, got)
				}
			}
		}
	}
}
