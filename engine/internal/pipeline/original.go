package pipeline

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"path"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
)

// original is a message as a file that can be run again, but for its trailer.
//
// Originals are stored one after another. Each is some unsigned varints (seq and isPart in one; the lengths of name,
// explanation and data; the two ends of own) and then its name, explanation and data. Version 1 had no own.
type original struct {
	// seq is zero for a message of an earlier run.
	seq  int
	name string
	data []byte
	// own is where in data the message itself stands, inside its header or envelopes.
	own         diag.Span
	explanation string
	// isPart marks XML that was split from a message, which takes no trailer.
	isPart bool
}

const originalsVersion = 2

func partOriginal(source string, seq int, xml []byte) *original {
	name := suspendedName(source, seq)
	name = strings.TrimSuffix(name, path.Ext(name)) + ".part.xml"
	return &original{seq: seq, name: name, data: xml, own: diag.Span{End: len(xml)}, isPart: true}
}

func suspendedName(source string, seq int) string {
	source = safeSegment(safeValue(source))
	extension := path.Ext(source)
	if extension == "" {
		return fmt.Sprintf("%s.%06d.txt", source, seq)
	}
	return fmt.Sprintf("%s.%06d%s", strings.TrimSuffix(source, extension), seq, extension)
}

func (o *original) append(dst []byte) []byte {
	number := o.seq << 1
	if o.isPart {
		number |= 1
	}
	for _, n := range [...]int{number, len(o.name), len(o.explanation), len(o.data), o.own.Start, o.own.End} {
		dst = binary.AppendUvarint(dst, uint64(n))
	}
	dst = append(dst, o.name...)
	dst = append(dst, o.explanation...)
	return append(dst, o.data...)
}

// appendOwnBytes appends the messages of some stored originals, without what stands around each.
func appendOwnBytes(dst, stored []byte) []byte {
	for o := range eachOriginal(stored) {
		dst = append(dst, o.data[o.own.Start:o.own.End]...)
	}
	return dst
}

// eachOriginal yields originals that this run has stored, and which can therefore be read.
func eachOriginal(stored []byte) iter.Seq[original] {
	return func(yield func(original) bool) {
		for from := bytes.NewReader(stored); ; {
			o, err := readOriginal(from, originalsVersion)
			if err != nil || !yield(o) {
				return
			}
		}
	}
}

func readOriginals(from io.Reader, version int, visit func(original) error) error {
	for buffered := bufio.NewReader(from); ; {
		o, err := readOriginal(buffered, version)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = visit(o)
		}
		if err != nil {
			return err
		}
	}
}

var errDamagedOriginal = errors.New("a stored message is damaged")

type byteStream interface {
	io.Reader
	io.ByteReader
}

// readOriginal returns io.EOF only if there is no further original.
func readOriginal(from byteStream, version int) (o original, err error) {
	var number, nameSize, explanationSize, dataSize int
	head := []*int{&number, &nameSize, &explanationSize, &dataSize}
	if version > 1 {
		head = append(head, &o.own.Start, &o.own.End)
	}
	for i, field := range head {
		const most = 1<<31 - 1
		value, err := binary.ReadUvarint(from)
		if i == 0 && errors.Is(err, io.EOF) {
			return o, io.EOF
		}
		if err != nil || value > most {
			return o, errDamagedOriginal
		}
		*field = int(value)
	}
	if version == 1 {
		o.own.End = dataSize
	}
	// Reading what is there, rather than allocating what is claimed, keeps a damaged size harmless.
	size := nameSize + explanationSize + dataSize
	all, err := io.ReadAll(io.LimitReader(from, int64(size)))
	if err != nil {
		return o, err
	}
	if len(all) < size || o.own.Start > o.own.End || o.own.End > dataSize {
		return o, errDamagedOriginal
	}
	o.seq = number >> 1
	o.isPart = number&1 == 1
	o.name = string(all[:nameSize])
	o.explanation = string(all[nameSize : nameSize+explanationSize])
	o.data = all[nameSize+explanationSize:]
	return o, nil
}
