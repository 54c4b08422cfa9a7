package group

import (
	"cmp"
	"time"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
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

// Downstream is what a gathering must know of the stages after its own.
type Downstream struct {
	// Bind returns the way from the group's step to the end, for one lane.
	Bind func(*lane.Lane) lane.Handler
	// NeedsTrees is false if nothing looks into a group, which can then be larger than a message may be.
	NeedsTrees bool
	// PutsHeaderBack says that some port writes the preserved header of its messages.
	PutsHeaderBack bool
	// Isolates says that some failure may cost only its own message, even where the interchange is not recoverable.
	Isolates bool
	// MayBePassedBy says that a message can get from before the step to the ports without joining any group.
	MayBePassedBy bool
}

// Gathering is the groups of one step in one run.
type Gathering struct {
	*Rule
	run        *lane.Run
	downstream Downstream
	// keepsOriginals says that a group may fail alone, whatever the receive port says.
	keepsOriginals bool
	// partsByHeader says that messages under different preserved headers do not share a group, since a port could put only one back.
	partsByHeader bool

	open openGroups
	// waiting is in order of first appearance. A closed group waits for those before it, and for those of earlier runs.
	waiting    []*group
	earlier    earlier
	nextNumber int
	releaser   *releaser
	// closedBy is the row of the latest arrival, or endOfInput. repeater is nil unless the run IsRepeat.
	closedBy int
	repeater *Repeater

	// stencils are those that the run's messages are packed with, and scratch is for unpacking them.
	stencils *xmldoc.Stencils
	scratch  []byte
}

// group has first the fields that each message needs, so that they take few cache lines.
type group struct {
	identity
	// opening is the start tag of a merged group's root.
	opening string
	// properties are those on which its messages agree, or are disputed.
	properties property.List
	// lastSeen is zero if a message has joined in this run.
	lastSeen time.Time
	// body is what the group has gained in this run, packed: its messages or, if it is merged, their children.
	body spool.Buffer
	message.Group
	// number is its place in the order of first appearance.
	number int
	// seq and began are those of its first message.
	seq   int
	began diag.Location
	// originals is nil, or has those of the messages in body, in the stored form. Messages kept separate have their own instead.
	originals *spool.Buffer
	// stored is nil, or what earlier runs left of the group.
	stored     *storedGroup
	isReleased bool
	// beginning is the size of its first few messages in body. Only a run that is observed knows it.
	beginning int
}

// Start returns the rule's groups for one run.
func (r *Rule) Start(run *lane.Run, downstream Downstream) *Gathering {
	return &Gathering{
		Rule:           r,
		run:            run,
		downstream:     downstream,
		keepsOriginals: run.Sink.Unattended || downstream.Isolates,
		// The parts of a multi-part map may well come from different files.
		partsByHeader: downstream.PutsHeaderBack && !r.separate && r.parts == nil,
		stencils:      new(xmldoc.Stencils),
	}
}

// headerOf returns the preserved header that keeps a message's group apart, or "".
func (g *Gathering) headerOf(properties property.List) string {
	if !g.partsByHeader {
		return ""
	}
	return properties.Value(property.PreservedHeader.ID)
}

func (g *Gathering) newGroup(id identity, properties property.List) *group {
	return &group{identity: id, properties: properties, body: g.run.Store.Empty()}
}

// add opens a group. The key and the properties must own their strings.
func (g *Gathering) add(key string, properties property.List) *group {
	added := g.newGroup(identity{key, g.headerOf(properties)}, properties)
	added.number = g.nextNumber
	g.nextNumber++
	g.open.add(added)
	g.waiting = append(g.waiting, added)
	return added
}

func (g *Gathering) addOriginals(to *group, originals []byte) error {
	if len(originals) == 0 {
		return nil
	}
	if to.originals == nil {
		to.originals = g.run.Store.New()
	}
	_, err := to.originals.Write(originals)
	return err
}

// Commit adds an arrival to its group. What exceeds max goes to the next.
func (g *Gathering) Commit(l *lane.Lane, e *lane.Event) (err error) {
	a := e.Extra.(*arrival)
	if g.repeater != nil {
		// Its groups are those of the run that it repeats.
		return g.repeater.arrive(g.stage.Index, a.row)
	}
	g.closedBy = a.row
	if g.open.count > cachedGroups && !a.from.hasLookedAhead {
		a.from.lookAhead()
	}
	for done := 0; done < a.count; {
		first := a.startOf(done, e)
		into := g.groupFor(l, a, first)
		count := a.count - done
		if g.max > 0 {
			count = min(count, g.max-into.Count)
		}
		done += count
		data := a.data[first.inData:a.startOf(done, e).inData]
		if a.opening != into.opening {
			if data, err = g.respell(a, data, into.opening); err != nil {
				return g.refuse(l, e, diag.From(err)[0].Notef("first message", into.began, ""))
			}
		}
		if err := g.join(into, e, data, count); err != nil {
			if g.max > 0 {
				e.Seq = a.startOf(done-1, e).seq
			}
			return err
		}
	}
	return nil
}

// groupFor returns the open group for an arrival's messages from some start, and opens one if it must.
func (g *Gathering) groupFor(l *lane.Lane, a *arrival, first start) *group {
	into := a.likely
	if into == nil || into.Reason != "" || into.identity != a.identity {
		into = g.find(a.identity, a.hash)
	}
	if into != nil {
		return into
	}
	properties := a.properties.Clone()
	into = g.add(g.ownKey(a.key, properties), properties)
	into.opening = a.opening
	into.seq = first.seq
	into.began = l.Began
	if l.Source != nil {
		into.began = l.Source.Locate(diag.Span{Start: first.offset})
	}
	return into
}

// join gives a group some messages of an event's arrival, and closes it if it is then full.
func (g *Gathering) join(into *group, e *lane.Event, data []byte, count int) error {
	a := e.Extra.(*arrival)
	into.properties.KeepAgreed(a.properties)
	if _, err := into.body.Write(data); err != nil {
		return err
	}
	if err := g.addOriginals(into, a.originals); err != nil {
		return err
	}
	if g.run.IsObserved() {
		into.Members = append(into.Members, e.Seq)
		into.Rows = append(into.Rows, int32(a.row))
		into.Stage = g.stage.Index
		if into.beginning < beginningSize {
			into.beginning += len(data)
		}
	}
	into.lastSeen = time.Time{}
	into.Count += count
	if !g.isFull(into.Count) {
		return nil
	}
	g.close(into, closedAtMax)
	return g.releaseClosed()
}

func (g *Gathering) isFull(count int) bool { return g.max > 0 && count >= g.max }

// refuse suspends a message that its group cannot take.
func (g *Gathering) refuse(l *lane.Lane, e *lane.Event, problem *diag.Diagnostic) error {
	problem = l.Locate(problem, e)
	if !l.Recoverable {
		return problem
	}
	a := e.Extra.(*arrival)
	// The message's own lane is being committed, and can take no further event.
	late := g.run.New()
	late.Recoverable = true
	late.Suspend(&message.Lent{Seq: e.Seq, Properties: a.properties}, problem, a.originals)
	return late.Commit()
}

func (g *Gathering) close(closed *group, reason string) {
	closed.Reason = reason
	g.open.remove(closed)
}

// CloseAll closes every group, at the end of input.
func (g *Gathering) CloseAll() error {
	g.closedBy = endOfInput
	g.recallAll()
	for _, last := range g.waiting {
		last.Reason = cmp.Or(last.Reason, closedAtEnd)
	}
	g.open = openGroups{}
	return g.releaseWaiting()
}

// releaseClosed sends on the closed groups that no open one precedes.
func (g *Gathering) releaseClosed() error {
	if isDone, err := g.releaseStored(); !isDone {
		return err
	}
	return g.releaseWaiting()
}

// releaseWaiting sends on the closed groups at the front of the waiting.
func (g *Gathering) releaseWaiting() error {
	for len(g.waiting) > 0 && g.waiting[0].Reason != "" {
		closed := g.waiting[0]
		g.waiting[0] = nil
		g.waiting = g.waiting[1:]
		if err := g.release(closed); err != nil {
			return err
		}
	}
	return nil
}

// release sends a closed group through the remaining stages, and frees the memory that no log needs.
func (g *Gathering) release(closed *group) (err error) {
	r := g.startReleaser()
	isLogged := g.run.Sink.Released != nil
	if isLogged {
		err = r.releaseInPortions(closed)
	} else {
		r.members = 0
		err = r.sendOn(closed)
	}
	closed.isReleased = true
	if !isLogged || closed.isSmall() {
		closed.body.Release()
	}
	if closed.originals != nil {
		closed.originals.Release()
	}
	return err
}

// CloseSilent closes the groups whose timeout has passed. Without an end of input, no closed group waits for an open one.
func (g *Gathering) CloseSilent(now time.Time) error {
	g.recallSilent(now)
	var closed, open []*group
	for _, candidate := range g.waiting {
		if candidate.lastSeen.IsZero() {
			candidate.lastSeen = now
		}
		if candidate.Reason == "" && !now.Before(g.deadline(candidate.lastSeen)) {
			g.close(candidate, closedByTimeout)
		}
		if candidate.Reason == "" {
			open = append(open, candidate)
		} else {
			closed = append(closed, candidate)
		}
	}
	g.waiting = append(closed, open...)
	return g.releaseWaiting()
}

func (g *Gathering) deadline(lastSeen time.Time) time.Time { return lastSeen.Add(g.timeout) }
