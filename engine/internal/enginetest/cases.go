package enginetest

import (
	"bytes"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/engine"
)

// Case is one run in the Workspace, and what it must give.
type Case struct {
	Config string
	// Extra are files beside those of the Workspace.
	Extra   map[string]string
	Options engine.Options
	Inputs  []string

	// Stream is the whole output, unless the run fails.
	Stream string
	// Fails says that the configuration is refused, or that the interchange fails as a whole.
	Fails     bool
	Suspended int
	// Says is part of the rendered diagnostics. If it is empty, there must be none.
	Says string
}

// Cases are cases by name.
type Cases map[string]Case

// Check runs each case as a test of its own.
func (cases Cases) Check(t *testing.T) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			got := c.run(t)
			if !strings.Contains(got.Reports, c.Says) || c.Says == "" && got.Reports != "" {
				t.Errorf("want the diagnostics to say %q, got:\n%s", c.Says, got.Reports)
			}
			if got.Failed != c.Fails || !c.Fails && got.Suspended != c.Suspended {
				t.Errorf("got %+v", got.Summary)
			}
			if diff := cmp.Diff(c.Stream, got.Stream); diff != "" && !c.Fails {
				t.Error(diff)
			}
		})
	}
}

func (c *Case) run(t *testing.T) (o Outcome) {
	files := Workspace(c.Config)
	for name, text := range c.Extra {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	p, err := engine.Load(files, ".", c.Options)
	if err != nil {
		o.Failed = true
		o.Reports = render(err)
		return o
	}
	var out bytes.Buffer
	o.write(t, p, engine.Output{Stream: &out}, c.Inputs)
	o.Stream = out.String()
	return o
}

func render(err error) string {
	var text strings.Builder
	for _, d := range engine.Diagnostics(err) {
		text.WriteString(d.Render())
	}
	return text.String()
}

// Lines returns some texts, each with a line end.
func Lines(texts ...string) string { return strings.Join(texts, "\n") + "\n" }
