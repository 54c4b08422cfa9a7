// Package stages adds, removes and reorders the steps and ports of the pipeline, and draws them as the strip.
package stages

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/app/config"
	"github.com/debatch/debatch/app/scene"
	"github.com/debatch/debatch/app/selection"
	"github.com/debatch/debatch/app/ui"
	"github.com/debatch/debatch/app/work"
	"github.com/debatch/debatch/engine/author"
)

const (
	addDialog     = "stage"
	regroupDialog = "regroup"
)

// Feature is the strip.
var Feature = scene.Feature{
	Actions: []scene.Action{AddStage{}, RemoveStage{}, MoveStep{}, FindTotals{}, GroupBy{}, GroupRecords{}, Promote{}},
	Dialogs: []scene.Dialog{
		{Name: addDialog, Title: "Add to the pipeline", View: addChoices},
		{Name: regroupDialog, Title: "Make each record a message?", View: regroupChoices},
	},
}

// Kind is a kind of stage that can be added.
type Kind string

// The kinds.
const (
	Map   Kind = "map"
	Group Kind = "group"
	Split Kind = "split"
	Set   Kind = "set"
	Port  Kind = "port"
)

// AddStage adds a step after the others, or a port.
type AddStage struct {
	Kind Kind `json:"kind"`
	// File is the map for a map step. Without one, it is a map that no step uses yet, or else a new one.
	File string `json:"file,omitempty"`
}

// Intent implements scene.Undoable.
func (a AddStage) Intent() work.Intent {
	if a.Kind == Port {
		return work.Intent{Label: "adding the port"}
	}
	return work.Intent{Label: "adding the step"}
}

// Do implements scene.Action.
func (a AddStage) Do(s *scene.Scene) error {
	s.CloseDialog()
	s.Load()
	last := len(s.Steps())
	switch a.Kind {
	case Port:
		return addPort(s)
	case Map:
		return addMap(s, a.File)
	case Set:
		return addStep(s, last, "set.Property1", config.Snippet(`"''"`))
	case Split:
		return addStep(s, last, "split.xpath", config.Scalar("/*/*"))
	}
	return addGroup(s, last, "")
}

// showNew shows the options of a stage that has just been added, with the focus on its card.
func showNew(s *scene.Scene, stage int) {
	s.View.Stage = stage
	s.View.Tab = scene.OptionsTab
	s.View.RoundTrip = false
	s.Focus(scene.CardID(stage))
}

func addStep(s *scene.Scene, at int, key string, value config.Value) error {
	return s.Configure(func(c *config.Document) {
		last := "steps." + strconv.Itoa(c.Len("steps"))
		c.Set(last+"."+key, value)
		c.Move(last, at)
		s.View.Selection = selection.Counterpart(s, 0)
		showNew(s, at+1)
	})
}

const identityMap = `<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <!-- Copies each message as it is. Add templates, or paste a stylesheet over this one. -->
  <xsl:template match="@* | node()">
    <xsl:copy>
      <xsl:apply-templates select="@* | node()"/>
    </xsl:copy>
  </xsl:template>
</xsl:stylesheet>
`

func addMap(s *scene.Scene, name string) error {
	if name == "" {
		unused := slices.DeleteFunc(s.Named(author.MapFile), s.IsRead)
		name = append(unused, s.FreeName(work.BlankMap))[0]
	}
	if err := addStep(s, len(s.Steps()), "map", config.Scalar(name)); err != nil {
		return err
	}
	s.View.Tab = name
	if len(s.Files[name]) > 0 {
		return nil
	}
	return s.Write(name, []byte(identityMap))
}

// RemoveStage removes a step or a port.
type RemoveStage struct {
	Path string `json:"path"`
	// Of is how many cards there were. A second press, made before the first was answered, so removes nothing.
	Of int `json:"of"`
}

// Intent implements scene.Undoable.
func (a RemoveStage) Intent() work.Intent {
	if strings.HasPrefix(a.Path, "send.") {
		return work.Intent{Label: "removing the port"}
	}
	return work.Intent{Label: "removing the step"}
}

// Do implements scene.Action.
func (a RemoveStage) Do(s *scene.Scene) error {
	return s.Configure(func(c *config.Document) {
		if c.Len("steps")+c.Len("send") != a.Of {
			return
		}
		c.Set(a.Path, nil)
		s.View.Selection = selection.Counterpart(s, 0)
		s.View.Stage = max(s.View.Stage-1, 0)
		s.View.Output = 0
		// The focus leaves the button, which may now be that of another stage.
		s.Focus(scene.CardID(s.View.Stage))
	})
}

// Removal returns the action that removes the stage at a path.
func Removal(s *scene.Scene, path string) RemoveStage {
	return RemoveStage{Path: path, Of: s.Outline.Len("steps") + s.Outline.Len("send")}
}

// MoveStep puts a step at another index.
type MoveStep struct {
	Path string `json:"path"`
	To   int    `json:"to"`
}

// Intent implements scene.Undoable.
func (MoveStep) Intent() work.Intent { return work.Intent{Label: "moving the step"} }

// Do implements scene.Action.
func (a MoveStep) Do(s *scene.Scene) error {
	return s.Configure(func(c *config.Document) {
		c.Move(a.Path, a.To)
		s.View.Selection = selection.Counterpart(s, 0)
		s.View.Stage = a.To + 1
	})
}

func addChoices(*scene.Scene) g.Node {
	offer := func(kind Kind, title, about string) g.Node {
		return ui.Tile(title, about, h.ID("add-"+string(kind)+"-stage"), ui.Does(AddStage{Kind: kind}))
	}
	return ui.Box("tiles",
		offer(Map, "Map", "Transform each message with a `.btm` or XSLT."),
		offer(Group, "Group", "Gather messages by a field, a property or a count."),
		offer(Split, "Split", "Cut each message into smaller ones by XPath."),
		offer(Set, "Set a property", "Promote a value, to route or group on."),
		offer(Port, "Send port", "Write the messages that match a filter, as a flat file or XML."),
	)
}
