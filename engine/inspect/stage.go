package inspect

import (
	"slices"
	"sort"
	"strings"

	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/outcome"
)

// Group says what a group held and why it closed.
type Group = message.Group

// Row is what a list shows of a message.
type Row struct {
	// Seq counts from 1 the messages that left the disassembler. A group has that of its first member.
	Seq int
	// Role is "header", "trailer" or "filler" for the parts of a flat file that are not messages, or "envelope".
	Role string
	// Failed says that the message was suspended in this stage.
	Failed bool
	// Source is the message's origin in the input. It is empty after a group. For a port's header or trailer,
	// it is the place in the output.
	Source Span
	// Group is the last that the message was in. Merged says that it is that group, and not one of its members.
	Group  *Group
	Merged bool
}

// Origins returns the sequence numbers of the messages that went into this one.
func (r Row) Origins() []int {
	if r.Merged {
		return r.Group.Members
	}
	return []int{r.Seq}
}

// Stage is the messages that left one part of the pipeline, or failed in it.
type Stage struct {
	// Messages counts the rows that have no role, and Failed those among them that were suspended here.
	Messages, Failed int

	run    *Run
	merges bool
	plan   *PlannedStage
	// blocks has the rows from first up to length. They start at 0 unless the run is the detail of one section.
	blocks        []*[blockSize]record
	first, length int
	// headers are the rows that have that role.
	headers   []int
	groups    []*Group
	lastGroup *Group
	outputs   []*Output
	// These are for a run that keeps no output. singles counts the files of one message. repeats has the number that each
	// got for a name that was taken, as far as the last that got one. batches has the outputs by their keys.
	singles int
	repeats []int32
	batches map[string]*batch
	// gatheredInto is for a brief run. It has, by the rows of the stage before, one more than the row that each went into, or 0.
	gatheredInto []*[gatheredBlock]int32
	// frames holds the headers and trailers that have been read back from outputs, by row.
	frames map[int]*record
	// cache holds the messages unpacked lately, and cached counts their nodes.
	cache  map[int]*Message
	cached int
	// derivations holds those worked out lately, by row, and derived is their cost.
	derivations map[int]*derivation
	derived     int
}

const (
	blockSize   = 512
	cachedNodes = 100_000
)

var roles = [...]string{"", "header", "trailer", "filler", envelopeRole}

// record has no pointers, so the collector never looks at the records of a large run.
type record struct {
	seq, start, end int32
	group           int32 // one more than its index in groups
	// from is the row of the stage before that this was made from, or -1. rank counts the earlier rows made from the same.
	from, rank int32
	role       uint8
	// isGathered says that it was made from a group, here. isSkipped says that the step's filter let it pass untouched.
	isGathered, isSkipped bool
	failed                bool
	document, context     extent
}

// keeper returns the stage that has a row in its blocks. In a brief run, that is this stage in the row's section.
func (s *Stage) keeper(row int) *Stage {
	x := s.run.index
	if x == nil || row >= s.length {
		return s
	}
	return s.run.detailOf(x.sectionOf(s, row)).Stages[s.plan.Index]
}

func (s *Stage) record(row int) *record {
	if row >= s.length {
		return s.frame(row)
	}
	keeper := s.keeper(row)
	if row >= keeper.length {
		// Only a script that ran out of time can end a section sooner than it ended in the run.
		return &record{from: -1}
	}
	row -= keeper.first
	return &keeper.blocks[row/blockSize][row%blockSize]
}

// count gives a message a row, and keeps nothing of it.
func (s *Stage) count(o *outcome.Observation) {
	switch o.Role {
	case "":
		s.Messages++
	case "header":
		s.headers = append(s.headers, s.length)
	}
	s.length++
}

func (s *Stage) add(o *outcome.Observation, document extent) {
	if (s.length-s.first)%blockSize == 0 {
		s.blocks = append(s.blocks, new([blockSize]record))
	}
	s.count(o)
	r := s.record(s.length - 1)
	*r = record{seq: int32(o.Seq), document: document, context: s.run.store.packContext(o)}
	if o.Source != nil {
		source := sourceOf(o)
		r.start = int32(source.Start)
		r.end = int32(source.End)
	}
	if o.Role != "" {
		r.role = uint8(slices.Index(roles[:], o.Role))
	}
	if o.Group != nil {
		if o.Group != s.lastGroup {
			group := *o.Group
			s.groups = append(s.groups, &group)
			s.lastGroup = o.Group
		}
		r.group = int32(len(s.groups))
	}
	s.noteLineage(o)
}

// sourceOf returns a message's place in the input.
func sourceOf(o *outcome.Observation) Span {
	return Span{Start: o.Source.Before.Text + o.Span.Start, End: o.Source.Before.Text + o.Span.End}
}

// ID returns the stage's name in its graph.
func (s *Stage) ID() StageID { return s.plan.ID }

// Kind says what the stage does.
func (s *Stage) Kind() StageKind { return s.plan.Kind }

// Len returns the number of rows.
func (s *Stage) Len() int { return s.length }

// Row returns the outline of one message.
func (s *Stage) Row(row int) Row {
	r := s.record(row)
	outline := Row{Seq: int(r.seq), Role: roles[r.role], Failed: r.failed, Source: Span{Start: int(r.start), End: int(r.end)}}
	if r.group > 0 {
		outline.Group = s.keeper(row).groups[r.group-1]
		outline.Merged = s.merges
	}
	return outline
}

// RowAfter returns the first row of the disassembler's stage that ends after an offset in the input, or Len.
func (s *Stage) RowAfter(offset int) int {
	first, end := 0, s.length
	if x := s.run.index; x != nil && end > 0 {
		first, end = x.rowsOf(s, x.sectionAt(offset))
	}
	return first + sort.Search(end-first, func(i int) bool { return int(s.record(first+i).end) > offset })
}

// Preview returns the name of a message's root and its first few values, without unpacking the rest.
func (s *Stage) Preview(row int) (root string, values []string) {
	const most, furthest = 6, 200
	tokens := s.keeper(row).run.store.tokens(s.record(row).document)
	for range furthest {
		t, ok := tokens.next()
		if !ok || len(values) == most {
			break
		}
		if t.kind == openToken && root == "" {
			root = t.name.Local
		}
		if value := strings.TrimSpace(t.value); value != "" && (t.kind == closeToken || t.kind == textToken || t.kind == attributeToken) {
			values = append(values, value)
		}
	}
	return root, values
}

// Message returns one message in full.
func (s *Stage) Message(row int) *Message {
	if m := s.cache[row]; m != nil {
		return m
	}
	m := s.unpack(row)
	// One large message stays while the small ones around it, such as its header, come and go.
	s.cached += min(len(m.Nodes), cachedNodes/4) + 1
	if s.cache == nil || s.cached > cachedNodes {
		s.cache = map[int]*Message{}
		s.cached = 0
	}
	s.cache[row] = m
	return m
}
