//go:build js && wasm

package main

import (
	"fmt"
	"slices"
	"syscall/js"
)

// Large files cross the boundary in chunks, so that neither side needs a second copy of one.
const chunkSize = 4 << 20

// chunksUnderWay bounds how many may be on their way to the browser's store of blobs.
const chunksUnderWay = 16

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
		for at := 0; at < len(files[i]); at += chunkSize {
			chunk := u.host.Call("read", u.blobs.Index(i), at, min(at+chunkSize, len(files[i])))
			if chunk.Type() == js.TypeString {
				return nil, fmt.Errorf("the files were not opened: %s", chunk.String())
			}
			js.CopyBytesToGo(files[i][at:], chunk)
			u.host.Call("release", chunk)
		}
	}
	return files, nil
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
		if earlier := len(parts) - 1 - chunksUnderWay; earlier >= 0 {
			// Reading a part waits until the browser has taken it, and this process has let go of its copy.
			host.Call("read", parts[earlier], 0, 1)
		}
	}
	return blob.New(parts)
}
