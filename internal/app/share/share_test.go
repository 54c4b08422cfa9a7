package share

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"errors"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// awkward has the bytes that text handling tends to lose.
var awkward = Workspace{Title: "Zürich <b>", Files: map[string][]byte{
	"debatch.yaml":     []byte("input: data/in.txt\n"),
	"data/in.txt":      []byte("\xEF\xBB\xBFa\r\nb\nc\r\x00\xE9  "),
	"schemas/Zoë.xsd":  {0xFF, 0xFE, '<', 0},
	"nothing here.txt": {},
}}

func TestFirstVersionLinksAlwaysOpen(t *testing.T) {
	fragment, err := os.ReadFile("testdata/v1-awkward.txt")
	if err != nil {
		t.Fatal(err)
	}
	got, err := Parse(strings.TrimSpace(string(fragment)))
	if diff := cmp.Diff(awkward, got); err != nil || diff != "" {
		t.Errorf("error %v, difference:\n%s", err, diff)
	}
}

func linkTo(t *testing.T, payload []byte) string {
	t.Helper()
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.BestSpeed)
	_, err := w.Write(payload)
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return "share=1." + base64.RawURLEncoding.EncodeToString(packed.Bytes())
}

func TestRefusals(t *testing.T) {
	whole, err := Fragment(awkward)
	if err != nil {
		t.Fatal(err)
	}
	for name, test := range map[string]struct{ fragment, want string }{
		"cut short":       {whole[:len(whole)-9], "cut short"},
		"no version":      {"share=abc", "damaged"},
		"newer":           {"share=2.abc", "newer playground"},
		"not base64":      {"share=1.!!!", "damaged"},
		"inflates large":  {linkTo(t, make([]byte, MaxSize+1)), "8 MB"},
		"too many files":  {linkTo(t, append([]byte{0}, bytes.Repeat([]byte{1, 'a', 0}, 20_000)...)), "10000 files"},
		"name climbs out": {linkTo(t, []byte("\x00\x04../a\x00")), "inside the workspace"},
		"name alone":      {linkTo(t, []byte("\x00\x01a")), "damaged"},
	} {
		if _, err := Parse(test.fragment); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		}
	}
}

func TestNoLinkIsMadeThatWouldNotOpen(t *testing.T) {
	noise := make([]byte, 2<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for want, data := range map[error][]byte{errTooLarge: make([]byte, MaxSize), errTooLong: noise} {
		if _, err := Fragment(Workspace{Files: map[string][]byte{"in.txt": data}}); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	fragment, _ := Fragment(awkward)
	f.Add(fragment)
	f.Add("share=1.AwA")
	f.Fuzz(func(t *testing.T, fragment string) {
		opened, err := Parse(fragment)
		if err != nil {
			return
		}
		again, err := Fragment(opened)
		if err != nil {
			return
		}
		reopened, err := Parse(again)
		if diff := cmp.Diff(opened, reopened, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Errorf("error %v, difference:\n%s", err, diff)
		}
	})
}
