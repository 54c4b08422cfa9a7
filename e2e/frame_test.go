package e2e

import (
	"context"
	"fmt"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// frame is the page inside an iframe, of whatever origin.
type frame struct {
	tab    *tab
	iframe string // an expression for the element
}

// embed returns the frame of the page's nth <debatch-playground>, counting from zero.
func (b *tab) embed(n int) frame {
	return frame{b, fmt.Sprintf(`document.querySelectorAll("debatch-playground")[%d].shadowRoot.querySelector("iframe")`, n)}
}

// evaluateIn looks the frame up afresh each time, since it may not have loaded yet.
func evaluateIn[T any](ctx context.Context, f frame, expression string) (value T, err error) {
	iframe, err := chromedp.Run(ctx, chromedp.Evaluate[*runtime.RemoteObject](f.iframe))
	if err != nil || iframe == nil {
		return value, err
	}
	described, err := chromedp.Call(ctx, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: iframe.ObjectID})
	if err != nil {
		return value, err
	}
	world, err := chromedp.Call(ctx, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: described.Node.FrameID, WorldName: "test"})
	if err != nil {
		return value, err
	}
	return chromedp.Run(ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise, func(p *runtime.EvaluateParams) {
		p.ContextID, p.UserGesture = world.ExecutionContextID, new(true)
	}))
}

func (f frame) waitFor(expression string) {
	f.tab.t.Helper()
	f.tab.waitUntil(expression+" in "+f.iframe, func(ctx context.Context) (bool, error) {
		return evaluateIn[bool](ctx, f, truthy(expression))
	})
}

// expect fails the test unless an expression is truthy now.
func (f frame) expect(expression string) {
	f.tab.t.Helper()
	if met, err := evaluateIn[bool](f.tab.ctx, f, truthy(expression)); !met {
		f.tab.t.Fatalf("%s is not true in %s (error: %v)", expression, f.iframe, err)
	}
}

func (f frame) click(selector string) {
	f.tab.t.Helper()
	f.expect("(" + element(selector) + ".click(), true)")
}

// paste replaces everything in an editor.
func (f frame) paste(editor, text string) {
	f.tab.t.Helper()
	f.expect(`(` + editor + `.focus(), true)`)
	f.tab.do(chromedp.KeyEvent("a", chromedp.KeyModifiers(kb.ModifierCtrl)))
	f.expect(pasting(editor, text))
}

// pasting is an expression that pastes at an editor's cursor, and is true if the editor took the text.
func pasting(editor, text string) string {
	return fmt.Sprintf(`(clipboardData => {
		clipboardData.setData("text/plain", %s);
		return !%s.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}));
	})(new DataTransfer())`, literal(text), editor)
}
