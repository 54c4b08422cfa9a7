package lane

import (
	"io"
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline/filename"
	"github.com/debatch/debatch/engine/internal/spool"
)

// Suspensions counts the messages that fail, and keeps them until the trailer that completes their files is known.
type Suspensions struct {
	// Trailer is that of the latest input, in its own bytes.
	Trailer []byte

	run   *Run
	count int
	// counted is filled only where one message can fail twice, as its parts.
	counted map[int]bool
	waiting *spool.Buffer
	names   filename.Used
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
	if !failure.isIsolated {
		return errSuspended
	}
	keepsFiles := s.run.Sink.Create != nil
	var explanation []byte
	if keepsFiles {
		for _, d := range failure.diagnostics {
			explanation = append(explanation, d.Render()...)
		}
	}
	for stored := range message.Each(e.Data) {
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
	defer s.waiting.Release()
	for stored, err := range message.Read(s.waiting.Reader()) {
		if err != nil {
			return err
		}
		if err := s.write(stored.Original()); err != nil {
			return err
		}
	}
	return nil
}

func (s *Suspensions) write(o message.Original) error {
	data := slices.Concat(o.Opening, o.Own, o.Closing)
	if !o.IsPart {
		data = append(data, s.Trailer...)
	}
	name := outcome.SuspendedFolder + "/" + s.names.Unique(filename.SafeSegment(filename.SafeValue(o.Name)))
	return s.run.WriteFile(outcome.File{Name: name, Seq: o.Seq, Explanation: string(o.Explanation)}, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}
