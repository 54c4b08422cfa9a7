package scene

import (
	"fmt"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/config"
	"github.com/debatch/debatch/internal/app/text"
)

// Configure edits debatch.yaml on behalf of a control. From then on the configuration is the user's.
func (s *Scene) Configure(edit func(*config.Document)) error {
	if err := s.Reconfigure(edit); err != nil {
		return err
	}
	s.Derived = false
	return nil
}

// Reconfigure edits debatch.yaml on the playground's own behalf. An edit that changes no value leaves its text alone.
func (s *Scene) Reconfigure(edit func(*config.Document)) error {
	d := s.PlainDocument(inspect.ConfigName)
	c, err := config.Parse(d.Text)
	if err != nil {
		s.View.Tab = inspect.ConfigName
		return fmt.Errorf("%s has an error, which must be put right before its controls work", inspect.ConfigName)
	}
	before := c.String()
	edit(c)
	edited := c.String()
	if edited == before {
		return nil
	}
	if d.LineEnds() == text.CRLF {
		edited = text.WithLineEnds(edited, text.CRLF)
	}
	return s.Write(inspect.ConfigName, d.With(edited))
}
