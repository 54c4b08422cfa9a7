package problems

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/width"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
)

// View shows one problem in full: its place, what was tried there, the likely cause and the cure.
func View(s *scene.Scene) g.Node {
	p, index, found := s.Problem()
	if !found {
		return nil
	}
	all := len(s.Problems())
	var notes g.Group
	for i, note := range p.Notes {
		notes = append(notes, h.Dt(ui.UserText(note.Label)), h.Dd(placeLink(note.Location, i+1), ui.UserText(" "+note.Text)))
	}
	return h.Div(h.ID("problem"), h.Class("problem "+string(p.Severity)), h.Data("code", p.Code), h.TabIndex("0"), h.Role("group"), h.Aria("label", "Problem"),
		ui.Box("title", ui.Icon("alert"), h.H3(ui.UserText(ui.Sentence(p.Message))),
			g.If(all > 1, ui.Pager("problem", "problem", index, all, func(index int) any { return SelectProblem{Index: index} }))),
		g.If(p.Hint != "", hint(s, p)),
		ui.Box("actions", cures(s, p), placeLink(p.Location, 0),
			h.A(h.Class("code"), h.Href("../docs/diagnostics/#"+p.Code), h.Target("_blank"), h.Rel("noopener"), g.Text(p.Code))),
		g.If(p.Excerpt != "", excerpt(p.Diagnostic)),
		g.If(len(notes) > 0, h.Dl(notes)),
		g.If(s.Run().Unlisted > 0, h.P(g.Text(ui.Plural(s.Run().Unlisted, "further error")+" did not fit in this list. Select a suspended message to see its own."))),
	)
}

// excerpt marks the character at the caret, and keeps the part of a long line around it.
func excerpt(d *inspect.Diagnostic) g.Node {
	const before, after = 44, 24
	line, at := []rune(d.Excerpt), 0
	for column := 0; column < d.Caret && at < len(line); at++ {
		column++
		if slices.Contains([]width.Kind{width.EastAsianWide, width.EastAsianFullwidth}, width.LookupRune(line[at]).Kind()) {
			column++
		}
	}
	line = append(line, ' ')
	end := at + 1
	if strings.HasPrefix(string(line[at:]), `\x`) {
		end = min(at+len(`\xFF`), len(line))
	}
	head, tail := string(line[:at]), string(line[end:])
	if len(line) > end+after {
		tail = string(line[end:end+after]) + "…"
	}
	if at > before {
		head = "…" + string(line[at-before:at])
	}
	return h.Pre(ui.Lettered(head), h.Mark(ui.Lettered(string(line[at:end]))), ui.Lettered(tail))
}

func placeLink(at inspect.Location, index int) g.Node {
	if at.Line == 0 {
		return nil
	}
	place := fmt.Sprint(path.Base(at.File), ":", at.Line)
	if index == 0 {
		place += fmt.Sprint(":", at.Column)
	}
	return ui.Button("place", ui.Does(VisitProblem{Place: index}), ui.UserText(place))
}
