package jsonlines_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/enginetest"
	"github.com/debatch/debatch/engine/internal/format/jsonlines"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/property"
)

func TestEveryByteAtEveryPlaceGivesValidJSON(t *testing.T) {
	var writer jsonlines.RecordWriter
	for b := range 256 {
		for at := range 17 {
			text := strings.Repeat("x", at) + string([]byte{byte(b)}) + "é and more"
			line := writer.Append(nil, &outcome.Record{
				Body:       []byte(text),
				Properties: property.List{property.System(property.ReceivedFileName, text, false)},
			})
			var read struct {
				Body       string
				BodyBase64 []byte
				Properties []property.Portable
			}
			if err := json.Unmarshal(line, &read); err != nil || !utf8.Valid(line) {
				t.Fatalf("%q: %v", line, err)
			}
			if read.Body+string(read.BodyBase64) != text || read.Properties[0].Value != strings.ToValidUTF8(text, "\ufffd") {
				t.Fatalf("%q came back from %s", text, line)
			}
		}
	}
}

func TestALineDoesNotDependOnThoseBefore(t *testing.T) {
	secret := property.Define("urn:p", "Card")
	secret.Sensitive = true
	name := property.System(property.ReceivedFileName, "a.txt", false)
	renamed, promoted, set := name, name, name
	renamed.Value = `"b".txt`
	promoted.Promoted = true
	set.Origin = property.FromSet
	card := property.System(secret, "4111", true)
	var writer jsonlines.RecordWriter
	for _, properties := range []property.List{{name}, {renamed}, {name}, {promoted}, {name}, {set}, {card, name}, {}, {name, card}} {
		record := &outcome.Record{Properties: properties}
		got, want := writer.Append(nil, record), new(jsonlines.RecordWriter).Append(nil, record)
		if string(got) != string(want) || strings.Contains(string(got), card.Value) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOnlyAWholeRunOfOurOwnIsRead(t *testing.T) {
	const message, summary = `{"status":"delivered","body":"<a/>"}`, `{"summary":{}}`
	refused := func(says string, lines ...string) enginetest.Case {
		return enginetest.Case{Inputs: []string{enginetest.Lines(lines...)}, Fails: true, Says: says}
	}
	enginetest.Cases{
		"two runs, joined":     {Inputs: []string{enginetest.Lines(message, summary, "", message, summary)}, Stream: "<a/>\n<a/>\n"},
		"as Windows saves it":  {Inputs: []string{"\ufeff" + message + "\r\n" + summary}, Stream: "<a/>\n"},
		"cut short":            refused("without their summary", message),
		"joined and cut short": refused("without their summary", message, summary, message),
		"of a failed run":      refused("failed", message, `{"summary":{"failed":true}}`),
		"another key":          refused("neither XML nor", `{"body":"<a/>","id":1}`, summary),
		"another status":       refused(`its status is "deleted"`, `{"status":"deleted","body":"<a/>"}`, summary),
		"another's summary":    refused("not that of a run", summary),
		"two on one line":      refused("text follows", message+message, summary),
	}.Check(t)
}

func TestTheSummaryHoldsEachOutputWholeAndInOrder(t *testing.T) {
	for name, folder := range map[string]string{"on disk": t.TempDir(), "with no temporary folder": filepath.Join(t.TempDir(), "none")} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("TMPDIR", folder)
			checkSummaryOfLongOutputs(t)
		})
	}
}

func checkSummaryOfLongOutputs(t *testing.T) {
	long := strings.Repeat("é\"\n€", 3_000_000)
	bodies := []string{"", "<a b=\"c\"/>", "cut \xE2\x82", long, long + "\xFF"}
	w := jsonlines.NewSummaryWriter()
	var files []io.Closer
	for _, body := range bodies {
		file := w.Hold(outcome.File{Port: "port", Name: "name"})
		for piece := range slices.Chunk([]byte(body), 100_001) {
			if _, err := file.Write(piece); err != nil {
				t.Fatal(err)
			}
		}
		files = append(files, file)
	}
	for _, i := range []int{0, 2, 1, 4, 3} {
		if err := files[i].Close(); err != nil {
			t.Fatal(err)
		}
	}
	var line bytes.Buffer
	var read struct {
		Outputs []struct {
			Body       string
			BodyBase64 []byte
		}
	}
	err := errors.Join(w.WriteLine(&line, outcome.Summary{}), w.Close(), json.Unmarshal(line.Bytes(), &read))
	if err != nil || len(read.Outputs) != len(bodies) {
		t.Fatalf("%d outputs: %v", len(read.Outputs), err)
	}
	for i, output := range read.Outputs {
		if output.Body+string(output.BodyBase64) != bodies[i] || utf8.ValidString(bodies[i]) != (output.BodyBase64 == nil) {
			t.Errorf("output %d differs", i)
		}
	}
}
