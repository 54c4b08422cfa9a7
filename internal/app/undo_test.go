package app

import (
	"cmp"
	"encoding/json"
	"html"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/editors"
	"github.com/debatch/debatch/internal/app/files"
	"github.com/debatch/debatch/internal/app/opening"
	"github.com/debatch/debatch/internal/app/options"
	"github.com/debatch/debatch/internal/app/protocol"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/stages"
	"github.com/debatch/debatch/internal/app/undo"
	"github.com/debatch/debatch/internal/app/work"
	"github.com/debatch/debatch/samples"
)

func (p *page) undo() {
	p.t.Helper()
	p.do(undo.Undo{})
}

func (p *page) seeFiles(want map[string][]byte) {
	p.t.Helper()
	asText := gocmp.Transformer("text", func(data []byte) string { return string(data) })
	if diff := gocmp.Diff(want, p.workFiles(), asText); diff != "" {
		p.t.Fatalf("%s (-want +got):\n%s", p.frame.Title, diff)
	}
}

// replaceWorker does what the page does after Stop, or at a new visit.
func (p *page) replaceWorker() {
	p.t.Helper()
	p.session = NewSession(p)
	p.do(opening.Resume{Attached: attach(p.files), State: p.frame.State})
}

var control = regexp.MustCompile(`<(\w+)[^>]* data-action="([^"]*)"(?: data-with="([^"]*)")?`)

// anyRequest presses or fills in one of the page's controls, or else points or types in an editor.
func (p *page) anyRequest(random *rand.Rand) Request {
	if shown := p.frame.Editors; len(shown) > 0 && random.IntN(3) == 0 {
		editor := shown[random.IntN(len(shown))]
		at := random.IntN(len(p.texts[editor.Pane]) + 2)
		if editor.ReadOnly || random.IntN(3) > 0 {
			return protocol.NewRequest(editors.Point{Pane: editor.Pane, At: at})
		}
		edits := []protocol.TextEdit{{From: at, To: at + random.IntN(9), Insert: "é"}}
		return protocol.NewRequest(editors.Edit{Pane: editor.Pane, Key: editor.Key, Edits: edits})
	}
	controls := control.FindAllStringSubmatch(p.frame.HTML, -1)
	c := controls[random.IntN(len(controls))]
	fields := map[string]any{}
	if err := json.Unmarshal([]byte(cmp.Or(html.UnescapeString(c[3]), "{}")), &fields); err != nil {
		p.t.Fatal(err)
	}
	if c[1] == "input" || c[1] == "select" {
		fields["value"] = []string{"", "true", "1", "/*/*", "LF"}[random.IntN(5)]
		fields["checked"] = random.IntN(2) == 0
	}
	fields["name"] = c[2]
	var r Request
	if err := json.Unmarshal(protocol.FieldsOf(fields), &r); err != nil {
		p.t.Fatal(err)
	}
	return r
}

// Whatever a page offers is pressed at random, undo and redo too. Each version must then come back, in both directions.
func TestAnyOrderOfControlsIsSafeAndCanBeUndone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pages := []*page{newPage(t, "new"), newPage(t, "new")}
	pages[1].do(dropOn("", map[string][]byte{"alone.ach": sampleFile(t, "bank-batches/payments.ach")}))
	for _, sample := range samples.List() {
		pages = append(pages, newPage(t, "sample="+sample.Name))
	}
	for _, p := range pages {
		done := func() int { return p.session.scene.Done }
		first := done()
		versions := map[int]map[string][]byte{first: p.workFiles()}
		for range 120 {
			r, before := p.anyRequest(random), done()
			if r.Name == "open-blank" || r.Name == "undo" && before == first {
				continue
			}
			p.send(r)
			if p.frame.Busy || strings.Contains(p.words(), "out of date") {
				t.Fatalf("%s, after %s:\n%s", p.frame.Title, r.Name, p.words())
			}
			// Only typing in a control joins the last step.
			mayJoin := r.Name == "set-option"
			if r.Name == "undo" || r.Name == "redo" || done() == before && !mayJoin {
				p.seeFiles(versions[done()])
			}
			versions[done()] = p.workFiles()
		}
		p.replaceWorker()
		last := done()
		for at := last - 1; at >= first; at-- {
			p.undo()
			p.seeFiles(versions[at])
		}
		for at := first + 1; at <= last; at++ {
			p.do(undo.Redo{})
			p.seeFiles(versions[at])
		}
	}
}

func TestAPasteIsUndoneWithAllThatFollowedFromIt(t *testing.T) {
	p := newPage(t, "new")
	blank := p.workFiles()
	p.edit(scene.InputPane, "", stockRows)
	drafted := p.workFiles()
	p.edit(scene.FilesPane, "", stockSchema(t))
	p.see("Stock", "<Sku>HS-204</Sku>")
	p.undo()
	p.seeFiles(drafted)
	p.see("the messages come from a draft", "Pasted data")
	p.undo()
	p.seeFiles(blank)
	p.undo()
	p.seeFiles(blank)
}

func TestKeysThatJoinAreOneStep(t *testing.T) {
	p := newPage(t, "sample=max-occurs")
	original := p.workFiles()
	for _, word := range []string{"Gloves", "Gloves1", "Gloves12"} {
		key := p.typing(scene.InputPane, word, word+strconv.Itoa(len(word)-5))
		key.Joins = true
		p.do(key)
	}
	typed := p.workFiles()
	p.do(stages.AddStage{Kind: inspect.PortKind})
	withPort := p.workFiles()
	for _, name := range []string{"a", "ab", "abc"} {
		p.do(options.SetOption{Path: "send[0].name", Value: name, IsTyped: true})
	}
	for _, want := range []map[string][]byte{withPort, typed, original} {
		p.undo()
		p.seeFiles(want)
	}
}

func TestTheHistoryEndsWhereAStepWasNotKept(t *testing.T) {
	p := newPage(t, "sample=max-occurs")
	p.edit(scene.InputPane, "Gloves", "Aprons")
	p.edit(scene.InputPane, "Aprons", "Boots")
	kept := p.workFiles()
	p.edit(scene.InputPane, "Boots", "Hats")
	delete(p.files, "/history/1")
	p.replaceWorker()
	p.undo()
	p.undo()
	p.seeFiles(kept)
}

func TestTheHistoryIsBounded(t *testing.T) {
	p := newPage(t, "new")
	for i := range 320 {
		p.do(opening.RenameWork{Title: strconv.Itoa(i)}, scene.Notify{})
	}
	if steps := len(p.files) - len(p.workFiles()); steps != 300 {
		t.Errorf("the page holds %d steps", steps)
	}
}

func TestARemovalThatIsSentTwiceRemovesOne(t *testing.T) {
	p := newPage(t, "sample=max-occurs")
	port := stages.AddStage{Kind: inspect.PortKind}
	p.do(port)
	p.do(port)
	removal := stages.Removal(p.session.scene, "send[0]")
	p.do(removal, removal)
	p.see("output2")
}

func TestANewPropertyTakesAFreeName(t *testing.T) {
	p := newPage(t, "sample=max-occurs")
	const set = "steps[0].set"
	p.do(stages.AddStage{Kind: inspect.SetKind}, options.AddProperty{Path: set}, options.SetOption{Path: set + "[1]", Value: "'kept'"})
	p.do(options.RemoveEntry{Path: set, Index: 0, Of: 2}, options.AddProperty{Path: set})
	p.do(options.RenameKey{Path: set + "[1]", Key: "Property2"})
	p.see("Property2, Property3", "already one named Property2")
	p.seeInConfig("kept")
}

func TestADropAsksBeforeItReplacesChanges(t *testing.T) {
	const edited, second = "HS-204,Garden hose,32\r\nTR-017,Hand trowel,140\r\n", "ZZ-1,Other,1\r\nZZ-2,Another,2\r\n"
	for choice, want := range map[opening.DropChoice]map[string]string{
		opening.OpenApart: {"orders.csv": second},
		opening.KeepBoth:  {"orders.csv": edited, "orders2.csv": second},
		opening.Replace:   {"orders.csv": second},
	} {
		p := newPage(t, "")
		p.do(dropOn("", map[string][]byte{"orders.csv": []byte(stockRows)}))
		p.edit(scene.InputPane, "31", "32")
		p.do(dropOn(scene.InputPane, map[string][]byte{"orders.csv": []byte(second)}))
		p.see("You have changed orders.csv")
		p.seeFile("orders.csv", edited)
		p.do(opening.SettleDrop{Choice: choice})
		p.see("ZZ-1")
		for name, content := range want {
			p.seeFile(name, content)
		}
		if isApart := p.session.scene.UndoLabel() == ""; isApart != (choice == opening.OpenApart) {
			t.Errorf("%s: undo is of %q", choice, p.session.scene.UndoLabel())
		}
	}
}

func TestAFileKeepsItsEncoding(t *testing.T) {
	const original = "1;M\xFCller;Bonn\r\n2;Smith;Hull\r\n"
	p := newPage(t, "")
	p.do(dropOn("", map[string][]byte{"people.csv": []byte(original)}))
	p.edit(scene.InputPane, "ü", "")
	p.undo()
	p.seeFile("people.csv", original)

	retype := func() {
		t.Helper()
		p.edit(scene.InputPane, "ü", "")
		p.replaceWorker()
		p.edit(scene.InputPane, "Mller", "Müller")
		p.seeFile("people.csv", original)
	}
	retype()
	// Neither a schema that states no code page nor one that does not load makes it UTF-8.
	p.do(files.AddFile{File: work.BlankSchema})
	p.edit(scene.FilesPane, "", strings.NewReplacer(`child_delimiter=","`, `child_delimiter=";"`, "xs:int", "xs:string").Replace(stockSchema(t)))
	p.see("<Name>Müller</Name>")
	retype()
	p.do(selection.SelectTab{Tab: inspect.ConfigName})
	p.edit(scene.FilesPane, "receive:", "recieve:")
	retype()
}
