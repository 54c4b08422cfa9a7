//go:build js && wasm

// Command wasm is the playground's worker. web/src/playground/worker.ts starts it and provides debatchHost.
package main

import (
	"bytes"
	"encoding/json"
	"slices"
	"syscall/js"
	"time"

	"github.com/debatch/debatch/internal/app"
	"github.com/debatch/debatch/internal/app/protocol"
)

type host struct {
	object  js.Value
	waiting []app.Request
	// arrived and resumed each hold at most one signal.
	arrived, resumed chan struct{}
	resume           js.Func
	abridger         protocol.Abridger
}

func main() {
	paceCollector()
	h := &host{object: js.Global().Get("debatchHost"), arrived: make(chan struct{}, 1), resumed: make(chan struct{}, 1)}
	h.resume = js.FuncOf(func(js.Value, []js.Value) any {
		h.resumed <- struct{}{}
		return nil
	})
	h.object.Call("listen", js.FuncOf(h.receive))
	session := app.NewSession(h)
	idle := time.NewTimer(idleAfter)
	for {
		select {
		case <-idle.C:
			collectWhileIdle()
		case <-h.arrived:
			if len(h.waiting) > 0 {
				session.Handle(h.take())
				session.WarmUp()
			}
			idle.Reset(idleAfter)
		}
	}
}

func (h *host) receive(_ js.Value, args []js.Value) any {
	var requests []app.Request
	if err := json.Unmarshal([]byte(args[0].String()), &requests); err != nil {
		panic(err)
	}
	for i := range requests {
		if blobs := args[1].Index(i); blobs.Length() > 0 {
			requests[i].Unread = unread{h.object, blobs}
		}
	}
	h.waiting = append(h.waiting, requests...)
	select {
	case h.arrived <- struct{}{}:
	default:
	}
	return nil
}

func (h *host) take() []app.Request {
	taken := h.waiting
	h.waiting = nil
	return taken
}

// Poll gives the thread back to the browser for a moment, in which it delivers the page's messages.
func (h *host) Poll() []app.Request {
	h.object.Call("pause", h.resume)
	<-h.resumed
	return h.take()
}

func (h *host) Post(frame *app.Frame) {
	sent := *frame
	sent.HTML = h.abridger.Abridge(frame)
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(&sent); err != nil {
		panic(err)
	}
	blobs := make([]any, len(frame.Blobs))
	for i, data := range frame.Blobs {
		isText := slices.ContainsFunc(frame.Editors, func(e protocol.EditorFrame) bool { return e.Text != nil && *e.Text == i })
		if isText || len(data) < leastBlob {
			blobs[i] = arrayOf(data)
		} else {
			blobs[i] = blobOf(h.object, data)
		}
	}
	h.object.Call("post", encoded.String(), blobs)
	paceCollector()
}
