package spool

import (
	"bytes"
	"compress/flate"
	"errors"
	"io"
)

// overflow is where a Store puts what it has no memory for. Each read is of exactly what one append was given.
type overflow interface {
	append(data []byte) (offset int64, err error)
	read(p []byte, offset int64) error
	close() error
}

// compressed is an overflow that stays in memory. Its offsets count pieces, and it can still be read once it is closed.
type compressed struct {
	pieces  [][]byte
	scratch bytes.Buffer
	writer  *flate.Writer
	reader  io.ReadCloser
}

func newCompressed() (*compressed, error) {
	writer, err := flate.NewWriter(nil, flate.BestSpeed)
	return &compressed{writer: writer, reader: flate.NewReader(bytes.NewReader(nil))}, err
}

func (c *compressed) append(data []byte) (offset int64, err error) {
	c.scratch.Reset()
	c.writer.Reset(&c.scratch)
	_, err = c.writer.Write(data)
	err = errors.Join(err, c.writer.Close())
	c.pieces = append(c.pieces, bytes.Clone(c.scratch.Bytes()))
	return int64(len(c.pieces) - 1), err
}

func (c *compressed) read(p []byte, offset int64) error {
	if err := c.reader.(flate.Resetter).Reset(bytes.NewReader(c.pieces[offset]), nil); err != nil {
		return err
	}
	_, err := io.ReadFull(c.reader, p)
	return err
}

func (*compressed) close() error { return nil }
