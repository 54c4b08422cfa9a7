package group

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"math/rand/v2"
	"time"

	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/spool"
)

// Saved describes what Save wrote.
type Saved struct {
	// Due is when the next group will close. If it is zero none is open, and the file must go.
	Due time.Time
	// Amendment is set if what was written is an addition. Otherwise it replaces the file.
	Amendment *Amendment
}

// Save writes what a run has done to the open groups.
func Save(run *lane.Run, gatherings []*Gathering, to io.Writer) (saved Saved, err error) {
	for _, g := range gatherings {
		saved.Due = sooner(saved.Due, g.due())
	}
	if saved.Due.IsZero() {
		return saved, nil
	}
	s := &saver{run: run, gatherings: gatherings, out: run.Store.New(), trailer: run.Suspended.LatestTrailer()}
	defer s.out.Release()
	saved.Amendment, err = s.write(to)
	return saved, err
}

type saver struct {
	run        *lane.Run
	gatherings []*Gathering
	// out holds the addition until its size is known.
	out *spool.Buffer
	// trailer completes the originals of the run's input.
	trailer []byte
	// isWhole says that the addition will be the only one in a new file.
	isWhole bool

	decoder                message.Decoder
	xml, originals, stored []byte
}

func (s *saver) write(to io.Writer) (*Amendment, error) {
	closed, erased, freed := s.closedGroups()
	index := s.gatherings[0].earlier.index
	s.isWhole = index == nil || index.head.Size > 2*(index.needed-freed)
	if !s.isWhole {
		if err := s.writeAddition(closed); err != nil {
			return nil, err
		}
		_, err := s.out.WriteTo(to)
		return &Amendment{ID: index.head.ID, Added: Extent{index.head.Size, s.out.Len()}, Erased: erased}, err
	}
	for _, g := range s.gatherings {
		g.recallAll()
	}
	if err := s.writeAddition(nil); err != nil {
		return nil, err
	}
	head := fileHead{Version: fileVersion, ID: rand.Uint64(), Size: headSize + s.out.Len()}
	_, err := spool.Between{Opening: head.line(), Body: s.out}.WriteTo(to)
	return nil, err
}

// closedGroups returns the stored groups that the run has closed, where their messages are, and their size.
func (s *saver) closedGroups() (closed []groupID, messages []Extent, size int64) {
	for _, g := range s.gatherings {
		for stored, recalled := range g.earlier.recalled {
			if recalled.isReleased {
				closed = append(closed, stored.head.groupID)
				messages = append(append(messages, stored.bodies...), stored.originals...)
				size += stored.size
			}
		}
	}
	return closed, messages, size
}

// writeAddition writes the waiting groups. Those are the ones that gained messages, unless all have been recalled.
func (s *saver) writeAddition(closed []groupID) error {
	head := additionHead{SourceName: s.run.SourceName, Closed: closed}
	for _, g := range s.gatherings {
		head.Groups += len(g.waiting)
	}
	if err := json.NewEncoder(s.out).Encode(head); err != nil {
		return err
	}
	for _, g := range s.gatherings {
		for _, open := range g.waiting {
			if err := s.writeGroup(g, open); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *saver) writeGroup(g *Gathering, open *group) error {
	body, originals := s.run.Store.New(), s.run.Store.New()
	defer body.Release()
	defer originals.Release()
	if err := s.collect(g, open, body, originals); err != nil {
		return err
	}
	own := message.AppendStored(nil, 0, open.properties, message.Part{Name: openingPart, Form: message.Text, Data: []byte(open.opening)})
	err := json.NewEncoder(s.out).Encode(groupHead{
		groupID:   groupID{Step: g.stepNumber(), Number: open.number},
		Shape:     g.shape(),
		Key:       []byte(open.key),
		Seq:       open.seq,
		Count:     open.Count,
		Began:     open.began,
		LastSeen:  open.lastSeen,
		Message:   int64(len(own)),
		Body:      body.Len(),
		Originals: originals.Len(),
	})
	for _, section := range []io.WriterTo{bytes.NewReader(own), body, originals} {
		if err == nil {
			_, err = section.WriteTo(s.out)
		}
	}
	return err
}

// collect writes a group's body and originals as the file keeps them.
func (s *saver) collect(g *Gathering, open *group, body, originals io.Writer) error {
	if s.isWhole && open.stored != nil {
		if err := g.copyStored(body, open.stored.bodies); err != nil {
			return err
		}
		if err := g.copyStored(originals, open.stored.originals); err != nil {
			return err
		}
	}
	if g.separate {
		return s.writeMembers(g, open, body)
	}
	if err := g.unpack(body, &open.body); err != nil || open.originals == nil {
		return err
	}
	for piece, err := range open.originals.Pieces() {
		if err == nil {
			s.originals = appendCarriedOver(s.originals[:0], piece, s.trailer)
			_, err = originals.Write(s.originals)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// writeMembers writes the messages that a group kept separate has gained.
func (s *saver) writeMembers(g *Gathering, open *group, to io.Writer) error {
	return eachPackedMember(&open.body, &s.decoder, func(member *message.Owned) (err error) {
		s.xml, _, err = g.stencils.Unpack(s.xml[:0], member.Body().Data, math.MaxInt)
		if err != nil {
			return err
		}
		s.originals = appendCarriedOver(s.originals[:0], member.Part(originalsPart).Data, s.trailer)
		s.stored = appendMember(s.stored[:0], 0, member.Context, s.xml, s.originals)
		_, err = to.Write(s.stored)
		return err
	})
}

// appendCarriedOver makes stored originals ready for a later run.
func appendCarriedOver(dst, originals, trailer []byte) []byte {
	for stored := range message.Each(originals) {
		original := stored.Original()
		original.CarryOver(trailer)
		dst = original.AppendStored(dst)
	}
	return dst
}
