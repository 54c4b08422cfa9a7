package group

import (
	"io"
	"slices"

	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/outcome"
)

// A sink that has Released keeps nothing of a group's messages, and has them sent on again when it wants to look at some.
// So the run sends each closed group on in portions that can be repeated alone: the whole group or, if its messages stay
// separate, those in one piece of its spool. The sink adds them to a Log. They take the same way the first time as later.

const (
	// smallGroup is the packed size up to which a full group is written into the log.
	smallGroup = 16 << 10
	// longGroup is the packed size from which a group is not made a tree merely to be looked at.
	longGroup = 64 << 10
	// beginningSize is about how much of such a group is then shown.
	beginningSize = 8 << 10
	// endOfInput stands in for the row of an arrival, where none has closed a group.
	endOfInput = -1
)

// portion is what an outcome.Portion is of.
type portion struct {
	gathering *Gathering
	group     *group
	// stage is the index of the gathering's. closedBy is the row of the arrival at which the group left.
	stage, closedBy int
	// number counts the groups that were released before, and firstMember the messages of this one in earlier portions.
	number, firstMember int
	// from and to are pieces of the group's body. A small group that comes from a log has its body here instead.
	from, to int
	body     []byte
	// shownSize is 0, unless no tree is made of the group. It is then how much of its body is looked at.
	shownSize int
}

// isSmall is false for a group that lasted to the end of input, since forgetting that would not lower the peak of memory.
func (g *group) isSmall() bool { return g.Reason == closedAtMax && g.body.Len() <= smallGroup }

// releaseInPortions is sendOn for such a sink.
func (r *releaser) releaseInPortions(closed *group) error {
	p := portion{gathering: r.Gathering, group: closed, stage: r.stage.Index, closedBy: r.closedBy, number: int(r.released)}
	pieces := closed.body.PieceCount()
	if r.separate && !closed.isSmall() {
		for r.members = 0; p.to < pieces; p.from++ {
			p.to++
			p.firstMember = r.members
			if err := p.send(); err != nil {
				return err
			}
		}
		return nil
	}
	p.to = pieces
	if size := closed.body.Len(); size > longGroup && int64(closed.beginning) < size && r.maySpool() && r.fits(closed) {
		p.shownSize = closed.beginning
	}
	return p.send()
}

// fits reports whether a group would be allowed as one message. One that would not must fail as it does when it is looked at.
func (r *releaser) fits(g *group) bool {
	size, err := (&text{from: r.Gathering, group: g}).WriteTo(io.Discard)
	return err == nil && size <= interchange.MaxMessage
}

// send shows the sink a portion, and then sends it on. Unless the sink IsBrief, one that stays spooled is cut short.
func (p *portion) send() error {
	r := p.gathering.startReleaser()
	part := *p.group
	// The stages may change the list.
	part.properties = slices.Clone(part.properties)
	if r.run.IsRepeat {
		part.originals = nil
	}
	r.staysSpooled = p.shownSize > 0 && r.run.Sink.IsBrief
	part.IsCutShort = p.shownSize > 0 && !r.staysSpooled
	err := p.fill(&part)
	defer part.body.Release()
	if err == nil {
		err = p.show(int(part.body.Len()))
	}
	if err != nil {
		return err
	}
	r.released = uint64(p.number)
	r.members = p.firstMember
	return r.sendOn(&part)
}

// fill gives a copy of the group the portion's part of the body.
func (p *portion) fill(part *group) (err error) {
	if p.body == nil && !part.IsCutShort {
		part.body = p.group.body.View(p.from, p.to)
		return nil
	}
	part.body = p.gathering.run.Store.Empty()
	if p.body != nil {
		_, err = part.body.Write(p.body)
		return err
	}
	first := p.group.body.View(0, 1)
	for piece, err := range first.Pieces() {
		if err == nil {
			_, err = part.body.Write(piece[:min(len(piece), p.shownSize)])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *portion) show(size int) error {
	g := p.gathering
	if err := g.run.Stream.Flush(); err != nil {
		return err
	}
	return g.run.Sink.Released(outcome.Portion{
		Group:          &p.group.Group,
		FirstMember:    p.firstMember,
		Size:           size,
		IsLong:         !g.separate && size > longGroup,
		StaysSpooled:   p.shownSize > 0,
		IsAmongOutputs: (g.downstream.MayBePassedBy || g.run.CommitsEach) && p.closedBy != endOfInput,
		Of:             p,
	})
}
