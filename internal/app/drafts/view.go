package drafts

import (
	"cmp"
	"regexp"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/work"
)

func offer(id, label string, action scene.Action) g.Node {
	return ui.Button("button small", h.ID(id), ui.Does(action), g.Text(label))
}

// Verdict says how the draft in view reads the input, and offers the readings that were nearly as good.
func Verdict(s *scene.Scene) g.Node {
	draft := s.Draft
	if draft == nil || !work.IsDraft(s.Tab()) || draft.Reading >= len(draft.Readings) {
		return nil
	}
	folded := draft.Notes
	var warning g.Node
	if draft.IsDoubtful && len(folded) > 0 {
		warning = ui.Box("banner warn", h.P(ui.UserText(folded[0])))
		folded = folded[1:]
	}
	var notes g.Group
	for _, note := range folded {
		notes = append(notes, h.P(ui.UserText(note)))
	}
	// The other notes are folded away, since they would take the tree's room.
	verdict := g.Group{h.B(g.Text("A guess: ")), ui.UserText(draft.Readings[draft.Reading].Summary)}
	if len(notes) > 0 {
		verdict = g.Group{h.Details(h.Summary(verdict, g.Text(" "), h.U(g.Text(ui.Plural(len(notes), "note")))), notes)}
	} else {
		verdict = g.Group{h.P(verdict)}
	}
	var others g.Group
	for i, reading := range draft.Readings {
		if i != draft.Reading {
			others = append(others, ui.Box("banner warn",
				h.P(h.B(g.Text("It could also be read so: ")), ui.UserText(cmp.Or(reading.Difference, reading.Summary))),
				offer("reading-"+strconv.Itoa(i), "Read it so", Redraft{Reading: i, IsWhole: draft.IsWhole})))
		}
	}
	return h.Div(h.ID("verdict"), ui.Box("banner", verdict), warning, others)
}

// Banner offers the ways to a schema, above a schema's tab that is empty or holds something else.
func Banner(s *scene.Scene) g.Node {
	tab := s.Tab()
	if author.KindOf(tab) != author.SchemaFile || s.IsLocked(tab) {
		return nil
	}
	banner := func(text string, offers ...g.Node) g.Node {
		return h.Div(h.ID("to-a-schema"), h.Class("banner"), h.P(g.Text(text)), g.Group(offers))
	}
	data := s.Files[tab]
	switch {
	case len(data) > 0:
		if what := convertible(s, tab); what != "" {
			return banner("This looks like "+what+", not a schema.", offer("convert-to-schema", "Make a schema of it", ConvertToSchema{File: tab}))
		}
		return nil
	case tab == work.BlankSchema && IsFlatInput(s) && author.IsLayoutTable(s.Document(s.InputName()).Text):
		return banner("The input looks like a table of fields, not data.", offer("input-as-table", "Make a schema of it", TakeInputAsTable{}))
	case s.Draft != nil && tab == work.BlankSchema:
		text := "Until you paste a schema here, the messages come from a draft."
		if s.Draft.IsDoubtful {
			text += " It may misread some lines."
		} else if len(s.Draft.Readings) > 1 {
			text += " Another reading is nearly as good."
		}
		return banner(text, offer("open-draft", "Check the draft", selection.SelectTab{Tab: work.DraftBody}))
	case HasOwnInput(s) && !IsFlatInput(s):
		return banner("XML needs no schema to be read.", offer("draft-from-xml", "Draft one from the input", Redraft{}))
	}
	return banner("Or design a schema of:",
		offer("start-flat", "A flat file", StartSchema{File: tab, IsFlat: true}), offer("start-xml", "XML", StartSchema{File: tab}))
}

// convertible names what a schema's file holds, if that is something to make a schema of.
func convertible(s *scene.Scene, name string) string {
	text := s.PlainDocument(name).Text
	switch {
	case !author.IsXML(s.Files[name]) && author.IsLayoutTable(text):
		return "a table of fields"
	case author.IsXML(s.Files[name]) && !schemaTag.MatchString(text):
		return "an XML message"
	}
	return ""
}

var schemaTag = regexp.MustCompile(`<(\w+:)?schema\b`)
