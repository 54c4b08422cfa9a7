package workspace

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/debatch/debatch/engine/internal/diag"
)

const fullConfig = `input: 007
receive: {schema: A.xsd, envelope: [E.xsd, F.xsd], recoverable: true, filler: &f {char: 9, width: 94, block: 10}}
steps:
  - group: {by: Region, max: 2}
  - group: {by: [A, B]}
  - group: {by: {xpath: /*/@id}}
send:
  - {name: bank, filler: *f}
standIns: {A.B: {table: {1.10: x}}}
`

func TestParse(t *testing.T) {
	filler := &Filler{Char: "9", Width: 94, Block: 10}
	want := Config{
		Path: "w/debatch.yaml", Input: "007",
		Receive: Receive{Schema: Names{"A.xsd"}, Envelope: Names{"E.xsd", "F.xsd"}, Recoverable: true, Filler: filler},
		Steps: []Step{
			{Group: &Group{By: GroupKey{Properties: Names{"Region"}}, Max: 2}},
			{Group: &Group{By: GroupKey{Properties: Names{"A", "B"}}}},
			{Group: &Group{By: GroupKey{XPath: "/*/@id"}}},
		},
		Send:     []Port{{Name: "bank", Filler: filler}},
		StandIns: map[string]StandIn{"A.B": {Table: map[string]string{"1.10": "x"}}},
	}
	asNotepadSavesIt := "\ufeff" + strings.ReplaceAll(fullConfig, "\n", "\r\n")
	for _, text := range []string{fullConfig, asNotepadSavesIt} {
		got, err := Parse(want.Path, []byte(text))
		if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(Config{})); err != nil || diff != "" || got.InputPath() != "w/007" {
			t.Errorf("%v\n%s", err, diff)
		}
	}
}

func TestPortsCanShareKeys(t *testing.T) {
	got, err := Parse("y", []byte("---\nsend:\n  - &flat {name: a, schema: A.xsd}\n  - {name: b, <<: *flat}\n---\n"))
	if diff := cmp.Diff([]Port{{Name: "a", Schema: Names{"A.xsd"}}, {Name: "b", Schema: Names{"A.xsd"}}}, got.Send); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestParseErrors(t *testing.T) {
	for text, want := range map[string][]string{
		"receive:\n  shema: A.xsd":            {"y:2:3", `unknown key "shema" in receive`, `did you mean "schema"?`},
		"receive: {recoverable: maybe}":       {"y:1:24", "receive.recoverable must be true or false"},
		"steps:\n  map: a.btm":                {"y:2:3", "steps must be a list"},
		"input: a\n---\nseed: 1":              {"y:3:1", "a second YAML document"},
		"input: caf\xe9.txt":                  {"y:1:11", "not UTF-8"},
		"receive: &r {<<: *r}":                {"merges are nested past the limit"},
		"receive:\n\tschema: a":               {"no tabs"},
		"input:\u00A0a\nseed: 1":              {"no-break spaces"},
		"```yaml\ninput: a\n```":              {"remove the lines of ```"},
		"steps: [group: {max: 0}]":            {"y:1:22", "at least 1"},
		"steps: " + strings.Repeat("[", 9000): {"depth", "100"},
		"input: a\ninput: b":                  {"y:2:1", "stands twice"},
		"send:\n  - file: %MessageID%.xml":    {"y:2:", "not YAML", "single quotes"},
		"steps:\n  - group: {max: many}":      {"steps[0].group.max must be a whole number"},
		"steps:\n  - split: /*/item":          {"the keys are xpath"},
		"steps:\n  - group: {by: {path: a}}":  {`did you mean "xpath"?`},
	} {
		_, err := Parse("y", []byte(text))
		if err == nil {
			t.Errorf("%q parsed", text)
			continue
		}
		for _, part := range want {
			if got := diag.From(err)[0].Render(); !strings.Contains(got, part) {
				t.Errorf("%q: want %q in\n%s", text, part, got)
			}
		}
	}
}

func TestBlameFindsTheNearestKey(t *testing.T) {
	config, _ := Parse("y", []byte(fullConfig))
	if got := config.Blame(errors.New("no"), "steps[1].group.timeout").Error(); got != "y:5:12: error: no" {
		t.Error(got)
	}
}

func TestJSONSchemaDescribesEveryKey(t *testing.T) {
	data, err := JSONSchema()
	if err != nil || !json.Valid(data) || strings.Contains(string(data), `"description": ""`) || !strings.Contains(string(data), `"decimalComma"`) {
		t.Errorf("%v\n%s", err, data)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(fullConfig))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := Parse("y", data); err != nil && diag.From(err)[0].File != "y" {
			t.Errorf("the error names no file: %v", err)
		}
	})
}
