package group

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"math"
	"time"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/message"
)

// Open groups outlive a run in one file. So that a run costs what its own input does, it only adds to the end.
// The file is a line of JSON, a fileHead, and then additions. Each is a line of JSON, an additionHead, and then for
// each group that gained messages:
//
//   - a line of JSON, a groupHead;
//   - a stored message with the group's properties and, if it is merged, the start tag of its root;
//   - the body that it gained: XML or, if it is kept separate, stored messages;
//   - the originals that it gained, as stored messages.
//
// The messages of a group that has closed are overwritten with spaces, so only those that still wait are legible.
// A checksum in each group's head covers what it gained, and one in the file's head covers all the rest.
// Once most of the file is out of date it is written anew, which at most doubles the cost of adding.
const fileVersion = 2

type fileHead struct {
	Version int
	// ID changes when the file is written anew. Size is where its last addition ends, so that a cut is noticed.
	ID   uint64
	Size int64
	// Sum is the CRC-32 of the additions without their bodies and originals.
	Sum checksum
}

// line always has the same length, so that it can be replaced.
func (h fileHead) line() []byte {
	return fmt.Appendf(nil, `{"Version":%d,"ID":%20d,"Size":%20d,"Sum":%10d}`+"\n", h.Version, h.ID, h.Size, h.Sum)
}

var headSize = int64(len(fileHead{Version: fileVersion}.line()))

type additionHead struct {
	// SourceName is that of the latest input.
	SourceName string
	Closed     []groupID `json:",omitempty"`
	// Groups counts those that follow.
	Groups int
}

// groupID tells apart the groups of one file.
type groupID struct {
	// Step counts the steps from 0, and Number rises with each group that the step opens.
	Step, Number int
}

type groupHead struct {
	groupID
	// Shape changes when a step would no longer understand its groups.
	Shape      string
	Key        []byte
	Seq, Count int
	Began      diag.Location
	LastSeen   time.Time
	// These are the sizes of what follows.
	Message, Body, Originals int64
	// Sum is the CRC-32 of the body and the originals.
	Sum checksum
}

// checksum is the CRC-32 of what has been written to it.
type checksum uint32

func (c *checksum) Write(p []byte) (int, error) {
	*c = checksum(crc32.Update(uint32(*c), crc32.IEEETable, p))
	return len(p), nil
}

var errWrongSum = errors.New("a checksum does not match")

// openingPart names the start tag in a group's stored message.
const openingPart = "opening"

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

// Extent is a part of the file.
type Extent struct{ Offset, Size int64 }

func (e Extent) in(file io.ReaderAt) io.Reader { return io.NewSectionReader(file, e.Offset, e.Size) }

// readLine decodes the next line, and returns it too.
func readLine(in *bufio.Reader, into any) ([]byte, error) {
	line, err := in.ReadBytes('\n')
	if err != nil {
		return line, err
	}
	return line, json.Unmarshal(line, into)
}

func readFileHead(file io.ReaderAt) (head fileHead, err error) {
	_, err = readLine(bufio.NewReader(wholeOf(file)), &head)
	switch {
	case err != nil:
		return head, err
	case head.Version < 1:
		return head, errors.New("they state no version")
	case head.Version > fileVersion:
		return head, diag.Errorf("groups-unreadable", "the open groups were saved by a later version of Debatch")
	}
	return head, nil
}

func wholeOf(file io.ReaderAt) io.Reader { return Extent{Size: math.MaxInt64}.in(file) }

func (h *groupHead) check() error {
	if h.Count < 1 || min(h.Message, h.Body, h.Originals, h.Body+h.Originals) < 0 {
		return errors.New("a group has a count or size that cannot be")
	}
	return nil
}

// gatheringFor returns the gathering of a stored group's step.
func gatheringFor(head *groupHead, gatherings []*Gathering) (*Gathering, error) {
	for _, g := range gatherings {
		if g.stepNumber() == head.Step && g.shape() == head.Shape {
			return g, nil
		}
	}
	return nil, diag.Errorf("groups-unreadable", "groups are still open for step %d, which has changed since", head.Step+1).
		Hintf("put the step back until they have closed, then change it")
}

// eachMessage visits the stored messages in the next bytes of a file.
func eachMessage(in io.Reader, size int64, visit func(*message.Owned) error) error {
	section := &io.LimitedReader{R: in, N: size}
	for m, err := range message.Read(bufio.NewReaderSize(section, int(min(size, 64<<10)))) {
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

// readOwnMessage reads the stored message that follows a group's head.
func readOwnMessage(in io.Reader, head *groupHead) (own *message.Owned, err error) {
	err = eachMessage(in, head.Message, func(m *message.Owned) error {
		own = m
		return nil
	})
	if err == nil && own == nil {
		err = message.ErrDamaged
	}
	return own, err
}

// explained gives a code to any error about the file's content.
func explained(err error) error {
	_, isExplained := errors.AsType[*diag.Diagnostic](err)
	_, isOfTheDisk := errors.AsType[*fs.PathError](err)
	if err == nil || isExplained || isOfTheDisk {
		return err
	}
	return diag.Errorf("groups-unreadable", "the stored groups are damaged or cut short: %s", diag.Value(err.Error()))
}

// Amendment says how one addition changes the file.
type Amendment struct {
	// ID is the file's, and Added is where the addition goes.
	ID    uint64
	Added Extent
	// Sum is the file's once it has been added.
	Sum checksum
	// Erased are the messages of the groups that have closed.
	Erased []Extent
}

// File is a file of open groups that can be changed.
type File interface {
	io.ReaderAt
	io.WriterAt
}

// Apply changes the file. It can be repeated, however far it came before.
func (a *Amendment) Apply(file File, addition io.Reader) error {
	head, err := readFileHead(file)
	if err != nil {
		return explained(err)
	}
	end := a.Added.Offset + a.Added.Size
	if head.ID != a.ID || head.Size != a.Added.Offset && head.Size != end {
		return diag.Errorf("groups-unreadable", "the file has been replaced since")
	}
	if _, err := io.CopyN(io.NewOffsetWriter(file, a.Added.Offset), addition, a.Added.Size); err != nil {
		return explained(err)
	}
	head.Size = end
	head.Sum = a.Sum
	if _, err := file.WriteAt(head.line(), 0); err != nil {
		return err
	}
	return erase(file, a.Erased)
}

var spaces = bytes.Repeat([]byte(" "), 4<<10)

func erase(file io.WriterAt, extents []Extent) error {
	for _, e := range extents {
		for done := int64(0); done < e.Size; done += int64(len(spaces)) {
			if _, err := file.WriteAt(spaces[:min(e.Size-done, int64(len(spaces)))], e.Offset+done); err != nil {
				return err
			}
		}
	}
	return nil
}
