// Package drafts makes a schema for data that has none, and keeps it in step with the input until the user changes it.
package drafts

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/config"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/work"
)

// maxSample is how much of an input is drafted from. Of a longer one, the middle is left out.
const maxSample = 1 << 20

// parts are a draft's schemas, with their keys under receive.
var parts = []struct{ key, file string }{{"header", work.DraftHeader}, {"schema", work.DraftBody}, {"trailer", work.DraftTrailer}}

// ReadWith makes a configuration read its input with the draft, or with no schema if there is none.
// Ports that wrote with an earlier draft follow it.
func ReadWith(s *scene.Scene, c *config.Document) {
	for _, part := range parts {
		var name config.Value
		if s.Draft != nil && s.Has(part.file) {
			name = config.Scalar(part.file)
		}
		c.Set("receive."+part.key, name)
	}
	if s.Draft != nil && len(s.Draft.Accept) > 0 {
		c.Set("accept", config.Names(slices.Compact(slices.Sorted(slices.Values(append(c.List("accept"), s.Draft.Accept...))))...))
	}
	ReplaceInPorts(c)
}

// ReplaceInPorts has the ports that write with the draft use the schemas that now read the input.
func ReplaceInPorts(c *config.Document) {
	for _, port := range c.Items("send") {
		if c.Get(port+".schema") != work.DraftBody {
			continue
		}
		for _, part := range parts {
			if named := c.Get(port + "." + part.key); work.IsDraft(named) && named != c.Get("receive."+part.key) {
				c.Set(port+"."+part.key, c.Copy("receive."+part.key))
			}
		}
	}
}

// IsFlatInput reports whether the input is data of the user's that a flat-file schema could read.
func IsFlatInput(s *scene.Scene) bool { return HasOwnInput(s) && !author.IsXML(s.Files[s.InputName()]) }

// HasOwnInput reports whether the input is data of the user's.
func HasOwnInput(s *scene.Scene) bool { return len(s.Files[s.InputName()]) > 0 && !s.Generated }

// InputLineEnd returns the line end for a new schema that is to read the input.
func InputLineEnd(s *scene.Scene) string { return s.Document(s.InputName()).LineEnds().Typed() }

// Follow keeps an untouched draft in step with the input, or removes it if it is not needed. It reports whether it did either.
func Follow(s *scene.Scene, isNeeded bool) (bool, error) {
	const draftedOnEveryKey = 100_000
	old := s.Draft
	switch {
	case old != nil && old.Touched, old == nil && s.Has(work.DraftBody):
		return false, nil
	case isNeeded && (s.Due.Roles || old == nil || len(s.Files[s.InputName()]) < draftedOnEveryKey):
		readings, err := infer(s, s.Document(s.InputName()).Text, true)
		if err != nil {
			return false, err
		}
		return true, take(s, readings, 0)
	case !isNeeded && old != nil:
		err := withdrawOptions(s)
		s.Draft = nil
		return true, errors.Join(err, write(s, author.Inferred{}))
	}
	return false, nil
}

// infer returns the readings of some of the input's text, the best first.
func infer(s *scene.Scene, text string, isPerRow bool) ([]author.Inferred, error) {
	name := s.InputName()
	d := s.Document(name)
	options := author.InferOptions{Root: rootName(name), Rows: isPerRow}
	// Bytes that are not UTF-8, though nothing says what they are, are for the draft to explain.
	encoding := s.OwnEncoding(name)
	if s.Outline.Has("receive.encoding") {
		encoding = d.Encoding
	}
	if encoding.Name() != scene.UTF8 {
		options.Encoding = encoding.Name()
	}
	inferred, err := author.Infer(engine.Input{Name: name, Reader: bytes.NewReader(d.With(shortened(text)))}, options)
	if err != nil {
		return nil, explain(err)
	}
	return append([]author.Inferred{inferred}, inferred.Alternatives...), nil
}

// rootName is "" for an input whose own name serves.
func rootName(input string) string {
	if input == work.BlankInput {
		return "Rows"
	}
	return ""
}

// shortened returns the whole lines at both ends of a long text.
func shortened(text string) string {
	if len(text) <= maxSample {
		return text
	}
	head := strings.LastIndexByte(text[:maxSample/2], '\n') + 1
	_, tail, hasLines := strings.Cut(text[len(text)-maxSample/2:], "\n")
	if head == 0 || !hasLines {
		return text
	}
	return text[:head] + tail
}

func explain(err error) error {
	if problem, isProblem := errors.AsType[*inspect.Diagnostic](err); isProblem {
		return fmt.Errorf("no schema can be drafted: %s", problem.Message)
	}
	return err
}

// take makes one of some readings the draft.
func take(s *scene.Scene, readings []author.Inferred, index int) error {
	if err := withdrawOptions(s); err != nil {
		return err
	}
	chosen := readings[index]
	s.Draft = &work.Draft{IsAsDrafted: true, Reading: index, Notes: chosen.Notes, IsDoubtful: chosen.IsDoubtful, Accept: chosen.Accept}
	for _, reading := range readings {
		s.Draft.Readings = append(s.Draft.Readings, work.Reading{Summary: reading.Summary, Difference: reading.Difference})
	}
	return write(s, chosen)
}

// withdrawOptions takes out of the configuration what only the draft that is about to go has needed.
func withdrawOptions(s *scene.Scene) error {
	old := s.Draft
	if old == nil || len(old.Accept) == 0 {
		return nil
	}
	return s.Reconfigure(func(c *config.Document) {
		c.Set("accept", config.Names(slices.DeleteFunc(c.List("accept"), func(code string) bool { return slices.Contains(old.Accept, code) })...))
	})
}

func write(s *scene.Scene, reading author.Inferred) error {
	var errs []error
	for i, xsd := range [][]byte{reading.Header, reading.Schema, reading.Trailer} {
		if xsd == nil {
			errs = append(errs, s.Remove(parts[i].file))
		} else {
			errs = append(errs, s.Write(parts[i].file, xsd))
		}
	}
	return errors.Join(errs...)
}

// RedraftBody drafts the messages' schema again from their own lines, once the user has marked those at one end as
// something else. It reports false, and changes nothing, if the new draft would need a frame that is spoken for.
func RedraftBody(s *scene.Scene, text string, isTrailerMarked bool) bool {
	readings, err := infer(s, text, !s.Draft.IsWhole)
	if err != nil {
		return false
	}
	reading := readings[0]
	if reading.Header != nil && (!isTrailerMarked || s.Has(work.DraftHeader)) || reading.Trailer != nil && (isTrailerMarked || s.Has(work.DraftTrailer)) {
		return false
	}
	reading.Header = keptOr(s.Files[work.DraftHeader], reading.Header)
	reading.Trailer = keptOr(s.Files[work.DraftTrailer], reading.Trailer)
	isWhole := s.Draft.IsWhole
	if take(s, []author.Inferred{reading}, 0) != nil {
		return false
	}
	s.Draft.Touched = true
	s.Draft.IsWhole = isWhole
	// The summary is that of a part of the input.
	s.Draft.Readings = nil
	return s.Reconfigure(func(c *config.Document) { ReadWith(s, c) }) == nil
}

func keptOr(kept, fresh []byte) []byte {
	if kept != nil {
		return kept
	}
	return fresh
}
