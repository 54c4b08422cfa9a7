package mapper

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/work"
)

const paletteDialog = "map-palette"

var toolbox = sync.OnceValue(author.Toolbox)

// kindOf returns what the toolbox knows of a functoid. One from a third party may take any inputs.
func kindOf(f inspect.Functoid) author.FunctoidKind {
	if i := slices.IndexFunc(toolbox(), func(kind author.FunctoidKind) bool { return kind.FID == f.FID }); i >= 0 {
		return toolbox()[i]
	}
	return author.FunctoidKind{Name: f.Name, Sign: "ƒ", About: "Does not come with BizTalk", Max: len(f.Inputs) + 1}
}

// kindsMatching returns the functoids that hold every word of a search, the likeliest first.
func kindsMatching(search string) []author.FunctoidKind {
	search = strings.ToLower(strings.TrimSpace(search))
	kinds := slices.DeleteFunc(slices.Clone(toolbox()), func(kind author.FunctoidKind) bool {
		said := strings.ToLower(kind.Name + " " + kind.Sign + " " + kind.Category + " " + kind.About)
		return slices.ContainsFunc(strings.Fields(search), func(word string) bool { return !strings.Contains(said, word) })
	})
	rank := func(kind author.FunctoidKind) int {
		switch name := strings.ToLower(kind.Name); {
		case name == search || kind.Sign == search:
			return 0
		case strings.Contains(" "+name, " "+search):
			return 1
		case strings.Contains(name, search):
			return 2
		}
		return 3
	}
	slices.SortStableFunc(kinds, func(a, b author.FunctoidKind) int { return cmp.Compare(rank(a), rank(b)) })
	return kinds
}

// freeCell returns a cell below a page's functoids. On an empty page it is where Visual Studio's view starts.
func freeCell(page inspect.Page) author.MapCell {
	if len(page.Functoids) == 0 {
		return author.MapCell{X: 55, Y: 200}
	}
	lowest := slices.MaxFunc(page.Functoids, func(a, b inspect.Functoid) int { return cmp.Compare(a.Y, b.Y) })
	return author.MapCell{X: lowest.X, Y: lowest.Y + 2}
}

// OpenPalette offers the functoids, to put one at a cell.
type OpenPalette struct {
	X int `json:"x"`
	Y int `json:"y"`
}

// Do implements scene.Action.
func (a OpenPalette) Do(s *scene.Scene) error {
	s.View.Map.Asked = scene.MapQuestion{X: a.X, Y: a.Y}
	s.View.Passing.Dialog = paletteDialog
	return nil
}

// SearchPalette narrows the palette.
type SearchPalette struct {
	Text string `json:"value"`
}

// Do implements scene.Action.
func (a SearchPalette) Do(s *scene.Scene) error {
	s.View.Map.Asked.Text = a.Text
	return nil
}

func palette(s *scene.Scene) g.Node {
	search := s.View.Map.Asked.Text
	var entries g.Group
	category := ""
	for i, kind := range kindsMatching(search) {
		if search == "" && kind.Category != category {
			category = kind.Category
			entries = append(entries, h.H3(g.Text(category)))
		}
		entries = append(entries, ui.Button("kind "+kind.Category, h.ID("kind-"+strconv.Itoa(kind.FID)),
			ui.Does(AddFunctoid{FID: kind.FID}), ui.Current(i == 0 && search != ""),
			ui.Span("sign", kind.Sign), h.B(g.Text(kind.Name)), h.Small(g.Text(kind.About))))
	}
	var intoLink g.Node
	if link, _ := linkOf(graphOf(s), s.View.Map.Item); link != nil {
		intoLink = h.P(h.Class("hint"), ui.UserText("It goes into the link from "+link.FromName+" to "+link.ToName+"."))
	}
	return g.Group{
		ui.TextBox("text", search, h.ID("palette-search"), h.AutoFocus(), ui.Does(SearchPalette{}),
			h.Placeholder("Search, such as concat, date or ="), h.Aria("label", "Search the functoids")),
		intoLink,
		h.Div(h.ID("palette"), h.Class("palette"), entries,
			g.If(len(entries) == 0, h.P(h.Class("hint"), g.Text("No functoid matches. A Scripting functoid can do the rest.")))),
	}
}

// AddFunctoid adds a functoid from the palette. If a link is selected, the functoid goes into it.
type AddFunctoid struct {
	// FID is 0 for the best match of the palette's search.
	FID int `json:"fid,omitempty"`
}

// Intent implements scene.Undoable.
func (AddFunctoid) Intent() work.Intent { return work.Intent{Label: "adding the functoid"} }

// Do implements scene.Action.
func (a AddFunctoid) Do(s *scene.Scene) error {
	asked := s.View.Map.Asked
	if a.FID == 0 {
		kinds := kindsMatching(asked.Text)
		if len(kinds) == 0 {
			return fmt.Errorf("no functoid matches %q", asked.Text)
		}
		a.FID = kinds[0].FID
	}
	s.CloseDialog()
	into, _ := linkOf(graphOf(s), s.View.Map.Item)
	return edit(s, func(m *author.MapEditor) error {
		id, err := m.AddFunctoid(s.View.Map.Page, a.FID, author.MapCell{X: asked.X, Y: asked.Y})
		if err == nil && into != nil && kindOf(inspect.Functoid{FID: a.FID}).Max > 0 {
			err = m.Interpose(inFile(into.ID), id)
		}
		chooseEdited(s, functoidItem(id))
		focusOn(s, functoidItem(id))
		return err
	})
}
