package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const inputContent = `document.getElementById("editor-input").shadowRoot.querySelector(".cm-content")`

// openInput opens a workspace of one file.
func openInput(t *testing.T, data string) *tab {
	t.Helper()
	b := newTab(t)
	b.play("new")
	b.drop("#editor-input", b.onDisk(map[string][]byte{"names.csv": []byte(data)})...)
	b.see("#input-pane", "names.csv")
	return b
}

func (b *tab) expectInput(want string) {
	b.t.Helper()
	if _, got := b.download("#download-input"); string(got) != want {
		b.t.Errorf("the input is %q, want %q", got, want)
	}
}

// withSlowWorker lets the worker hear of what is done only when it has all been done, as if the user were very fast.
func (b *tab) withSlowWorker(do func()) {
	b.t.Helper()
	eval[chromedp.Void](b, `{
		const post = Worker.prototype.postMessage;
		const delayed = [];
		Worker.prototype.postMessage = function (...message) { delayed.push(() => post.apply(this, message)); };
		void (window.catchUp = () => {
			Worker.prototype.postMessage = post;
			for (const send of delayed) send();
		});
	}`)
	do()
	eval[chromedp.Void](b, "catchUp()")
	b.ready()
}

// write types characters that the test's keyboard may have no key for.
func (b *tab) write(text string) {
	b.t.Helper()
	for _, character := range text {
		call(b, input.InsertText, input.InsertTextParams{Text: string(character)})
	}
}

// pasteHere pastes at the input's cursor.
func (b *tab) pasteHere(text string) {
	b.t.Helper()
	eval[bool](b, pasting(inputContent, text))
}

// pastLine returns a point far to the right of the text of one of the input's lines, counting from zero.
func (b *tab) pastLine(line int) point {
	b.t.Helper()
	return b.centreOf(fmt.Sprintf("%s[%d]", inEditor("input", ".cm-line"), line))
}

func (b *tab) clickPastLine(line int, options ...chromedp.MouseOption) {
	b.t.Helper()
	at := b.pastLine(line)
	b.do(chromedp.MouseClickXY(at.X, at.Y, options...))
}

func TestCRLFIsOneLineEnd(t *testing.T) {
	// Each case starts with the cursor before the first character, and ends by typing #.
	const lines = "A,long one\r\nB,b \r\nC,long too\r\n"
	const first, second, third = "A,long one", "B,b ", "C,long too"
	keys := func(keys string, modifiers ...kb.Modifier) func(*tab) {
		return func(b *tab) { b.keys(keys, modifiers...) }
	}
	click := func(line int, options ...chromedp.MouseOption) func(*tab) {
		return func(b *tab) { b.clickPastLine(line, options...) }
	}
	type steps = []func(*tab)
	b := openInput(t, lines)
	for _, test := range []struct {
		name  string
		steps steps
		want  []string
	}{
		{"a click to the right", steps{click(1)}, []string{first, second + "#", third}},
		{"a click to the right, from below", steps{click(2), click(0)}, []string{first + "#", second, third}},
		{"a double click to the right", steps{click(0, chromedp.ClickCount(2))}, []string{first + "#", second, third}},
		{"a triple click", steps{click(1, chromedp.ClickCount(3))}, []string{first, "#" + third}},
		{"a click with Shift", steps{click(0, chromedp.ButtonModifiers(kb.ModifierShift))}, []string{"#", second, third}},
		{"End, twice", steps{keys(kb.End + kb.End)}, []string{first + "#", second, third}},
		{"Shift and End", steps{keys(kb.End, kb.ModifierShift)}, []string{"#", second, third}},
		{"right", steps{keys(kb.End + kb.ArrowRight)}, []string{first, "#" + second, third}},
		{"right by a word", steps{keys(kb.End), keys(kb.ArrowRight, kb.ModifierCtrl)}, []string{first, "#" + second, third}},
		{"left", steps{keys(kb.ArrowDown + kb.ArrowLeft)}, []string{first + "#", second, third}},
		{"down to a shorter line", steps{keys(kb.End + kb.ArrowDown)}, []string{first, second + "#", third}},
		{"down past a shorter line", steps{keys(kb.End + kb.ArrowDown + kb.ArrowDown)}, []string{first, second, third + "#"}},
		{"up to a shorter line", steps{click(2), keys(kb.ArrowUp)}, []string{first, second + "#", third}},
		{"Shift and right", steps{keys(kb.End), keys(kb.ArrowRight, kb.ModifierShift)}, []string{first + "#" + second, third}},
		{"Shift and left", steps{keys(kb.ArrowDown), keys(kb.ArrowLeft, kb.ModifierShift)}, []string{first + "#" + second, third}},
		{"Backspace", steps{keys(kb.ArrowDown + kb.Backspace)}, []string{first + "#" + second, third}},
		{"Backspace by a word", steps{keys(kb.ArrowDown), keys(kb.Backspace, kb.ModifierCtrl)}, []string{first + "#" + second, third}},
		{"Delete", steps{keys(kb.End + kb.Delete)}, []string{first + "#" + second, third}},
		{"Delete by a word", steps{click(1), keys(kb.ArrowLeft), keys(kb.Delete, kb.ModifierCtrl)}, []string{first, "B,b#", third}},
		{"Enter", steps{click(1), (*tab).pressEnter}, []string{first, second, "#", third}},
	} {
		t.Run(test.name, func(t *testing.T) {
			b := &tab{t, b.ctx}
			b.paste("input", lines)
			b.keys(kb.Home, kb.ModifierCtrl)
			for _, step := range test.steps {
				step(b)
			}
			b.keys("#")
			b.expectInput(strings.Join(test.want, "\r\n") + "\r\n")
		})
	}
}

// windows1252 is a file that is read as that code page, which has ó but no Ł or ź.
const windows1252 = "M\xFCller,1\r\nAnna,2\r\n"

func TestARefusedLetterTakesNothingWithIt(t *testing.T) {
	for _, test := range []struct {
		name  string
		steps []func(*tab)
		want  string
	}{
		{"a name", []func(*tab){
			func(b *tab) { b.write("Ł") },
			func(b *tab) { b.keys("ukasz") },
		}, "M\xFCller,1\r\nukaszAnna,2\r\n"},
		{"several", []func(*tab){
			func(b *tab) { b.write("Ł") },
			func(b *tab) { b.write("Łód") },
			func(b *tab) { b.write("ź") },
			func(b *tab) { b.keys(" x" + kb.Backspace) },
		}, "M\xFCller,1\r\n\xF3d Anna,2\r\n"},
		{"over a selection", []func(*tab){
			func(b *tab) { b.keys(kb.ArrowRight, kb.ModifierShift, kb.ModifierCtrl) },
			func(b *tab) { b.write("Ł") },
			func(b *tab) { b.keys("ukasz") },
		}, "M\xFCller,1\r\nukasz,2\r\n"},
		{"before an edit elsewhere", []func(*tab){
			func(b *tab) { b.write("Ł") },
			func(b *tab) { b.keys(kb.End + kb.Backspace + "3" + kb.ArrowUp + kb.Home + "x") },
		}, "xM\xFCller,1\r\nAnna,3\r\n"},
		{"a paste is refused whole", []func(*tab){
			func(b *tab) { b.pasteHere("Łukasz,7\r\n") },
			func(b *tab) { b.keys("Jo") },
		}, "M\xFCller,1\r\nJoAnna,2\r\n"},
	} {
		for _, speed := range []string{"slowly", "fast"} {
			t.Run(test.name+", "+speed, func(t *testing.T) {
				b := openInput(t, windows1252)
				b.pointAt("input", "Anna")
				if speed == "fast" {
					b.withSlowWorker(func() {
						for _, step := range test.steps {
							step(b)
						}
					})
				} else {
					for _, step := range test.steps {
						step(b)
						b.ready()
					}
				}
				b.see("#notice", "has no")
				if eval[bool](b, inputContent+`.textContent.includes("Ł")`) {
					t.Error("the editor still shows the letter")
				}
				b.expectInput(test.want)
			})
		}
	}
}

func TestAnInputMethodIsJudgedByWhatItLeaves(t *testing.T) {
	b := openInput(t, windows1252)
	compose := func(passing, final string) {
		t.Helper()
		call(b, input.ImeSetComposition, input.ImeSetCompositionParams{Text: passing, SelectionStart: 1, SelectionEnd: 1})
		b.seeInEditor("input", ".cm-line", passing)
		call(b, input.InsertText, input.InsertTextParams{Text: final})
	}
	b.pointAt("input", "Anna")
	compose("ˇ", "Š")
	b.keys("a")
	b.see("#message-list", "ŠaAnna")
	if notice := eval[string](b, element("#notice")+".textContent"); notice != "" {
		t.Errorf("a character that was not kept was refused: %s", notice)
	}

	compose("に", "日本")
	b.keys("r")
	b.see("#notice", "日")
	b.expectInput("M\xFCller,1\r\n\x8AarAnna,2\r\n")
}

func TestUndoKeysInAnEditor(t *testing.T) {
	const lines = "A,a,1\r\nB,b,2\r\n"
	b := openInput(t, lines)
	b.clickPastLine(0)
	b.keys("0")
	b.clickPastLine(1)
	b.pressEnter()

	// The cursor goes to what was undone.
	b.keys("zz", kb.ModifierCtrl)
	b.ready()
	b.keys("y", kb.ModifierCtrl)
	b.ready()
	b.pasteHere("5")
	b.expectInput("A,a,105\r\nB,b,2\r\n")

	// What is typed before the worker has answered is kept.
	b.clickPastLine(1)
	b.withSlowWorker(func() {
		b.keys("z", kb.ModifierCtrl)
		b.keys("78")
	})
	b.expectInput("A,a,10\r\nB,b,278\r\n")
}

func TestWhatFollowsFastTypingWaitsForIt(t *testing.T) {
	b := newTab(t)
	b.play("new")
	b.drop("#editor-input", b.onDisk(map[string][]byte{"names.csv": []byte(windows1252)})...)
	b.see("#input-pane", "names.csv")
	b.pointAt("input", "Anna")
	_, saved := b.downloadBy(func() {
		b.withSlowWorker(func() {
			b.write("Łódźka")
			b.press(element("#download-input"))
		})
	})
	if want := "M\xFCller,1\r\n\xF3dkaAnna,2\r\n"; string(saved) != want {
		t.Errorf("the download is %q, want %q", saved, want)
	}

	b.play("sample=max-occurs")
	b.pointAt("files", "<xs:element")
	b.keys(" ")
	b.ready()
	b.withSlowWorker(func() {
		b.keys("z", kb.ModifierCtrl)
		b.keys("<!--kept-->")
		b.press(element(`.tab[title="debatch.yaml"]`))
	})
	b.seeInEditor("files", ".cm-line", "receive:")
	b.clickText(".tab", "Stock.xsd")
	b.seeInEditor("files", ".cm-line", "<!--kept--><xs:element")
}
