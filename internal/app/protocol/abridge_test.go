package protocol

import (
	"strings"
	"testing"
)

func TestAFrameLeavesOutThePiecesOfTheLast(t *testing.T) {
	var abridger Abridger
	for _, step := range []struct {
		html, want string
		isWhole    bool
	}{
		{html: "head a b c d foot", want: "head a b c d foot"},
		{html: "head a b c d foot", want: "<!--same 0 6-->"},
		{html: "HEAD a c x d foot", want: "HEAD <!--same 1 2--> <!--same 3 4--> x <!--same 4 6-->"},
		{html: "", want: ""},
		{html: "HEAD d a", want: "<!--same 0 1--> <!--same 4 5--> a"},
		{html: "HEAD d", want: "HEAD d", isWhole: true},
		{html: "HEAD d a", want: "HEAD d a"},
	} {
		frame := &Frame{HTML: strings.ReplaceAll(step.html, " ", Seam)}
		if !step.isWhole {
			frame.Pieces = strings.Fields(step.html)
		}
		if got := strings.ReplaceAll(abridger.Abridge(frame), Seam, " "); got != step.want {
			t.Errorf("%q is sent as %q, want %q", step.html, got, step.want)
		}
	}
}
