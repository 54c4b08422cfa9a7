package inspect

import (
	"bytes"
	"sort"

	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/spool"
)

// An application cannot make one of its files again without running from the start. So it keeps them all, but only the first
// as Outputs. The later ones are compressed, in bundles that are unpacked when one of their files is wanted.

const bundleSize = 64 << 10

// laterFiles are those after the Outputs. The zero value has none.
type laterFiles struct {
	count   int
	store   spool.Store
	bundles []bundle
	// open has the files after the last bundle, in the stored form.
	open      []byte
	openFirst int
	// unpacked are the files of the bundle that was wanted last.
	unpacked      []*Output
	unpackedFirst int
}

type bundle struct {
	first int
	files *spool.Buffer
}

// laterWriter adds its output when it is closed.
type laterWriter struct {
	outputWriter
	to *laterFiles
}

func (w laterWriter) Close() error { return w.to.add(w.Output) }

func (l *laterFiles) add(o *Output) error {
	l.open = message.AppendStored(l.open, o.index, nil, message.Part{Name: o.Name, Data: o.Data}, message.Part{Name: o.Port})
	l.count++
	if len(l.open) < bundleSize {
		return nil
	}
	l.store.Lasts = true
	l.store.Limit = 16 * bundleSize
	files := l.store.New()
	l.bundles = append(l.bundles, bundle{l.openFirst, files})
	l.openFirst = l.count
	_, err := files.Write(l.open)
	l.open = l.open[:0]
	return err
}

// file counts from the first of the later files.
func (l *laterFiles) file(index int) *Output {
	if index < l.unpackedFirst || index >= l.unpackedFirst+len(l.unpacked) {
		l.unpack(index)
	}
	return l.unpacked[index-l.unpackedFirst]
}

func (l *laterFiles) unpack(index int) {
	var stored bytes.Buffer
	if index >= l.openFirst {
		l.unpackedFirst = l.openFirst
		stored.Write(l.open)
	} else {
		b := l.bundles[sort.Search(len(l.bundles), func(i int) bool { return l.bundles[i].first > index })-1]
		l.unpackedFirst = b.first
		_, _ = b.files.WriteTo(&stored) // It is read from memory.
	}
	l.unpacked = nil
	for m := range message.Each(stored.Bytes()) {
		file, port := m.Parts[0], m.Parts[1]
		l.unpacked = append(l.unpacked, &Output{Name: file.Name, Data: file.Data, Encoding: SniffEncoding(file.Data), Port: port.Name, index: m.Seq})
	}
}
