package roles

import (
	"slices"
	"testing"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

func TestAnOutlineOutlivesItsWindow(t *testing.T) {
	window := []byte(`<a n="1">two</a>`)
	document, err := xmldoc.ParseText(&xmldoc.Tree{}, xmldoc.String(window))
	if err != nil {
		t.Fatal(err)
	}
	var kept outline
	kept.add(document)
	clear(window)
	if !slices.Equal(kept.values, []string{"1", "two"}) {
		t.Errorf("it has %q", kept.values)
	}
}
