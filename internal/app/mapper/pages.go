package mapper

import (
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/drawing"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/work"
)

const pageDialog = "map-page"

// pageTabs has a tab for each page. One with a fault on it says so.
func pageTabs(s *scene.Scene, marks drawing.Marks) g.Node {
	isFaulty := func(id string) bool { return slices.Contains(marks[id].Classes, faulty) }
	var tabs g.Group
	for i, page := range graphOf(s).Pages {
		hasFault := slices.ContainsFunc(page.Functoids, func(f inspect.Functoid) bool { return isFaulty(f.ID) }) ||
			slices.ContainsFunc(page.Links, func(link inspect.Link) bool { return isFaulty(link.ID) })
		tabs = append(tabs, ui.Button(ui.Classes("page", map[string]bool{"bad": hasFault}), h.ID("map-page-"+strconv.Itoa(i)),
			ui.Does(ShowMapPage{Page: i}), ui.Current(i == pageIndex(s)), ui.UserText(page.Name)))
	}
	return g.Group{
		h.Div(h.ID("map-pages"), h.Class("pages"), h.Role("group"), h.Aria("label", "Pages"), ui.Follows(), tabs),
		g.If(!s.IsLocked(s.Tab()), g.Group{
			ui.IconButton("pencil", "Rename, move or delete this page", h.ID("map-edit-page"), ui.Does(scene.ShowDialog{Dialog: pageDialog})),
			ui.IconButton("add", "Add a page", h.ID("map-add-page"), ui.Does(AddMapPage{})),
		}),
	}
}

func pageForm(s *scene.Scene) g.Node {
	at, count := pageIndex(s), len(graphOf(s).Pages)
	return h.Form(h.Class("map-form"),
		labelled("Name", ui.TextBox("text", currentPage(s).Name, h.ID("map-page-name"), h.AutoFocus(), ui.Does(RenameMapPage{}), ui.WhenDone())),
		ui.Box("actions",
			smallButton("map-page-earlier", "Move left", MoveMapPage{By: -1}, ui.Repeats(), g.If(at == 0, h.Disabled())),
			smallButton("map-page-later", "Move right", MoveMapPage{By: 1}, ui.Repeats(), g.If(at >= count-1, h.Disabled())),
			ui.Span("hint", "Page "+ui.Count(at+1)+" of "+ui.Count(count)),
			ui.Box("tools", smallButton("map-page-remove", "Delete with all on it", RemoveMapPage{}, g.If(count < 2, h.Disabled())))))
}

// pageMenu moves the selection to another page. It is nothing in a map of one page.
func pageMenu(s *scene.Scene) g.Node {
	var choices []ui.Choice
	for i, page := range graphOf(s).Pages {
		choices = append(choices, ui.Choice{Value: strconv.Itoa(i), Label: inspect.Visible(page.Name)})
	}
	if len(choices) < 2 {
		return nil
	}
	return labelled("Page", menu(s.View.Map.Item, "page", choices, strconv.Itoa(pageIndex(s)), MoveToMapPage{}))
}

// ShowMapPage draws one page of a map's grid. A node stays selected, since every page has it.
type ShowMapPage struct {
	Page int `json:"page"`
}

// Do implements scene.Action.
func (a ShowMapPage) Do(s *scene.Scene) error {
	s.View.Map.Page = a.Page
	s.View.Map.Page = pageIndex(s)
	isOnAPage := func(id string) bool { return isFunctoid(id) || isLink(id) }
	choose(s, slices.DeleteFunc(selected(s), isOnAPage)...)
	if isOnAPage(s.View.Map.LinkFrom) {
		s.View.Map.LinkFrom = ""
	}
	return nil
}

// AddMapPage adds an empty page, and turns to it.
type AddMapPage struct{}

// Intent implements scene.Undoable.
func (AddMapPage) Intent() work.Intent { return work.Intent{Label: "adding the page"} }

// Do implements scene.Action.
func (AddMapPage) Do(s *scene.Scene) error {
	choose(s)
	return edit(s, func(m *author.MapEditor) error {
		s.View.Map.Page = m.AddPage()
		return nil
	})
}

// RenameMapPage names the page in view.
type RenameMapPage struct {
	Name string `json:"value"`
}

// Intent implements scene.Undoable.
func (RenameMapPage) Intent() work.Intent { return work.Intent{Label: "renaming the page"} }

// Do implements scene.Action.
func (a RenameMapPage) Do(s *scene.Scene) error {
	return edit(s, func(m *author.MapEditor) error { return m.RenamePage(s.View.Map.Page, a.Name) })
}

// MoveMapPage moves the page in view among the others.
type MoveMapPage struct {
	By int `json:"by"`
}

// Intent implements scene.Undoable.
func (MoveMapPage) Intent() work.Intent { return work.Intent{Label: "moving the page"} }

// Do implements scene.Action.
func (a MoveMapPage) Do(s *scene.Scene) error {
	from := pageIndex(s)
	err := edit(s, func(m *author.MapEditor) error { return m.MovePage(from, from+a.By) })
	if err == nil {
		s.View.Map.Page = from + a.By
	}
	return err
}

// RemoveMapPage deletes the page in view with all that is on it.
type RemoveMapPage struct{}

// Intent implements scene.Undoable.
func (RemoveMapPage) Intent() work.Intent { return work.Intent{Label: "deleting the page"} }

// Do implements scene.Action.
func (RemoveMapPage) Do(s *scene.Scene) error {
	s.CloseDialog()
	choose(s)
	return edit(s, func(m *author.MapEditor) error { return m.RemovePage(s.View.Map.Page) })
}

// MoveToMapPage moves the selected links and functoids to a page, with all that is joined to them, and turns to it.
type MoveToMapPage struct {
	Page int `json:"value,string"`
}

// Intent implements scene.Undoable.
func (MoveToMapPage) Intent() work.Intent { return work.Intent{Label: "the move to another page"} }

// Do implements scene.Action.
func (a MoveToMapPage) Do(s *scene.Scene) error {
	err := edit(s, func(m *author.MapEditor) error {
		return m.MoveToPage(a.Page, numbersOf(selected(s), isLink), numbersOf(selected(s), isFunctoid))
	})
	if err == nil {
		s.View.Map.Page = a.Page
	}
	return err
}
