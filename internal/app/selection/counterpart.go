package selection

import (
	"slices"
	"sort"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
)

// followed is what has been worked out for one selection. Each part waits until it is asked for.
type followed struct {
	of            scene.Spot
	path          *inspect.Path
	counterparts  map[inspect.StageID]scene.Spot
	mapRuns       map[string]*inspect.MapRun
	lighting      map[string]inspect.Lighting
	absences      []inspect.Absence
	knowsAbsences bool
	// offset is where in a message of text the selection was made, or -1.
	offset int
}

func follow(s *scene.Scene) *followed {
	f := scene.Recall[followed](s.Run().Memo)
	if f.counterparts == nil || f.of != s.Selection() {
		f.restart(s.Selection(), -1)
	}
	return f
}

func (f *followed) restart(at scene.Spot, offset int) {
	*f = followed{
		of: at, offset: offset,
		counterparts: map[inspect.StageID]scene.Spot{}, mapRuns: map[string]*inspect.MapRun{}, lighting: map[string]inspect.Lighting{},
	}
}

// Path returns all that the selected node came from and went into. It traces the maps on its way, for its messages alone.
func Path(s *scene.Scene) *inspect.Path {
	f := follow(s)
	if f.path == nil {
		f.path = s.Run().PathOf(inspect.Place(f.of), f.offset)
	}
	return f.path
}

// TiesIn returns the nodes of one message that are on the selection's path, in order.
func TiesIn(s *scene.Scene, stage inspect.StageID, row int) Ties {
	all := Path(s).Ties[stage]
	first := sort.Search(len(all), func(i int) bool { return all[i].Row >= row })
	end := sort.Search(len(all), func(i int) bool { return all[i].Row > row })
	return all[first:end]
}

// Ties are those of one message.
type Ties []inspect.Tie

// ClassOf returns the class that lights a node: lit if a value flows there, sways if the tie is weaker, and else "".
func (ties Ties) ClassOf(node int) string {
	i, isTied := slices.BinarySearchFunc(ties, node, func(t inspect.Tie, node int) int { return t.Node - node })
	if !isTied {
		return ""
	}
	return ClassOf(ties[i].Role)
}

// ClassOf returns the class that lights what has a role.
func ClassOf(role inspect.Role) string {
	if role == inspect.Gives {
		return "lit"
	}
	return "sways"
}

// Counterpart returns the one spot that stands for the selection at another stage: the first node that its value comes from
// or goes into or, for a record, the innermost node around all those. Where there is none, it is the first message that the
// selected one was made from or went into.
func Counterpart(s *scene.Scene, stage inspect.StageID) scene.Spot {
	f := follow(s)
	if stage == f.of.Stage {
		return f.of
	}
	at, known := f.counterparts[stage]
	if !known {
		at = tiedSpot(s, stage)
		if at.Row < 0 {
			at = RelatedMessage(s, f.of, stage)
		}
		f.counterparts[stage] = at
	}
	return at
}

func tiedSpot(s *scene.Scene, stage inspect.StageID) scene.Spot {
	at := scene.Spot{Stage: stage, Row: -1, Node: -1}
	ties := Path(s).Ties[stage]
	isDirect := func(t inspect.Tie) bool { return t.Role == inspect.Gives && !t.IsByPort }
	first := slices.IndexFunc(ties, isDirect)
	if first < 0 {
		first = slices.IndexFunc(ties, func(t inspect.Tie) bool { return t.Role == inspect.Gives })
	}
	if first < 0 {
		return at
	}
	at.Row = ties[first].Row
	at.Node = ties[first].Node
	if selected := s.Selection(); s.MessageAt(selected).Nodes[selected.Node].Kind != inspect.Record {
		return at
	}
	nodes := s.MessageAt(at).Nodes
	for _, tie := range TiesIn(s, stage, at.Row) {
		for isDirect(tie) && nodes[at.Node].End <= tie.Node && nodes[at.Node].Parent >= 0 {
			at.Node = nodes[at.Node].Parent
		}
	}
	return at
}

// RelatedMessage returns the first message of a stage that the one at a spot was made from or went into.
func RelatedMessage(s *scene.Scene, from scene.Spot, stage inspect.StageID) scene.Spot {
	at := scene.Spot{Stage: stage, Row: -1, Node: -1}
	m, there := s.MessageAt(from), s.StageAt(stage)
	if m == nil || there == nil || m.Role != "" {
		return at
	}
	if rows := s.StageAt(from.Stage).RowsAt(from.Row, there); len(rows) > 0 {
		at.Row = rows[0]
	}
	return at
}

// MapRun returns the way through a map of the selected message or, with none, of the first. It is nil if there is no such way.
func MapRun(s *scene.Scene, file string) *inspect.MapRun {
	f := follow(s)
	run, known := f.mapRuns[file]
	if !known {
		at := f.of
		if m := s.MessageAt(at); m == nil || m.Role != "" {
			at = s.FirstMessage(inspect.ReceiveID)
		}
		run = s.Run().MapRun(file, inspect.Place(at), Path(s))
		f.mapRuns[file] = run
	}
	return run
}

// Lit returns the links and functoids of a map that are on the selection's path.
func Lit(s *scene.Scene, file string) inspect.Lighting {
	f := follow(s)
	lit, known := f.lighting[file]
	if !known {
		lit = Path(s).Lighting(file)
		f.lighting[file] = lit
	}
	return lit
}
