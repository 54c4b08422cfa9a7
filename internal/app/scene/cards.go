package scene

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/config"
	"github.com/debatch/debatch/internal/app/ui"
)

// The strip's first card stands for the input's file, which is no stage of the engine's.
const (
	InputStage inspect.StageID   = "input"
	InputKind  inspect.StageKind = "input"
)

var stepKinds = []inspect.StageKind{inspect.MapKind, inspect.SetKind, inspect.GroupKind, inspect.SplitKind, inspect.UseKind}

// GraphOf returns the stages of a configuration, whether or not it loads. Each one's ID is its path in that configuration.
func GraphOf(c *config.Document) inspect.StageGraph {
	var steps []inspect.StageKind
	for _, step := range c.Items("steps") {
		steps = append(steps, kindOfStep(c, step))
	}
	var ports []string
	for _, port := range c.Items("send") {
		ports = append(ports, c.Get(port+".name"))
	}
	return inspect.Sketch(steps, ports)
}

// kindOfStep goes by the keys alone, so that a step keeps its controls while its value is empty or wrong.
func kindOfStep(c *config.Document, step string) inspect.StageKind {
	for _, key := range c.Keys(step) {
		if kind := inspect.StageKind(key); slices.Contains(stepKinds, kind) {
			return kind
		}
	}
	return inspect.InvalidKind
}

// Card is what the strip shows of a stage, or of the input.
type Card struct {
	*inspect.PlannedStage
	Name string
}

// Caption says what kind of card it is.
func (c Card) Caption() string {
	switch c.Kind {
	case inspect.ReceiveKind:
		return "debatch"
	case inspect.InvalidKind:
		return "step"
	}
	return string(c.Kind)
}

// Cards returns the input's card, and then one for each stage.
func (s *Scene) Cards() []Card {
	cards := []Card{s.CardOf(InputStage)}
	for _, stage := range s.Graph {
		cards = append(cards, s.CardOf(stage.ID))
	}
	return cards
}

// CardOf returns a stage's card. For one that is gone from the configuration, it returns the last.
func (s *Scene) CardOf(id inspect.StageID) Card {
	if id == InputStage {
		return Card{&inspect.PlannedStage{ID: InputStage, Kind: InputKind}, path.Base(s.InputName())}
	}
	stage := cmp.Or(s.Graph.Find(id), s.Graph[len(s.Graph)-1])
	return Card{stage, nameOf(s.Outline, stage)}
}

// CurrentCard returns the card that is selected.
func (s *Scene) CurrentCard() Card { return s.CardOf(s.View.Stage) }

// ViewedStage returns the stage whose messages are listed. The input's card lists those that were read from it.
func (s *Scene) ViewedStage() inspect.StageID {
	if s.View.Stage == InputStage {
		return inspect.ReceiveID
	}
	return s.CurrentCard().ID
}

func nameOf(c *config.Document, stage *inspect.PlannedStage) string {
	files := func(key string) string { return baseNames(c.List(stage.Key(key))) }
	switch stage.Kind {
	case inspect.ReceiveKind:
		return cmp.Or(files("envelope"), c.Get(stage.Key("xpath")), files("schema"), files("pipeline"), "No schema")
	case inspect.MapKind:
		return files("map")
	case inspect.SetKind:
		return strings.Join(c.Keys(stage.Key("set")), ", ")
	case inspect.GroupKind:
		return groupName(c, stage.Key("group"))
	case inspect.SplitKind:
		return c.Get(stage.Key("split.xpath"))
	case inspect.UseKind:
		return c.Get(stage.Key("use"))
	}
	return stage.Label
}

func groupName(c *config.Document, group string) string {
	key := cmp.Or(strings.Join(c.List(group+".by"), ", "), lastName(c.Get(group+".by.xpath")))
	if key != "" {
		return "By " + key
	}
	if most := c.Get(group + ".max"); most != "" {
		return most + " at a time"
	}
	return "All messages"
}

func baseNames(paths []string) string {
	names := make([]string, len(paths))
	for i, name := range paths {
		names[i] = path.Base(strings.ReplaceAll(name, `\`, "/"))
	}
	return strings.Join(names, ", ")
}

// lastName shortens a plain XPath to the name at its end.
func lastName(xpath string) string {
	if strings.HasPrefix(xpath, "/") && !strings.ContainsAny(xpath, "([ ") {
		return path.Base(xpath)
	}
	return xpath
}

// Steps returns the stages between the receive port and the send ports.
func (s *Scene) Steps() []*inspect.PlannedStage {
	return slices.DeleteFunc(slices.Clone(s.Graph), func(stage *inspect.PlannedStage) bool { return !stage.IsStep() })
}

// StepsUpTo counts the steps that a message has passed when it leaves a stage.
// That is the index at which a new step would take the stage's messages.
func (s *Scene) StepsUpTo(id inspect.StageID) int {
	count := 0
	for stage := s.Graph.Find(id); stage != nil; stage = stage.From {
		if stage.IsStep() {
			count++
		}
	}
	return count
}

// StageOfPath returns the stage that a path in the configuration lies in, or "".
func (s *Scene) StageOfPath(path string) inspect.StageID {
	for _, stage := range s.Graph {
		if stage.ID != inspect.DefaultPortID && strings.HasPrefix(path+".", stage.Key("")) {
			return stage.ID
		}
	}
	return ""
}

// CardID returns the ID of a card's element.
func CardID(id inspect.StageID) string { return ui.ElementID("stage", string(id)) }
