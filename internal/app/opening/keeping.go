package opening

import (
	"errors"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/internal/app/download"
	"github.com/debatch/debatch/internal/app/protocol"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/work"
	"github.com/debatch/debatch/samples"
)

// RenameDialog is the name of the dialog that gives the work a title.
const RenameDialog = "rename"

// RenameWork gives the work a title.
type RenameWork struct {
	Title string `json:"value,omitempty"`
}

// Intent implements scene.Undoable.
func (RenameWork) Intent() work.Intent {
	return work.Intent{Label: "renaming the work", Joins: true, Topic: "title", KeepsView: true}
}

// Do implements scene.Action.
func (a RenameWork) Do(s *scene.Scene) error {
	if title := ui.Shorten(strings.TrimSpace(a.Title), maxTitle); title != "" {
		s.Title = title
		s.Unnamed = false
	}
	return nil
}

func renameView(s *scene.Scene) g.Node {
	return h.Form(h.Method("dialog"), h.Class("copy"),
		ui.TextBox("text", s.Title, h.ID("work-title"), h.Aria("label", "Title"), g.Attr("autofocus"), ui.Does(RenameWork{})),
		h.Button(h.Class("button primary"), g.Text("Done")))
}

// ReportSaving says why the browser does not keep the user's work or, with no reason, that it does again.
type ReportSaving struct {
	scene.Passive
	Failure string `json:"failure"`
}

// Do implements scene.Action.
func (a ReportSaving) Do(s *scene.Scene) error {
	s.View.Passing.Unsaved = a.Failure
	return nil
}

// UnsavedView is the warning that stays until a save succeeds.
func UnsavedView(s *scene.Scene) g.Node {
	failure := s.View.Passing.Unsaved
	if failure == "" {
		return nil
	}
	return h.Div(h.ID("unsaved"), h.Class("banner bad"), h.Role("alert"), ui.Icon("alert"),
		h.P(h.B(g.Text("This browser cannot save your work. ")), ui.UserText(ui.Sentence(failure)), g.Text(" It will be lost with this tab, unless you download it.")),
		ui.Button("button small", h.ID("download-unsaved"), ui.Does(download.SaveWorkspace{}), ui.Icon("download"), g.Text("Download the workspace")))
}

// ReportCopy says that the work is now kept as a copy, since another tab has changed what it was opened from.
type ReportCopy struct{}

// Do implements scene.Action.
func (ReportCopy) Do(s *scene.Scene) error {
	s.Retitle(s.Title + " (copy)")
	return errors.New("another tab has changed this work, so your changes here are kept as a copy; both are under Samples")
}

const galleryDialog = "gallery"

// ShowGallery lists the samples and the user's saved work.
type ShowGallery struct {
	Saved []protocol.SavedWork `json:"saved"`
	// Open is the ID of the saved work that is open, if any is.
	Open string `json:"open"`
}

// Do implements scene.Action.
func (a ShowGallery) Do(s *scene.Scene) error {
	*scene.Recall[ShowGallery](s.Memo) = a
	s.View.Passing.Dialog = galleryDialog
	return nil
}

func gallery(s *scene.Scene) g.Node {
	listed := scene.Recall[ShowGallery](s.Memo)
	shelf := func(title string, broken bool) g.Node {
		return g.Group{h.H3(g.Text(title)), ui.Box("tiles", g.Map(samples.List(), func(sample samples.Sample) g.Node {
			about, _, _ := strings.Cut(sample.Try, "\n\n")
			return g.If(sample.Broken == broken, h.A(h.Class("tile"), h.Href("#sample="+sample.Name), ui.Command("close"),
				ui.Current(sample.Name == s.Sample && !s.Edited), h.B(g.Text(sample.Title)), h.Span(ui.Prose(about))))
		}))}
	}
	return g.Group{
		g.If(len(listed.Saved) > 0, g.Group{h.H3(g.Text("Your work, kept in this browser")), h.Ul(h.ID("saved"), h.Class("rows"), g.Map(listed.Saved, func(saved protocol.SavedWork) g.Node {
			return h.Li(h.A(h.Href("#work="+saved.ID), ui.Command("close"), ui.UserText(saved.Title)), ui.Span("hint", saved.Detail),
				g.If(saved.ID == listed.Open, ui.Span("tag accent", "open")),
				g.If(saved.ID != listed.Open, ui.IconButton("bin", "Delete "+saved.Title, ui.Asks("Delete “"+saved.Title+"” from this browser?"), ui.Command("forget"), h.Data("value", saved.ID))))
		}))}),
		shelf("Samples", false), shelf("Broken on purpose: the commonest mistakes", true),
	}
}

// ToggleGuide hides or shows what to try in a sample.
type ToggleGuide struct{}

// Do implements scene.Action.
func (ToggleGuide) Do(s *scene.Scene) error {
	s.View.HideGuide = !s.View.HideGuide
	return nil
}

// Guide says what a sample shows, and what to try. An embed leaves that to the page around it.
func Guide(s *scene.Scene) g.Node {
	if s.Sample == "" || s.View.HideGuide || s.Embedding != nil {
		return nil
	}
	sample, _ := scene.FindSample(s.Sample)
	about, try, _ := strings.Cut(sample.Try, "\n\n")
	return h.Div(h.ID("guide"), h.Class("guide"), ui.Icon("idea"),
		h.P(h.Span(h.Class("about"), ui.Prose(about+" ")), h.Span(h.Class("try"), ui.Prose(strings.ReplaceAll(try, "\n\n", " ")))),
		ui.IconButton("close", "Hide this note", ui.Does(ToggleGuide{})))
}
