package designer

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/design"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
)

// The sample's values are taken from the run's first messages, up to these bounds, so that a large input costs no more.
const (
	maxRowsSampled  = 60
	maxNodesSampled = 8000
	maxOccurrences  = 4
)

// occurrence is a node of a message that a node of the schema stands for.
type occurrence struct {
	at    scene.Spot
	value string
	// source is its place in the input, if it came straight from there.
	source inspect.Span
}

type sampled struct {
	top   *design.Node
	found map[*design.Node][]occurrence
}

// occurrences returns the first few of each node, from whichever stage has messages of the schema.
func occurrences(s *scene.Scene, schema *design.Schema) map[*design.Node][]occurrence {
	known := scene.Recall[sampled](s.Run().Memo)
	if known.top == schema.Top() {
		return known.found
	}
	*known = sampled{schema.Top(), map[*design.Node][]occurrence{}}
	for _, stage := range s.Run().Stages {
		if len(known.found) == 0 {
			known.take(schema, stage)
		}
	}
	return known.found
}

func (known *sampled) take(schema *design.Schema, stage *inspect.Stage) {
	budget := maxNodesSampled
	for _, row := range rowsToSample(stage) {
		if budget <= 0 && stage.Row(row).Role == "" {
			continue
		}
		m := stage.Message(row)
		budget -= len(m.Nodes)
		for i, n := range match(schema, m, maxNodesSampled) {
			if n != nil && len(known.found[n]) < maxOccurrences {
				at := scene.Spot{Stage: stage.ID(), Row: row, Node: i}
				known.found[n] = append(known.found[n], occurrence{at, m.Nodes[i].Value, m.Nodes[i].Source})
			}
		}
	}
}

// rowsToSample returns a stage's first rows, and its last two, which may be the trailer and filler.
func rowsToSample(stage *inspect.Stage) []int {
	var rows []int
	for row := range min(stage.Len(), maxRowsSampled) {
		rows = append(rows, row)
	}
	for row := max(stage.Len()-2, maxRowsSampled); row < stage.Len(); row++ {
		rows = append(rows, row)
	}
	return rows
}

// match returns the schema's node, or nil, for each of a message's first nodes.
//
// It goes by names. A record may have several members of one name, such as Filler, so the search for each child starts
// where that for the one before ended. That also makes it one step for each field, however many there are.
func match(schema *design.Schema, m *inspect.Message, most int) []*design.Node {
	type place struct {
		members []*design.Node
		next    int
	}
	nodes := make([]*design.Node, min(len(m.Nodes), most))
	places := map[int]*place{}
	for i := range nodes {
		node := &m.Nodes[i]
		step := node.LocalName()
		if node.Kind == inspect.Attribute {
			step = "@" + step
		}
		switch {
		case node.Kind > inspect.Attribute:
		case node.Parent < 0:
			nodes[i] = rootFor(schema, m, step)
		case nodes[node.Parent] != nil:
			if places[node.Parent] == nil {
				places[node.Parent] = &place{members: nodes[node.Parent].Members()}
			}
			p := places[node.Parent]
			for tried := range p.members {
				if at := (p.next + tried) % len(p.members); p.members[at].Step() == step {
					nodes[i] = p.members[at]
					p.next = at
					if !nodes[i].Repeats() {
						p.next++
					}
					break
				}
			}
		}
	}
	return nodes
}

// rootFor returns the node of a message's root. In an envelope that is no root of the schema.
func rootFor(schema *design.Schema, m *inspect.Message, name string) *design.Node {
	fits := func(n *design.Node) bool {
		return n.IsMember() && n.Step() == name && strings.TrimPrefix(n.Namespace()+"#"+name, "#") == m.Type()
	}
	nodes := schema.Top().Children()
	if !schema.IsFlat() && !slices.ContainsFunc(nodes, fits) {
		nodes = schema.Distinct()
	}
	if at := slices.IndexFunc(nodes, fits); at >= 0 {
		return nodes[at]
	}
	return nil
}

// nodeAt returns the schema's node for a node of a message, or nil.
func nodeAt(s *scene.Scene, schema *design.Schema, at scene.Spot) *design.Node {
	if m := s.MessageAt(at); m != nil && at.Node >= 0 && at.Node < len(m.Nodes) {
		return match(schema, m, at.Node+1)[at.Node]
	}
	return nil
}
