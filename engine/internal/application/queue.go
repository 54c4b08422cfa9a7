package application

import (
	"bytes"
	"iter"
	"runtime"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/spool"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// queue has the messages of an interchange, which must all be checked before the first is published. Those of the first wave
// stay as they are. The others wait in a spool, in the stored form, with only what their contexts add to one of a few common ones.
type queue struct {
	first []*message.Owned
	count int
	store spool.Store
	rest  spool.Buffer
	// commons are the common contexts. A stored message has, in place of its number, one more than the index of its own, or 0.
	commons []property.List
	// definitions has the originals, since the stored form lacks a property's type.
	definitions map[definitionKey]*property.Definition
	differences property.List
	stored      []byte
	// err is the first failure of the spool.
	err error
}

type definitionKey struct {
	id          xmldoc.ID
	isSensitive bool
}

const mostCommons = 16

func (q *queue) add(m *message.Owned) {
	q.count++
	if q.count <= waveSize {
		q.first = append(q.first, m)
		return
	}
	if q.definitions == nil {
		q.store = spool.Store{Lasts: runtime.GOOS == "js", NeedsNoFolder: true, Limit: 1 << 20}
		q.rest = q.store.Empty()
		q.definitions = map[definitionKey]*property.Definition{}
	}
	common, own := q.split(m.Context)
	for _, p := range own {
		q.definitions[definitionKey{p.ID, p.Sensitive}] = p.Definition
	}
	q.stored = message.AppendStored(q.stored[:0], common, own, m.Parts...)
	if q.err == nil {
		_, q.err = q.rest.Write(q.stored)
	}
}

// split returns the number of a common context, and what must lie over that to give another.
func (q *queue) split(context property.List) (common int, own property.List) {
	for i, under := range q.commons {
		if differences, isAlike := context.AppendDifferences(q.differences[:0], under); isAlike {
			q.differences = differences
			return i + 1, differences
		}
	}
	if len(q.commons) == mostCommons {
		return 0, context
	}
	q.commons = append(q.commons, context.Clone())
	return len(q.commons), nil
}

// all yields the messages. One that comes from the spool is a new one each time.
func (q *queue) all() iter.Seq[*message.Owned] {
	return func(yield func(*message.Owned) bool) {
		for _, m := range q.first {
			if !yield(m) {
				return
			}
		}
		q.eachSpooled(yield)
	}
}

// drain is all for the last time. It keeps no message that it has yielded.
func (q *queue) drain() iter.Seq[*message.Owned] {
	return func(yield func(*message.Owned) bool) {
		for i, m := range q.first {
			q.first[i] = nil
			if !yield(m) {
				return
			}
		}
		q.store.ReadsOnce = true
		var parser bodyParser
		q.eachSpooled(func(m *message.Owned) bool {
			parser.parse(m.Body())
			return yield(m)
		})
	}
}

// bodyParser makes trees again of the bodies that were stored as XML, which is much quicker than one by one.
type bodyParser struct {
	reader xmldoc.Reader
	tree   xmldoc.Tree
	store  xmldoc.Store
}

// parse leaves a body that is not well-formed to whoever reads it.
func (p *bodyParser) parse(body *message.Part) {
	if body.Form != message.XML {
		return
	}
	p.tree.Reset()
	if document, err := body.DocumentBy(&p.reader, &p.tree); err == nil {
		body.Tree = p.store.Clone(document)
		body.Data = nil
	}
}

func (q *queue) eachSpooled(yield func(*message.Owned) bool) {
	if q.count <= waveSize || q.err != nil {
		return
	}
	var decoder message.Decoder
	for piece, err := range q.rest.Pieces() {
		if q.err = err; err != nil {
			return
		}
		for stored := range decoder.Each(piece) {
			if !yield(q.restore(stored)) {
				return
			}
		}
	}
}

func (q *queue) restore(stored *message.Owned) *message.Owned {
	context := property.Layers{Over: stored.Context}
	if stored.Seq > 0 {
		context.Under = q.commons[stored.Seq-1]
	}
	for i := range context.Over {
		p := &context.Over[i]
		p.Definition = q.definitions[definitionKey{p.ID, p.Sensitive}]
		p.Value = strings.Clone(p.Value)
	}
	parts := slices.Clone(stored.Parts)
	for i := range parts {
		parts[i].Name = strings.Clone(parts[i].Name)
		parts[i].Data = bytes.Clone(parts[i].Data)
	}
	return &message.Owned{Parts: parts, Context: context.List()}
}

// close frees the spool. Its file has served by now, so failing to close it harms no result.
func (q *queue) close() { _ = q.store.Close() }
