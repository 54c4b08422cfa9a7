package charset

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"
)

func lookup(t testing.TB, name string) *Encoding {
	t.Helper()
	e, err := Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestLookup(t *testing.T) {
	for name, want := range map[string]string{
		"UTF8": "utf-8", "65001": "utf-8", "UTF-16LE": "utf-16", "1201": "utf-16BE", "cp1252": "windows-1252", "Latin-1": "iso-8859-1",
		"037": "IBM037", "IBM-1047": "IBM01047", "cp273": "IBM273", "20273": "IBM273", "Shift-JIS": "shift_jis", "GBK": "gb2312",
	} {
		if got := lookup(t, name).Name(); got != want {
			t.Errorf("%s is %s, not %s", name, got, want)
		}
	}
	if _, err := Lookup("utf-7"); err == nil {
		t.Error("utf-7 is accepted")
	}
}

func TestKnownBytes(t *testing.T) {
	for _, c := range []struct{ name, raw, text string }{
		{"1252", "caf\xE9 \x80", "café €"},
		{"850", "\x82", "é"},
		{"37", "\xC1\x40\xF1\xBA\x5A\x25", "A 1[!\n"},
		{"500", "\x4A\x4F", "[!"},
		{"1140", "\x9F", "€"},
		{"1141", "\x9F\x4A", "€Ä"},
		{"utf-16", "a\x00b\x00c\x00d\x00e\x00\xAC\x20\x3D\xD8\x00\xDE", "abcde€😀"},
		{"utf-16be", "\x00a\x00b\x00c\x00d\x00e\x20\xAC", "abcde€"},
		{"utf-32", "a\x00\x00\x00\x00\xF6\x01\x00", "a😀"},
		{"932", "\x93\xFA\x96\x7Ba\xB1", "日本aｱ"},
		{"936", "\xD6\xD0", "中"},
		{"54936", "\x94\x39\xFC\x36\x84\x31\xA4\x37", "😀\uFFFD"},
		{"949", "\xC7\xD1", "한"},
		{"950", "\xA4\xA4", "中"},
		{"950", "\xB4\xB8\xA1\xB2\xF9\xFEa\xB5\x4E", "晴〃▓a煮"},
		{"932", "\xFB\xFC\xFA\xB1", "髙﨑"},
	} {
		e := lookup(t, c.name)
		raw, lacking := e.Append(nil, c.text)
		if got := e.Decode([]byte(c.raw)); got != c.text || string(raw) != c.raw || lacking != -1 || e.EncodedLen(c.text) != len(c.raw) {
			t.Errorf("%s: decoded %q, encoded %q, measured %d", c.name, got, raw, e.EncodedLen(c.text))
		}
	}
}

func TestAppendReportsWhatIsLacking(t *testing.T) {
	for name, want := range map[string]string{"latin1": "a?b?", "37": "\x81\x6F\x82\x6F", "932": "a?b?"} {
		if got, at := lookup(t, name).Append(nil, "a€b😀"); string(got) != want || at != 1 {
			t.Errorf("%s: %q, %d", name, got, at)
		}
	}
}

func TestBig5LacksTheHongKongSupplement(t *testing.T) {
	e := lookup(t, "950")
	if e.Has('Ê') || e.Has('嘅') || e.RuneLen('嘅') != 1 {
		t.Error("a character of the supplement can be written")
	}
	const raw = "\xA4\xA4\x9D\xEF,\xA4\xA4"
	if text := e.Decode([]byte(raw)); utf8.ValidString(text) || !strings.HasSuffix(text, ",中") || string(e.Restore(nil, text)) != raw {
		t.Errorf("a code of the supplement is read as %q", text)
	}
}

func TestInvalidGuessesTheRealEncoding(t *testing.T) {
	for _, c := range []struct{ actual, readAs, text string }{
		{"windows-1252", "utf-8", "1,Zoë,Paris\r\n"},
		{"utf-16", "utf-8", "1,Zoë,Paris\r\n"},
		{"utf-16BE", "ascii", "1,Zoë,Paris\r\n"},
		{"IBM037", "utf-8", "0001ALICE     SMITH     00012550"},
		{"IBM037", "ascii", "0001,Alice,Smith,125.50"},
		{"utf-8", "ascii", "1,Zoë,Paris\r\n"},
		{"utf-8", "1252", "1,Álvaro\r\n"},
	} {
		raw, _ := lookup(t, c.actual).Append(nil, c.text)
		e := lookup(t, c.readAs)
		text, at := e.Decode(raw), 0
		for r, size := utf8.DecodeRuneInString(text); r != utf8.RuneError; r, size = utf8.DecodeRuneInString(text[at:]) {
			at += size
		}
		if d := e.Invalid(text, at); d.Fix == nil || d.Fix.Value != c.actual {
			t.Errorf("%s read as %s: %s", c.actual, c.readAs, d.Render())
		}
	}
}

func TestSniffXML(t *testing.T) {
	for _, c := range []struct {
		head, want string
		warns      bool
	}{
		{"<a/>", "utf-8", false},
		{"\xFF\xFE<\x00", "utf-16", false},
		{"\x00<\x00a", "utf-16BE", false},
		{"<?xml version='1.0' encoding = 'ISO-8859-1'?>", "iso-8859-1", false},
		{"\xEF\xBB\xBF<?xml version='1.0' encoding='ISO-8859-1'?>", "utf-8", false},
		{`<?xml version="1.0" encoding="utf-16"?>`, "utf-8", true},
		{`<?xml-stylesheet encoding="big5"?>`, "utf-8", false},
	} {
		if e, _, warning, err := SniffXML([]byte(c.head)); err != nil || e.Name() != c.want || (warning != nil) != c.warns {
			t.Errorf("%q: %v, %v, %v", c.head, e, warning, err)
		}
	}
	if _, _, _, err := SniffXML([]byte(`<?xml version="1.0" encoding="klingon"?>`)); err == nil {
		t.Error("an unknown encoding is accepted")
	}
	for _, declaration := range []string{`<?xml version="1.0"?>`, `<?xml version="1.0" encoding="utf-8"?>`} {
		head, _ := lookup(t, "500").Append(nil, declaration)
		if e, _, _, err := SniffXML(head); err == nil {
			t.Errorf("%s in EBCDIC is taken for %s", declaration, e.Name())
		}
	}
}

// FuzzDecode checks that reading in pieces changes nothing, and that no byte is lost.
func FuzzDecode(f *testing.F) {
	every := make([]byte, 256)
	for i := range every {
		every[i] = byte(i)
	}
	f.Add(every)
	f.Add([]byte("\x00\xD8a\x00\x93\xFA\x93"))
	f.Add([]byte("plain text, then \x81\x30\x81"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		for _, e := range slices.Concat(unicodeForms, codePages, ebcdicPages) {
			text := e.Decode(raw)
			if pieces, err := io.ReadAll(e.NewReader(iotest.OneByteReader(bytes.NewReader(raw)))); err != nil || string(pieces) != text {
				t.Errorf("%s: whole %q, in pieces %q", e.name, text, pieces)
			}
			restored := e.Restore(nil, text)
			if e.EncodedLen(text) != len(restored) {
				t.Errorf("%s: measured %d, restored %d", e.name, e.EncodedLen(text), len(restored))
			}
			// These pages spell a few characters in two ways.
			if _, twoWays := e.codec.(*multiByte); !twoWays && e.page != 950 && !bytes.Equal(restored, raw) {
				t.Errorf("%s: %q is restored as %q", e.name, raw, restored)
			}
		}
	})
}

func TestRestoreKeepsDamagedMultiByteText(t *testing.T) {
	e, raw := lookup(t, "932"), "\x93\xFA\x93\r\n\xFF\x96\x7B\x96"
	if text := e.Decode([]byte(raw)); !strings.Contains(text, "\r\n") || !strings.Contains(text, "本") || string(e.Restore(nil, text)) != raw {
		t.Errorf("%q", text)
	}
}

func TestTheSizeInASingleBytePageIsThatOfWhatWasDecoded(t *testing.T) {
	var data []byte
	for b := range 5 * 256 {
		data = append(data, byte(b), "plain ASCII text"[b%16])
		data = append(data, "and more of it"[:b%3*7]...)
	}
	for _, name := range []string{"1252", "37", "ascii"} {
		page, err := Lookup(name)
		if err != nil {
			t.Fatal(err)
		}
		for size := range 12 {
			part := data[:len(data)-size]
			if text := page.Decode(part); page.EncodedLen(text) != len(part) || string(page.Restore(nil, text)) != string(part) {
				t.Errorf("%s: %d bytes became %d", name, len(part), page.EncodedLen(text))
			}
		}
	}
}

func BenchmarkConvert(b *testing.B) {
	text := strings.Repeat("1234567,2016-03-04,123.45,Harbour Energy\r\n7654321,2015-11-30,9.10,Delta Énergie\r\n", 500)
	for _, name := range []string{"utf-16", "1252", "37", "54936"} {
		e := lookup(b, name)
		raw, _ := e.Append(nil, text)
		buffer := make([]byte, 0, 8*len(text))
		for job, run := range map[string]func(){
			"decode":  func() { e.codec.decode(buffer, raw, true) },
			"encode":  func() { e.Append(buffer, text) },
			"measure": func() { e.EncodedLen(text) },
		} {
			b.Run(name+"/"+job, func(b *testing.B) {
				b.SetBytes(int64(len(raw)))
				for b.Loop() {
					run()
				}
			})
		}
	}
}
