package lane

import (
	"io"
	"math"
	"slices"
	"sort"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline/filename"
	"github.com/debatch/debatch/engine/internal/spool"
)

// Suspensions counts the messages that fail, and keeps them until the trailer that completes their files is known.
type Suspensions struct {
	run   *Run
	count int
	// inputs are those of the run so far. A group can fail long after the input of its messages has ended.
	inputs []inputEnd
	// counted is filled only where one message can fail twice, as its parts.
	counted map[int]bool
	waiting *spool.Buffer
	names   filename.Used
	decoder message.Decoder
}

// inputEnd is the trailer, in its own bytes, of the input whose messages count from firstSeq.
type inputEnd struct {
	firstSeq int
	trailer  []byte
}

// SetTrailer records the trailer of the input being read.
func (s *Suspensions) SetTrailer(trailer []byte) { s.inputs[len(s.inputs)-1].trailer = trailer }

// LatestTrailer returns the trailer of the latest input, or nil.
func (s *Suspensions) LatestTrailer() []byte { return s.trailerOf(math.MaxInt) }

// trailerOf returns the trailer of a message's input. A message of an earlier run has its own with it.
func (s *Suspensions) trailerOf(seq int) []byte {
	begun := sort.Search(len(s.inputs), func(i int) bool { return s.inputs[i].firstSeq > seq })
	if begun == 0 {
		return nil
	}
	return s.inputs[begun-1].trailer
}

// suspension is the Extra of an event whose Data is stored originals.
type suspension struct {
	diagnostics diag.List
	// isIsolated says that the interchange goes on.
	isIsolated bool
}

// Commit implements Committer.
func (s *Suspensions) Commit(_ *Lane, e *Event) error {
	failure := e.Extra.(*suspension)
	s.run.Report(failure.diagnostics)
	s.run.noteGarbage()
	if !failure.isIsolated {
		return errSuspended
	}
	keepsFiles := s.run.Sink.Create != nil && !s.run.Sink.IsBrief
	var explanation []byte
	if keepsFiles {
		for _, d := range failure.diagnostics {
			explanation = append(explanation, d.Render()...)
		}
	}
	for stored := range s.decoder.Each(e.Data) {
		s.add(stored.Seq)
		if !keepsFiles {
			continue
		}
		original := stored.Original()
		original.Explanation = explanation
		if _, err := s.waiting.Write(original.AppendStored(nil)); err != nil {
			return err
		}
	}
	return nil
}

// add counts a message, unless it is of an earlier run or has been counted.
func (s *Suspensions) add(seq int) {
	if seq == 0 || seq > s.run.Summary.Read || s.counted[seq] {
		return
	}
	s.count++
	if !s.run.IsOneToOne {
		s.counted[seq] = true
	}
}

// Flush writes the waiting messages as files.
func (s *Suspensions) Flush() error {
	if s.waiting.Len() == 0 {
		return nil
	}
	defer s.waiting.Release()
	for piece, err := range s.waiting.Pieces() {
		if err != nil {
			return err
		}
		for stored := range s.decoder.Each(piece) {
			if err := s.write(stored.Original()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Suspensions) write(o message.Original) error {
	data := slices.Concat(o.Opening, o.Own, o.Closing)
	if !o.IsPart {
		data = append(data, s.trailerOf(o.Seq)...)
	}
	name := outcome.SuspendedFolder + "/" + s.names.Unique(filename.SafeSegment(filename.SafeValue(o.Name)))
	return s.run.WriteFile(outcome.File{Name: name, Seq: o.Seq, Explanation: string(o.Explanation)}, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}
