//go:build js && wasm

package main

import (
	"fmt"
	"slices"
	"syscall/js"
)

// Large files cross the boundary in chunks, so that neither side needs a second copy of one.
const chunkSize = 4 << 20

// unread is the files of one request. Each is a Uint8Array or a Blob.
type unread struct{ host, blobs js.Value }

func (u unread) sizeOf(i int) int { return u.host.Call("sizeOf", u.blobs.Index(i)).Int() }

// Size implements protocol.Unread.
func (u unread) Size() int {
	size := 0
	for i := range u.blobs.Length() {
		size += u.sizeOf(i)
	}
	return size
}

// Read implements protocol.Unread.
func (u unread) Read(limit int) ([][]byte, error) {
	files := make([][]byte, u.blobs.Length())
	for i := range files {
		files[i] = make([]byte, min(u.sizeOf(i), limit))
		if failure := u.readInto(files[i], u.blobs.Index(i)); failure != "" {
			return nil, fmt.Errorf("the files were not opened: %s", failure)
		}
	}
	return files, nil
}

// readInto returns why a file could not be read, or "". Meanwhile the worker only takes note of the page's requests.
func (u unread) readInto(data []byte, file js.Value) (failure string) {
	ended := make(chan string, 1)
	lend := js.FuncOf(func(_ js.Value, args []js.Value) any {
		return js.CopyBytesToGo(data[args[1].Int():], args[0])
	})
	defer lend.Release()
	end := js.FuncOf(func(_ js.Value, args []js.Value) any {
		ended <- args[0].String()
		return nil
	})
	defer end.Release()
	u.host.Call("read", file, len(data), lend, end)
	return <-ended
}

func arrayOf(data []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

// blobOf returns a Blob, which the page can keep, splice and save without ever holding its bytes.
func blobOf(host js.Value, data []byte) js.Value {
	blob, buffer := js.Global().Get("Blob"), js.Global().Get("Uint8Array").New(chunkSize)
	defer host.Call("release", buffer)
	var parts []any
	for chunk := range slices.Chunk(data, chunkSize) {
		js.CopyBytesToJS(buffer, chunk)
		parts = append(parts, blob.New([]any{buffer.Call("subarray", 0, len(chunk))}))
	}
	return blob.New(parts)
}
