package group

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"slices"
	"time"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/property"
)

// Open groups outlive a run in one file. It starts with a line of JSON, a fileHead. Each group follows as
//
//   - a line of JSON, a groupHead;
//   - a stored message with the group's properties and, if it is merged, the tags of its root;
//   - its body: XML or, if it is kept separate, stored messages;
//   - its originals, as stored messages.
const fileVersion = 2

type fileHead struct {
	Version    int
	SourceName string
	// Trailer is that of the run's input. It completes the originals that have a Seq; older ones are complete.
	Trailer []byte
	// Groups counts the groups that follow, so that a file cut between two is noticed.
	Groups int
}

type groupHead struct {
	// Step counts the steps from 0, and Shape changes when one would no longer understand its groups.
	Step       int
	Shape      string
	Key        []byte
	Seq, Count int
	Began      diag.Location
	LastSeen   time.Time
	// These are the sizes of what follows.
	Message, Body, Originals int64
}

// The parts of a group's stored message.
const openingPart, closingPart = "opening", "closing"

func (r *Rule) shape() string {
	switch {
	case r.isMerged():
		return "merged " + r.stage.Label
	case r.separate:
		return "separate " + r.stage.Label
	}
	return "whole " + r.stage.Label
}

// stepNumber returns the place of the rule's step among the steps, counting from 0.
func (r *Rule) stepNumber() int { return len(r.stage.Upstream()) - 1 }

// Save writes the groups that are open. due is when the next will close, or zero if there is none.
func Save(run *lane.Run, gatherings []*Gathering, to io.Writer) (due time.Time, err error) {
	head := fileHead{Version: fileVersion, SourceName: run.SourceName, Trailer: run.Suspended.LatestTrailer()}
	for _, g := range gatherings {
		head.Groups += len(g.waiting)
	}
	out := bufio.NewWriter(to)
	if err := json.NewEncoder(out).Encode(head); err != nil {
		return due, err
	}
	for _, g := range gatherings {
		for _, open := range g.waiting {
			if deadline := g.deadline(open); due.IsZero() || deadline.Before(due) {
				due = deadline
			}
			if err := g.save(open, out); err != nil {
				return due, err
			}
		}
	}
	return due, out.Flush()
}

func (g *Gathering) save(open *group, out io.Writer) error {
	own := message.AppendStored(nil, 0, open.properties,
		message.Part{Name: openingPart, Form: message.Text, Data: open.Opening},
		message.Part{Name: closingPart, Form: message.Text, Data: open.Closing})
	err := json.NewEncoder(out).Encode(groupHead{
		Step:      g.stepNumber(),
		Shape:     g.shape(),
		Key:       []byte(open.key),
		Seq:       open.seq,
		Count:     open.Count,
		Began:     open.began,
		LastSeen:  open.lastSeen,
		Message:   int64(len(own)),
		Body:      open.Body.Len(),
		Originals: open.originals.Len(),
	})
	for _, section := range []io.WriterTo{bytes.NewReader(own), open.Body, open.originals} {
		if err == nil {
			_, err = section.WriteTo(out)
		}
	}
	return err
}

// Restore opens the groups that Save wrote, in this or an earlier version. It must come before any input is read.
// preservesHeader says that the receive port keeps headers with its messages.
func Restore(run *lane.Run, gatherings []*Gathering, from io.Reader, preservesHeader bool) error {
	r := &restorer{run: run, gatherings: gatherings, in: bufio.NewReader(from), preservesHeader: preservesHeader}
	err := r.readFile()
	_, isExplained := errors.AsType[*diag.Diagnostic](err)
	_, isOfTheDisk := errors.AsType[*fs.PathError](err)
	if err == nil || isExplained || isOfTheDisk {
		return err
	}
	return diag.Errorf("groups-unreadable", "the stored groups are damaged or cut short: %s", diag.Value(err.Error()))
}

type restorer struct {
	run             *lane.Run
	gatherings      []*Gathering
	in              *bufio.Reader
	preservesHeader bool
	trailer         []byte
}

func (r *restorer) readFile() error {
	var head fileHead
	line, err := r.in.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &head)
	}
	switch {
	case err != nil:
		return err
	case head.Version < 1:
		return errors.New("they state no version")
	case head.Version > fileVersion:
		return diag.Errorf("groups-unreadable", "the open groups were saved by a later version of Debatch")
	}
	r.run.SourceName = head.SourceName
	r.trailer = head.Trailer
	for restored := 0; ; restored++ {
		line, err := r.in.ReadBytes('\n')
		// Version 1 does not count its groups, but no file is written without one.
		if errors.Is(err, io.EOF) && len(line) == 0 && restored >= max(head.Groups, 1) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := r.readGroup(line, head.Version); err != nil {
			return err
		}
	}
}

func (r *restorer) readGroup(line []byte, version int) error {
	var head groupHead
	if err := json.Unmarshal(line, &head); err != nil {
		return err
	}
	if head.Count < 1 || min(head.Message, head.Body, head.Originals) < 0 {
		return errors.New("a group has a count or size that cannot be")
	}
	i := slices.IndexFunc(r.gatherings, func(g *Gathering) bool { return g.stepNumber() == head.Step && g.shape() == head.Shape })
	if i < 0 {
		return diag.Errorf("groups-unreadable", "groups are still open for step %d, which has changed since", head.Step+1).
			Hintf("put the step back until they have closed, then change it")
	}
	g := r.gatherings[i]
	if version == 1 {
		return r.readVersion1(g, &head, line)
	}
	var own *message.Owned
	err := r.eachMessage(head.Message, func(m *message.Owned) error {
		own = m
		return nil
	})
	if err != nil || own == nil {
		return cmp.Or(err, message.ErrDamaged)
	}
	open := g.reopen(&head, own.Context)
	open.Opening = own.Part(openingPart).Data
	open.Closing = own.Part(closingPart).Data
	if g.separate {
		err = r.copyMembers(open.Body, head.Body)
	} else {
		_, err = io.CopyN(open.Body, r.in, head.Body)
	}
	if err != nil {
		return err
	}
	return r.copyOriginals(open.originals, head.Originals)
}

func (g *Gathering) reopen(head *groupHead, properties property.List) *group {
	open := g.add(string(head.Key), properties)
	open.seq = head.Seq
	open.Count = head.Count
	open.began = head.Began
	open.lastSeen = head.LastSeen
	// max may have been lowered since.
	if g.isFull(open) {
		g.close(open, closedAtMax)
	}
	return open
}

// eachMessage visits the stored messages in the next bytes of the file.
func (r *restorer) eachMessage(size int64, visit func(*message.Owned) error) error {
	section := &io.LimitedReader{R: r.in, N: size}
	for m, err := range message.Read(section) {
		if err == nil {
			err = visit(m)
		}
		if err != nil {
			return err
		}
	}
	if section.N > 0 {
		return message.ErrDamaged
	}
	return nil
}

// copyOriginals carries over the originals in the next bytes of the file.
func (r *restorer) copyOriginals(to io.Writer, size int64) error {
	return r.eachMessage(size, func(m *message.Owned) error {
		_, err := to.Write(r.appendCarriedOver(nil, m))
		return err
	})
}

// copyMembers carries over the messages of a group kept separate, each with its own originals.
func (r *restorer) copyMembers(to io.Writer, size int64) error {
	return r.eachMessage(size, func(member *message.Owned) error {
		var originals []byte
		for m, err := range message.Read(bytes.NewReader(member.Part(originalsPart).Data)) {
			if err != nil {
				return err
			}
			originals = r.appendCarriedOver(originals, m)
		}
		_, err := to.Write(appendMember(nil, 0, member.Context, member.Part("").Data, originals))
		return err
	})
}

func (r *restorer) appendCarriedOver(dst []byte, stored *message.Owned) []byte {
	original := stored.Original()
	original.CarryOver(r.trailer)
	return original.AppendStored(dst)
}
