package options

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/config"
	"github.com/debatch/debatch/internal/app/files"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/stages"
	"github.com/debatch/debatch/internal/app/ui"
)

// View is the Options tab, for the stage in view or for a whole application.
func View(s *scene.Scene) g.Node {
	if !s.View.Passing.Stopped && !s.Load().IsYAML {
		return ui.Empty(inspect.ConfigName+" has an error", "Its controls are back as soon as it is YAML again.",
			ui.Button("button", ui.Does(selection.SelectTab{Tab: inspect.ConfigName}), g.Text("Edit it")))
	}
	if s.IsApplication() {
		return applicationForm(s)
	}
	c := s.CurrentCard()
	f := form{s, s.Outline, string(c.ID)}
	var controls, tools g.Node
	switch {
	case c.Kind == scene.InputKind:
		controls = form{s, s.Outline, ""}.general()
	case c.Kind == inspect.ReceiveKind:
		controls = f.receive()
	case c.ID == inspect.DefaultPortID:
		controls = g.Group{h.P(g.Text("With no port, the messages leave as XML, one to a line. " +
			"A port can filter them, write them as a flat file or an envelope, and name its files.")),
			ui.Box("actions", ui.Button("button", h.ID("add-port"), ui.Does(stages.AddStage{Kind: inspect.PortKind}), ui.Icon("add"), g.Text("Add a port")))}
	case c.Kind == inspect.PortKind:
		controls = f.port()
		tools = ui.IconButton("bin", "Remove this port", h.ID("remove-port"), ui.Does(stages.Removal(s, c.ID)))
	default:
		step := s.StepsUpTo(c.From.ID)
		controls, tools = f.step(c.Kind), g.Group{
			g.If(step > 0, ui.IconButton("previous", "Move earlier", ui.Does(stages.MoveStep{Stage: c.ID, To: step - 1}))),
			g.If(step+1 < len(s.Steps()), ui.IconButton("next", "Move later", ui.Does(stages.MoveStep{Stage: c.ID, To: step + 1}))),
			ui.IconButton("bin", "Remove this step", h.ID("remove-step"), ui.Does(stages.Removal(s, c.ID))),
		}
	}
	return h.Div(h.ID(ui.ElementID("options", f.path)), h.Class("scroll form"),
		h.TabIndex("0"), h.Role("group"), h.Aria("label", "Options"),
		h.FieldSet(g.If(s.IsLocked(inspect.ConfigName), h.Disabled()),
			ui.Box("title", h.H3(g.Text(strings.TrimSuffix(ui.Sentence(c.Caption()), "."))),
				ui.Span("hint", "These controls edit "+inspect.ConfigName+"."), ui.Box("tools", tools)),
			controls, suggestions(s)))
}

func (f form) general() g.Node {
	var inputs []ui.Choice
	for _, name := range append(f.Named(author.DataFile), f.InputName()) {
		if c := (ui.Choice{Value: name, Label: name}); !slices.Contains(inputs, c) {
			inputs = append(inputs, c)
		}
	}
	return g.Group{
		ui.Section("", ui.Labelled("input", "File", "", h.Select(h.ID(ui.ControlID("input")), ui.Does(files.UseInput{}), ui.WhenDone(),
			ui.Choices(inputs, f.InputName()))),
			f.under("receive").encoding(),
			f.flag("biztalk", "Exactly as BizTalk", "Its faults included: values cut to fit, and no tolerance of other line ends."),
			f.several("accept", "Errors that are accepted on purpose", nil)),
		ui.Section("Repeatable runs", f.text("clock", "Fixed time", "2024-05-01T09:30:00Z", ""), f.number("seed", "Seed for GUIDs", "")),
	}
}

func (f form) receive() g.Node {
	flat := ui.Section("Flat file", f.file("header", "Header", author.SchemaFile), f.file("trailer", "Trailer", author.SchemaFile),
		f.text("separator", "Separator lines", "^-+$", "A line that matches ends a message."), f.encoding(),
		f.flag("preserveHeader", "Preserve the header", "Keep it with each message, to put it back on output."),
		f.flag("decimalComma", "Decimal comma", "Numeric fields are written as 12,50."))
	xml := ui.Section("XML", f.schemas("envelope", "Envelopes, outermost first"),
		f.text("xpath", "Split by XPath", "/*/*", "Each selected element is a message.", h.List(recordPaths)))
	format := g.Group{flat, f.totals("Control totals to check"), f.filler()}
	if author.IsXML(f.Files[f.InputName()]) {
		format = g.Group{xml}
	}
	return g.Group{
		ui.Section("", f.schemas("schema", "Message schemas"),
			f.flag("recoverable", "Recoverable", "A bad message is suspended alone, and the rest go on."),
			f.flag("validate", "Validate", "Check each message against its schema."),
			f.file("pipeline", "Receive pipeline", author.PipelineFile)),
		format,
	}
}

func (f form) step(kind inspect.StageKind) g.Node {
	var own g.Node
	switch kind {
	case inspect.MapKind:
		own = ui.Section("", f.file("map", "Map", author.MapFile))
	case inspect.SetKind:
		own = f.under("set").assignments()
	case inspect.SplitKind:
		own = ui.Section("", f.text("split.xpath", "XPath", "/*/*", "Each selected element is a message.", h.List(recordPaths)))
	case inspect.GroupKind:
		group := f.under("group")
		own = g.Group{
			ui.Section("", group.text("by.xpath", "By field", "An XPath", "Messages with the same value belong together.", h.List(fieldPaths)),
				group.number("max", "At most", "Close a group at this many messages."),
				group.flag("separate", "Keep the messages separate", "They only change their order. Otherwise a group is one message."),
				group.several("by", "Or by properties", f.promoted())),
			g.If(f.config.Get(group.at("separate")) != "true", ui.Section("One message: the members' children under one root, or else",
				group.schemas("envelope", "The members in envelopes, outermost first"),
				group.file("first", "The first member mapped by", author.MapFile), group.file("next", "Each next folded in by", author.MapFile))),
		}
	}
	return g.Group{own, ui.Section("Also", f.text("when", "Only when", "Region = 'CA'", "Other messages pass unchanged."),
		g.If(kind != inspect.SetKind, g.Group{f.flag("validate", "Validate", "Check the results against their schema."),
			f.schemas("schema", "Schemas that promote the results")}))}
}

func (f form) assignments() g.Node {
	var rows g.Group
	for i, name := range f.config.Keys(f.path) {
		key := config.Item("", i)
		rows = append(rows, h.Tr(
			h.Td(ui.TextBox("text", name, h.ID(ui.ControlID(f.at(key+".name"))), h.Aria("label", "Property"), ui.Does(RenameKey{Path: f.at(key)}), ui.WhenDone())),
			h.Td(f.input(key, "text", h.Aria("label", "XPath"), h.List(fieldPaths))),
			h.Td(ui.IconButton("close", "Remove this property", ui.Does(RemoveEntry{Path: f.path, Index: i, Of: len(f.config.Keys(f.path))})))))
	}
	return h.Section(ui.Grid([]string{"Property", "Its value, as an XPath"}, rows),
		ui.Button("button small", h.ID("add-property"), ui.Does(AddProperty{Path: f.path}), ui.Icon("add"), g.Text("Add a property")))
}

func (f form) port() g.Node {
	return g.Group{
		ui.Section("", f.text("name", "Name", "", ""),
			f.text("filter", "Filter", "Region = 'CA'", "On promoted properties. Without one, every message matches."),
			f.text("file", "File name", "%SourceFileName%", "Any property can be a macro, as in `%Region%.txt`."),
			f.flag("batch", "One file for all messages", "Otherwise each message is a file.")),
		ui.Section("Format", f.schemas("schema", "Message schemas: a flat-file schema gives a flat file"),
			f.file("header", "Header", author.SchemaFile), f.file("trailer", "Trailer", author.SchemaFile),
			f.encoding(), f.file("pipeline", "Send pipeline", author.PipelineFile),
			f.flag("bom", "Byte order mark", ""), f.flag("decimalComma", "Decimal comma", ""), f.flag("declaration", "XML declaration", ""),
			f.schemas("envelope", "XML envelopes, outermost first")),
		f.totals("Control totals to compute"), f.filler(),
	}
}

func (f form) totals(title string) g.Node {
	var rows g.Group
	for i := range f.config.Len(f.at("totals")) {
		total := f.under(config.Item("totals", i))
		kind, paths := "count", recordPaths
		if f.config.Has(total.at("sum")) {
			kind, paths = "sum", fieldPaths
		}
		rows = append(rows, h.Tr(
			h.Td(total.input("field", "text", h.Aria("label", "Field"), h.List(fieldPaths))),
			h.Td(total.menu("in", "message", []string{"header", "trailer"}, h.Aria("label", "In"))),
			h.Td(h.Select(h.ID(ui.ControlID(total.at("kind"))), h.Aria("label", "Is the"), ui.Does(RenameKey{Path: total.at(kind)}), ui.WhenDone(),
				ui.Choices([]ui.Choice{{Value: "count", Label: "count"}, {Value: "sum", Label: "sum"}}, kind))),
			h.Td(total.input(kind, "text", h.Aria("label", "Of"), h.List(paths))),
			h.Td(total.input("digits", "number", h.Aria("label", "Last digits"))),
			h.Td(ui.IconButton("close", "Remove this total", ui.Does(RemoveEntry{Path: f.at("totals"), Index: i, Of: f.config.Len(f.at("totals"))})))))
	}
	return h.Section(h.H4(g.Text(title)), ui.Grid([]string{"Field", "In", "Is the", "Of", "Digits"}, rows),
		ui.Box("actions", ui.Button("button small", h.ID("add-total"), ui.Does(AddTotal{Path: f.at("totals")}), ui.Icon("add"), g.Text("Add a total")),
			g.If(f.config.Has(f.at("trailer")) && f.config.Has("receive.trailer"),
				ui.Button("button small", h.ID("find-totals"), ui.Does(stages.FindTotals{Stage: inspect.StageID(f.path)}), ui.Icon("fix"), g.Text("Work out the trailer's from the input"))),
			h.Small(ui.Prose("A header or trailer can also count `messages`, `lines` or `blocks`. A hash total keeps only its last digits."))))
}

func (f form) filler() g.Node {
	return ui.Section("Filler lines", f.text("filler.char", "Character", "9", ""),
		f.number("filler.width", "Line width", ""), f.number("filler.block", "Lines in a block", ""))
}
