package panes

import (
	"fmt"
	"unicode/utf8"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/download"
	"github.com/debatch/debatch/internal/app/editors"
	"github.com/debatch/debatch/internal/app/files"
	"github.com/debatch/debatch/internal/app/options"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/text"
	"github.com/debatch/debatch/internal/app/ui"
)

// Output is the pane of what was sent, or of the round trip.
func Output(s *scene.Scene) g.Node {
	output, run := s.Output(), s.Run()
	if output == nil {
		// While a run is under way the last output stays, so that typing does not make the pane flicker.
		waiting := (!run.Done || s.IsAssembling()) && !s.View.Passing.Stopped
		return g.Group{
			ui.PaneHead(h.H2(g.Text("Output")), ui.Box("tools", outputChoice(s))),
			g.Iff(s.IsAssembling(), func() g.Node { return assembling(s) }),
			editors.Host(scene.OutputPane, waiting && s.Sent[scene.OutputPane].Key != ""),
			g.Iff(!waiting, func() g.Node { return noOutput(s) }),
		}
	}
	d := s.OutputText(output)
	lit, isNode := selection.OutputSpan(s)
	return g.Group{
		ui.PaneHead(h.H2(g.Text("Output")), outputName(s, output), ui.Box("tools", outputChoice(s), editors.HexButton(s, scene.OutputPane),
			ui.IconButton("download", "Download this output", h.ID("download-output"), ui.Does(download.SaveOutput{})))),
		g.Iff(s.ShowsRoundTrip(), func() g.Node { return roundTripVerdict(s) }),
		editors.Host(scene.OutputPane, !s.View.Hex[scene.OutputPane]),
		editors.Pager(s, scene.OutputPane),
		g.Iff(s.View.Hex[scene.OutputPane], func() g.Node { return editors.HexView(s, scene.OutputPane, d, lit, isNode) }),
		ui.PaneFoot(whereabouts(s, selection.Counterpart(s, output.Stage.ID()), ""), ui.Span("caret", ui.Size(d.Size())+" · "+files.EncodingLabel(d.Head())+" · "+string(d.Head().LineEnds()))),
	}
}

func outputName(s *scene.Scene, output *inspect.Output) g.Node {
	name := h.Span(h.ID("output-name"), h.Class("file"), ui.UserText(output.Name))
	all := s.Run().Files()
	at := s.OutputIndex()
	if s.ShowsRoundTrip() || all == 1 {
		return name
	}
	return g.Group{ui.Pager("output", "file", at, all, func(index int) any { return selection.SelectOutput{Index: index} }), name}
}

func outputChoice(s *scene.Scene) g.Node {
	if s.View.Passing.Stopped || !s.Load().Pipeline.IsFlat() {
		return nil
	}
	sent := "Sent"
	if !s.Outline.Has("send") {
		sent = "XML"
	}
	return ui.Box("segments",
		ui.Button("", h.ID("show-sent"), ui.Does(selection.SelectOutput{Index: s.OutputIndex()}), ui.Pressed(!s.ShowsRoundTrip()), g.Text(sent)),
		ui.Button("", h.ID("show-round-trip"), ui.Does(selection.SelectOutput{RoundTrip: true}), ui.Pressed(s.ShowsRoundTrip()), g.Text("Round trip")))
}

func noOutput(s *scene.Scene) g.Node {
	switch run := s.Run(); {
	case s.View.Passing.Stopped:
		return nil
	case len(s.Load().Pipeline.Problems) > 0:
		return ui.Empty("Nothing is sent", "Part of the pipeline does not load. Whatever comes before it has still run.")
	case run.Summary.Failed && run.Summary.Read > 0 && !s.Load().Pipeline.Config.Receive.Recoverable:
		return ui.Empty("Nothing is sent", "One failure fails the whole interchange, as it does in BizTalk.",
			g.If(!s.IsLocked(inspect.ConfigName), ui.Button("button", h.ID("recover"), ui.Does(options.SetFlag{Path: "receive.recoverable", Checked: true}), g.Text("Suspend only the bad messages"))))
	case run.Summary.Failed:
		return ui.Empty("Nothing is sent", "The interchange failed as a whole.")
	case run.Summary.Read > 0:
		return ui.Empty("Nothing is sent", "No message reached a port.")
	}
	return ui.Empty("No output yet", "The messages are put back together here.")
}

// assembling says how far the round trip of a large input has got.
func assembling(s *scene.Scene) g.Node {
	done := ui.Percent(s.Run().RoundTrip.Size(), len(s.Files[s.InputName()]))
	return h.Div(h.ID("assembling"), h.Class("banner"), ui.Icon("clock"), h.P(g.Text("Assembling the messages again: "+done)))
}

func roundTripVerdict(s *scene.Scene) g.Node {
	run := s.Run()
	verdict := func(tone, iconName string, children ...g.Node) g.Node {
		return h.Div(h.ID("round-trip"), h.Class("banner "+tone), ui.Icon(iconName), g.Group(children))
	}
	switch trip := run.RoundTrip; {
	case trip.Problem != nil:
		return verdict("bad", "alert", h.P(h.B(g.Text("What was read cannot be written back. ")), ui.UserText(ui.Sentence(trip.Problem.Message))))
	case trip.Difference == nil && s.Draft != nil:
		return verdict("", "idea", h.P(h.B(g.Text("The same bytes came back. ")), g.Text("A wrong draft can do that too, so check the messages.")))
	case trip.Difference == nil:
		return verdict("good", "check", h.P(h.B(g.Text("The same bytes came back. ")), g.Text("All "+ui.Count(trip.Size())+" of them. Only the messages show whether each value is in its field.")))
	case run.Stage(inspect.ReceiveID).Failed > 0:
		return verdict("warn", "alert", h.P(h.B(g.Text("Not the whole file. ")), g.Text("It lacks the "+ui.Plural(run.Stage(inspect.ReceiveID).Failed, "message")+" that could not be read.")))
	default:
		return verdict("warn", "alert", h.P(h.B(g.Text("The bytes differ. ")), ui.UserText(describeDifference(s, trip))),
			ui.Button("button small", ui.Does(selection.SelectDifference{}), g.Text("Show")))
	}
}

func describeDifference(s *scene.Scene, trip *inspect.RoundTrip) string {
	d := s.Document(s.InputName())
	at := trip.Difference
	stage := s.StageAt(inspect.ReceiveID)
	line, column := d.Position(at.Text)
	place := fmt.Sprintf("First at byte %s (line %s, column %d)", ui.Count(at.Byte), ui.Count(line), column)
	if row := stage.RowAfter(at.Text); row < stage.Len() {
		m := stage.Message(row)
		if node := selection.Innermost(m, at.Text, func(node int) inspect.Span { return m.Nodes[node].Source }); node >= 0 {
			place += ", in " + selection.PathOf(m, node)
		}
	}
	describe := func(t text.Text) string {
		if at.Byte >= t.Size() {
			return "nothing more"
		}
		character := []rune(t.Slice(inspect.Span{Start: at.Text, End: at.Text + utf8.UTFMax}) + " ")[0]
		return fmt.Sprintf("“%c” (0x%02X)", character, t.Bytes(at.Byte, at.Byte+1))
	}
	return fmt.Sprintf("%s: the input has %s and the output %s.", place, describe(d), describe(s.OutputText(&trip.Output)))
}
