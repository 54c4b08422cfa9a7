package inspect

import (
	"slices"
	"sort"

	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline/filename"
)

// What the ports write can be several times the size of the input. A brief run that SavesMemory therefore keeps none of it.
// It counts the files of single messages and measures the batches, and runs a section again for the bytes that it sent.

// sent is one message as a port wrote it.
type sent struct {
	// batch is the key of its batch, and name that of a file of its own.
	batch, name string
	data        []byte
	placement   outcome.Placement
}

// dispatch is what one section sent through one port.
type dispatch struct {
	section  int
	port     *Stage
	messages []sent
	// files has the outputs that have been made of messages which are files of their own.
	files map[int]*Output
}

// sending is what such a run has in place of its outputs.
type sending struct {
	// reader fills filled with the messages of its port.
	reader *rereader
	filled *dispatch
	// recent are the dispatches that were wanted last, the latest first.
	recent []*dispatch
	// assembled is the stretch of a batch that was wanted last.
	assembled assembled
	// growing are the batches that the latest section has added to, and grew counts those of the section before.
	growing []*batch
	grew    int
}

// The most dispatches that are kept, and the size up to which any but the latest is.
const (
	keptDispatches = 8
	keptDispatch   = 2 << 20
)

// take serves as Sink.Sent.
func (r *Run) take(s *outcome.Sent) error {
	port := r.Stages[s.Port.Index]
	if s.Port.Port.Batch {
		return port.batchFor(s).add(s)
	}
	if s.Repeat > 1 {
		port.repeats = append(port.repeats, make([]int32, port.singles-len(port.repeats))...)
		port.repeats = append(port.repeats, int32(s.Repeat))
	}
	port.singles++
	return nil
}

// keep copies what is only lent.
func keep(s *outcome.Sent) (sent, error) {
	copied := Output{Data: make([]byte, 0, s.Content.Size())}
	err := s.Content.Write(outputWriter{&copied})
	return sent{batch: s.Batch, name: s.Name, data: copied.Data, placement: s.Placement}, err
}

// dispatchOf returns what a section sent through a port.
func (s *Stage) dispatchOf(section int) *dispatch {
	x := s.run.sending
	if i := slices.IndexFunc(x.recent, func(d *dispatch) bool { return d.section == section && d.port == s }); i >= 0 {
		return x.recent[i]
	}
	if x.reader == nil {
		x.reader = s.run.newBriefRereader(outcome.Sink{Create: discard, Sent: x.fill})
	}
	x.recent = slices.DeleteFunc(x.recent[:min(len(x.recent), keptDispatches-1)], (*dispatch).isLarge)
	x.filled = &dispatch{section: section, port: s, files: map[int]*Output{}}
	x.reader.read(section)
	x.recent = slices.Insert(x.recent, 0, x.filled)
	return x.filled
}

func (x *sending) fill(s *outcome.Sent) error {
	if s.Port != x.filled.port.plan {
		return nil
	}
	message, err := keep(s)
	x.filled.messages = append(x.filled.messages, message)
	return err
}

func (d *dispatch) isLarge() bool {
	size := 0
	for _, m := range d.messages {
		size += len(m.data)
	}
	return size > keptDispatch
}

// single returns one of the files of a port that writes a file for each message.
func (s *Stage) single(index int) *Output {
	sections := s.run.index.sections
	section := sort.Search(len(sections), func(i int) bool { return sections[i].firstFiles[s.plan.Index] > index }) - 1
	d := s.dispatchOf(section)
	if d.files[index] != nil {
		return d.files[index]
	}
	o := &Output{Encoding: s.plan.Encoding, Stage: s, index: index}
	// Only a script that ran out of time can end a section sooner than it ended in the run.
	if at := index - sections[section].firstFiles[s.plan.Index]; at < len(d.messages) {
		o.Name = d.messages[at].name
		o.Data = d.messages[at].data
		o.placements = []outcome.Placement{d.messages[at].placement}
	}
	if index < len(s.repeats) {
		o.Name = filename.Numbered(o.Name, int(s.repeats[index]))
	}
	d.files[index] = o
	return o
}

// sentOutputOf is OutputOf for a run that keeps no output.
func (s *Stage) sentOutputOf(row int) *Output {
	section := s.run.index.sectionOf(s, row)
	messages := s.dispatchOf(section).messages
	at := slices.IndexFunc(messages, func(m sent) bool { return int(m.placement.Row) == row })
	switch {
	case at < 0 || s.Files() == 0:
		return nil
	case s.plan.Port.Batch:
		return s.batches[messages[at].batch].Output
	}
	return s.single(s.run.index.sections[section].firstFiles[s.plan.Index] + at)
}
