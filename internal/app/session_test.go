package app

import (
	"bytes"
	"fmt"
	"html"
	"io/fs"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/download"
	"github.com/debatch/debatch/internal/app/editors"
	"github.com/debatch/debatch/internal/app/files"
	"github.com/debatch/debatch/internal/app/opening"
	"github.com/debatch/debatch/internal/app/options"
	"github.com/debatch/debatch/internal/app/protocol"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/text"
	"github.com/debatch/debatch/internal/app/work"
	"github.com/debatch/debatch/samples"
)

// page does with frames what the real one does, and so holds its own copy of everything.
type page struct {
	t       *testing.T
	session *Session
	frame   *Frame
	files   map[string][]byte
	editors map[string]protocol.EditorFrame
	texts   map[string]string
	saved   []byte
	onFrame func(*Frame)
	// interruption is said at the first chance after a run has begun.
	interruption []Request
}

func newPage(t *testing.T, fragment string) *page {
	t.Helper()
	p := &page{t: t, files: map[string][]byte{}, editors: map[string]protocol.EditorFrame{}, texts: map[string]string{}}
	p.session = NewSession(p)
	p.do(opening.Open{Fragment: fragment})
	return p
}

func (p *page) Poll() (said []Request) {
	if p.session.scene.Result != nil && !p.session.scene.Result.Done {
		said, p.interruption = p.interruption, nil
	}
	return said
}

func (p *page) Post(frame *Frame) {
	p.frame = frame
	if frame.Opened {
		clear(p.files)
	}
	for _, c := range frame.Changes {
		switch {
		case c.Blob == nil:
			delete(p.files, c.File)
		case c.To < 0:
			p.files[c.File] = bytes.Clone(frame.Blobs[*c.Blob])
		default:
			p.files[c.File] = text.Splice{From: c.From, To: c.To, Insert: frame.Blobs[*c.Blob]}.Apply(p.files[c.File])
		}
	}
	for _, editor := range frame.Editors {
		p.editors[editor.Pane] = editor
		if editor.Text != nil {
			p.texts[editor.Pane] = string(frame.Blobs[*editor.Text])
		}
	}
	if part := frame.Download; part != nil {
		p.saved = append(p.saved[:part.At:part.At], frame.Blobs[part.Blob]...)
	}
	if p.onFrame != nil {
		p.onFrame(frame)
	}
}

// send also holds, for every request of every test, that the page's files are the session's.
func (p *page) send(requests ...Request) {
	p.t.Helper()
	p.session.Handle(requests)
	if !maps.EqualFunc(p.session.scene.Files, p.workFiles(), bytes.Equal) {
		p.t.Fatalf("the page's files have drifted:\n%s", gocmp.Diff(p.session.scene.Files, p.workFiles()))
	}
}

func (p *page) do(actions ...scene.Action) {
	p.t.Helper()
	p.send(requests(actions...)...)
}

func requests(actions ...scene.Action) []Request {
	var all []Request
	for _, action := range actions {
		var blobs [][]byte
		if attached := reflect.ValueOf(action).FieldByName("Attached"); attached.IsValid() {
			files := attached.Interface().(protocol.Attached)
			for _, name := range files.Names {
				// The worker gets bytes of its own, and may change a large file where it lies.
				blobs = append(blobs, append(work.NewBytes(len(files.Files[name]))[:0], files.Files[name]...))
			}
		}
		all = append(all, protocol.NewRequest(action, blobs...))
	}
	return all
}

func attach(files map[string][]byte) protocol.Attached {
	return protocol.Attached{Names: slices.Sorted(maps.Keys(files)), Files: maps.Clone(files)}
}

func dropOn(pane string, files map[string][]byte) opening.Drop {
	return opening.Drop{Pane: pane, Attached: attach(files)}
}

// workFiles returns the page's copy of the files, without the history.
func (p *page) workFiles() map[string][]byte {
	files := maps.Clone(p.files)
	maps.DeleteFunc(files, func(name string, _ []byte) bool { return strings.HasPrefix(name, "/") })
	return files
}

func units(text string) int { return len(utf16.Encode([]rune(text))) }

// typing returns the action that types over a text in an editor. The empty text stands for all of it.
func (p *page) typing(pane, old, typed string) editors.Edit {
	p.t.Helper()
	if old == "" {
		old = p.texts[pane]
	}
	before, after, found := strings.Cut(p.texts[pane], old)
	if !found {
		p.t.Fatalf("the %s editor has no %q in:\n%s", pane, old, p.texts[pane])
	}
	p.texts[pane] = before + typed + after
	return editors.Edit{Pane: pane, Key: p.editors[pane].Key, Cut: p.editors[pane].Cut, Edits: []protocol.TextEdit{{From: units(before), To: units(before + old), Insert: typed}}}
}

func (p *page) edit(pane, old, typed string) {
	p.t.Helper()
	p.do(p.typing(pane, old, typed))
}

func (p *page) point(pane, at string) {
	p.t.Helper()
	before, _, found := strings.Cut(p.texts[pane], at)
	if !found {
		p.t.Fatalf("the %s editor has no %q", pane, at)
	}
	p.do(editors.Point{Pane: pane, At: units(before)})
}

// marked returns the text that has a class in an editor.
func (p *page) marked(pane, class string) string {
	all := utf16.Encode([]rune(p.texts[pane]))
	var found []uint16
	for _, mark := range p.editors[pane].Marks {
		if slices.Contains(strings.Fields(mark.Class), class) {
			found = append(found, all[mark.From:mark.To]...)
		}
	}
	return string(utf16.Decode(found))
}

var tags = regexp.MustCompile(`<[^>]*>`)

func (p *page) words() string { return html.UnescapeString(tags.ReplaceAllString(p.frame.HTML, "")) }

func (p *page) see(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		if !strings.Contains(p.words(), text) {
			p.t.Fatalf("the page has no %q in:\n%s", text, p.words())
		}
	}
}

func (p *page) seeFile(name, want string) {
	p.t.Helper()
	if diff := gocmp.Diff(want, string(p.files[name])); diff != "" {
		p.t.Errorf("%s (-want +got):\n%s", name, diff)
	}
}

func sampleFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := fs.ReadFile(samples.FS, path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestANewWorkerCarriesOnWhereTheLastStopped(t *testing.T) {
	p := newPage(t, "")
	p.edit(scene.InputPane, "Compost", "Topsoil")
	p.point(scene.InputPane, "Topsoil")
	unconfirmed := p.typing(scene.InputPane, "Gloves", "Aprons")

	p.session = NewSession(p)
	p.do(opening.Resume{Attached: attach(p.files), State: p.frame.State}, unconfirmed, scene.Stop{})
	p.see("Stopped")
	if p.frame.Busy {
		t.Error("a stopped workspace is busy")
	}
	p.do(scene.RunAgain{})
	if !strings.Contains(p.texts[scene.OutputPane], "Aprons") || !strings.HasPrefix(p.marked(scene.OutputPane, "lit"), "Topsoil") {
		t.Errorf("%q is lit in:\n%s", p.marked(scene.OutputPane, "lit"), p.texts[scene.OutputPane])
	}
}

func TestAnEditDuringARunStartsItAgain(t *testing.T) {
	p := newPage(t, "sample=max-occurs")
	p.edit(scene.FilesPane, `"unbounded"`, `"1"`)
	rows := p.typing(scene.InputPane, "", "first,a,1\r\n"+strings.Repeat("A,a,1\r\n", 100_000))
	p.interruption = requests(p.typing(scene.InputPane, "", "B,b,2\r\n"))
	p.do(rows)
	if p.interruption != nil {
		p.send(p.interruption...) // The run was over before the page could be heard.
	}
	p.see("1 read", "<Sku>B</Sku>")
}

func TestAnEditOfATextThatHasSinceChangedIsNotApplied(t *testing.T) {
	p := newPage(t, "sample=max-occurs")
	p.do(files.ChooseLineEnds{Pane: scene.InputPane, To: "LF"}, p.typing(scene.InputPane, "Gloves", "x"))
	want := strings.ReplaceAll(string(sampleFile(t, "max-occurs/stock.csv")), "\r", "")
	p.seeFile("stock.csv", want)
	if p.texts[scene.InputPane] != want {
		t.Errorf("the editor was left with %q", p.texts[scene.InputPane])
	}
}

func TestAnActionWaitsUntilStaleEditsAreMadeAgain(t *testing.T) {
	p := newPage(t, "sample=max-occurs")
	p.do(files.ChooseLineEnds{Pane: scene.InputPane, To: "LF"}, p.typing(scene.InputPane, "Gloves", "Aprons"), download.SaveFile{File: "stock.csv"})
	if p.saved != nil || p.frame.Retype == 0 {
		t.Fatalf("the download overtook the typing: %q", p.saved)
	}
	p.do(p.typing(scene.InputPane, "Gloves", "Aprons"), editors.Retyped{Number: p.frame.Retype})
	if !bytes.Contains(p.saved, []byte("Aprons")) {
		t.Errorf("the download is %q", p.saved)
	}
}

func TestTheFirstReleasesStageNumbersBecomeIDs(t *testing.T) {
	for number, want := range map[int]inspect.StageID{-1: scene.InputStage, 0: "receive", 1: "steps[0]", 3: "send[1]", 9: "send[2]"} {
		p := newPage(t, "sample=header-properties")
		state := fmt.Sprintf(`{"Edited": true, "Stage": %d, "Selection": {"Stage": 1, "Row": 2, "Node": 3}}`, number)
		p.do(opening.OpenSaved{Attached: attach(p.files), State: state})
		s := p.session.scene
		if s.View.Stage != want || s.Selection() != (scene.Spot{Stage: "steps[0]", Row: 2, Node: 3}) {
			t.Errorf("stage %d opens on %s, with %v selected", number, s.View.Stage, s.Selection())
		}
	}
}

func TestACharacterThatTheEncodingLacksIsRefused(t *testing.T) {
	p := newPage(t, "sample=max-occurs")
	p.do(files.ChooseEncoding{Pane: scene.InputPane, Choice: "convert IBM037"})
	before := string(p.files["stock.csv"])
	p.edit(scene.InputPane, "Gloves", "Łopata")
	p.see("has no 'Ł'", "<Name>Gloves</Name>")
	p.seeFile("stock.csv", before)
	if !strings.Contains(p.texts[scene.InputPane], "Gloves") {
		t.Error("the editor kept what the file lacks")
	}
}

func TestAnEmbedKeepsItsReadOnlyFiles(t *testing.T) {
	p := newPage(t, "new")
	p.do(opening.Embed{Embedding: Embedding{Panes: "files, messages", Tab: inspect.ConfigName, ReadOnly: new(inspect.ConfigName)}}, opening.Open{Fragment: "sample=max-occurs"})
	p.do(options.SetFlag{Path: "receive.validate", Checked: true})
	p.see("read-only")
	if len(p.frame.Editors) != 1 || !p.frame.Editors[0].ReadOnly || p.frame.Edited {
		t.Errorf("editors: %+v", p.frame.Editors)
	}
}

func TestABadAddressLeavesTheWorkspaceOpen(t *testing.T) {
	p := newPage(t, "sample=max-occurs")
	for fragment, want := range map[string]string{"share=1.AAAA": "damaged", "sample=..": "no sample named", "work=1": "another browser", "x": "names no sample"} {
		p.do(opening.Open{Fragment: fragment})
		p.see(want, "Garden hose")
	}
}
