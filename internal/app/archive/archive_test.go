package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func everything(string) bool { return true }

// zipOf stores the same three bytes under each header, whatever size the header claims.
func zipOf(t testing.TB, headers ...zip.FileHeader) []byte {
	t.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, header := range headers {
		header.CompressedSize64, header.UncompressedSize64 = 3, max(header.UncompressedSize64, 1)
		entry, err := w.CreateRaw(&header)
		if err == nil {
			_, err = entry.Write([]byte("abc"))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestBytesSurvive(t *testing.T) {
	files := map[string][]byte{"a/Zoë.txt": []byte("x\r\n\x00\xFF"), "empty": {}}
	zipped, err := Zip(files)
	if err != nil || !IsZip(zipped) {
		t.Fatal(err)
	}
	got, err := Unzip(zipped, everything)
	if diff := cmp.Diff(files, got); err != nil || diff != "" {
		t.Errorf("error %v, difference:\n%s", err, diff)
	}
}

func TestNamesFromWindows(t *testing.T) {
	got, err := Unzip(zipOf(t, zip.FileHeader{Name: "Schemas\\Zo\x89.xsd", NonUTF8: true, UncompressedSize64: 3}), everything)
	if string(got["Schemas/Zoë.xsd"]) != "abc" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestRefusals(t *testing.T) {
	many := make([]zip.FileHeader, MaxFiles+1)
	for i := range many {
		many[i].Name = fmt.Sprint(i)
	}
	for want, data := range map[string][]byte{
		"256 MB":               zipOf(t, zip.FileHeader{Name: "a", UncompressedSize64: 1 << 63}, zip.FileHeader{Name: "b", UncompressedSize64: 1 << 63}),
		"10000 files":          zipOf(t, many...),
		"a in the zip cannot":  zipOf(t, zip.FileHeader{Name: "a", UncompressedSize64: 1}),
		"inside the workspace": zipOf(t, zip.FileHeader{Name: `..\a`}),
		"twice":                zipOf(t, zip.FileHeader{Name: "a"}, zip.FileHeader{Name: "./a"}),
		"password":             zipOf(t, zip.FileHeader{Name: "a", Flags: 1}),
		"cannot be read":       []byte("PK\x03\x04"),
	} {
		if _, err := Unzip(data, everything); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestUnwantedFilesDoNotCount(t *testing.T) {
	data := zipOf(t, zip.FileHeader{Name: "big.dll", UncompressedSize64: 2 * MaxSize})
	if _, err := Unzip(data, everything); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
	if files, err := Unzip(data, func(string) bool { return false }); err != nil || len(files) > 0 {
		t.Errorf("got %q, %v", files, err)
	}
}
