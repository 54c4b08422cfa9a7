// Package wizard drafts a schema for data that has none, and lets the user adjust it.
package wizard

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/debatch/debatch/app/config"
	"github.com/debatch/debatch/app/scene"
	"github.com/debatch/debatch/app/work"
	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
)

func recordOf(w *work.Wizard) *inspect.DraftRecord { return &w.Draft.Records[w.Record] }

func choose(w *work.Wizard, record int) { w.Record = min(max(record, 0), len(w.Draft.Records)-1) }

// part is one schema of a draft, with its key in the configuration. XSD is nil if the draft does not need it.
type part struct {
	key, file string
	xsd       []byte
}

func partsOf(w *work.Wizard) []part {
	if w == nil {
		return []part{{key: "header", file: work.DraftHeader}, {key: "schema", file: work.DraftBody}, {key: "trailer", file: work.DraftTrailer}}
	}
	return []part{
		{"header", work.DraftHeader, w.Draft.HeaderXSD()},
		{"schema", work.DraftBody, w.Draft.XSD()},
		{"trailer", work.DraftTrailer, w.Draft.TrailerXSD()},
	}
}

// ReadWith makes a configuration read its input with a draft, or with no schema if that is nil. Ports that wrote with an earlier draft follow it.
func ReadWith(w *work.Wizard, c *config.Document) {
	for _, p := range partsOf(w) {
		name := p.file
		if p.xsd == nil {
			name = ""
		}
		c.Set("receive."+p.key, config.Scalar(name))
	}
	ReplaceInPorts(c)
}

// ReplaceInPorts has the ports that write with the draft use the schemas that now read the input.
func ReplaceInPorts(c *config.Document) {
	for i := range c.Len("send") {
		port := fmt.Sprint("send[", i, "].")
		if c.Get(port+"schema") != work.DraftBody {
			continue
		}
		for _, key := range []string{"header", "schema", "trailer"} {
			if named := c.Get(port + key); work.IsDraft(named) && named != c.Get("receive."+key) {
				c.Set(port+key, c.Copy("receive."+key))
			}
		}
	}
}

// CanDraft reports whether the input is data of the user's that a flat-file schema could read.
func CanDraft(s *scene.Scene) bool {
	input := s.Files[s.InputName()]
	return len(input) > 0 && !s.Generated && !author.IsXML(input)
}

// Follow keeps an untouched draft in step with the input, or removes it if it is not needed. It reports whether it did either.
func Follow(s *scene.Scene, isNeeded bool) (bool, error) {
	const draftedOnEveryKey = 100_000
	w := s.Wizard
	switch {
	case w != nil && w.Touched, w == nil && s.Has(work.DraftBody):
		return false, nil
	case isNeeded && (s.Due.Roles || w == nil || len(s.Files[s.InputName()]) < draftedOnEveryKey):
		if err := draft(s); err != nil {
			return false, err
		}
		return true, write(s)
	case !isNeeded && w != nil:
		s.Wizard = nil
		return true, write(s)
	}
	return false, nil
}

func draft(s *scene.Scene) error {
	name := s.InputName()
	encoding := s.OwnEncoding(name)
	if s.Outline.Has("receive.encoding") {
		encoding = s.Document(name).Encoding
	}
	drafted, err := inspect.NewDraft(s.Files[name], encoding)
	if problem, isProblem := errors.AsType[*inspect.Diagnostic](err); isProblem {
		return fmt.Errorf("no schema can be drafted: %s", problem.Message)
	}
	if err != nil {
		return err
	}
	s.Wizard = &work.Wizard{Draft: drafted}
	choose(s.Wizard, slices.IndexFunc(drafted.Records, func(r inspect.DraftRecord) bool { return r.Place == "body" }))
	return nil
}

func write(s *scene.Scene) error {
	var errs []error
	for _, p := range partsOf(s.Wizard) {
		if p.xsd == nil {
			errs = append(errs, s.Remove(p.file))
		} else {
			errs = append(errs, s.Write(p.file, p.xsd))
		}
	}
	return errors.Join(errs...)
}

// use writes the draft's schemas and reads the input with them.
func use(s *scene.Scene) error {
	if err := write(s); err != nil {
		return err
	}
	// Working the roles out again would prefer the user's own schema to the draft that they have just asked for.
	s.Derived = s.Derived && !s.HasOwnSchema()
	return s.Reconfigure(func(c *config.Document) { ReadWith(s.Wizard, c) })
}

// relayOut starts a record's fields afresh: parted by a delimiter or, with none, as one column to be cut.
func relayOut(r *inspect.DraftRecord, delimiter string) {
	r.Positional, r.Delimiter, r.ItemDelimiter, r.EndsEarly = delimiter == "", delimiter, "", false
	fields, width := 1, 1
	for i, sample := range r.Samples {
		rest := strings.TrimPrefix(sample, r.Tag)
		if r.Positional {
			r.EndsEarly = r.EndsEarly || i > 0 && len([]rune(rest)) != width
			width = max(width, len([]rune(rest)))
		} else {
			rest, r.Prefix = strings.CutPrefix(rest, delimiter)
			if r.Tag == "" {
				rest, r.Prefix = sample, false
			}
			fields = max(fields, strings.Count(rest, delimiter)+1)
		}
	}
	r.Fields = make([]inspect.DraftField, fields)
	for i := range r.Fields {
		r.Fields[i] = inspect.DraftField{Name: fmt.Sprint("Field", i+1), Type: "string", Width: width}
	}
}

// makeAlike undoes a wrong guess at tags, or at a header or trailer.
func makeAlike(w *work.Wizard) {
	row := inspect.DraftRecord{Name: "Row", Place: "body"}
	for _, r := range w.Draft.Records {
		row.Samples = append(row.Samples, r.Samples...)
	}
	delimiter := ""
	if !recordOf(w).Positional {
		delimiter = recordOf(w).Delimiter
	}
	relayOut(&row, delimiter)
	w.Draft.Records = []inspect.DraftRecord{row}
	w.Draft.AnyOrder = false
	w.Record = 0
}

// startOf returns the column at which a positional field starts, from 0.
func startOf(r *inspect.DraftRecord, field int) int {
	column := len([]rune(r.Tag))
	for _, f := range r.Fields[:field] {
		column += f.Width
	}
	return column
}

// resized returns a field with other columns. What was worked out from its old ones no longer holds.
func resized(f inspect.DraftField, width int) inspect.DraftField {
	if width == f.Width {
		return f
	}
	return inspect.DraftField{Name: f.Name, Type: "string", Width: width, Optional: f.Optional}
}
