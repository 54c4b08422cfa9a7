package diag

import (
	"fmt"
	"strings"
	"testing"
)

func TestMaskHidesValuesAndKeepsNames(t *testing.T) {
	card := Value("4111-22")
	cause := fmt.Errorf("parsing: %w", Phrasef("%q is no number", card))
	d := Errorf("x", "field %q holds %s", "Card", card).
		Hintf("change %s", Join([]Phrase{Phrasef("%s", card), Phrasef("Card")}, " or ")).
		Notef("cause", Location{}, "%v", cause).
		WithFix(Fix{Title: "Use the tag 4111", QuotesInput: true})
	d.Restatef("in the header, %s", d.Statement())
	if got := d.Render(); strings.Count(got, "4111-22") != 3 {
		t.Errorf("before masking:\n%s", got)
	}
	d.Mask()
	want := `error: in the header, field "Card" holds ****-**
  cause: "****-**" is no number
  hint: change ****-** or Card
`
	if got := d.Render(); got != want || d.Fix != nil {
		t.Errorf("fix %v, text:\n%s", d.Fix, got)
	}
}

func TestAnAcceptedEntryCoversWhatItNames(t *testing.T) {
	offered := Errorf("extra-fields", "too many").Acceptable("Note").Accept
	accepted := Accepted{offered, "header-row"}
	if !accepted.Has("extra-fields", "Note") || !accepted.Has("header-row", "Row") {
		t.Errorf("%v lacks what it names", accepted)
	}
	if accepted.Has("extra-fields", "Amount") || accepted.Has("bad-date", "Note") {
		t.Errorf("%v has more than it names", accepted)
	}
}
