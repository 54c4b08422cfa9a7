// Package stages adds, removes and reorders the steps and ports of the pipeline, and draws them as the strip.
package stages

import (
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/config"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/work"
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

// AddStage adds a step after the others, or a port.
type AddStage struct {
	Kind inspect.StageKind `json:"kind"`
	// File is the map for a map step. Without one, it is a map that no step uses yet, or else a new one.
	File string `json:"file,omitempty"`
}

// Intent implements scene.Undoable.
func (a AddStage) Intent() work.Intent {
	if a.Kind == inspect.PortKind {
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
	case inspect.PortKind:
		return addPort(s)
	case inspect.MapKind:
		return addMap(s, a.File)
	case inspect.SetKind:
		return addStep(s, last, "set.Property1", config.Snippet(`"''"`))
	case inspect.SplitKind:
		return addStep(s, last, "split.xpath", config.Scalar("/*/*"))
	}
	return addGroup(s, last, "")
}

// showNew shows the options of a stage that has just been added, with the focus on its card.
func showNew(s *scene.Scene, stage inspect.StageID) {
	s.View.Stage = stage
	s.View.Tab = scene.OptionsTab
	s.View.RoundTrip = false
	s.Focus(scene.CardID(stage))
}

// stepID returns the ID of the step at an index.
func stepID(index int) inspect.StageID { return inspect.StageID(config.Item("steps", index)) }

func addStep(s *scene.Scene, at int, key string, value config.Value) error {
	return s.Configure(func(c *config.Document) {
		last := config.Item("steps", c.Len("steps"))
		c.Set(last+"."+key, value)
		c.Move(last, at)
		s.View.Selection = selection.Counterpart(s, inspect.ReceiveID)
		showNew(s, stepID(at))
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
	Stage inspect.StageID `json:"stage"`
	// Of is how many cards there were. A second press, made before the first was answered, so removes nothing.
	Of int `json:"of"`
}

// Intent implements scene.Undoable.
func (a RemoveStage) Intent() work.Intent {
	if list, _ := config.Cut(string(a.Stage)); list == "send" {
		return work.Intent{Label: "removing the port"}
	}
	return work.Intent{Label: "removing the step"}
}

// Do implements scene.Action.
func (a RemoveStage) Do(s *scene.Scene) error {
	return s.Configure(func(c *config.Document) {
		graph := scene.GraphOf(c)
		removed := graph.Find(a.Stage)
		if removed == nil || removed.From == nil || c.Len("steps")+c.Len("send") != a.Of {
			return
		}
		c.Set(string(a.Stage), nil)
		s.View.Selection = selection.Counterpart(s, inspect.ReceiveID)
		s.View.Stage = graph[removed.Index-1].ID
		s.View.Output = 0
		// The focus leaves the button, which may now be that of another stage.
		s.Focus(scene.CardID(s.View.Stage))
	})
}

// Removal returns the action that removes a stage.
func Removal(s *scene.Scene, id inspect.StageID) RemoveStage {
	return RemoveStage{Stage: id, Of: s.Outline.Len("steps") + s.Outline.Len("send")}
}

// MoveStep puts a step at another index.
type MoveStep struct {
	Stage inspect.StageID `json:"stage"`
	To    int             `json:"to"`
}

// Intent implements scene.Undoable.
func (MoveStep) Intent() work.Intent { return work.Intent{Label: "moving the step"} }

// Do implements scene.Action.
func (a MoveStep) Do(s *scene.Scene) error {
	return s.Configure(func(c *config.Document) {
		c.Move(string(a.Stage), a.To)
		s.View.Selection = selection.Counterpart(s, inspect.ReceiveID)
		s.View.Stage = stepID(a.To)
	})
}

func addChoices(*scene.Scene) g.Node {
	offer := func(kind inspect.StageKind, title, about string) g.Node {
		return ui.Tile(title, about, h.ID("add-"+string(kind)+"-stage"), ui.Does(AddStage{Kind: kind}))
	}
	return ui.Box("tiles",
		offer(inspect.MapKind, "Map", "Transform each message with a `.btm` or XSLT."),
		ui.Tile("New map", "Draw a `.btm` from one schema to another.", h.ID("add-new-map"), ui.Does(scene.ShowDialog{Dialog: scene.NewMapDialog})),
		offer(inspect.GroupKind, "Group", "Gather messages by a field, a property or a count."),
		offer(inspect.SplitKind, "Split", "Cut each message into smaller ones by XPath."),
		offer(inspect.SetKind, "Set a property", "Promote a value, to route or group on."),
		offer(inspect.PortKind, "Send port", "Write the messages that match a filter, as a flat file or XML."),
	)
}
