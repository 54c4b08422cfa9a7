package group

import (
	"io"
	"slices"

	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// A sink that has Released keeps nothing of a group's messages, and has them sent on again when it wants to look at some.
// So the run keeps each closed group as it was packed, and sends it on in portions that can be repeated alone: the whole group
// or, if its messages stay separate, those in one piece of its spool. It takes the same way the first time as later.

const (
	// longGroup is the packed size from which a group is not made a tree merely to be looked at.
	longGroup = 64 << 10
	// beginningSize is about how much of such a group is then shown.
	beginningSize = 8 << 10
)

// portion is what an outcome.Portion is of.
type portion struct {
	group    *group
	stencils *xmldoc.Stencils
	// number counts the groups that were released before.
	number uint64
	// from and to are pieces of the group's body.
	from, to int
}

// releaseInPortions is release for such a sink.
func (g *Gathering) releaseInPortions(closed *group) error {
	r := g.releaser
	whole := portion{group: closed, stencils: g.stencils, number: r.released, to: closed.body.PieceCount()}
	if !g.separate {
		return r.sendFirst(whole, 0)
	}
	r.members = 0
	for piece := range whole.to {
		part := whole
		part.from = piece
		part.to = piece + 1
		if err := r.sendFirst(part, r.members); err != nil {
			return err
		}
	}
	return nil
}

// sendFirst shows the sink a portion, and then sends it on.
func (r *releaser) sendFirst(p portion, firstMember int) error {
	body := p.group.body.View(p.from, p.to)
	shown := outcome.Portion{Group: &p.group.Group, FirstMember: firstMember, Size: int(body.Len()), Of: p}
	shown.IsLong = !r.separate && body.Len() > longGroup
	shown.StaysSpooled = shown.IsLong && p.group.beginning < shown.Size && r.maySpool() && r.fits(p.group)
	if err := r.run.Stream.Flush(); err != nil {
		return err
	}
	r.run.Sink.Released(shown)
	return r.sendPortion(shown)
}

// fits reports whether a group would be allowed as one message. One that would not must fail as it does when it is looked at.
func (r *releaser) fits(g *group) bool {
	size, err := (&text{from: r.Gathering, group: g}).WriteTo(io.Discard)
	return err == nil && size <= interchange.MaxMessage
}

// Repeat sends on a portion of another run's group. Unless the sink IsBrief, one that StaysSpooled is cut short.
func (g *Gathering) Repeat(shown outcome.Portion) error {
	g.stencils = shown.Of.(portion).stencils
	if g.releaser == nil {
		g.releaser = g.newReleaser()
	}
	return g.releaser.sendPortion(shown)
}

func (r *releaser) sendPortion(shown outcome.Portion) error {
	p := shown.Of.(portion)
	part := *p.group
	part.body = p.group.body.View(p.from, p.to)
	// The stages may change the list.
	part.properties = slices.Clone(part.properties)
	if r.run.IsRepeat {
		part.originals = nil
	}
	r.staysSpooled = shown.StaysSpooled && r.run.Sink.IsBrief
	if shown.StaysSpooled && !r.staysSpooled {
		defer part.body.Release()
		if err := r.cutShort(&part); err != nil {
			return err
		}
	}
	r.released = p.number
	r.members = shown.FirstMember
	return r.sendOn(&part)
}

// cutShort leaves a group only its first messages.
func (r *releaser) cutShort(g *group) error {
	first := g.body.View(0, 1)
	g.body = r.run.Store.Empty()
	g.IsCutShort = true
	for piece, err := range first.Pieces() {
		if err == nil {
			_, err = g.body.Write(piece[:min(len(piece), g.beginning)])
		}
		if err != nil {
			return err
		}
	}
	return nil
}
