package group

import (
	"encoding/json"
	"io"
	"math/rand/v2"
	"slices"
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
	// sum is for the file's head.
	sum checksum

	decoder                message.Decoder
	xml, originals, stored []byte
}

func (s *saver) write(to io.Writer) (*Amendment, error) {
	closed, erased, freed := s.closedGroups()
	index := s.gatherings[0].earlier.index
	s.isWhole = index == nil || index.head.Size > 2*(index.needed-freed)
	if !s.isWhole {
		s.sum = index.head.Sum
		if err := s.writeAddition(closed); err != nil {
			return nil, err
		}
		_, err := s.out.WriteTo(to)
		return &Amendment{ID: index.head.ID, Added: Extent{index.head.Size, s.out.Len()}, Sum: s.sum, Erased: erased}, err
	}
	for _, g := range s.gatherings {
		g.recallAll()
	}
	if err := s.writeAddition(nil); err != nil {
		return nil, err
	}
	head := fileHead{Version: fileVersion, ID: rand.Uint64(), Size: headSize + s.out.Len(), Sum: s.sum}
	_, err := spool.Between{Opening: head.line(), Body: s.out}.WriteTo(to)
	return nil, err
}

// closedGroups returns the stored groups that the run has closed, where their messages are, and their size.
func (s *saver) closedGroups() (closed []groupID, messages []Extent, size int64) {
	for _, g := range s.gatherings {
		for stored, recalled := range g.earlier.recalled {
			if recalled.isReleased {
				closed = append(closed, stored.head.groupID)
				for _, gained := range stored.gains {
					messages = append(messages, gained.Extent)
				}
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
	if err := json.NewEncoder(s.heads()).Encode(head); err != nil {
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

// heads takes the parts of the addition that the file's checksum covers.
func (s *saver) heads() io.Writer { return io.MultiWriter(s.out, &s.sum) }

func (s *saver) writeGroup(g *Gathering, open *group) error {
	// What the group has gained is held back, since its head must say how much that is.
	gained := s.run.Store.New()
	defer gained.Release()
	var sum checksum
	to := io.MultiWriter(gained, &sum)
	if err := s.writeBody(g, open, to); err != nil {
		return err
	}
	bodySize := gained.Len()
	if err := s.writeOriginals(g, open, to); err != nil {
		return err
	}
	own := message.AppendStored(nil, 0, open.properties, message.Part{Name: openingPart, Form: message.Text, Data: []byte(open.opening)})
	err := json.NewEncoder(s.heads()).Encode(groupHead{
		groupID:   groupID{Step: g.stepNumber(), Number: open.number},
		Shape:     g.shape(),
		Key:       []byte(open.key),
		Seq:       open.seq,
		Count:     open.Count,
		Began:     open.began,
		LastSeen:  open.lastSeen,
		Message:   int64(len(own)),
		Body:      bodySize,
		Originals: gained.Len() - bodySize,
		Sum:       sum,
	})
	if err == nil {
		_, err = s.heads().Write(own)
	}
	if err == nil {
		_, err = gained.WriteTo(s.out)
	}
	return err
}

// writeBody writes what a group has gained in this run or, for a new file, all that it has.
func (s *saver) writeBody(g *Gathering, open *group, to io.Writer) error {
	if s.isWhole && open.stored != nil {
		if err := open.stored.check(g.earlier.file); err != nil {
			return err
		}
		if err := g.copyStored(to, open, gain.body); err != nil {
			return err
		}
	}
	if g.separate {
		return s.writeMembers(g, open, to)
	}
	return g.unpack(to, open)
}

// writeOriginals writes those that go with writeBody.
func (s *saver) writeOriginals(g *Gathering, open *group, to io.Writer) error {
	if s.isWhole {
		if err := g.copyStored(to, open, gain.originals); err != nil {
			return err
		}
	}
	if open.originals == nil {
		return nil
	}
	for piece, err := range open.originals.Pieces() {
		if err == nil {
			s.originals = appendCarriedOver(s.originals[:0], piece, s.trailer)
			_, err = to.Write(s.originals)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// writeMembers writes the messages that a group kept separate has gained.
func (s *saver) writeMembers(g *Gathering, open *group, to io.Writer) error {
	return eachNewMember(&open.body, &s.decoder, func(member *message.Owned) (err error) {
		xml := member.Body().Data
		if member.Body().Form == packedForm {
			if s.xml, err = g.stencils.Unpack(s.xml[:0], xml, open.key, nil); err != nil {
				return err
			}
			xml = s.xml
		}
		s.originals = appendCarriedOver(s.originals[:0], member.Part(originalsPart).Data, s.trailer)
		s.stored = appendMember(s.stored[:0], 0, member.Context, message.Part{Data: xml}, s.originals)
		// A spool would keep one long write in memory.
		const pieceSize = 64 << 10
		for piece := range slices.Chunk(s.stored, pieceSize) {
			if _, err := to.Write(piece); err != nil {
				return err
			}
		}
		return nil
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
