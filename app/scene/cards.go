package scene

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/app/config"
	"github.com/debatch/debatch/app/text"
	"github.com/debatch/debatch/engine/inspect"
)

// Card is one stage as the configuration describes it, whether or not it loads.
type Card struct {
	// Kind is input, debatch, port, or a step's key.
	Kind, Name string
	// Path is the stage's place in the configuration. The port that stands in for none has no path.
	Path string
}

// Cards returns the input, the disassembler, the steps and the ports. A card's stage is its index less one.
func (s *Scene) Cards() []Card {
	c := s.Outline
	cards := []Card{
		{"input", path.Base(s.InputName()), "input"},
		{"debatch", cmp.Or(baseNames(c.List("receive.envelope")), c.Get("receive.xpath"), baseNames(c.List("receive.schema")), baseNames(c.List("receive.pipeline")), "No schema"), "receive"},
	}
	for _, step := range s.Steps() {
		kind := "step"
		if i := slices.IndexFunc(c.Keys(step), func(key string) bool { return lists("map set group split use", key) }); i >= 0 {
			kind = c.Keys(step)[i]
		}
		name := cmp.Or(baseNames(c.List(step+".map")), c.Get(step+".use"), c.Get(step+".split.xpath"), strings.Join(c.Keys(step+".set"), ", "))
		if kind == "group" {
			name = "All messages"
			if key := cmp.Or(strings.Join(c.List(step+".group.by"), ", "), lastStep(c.Get(step+".group.by.xpath"))); key != "" {
				name = "By " + key
			} else if most := c.Get(step + ".group.max"); most != "" {
				name = most + " at a time"
			}
		}
		cards = append(cards, Card{kind, name, step})
	}
	for i := range c.Len("send") {
		port := "send." + strconv.Itoa(i)
		cards = append(cards, Card{"port", cmp.Or(c.Get(port+".name"), fmt.Sprint("port", i+1)), port})
	}
	if c.Len("send") == 0 {
		cards = append(cards, Card{Kind: "port", Name: "XML"})
	}
	return cards
}

func baseNames(paths []string) string {
	names := make([]string, len(paths))
	for i, name := range paths {
		names[i] = path.Base(strings.ReplaceAll(name, `\`, "/"))
	}
	return strings.Join(names, ", ")
}

// lastStep shortens a plain XPath to the name at its end.
func lastStep(xpath string) string {
	if strings.HasPrefix(xpath, "/") && !strings.ContainsAny(xpath, "([ ") {
		return path.Base(xpath)
	}
	return xpath
}

// Steps returns the path of each step in the configuration.
func (s *Scene) Steps() []string {
	steps := make([]string, s.Outline.Len("steps"))
	for i := range steps {
		steps[i] = "steps." + strconv.Itoa(i)
	}
	return steps
}

// StageOfPath returns the stage that a path in the configuration lies in, or -1.
func (s *Scene) StageOfPath(path string) int {
	return slices.IndexFunc(s.Cards()[1:], func(c Card) bool { return c.Path != "" && strings.HasPrefix(path+".", c.Path+".") })
}

// CardID returns the ID of a stage's card.
func CardID(stage int) string { return "stage-" + strconv.Itoa(stage) }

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
