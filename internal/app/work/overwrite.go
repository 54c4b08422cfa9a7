package work

import (
	"slices"

	"github.com/debatch/debatch/internal/app/text"
)

// A file's bytes are shared freely, so a change makes new ones. But a browser never gives memory back, and a few copies of
// a large input would take all that the tab has. Such a file is therefore changed where it lies, if nothing else has its bytes.

// NewBytes returns memory for a file of some size. That of a large one has room to grow.
func NewBytes(size int) []byte {
	if size <= text.MaxWhole {
		return make([]byte, size)
	}
	return make([]byte, size, size+text.TypingRoom)
}

// spliced returns a file's bytes after a change, which the history must have noted.
func (w *Work) spliced(name string, splice text.Splice) []byte {
	data := w.Files[name]
	size := len(data) - (splice.To - splice.From) + len(splice.Insert)
	if size <= text.MaxWhole {
		return splice.Apply(data)
	}
	if size <= cap(data) && w.watcher.MayOverwrite(name) && !w.isShared(name) {
		return slices.Replace(data, splice.From, splice.To, splice.Insert...)
	}
	copied := append(NewBytes(size)[:0], data[:splice.From]...)
	copied = append(copied, splice.Insert...)
	return append(copied, data[splice.To:]...)
}

// isShared reports whether a file's memory is also that of another file, of the history, or of a change that is not yet sent.
func (w *Work) isShared(name string) bool {
	var others [][]byte
	for other, data := range w.Files {
		if other != name {
			others = append(others, data)
		}
	}
	for _, step := range w.history.steps {
		others = append(others, step.inserts()...)
	}
	others = append(others, w.history.inverse.inserts()...)
	for _, change := range w.unsent {
		others = append(others, change.splice.Insert)
	}
	return slices.ContainsFunc(others, func(other []byte) bool { return haveOneArray(w.Files[name], other) })
}

func (s *step) inserts() (all [][]byte) {
	if s == nil {
		return nil
	}
	for _, p := range s.Patches {
		if p != nil {
			all = append(all, p.Insert)
		}
	}
	return all
}

// haveOneArray goes by where two slices can grow to, which slicing does not change.
func haveOneArray(a, b []byte) bool {
	return cap(a) > 0 && cap(b) > 0 && &a[:cap(a)][cap(a)-1] == &b[:cap(b)][cap(b)-1]
}
