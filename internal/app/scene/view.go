package scene

import (
	"cmp"
	"fmt"
	"strconv"

	g "maragu.dev/gomponents"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/protocol"
	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/work"
)

// The panes, by the names that the page and an embed's parameters use.
const (
	PipelinePane = "pipeline"
	InputPane    = "input"
	FilesPane    = "files"
	MessagesPane = "messages"
	OutputPane   = "output"
)

// The tabs of the files pane that are not files. No file's name starts with a slash.
const (
	OptionsTab = "/options"
	TestTab    = "/test"
)

// The virtual lists that the selection is shown in.
const (
	MessageList = "message-list"
	XMLList     = "xml-list"
)

// HexWidth is the number of bytes in a row of a hex view.
const HexWidth = 16

// HexList returns the name of the virtual list that shows a pane's bytes.
func HexList(pane string) string { return pane + "-bytes" }

// View is what the user is looking at.
type View struct {
	// Stage is the card that is selected. The first release kept a number under that name.
	Stage     inspect.StageID `json:"StageID"`
	Selection Spot
	Tab       string
	// Properties says that a message's properties are shown, rather than its XML.
	Properties bool
	Problem    int
	// Output counts among the run's outputs, and RoundTrip is shown in their place.
	Output      int
	RoundTrip   bool
	Hex         map[string]bool
	Map         MapView
	Design      DesignView
	Application ApplicationView `json:",omitzero"`
	HideGuide   bool
	HideLeftOut bool `json:",omitempty"`
	// Judged says that the tests have run since the workspace was opened.
	Judged bool

	Passing Passing
}

// Passing is the part of the view that a new worker needs, but a new visit does not.
type Passing struct {
	Stopped bool
	// Encoding is the input's, for when nothing is loaded.
	Encoding string
	Dialog   string
	Notice   string
	// Unsaved is why the browser does not keep the user's work, while it does not.
	Unsaved string `json:",omitempty"`
	// Windows is what is in view: units in an editor, or a list's first row and height in pixels.
	Windows map[string]Window
	// Columns is the part of each line that is in view, for an editor whose lines are long.
	Columns map[string]Window `json:",omitempty"`
	// Reveals is what to scroll into view, by editor or list. Serial numbers the requests.
	Reveals map[string]protocol.Reveal
	Serial  int
	// Pages is what each editor holds of its text, and Sought an offset in a long one that it has yet to turn to.
	Pages  map[string]Page
	Sought map[string]int `json:",omitempty"`
	// Focus is the ID of an element to put the focus on, a space, and the serial of that request.
	Focus string `json:",omitempty"`
	// Carets describes the cursor's place, by pane. Manual is the address of more about the files pane's.
	Carets map[string]string
	Manual string `json:",omitempty"`
	// Typed is the number of each pane's last edit that was not stale.
	Typed map[string]int
	// Seeking says that the next run's first error is to be brought into view.
	Seeking bool
	// Arriving says that the view came with a link, and is to be scrolled to after the next run.
	Arriving bool `json:",omitempty"`
	// Blocking identifies the errors that kept the last run from sending anything.
	Blocking []string `json:",omitempty"`
	// Marked is the selection in the input's editor, as offsets in its text. It is nil until the user points there.
	Marked *Window `json:",omitempty"`
	// Remarks are what the designer's last edit had to say.
	Remarks []string `json:",omitempty"`
	// WholeDeclaration says that the selection was made in a schema, and so stands for every node of its declaration.
	WholeDeclaration bool
	// CopiedFunctoids is a .btm with the functoids that wait to be pasted.
	CopiedFunctoids []byte `json:",omitempty"`
}

// Window is the part of an editor or a list that is in view.
type Window struct{ From, To int }

// Spot is a message or one of its nodes. Row is -1 for no message, and Node for the whole of one.
type Spot struct {
	Stage     inspect.StageID `json:"StageID"`
	Row, Node int
}

// Nowhere is no message.
var Nowhere = Spot{Row: -1, Node: -1}

// prepare fills in what a new or saved view may lack.
func (v *View) prepare() {
	v.Stage = cmp.Or(v.Stage, inspect.ReceiveID)
	ensure(&v.Hex)
	ensure(&v.Passing.Windows)
	ensure(&v.Passing.Columns)
	ensure(&v.Passing.Reveals)
	ensure(&v.Passing.Pages)
	ensure(&v.Passing.Sought)
	ensure(&v.Passing.Carets)
	ensure(&v.Passing.Typed)
}

func ensure[V any](m *map[string]V) {
	if *m == nil {
		*m = map[string]V{}
	}
}

// Tab returns the tab that is open in the files pane.
func (s *Scene) Tab() string {
	switch tab := s.View.Tab; {
	case s.Has(tab) && tab != s.InputName(), tab == inspect.ConfigName, tab == TestTab && s.IsTest():
		return tab
	}
	return OptionsTab
}

// FileIn returns the name of the file that a pane's editor shows.
func (s *Scene) FileIn(pane string) string {
	if pane == InputPane {
		return s.InputName()
	}
	return s.Tab()
}

// Place returns the tab and the stage that are in view.
func (s *Scene) Place() work.Place { return work.Place{Tab: s.View.Tab, Stage: s.View.Stage} }

// CloseDialog closes whichever is open.
func (s *Scene) CloseDialog() { s.View.Passing.Dialog = "" }

// Focus asks the page to put the focus on an element of the next frame.
func (s *Scene) Focus(id string) {
	s.View.Passing.Serial++
	s.View.Passing.Focus = fmt.Sprint(id, " ", s.View.Passing.Serial)
}

// Reveal scrolls an editor to an offset in its own units, or a list to a row.
func (s *Scene) Reveal(editorOrList string, at int, focus bool) {
	s.View.Passing.Serial++
	delete(s.View.Passing.Sought, editorOrList)
	s.View.Passing.Reveals[editorOrList] = protocol.Reveal{Serial: s.View.Passing.Serial, At: at, Focus: focus}
}

// Seek starts afresh on a new input.
func (s *Scene) Seek() {
	s.View.Selection = Nowhere
	s.View.Passing.Seeking = true
	s.Result = nil
	for _, editorOrList := range []string{InputPane, OutputPane, MessageList, XMLList} {
		s.Reveal(editorOrList, 0, false)
		delete(s.View.Passing.Pages, editorOrList)
	}
}

// List draws a virtual list where the user has scrolled it to.
func (s *Scene) List(list ui.List) g.Node {
	window := s.View.Passing.Windows[list.Name]
	reveal := s.View.Passing.Reveals[list.Name]
	serial := strconv.FormatUint(uint64(s.Epoch), 36) + strconv.Itoa(reveal.Serial)
	return list.Draw(ui.Scroll{Top: window.From, Pixels: window.To, Reveal: reveal.At, Serial: serial})
}
