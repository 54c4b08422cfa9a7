package protocol

import (
	"fmt"
	"slices"
	"strings"
)

// Seam stands between the pieces of a frame's HTML. Each item of a long list is one piece.
const Seam = "<!---->"

// lookAhead is how many pieces in a row may be gone or changed, and those after them still be recognised.
const lookAhead = 200

// Abridger shortens the HTML of the frames that go to one page. In the place of pieces that the last HTML had too, it
// writes <!--same FIRST END-->, which is a range of their indexes in that. Its zero value is ready to use.
type Abridger struct {
	last []string
}

// Abridge returns the HTML to send for a frame. Pieces seldom change their order, so it goes through both lists once.
func (a *Abridger) Abridge(frame *Frame) string {
	if frame.HTML == "" {
		return ""
	}
	last, pieces := a.last, frame.Pieces
	a.last = pieces
	if pieces == nil {
		return frame.HTML
	}
	var sent []string
	for end := 0; len(pieces) > 0; {
		skipped := slices.Index(last[end:min(end+lookAhead, len(last))], pieces[0])
		if skipped < 0 {
			sent = append(sent, pieces[0])
			pieces = pieces[1:]
			continue
		}
		first := end + skipped
		for end = first; len(pieces) > 0 && end < len(last) && last[end] == pieces[0]; end++ {
			pieces = pieces[1:]
		}
		sent = append(sent, fmt.Sprintf("<!--same %d %d-->", first, end))
	}
	return strings.Join(sent, Seam)
}
