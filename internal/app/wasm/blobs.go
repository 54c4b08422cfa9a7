//go:build js && wasm

package main

import (
	"fmt"
	"runtime"
	"slices"
	"syscall/js"
	"unsafe"

	"github.com/debatch/debatch/internal/app/work"
)

const (
	// A file of leastBlob bytes or more goes to the page as a Blob.
	leastBlob = 4 << 20
	// The browser copies each part of a Blob before it stores that elsewhere. Smaller parts take less memory, and more time.
	blobPart = 64 << 20
)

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
		files[i] = work.NewBytes(min(u.sizeOf(i), limit))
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
	var parts []any
	for part := range slices.Chunk(data, blobPart) {
		parts = append(parts, host.Call("blobAt", unsafe.Pointer(&part[0]), len(part)))
	}
	runtime.KeepAlive(data)
	return js.Global().Get("Blob").New(parts)
}
