package group

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/lifetime"
	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/pipeline/step"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// joiner prepares messages for their groups, on one lane. Where no one message will need telling apart,
// it gathers all those of a window that share a key, so that the commit handles each key once. With max, any message
// may close a group or open one, which decides the order of all. So it then gathers only those that follow each other.
type joiner struct {
	*Gathering
	lane     *lane.Lane
	isMerged bool
	matcher  *xmldoc.Matcher
	// packed is the message at hand, and form says how a group kept separate has it.
	packed []byte
	form   message.Form

	// window is the lane's count of resets when the arrivals were last emptied.
	window int
	// latest has, by the end of its hash, the place of an identity's latest arrival, unless another has taken the entry since.
	latest [1 << 12]int32
	// arrivals are reused from window to window. The first used are taken.
	arrivals []*arrival
	used     int
	// afterLast is where the lane stood once the last of them had its event.
	afterLast lane.Mark
	// hasLookedAhead says that the arrivals have their likely groups. fetched only keeps the compiler from dropping reads.
	hasLookedAhead bool
	fetched        int
}

// arrival is one or more messages on their way to a group.
type arrival struct {
	from *joiner
	identity
	hash uint64
	// likely is an open group that had the arrival's hash when its window's commit began, or nil.
	likely *group

	count int
	// data is the messages as packed XML. For a merged group it is their children, and opening the start tag of their
	// roots. For a group kept separate it is messages in the stored form, whose bodies are packed.
	data       []byte
	opening    string
	properties property.List
	originals  []byte
	// row is what Sink.Row gave for the message.
	row int
	// later has each message after the first, if the step has a max.
	later []start
}

// start is where a message begins, in an arrival's data and in its window.
type start struct{ inData, seq, offset int }

// originalsPart names the part in which a message of a group kept separate has its own stored originals.
const originalsPart = "originals"

// packedForm marks the body of such a message as packed. Large ones, and those of earlier runs, are XML.
const packedForm = message.Bytes

// appendMember appends a message of a group kept separate, in the stored form.
func appendMember(dst []byte, seq int, properties property.List, body message.Part, originals []byte) []byte {
	if len(originals) == 0 {
		return message.AppendStored(dst, seq, properties, body)
	}
	// With room for both parts, a large body is not moved again.
	const roomForProperties = 4 << 10
	if size := len(body.Data) + len(originals); size >= memory.Large {
		dst = memory.Grow(dst, size+roomForProperties)
	}
	return message.AppendStored(dst, seq, properties, body, message.Part{Name: originalsPart, Form: message.Bytes, Data: originals})
}

// maxGathered bounds the buffers that a joiner keeps from one window for the next.
const maxGathered = 1 << 20

// Bind implements step.Action. Results come later, when a group closes; only a ready-made multi-part message goes to next.
func (g *Gathering) Bind(l *lane.Lane, next lane.Handler) lane.Handler {
	j := &joiner{Gathering: g, lane: l, isMerged: g.isMerged(), matcher: g.stencils.NewMatcher()}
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
		if g.repeater != nil {
			l.Add(lane.Event{To: g, Extra: &arrival{row: l.Run.Sink.Row(g.stage.From)}})
			return nil
		}
		j.add(m, root, key)
		if memory.IsLarge(j.packed) {
			j.packed = nil
		}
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
		j.hasLookedAhead = false
	}
	keepsOriginals := l.Recoverable || j.keepsOriginals
	gathers := !keepsOriginals && !l.Run.IsObserved()
	id := identity{key, j.headerOf(m.Properties)}
	hash := id.hash()
	latest := &j.latest[hash%uint64(len(j.latest))]
	var before *arrival
	if gathers && int(*latest) < j.used {
		before = j.arrivals[*latest]
	}
	opening := j.pack(m, root, key)
	m.Discard()
	if before != nil && before.accepts(id, opening) && (j.max == 0 || j.continuesLast(before, m)) {
		j.extend(before, m)
		return
	}
	*latest = int32(j.used)
	a := j.nextArrival()
	a.hash = hash
	if row := l.Run.Sink.Row; row != nil {
		a.row = row(j.stage.From)
	}
	a.opening = opening
	a.properties = l.HoldProperties(m.Properties)
	if keepsOriginals {
		a.originals = l.HoldOriginals(m)
	}
	j.appendPacked(a, m)
	a.identity = identity{l.HoldText(key), j.headerOf(a.properties)}
	l.Add(lane.Event{To: j.Gathering, Seq: m.Seq, Offset: m.Span.Start, Extra: a})
	j.afterLast = l.Mark()
}

// continuesLast reports whether a message comes straight after an arrival, and has the same properties.
// The arrival may then be cut anywhere.
func (j *joiner) continuesLast(a *arrival, m *message.Lent) bool {
	return a == j.arrivals[j.used-1] && j.lane.Mark() == j.afterLast && slices.Equal(a.properties, m.Properties)
}

// extend adds the message at hand to an arrival.
func (j *joiner) extend(a *arrival, m *message.Lent) {
	if j.max > 0 {
		a.later = append(a.later, start{inData: len(a.data), seq: m.Seq, offset: m.Span.Start})
	} else {
		a.properties.KeepAgreed(m.Properties)
	}
	j.appendPacked(a, m)
	a.count++
}

func (j *joiner) appendPacked(a *arrival, m *message.Lent) {
	if !j.separate {
		a.data = memory.Append(a.data, j.packed...)
		return
	}
	a.data = appendMember(a.data, m.Seq, m.Properties, message.Part{Form: j.form, Data: j.packed}, a.originals)
	a.originals = nil
}

// pack leaves a message in j.packed. For a merged group it returns the root's start tag.
func (j *joiner) pack(m *message.Lent, root xmldoc.Node, key string) (opening string) {
	j.packed = lifetime.Recycle(j.packed)
	j.form = packedForm
	switch {
	case j.isMerged:
		j.packed, opening = j.matcher.PackInside(j.packed, root, key)
	case j.separate && root.Size() >= xmldoc.ManyNodes:
		// No stencil is that large, and as XML it needs no further copy to be saved.
		j.packed = xmldoc.Append(j.packed, j.kept(m, root))
		j.form = message.XML
	default:
		j.packed = j.matcher.Pack(j.packed, j.kept(m, root), key)
	}
	return opening
}

// kept returns what a group holds of a message. One that stays whole keeps the comments and instructions around its root.
// Text there, such as a map's DOCTYPE, could not be read back.
func (j *joiner) kept(m *message.Lent, root xmldoc.Node) xmldoc.Node {
	if j.wrapper == nil && !j.separate {
		return root
	}
	if m.Document.Size() == 1+root.Size() {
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
		a.later = nil
	}
	*a = arrival{from: j, count: 1, data: lifetime.Recycle(a.data), later: a.later[:0]}
	return a
}

// accepts reports whether a message has the arrival's identity, and the same spelling of its root.
func (a *arrival) accepts(id identity, opening string) bool {
	return a.identity == id && a.opening == opening
}

// startOf returns where one of the arrival's messages begins, or where the last ends. The event has the first.
func (a *arrival) startOf(index int, e *lane.Event) start {
	switch index {
	case 0:
		return start{seq: e.Seq, offset: e.Offset}
	case a.count:
		return start{inData: len(a.data)}
	}
	return a.later[index-1]
}

// cachedGroups is how many groups stay in the processor's cache by themselves.
const cachedGroups = 1000

// lookAhead finds the likely groups of all a window's arrivals, and brings them into the processor's cache.
//
// With very many groups, a message would wait for main memory at each link from its key to its group's properties.
// Each loop here follows one link for every arrival and does nothing else, so that those waits overlap.
func (j *joiner) lookAhead() {
	j.hasLookedAhead = true
	arrivals := j.arrivals[:j.used]
	for _, a := range arrivals {
		a.likely = j.open.likely(a.hash)
	}
	for _, a := range arrivals {
		if g := a.likely; g != nil {
			j.fetched += len(g.key) + len(g.properties) + g.Count + int(g.body.Len())
		}
	}
	for _, a := range arrivals {
		if g := a.likely; g != nil {
			j.fetched += firstByte(g.key)
			if len(g.properties) > 0 {
				j.fetched += len(g.properties[0].Value)
			}
		}
	}
}

func firstByte(text string) int {
	if text == "" {
		return 0
	}
	return int(text[0])
}
