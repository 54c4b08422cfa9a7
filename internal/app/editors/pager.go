package editors

import (
	"fmt"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/text"
	"github.com/debatch/debatch/internal/app/ui"
)

// Turn says which page of a long text is wanted.
type Turn string

// The turns.
const (
	FirstPage    Turn = "first"
	PreviousPage Turn = "previous"
	NextPage     Turn = "next"
	LastPage     Turn = "last"
)

// TurnPage shows another page of a long text.
type TurnPage struct {
	Pane string `json:"pane"`
	To   Turn   `json:"to"`
	// Focus says that the cursor goes along.
	Focus bool `json:"focus,omitempty"`
}

// Do implements scene.Action.
func (a TurnPage) Do(s *scene.Scene) error {
	shown := ShownIn(s, a.Pane)
	if shown.Text == nil {
		return nil
	}
	offset, lead := 0, 0
	switch a.To {
	case FirstPage:
	case PreviousPage:
		offset, lead = max(shown.Excerpt.Start-1, 0), text.PageSize
	case NextPage:
		offset = shown.Excerpt.End()
	case LastPage:
		offset = shown.Text.Len()
	}
	s.RevealText(a.Pane, shown.Text, offset, a.Focus)
	s.Show(a.Pane, shown.File, shown.Key, shown.Text.PageAt(offset, lead))
	return nil
}

// Pager is the bar under an editor that shows a page of a long text. For any other it is nil.
func Pager(s *scene.Scene, pane string) g.Node {
	shown := ShownIn(s, pane)
	if shown.Text == nil || shown.Excerpt.IsWhole() || s.View.Hex[pane] {
		return nil
	}
	page := shown.Excerpt
	button := func(to Turn, label string, isPossible bool) g.Node {
		return ui.IconButton(string(to), label, h.ID(string(to)+"-page-"+pane), ui.Does(TurnPage{Pane: pane, To: to}), ui.Repeats(), g.If(!isPossible, h.Disabled()))
	}
	first, _ := page.Position(page.Start)
	last, _ := page.Position(page.End() - 1)
	place := fmt.Sprintf("Lines %s–%s · %s", ui.Count(first), ui.Count(last), ui.Percent(page.End(), shown.Text.Len()))
	return h.Div(h.ID("pages-"+pane), h.Class("foot pages"),
		ui.Box("pager",
			button(FirstPage, "First page", page.Start > 0), button(PreviousPage, "Previous page", page.Start > 0),
			button(NextPage, "Next page", page.Rest > 0), button(LastPage, "Last page", page.Rest > 0)),
		ui.Span("where", place),
		findBox(s, pane))
}
