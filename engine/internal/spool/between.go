package spool

import "io"

// Between is a buffer with some bytes before and after it.
type Between struct {
	Opening []byte
	Body    *Buffer
	Closing []byte
}

// Len returns the size of all three.
func (b Between) Len() int64 { return int64(len(b.Opening)+len(b.Closing)) + b.Body.Len() }

// WriteTo copies all three to w.
func (b Between) WriteTo(w io.Writer) (int64, error) {
	if _, err := w.Write(b.Opening); err != nil {
		return 0, err
	}
	if _, err := b.Body.WriteTo(w); err != nil {
		return 0, err
	}
	_, err := w.Write(b.Closing)
	return b.Len(), err
}
