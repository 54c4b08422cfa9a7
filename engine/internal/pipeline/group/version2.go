package group

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Versions 1 and 2 of the file have no additions: their head is followed by each group, whole and without a number.
// A run takes in all of them as groups of its own, and so saves them in today's version.
type fileHeadOfVersion2 struct {
	Version    int
	SourceName string
	// Trailer is that of the run's input. It completes the originals that have a Seq; older ones are complete.
	Trailer []byte
	// Groups counts the groups that follow, so that a file cut between two is noticed.
	Groups int
}

type restorer struct {
	run             *lane.Run
	gatherings      []*Gathering
	in              *bufio.Reader
	preservesHeader bool
	trailer         []byte
}

func (r *restorer) readFile() error {
	var file fileHeadOfVersion2
	if _, err := readLine(r.in, &file); err != nil {
		return err
	}
	r.run.SourceName = file.SourceName
	r.trailer = file.Trailer
	for restored := 0; ; restored++ {
		var head groupHead
		line, err := readLine(r.in, &head)
		// Version 1 does not count its groups, but no file is written without one.
		if errors.Is(err, io.EOF) && len(line) == 0 && restored >= max(file.Groups, 1) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := r.readGroup(&head, line, file.Version); err != nil {
			return err
		}
	}
}

func (r *restorer) readGroup(head *groupHead, line []byte, version int) error {
	if err := head.check(); err != nil {
		return err
	}
	g, err := gatheringFor(head, r.gatherings)
	if err != nil {
		return err
	}
	if version == 1 {
		return r.readVersion1(g, head, line)
	}
	own, err := readOwnMessage(r.in, head)
	if err != nil {
		return err
	}
	open := g.addRestored(head, own.Context, own.Part(openingPart).Data)
	if g.separate {
		err = r.copyMembers(&open.body, head.Body)
	} else {
		_, err = io.CopyN(packer{&open.body}, r.in, head.Body)
	}
	if err != nil {
		return err
	}
	return eachMessage(r.in, head.Originals, func(m *message.Owned) error {
		return g.addOriginals(open, appendCarriedOver(nil, m.AppendStored(nil), r.trailer))
	})
}

func (g *Gathering) addRestored(head *groupHead, properties property.List, opening []byte) *group {
	open := g.add(string(head.Key), properties)
	open.opening = string(opening)
	g.reopen(open, head)
	return open
}

// packer passes on XML in the packed form.
type packer struct{ to io.Writer }

func (p packer) Write(xml []byte) (int, error) {
	_, err := p.to.Write(xmldoc.PackText(nil, xml))
	return len(xml), err
}

// copyMembers carries over the messages of a group kept separate, each with its own originals.
func (r *restorer) copyMembers(to io.Writer, size int64) error {
	return eachMessage(r.in, size, func(member *message.Owned) error {
		stored := member.Part(originalsPart).Data
		if err := eachMessage(bytes.NewReader(stored), int64(len(stored)), func(*message.Owned) error { return nil }); err != nil {
			return err
		}
		body := xmldoc.PackText(nil, member.Part("").Data)
		originals := appendCarriedOver(nil, stored, r.trailer)
		_, err := to.Write(appendMember(nil, 0, member.Context, body, originals))
		return err
	})
}
