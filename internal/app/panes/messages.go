package panes

import (
	"fmt"
	"path"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/download"
	"github.com/debatch/debatch/internal/app/problems"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/stages"
	"github.com/debatch/debatch/internal/app/ui"
)

// ShowDetail chooses between a message's XML and its properties.
type ShowDetail struct {
	Properties bool `json:"properties,omitempty"`
}

// Do implements scene.Action.
func (a ShowDetail) Do(s *scene.Scene) error {
	s.View.Properties = a.Properties
	return nil
}

// Messages is the pane of the messages at one stage, under the problem in view.
func Messages(s *scene.Scene) g.Node {
	at := selection.Viewed(s)
	m, c := s.MessageAt(at), s.CardOf(s.ViewedStage())
	where := "after " + c.Caption()
	if c.Kind == inspect.PortKind {
		where = "at " + c.Name
	}
	head := func(tools ...g.Node) g.Node {
		return ui.PaneHead(h.H2(g.Text("Messages")), h.Span(h.Class("file"), ui.UserText(where)), ui.Box("tools", tools...))
	}
	if m == nil {
		return g.Group{head(), problems.View(s), noMessages(s)}
	}
	detail := xmlView
	if s.View.Properties {
		detail = propertiesView
	}
	return g.Group{
		head(ui.Box("segments",
			ui.Button("", h.ID("show-xml"), ui.Does(ShowDetail{}), ui.Pressed(!s.View.Properties), g.Text("XML")),
			ui.Button("", h.ID("show-properties"), ui.Does(ShowDetail{Properties: true}), ui.Pressed(s.View.Properties), g.Text("Properties"))),
			ui.IconButton("download", "Download this message", h.ID("download-message"), ui.Does(download.SaveMessage{}))),
		problems.View(s),
		ui.Box("browser", messageList(s, at), h.Div(h.ID("detail"), h.Class("detail"), groupBanner(m), detail(s, at, m), selection.Explanation(s))),
		messageFoot(s, at, m),
	}
}

func noMessages(s *scene.Scene) g.Node {
	switch {
	case s.View.Passing.Stopped:
		return ui.Stopped(scene.RunAgain{})
	case !s.Run().Done:
		return nil
	case len(s.Files[s.InputName()]) == 0:
		return ui.Empty("Paste a file and its schema", "Data alone gets a draft schema, and a schema alone gets sample data. "+
			"You can also drop files, a Visual Studio folder or a zip anywhere. Nothing leaves this tab.",
			ui.Button("button", ui.Does(scene.ShowDialog{Dialog: scene.OpenDialog}), ui.Icon("folder"), g.Text("Open files")),
			g.If(s.Embedding == nil, ui.Button("button", ui.Command("gallery"), ui.Icon("samples"), g.Text("Browse the samples"))))
	case len(s.Problems()) > 0 && s.ViewedStage() == inspect.ReceiveID:
		return nil
	}
	return ui.Empty("No message got here", "Select an earlier stage to see how far they came.")
}

func messageList(s *scene.Scene, at scene.Spot) g.Node {
	stage := s.StageAt(at.Stage)
	list := ui.List{Name: scene.MessageList, Class: "messages", Label: "Messages", Selectable: true, Selected: at.Row, Height: 44}
	list.Rows = stage.Len()
	list.IsGrowing = !s.Run().Done
	list.Row = func(row int) g.Node {
		outline := stage.Row(row)
		root, values := stage.Preview(row)
		number := ui.Count(outline.Seq)
		summary := strings.Join(values, " · ")
		switch {
		case outline.Role != "":
			number = selection.TitleOf(outline)[:1]
			root = selection.TitleOf(outline)
		case outline.Merged:
			number = "×" + ui.Count(outline.Group.Count)
		}
		if outline.Group != nil {
			summary = strings.Trim(outline.Group.Key+" · "+summary, " ·")
		}
		status := ""
		if outline.Failed {
			status = "failed"
		} else if outline.Role == "" && at.Stage == inspect.ReceiveID && s.Run().IsSuspended(outline.Seq) {
			status = "fails later"
		}
		return h.Div(ui.Option(scene.MessageList, row, row == at.Row), h.Class(selection.HueOf(s, at.Stage, row)), ui.Does(selection.SelectRow{Row: row}),
			ui.Span("number", number), h.Span(h.Class("root"), ui.UserText(root), g.If(status != "", ui.Span("tag bad", status))),
			h.Span(h.Class("summary"), ui.UserText(ui.Shorten(summary, 80))))
	}
	return s.List(list)
}

func groupBanner(m *inspect.Message) g.Node {
	if m.Group == nil {
		return nil
	}
	const named = 8
	var members []string
	for _, seq := range m.Group.Members[:min(len(m.Group.Members), named)] {
		members = append(members, ui.Count(seq))
	}
	if len(m.Group.Members) > named {
		members = append(members, "…")
	}
	about := " (" + strings.Join(members, ", ") + ")"
	if m.Group.Key != "" {
		about += " with " + m.Group.Key
	}
	why := map[string]string{"max": "on reaching max", "timeout": "on its timeout"}[m.Group.Reason]
	if why == "" {
		why = "at the " + m.Group.Reason
	}
	title := "In a group of "
	if m.Merged {
		title = "Group of "
	}
	return h.Div(h.ID("group"), h.Class("banner"), h.P(h.B(g.Text(title+ui.Plural(m.Group.Count, "message"))), ui.UserText(about+". Closed "+why+"."),
		g.If(m.Group.IsCutShort, g.Text(" Only its beginning is shown here; the output has it all."))))
}

// messageFoot says what the schema says about the selected node, or else where the message went.
func messageFoot(s *scene.Scene, at scene.Spot, m *inspect.Message) g.Node {
	if at.Node < 0 {
		return ui.PaneFoot(h.Span(h.Class("where"), ui.UserText(m.Type())), h.Span(h.ID("fate"), h.Class("caret"), ui.UserText(fate(s, at, m))))
	}
	n := &m.Nodes[at.Node]
	var facts []string
	if d := selection.DeclarationAt(s, at); d != nil {
		a := d.Annotations
		for _, fact := range [][2]string{{"%s", d.Type}, {"%s", a["structure"]}, {"tag %s", a["tag_name"]}, {"%s wide", a["pos_length"]}, {"%s", a["justification"]}, {"%s", a["datetime_format"]}} {
			if fact[1] != "" {
				facts = append(facts, fmt.Sprintf(fact[0], fact[1]))
			}
		}
		facts = append(facts, fmt.Sprint(path.Base(d.Location.File), ":", d.Location.Line))
	}
	canGroup := (n.Kind == inspect.Field || n.Kind == inspect.Attribute) && m.Role == "" && !s.IsLocked(inspect.ConfigName)
	return ui.PaneFoot(h.Span(h.Class("where"), h.B(ui.UserText(n.LocalName())), ui.UserText(" "+strings.Join(facts, " · "))),
		g.If(canGroup, ui.Button("button quiet small", h.ID("group-by"), ui.Does(stages.GroupBy{}), g.Text("Group by this field"))))
}

func fate(s *scene.Scene, at scene.Spot, m *inspect.Message) string {
	run := s.Run()
	switch {
	case !run.Done || m.Role != "" || len(s.Load().Pipeline.Problems) > 0:
		return ""
	case m.Failed || run.Summary.Failed:
		return "Suspended"
	}
	var files []string
	for _, stage := range run.Stages {
		if stage.Kind() != inspect.PortKind || stage.ID() == inspect.DefaultPortID {
			continue
		}
		if there := selection.RelatedMessage(s, at, stage.ID()); there.Row >= 0 && stage.OutputOf(there.Row) != nil {
			files = append(files, s.CardOf(stage.ID()).Name+" → "+stage.OutputOf(there.Row).Name)
		}
	}
	switch {
	case len(files) > 0:
		return "Sent by " + strings.Join(files, ", ")
	case run.IsSuspended(m.Seq):
		return "Suspended at a later stage"
	}
	return "Delivered"
}
