package options

import (
	"path"
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/checks"
	"github.com/debatch/debatch/internal/app/config"
	"github.com/debatch/debatch/internal/app/feeding"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/ui"
)

// mostRows bounds each list of the form. The rest are edited in the configuration's text.
const mostRows = 200

// applicationForm is the Options tab of an application.
func applicationForm(s *scene.Scene) g.Node {
	if s.Case != "" {
		return ui.Empty("A test case is running", "Its inputs are those of `"+path.Dir(s.Case)+"`.",
			ui.Button("button", h.ID("leave-case"), ui.Does(checks.OpenCase{Folder: "."}), g.Text("Run the workspace's own inputs")))
	}
	unused := feeding.Unused(s)
	return h.Div(h.ID("options"), h.Class("scroll form feeding"), h.TabIndex("0"), h.Role("group"), h.Aria("label", "Options"),
		h.FieldSet(g.If(s.IsLocked(inspect.ConfigName), h.Disabled()),
			h.Legend(h.H3(g.Text("Inputs, in the order of arrival"))), inputList(s, unused), standIns(s), replies(s, unused),
			ui.Section("Clock", ui.Labelled("application.until", "Stop after", "Without it, the clock runs on until no delay or timeout is left.",
				optionBox(s, "application.until", h.Placeholder("2d"))))))
}

func optionBox(s *scene.Scene, key string, attributes ...g.Node) g.Node {
	return ui.TextBox("text", s.Outline.Get(key), h.ID(ui.ControlID(key)), ui.Does(SetOption{Path: key}), ui.WhenDone(), g.Group(attributes))
}

func addButton(id, label string, action g.Node) g.Node {
	return ui.Button("button small", h.ID(id), action, ui.Icon("add"), g.Text(label))
}

// unusedMenu offers the files that are here already, as inputs or as replies to a port.
func unusedMenu(id string, unused []string, replyTo string) g.Node {
	if len(unused) == 0 {
		return nil
	}
	const label = "Add a file that is here"
	choices := []ui.Choice{{Label: label + "…"}}
	for _, name := range unused[:min(len(unused), mostRows)] {
		choices = append(choices, ui.Choice{Value: name, Label: name})
	}
	return h.Select(h.ID(id), h.Aria("label", label), ui.Does(feeding.FeedFile{ReplyTo: replyTo}), ui.WhenDone(), ui.Choices(choices, ""))
}

func inputList(s *scene.Scene, unused []string) g.Node {
	all := s.Outline.Items("inputs")
	var rows g.Group
	for i, input := range all[:min(len(all), mostRows)] {
		what := "input " + strconv.Itoa(i+1)
		var controls g.Node
		if s.Outline.Has(input + ".wait") {
			controls = g.Group{h.Label(h.For(ui.ControlID(input+".wait")), ui.Icon("clock"), g.Text("Wait")), optionBox(s, input+".wait")}
		} else {
			controls = g.Group{fileButton(s, input, s.Outline.Get(input+".file")), portMenu(s, input+".port", what)}
		}
		rows = append(rows, h.Li(controls, orderButtons("inputs", i, len(all), what, RemoveEntry{Path: "inputs", Index: i, Of: len(all)})))
	}
	return g.Group{
		h.Ol(h.ID("inputs"), h.Class("entries"), rows),
		g.If(len(all) > mostRows, h.P(h.Class("hint"), g.Text("And "+ui.Count(len(all)-mostRows)+" more, in "+inspect.ConfigName+"."))),
		ui.Box("actions",
			addButton("add-input", "A copy", ui.Does(feeding.AddInput{})),
			addButton("pick-input", "Files", g.Group{ui.Command("pick-files"), h.Data("value", scene.InputPane)}),
			addButton("add-wait", "A wait", ui.Does(feeding.AddWait{})),
			unusedMenu("unused-input", unused, "")),
	}
}

func fileButton(s *scene.Scene, entry, reference string) g.Node {
	name := scene.FileNamed(reference)
	return ui.Button("fed", h.ID(ui.ControlID(entry)), h.Title(name), ui.Does(feeding.ShowFedFile{File: name}), ui.Current(name == s.InputName()), ui.UserText(path.Base(name)))
}

func portMenu(s *scene.Scene, key, what string) g.Node {
	var names []string
	if application := s.Application(); application != nil {
		names = application.Entrances
	}
	chosen := s.Outline.Get(key)
	if !slices.Contains(names, chosen) && (chosen != "" || len(names) != 1) {
		names = append([]string{chosen}, names...)
	}
	choices := make([]ui.Choice, len(names))
	for i, name := range names {
		choices[i] = ui.Choice{Value: name, Label: name}
	}
	return h.Select(h.ID(ui.ControlID(key)), h.Aria("label", "Port of "+what), ui.Does(SetOption{Path: key}), ui.WhenDone(), ui.Choices(choices, chosen))
}

func orderButtons(list string, index, length int, what string, remove scene.Action) g.Node {
	entry := config.Item(list, index)
	id := ui.ControlID(entry)
	return ui.Box("tools",
		ui.IconButton("up", "Move "+what+" earlier", h.ID(id+"-up"), ui.Does(feeding.MoveEntry{Path: entry, To: index - 1}), g.If(index == 0, h.Disabled())),
		ui.IconButton("down", "Move "+what+" later", h.ID(id+"-down"), ui.Does(feeding.MoveEntry{Path: entry, To: index + 1}), g.If(index == length-1, h.Disabled())),
		ui.IconButton("bin", "Remove "+what, h.ID(id+"-remove"), ui.Does(remove)))
}

// twoWayPorts returns the send ports that take replies, and any other name that the configuration gives some.
func twoWayPorts(s *scene.Scene) []string {
	ports := s.Outline.Keys("replies")
	if application := s.Application(); application != nil {
		for _, part := range application.Parts {
			if part.Kind == inspect.SendPortPart && part.IsTwoWay {
				ports = append(ports, part.Name)
			}
		}
	}
	slices.Sort(ports)
	return slices.Compact(ports)
}

func replies(s *scene.Scene, unused []string) g.Node {
	var sections g.Group
	for number, port := range twoWayPorts(s) {
		files, list := feeding.RepliesTo(s.Outline, port)
		var rows g.Group
		for i, file := range files[:min(len(files), mostRows)] {
			what := "reply " + strconv.Itoa(i+1) + " to " + port
			rows = append(rows, h.Li(fileButton(s, config.Item(list, i), file), orderButtons(list, i, len(files), what, feeding.RemoveReply{Port: port, Index: i, File: file})))
		}
		sections = append(sections, h.Section(h.H4(ui.UserText("Replies to "+port)), h.Ol(h.Class("entries"), rows),
			ui.Box("actions", addButton("add-reply-"+strconv.Itoa(number), "A reply", ui.Does(feeding.AddReply{Port: port})),
				unusedMenu("unused-reply-"+strconv.Itoa(number), unused, port),
				g.If(len(files) > 0, ui.Span("hint", "The last one repeats.")))))
	}
	return sections
}

// missingStandIns returns the calls that have none: those that the run reached, and then those that another might.
func missingStandIns(s *scene.Scene) []string {
	var calls []string
	for _, p := range s.Problems() {
		if p.StandIn != "" && !slices.Contains(calls, p.StandIn) {
			calls = append(calls, p.StandIn)
		}
	}
	if application := s.Application(); application != nil {
		for _, call := range application.MissingStandIns() {
			if !slices.Contains(calls, call) {
				calls = append(calls, call)
			}
		}
	}
	given := s.Outline.Keys("standIns")
	return slices.DeleteFunc(calls, func(call string) bool { return slices.Contains(given, call) })
}

func standIns(s *scene.Scene) g.Node {
	given := s.Outline.Keys("standIns")
	var rows g.Group
	for i, call := range given[:min(len(given), mostRows)] {
		entry := config.Item("standIns", i)
		id := h.ID(ui.ControlID(entry))
		result := ui.TextBox("text", s.Outline.Get(entry+".value"), id, h.Aria("label", "Result of "+call), h.Placeholder("Its result"), ui.Does(feeding.SetStandIn{Call: call}))
		if s.Outline.Has(entry + ".table") {
			result = ui.Button("place", id, ui.Does(selection.SelectTab{Tab: inspect.ConfigName}), g.Text("A table, in "+inspect.ConfigName))
		}
		rows = append(rows, h.Li(h.Code(ui.UserText(call)), result,
			ui.IconButton("bin", "Remove the stand-in for "+call, ui.Does(RemoveEntry{Path: "standIns", Index: i, Of: len(given)}))))
	}
	missing := missingStandIns(s)
	for i, call := range missing[:min(len(missing), mostRows)] {
		rows = append(rows, h.Li(h.Code(ui.UserText(call)), ui.Span("tag warn", "missing"), addButton("add-stand-in-"+strconv.Itoa(i), "Add it", ui.Does(feeding.AddStandIn{Call: call}))))
	}
	if len(rows) == 0 {
		return nil
	}
	return h.Section(h.H4(g.Text("Stand-ins")), h.P(h.Class("hint"), g.Text("A call that reaches outside is never made. It gives what you type here.")),
		h.Ul(h.ID("stand-ins"), h.Class("entries calls"), rows))
}
