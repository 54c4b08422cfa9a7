package spool

import (
	"bytes"
	"os"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

func TestACrowdOfBuffersStaysWithinItsShare(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	store := Store{Limit: crowd * leastShare}
	buffers, want := make([]*Buffer, 3*crowd), make([][]byte, 3*crowd)
	for i := range buffers {
		buffers[i] = store.New()
	}
	for step := range 200 * len(buffers) {
		i, data := step*7%len(buffers), strconv.AppendInt(nil, int64(step), 10)
		want[i] = append(want[i], data...)
		if _, err := buffers[i].Write(data); err != nil || store.held+store.log.size() > 2*leastShare*len(buffers) {
			t.Fatalf("%d bytes are held: %v", store.held+store.log.size(), err)
		}
	}
	for i, buffer := range buffers {
		var got bytes.Buffer
		if _, err := buffer.WriteTo(&got); err != nil || !bytes.Equal(got.Bytes(), want[i]) {
			t.Fatalf("buffer %d has other bytes: %v", i, err)
		}
	}
	if err := store.Close(); err != nil {
		t.Error(err)
	}
}

func TestBuffersKeepTheirBytesWhenTheySpill(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	rapid.Check(t, func(t *rapid.T) {
		store := Store{Limit: rapid.IntRange(1, 300_000).Draw(t, "limit"), crowd: rapid.IntRange(1, 4).Draw(t, "crowd"), Lasts: rapid.Bool().Draw(t, "lasts")}
		buffers, want := []*Buffer{store.New(), store.New(), store.New()}, make([][]byte, 3)
		for step := range rapid.IntRange(1, 60).Draw(t, "writes") {
			i, data := rapid.IntRange(0, 2).Draw(t, "buffer"), bytes.Repeat([]byte{byte(step)}, rapid.OneOf(rapid.IntRange(0, 900), rapid.IntRange(0, 90_000)).Draw(t, "size"))
			if _, err := buffers[i].Write(data); err != nil {
				t.Fatal(err)
			}
			want[i] = append(want[i], data...)
		}
		for i, buffer := range buffers {
			var got bytes.Buffer
			if n, err := buffer.WriteTo(&got); err != nil || n != buffer.Len() || !bytes.Equal(got.Bytes(), want[i]) {
				t.Fatalf("buffer %d gave %d of %d bytes, or other ones: %v", i, n, len(want[i]), err)
			}
			got.Reset()
			for piece := range buffer.PieceCount() {
				view := buffer.View(piece, piece+1)
				if _, err := view.WriteTo(&got); err != nil {
					t.Fatal(err)
				}
				view.Release()
			}
			if !bytes.Equal(got.Bytes(), want[i]) {
				t.Fatalf("the views of buffer %d have other bytes", i)
			}
			// Each write is a run of one byte, which no other has.
			latest := -1
			for piece, err := range buffer.Pieces() {
				if err != nil || int(piece[0]) == latest {
					t.Fatalf("buffer %d cut write %d: %v", i, latest, err)
				}
				latest = int(piece[len(piece)-1])
			}
			buffer.Release()
		}
		if err := store.Close(); err != nil || store.held != 0 {
			t.Fatalf("%d bytes are still held: %v", store.held, err)
		}
	})
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("spill files are left: %v", left)
	}
}
