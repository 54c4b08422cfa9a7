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

// sample is some messages of a schema. Only the nodes in view are looked for in them.
type sample struct {
	// top tells which state of which schema they were matched with.
	top      *design.Node
	messages []matchedMessage
}

// matchedMessage is a message, with the schema's node for each of its first nodes.
type matchedMessage struct {
	*inspect.Message
	at       scene.Spot
	declared []*design.Node
}

// occurrences returns the first few of a node, from whichever stage has messages of its schema.
func occurrences(s *scene.Scene, n *design.Node) []occurrence {
	return occurrencesUpTo(s, n, maxOccurrences)
}

// sampledValues returns all the values of a field that were sampled, but for blank ones.
func sampledValues(s *scene.Scene, n *design.Node) (values []string) {
	for _, each := range occurrencesUpTo(s, n, maxNodesSampled) {
		if value := strings.TrimSpace(each.value); value != "" {
			values = append(values, value)
		}
	}
	return values
}

func occurrencesUpTo(s *scene.Scene, n *design.Node, most int) []occurrence {
	var found []occurrence
	for _, m := range sampleOf(s, n.Schema()) {
		for i, declared := range m.declared {
			if declared != n {
				continue
			}
			at := m.at
			at.Node = i
			found = append(found, occurrence{at, m.Nodes[i].Value, m.Nodes[i].Source})
			if len(found) == most {
				return found
			}
		}
	}
	return found
}

func sampleOf(s *scene.Scene, schema *design.Schema) []matchedMessage {
	known := scene.Recall[sample](s.Run().Memo)
	if known.top == schema.Top() {
		return known.messages
	}
	*known = sample{top: schema.Top()}
	for _, stage := range s.Run().Stages {
		known.messages = matchStage(schema, open(s, schema.Path).members, stage, s.Run().Done)
		if len(known.messages) > 0 {
			break
		}
	}
	return known.messages
}

// matchStage returns the first of a stage's messages that are of a schema.
func matchStage(schema *design.Schema, members memberLists, stage *inspect.Stage, isDone bool) (messages []matchedMessage) {
	budget := maxNodesSampled
	for _, row := range rowsToSample(stage, isDone) {
		if budget <= 0 && stage.Row(row).Role == "" {
			continue
		}
		m := stage.Message(row)
		budget -= len(m.Nodes)
		declared := members.match(schema, m, maxNodesSampled)
		if slices.ContainsFunc(declared, func(n *design.Node) bool { return n != nil }) {
			messages = append(messages, matchedMessage{m, scene.Spot{Stage: stage.ID(), Row: row}, declared})
		}
	}
	return messages
}

// rowsToSample returns a stage's first rows, and once the run is done its last two, which may be the trailer and filler.
func rowsToSample(stage *inspect.Stage, isDone bool) []int {
	var rows []int
	for row := range min(stage.Len(), maxRowsSampled) {
		rows = append(rows, row)
	}
	for row := max(stage.Len()-2, maxRowsSampled); isDone && row < stage.Len(); row++ {
		rows = append(rows, row)
	}
	return rows
}

// memberLists has the members of each record that was met, since every message asks for the same.
type memberLists map[*design.Node][]member

type member struct {
	node    *design.Node
	step    string
	repeats bool
}

func (lists memberLists) of(record *design.Node) []member {
	if lists[record] == nil {
		nodes := record.Members()
		lists[record] = make([]member, len(nodes))
		for i, n := range nodes {
			lists[record][i] = member{n, n.Step(), n.Repeats()}
		}
	}
	return lists[record]
}

// match returns the schema's node, or nil, for each of a message's first nodes. It goes by names.
func (lists memberLists) match(schema *design.Schema, m *inspect.Message, most int) []*design.Node {
	nodes := make([]*design.Node, min(len(m.Nodes), most))
	searches := make([]*memberSearch, len(nodes))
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
			if searches[node.Parent] == nil {
				searches[node.Parent] = &memberSearch{members: lists.of(nodes[node.Parent])}
			}
			nodes[i] = searches[node.Parent].find(step)
		}
	}
	return nodes
}

// memberSearch finds the members for the children of one element, in turn.
//
// A record may have several members of one name, such as Filler, so each search starts where the one before ended.
// That also makes it one step for each field, however many there are.
type memberSearch struct {
	members []member
	next    int
}

func (search *memberSearch) find(step string) *design.Node {
	for tried := range search.members {
		at := (search.next + tried) % len(search.members)
		candidate := &search.members[at]
		if candidate.step != step {
			continue
		}
		search.next = at
		if !candidate.repeats {
			search.next++
		}
		return candidate.node
	}
	return nil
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
		return memberLists{}.match(schema, m, at.Node+1)[at.Node]
	}
	return nil
}
