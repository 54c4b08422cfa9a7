package panes

import (
	"path"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/adapt"
	"github.com/debatch/debatch/internal/app/checks"
	"github.com/debatch/debatch/internal/app/designer"
	"github.com/debatch/debatch/internal/app/download"
	"github.com/debatch/debatch/internal/app/drafts"
	"github.com/debatch/debatch/internal/app/editors"
	"github.com/debatch/debatch/internal/app/files"
	"github.com/debatch/debatch/internal/app/mapper"
	"github.com/debatch/debatch/internal/app/options"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/stages"
	"github.com/debatch/debatch/internal/app/ui"
)

// maxTabs is how many artefacts get a tab though the run does not read them.
const maxTabs = 8

// tabs returns the configuration, then the artefacts in the pipeline's order.
func tabs(s *scene.Scene) []string {
	all := slices.Concat(s.Named(author.SchemaFile), s.Named(author.MapFile), s.Named(author.PipelineFile))
	var names []string
	for _, reference := range s.Outline.List("application.bindings") {
		if name := scene.FileNamed(reference); s.Has(name) {
			names = append(names, name)
		}
	}
	if !s.View.Passing.Stopped {
		for _, stage := range s.Load().Pipeline.Loaded() {
			names = append(names, s.Load().Pipeline.Artefacts(stage.ID)...)
		}
		if used := s.Load().Workspace.Used(); len(all) > maxTabs {
			all = slices.DeleteFunc(all, func(name string) bool { return !slices.Contains(used, name) })
		}
	}
	tabs := []string{inspect.ConfigName}
	for _, name := range slices.Concat(names, all, []string{s.Tab()}) {
		if !slices.Contains(tabs, name) && !strings.HasPrefix(name, "/") {
			tabs = append(tabs, name)
		}
	}
	return tabs
}

// Files is the pane of the artefacts, the options and the tests.
func Files(s *scene.Scene) g.Node {
	tab, shown := s.Tab(), editors.ShownIn(s, scene.FilesPane)
	var body g.Node
	switch {
	case tab == scene.OptionsTab:
		body = options.View(s)
	case designer.ShowsTree(s):
		body = designer.View(s)
	case tab == scene.TestTab:
		body = checks.View(s)
	case mapper.ShowsDrawing(s):
		body = mapper.View(s)
	}
	return g.Group{
		ui.PaneHead(tabBar(s), designer.Switch(s), ui.IconButton("folder", "Add, rename or remove files", h.ID("all-files"), ui.Does(scene.ShowDialog{Dialog: scene.FilesDialog}))),
		roleBanner(s, tab),
		g.Iff(mapper.IsDrawn(tab) && !s.View.Passing.Stopped, func() g.Node { return mapper.Bar(s) }),
		editors.Host(scene.FilesPane, shown.Text != nil),
		editors.Pager(s, scene.FilesPane),
		body,
		g.Iff(shown.Text != nil, func() g.Node { return fileFoot(s, shown) }),
	}
}

func tabBar(s *scene.Scene) g.Node {
	hasError := map[string]bool{scene.TestTab: checks.Fails(s)}
	for _, p := range s.Problems() {
		hasError[p.File] = hasError[p.File] || inspect.IsError(p.Diagnostic)
	}
	var buttons g.Group
	add := func(name string, label ...g.Node) {
		buttons = append(buttons, ui.Button(ui.Classes("tab", map[string]bool{"bad": hasError[name]}), h.ID("tab-"+strconv.Itoa(len(buttons))),
			ui.Does(selection.SelectTab{Tab: name}), ui.Current(name == s.Tab()), g.Group(label)))
	}
	add(scene.OptionsTab, ui.Icon("options"), g.Text("Options"))
	if s.IsTest() {
		add(scene.TestTab, ui.Icon(checks.Icon(s)), g.Text("Test"))
	}
	for _, name := range tabs(s) {
		add(name, h.Title(name), ui.UserText(path.Base(name)))
	}
	return h.Div(h.Class("tabs"), ui.Follows(), buttons)
}

// roleBanner says so if the run does not read the open schema or map, and offers it a role.
func roleBanner(s *scene.Scene, tab string) g.Node {
	offer := func(id, label string, action scene.Action) g.Node {
		return ui.Button("button small", h.ID(id), ui.Does(action), g.Text(label))
	}
	if banner := drafts.Banner(s); banner != nil {
		return banner
	}
	// Loading stops at an error, and so shows nothing about the files that it has not reached.
	if s.View.Passing.Stopped || s.IsApplication() || len(s.Files[tab]) == 0 || s.IsRead(tab) || len(s.Load().Pipeline.Problems) > 0 || s.IsLocked(inspect.ConfigName) {
		return nil
	}
	switch author.KindOf(tab) {
	case author.SchemaFile:
		isFlat := !author.IsXML(s.Files[s.InputName()])
		return h.Div(h.ID("unused"), h.Class("banner warn"), h.P(g.Text("This schema is not in use. Use it for:")),
			g.If(isFlat, offer("use-as-header", "The header", adapt.UseSchema{File: tab, As: "header"})),
			offer("use-as-schema", "The messages", adapt.UseSchema{File: tab, As: "schema"}),
			g.If(isFlat, offer("use-as-trailer", "The trailer", adapt.UseSchema{File: tab, As: "trailer"})),
			offer("use-as-target", "A new map's target", mapper.AskForNewMap{Target: tab}))
	case author.MapFile:
		return h.Div(h.ID("unused"), h.Class("banner warn"), h.P(g.Text("This map is not in use.")),
			offer("use-as-step", "Add it as a step", stages.AddStage{Kind: inspect.MapKind, File: tab}))
	}
	return nil
}

func fileFoot(s *scene.Scene, shown editors.Shown) g.Node {
	said := s.View.Passing.Carets[scene.FilesPane]
	var manual g.Node
	if said != "" && s.View.Passing.Manual != "" {
		manual = h.A(h.ID("annotation-link"), h.Href("../"+s.View.Passing.Manual), h.Target("_blank"), h.Rel("noopener"), g.Text("Manual"))
	}
	if said == "" && author.KindOf(shown.File) == author.SchemaFile && shown.Text.Len() > 0 {
		said = "Point at an annotation to explain it."
	}
	var save scene.Action = download.SaveFile{File: shown.File}
	if strings.HasPrefix(shown.File, "/") {
		save = mapper.DownloadStylesheet{}
		said = mapper.Needs(s)
	}
	return ui.PaneFoot(h.Span(h.ID("explanation"), h.Class("hint"), h.Title(said), g.Text(said)), manual, ui.Box("tools",
		files.FormatControls(scene.FilesPane, shown.Text.Head(), shown.ReadOnly),
		ui.IconButton("download", "Download this file", h.ID("download-file"), ui.Does(save))))
}
