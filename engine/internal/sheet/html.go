package sheet

import (
	"bytes"
	_ "embed"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

//go:embed sheet.css
var style string

// html writes a page that needs no other file and runs no script.
func (s *Sheet) html() ([]byte, error) {
	var page bytes.Buffer
	err := h.Doctype(h.HTML(h.Lang("en"),
		h.Head(
			h.Meta(h.Charset("utf-8")),
			h.Meta(h.Name("viewport"), h.Content("width=device-width, initial-scale=1")),
			h.TitleEl(g.Text("Mapping sheet: "+s.Map)),
			h.StyleEl(g.Raw(style))),
		h.Body(h.Main(
			h.Header(h.P(g.Text("Mapping sheet")), h.H1(g.Text(s.Map)), h.Dl(g.Map(s.facts(), func(fact [2]string) g.Node {
				return g.Group{h.Dt(g.Text(fact[0])), h.Dd(g.Text(fact[1]))}
			}))),
			listSection("warnings", "Warnings", s.Warnings),
			s.mapping().section("mapping", func(row int) g.Node { return h.Class(strings.ToLower(string(s.Rows[row].Kind))) }),
			listSection("notes", "How to read it", s.Notes),
			g.Map(s.appendices(), func(t table) g.Node { return t.section("appendix", nil) }),
			g.If(s.Scripts != nil, h.Section(h.H2(g.Text("Scripts")), g.Map(s.Scripts, func(script Script) g.Node {
				return g.Group{h.H3(g.Text(script.Title+" "), h.Small(g.Text(script.About))), h.Pre(h.Code(g.Text(script.Text)))}
			}))),
			signOff().section("sign-off", nil),
		)),
	)).Render(&page)
	return append(page.Bytes(), '\n'), err
}

func listSection(class, title string, items []string) g.Node {
	return g.If(items != nil, h.Section(h.Class(class), h.H2(g.Text(title)), h.Ul(g.Map(items, func(item string) g.Node { return h.Li(g.Text(item)) }))))
}

// section shows a table. rowAttribute may be nil.
func (t table) section(class string, rowAttribute func(row int) g.Node) g.Node {
	if t.rows == nil {
		return h.Section(h.H2(g.Text(t.title)), h.P(g.Text(t.ifEmpty)))
	}
	var rows g.Group
	for i, cells := range t.rows {
		var row g.Group
		if rowAttribute != nil {
			row = append(row, rowAttribute(i))
		}
		for _, cell := range cells {
			row = append(row, h.Td(g.Map(strings.Split(cell, "\n"), breakable)))
		}
		rows = append(rows, h.Tr(row), g.Text("\n"))
	}
	heads := g.Map(t.columns, func(name string) g.Node { return h.Th(g.Attr("scope", "col"), g.Text(name)) })
	return h.Section(h.Class(class), h.H2(g.Text(t.title)), h.Table(h.THead(h.Tr(heads)), h.TBody(rows)))
}

// breakable is one line of a cell, in which a path may break after each slash.
func breakable(line string) g.Node {
	var parts g.Group
	for part := range strings.SplitAfterSeq(line, "/") {
		parts = append(parts, g.Text(part), g.If(strings.HasSuffix(part, "/"), h.Wbr()))
	}
	return g.If(line != "", h.Div(parts))
}
