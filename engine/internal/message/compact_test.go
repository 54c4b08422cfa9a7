package message_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

func TestCompactMessagesOutliveTheirWindow(t *testing.T) {
	batch, id, extra := property.Define("urn:p", "Batch"), property.Define("urn:p", "Id"), property.Define("urn:p", "Extra")
	const count = 500
	bodyOf := func(i int) string { return fmt.Sprintf(`<a n="%d"><b>%0*d</b></a>`, i, i*10, i) }
	contextOf := func(i int, number string) property.List {
		context := property.List{{Definition: batch, Value: "one"}, {Definition: id, Value: number, Promoted: i%2 == 0}, {Definition: extra, Value: "x"}}
		if i%50 == 49 {
			slices.Reverse(context)
		}
		return context[:1+i%3]
	}

	var compactor message.Compactor
	var kept []*message.Compact
	for i := range count {
		window := []byte(bodyOf(i))
		document, err := xmldoc.ParseText(&xmldoc.Tree{}, xmldoc.String(window))
		if err != nil {
			t.Fatal(err)
		}
		number := document.FirstElement().AttrText("n")
		kept = append(kept, compactor.Compact(&message.Lent{Document: document}, contextOf(i, number)))
		clear(window)
	}

	for i, compact := range kept {
		m := compact.Own()
		if body := string(m.Body().Bytes()); body != bodyOf(i) {
			t.Fatalf("message %d is %s", i, body)
		}
		if !slices.Equal(m.Context, contextOf(i, fmt.Sprint(i))) {
			t.Fatalf("message %d has the context %v", i, m.Context)
		}
	}
}
