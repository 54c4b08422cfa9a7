package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/debatch/debatch/samples"
)

// This file drives the playground as a user would: with the mouse, the keyboard, the clipboard and dropped files.

const isReady = `document.querySelector("#playground[data-status=ready] .pane")`

type point struct{ X, Y float64 }

func literal(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func element(selector string) string { return "document.querySelector(" + literal(selector) + ")" }

// inEditor is an expression for the elements that match a selector inside a pane's editor.
func inEditor(pane, selector string) string {
	return fmt.Sprintf(`[...document.getElementById("editor-%s").shadowRoot.querySelectorAll(%s)]`, pane, literal(selector))
}

func call[P, R any](b *tab, command cdp.Command[P, R], params P) R {
	b.t.Helper()
	result, err := chromedp.Call(b.ctx, command, params)
	if err != nil {
		b.t.Fatal(err)
	}
	return result
}

// play opens the playground at a fragment, and waits for its result.
func (b *tab) play(fragment string) {
	b.t.Helper()
	b.open("about:blank")
	b.do(chromedp.Navigate(siteURL + "playground/#" + fragment))
	b.ready()
}

// ready waits until the worker has answered everything that the page has asked.
func (b *tab) ready() {
	b.t.Helper()
	b.waitFor(isReady)
}

// see waits until the worker is idle and an element's text holds each of some texts.
func (b *tab) see(selector string, texts ...string) {
	b.t.Helper()
	condition := isReady + " && " + element(selector)
	for _, text := range texts {
		condition += " && " + element(selector) + ".textContent.includes(" + literal(text) + ")"
	}
	b.waitFor(condition)
}

// seeCounts waits for the tally.
func (b *tab) seeCounts(read, suspended string) {
	b.t.Helper()
	b.waitFor(fmt.Sprintf(`%s && %s.textContent === %q && %s.textContent === %q`, isReady, element("#read"), read, element("#suspended"), suspended))
}

// seeInEditor waits until some of the elements in an editor, joined, hold a text.
func (b *tab) seeInEditor(pane, selector, text string) {
	b.t.Helper()
	b.waitFor(fmt.Sprintf(`%s && %s.map(e => e.textContent).join("").includes(%s)`, isReady, inEditor(pane, selector), literal(text)))
}

func (b *tab) centreOf(expression string) point {
	b.t.Helper()
	b.waitFor(expression)
	return eval[point](b, `(e => {
		e.scrollIntoView({block: "nearest", inline: "nearest"});
		const r = e.getBoundingClientRect();
		return {X: r.left + r.width / 2, Y: r.top + r.height / 2};
	})(`+expression+`)`)
}

// press clicks without waiting for what follows.
func (b *tab) press(expression string) {
	b.t.Helper()
	at := b.centreOf(expression)
	b.do(chromedp.MouseClickXY(at.X, at.Y))
}

func (b *tab) click(selector string) {
	b.t.Helper()
	b.ready()
	b.press(element(selector))
	b.ready()
}

// clickText clicks the first of the matching elements that holds a text.
func (b *tab) clickText(selector, text string) {
	b.t.Helper()
	b.ready()
	b.press(fmt.Sprintf(`[...document.querySelectorAll(%s)].find(e => e.textContent.includes(%s))`, literal(selector), literal(text)))
	b.ready()
}

// placeOf returns a point just inside the start of a text that an editor has drawn.
func (b *tab) placeOf(pane, text string) point {
	b.t.Helper()
	line := inEditor(pane, ".cm-line") + ".find(line => line.textContent.includes(" + literal(text) + "))"
	b.ready()
	b.waitFor(line)
	return eval[point](b, `(async line => {
		let offset = line.textContent.indexOf(`+literal(text)+`);
		const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
		while (offset >= walker.nextNode().length) offset -= walker.currentNode.length;
		walker.currentNode.parentElement.scrollIntoView({block: "center", inline: "center"});
		const range = new Range();
		range.setStart(walker.currentNode, offset);
		range.setEnd(walker.currentNode, offset + 1);
		const r = range.getBoundingClientRect();
		return {X: r.left + 1, Y: r.top + r.height / 2};
	})(`+line+`)`)
}

// pointAt puts an editor's cursor before a text.
func (b *tab) pointAt(pane, text string) {
	b.t.Helper()
	at := b.placeOf(pane, text)
	b.do(chromedp.MouseClickXY(at.X, at.Y))
	b.waitFor(inEditor(pane, ".cm-focused") + ".length")
	b.ready()
}

func (b *tab) keys(keys string, modifiers ...kb.Modifier) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...)))
}

// pressEnter is for editors: chromedp's own Enter types a line break even after the page has handled the key.
func (b *tab) pressEnter() {
	b.t.Helper()
	call(b, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Key: "Enter", Code: "Enter", Text: "\r", WindowsVirtualKeyCode: 13})
}

// replaceText types over the first occurrence of a text.
func (b *tab) replaceText(pane, old, typed string) {
	b.t.Helper()
	b.pointAt(pane, old)
	b.keys(strings.Repeat(kb.Delete, len([]rune(old))) + typed)
	b.ready()
}

// pasteOver replaces all of an editor's text from the clipboard, without waiting for the result.
func (b *tab) pasteOver(pane, text string) {
	b.t.Helper()
	content := inEditor(pane, ".cm-content") + "[0]"
	b.waitFor(content + ".checkVisibility()")
	eval[chromedp.Void](b, content+".focus()")
	b.keys("a", kb.ModifierCtrl)
	eval[chromedp.Void](b, `{
		const clipboardData = new DataTransfer();
		clipboardData.setData("text/plain", `+literal(text)+`);
		void `+content+`.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}));
	}`)
}

func (b *tab) paste(pane, text string) {
	b.t.Helper()
	b.ready()
	b.pasteOver(pane, text)
	b.ready()
}

// fill replaces the text of a control.
func (b *tab) fill(selector, text string) {
	b.t.Helper()
	b.click(selector)
	b.keys("a", kb.ModifierCtrl)
	call(b, input.InsertText, input.InsertTextParams{Text: text})
	b.keys(kb.Tab)
	b.ready()
}

// choose picks from a select, whose menu is the browser's own and out of a test's reach.
func (b *tab) choose(selector, value string) {
	b.t.Helper()
	b.see(selector)
	eval[chromedp.Void](b, `void Object.assign(`+element(selector)+`, {value: `+literal(value)+`}).dispatchEvent(new Event("change", {bubbles: true}))`)
	b.ready()
}

// drop drops files and folders from the disk on an element.
func (b *tab) drop(selector string, paths ...string) {
	b.t.Helper()
	at := b.centreOf(element(selector))
	for _, kind := range []input.DispatchDragEventType{input.DispatchDragEventTypeDragEnter, input.DispatchDragEventTypeDragOver, input.DispatchDragEventTypeDrop} {
		call(b, input.DispatchDragEvent, input.DispatchDragEventParams{
			Type: kind, X: at.X, Y: at.Y, Data: &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: 1},
		})
	}
}

// onDisk writes files into a new folder, and returns the paths of what is directly in it.
func (b *tab) onDisk(files map[string][]byte) []string {
	b.t.Helper()
	folder := b.t.TempDir()
	for name, data := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			b.t.Fatal(err)
		}
		if err := os.WriteFile(path, data, 0o644); err != nil {
			b.t.Fatal(err)
		}
	}
	paths, _ := filepath.Glob(filepath.Join(folder, "*"))
	return paths
}

// download clicks through some controls, and returns the file that the browser then saves.
func (b *tab) download(selectors ...string) (name string, data []byte) {
	b.t.Helper()
	return b.downloadBy(func() {
		for _, selector := range selectors {
			b.click(selector)
		}
	})
}

// downloadBy returns the file that the browser saves once something has been done.
func (b *tab) downloadBy(do func()) (name string, data []byte) {
	b.t.Helper()
	folder := b.t.TempDir()
	_, err := chromedp.CallBrowser(b.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorAllow, BrowserContextID: chromedp.FromContext(b.ctx).BrowserContextID, DownloadPath: folder,
	})
	if err != nil {
		b.t.Fatal(err)
	}
	do()
	b.waitUntil("a download", func(context.Context) (bool, error) {
		entries, err := os.ReadDir(folder)
		if len(entries) != 1 || strings.HasSuffix(entries[0].Name(), ".crdownload") || strings.HasPrefix(entries[0].Name(), ".") {
			return false, err
		}
		name = entries[0].Name()
		data, err = os.ReadFile(filepath.Join(folder, name))
		return err == nil, err
	})
	return name, data
}

// sampleFiles returns some of a sample's files, by their names in it.
func (b *tab) sampleFiles(sample string, names ...string) map[string][]byte {
	b.t.Helper()
	files := map[string][]byte{}
	for _, name := range names {
		data, err := fs.ReadFile(samples.FS, sample+"/"+name)
		if err != nil {
			b.t.Fatal(err)
		}
		files[name] = data
	}
	return files
}
