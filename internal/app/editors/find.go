package editors

import (
	"fmt"
	"strings"
	"unicode"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/text"
	"github.com/debatch/debatch/internal/app/ui"
)

// Find goes to the next place in a long text that has some words, in either case. An editor can search only its page.
type Find struct {
	Pane  string `json:"pane"`
	Words string `json:"value,omitempty"`
}

// finding is the latest search in a pane. Its match is empty until there is one.
type finding struct {
	pane, words string
	in          text.Text
	match       inspect.Span
}

const findChore = "find"

// Do implements scene.Action.
func (a Find) Do(s *scene.Scene) error {
	shown, f := ShownIn(s, a.Pane), scene.Recall[finding](s.Memo)
	if shown.Text == nil || a.Words == "" {
		*f = finding{}
		return nil
	}
	from := shown.Excerpt.Offset(s.View.Passing.Windows[a.Pane].From)
	if f.in == shown.Text && f.words == a.Words && f.match.End > 0 && shown.Excerpt.Has(f.match.Start) {
		from = f.match.End
	}
	*f = finding{pane: a.Pane, words: a.Words, in: shown.Text}
	// It goes round the end, and back to where it began.
	left := shown.Text.Len()
	progress := func() string { return "Searching: " + ui.Percent(shown.Text.Len()-left, shown.Text.Len()) }
	s.Undertake(scene.Chore{Name: findChore, Progress: progress, Step: func() bool {
		if f.in == nil || ShownIn(s, a.Pane).Text != f.in {
			return true
		}
		if left <= 0 {
			s.Report(fmt.Errorf("the text has no “%s”", a.Words))
			return true
		}
		from %= f.in.Len()
		size := min(text.PageSize, f.in.Len()-from)
		if at := indexFolded(f.in.Slice(inspect.Span{Start: from, End: from + size + len(a.Words)}), a.Words); at >= 0 {
			f.show(s, from+at)
			return true
		}
		from += size
		left -= size
		return false
	}})
	return nil
}

func (f *finding) show(s *scene.Scene, offset int) {
	f.match = inspect.Span{Start: offset, End: offset + len(f.words)}
	chooseAt(s, f.pane, offset)
	s.RevealText(f.pane, f.in, offset, false)
}

// indexFolded is strings.Index with no regard to case, among spellings of the same length.
func indexFolded(text, words string) int {
	var mayStart [256]bool
	first := []rune(words)[0]
	for letter := unicode.SimpleFold(first); ; letter = unicode.SimpleFold(letter) {
		mayStart[string(letter)[0]] = true
		if letter == first {
			break
		}
	}
	for at := range len(text) - len(words) + 1 {
		if mayStart[text[at]] && strings.EqualFold(text[at:at+len(words)], words) {
			return at
		}
	}
	return -1
}

func findBox(s *scene.Scene, pane string) g.Node {
	words := ""
	if f := scene.Recall[finding](s.Memo); f.pane == pane {
		words = f.words
	}
	const label = "Find in all pages"
	return ui.TextBox("text", words, h.ID("find-"+pane), h.Placeholder(label), h.Aria("label", label), ui.Does(Find{Pane: pane}), ui.OnEnter())
}
