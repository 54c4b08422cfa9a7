package selection

import (
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
)

// HueOf returns the class that tints a message.
func HueOf(s *scene.Scene, stage inspect.StageID, row int) string {
	switch outline := s.StageAt(stage).Row(row); {
	case outline.Role != "":
		return "hue-frame"
	case outline.Failed || stage == inspect.ReceiveID && s.Run().IsSuspended(outline.Seq):
		return "hue-bad"
	case outline.Merged:
		return "hue-" + strconv.Itoa(row%2)
	default:
		return "hue-" + strconv.Itoa((outline.Seq+1)%2)
	}
}

// LinkOf returns what all the marks and rows of one spot share, so that they light up together.
func LinkOf(at scene.Spot) string {
	return string(at.Stage) + "." + strconv.Itoa(at.Row) + "." + strconv.Itoa(at.Node)
}

// TitleOf names a message or another part of an interchange.
func TitleOf(row inspect.Row) string {
	switch {
	case row.Role != "":
		return strings.ToUpper(row.Role[:1]) + row.Role[1:]
	case row.Merged:
		return "Group from message " + ui.Count(row.Seq)
	}
	return "Message " + ui.Count(row.Seq)
}

// PathOf names a node by its last few ancestors below the root.
func PathOf(m *inspect.Message, node int) string {
	if m.IsText() {
		return "text"
	}
	path := m.Path(node)
	var names []string
	for _, i := range path[min(max(len(path)-3, 1), len(path)-1):] {
		names = append(names, m.Nodes[i].LocalName())
	}
	return strings.Join(names, " › ")
}
