package group

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/lifetime"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/pipeline/step"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// joiner prepares messages for their groups, on one lane. Where no one message will need telling apart,
// it gathers all those of a window that share a key, so that the commit handles each key once.
type joiner struct {
	*Gathering
	lane     *lane.Lane
	isMerged bool
	// gathers says that neither max, separate nor an observer needs each message on its own.
	gathers bool
	matcher *xmldoc.Matcher
	// packed is the message at hand.
	packed []byte

	// window is the lane's count of resets when byKey was last cleared.
	window int
	byKey  map[string]*arrival
	// arrivals are reused from window to window. The first used are taken.
	arrivals []*arrival
	used     int
}

// arrival is one or more messages on their way to a group.
type arrival struct {
	count int
	// data is the messages as packed XML. For a merged group it is their children, and opening the start tag of their
	// roots. For a group kept separate it is a message in the stored form, whose body is packed.
	data       []byte
	opening    string
	properties property.List
	originals  []byte
	// row is what Sink.Row gave for the message.
	row int
}

// originalsPart names the part in which a message of a group kept separate has its own stored originals.
const originalsPart = "originals"

// appendMember appends a message of a group kept separate, in the stored form.
func appendMember(dst []byte, seq int, properties property.List, body, originals []byte) []byte {
	return message.AppendStored(dst, seq, properties, message.Part{Data: body}, message.Part{Name: originalsPart, Form: message.Bytes, Data: originals})
}

// maxGathered bounds the buffers that a joiner keeps from one window for the next.
const maxGathered = 1 << 20

// Bind implements step.Action. Results come later, when a group closes; only a ready-made multi-part message goes to next.
func (g *Gathering) Bind(l *lane.Lane, next lane.Handler) lane.Handler {
	j := &joiner{Gathering: g, lane: l, isMerged: g.isMerged(), matcher: g.stencils.NewMatcher(), byKey: map[string]*arrival{}}
	j.gathers = g.max == 0 && !g.separate && !l.Run.IsObserved()
	var alreadyJoined *step.Mapper
	if g.parts != nil {
		alreadyJoined = g.parts.NewMapper(l)
	}
	return func(m *message.Lent) error {
		root, err := m.Root()
		if err != nil {
			return l.Fail(g.stage, m, err)
		}
		if alreadyJoined != nil && root.Name().Space == step.AggregateSpace {
			return alreadyJoined.Send(m, m.Document, next)
		}
		if j.isMerged && !root.FirstElement().Valid() && !xmldoc.IsBlank(root.Text()) {
			problem := diag.Errorf("group-mismatch", "%s holds only text, which would run together under one root", root.Name().Local)
			return l.Fail(g.stage, m, problem.Hintf(envelopeHint))
		}
		key, err := g.key(l, m)
		if err != nil {
			return l.Fail(g.stage, m, err)
		}
		l.ReportWarnings()
		j.add(m, root, key)
		return nil
	}
}

// add notes a message for its group. It extends the window's latest arrival for the key if it may, and otherwise starts
// one, with an event of its own. A message that can fail alone never shares an arrival, which could not be rewound.
func (j *joiner) add(m *message.Lent, root xmldoc.Node, key string) {
	l := j.lane
	if j.window != l.Resets {
		j.window = l.Resets
		j.used = 0
		clear(j.byKey)
	}
	keepsOriginals := l.Recoverable || j.keepsOriginals
	gathers := j.gathers && !keepsOriginals
	opening := j.pack(m, root)
	if gathers && j.extend(j.byKey[key], m, opening) {
		return
	}
	a := j.nextArrival()
	if row := l.Run.Sink.Row; row != nil {
		a.row = row(j.stage.From)
	}
	a.opening = opening
	a.properties = l.HoldProperties(m.Properties)
	if keepsOriginals {
		a.originals = l.HoldOriginals(m)
	}
	if j.separate {
		a.data = appendMember(a.data, m.Seq, m.Properties, j.packed, a.originals)
		a.originals = nil
	} else {
		a.data = append(a.data, j.packed...)
	}
	key = l.HoldText(key)
	if gathers {
		j.byKey[key] = a
	}
	l.Add(lane.Event{To: j.Gathering, Seq: m.Seq, Offset: m.Span.Start, Key: key, Extra: a})
}

// pack leaves a message in j.packed. For a merged group it returns the root's start tag.
func (j *joiner) pack(m *message.Lent, root xmldoc.Node) (opening string) {
	j.packed = lifetime.Recycle(j.packed)
	if j.isMerged {
		j.packed, opening = j.matcher.PackInside(j.packed, root)
	} else {
		j.packed = j.matcher.Pack(j.packed, j.kept(m, root))
	}
	return opening
}

// kept returns what a group holds of a message. One that stays whole keeps the comments and instructions around its root.
// Text there, such as a map's DOCTYPE, could not be read back.
func (j *joiner) kept(m *message.Lent, root xmldoc.Node) xmldoc.Node {
	if j.wrapper == nil && !j.separate {
		return root
	}
	for child := m.Document.FirstChild(); child.Valid(); child = child.NextSibling() {
		if child.Kind() == xmldoc.Text {
			return root
		}
	}
	return m.Document
}

// nextArrival returns an arrival of one message, with an empty buffer.
func (j *joiner) nextArrival() *arrival {
	if j.used == len(j.arrivals) {
		j.arrivals = append(j.arrivals, &arrival{})
	}
	a := j.arrivals[j.used]
	j.used++
	// A buffer that one busy key has grown is not kept for every place in the list.
	if cap(a.data)*j.used > maxGathered {
		a.data = nil
	}
	*a = arrival{count: 1, data: lifetime.Recycle(a.data)}
	return a
}

// extend adds the message at hand to an arrival, unless there is none, or its header or the spelling of its root is another.
func (j *joiner) extend(a *arrival, m *message.Lent, opening string) bool {
	if a == nil || a.opening != opening || j.partsByHeader && j.headerOf(a.properties) != j.headerOf(m.Properties) {
		return false
	}
	a.data = append(a.data, j.packed...)
	a.count++
	a.properties.KeepAgreed(m.Properties)
	return true
}
