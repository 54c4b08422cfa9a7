package charset

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/debatch/debatch/engine/internal/diag"
)

func TestCheckedReaderRefusesUTF8(t *testing.T) {
	filler := strings.Repeat("plain,text\r\n", 300_000)
	for name, c := range map[string]struct{ page, before, rest string }{
		"at once":                 {"1252", "", "Åse\r\n"},
		"on a later line":         {"latin1", "a\r\nZo", "ë\r\n"},
		"megabytes in":            {"1252", filler + "Zo", "ë"},
		"once, before megabytes":  {"1252", "Zo", "ë\r\n" + filler + filler + filler},
		"with a stray byte later": {"1250", "", strings.Repeat("żółć ", 10) + "\xE9"},
		"under a multi-byte page": {"936", "1,", "中文"},
	} {
		text, err := io.ReadAll(lookup(t, c.page).NewCheckedReader(strings.NewReader(c.before + c.rest)))
		if err == nil || string(text) != c.before {
			t.Errorf("%s: read %d bytes, and %v", name, len(text), err)
			continue
		}
		d := diag.From(err)[0].In(&diag.Source{Text: string(text)})
		if d.Code != "wrong-encoding" || d.Offset != int64(len(c.before)) || d.Fix.Value != "utf-8" {
			t.Errorf("%s: %s", name, d.Render())
		}
		d.Mask()
		if asciiPrefix([]byte(d.Message)) < len(d.Message) {
			t.Errorf("%s: masked as %s", name, d.Message)
		}
	}
}

func TestCheckedReaderRefusesAMixture(t *testing.T) {
	for _, c := range []struct{ before, rest string }{
		{"Zo\xEB\r\ncaf", "é"},
		{"Zo", "ë\r\ncaf\xE9\r\n"},
		{"\xC5se,", "Åse"},
		{"K\xD6LN,M", "ÜNCHEN"},
		{"Zo\xEB" + strings.Repeat("x", checkChunk-4), "ë,1"},
	} {
		for _, deliver := range []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.DataErrReader} {
			text, err := io.ReadAll(windows1252.NewCheckedReader(deliver(strings.NewReader(c.before + c.rest))))
			if string(text) != windows1252.Decode([]byte(c.before)) || err == nil || diag.From(err)[0].Code != "wrong-encoding" {
				t.Errorf("%q: read %.40q, and %v", c.rest, text, err)
			}
		}
	}
}

func TestCheckedReaderTakesCodePages(t *testing.T) {
	for _, c := range []struct{ page, text string }{
		{"1252", ""},
		{"1252", "only ASCII"},
		{"1252", "Zoë paid 5 €"},
		{"1252", "café"},
		{"1252", "Fuß“ spells UTF-8 by accident, but „this does not"},
		{"1252", "CAFÉ\u00a0" + strings.Repeat("x", 100_000) + "é" + strings.Repeat("Ã©", 100)},
		{"1251", "Привет, Гёте"},
		{"1252", "SÃO JOÃO, „IRMÃ“, MAÇÃ\u00a0VERDE, IRMÃ’s, Ã"},
		{"37", "Bo Ek 0042"},
		{"932", "日本語"},
		{"utf-16", "Zoë"},
	} {
		e := lookup(t, c.page)
		raw, _ := e.Append(nil, c.text)
		for _, deliver := range []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.DataErrReader, iotest.HalfReader} {
			text, err := io.ReadAll(e.NewCheckedReader(deliver(strings.NewReader(string(raw)))))
			if err != nil || string(text) != c.text {
				t.Errorf("%.40q in %s: %.40q, %v", c.text, c.page, text, err)
			}
		}
	}
}
