package adapt

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/config"
	"github.com/debatch/debatch/internal/app/drafts"
	"github.com/debatch/debatch/internal/app/feeding"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/work"
)

// readerKeys are the keys under receive that name what reads the input.
var readerKeys = []string{"pipeline", "header", "schema", "trailer"}

// rederive writes the whole configuration anew, while the user has set nothing in it.
func rederive(s *scene.Scene) error {
	if s.Due.Opening {
		// This chooses the input, on which a draft depends.
		if err := derive(s); err != nil || s.IsApplication() {
			return err
		}
	}
	drafted, err := drafts.Follow(s, drafts.IsFlatInput(s) && !s.HasOwnSchema())
	if drafted || s.Due.Roles {
		return errors.Join(err, derive(s))
	}
	return err
}

// amendApplication makes an input of what was pasted into an application that had none.
func amendApplication(s *scene.Scene) error {
	name := s.InputName()
	if s.IsFed(name) || len(s.Files[name]) == 0 {
		return nil
	}
	return feeding.Take(s, name)
}

func derive(s *scene.Scene) error {
	derived, found, err := workOut(s)
	if err != nil {
		return err
	}
	isApplication := found.Config.Application != nil
	if s.Draft != nil && !s.HasOwnSchema() && !isApplication {
		drafts.ReadWith(s, derived)
	}
	if err := s.Write(inspect.ConfigName, []byte(derived.String())); err != nil {
		return err
	}
	if isApplication && found.LacksInput {
		// Without a schema that gives a sample, the input waits to be pasted.
		_ = generateFor(s, found.SampleFrom, 1)
	}
	return keepEncoding(s)
}

// workOut tries the files on each other, and notes which were left out. A draft gives way to any schema of the user's.
func workOut(s *scene.Scene) (*config.Document, author.Derived, error) {
	files := maps.Clone(s.Files)
	if s.Has(work.DraftBody) && (s.Draft != nil || s.HasOwnSchema()) {
		maps.DeleteFunc(files, func(name string, _ []byte) bool { return work.IsDraft(name) })
	}
	derived, err := author.Derive(work.FS(files), author.DeriveOptions{Input: s.Input, Plain: !s.Derived})
	if err != nil {
		return nil, derived, err
	}
	noteLeftOut(s, derived.LeftOut)
	parsed, err := config.Parse(string(derived.Text))
	return parsed, derived, err
}

// amend gives files their roles in a configuration that the user has made their own, and leaves all else in it alone.
func amend(s *scene.Scene) error {
	if len(s.Due.Arrived) > 0 {
		if err := adopt(s); err != nil {
			return err
		}
	}
	s.Load()
	c := s.Outline
	hasDraft := c.Get("receive.schema") == work.DraftBody
	isNeeded := drafts.IsFlatInput(s) && (hasDraft || namesNoReader(c) && !s.HasOwnSchema())
	givesWayToXML := hasDraft && author.IsXML(s.Files[s.InputName()])
	if !isNeeded && !givesWayToXML && namesDraft(c) {
		// The user has put it to some use of their own, or the input is only empty for a moment.
		return nil
	}
	changed, err := drafts.Follow(s, isNeeded)
	if !changed || !isNeeded && !givesWayToXML {
		return err
	}
	return errors.Join(err, s.Reconfigure(func(c *config.Document) { drafts.ReadWith(s, c) }))
}

func namesDraft(c *config.Document) bool {
	text := c.String()
	return strings.Contains(text, work.DraftBody) || strings.Contains(text, work.DraftHeader) || strings.Contains(text, work.DraftTrailer)
}

func namesNoReader(c *config.Document) bool {
	return !slices.ContainsFunc([]string{"pipeline", "schema", "envelope", "xpath", "use"}, func(key string) bool { return c.Has("receive." + key) })
}

// readersIn returns the files that a configuration reads its input with.
func readersIn(c *config.Document) []string {
	var names []string
	for _, key := range readerKeys {
		for _, named := range c.List("receive." + key) {
			name, _, _ := strings.Cut(named, "#")
			names = append(names, name)
		}
	}
	return names
}

// adopt takes from a trial of the files the roles of those that have just arrived, if that displaces no file of the user's.
func adopt(s *scene.Scene) error {
	newcomers := slices.DeleteFunc(slices.Clone(s.Due.Arrived), func(name string) bool {
		return len(s.Files[name]) == 0 || author.KindOf(name) == author.DataFile || work.IsDraft(name) || s.IsRead(name)
	})
	if len(newcomers) == 0 {
		return nil
	}
	derived, _, err := workOut(s)
	if err != nil {
		return err
	}
	proposed := readersIn(derived)
	isNew := func(name string) bool { return slices.Contains(newcomers, name) }
	isDisplaced := func(name string) bool {
		return len(s.Files[name]) > 0 && !work.IsDraft(name) && !slices.Contains(proposed, name)
	}
	takesReaders := slices.ContainsFunc(proposed, isNew) && !slices.ContainsFunc(readersIn(s.Outline), isDisplaced)
	hasMap := slices.ContainsFunc(s.Graph, func(stage *inspect.PlannedStage) bool { return stage.Kind == inspect.MapKind })
	takesMap := isNew(derived.Get("steps[0].map")) && !hasMap
	err = s.Reconfigure(func(c *config.Document) {
		if takesReaders {
			for _, key := range readerKeys {
				c.Set("receive."+key, derived.Copy("receive."+key))
			}
			drafts.ReplaceInPorts(c)
		}
		if takesMap {
			c.Set("steps[+]", derived.Copy("steps[0]"))
		}
		if takesMap && !c.Has("send") {
			c.Set("send", derived.Copy("send"))
		}
	})
	if err != nil || !takesReaders {
		return err
	}
	return keepEncoding(s)
}

// keepEncoding states the input's encoding in the configuration, if other schemas would read the same bytes differently.
// A code page that was only guessed gives way to one that a schema states.
func keepEncoding(s *scene.Scene) error {
	name := s.InputName()
	data, pipeline := s.Files[name], s.Load().Pipeline
	known := s.Encodings[name]
	if known == "" || !pipeline.IsFlat() || inspect.StatesEncoding(data) || s.Outline.Has("receive.encoding") {
		return nil
	}
	read := pipeline.Encoding(data).Name()
	isPlainlyUTF8 := known == scene.UTF8 && utf8.RuneCount(data) < len(data)
	if read == known || read != scene.UTF8 && !isPlainlyUTF8 {
		return nil
	}
	return s.Reconfigure(func(c *config.Document) { c.Set("receive.encoding", config.Scalar(known)) })
}

// UseSchema gives a schema one of the keys under receive: header, schema or trailer.
type UseSchema struct {
	File string `json:"file"`
	As   string `json:"as"`
}

// Intent implements scene.Undoable.
func (a UseSchema) Intent() work.Intent { return work.Intent{Label: "using " + path.Base(a.File)} }

// Do implements scene.Action.
func (a UseSchema) Do(s *scene.Scene) error {
	s.View.Passing.Seeking = true
	s.Due.Sample = true
	err := s.Configure(func(c *config.Document) {
		c.Set("receive."+a.As, config.Scalar(a.File))
		drafts.ReplaceInPorts(c)
	})
	if err != nil {
		return err
	}
	return keepEncoding(s)
}
