package wizard

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/app/scene"
	"github.com/debatch/debatch/app/ui"
	"github.com/debatch/debatch/engine/inspect"
)

func draftInput(setting Setting, label, value string) g.Node {
	return ui.TextBox("text", value, h.ID(ui.ControlID("draft-"+string(setting))), h.Aria("label", label), ui.Does(SetInDraft{Setting: setting}))
}

func fieldInput(setting Setting, field int, label, value string) g.Node {
	id := ui.ControlID(fmt.Sprint("draft-", setting, "-", field))
	return ui.TextBox("text", value, h.ID(id), h.Aria("label", label), ui.Does(SetInDraft{Setting: setting, Field: field}))
}

// View is the Wizard tab.
func View(s *scene.Scene) g.Node {
	w := s.Wizard
	draft, record := w.Draft, recordOf(w)
	var records []ui.Choice
	for i, r := range draft.Records {
		records = append(records, ui.Choice{Value: strconv.Itoa(i), Label: r.Name})
	}
	return h.Div(h.ID("wizard"), h.Class("scroll form"),
		ui.Box("actions",
			ui.Box("segments",
				ui.Button("", h.ID("per-row"), ui.Does(SetInDraft{Setting: PerRow, Checked: true}), ui.Pressed(draft.PerRow), g.Text("A message a row")),
				ui.Button("", h.ID("per-file"), ui.Does(SetInDraft{Setting: PerRow}), ui.Pressed(!draft.PerRow), g.Text("A message a file"))),
			g.If(len(records) > 1, h.Select(h.ID("draft-records"), h.Class("fact"), h.Aria("label", "Kind of line"), ui.Does(ShowDraftRecord{}), ui.WhenDone(), ui.Choices(records, strconv.Itoa(w.Record)))),
			ui.Box("tools", ui.Button("button quiet small", ui.Does(Redraft{}), ui.Icon("reset"), g.Text("Draft again")),
				ui.Button("button small", h.ID("download-draft"), ui.Does(DownloadDraft{}), ui.Icon("download"), g.Text("Download XSD")))),
		g.Iff(record.Positional, func() g.Node {
			return g.Group{stops(record), h.Small(g.Text("Drag a stop to move it, or click between two characters to add one."))}
		}),
		g.If(!record.Positional, h.Pre(ui.Lettered(ui.VisibleLines(ui.Shorten(strings.Join(record.Samples[:min(len(record.Samples), 3)], "\n"), 600))))),
		h.Section(fieldTable(record)),
		ui.Section("If the guess was wrong",
			ui.Labelled("draft-layout", "This kind of line has", "Changing it starts its fields afresh.",
				h.Select(h.ID(ui.ControlID("draft-layout")), ui.Does(SetInDraft{Setting: Delimiter}), ui.WhenDone(), layouts(record))),
			g.If(len(records) > 1 || record.Tag != "", ui.Box("actions", ui.Button("button", ui.Does(SetInDraft{Setting: AllAlike}), g.Text("Treat all lines alike"))))),
		ui.Section("Names",
			ui.Labelled("draft-record", "This kind of line", "", draftInput(RecordName, "This kind of line", record.Name)),
			ui.Labelled("draft-root", "Root element", "", draftInput(Root, "Root element", draft.Root)),
			ui.Labelled("draft-namespace", "Namespace", "", draftInput(Namespace, "Namespace", draft.Namespace))),
	)
}

func layouts(r *inspect.DraftRecord) g.Node {
	choices := []ui.Choice{{Label: "Fixed columns"}, {Value: ",", Label: "Commas"}, {Value: ";", Label: "Semicolons"}, {Value: "\t", Label: "Tabs"}, {Value: "|", Label: "Bars"}}
	if r.Positional {
		return ui.Choices(choices, "")
	}
	if r.Delimiter == "" || !strings.Contains(",;\t|", r.Delimiter) {
		return g.Group{h.Option(h.Selected(), h.Disabled(), g.Text(cmp.Or(inspect.Visible(r.Delimiter), "One field"))), ui.Choices(choices, "none")}
	}
	return ui.Choices(choices, r.Delimiter)
}

// stops draws a record's sample lines as columns, each as wide as its field, with a stop to drag between each two.
func stops(r *inspect.DraftRecord) g.Node {
	const lines = 4
	total := startOf(r, len(r.Fields))
	column := func(from, width int, name string, stop g.Node) g.Node {
		var cells []string
		for _, sample := range r.Samples[:min(len(r.Samples), lines)] {
			cell := []rune(sample + strings.Repeat(" ", total))[from : from+width]
			cells = append(cells, strings.Map(func(r rune) rune { return max(r, ' ') }, string(cell)))
		}
		return ui.Box("column", h.B(h.Title(name), ui.UserText(name)), g.Text(strings.Join(cells, "\n")), stop)
	}
	columns := g.Group{g.If(r.Tag != "", column(0, startOf(r, 0), "", nil))}
	for i, f := range r.Fields {
		start := startOf(r, i)
		columns = append(columns, column(start, f.Width, f.Name, g.If(i+1 < len(r.Fields),
			h.Div(h.ID("stop-"+strconv.Itoa(i)), h.Class("stop"), h.Role("slider"), h.TabIndex("0"), h.Data("field", strconv.Itoa(i)), h.Aria("label", "End of "+f.Name),
				ui.Attr("aria-valuenow", start+f.Width), ui.Attr("aria-valuemin", 1), ui.Attr("aria-valuemax", total)))))
	}
	return ui.Box("columns", h.Div(h.ID("stops"), h.Class("stops"), ui.Attr("data-columns", total), columns))
}

func fieldTable(r *inspect.DraftRecord) g.Node {
	const most = 120
	var rows g.Group
	for i, f := range r.Fields[:min(len(r.Fields), most)] {
		start := startOf(r, i)
		var types []ui.Choice
		for _, name := range slices.Compact(slices.Sorted(slices.Values([]string{"string", "int", "long", "decimal", "date", "dateTime", f.Type}))) {
			types = append(types, ui.Choice{Value: name, Label: name})
		}
		place := strconv.Itoa(i + 1)
		if r.Positional {
			place = fmt.Sprint(start+1, "–", start+f.Width)
		}
		rows = append(rows, h.Tr(h.Td(h.Class("hint narrow"), g.Text(place)),
			h.Td(fieldInput(FieldName, i, "Name of field "+place, f.Name)),
			h.Td(h.Select(h.Aria("label", "Type"), ui.Does(SetInDraft{Setting: FieldType, Field: i}), ui.WhenDone(), ui.Choices(types, f.Type))),
			h.Td(g.If(strings.HasPrefix(f.Type, "date"), fieldInput(DateFormat, i, "Date format", f.DateFormat)),
				g.If(r.Positional && !strings.HasPrefix(f.Type, "date"), h.Label(h.Class("flag"),
					ui.Checkbox(SetInDraft{Setting: RightJustified, Field: i}, f.Right), h.Small(g.Text("Right-justified"))))),
			h.Td(g.If(r.Positional, g.Group{
				ui.IconButton("cut", "Cut in two", ui.Does(AddStop{Column: start + f.Width/2}), g.If(f.Width < 2, h.Disabled())),
				ui.IconButton("close", "Join with the next field", ui.Does(RemoveStop{Field: i}), g.If(i+1 == len(r.Fields), h.Disabled())),
			}))))
	}
	return ui.Grid([]string{"At", "Field", "Type", "Format"}, rows)
}
