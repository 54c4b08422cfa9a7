package csharp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// evaluateIn runs an expression against one .cs file.
func evaluateIn(file, expression string, o Options) (string, error) {
	p := NewProgram([]File{{"a.cs", file}}, o)
	piece := p.NewScope(nil).Expression(Source{Text: expression}, nil)
	m := p.NewMachine(testEnv(time.UTC))
	v, err := m.Run(piece, nil)
	return m.ToString(v), err
}

// Each .txt file holds what Mono printed for the .cs file of its name, without carriage returns.
func TestClassesGiveWhatMonoGives(t *testing.T) {
	files, _ := filepath.Glob("testdata/classes/*.cs")
	if len(files) == 0 {
		t.Fatal("no cases")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			source, _ := os.ReadFile(file)
			want, _ := os.ReadFile(strings.TrimSuffix(file, ".cs") + ".txt")
			got, err := evaluateIn(string(source), "Acme.Check.Run()", Options{})
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(strings.Split(string(want), "\n"), strings.Split(strings.ReplaceAll(got, "\r", ""), "\n")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestTheFrameworksClassesGiveWay(t *testing.T) {
	const call = `System.Web.HttpUtility.UrlEncode("A b/Ä")`
	standIn := func(string) func([]string) (string, error) {
		return func([]string) (string, error) { return "stood in", nil }
	}
	for want, c := range map[string]struct {
		file    string
		options Options
	}{
		"A+b%2f%c3%84": {},
		"own":          {file: `namespace System.Web { class HttpUtility { public static string UrlEncode(string s) { return "own"; } } }`},
		"stood in":     {options: Options{Extern: standIn}},
	} {
		if got, err := evaluateIn(c.file, call, c.options); got != want || err != nil {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
}

func TestAWellKnownExceptionIsCaughtByItsBase(t *testing.T) {
	const file = `class A { public static string F() {
		try { throw new System.IO.FileNotFoundException("gone"); }
		catch (System.IO.IOException e) { return e.Message; }
	} }`
	if got, err := evaluateIn(file, "A.F()", Options{}); got != "gone" || err != nil {
		t.Errorf("got %q and %v", got, err)
	}
}
