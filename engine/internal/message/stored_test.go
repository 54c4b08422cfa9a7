package message

import (
	"bytes"
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

func twoMessages() []*Owned {
	card := property.Define("urn:p", "Card")
	card.Sensitive = true
	return []*Owned{
		{Seq: 7, Parts: []Part{{Data: []byte("<a>é</a>")}, {Name: "scan", Form: Bytes, Data: []byte{0, 0xFF}}}, Context: property.List{
			{Definition: card, Value: "4111", Origin: "header", Promoted: true},
			property.Dispute(property.Define("", "Region")),
		}},
		{Parts: []Part{{Form: Text, Data: bytes.Repeat([]byte("x"), 3<<20)}}},
	}
}

func TestStoredMessagesComeBackWhole(t *testing.T) {
	want := twoMessages()
	stored := want[1].AppendStored(want[0].AppendStored(nil))
	var got []*Owned
	for m, err := range Read(bytes.NewReader(stored)) {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, m)
	}
	clear(stored)
	if !cmp.Equal(want, got, cmpopts.EquateComparable(xmldoc.Node{}), cmp.Comparer(bytes.Equal), cmp.Comparer(func(a, b xmldoc.ID) bool { return a == b })) {
		t.Errorf("got %+v", got[0])
	}
}

func TestAStoredMessageThatIsCutShortIsDamaged(t *testing.T) {
	stored := twoMessages()[0].AppendStored(nil)
	for size := 1; size < len(stored); size++ {
		var last error
		for _, err := range Read(bytes.NewReader(stored[:size])) {
			last = err
		}
		if !errors.Is(last, ErrDamaged) {
			t.Fatalf("%d of %d bytes gave %v", size, len(stored), last)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(twoMessages()[0].AppendStored(nil))
	f.Fuzz(func(t *testing.T, stored []byte) {
		for m, err := range Read(bytes.NewReader(stored)) {
			if err == nil && len(m.AppendStored(nil)) > len(stored) {
				t.Errorf("%+v is larger than what it was read from", m)
			}
		}
	})
}
