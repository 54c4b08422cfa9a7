package pipeline

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/spool"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// The reasons why a group closes.
const (
	closedAtEnd     = "end of input"
	closedAtMax     = "max"
	closedByTimeout = "timeout"
)

// grouping is the groups of one step in one run.
type grouping struct {
	run   *Run
	step  *groupStep
	index int
	open  map[groupID]*group
	// waiting is in order of first appearance. A closed group waits for those before it.
	waiting []*group
	release *releaser
}

// groupID tells open groups apart. Messages under different preserved headers never share a group,
// since a port could put only one of them back.
type groupID struct{ key, header string }

type group struct {
	Closure
	storedGroup
	groupID
	seq        int
	began      diag.Location
	properties property.List
	originals  *spool.Buffer
	// lastSeen is zero if a message has joined in this run.
	lastSeen time.Time
}

// storedGroup is a group as XML text: its messages, or their children, between an opening and a closing.
type storedGroup struct {
	opening, closing []byte
	body             *spool.Buffer
}

func (s *storedGroup) WriteTo(w io.Writer) (int64, error) {
	if _, err := w.Write(s.opening); err != nil {
		return 0, err
	}
	if _, err := s.body.WriteTo(w); err != nil {
		return 0, err
	}
	_, err := w.Write(s.closing)
	return s.size(), err
}

func (s *storedGroup) size() int64 { return int64(len(s.opening)+len(s.closing)) + s.body.Len() }

func (g *grouping) add(id groupID) *group {
	added := &group{groupID: id, originals: g.run.store.New()}
	added.body = g.run.store.New()
	g.open[id] = added
	g.waiting = append(g.waiting, added)
	return added
}

func (g *grouping) join(l *lane, e *event) (err error) {
	a := e.arrival
	id := groupID{e.key, g.headerOf(a.properties)}
	into := g.open[id]
	if into == nil {
		into = g.add(groupID{strings.Clone(id.key), strings.Clone(id.header)})
		into.seq, into.properties, into.began = e.seq, a.properties.Clone(), l.began
		if l.source != nil {
			into.began = l.source.Locate(diag.Span{Start: e.offset})
		}
	}
	data := a.complete()
	if g.step.isMerged() {
		if data, err = into.children(data); err != nil {
			return g.refuse(l, e, l.locate(diag.From(err)[0].Notef("first message", into.began, ""), e))
		}
	}
	into.properties.KeepAgreed(a.properties)
	if _, err := into.body.Write(data); err != nil {
		return err
	}
	if _, err := into.originals.Write(a.originals); err != nil {
		return err
	}
	if g.run.sink.Observe != nil || g.step.separate {
		into.Members = append(into.Members, e.seq)
	}
	into.lastSeen = time.Time{}
	if into.Count += a.count; into.Count == g.step.max {
		g.close(into, closedAtMax)
		return g.releaseClosed()
	}
	return nil
}

// headerOf returns the preserved header that keeps a message's group apart, or "".
// The parts of a multi-part map are not kept apart, since they may well come from different files.
func (g *grouping) headerOf(properties property.List) string {
	if !g.run.plan.putsHeaderBack || g.step.separate || g.step.parts != nil {
		return ""
	}
	return preservedHeader(properties)
}

// refuse suspends a message that its group cannot take.
func (g *grouping) refuse(l *lane, e *event, problem *diag.Diagnostic) error {
	if !l.recoverable {
		return problem
	}
	late := g.run.newLane()
	late.source, late.recoverable = l.source, true
	late.suspend(&Message{Seq: e.seq, Properties: e.arrival.properties}, problem, e.arrival.originals)
	return g.run.commit(late)
}

// children returns what is inside a message's root, as it must be written inside the group's root.
func (s *storedGroup) children(message []byte) ([]byte, error) {
	if s.opening == nil {
		opening, _ := splitRoot(message)
		name := opening[1:bytes.IndexAny(opening, " >")]
		s.opening, s.closing = opening, slices.Concat([]byte("</"), name, []byte(">"))
	}
	if bytes.HasPrefix(message, s.opening) {
		return message[len(s.opening) : len(message)-len(s.closing)], nil
	}
	// The roots are spelled differently, which is harmless only if they say the same.
	var read, merged xmldoc.Tree
	first, err := xmldoc.ParseText(&read, string(s.opening)+string(s.closing))
	if err != nil {
		return nil, err
	}
	other, err := xmldoc.ParseText(&read, string(message))
	if err != nil {
		return nil, err
	}
	root := first.FirstElement()
	if ours, theirs := describeRoot(root), describeRoot(other.FirstElement()); ours != theirs {
		return nil, diag.Errorf("group-mismatch", "this message's root is %s, but its group's is %s, so they cannot share one", theirs, ours).Hintf(envelopeHint)
	}
	document := merged.OpenDocument()
	merged.Open(root.Name())
	for declaration := range root.Declarations() {
		merged.Declare(declaration.Name(), declaration.Text())
	}
	for child := other.FirstElement().FirstChild(); child.Valid(); child = child.NextSibling() {
		merged.Copy(child)
	}
	merged.Close()
	merged.Close()
	_, inside := splitRoot(xmldoc.Append(nil, document))
	return inside, nil
}

// splitRoot returns a copy of the start tag of compact XML, and what lies between it and the end tag.
func splitRoot(xml []byte) (opening, inside []byte) {
	end := 0
	for quoted := false; xml[end] != '>' || quoted; end++ {
		quoted = quoted != (xml[end] == '"')
	}
	if xml[end-1] == '/' {
		return append(slices.Clone(xml[:end-1]), '>'), nil
	}
	return slices.Clone(xml[:end+1]), xml[end+1 : bytes.LastIndexByte(xml, '<')]
}

func describeRoot(root xmldoc.Node) diag.Phrase {
	var attributes []diag.Phrase
	for attribute := range root.Attributes() {
		attributes = append(attributes, diag.Phrasef(` %s="%s"`, attribute.Name().MessageType(), diag.Value(attribute.Text())))
	}
	slices.SortFunc(attributes, func(a, b diag.Phrase) int { return strings.Compare(a.String(), b.String()) })
	return diag.Phrasef("%s%s", root.Name().MessageType(), diag.Join(attributes, ""))
}

func (g *grouping) close(closed *group, reason string) {
	closed.Reason = reason
	delete(g.open, closed.groupID)
}

func (g *grouping) closeAll() error {
	for _, last := range g.waiting {
		last.Reason = cmp.Or(last.Reason, closedAtEnd)
	}
	clear(g.open)
	return g.releaseClosed()
}

// releaseClosed sends on the closed groups that no open one precedes.
func (g *grouping) releaseClosed() error {
	for len(g.waiting) > 0 && g.waiting[0].Reason != "" {
		closed := g.waiting[0]
		g.waiting[0], g.waiting = nil, g.waiting[1:]
		if g.release == nil {
			g.release = g.newReleaser()
		}
		if err := g.release.send(closed); err != nil {
			return err
		}
	}
	return nil
}

// closeSilent closes the groups whose timeout has passed. Without an end of input, no closed group waits for an open one.
func (g *grouping) closeSilent(now time.Time) error {
	var closed, open []*group
	for _, candidate := range g.waiting {
		if candidate.lastSeen.IsZero() {
			candidate.lastSeen = now
		}
		if candidate.Reason == "" && !now.Before(g.deadline(candidate)) {
			g.close(candidate, closedByTimeout)
		}
		if candidate.Reason == "" {
			open = append(open, candidate)
		} else {
			closed = append(closed, candidate)
		}
	}
	g.waiting = append(closed, open...)
	return g.releaseClosed()
}

func (g *grouping) deadline(open *group) time.Time {
	return open.lastSeen.Add(cmp.Or(g.step.timeout, defaultTimeout))
}
