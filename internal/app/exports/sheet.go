package exports

import (
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/work"
)

// previewRows is how many rows the dialog shows. A download has them all.
const previewRows = 300

func sheetOf(s *scene.Scene) (*author.Sheet, error) {
	return remembered(s, func() (*author.Sheet, error) {
		return author.Describe(work.FS(s.Files), s.Tab(), s.Load().Pipeline.Config)
	})
}

// SaveMappingSheet saves the sheet of the open tab's map.
type SaveMappingSheet struct {
	// Format is html, md or csv.
	Format string `json:"format"`
}

// Do implements scene.Action.
func (a SaveMappingSheet) Do(s *scene.Scene) error {
	sheet, err := sheetOf(s)
	if err != nil {
		return err
	}
	file, err := sheet.Render(author.SheetFormat(a.Format))
	if err != nil {
		return err
	}
	s.Download(nameWith(s, a.Format), file)
	return nil
}

func sheetView(s *scene.Scene) g.Node {
	sheet, err := sheetOf(s)
	if err != nil {
		return faultView(err)
	}
	offer := func(format author.SheetFormat, title, about string) g.Node {
		return ui.Tile(title, about, h.ID("sheet-"+string(format)), ui.Does(SaveMappingSheet{Format: string(format)}))
	}
	var rows g.Group
	for i, row := range sheet.Rows[:min(len(sheet.Rows), previewRows)] {
		cells := []string{strconv.Itoa(i + 1), row.Target, strings.Join(row.Sources, "\n"), row.Rule, row.Condition, row.Loop}
		rows = append(rows, h.Tr(h.Data("kind", string(row.Kind)), g.Map(cells, cellView)))
	}
	heads := g.Map([]string{"No.", "Target", "Source", "Rule", "Condition", "Loop"}, func(name string) g.Node { return h.Th(g.Text(name)) })
	return g.Group{
		ui.Box("tiles",
			offer(author.SheetHTML, "Download as HTML", "To read, print and sign."),
			offer(author.SheetCSV, "Download as CSV", "For Excel and other spreadsheets."),
			offer(author.SheetMarkdown, "Download as Markdown", "For a wiki or a pull request.")),
		h.P(h.ID("sheet-summary"), g.Text(summary(sheet))),
		h.Div(h.Class("mapping-sheet"), h.TabIndex("0"), h.Role("group"), h.Aria("label", "Rows of the sheet"), h.Table(h.THead(h.Tr(heads)), h.TBody(rows))),
	}
}

// cellView lets a path break after each slash.
func cellView(text string) g.Node {
	return h.Td(g.Map(strings.SplitAfter(ui.VisibleLines(text), "/"), func(part string) g.Node { return g.Group{ui.Lettered(part), h.Wbr()} }))
}

// summary says what a download has beyond the rows in view.
func summary(sheet *author.Sheet) string {
	text := ui.Plural(len(sheet.Rows), "row")
	if len(sheet.Rows) > previewRows {
		text += ", of which the first " + ui.Count(previewRows) + " are shown"
	}
	if sheet.IsXSLT {
		return text + ". The map is XSLT, so they show what each template writes. A download also has the stylesheet."
	}
	return text + ". A download also lists " + ui.Plural(len(sheet.Unmapped), "required target") + " that nothing writes, " +
		ui.Plural(len(sheet.Unused), "unused source") + ", " + ui.Plural(len(sheet.Warnings), "warning") + " and " + ui.Plural(len(sheet.Scripts), "script") + "."
}
