package enginetest

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine"
)

// Load compiles a configuration in the Workspace.
func Load(t testing.TB, config string) *engine.Pipeline {
	t.Helper()
	p, err := engine.Load(Workspace(config), ".", engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// Refusal returns why a configuration does not load.
func Refusal(t testing.TB, config string) string {
	t.Helper()
	_, err := engine.Load(Workspace(config), ".", engine.Options{})
	return render(err)
}

// Input returns a text as the file in.txt.
func Input(text string) engine.Input {
	return engine.Input{Name: "in.txt", Reader: strings.NewReader(text)}
}

// Outcome is all that a run gave.
type Outcome struct {
	engine.Summary
	Stream string
	Files  map[string]string
	// Reports are the rendered diagnostics.
	Reports string
}

// Stream runs some inputs as one interchange, to a stream.
func Stream(t testing.TB, config string, inputs ...string) (o Outcome) {
	t.Helper()
	var out bytes.Buffer
	o.write(t, Load(t, config), engine.Output{Stream: &out}, inputs)
	o.Stream = out.String()
	return o
}

// Files runs some inputs as one interchange, to files.
func Files(t testing.TB, config string, inputs ...string) (o Outcome) {
	t.Helper()
	o.Files = map[string]string{}
	o.write(t, Load(t, config), engine.Output{Create: func(name, _ string) (io.WriteCloser, error) {
		if _, exists := o.Files[name]; exists {
			t.Errorf("%s was created twice", name)
		}
		return FileIn(o.Files, name), nil
	}}, inputs)
	return o
}

func (o *Outcome) write(t testing.TB, p *engine.Pipeline, out engine.Output, texts []string) {
	t.Helper()
	var inputs []engine.Input
	for _, text := range texts {
		inputs = append(inputs, Input(text))
	}
	out.Report = func(d *engine.Diagnostic) { o.Reports += d.Render() }
	summary, err := p.Write(t.Context(), out, inputs...)
	o.Summary = summary
	if (err != nil) != summary.Failed || summary.Read != summary.Delivered+summary.Suspended {
		t.Errorf("the summary %+v does not fit the error %v", summary, err)
	}
}

// FileIn returns a file whose text is kept in a map.
func FileIn(files map[string]string, name string) io.WriteCloser { return &mapFile{files, name} }

type mapFile struct {
	files map[string]string
	name  string
}

func (f *mapFile) Write(p []byte) (int, error) {
	f.files[f.name] += string(p)
	return len(p), nil
}

func (*mapFile) Close() error { return nil }

// MustContain fails a test for each part that a text lacks.
func MustContain(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}
