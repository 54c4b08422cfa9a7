package files

import (
	"bytes"
	"errors"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/config"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/text"
	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/work"
)

// withBOM ends the label of an encoding that is written with a byte order mark.
const withBOM = " with BOM"

// CommonEncodings are offered by the controls. debatch.yaml takes any other.
const CommonEncodings = "UTF-8,UTF-16LE,UTF-16BE,Windows-1252,Windows-1250,Windows-1251,ISO-8859-1,IBM437,IBM850,IBM037,IBM500,Shift_JIS,GBK,Big5"

// The two things that the menu of encodings does. One of them starts each of its values.
const (
	readAs    = "read "
	convertTo = "convert "
)

// ChooseEncoding reads the input as another encoding, or converts a pane's file to one.
type ChooseEncoding struct {
	Pane string `json:"pane"`
	// Choice is "read " or "convert ", and an encoding's label.
	Choice string `json:"value,omitempty"`
}

// Intent implements scene.Undoable.
func (a ChooseEncoding) Intent() work.Intent {
	return work.Intent{Label: "the change of encoding", KeepsView: a.Pane == scene.InputPane}
}

// Do implements scene.Action.
func (a ChooseEncoding) Do(s *scene.Scene) error {
	label, converts := strings.CutPrefix(strings.TrimPrefix(a.Choice, readAs), convertTo)
	label, bom := strings.CutSuffix(label, withBOM)
	encoding, err := inspect.LookupEncoding(label)
	if err != nil {
		return err
	}
	name := s.FileIn(a.Pane)
	d := s.Document(name)
	if !converts && len(d.BOM) > 0 {
		return errors.New("the file starts with a byte order mark, which settles its encoding; convert it instead")
	}
	if converts {
		data, err := d.Convert(encoding, bom)
		if err != nil {
			return err
		}
		if err := s.Write(name, data); err != nil {
			return err
		}
	}
	s.Encodings[name] = encoding.Name()
	if a.Pane != scene.InputPane {
		return nil
	}
	s.Touched(name)
	s.Rerun()
	if s.Document(name).Encoding == encoding {
		return nil
	}
	// The draft is made again, however large the input.
	s.Due.Roles = true
	return s.Configure(func(c *config.Document) { c.Set("receive.encoding", config.Scalar(strings.ToLower(label))) })
}

// ChooseLineEnds converts the line ends of a pane's file.
type ChooseLineEnds struct {
	Pane string `json:"pane"`
	To   string `json:"value,omitempty"`
}

// Intent implements scene.Undoable.
func (a ChooseLineEnds) Intent() work.Intent {
	return work.Intent{Label: "the change of line ends", KeepsView: a.Pane == scene.InputPane}
}

// Do implements scene.Action.
func (a ChooseLineEnds) Do(s *scene.Scene) error {
	name := s.FileIn(a.Pane)
	d := s.Document(name)
	converted := d.ConvertLineEnds(text.LineEnds(a.To))
	if a.Pane == scene.InputPane && !bytes.Equal(converted, d.Data) {
		s.Touched(name)
	}
	return s.Write(name, converted)
}

// EncodingLabel names a document's encoding as the menu does.
func EncodingLabel(d *text.Document) string {
	name := d.Encoding.Name()
	if name == "utf-16" {
		// The engine has .NET's name for it, which does not say the byte order.
		name = "UTF-16LE"
	}
	for label := range strings.SplitSeq(CommonEncodings, ",") {
		if strings.EqualFold(label, name) {
			name = label
		}
	}
	if len(d.BOM) > 0 {
		return name + withBOM
	}
	return name
}

// FormatControls show a file's encoding and line ends, and change them.
func FormatControls(pane string, d *text.Document, locked bool) g.Node {
	ends := string(d.LineEnds())
	if locked {
		return g.Group{ui.Span("fact", EncodingLabel(d)), ui.Span("fact", ends)}
	}
	var readings, conversions []ui.Choice
	for label := range strings.SplitSeq(CommonEncodings, ",") {
		readings = append(readings, ui.Choice{Value: readAs + label, Label: label})
		if !strings.HasPrefix(label, "UTF-16") {
			conversions = append(conversions, ui.Choice{Value: convertTo + label, Label: label})
		}
		if strings.HasPrefix(label, "UTF-") {
			conversions = append(conversions, ui.Choice{Value: convertTo + label + withBOM, Label: label + withBOM})
		}
	}
	if pane != scene.InputPane {
		conversions = conversions[:4]
	}
	group := func(label string, choices []ui.Choice) g.Node {
		return h.OptGroup(g.Attr("label", label), ui.Choices(choices, ""))
	}
	menu := func(id string, action scene.Action, label, now string, groups ...g.Node) g.Node {
		return h.Select(h.ID(id+"-"+pane), h.Class("fact"), h.Aria("label", label), h.Title(label), ui.Does(action), ui.WhenDone(),
			h.Option(h.Value(""), h.Selected(), h.Disabled(), g.Text(now)), g.Group(groups))
	}
	return g.Group{
		menu("encoding", ChooseEncoding{Pane: pane}, "Encoding", EncodingLabel(d), g.If(pane == scene.InputPane, group("Read the same bytes as", readings)), group("Convert the bytes to", conversions)),
		menu("line-ends", ChooseLineEnds{Pane: pane}, "Line ends", ends, group("Convert line ends to", lineEndChoices)),
	}
}

var lineEndChoices = []ui.Choice{{Value: "CRLF", Label: "CRLF (Windows)"}, {Value: "LF", Label: "LF (Unix)"}, {Value: "CR", Label: "CR"}}
