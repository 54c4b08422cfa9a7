// Package sharing makes a link that shows its recipient what the sender sees, from the files that the sender chooses.
package sharing

import (
	"cmp"
	"encoding/hex"
	"maps"
	"path"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/internal/app/download"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/share"
	"github.com/debatch/debatch/internal/app/ui"
)

const dialog = "share"

// Feature is the share dialog.
var Feature = scene.Feature{
	Actions: []scene.Action{Share{}, ShareFile{}, Copied{}, OpenInFull{}},
	Dialogs: []scene.Dialog{{Name: dialog, Title: "Share a link", View: view}},
}

// link is what the dialog shows.
type link struct {
	page string
	// proposed are the files that the link began with, and chosen those that are in it now.
	proposed, chosen map[string]bool
	address          string
	// masked are the chosen files of source that go in without their secrets.
	masked   []string
	err      error
	isCopied bool
}

// Share makes a link of the files that the recipient needs.
type Share struct {
	// Page is the playground's address.
	Page string `json:"page"`
}

// Do implements scene.Action.
func (a Share) Do(s *scene.Scene) error {
	l := scene.Recall[link](s.Memo)
	proposed := propose(s)
	*l = link{page: a.Page, proposed: proposed, chosen: maps.Clone(proposed)}
	l.make(s)
	s.View.Passing.Dialog = dialog
	return nil
}

// propose returns the files that the run read, with those of the test case in view. Other data is never proposed.
// Loading stops at an error, so a workspace that has one may need any of its artefacts once that is put right.
func propose(s *scene.Scene) map[string]bool {
	loads := !s.View.Passing.Stopped && len(s.Load().Pipeline.Problems) == 0
	proposed := map[string]bool{}
	for name := range s.FilesRead() {
		proposed[name] = true
	}
	// An input that the configuration misspells may be meant for any of the data, so only an only one is proposed.
	data := s.Named(author.DataFile)
	if !s.Has(s.InputName()) && len(data) == 1 {
		proposed[data[0]] = true
	}
	for name, content := range s.Files {
		kind := author.KindOf(name)
		isArtefact := kind == author.SchemaFile || kind == author.MapFile || kind == author.PipelineFile ||
			slices.Contains([]string{".btproj", ".odx"}, strings.ToLower(path.Ext(name)))
		if !loads && isArtefact && len(content) > 0 || isOfOpenCase(s, name) {
			proposed[name] = true
		}
	}
	return proposed
}

func isOfOpenCase(s *scene.Scene, name string) bool {
	if input := cmp.Or(s.Case, s.InputName()); strings.HasPrefix(input, "cases/") {
		return strings.HasPrefix(name, path.Dir(input)+"/")
	}
	return author.IsExpectation(name) && !strings.HasPrefix(name, "cases/")
}

func (l *link) make(s *scene.Scene) {
	files := maps.Clone(s.Files)
	maps.DeleteFunc(files, func(name string, _ []byte) bool { return !l.chosen[name] })
	fragment, err := fragmentOf(s, files)
	l.address = l.page + "#" + fragment
	l.masked = slices.Sorted(maps.Keys(download.Masked(files)))
	l.err = err
	l.isCopied = false
}

func fragmentOf(s *scene.Scene, files map[string][]byte) (string, error) {
	return share.Fragment(share.Workspace{Title: s.Title, Files: download.WithoutSecrets(s, files), View: encodeView(s, files)})
}

// ShareFile puts a file in the link, or leaves it out.
type ShareFile struct {
	File    string `json:"file"`
	Checked bool   `json:"checked,omitempty"`
}

// Do implements scene.Action.
func (a ShareFile) Do(s *scene.Scene) error {
	if l := scene.Recall[link](s.Memo); l.chosen != nil {
		l.chosen[a.File] = a.Checked
		l.make(s)
	}
	return nil
}

// Copied says that the link is on the clipboard.
type Copied struct{}

// Do implements scene.Action.
func (Copied) Do(s *scene.Scene) error {
	scene.Recall[link](s.Memo).isCopied = true
	return nil
}

// OpenInFull opens an embed's workspace in a tab of its own.
type OpenInFull struct{}

// Do implements scene.Action.
func (OpenInFull) Do(s *scene.Scene) (err error) {
	if s.Sample != "" && !s.Edited {
		s.Next.Visit = "sample=" + s.Sample
		return nil
	}
	s.Next.Visit, err = fragmentOf(s, download.Workspace(s))
	return err
}

func view(s *scene.Scene) g.Node {
	l := scene.Recall[link](s.Memo)
	// A file stays under the heading where it began, so that no row moves from under the pointer.
	var needed, others []string
	for _, name := range s.Names() {
		if l.proposed[name] {
			needed = append(needed, name)
		} else if len(s.Files[name]) > 0 {
			others = append(others, name)
		}
	}
	return g.Group{
		ui.Box("banner warn", ui.Icon("alert"), h.P(h.B(g.Text("This link contains your data. ")),
			g.Text("Whoever has it can read every ticked file. The files are in the link itself, and on no server."),
			g.If(download.HasBindings(s), g.Text(" Binding files go in without their passwords and connection strings.")),
			g.If(l.masked != nil, g.Group{g.Text(" The link has *** for the passwords and connection strings of "), ui.UserText(strings.Join(l.masked, ", ")), g.Text(".")}))),
		l.view(),
		l.fileList(s, "shared-files", "In the link", needed),
		l.fileList(s, "unshared-files", "Left out, unless you tick them", others),
	}
}

func (l *link) view() g.Node {
	const longForMail = 8000
	if l.err != nil {
		return g.Group{
			h.P(h.ID("share-error"), h.Role("alert"), ui.UserText(ui.Sentence(l.err.Error()))),
			ui.Box("actions", ui.Button("button primary", ui.Does(download.SaveWorkspace{}), g.Text("Download the workspace"))),
		}
	}
	label := "Copy"
	if l.isCopied {
		label = "Copied"
	}
	return g.Group{
		ui.Box("copy", h.Input(h.ID("share-link"), h.Type("text"), h.ReadOnly(), h.Aria("label", "Link"), h.Value(l.address)),
			ui.Button("button primary", ui.Command("copy"), g.Attr("autofocus"), g.Text(label))),
		g.If(len(l.address) > longForMail,
			h.P(h.Class("hint"), g.Text("The link has "+ui.Plural(len(l.address), "character")+", and some mail and chat programs cut long ones."))),
	}
}

func (l *link) fileList(s *scene.Scene, id, title string, names []string) g.Node {
	const most = 300
	if len(names) == 0 {
		return nil
	}
	row := func(name string) g.Node {
		return h.Li(
			h.Label(h.Class("flag"), ui.Checkbox(ShareFile{File: name}, l.chosen[name], h.ID("share-"+hex.EncodeToString([]byte(name)))), ui.UserText(name)),
			ui.Span("hint", ui.Size(len(s.Files[name]))),
			g.If(l.proposed[name] && !l.chosen[name], ui.Span("tag warn", "left out")))
	}
	return h.Section(h.ID(id), h.H3(g.Text(title)), h.Ul(h.Class("rows"), g.Map(names[:min(len(names), most)], row)),
		g.If(len(names) > most, h.P(h.Class("hint"), g.Text("And "+ui.Plural(len(names)-most, "more file")+"."))))
}
