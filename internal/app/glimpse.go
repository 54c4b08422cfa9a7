package app

import (
	"strings"

	"github.com/debatch/debatch/internal/app/designer"
	"github.com/debatch/debatch/internal/app/protocol"
	"github.com/debatch/debatch/internal/app/ui"
)

// glimpseFrom is the size of a schema and its input from which a run takes longer than the page does to draw the designer.
const glimpseFrom = 128 << 10

// glimpse shows an edit in the designer before the run that follows from it, so that the tree does not wait for a wide
// schema or a large input to be run. The values beside the nodes are still those of the run before.
func (session *Session) glimpse() {
	s := session.scene
	before := s.TakeSuperseded()
	isSettled := !s.Due.Draft && !s.Due.Roles
	if before == nil || !isSettled || !designer.ShowsTree(s) || len(s.Files[s.Tab()])+len(s.Files[s.InputName()]) < glimpseFrom {
		return
	}
	s.Result = before
	s.Next.Designer = strings.Join(ui.Render(designer.View(s)), protocol.Seam)
	s.Next.Focus = s.View.Passing.Focus
	s.Result = nil
	session.post(false)
}
