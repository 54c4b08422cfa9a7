package artefact

import (
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

type lendingFS struct{ fstest.MapFS }

func (l lendingFS) Lend(name string) ([]byte, bool) { return l.MapFS[name].Data, true }

func TestALentFileIsNotCopiedAndCanStillBeTriedWithEdits(t *testing.T) {
	data := []byte("<old/>")
	files := NewFiles(lendingFS{fstest.MapFS{"a.xsd": {Data: data}}})
	if got, err := files.Read("a.xsd"); err != nil || &got[0] != &data[0] {
		t.Errorf("it was copied: %v", err)
	}
	edited, err := files.WithEdits([]diag.Edit{{File: "a.xsd", Span: diag.Span{Start: 1, End: 4}, Text: "new"}})
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := edited.Read("a.xsd"); string(got) != xmldoc.ByteOrderMark+"<new/>" {
		t.Errorf("got %q", got)
	}
}
