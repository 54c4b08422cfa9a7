package pipeline

import (
	"io"
	"strings"

	"github.com/debatch/debatch/engine/internal/spool"
)

// SuspendedFolder is where Sink.Create is given suspended messages.
const SuspendedFolder = "suspended"

// suspensions counts the messages that fail, and keeps them until the trailer that completes their files is known.
type suspensions struct {
	run   *Run
	count int
	// counted is kept only where one message can fail twice, as its parts.
	counted map[int]bool
	waiting *spool.Buffer
	trailer []byte
}

func (s *suspensions) start(r *Run) {
	s.run, s.waiting = r, r.store.New()
	if !r.plan.isOneToOne() {
		s.counted = map[int]bool{}
	}
}

func (s *suspensions) add(e *event) error {
	r := s.run
	r.report(e.diagnostics)
	if !e.isIsolated {
		return errSuspended
	}
	var explanation strings.Builder
	if r.sink.Create != nil {
		for _, d := range e.diagnostics {
			explanation.WriteString(d.Render())
		}
	}
	for failed := range eachOriginal(e.data) {
		failed.explanation = explanation.String()
		if err := s.keep(failed); err != nil {
			return err
		}
	}
	return nil
}

func (s *suspensions) keep(o original) error {
	if o.seq > 0 && o.seq <= s.run.summary.Read && !s.counted[o.seq] {
		s.count++
		if s.counted != nil {
			s.counted[o.seq] = true
		}
	}
	if s.run.sink.Create == nil {
		return nil
	}
	_, err := s.waiting.Write(o.append(nil))
	return err
}

// flush writes the waiting messages as files.
func (s *suspensions) flush() error {
	defer s.waiting.Release()
	return readOriginals(s.waiting.Reader(), originalsVersion, func(o original) error {
		if !o.isPart {
			o.data = append(o.data, s.trailer...)
		}
		file := File{Name: s.run.outputs.names.unique(SuspendedFolder + "/" + o.name), Seq: o.seq, Explanation: o.explanation}
		return s.run.outputs.create(file, func(w io.Writer) error {
			_, err := w.Write(o.data)
			return err
		})
	})
}
