package editors

import (
	"fmt"
	"path"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/internal/app/designer"
	"github.com/debatch/debatch/internal/app/mapper"
	"github.com/debatch/debatch/internal/app/protocol"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/text"
)

// Shown is the text in a pane, and what its editor holds of that. Text is nil if the pane shows something else.
type Shown struct {
	Text    text.Text
	Excerpt *text.Excerpt
	protocol.EditorFrame
}

// ShownIn returns the text in a pane.
func ShownIn(s *scene.Scene, pane string) Shown {
	t, frame := textIn(s, pane)
	if t == nil {
		return Shown{}
	}
	if pane == scene.FilesPane && author.KindOf(frame.File) != author.DataFile {
		// An artefact is whole however long it is, since its parts refer to each other.
		whole := text.Whole(t.Head())
		s.Show(pane, frame.File, frame.Key, whole)
		return Shown{t, whole, frame}
	}
	return Shown{t, s.PageIn(pane, frame.File, frame.Key, t), frame}
}

func textIn(s *scene.Scene, pane string) (text.Text, protocol.EditorFrame) {
	if pane == scene.OutputPane {
		return shownOutput(s)
	}
	name := s.FileIn(pane)
	if pane == scene.FilesPane {
		if strings.HasPrefix(name, "/") || mapper.ShowsDrawing(s) || designer.ShowsTree(s) {
			return nil, protocol.EditorFrame{}
		}
		if xslt, key := mapper.ShownStylesheet(s); xslt != nil {
			label := name + " as XSLT"
			return xslt, protocol.EditorFrame{File: "/" + label, Key: key, Label: label, Language: protocol.XML, ReadOnly: true}
		}
	}
	d := s.Document(name)
	frame := protocol.EditorFrame{File: name, Key: s.KeyOf(name, d.Encoding), Label: name, Language: protocol.XML, ReadOnly: s.IsLocked(name)}
	switch kind := author.KindOf(name); {
	case pane == scene.InputPane:
		frame.Label = "Input, " + name
		frame.Placeholder = "Paste a flat file or XML here, or drop files anywhere."
		if !author.IsXML(d.Data) {
			frame.Language = protocol.Data
		}
	case kind == author.SchemaFile:
		frame.Placeholder = "Paste a BizTalk schema (.xsd) here, or make one: paste an XML message or a table of fields."
	case strings.EqualFold(path.Ext(name), ".cs"):
		frame.Language = protocol.Data
	case kind == author.MapFile:
		frame.Placeholder = "Paste XSLT or a .btm here, if the messages are to be mapped."
	case strings.HasSuffix(path.Ext(name), "ml") && !author.IsXML(d.Data):
		frame.Language = protocol.YAML
	case !author.IsXML(d.Data):
		frame.Language = protocol.Data
	}
	return d, frame
}

func shownOutput(s *scene.Scene) (text.Text, protocol.EditorFrame) {
	output := s.Output()
	if output == nil {
		return nil, protocol.EditorFrame{}
	}
	frame := protocol.EditorFrame{
		File: "/" + output.Name, Key: fmt.Sprint(s.Run().Serial, "|", output.Name),
		Label: "Output, " + output.Name, Language: protocol.Data, ReadOnly: true,
	}
	t := s.OutputText(output)
	if !output.IsFlat() && author.IsXML(t.Head().Data) {
		frame.Language = protocol.XML
	}
	return t, frame
}

// Frames describes the editors that are in view.
func Frames(s *scene.Scene) []protocol.EditorFrame {
	var frames []protocol.EditorFrame
	for _, pane := range []string{scene.InputPane, scene.FilesPane, scene.OutputPane} {
		if !s.Shows(pane) || s.View.Hex[pane] {
			continue
		}
		view := ShownIn(s, pane)
		if view.Text == nil {
			continue
		}
		d, excerpt, frame := view.Text.Head(), view.Excerpt, view.EditorFrame
		if !excerpt.IsWhole() {
			frame.Cut = &excerpt.Cut
		}
		frame.Pane = pane
		frame.Typed = s.View.Passing.Typed[pane]
		frame.BOM = len(d.BOM) > 0 && excerpt.Start == 0
		frame.LineEnd = d.LineEnds().Typed()
		if d.LineEnds() == text.None && frame.Language != protocol.Data {
			frame.LineEnd = "\n"
		}
		if page := s.View.Passing.Pages[pane]; s.Sent[pane] != page {
			s.Sent[pane] = page
			frame.Text = new(s.Next.Attach(excerpt.ForEditor()))
		}
		if reveal, asked := s.View.Passing.Reveals[pane]; asked {
			frame.Reveal = &reveal
		}
		frame.Marks = marks(s, pane, view)
		frames = append(frames, frame)
	}
	return frames
}

// Host is never removed, so that its editor outlives whatever is shown in its place.
func Host(pane string, visible bool) g.Node {
	return h.Div(h.ID("editor-"+pane), h.Class("editor"), g.If(!visible, g.Attr("hidden")))
}
