package publish

import (
	"io"
	"slices"
)

// holdLimit is how much of a stream is held back. It keeps memory flat.
const holdLimit = 1 << 20

// Stream is for a flat file, which looks whole wherever it is cut between two messages.
// If its run fails, a short one is never written, and a long one ends in a line that no schema takes.
type Stream struct {
	out  io.Writer
	held []byte
	// isFlowing says that the limit was passed, and the end not yet reached.
	isFlowing bool
}

// NewStream prepares to write to out.
func NewStream(out io.Writer) *Stream { return &Stream{out: out} }

func (s *Stream) Write(p []byte) (int, error) {
	if !s.isFlowing && len(s.held)+len(p) <= holdLimit {
		// Growing step by step would leave several times the limit as garbage.
		if len(s.held)+len(p) > holdLimit/16 {
			s.held = slices.Grow(s.held, holdLimit-len(s.held))
		}
		s.held = append(s.held, p...)
		return len(p), nil
	}
	s.isFlowing = true
	if err := s.release(); err != nil {
		return 0, err
	}
	return s.out.Write(p)
}

func (s *Stream) release() (err error) {
	if len(s.held) > 0 {
		_, err = s.out.Write(s.held)
		s.held = nil
	}
	return err
}

// Commit writes what is held.
func (s *Stream) Commit() error {
	s.isFlowing = false
	return s.release()
}

// Discard marks a stream that has begun and was not committed.
func (s *Stream) Discard() error {
	if s.isFlowing {
		_, _ = io.WriteString(s.out, "<?debatch failed?>\n") // Its error would only hide the run's.
	}
	return nil
}
