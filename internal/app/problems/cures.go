package problems

import (
	"regexp"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/feeding"
	"github.com/debatch/debatch/internal/app/files"
	"github.com/debatch/debatch/internal/app/options"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/stages"
	"github.com/debatch/debatch/internal/app/ui"
)

// control is what stands in the playground for a flag of the command.
type control struct {
	flag string
	// name is the control's label under Options, and offer that of a button that leads to it.
	name, offer string
	// path is its place in the configuration.
	path string
	// codes are the problems that it may cure.
	codes string
}

var controls = []control{
	{"--header", "Header", "Give a header schema", "receive.header", "header-row separator-line"},
	{"--trailer", "Trailer", "Give a trailer schema", "receive.trailer", "total-row"},
	{"--encoding", "Encoding", "Choose the encoding", "receive.encoding", "invalid-encoding wrong-encoding wrong-declaration character-not-in-encoding"},
	{"--decimal-comma", "Decimal comma", "Set the decimal comma", "receive.decimalComma", "ambiguous-number"},
	{"--schema", "Message schemas", "Choose the schemas", "receive.schema", "unknown-message-type"},
	{"--envelope", "Envelopes", "Choose an envelope", "receive.envelope", "unknown-message-type"},
	{"--xpath", "Split by XPath", "Split by XPath", "receive.xpath", "unknown-message-type"},
	{"--validate", "Validate", "", "receive.validate", ""},
	{"--recoverable", "Recoverable", "", "receive.recoverable", ""},
	{"--biztalk", "Exactly as BizTalk", "", "biztalk", ""},
}

// hint shows a problem's hint. Where that spells a flag, it has the control of the same setting in its place.
func hint(s *scene.Scene, p inspect.Problem) g.Node {
	text := ui.VisibleLines(ui.Sentence(strings.ReplaceAll(p.Hint, "pass --", "choose --")))
	var nodes g.Group
	shown := 0
	for _, match := range flagSpelling.FindAllStringIndex(text, -1) {
		i := slices.IndexFunc(controls, func(c control) bool { return c.flag == text[match[0]:match[1]] })
		if i < 0 {
			continue
		}
		name := g.Text("“" + controls[i].name + "”")
		if canConfigure(s) {
			name = ui.Button("place", ui.Does(controls[i].action(s, p)), g.Text(controls[i].name))
		}
		nodes = append(nodes, ui.Lettered(text[shown:match[0]]), name)
		shown = match[1]
	}
	return h.P(h.Class("cause"), nodes, ui.Lettered(text[shown:]))
}

var flagSpelling = regexp.MustCompile(`--[a-z][a-z-]*`)

func canConfigure(s *scene.Scene) bool {
	return !s.IsLocked(inspect.ConfigName) && s.Shows(scene.FilesPane) && s.Load().IsYAML && !s.IsApplication()
}

// action leads to the control, on the port where the problem is if that has one. With no schema to choose, it opens one to paste.
func (c control) action(s *scene.Scene, p inspect.Problem) scene.Action {
	key, isOfStage := strings.CutPrefix(c.path, "receive.")
	isOfPort := isOfStage && key != "xpath" && key != "validate" && key != "recoverable"
	if stage := s.Graph.Find(p.Stage); isOfPort && stage != nil && stage.Kind == inspect.PortKind && stage.ID != inspect.DefaultPortID {
		return options.ShowOption{Path: stage.Key(key)}
	}
	isSpare := func(name string) bool { return len(s.Files[name]) > 0 && !s.IsRead(name) }
	if (key == "header" || key == "trailer") && !slices.ContainsFunc(s.Named(author.SchemaFile), isSpare) {
		return files.AddFile{File: key + ".xsd"}
	}
	return options.ShowOption{Path: c.path}
}

// frameOffers returns the flag of a header or a trailer, if a line at that end of a flat file could not be read and has none.
func frameOffers(s *scene.Scene, p inspect.Problem) []string {
	if p.Stage != inspect.ReceiveID || p.Row < 0 || p.File != s.InputName() || p.Fix != nil || !s.Load().Pipeline.IsFlat() || !slices.Contains(misfits, p.Code) {
		return nil
	}
	text := s.Document(p.File).Text
	isLast := !strings.ContainsAny(strings.TrimSpace(text[min(p.Span.Start, len(text)):]), "\r\n")
	switch {
	case p.Line == 1 && !s.Outline.Has("receive.header"):
		return []string{"--header"}
	case p.Line > 1 && isLast && !s.Outline.Has("receive.trailer"):
		return []string{"--trailer"}
	}
	return nil
}

// misfits are the codes for a line that the schema does not describe.
var misfits = []string{"invalid-value", "empty-row", "record-too-short", "record-too-long", "missing-field", "missing-delimiter", "extra-fields", "unexpected-record", "missing-record", "leftover-text"}

// cures returns a button for each thing that the user can do about a problem.
func cures(s *scene.Scene, p inspect.Problem) g.Group {
	var buttons g.Group
	if p.Fix != nil && canFix(s, p.Diagnostic) {
		title := strings.TrimSuffix(ui.Sentence(p.Fix.Title), ".")
		buttons = append(buttons, ui.Button("button primary small", h.ID("fix"), ui.Does(ApplyFix{Title: p.Fix.Title}), ui.Icon("fix"), ui.UserText(title)))
	}
	if p.Code == "file-not-found" {
		buttons = append(buttons, ui.Button("button small", ui.Does(scene.ShowDialog{Dialog: scene.FilesDialog}), ui.Icon("folder"), g.Text("Add or rename files")))
	}
	if s.IsLocked(inspect.ConfigName) || !s.Load().IsYAML {
		return buttons
	}
	if s.IsApplication() {
		return append(buttons, applicationCures(s, p), acceptance(p))
	}
	if p.Code == "property-unknown" {
		for _, offer := range stages.Promotions(s, p.Stage) {
			buttons = append(buttons, ui.Button("button primary small promote", ui.Does(offer), ui.Icon("fix"), ui.UserText("Promote "+offer.Property)))
		}
	}
	framed := frameOffers(s, p)
	for _, c := range controls {
		isOffered := slices.Contains(strings.Fields(c.codes), p.Code) || slices.Contains(framed, c.flag)
		if isOffered && canConfigure(s) && (p.Fix == nil || "receive."+p.Fix.Option != c.path) {
			buttons = append(buttons, ui.Button("button small", h.ID("offer"+c.flag[1:]), ui.Does(c.action(s, p)), ui.Icon("options"), g.Text(c.offer)))
		}
	}
	return append(buttons, acceptance(p))
}

func acceptance(p inspect.Problem) g.Node {
	return g.If(p.Accept != "", ui.Button("button small", h.ID("accept-problem"), h.Title("Adds "+p.Accept+" to accept in "+inspect.ConfigName),
		ui.Does(options.IncludeName{Path: "accept", Entry: p.Accept, Checked: true}), ui.Icon("check"), g.Text("Accept this as intended")))
}

// applicationCures offers what an application was not given: a stand-in, or a reply.
func applicationCures(s *scene.Scene, p inspect.Problem) g.Node {
	if p.StandIn != "" {
		return ui.Button("button primary small", h.ID("add-stand-in"), ui.Does(feeding.AddStandIn{Call: p.StandIn}), ui.Icon("add"), g.Text("Add the stand-in"))
	}
	if p.Code != "needs-reply" || s.Journal() == nil {
		return nil
	}
	if port := s.Journal().PortThatRaised(p.Diagnostic); port != nil {
		return ui.Button("button primary small", h.ID("add-reply"), ui.Does(feeding.AddReply{Port: port.Name}), ui.Icon("add"), g.Text("Add a reply"))
	}
	return nil
}

func canFix(s *scene.Scene, d *inspect.Diagnostic) bool {
	for _, edit := range d.Fix.Edits {
		if s.IsLocked(edit.File) {
			return false
		}
	}
	return d.Fix.Option == "" || !s.IsLocked(inspect.ConfigName) && !s.IsApplication()
}
