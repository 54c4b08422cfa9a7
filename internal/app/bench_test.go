package app

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/debatch/debatch/internal/app/editors"
	"github.com/debatch/debatch/internal/app/mapper"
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

// BenchmarkEditOfALargeMap types a label in a map of one line and 750 links.
func BenchmarkEditOfALargeMap(b *testing.B) {
	var fields strings.Builder
	for i := range 750 {
		fmt.Fprintf(&fields, `<xs:element name="Field%d" type="xs:string"/>`, i)
	}
	schema := `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema"><xs:element name="Wide"><xs:complexType><xs:sequence>` +
		fields.String() + `</xs:sequence></xs:complexType></xs:element></xs:schema>`
	s := NewSession(&quietHost{})
	for _, action := range []scene.Action{
		opening.OpenBlank{}, dropOn("", map[string][]byte{"Wide.xsd": []byte(schema)}),
		mapper.AskForNewMap{}, mapper.CreateMap{}, mapper.LinkRecords{How: "name"},
	} {
		s.Handle(requests(action))
	}
	for label := 0; b.Loop(); label++ {
		s.Handle(requests(mapper.SetLinkProperty{Item: "l750", Property: "Label", Value: fmt.Sprint(label)}))
	}
	if notice := s.scene.View.Passing.Notice; notice != "" {
		b.Fatal(notice)
	}
}
