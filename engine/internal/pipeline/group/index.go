package group

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/property"
)

// Index says where each open group is in the file. It learns only by reading the file, so a run that fails
// or is abandoned leaves nothing in it to undo. The zero value is ready to use.
type Index struct {
	// head is the file's, as far as that has been read.
	head       fileHead
	sourceName string
	groups     map[groupID]*storedGroup
	steps      map[int]*storedStep
	// needed is about the size that the file would have if it were written anew.
	needed int64
	// nextNumber is higher than that of any group in the file.
	nextNumber int
}

// storedStep is the groups of one step. Its lists keep entries that are out of date until those reach the front.
type storedStep struct {
	byIdentity map[identity]*storedGroup
	// inOrder is by first appearance, and bySilence by the time of the latest message.
	inOrder   []*storedGroup
	bySilence []sighting
}

// storedGroup is an open group as earlier runs left it.
type storedGroup struct {
	identity
	head       groupHead
	properties property.List
	opening    string
	gains      []gain
	// size is that of its messages and of its latest head, and headSize of that head alone.
	size, headSize int64
	// step is nil until the group has been listed there.
	step     *storedStep
	isClosed bool
}

// gain is what one addition brought to a group: a part of its body, followed by the originals of that.
type gain struct {
	Extent
	bodySize int64
	sum      checksum
}

func (g gain) body() Extent      { return Extent{g.Offset, g.bodySize} }
func (g gain) originals() Extent { return Extent{g.Offset + g.bodySize, g.Size - g.bodySize} }

// sighting is a group with the count of messages that it had at some time.
type sighting struct {
	*storedGroup
	count int
	at    time.Time
}

func (s sighting) isOutOfDate() bool { return s.isClosed || s.count != s.head.Count }

// Restore lets a run go on with the groups that Save wrote, in this or an earlier version. It must come before any
// input is read. preservesHeader says that the receive port keeps headers with its messages.
func Restore(run *lane.Run, gatherings []*Gathering, file io.ReaderAt, index *Index, preservesHeader bool) error {
	head, err := readFileHead(file)
	if err != nil {
		return explained(err)
	}
	if head.Version == 1 {
		r := &migration{run: run, gatherings: gatherings, in: bufio.NewReader(wholeOf(file)), preservesHeader: preservesHeader}
		return explained(r.readFile())
	}
	if err := index.catchUp(file, head, gatherings); err != nil {
		*index = Index{}
		return explained(err)
	}
	run.SourceName = index.sourceName
	for _, g := range gatherings {
		g.resume(file, index)
	}
	return nil
}

// catchUp reads what has been added to the file since the last call, or all of it if it is another file.
func (x *Index) catchUp(file io.ReaderAt, head fileHead, gatherings []*Gathering) error {
	isNew := x.groups == nil || head.ID != x.head.ID || head.Size < x.head.Size
	if isNew {
		*x = Index{head: fileHead{Size: headSize}, groups: map[groupID]*storedGroup{}, steps: map[int]*storedStep{}}
		for _, g := range gatherings {
			x.steps[g.stepNumber()] = &storedStep{byIdentity: map[identity]*storedGroup{}}
		}
	}
	// Reading the last byte shows that the file has not been cut.
	if _, err := io.ReadFull(Extent{max(head.Size-1, headSize), 1}.in(file), make([]byte, 1)); err != nil {
		return err
	}
	unread := Extent{x.head.Size, head.Size - x.head.Size}
	r := &indexer{Index: x, in: bufio.NewReader(unread.in(file)), gained: map[groupID]*storedGroup{}}
	for x.head.Size < head.Size {
		if err := r.readAddition(); err != nil {
			return err
		}
	}
	if x.head.Sum != head.Sum {
		return errWrongSum
	}
	if len(x.groups) == 0 {
		return errors.New("they hold no group")
	}
	x.head = head
	// Only now is it known which groups are still open. The step of any other may have changed, and its messages are gone.
	gained := slices.SortedFunc(maps.Values(r.gained), func(a, b *storedGroup) int { return a.head.Number - b.head.Number })
	for _, s := range gained {
		g, err := gatheringFor(&s.head, gatherings)
		// Damage is reported at the start, rather than only when its group closes.
		if err == nil && isNew {
			err = s.check(file)
		}
		if err != nil {
			return err
		}
		x.steps[s.head.Step].list(s, g)
	}
	for _, step := range x.steps {
		step.tidy(len(gained))
	}
	return nil
}

// check finds damage to a group's messages. It comes before every use of them.
func (s *storedGroup) check(file io.ReaderAt) error {
	for _, gained := range s.gains {
		var sum checksum
		if _, err := io.CopyN(&sum, gained.in(file), gained.Size); err != nil {
			return explained(err)
		}
		if sum != gained.sum {
			return explained(errWrongSum)
		}
	}
	return nil
}

// list notes that a group is new, or has gained messages.
func (step *storedStep) list(s *storedGroup, g *Gathering) {
	if s.step == nil {
		s.step = step
		s.identity = identity{string(s.head.Key), g.headerOf(s.properties)}
		step.byIdentity[s.identity] = s
		step.inOrder = append(step.inOrder, s)
	}
	seen := sighting{storedGroup: s, count: s.head.Count, at: s.head.LastSeen}
	// If max has been lowered since, the group is due at once.
	if g.isFull(s.head.Count) {
		seen.at = time.Time{}
	}
	step.bySilence = append(step.bySilence, seen)
}

// tidy puts the lists in order, given that no more than some of the last sightings are new.
func (step *storedStep) tidy(added int) {
	byTime := func(a, b sighting) int { return a.at.Compare(b.at) }
	// They are out of order only after a whole file has been read, or if the clock has been put back.
	if latest := step.bySilence[max(len(step.bySilence)-added-1, 0):]; !slices.IsSortedFunc(latest, byTime) {
		slices.SortFunc(step.bySilence, byTime)
	}
	for len(step.bySilence) > 0 && step.bySilence[0].isOutOfDate() {
		step.bySilence = step.bySilence[1:]
	}
	for len(step.inOrder) > 0 && step.inOrder[0].isClosed {
		step.inOrder = step.inOrder[1:]
	}
}

// indexer reads additions. The size and sum in the index's head say how far it has come.
type indexer struct {
	*Index
	in *bufio.Reader
	// gained has the open groups that they added to.
	gained map[groupID]*storedGroup
}

func (r *indexer) readAddition() error {
	var head additionHead
	line, err := readLine(r.in, &head)
	if err != nil {
		return err
	}
	r.head.Size += int64(len(line))
	_, _ = r.head.Sum.Write(line)
	r.sourceName = head.SourceName
	for _, id := range head.Closed {
		if err := r.forget(id); err != nil {
			return err
		}
	}
	for range head.Groups {
		if err := r.readGroup(); err != nil {
			return err
		}
	}
	return nil
}

func (r *indexer) forget(id groupID) error {
	s := r.groups[id]
	if s == nil {
		return errors.New("a group closes that was never open")
	}
	s.isClosed = true
	r.needed -= s.size
	delete(r.groups, id)
	delete(r.gained, id)
	if s.step != nil && s.step.byIdentity[s.identity] == s {
		delete(s.step.byIdentity, s.identity)
	}
	return nil
}

func (r *indexer) readGroup() error {
	var head groupHead
	line, err := readLine(r.in, &head)
	if err != nil {
		return err
	}
	if err := head.check(); err != nil {
		return err
	}
	_, _ = r.head.Sum.Write(line)
	own, err := readOwnMessage(io.TeeReader(r.in, &r.head.Sum), &head)
	if err != nil {
		return err
	}
	if _, err := io.CopyN(io.Discard, r.in, head.Body+head.Originals); err != nil {
		return err
	}
	headSize := int64(len(line)) + head.Message
	gained := Extent{r.head.Size + headSize, head.Body + head.Originals}
	r.head.Size = gained.Offset + gained.Size
	r.nextNumber = max(r.nextNumber, head.Number+1)

	s := cmp.Or(r.groups[head.groupID], &storedGroup{})
	r.groups[head.groupID] = s
	r.gained[head.groupID] = s
	s.head = head
	s.properties = own.Context
	s.opening = string(own.Part(openingPart).Data)
	s.gains = append(s.gains, gain{Extent: gained, bodySize: head.Body, sum: head.Sum})
	grown := gained.Size + headSize - s.headSize
	s.size += grown
	s.headSize = headSize
	r.needed += grown
	return nil
}
