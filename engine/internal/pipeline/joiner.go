package pipeline

import (
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// joiner prepares messages for their groups, on one lane. Where no one message will need telling apart,
// it gathers all those of a window that share a key, so that the commit handles each key once.
type joiner struct {
	lane     *lane
	step     int
	isMerged bool
	separate bool
	scratch  xmldoc.Tree
	gathers  bool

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
	// xml is the messages one after another or, for a merged group, their children under one root.
	xml        []byte
	properties property.List
	// bareRoot is set if that root has no attributes, and so can take more. Its end tag is then left off.
	bareRoot  *xmldoc.Name
	originals []byte
}

func (l *lane) newJoiner(s *groupStep, step int) *joiner {
	return &joiner{
		lane: l, step: step, isMerged: s.isMerged(), separate: s.separate, byKey: map[string]*arrival{},
		gathers: s.max == 0 && !s.separate && l.run.sink.Observe == nil,
	}
}

func (j *joiner) add(m *Message, root xmldoc.Node, key string) {
	l := j.lane
	if j.window != l.resets {
		j.window, j.used = l.resets, 0
		clear(j.byKey)
	}
	keepsOriginals := l.recoverable || l.run.sink.Unattended || l.run.plan.isolatesSome
	gathers := j.gathers && !keepsOriginals
	if gathers {
		if a := j.byKey[key]; a != nil && j.sharesHeader(a, m) && a.extend(root, j.isMerged) {
			a.properties.KeepAgreed(m.Properties)
			return
		}
	}
	if j.used == len(j.arrivals) {
		j.arrivals = append(j.arrivals, &arrival{})
	}
	a := j.arrivals[j.used]
	// A buffer that one busy key has grown is not kept for every place in the list.
	if j.used++; cap(a.xml)*j.used > maxGathered {
		a.xml = nil
	}
	*a = arrival{count: 1, xml: xmldoc.Append(a.xml[:0], root), properties: l.holdProperties(m.Properties)}
	if j.separate {
		a.xml = appendOwnProperties(a.xml, &j.scratch, m.Properties)
	}
	if key = l.holdText(key); gathers {
		if j.byKey[key] = a; j.isMerged && root.IsBare() {
			a.bareRoot, a.xml = root.Name(), a.xml[:len(a.xml)-len("</>")-len(root.Name().Qualified)]
		}
	}
	if keepsOriginals {
		a.originals = l.holdOriginals(m)
	}
	l.add(event{kind: joinEvent, target: j.step, seq: m.Seq, offset: m.Span.Start, key: key, arrival: a})
}

func (j *joiner) sharesHeader(a *arrival, m *Message) bool {
	return !j.lane.run.plan.putsHeaderBack || preservedHeader(a.properties) == preservedHeader(m.Properties)
}

const maxGathered = 1 << 20

// extend adds a message, unless its root is spelled otherwise than the first's.
func (a *arrival) extend(root xmldoc.Node, isMerged bool) bool {
	switch {
	case !isMerged:
		a.xml = xmldoc.Append(a.xml, root)
	case root.Name() == a.bareRoot && root.IsBare():
		a.xml = xmldoc.AppendInside(a.xml, root)
	default:
		return false
	}
	a.count++
	return true
}

// complete returns the messages as XML.
func (a *arrival) complete() []byte {
	if a.bareRoot == nil {
		return a.xml
	}
	return append(append(append(a.xml, "</"...), a.bareRoot.Qualified...), '>')
}
