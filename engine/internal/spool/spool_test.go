package spool

import (
	"bytes"
	"os"
	"testing"

	"pgregory.net/rapid"
)

func TestBuffersKeepTheirBytesWhenTheySpill(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	rapid.Check(t, func(t *rapid.T) {
		store := Store{limit: rapid.IntRange(1, 300_000).Draw(t, "limit"), Lasts: rapid.Bool().Draw(t, "lasts")}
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
