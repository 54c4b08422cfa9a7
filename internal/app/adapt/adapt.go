// Package adapt keeps what the playground made for the user in step with the files: their roles in the configuration,
// a draft schema for data alone, sample data for a schema alone, and a title.
package adapt

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/work"
)

// Feature is the controls of what is made for the user.
var Feature = scene.Feature{Actions: []scene.Action{MakeAnotherSample{}, UseSchema{}, HideLeftOut{}}}

// CatchUp does whatever is due before the next run.
func CatchUp(s *scene.Scene) error {
	due := s.Due
	var errs []error
	switch {
	case !due.Opening && !due.Draft && !due.Roles:
	case s.IsApplication() && !due.Opening:
		errs = append(errs, amendApplication(s))
	case s.Derived:
		errs = append(errs, rederive(s))
	case !due.Opening && s.Load().IsYAML:
		errs = append(errs, amend(s))
	}
	input := s.InputName()
	isWaiting := s.Generated || len(s.Files[input]) == 0 && (s.Derived || s.Has(input))
	if isWaiting && !s.IsApplication() && s.HasOwnSchema() && (due.Sample || due.Opening && s.Derived) {
		// A schema that gives no sample has errors of its own to show.
		_ = generate(s, 1)
	}
	s.NoteEncoding(input, s.Document(input))
	if s.Unnamed && (due.Opening || due.Roles || due.Draft) {
		s.Title = cmp.Or(titleFor(s), s.Title)
		// Dropped files keep the title that they open with.
		s.Unnamed = !due.Opening
	}
	s.Due = work.Due{}
	return errors.Join(errs...)
}

// titleFor names work after its input's file or its schema, or returns "".
// The data stays out of it, as a title goes into links and the browser's history.
func titleFor(s *scene.Scene) string {
	name := s.InputName()
	hasData := len(s.Files[name]) > 0 && !s.Generated
	if hasData && name != work.BlankInput {
		return path.Base(name)
	}
	if body := s.Outline.Get("receive.schema"); body != "" && !work.IsDraft(body) {
		if root := rootOf(s, body); root != "" {
			return root
		}
	}
	if hasData && !s.Due.Opening {
		return "Pasted data, " + ui.Size(len(s.Files[name]))
	}
	return ""
}

// rootOf returns the name of a schema's first root element, or "" if it does not load.
func rootOf(s *scene.Scene, name string) string {
	// A workspace of its own, since looking at a schema is not reading it.
	schema, err := s.NewWorkspace().Schema(name)
	if err != nil || len(schema.Types) == 0 {
		return ""
	}
	return schema.Types[0][strings.LastIndexByte(schema.Types[0], '#')+1:]
}

// generate fills the input with a sample of the schemas that would read it.
func generate(s *scene.Scene, seed uint64) error {
	return generateFor(s, s.Load().Pipeline.Config.Receive, seed)
}

func generateFor(s *scene.Scene, receive engine.ReceiveConfig, seed uint64) error {
	schemas := slices.Concat(receive.Envelope, receive.Schema)
	if len(schemas) == 0 {
		return errors.New("there is no schema to make a sample of")
	}
	var sample []byte
	for _, name := range []string{receive.Header, schemas[0], receive.Trailer} {
		if name == "" {
			continue
		}
		file, root, _ := strings.Cut(name, "#")
		part, err := author.Sample(work.FS(s.Files), file, author.SampleOptions{Root: root, Seed: seed, Repeat: 3, Cache: s.Schemas})
		if err != nil {
			return err
		}
		sample = append(sample, part...)
	}
	s.Generated = true
	return s.Receive(s.InputName(), sample)
}

// MakeAnotherSample replaces generated data with other values.
type MakeAnotherSample struct{}

// Intent implements scene.Undoable.
func (MakeAnotherSample) Intent() work.Intent {
	return work.Intent{Label: "the new sample", KeepsView: true}
}

// Do implements scene.Action.
func (MakeAnotherSample) Do(s *scene.Scene) error { return generate(s, rand.Uint64()) }
