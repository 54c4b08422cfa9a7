package app

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/debatch/debatch/internal/app/editors"
	"github.com/debatch/debatch/internal/app/opening"
	"github.com/debatch/debatch/internal/app/protocol"
	"github.com/debatch/debatch/internal/app/scene"
)

// quietHost only encodes its frames, as the worker does.
type quietHost struct{ last *Frame }

func (*quietHost) Poll() []Request { return nil }

func (h *quietHost) Post(frame *Frame) {
	h.last = frame
	_, _ = json.Marshal(frame)
}

// These benchmarks are for profiling. The figures that count are those in a browser: see e2e.

func BenchmarkEdit(b *testing.B) {
	for editor, name := range []string{"input", "schema"} {
		b.Run(name, func(b *testing.B) {
			host := &quietHost{}
			s := NewSession(host)
			s.Handle(requests(opening.Open{}))
			frame := host.last.Editors[editor]
			for b.Loop() {
				s.Handle(requests(editors.Edit{Pane: frame.Pane, Key: frame.Key, Edits: []protocol.TextEdit{{}}, Joins: true}))
			}
		})
	}
}

func BenchmarkTenMegabytes(b *testing.B) {
	s := NewSession(&quietHost{})
	s.Handle(requests(opening.Open{}))
	input := s.scene.Files[s.scene.InputName()]
	orders := bytes.SplitAfterN(input, []byte("\n"), 3)[2]
	large := append(bytes.Clone(input), bytes.Repeat(orders, 10_000_000/len(orders))...)
	b.SetBytes(int64(len(large)))
	for b.Loop() {
		s.Handle(requests(dropOn(scene.InputPane, map[string][]byte{"large.txt": large})))
	}
}
