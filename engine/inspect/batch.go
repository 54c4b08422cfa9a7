package inspect

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"github.com/debatch/debatch/engine/internal/outcome"
)

// batch is a file of many messages in a run that keeps no output: see sent.go. Each stretch of it is what a few sections added.
type batch struct {
	*Output
	key string
	// opening and closing stand around the messages, and joiner between them.
	opening, joiner, closing []byte
	messages                 int
	stretches                []batchStretch
	// isKept says that the stretches have their messages.
	isKept bool
	// afterLast is nil until tail has worked it out.
	afterLast *string
	// unmeasured is what the latest section has added.
	unmeasured bytes.Buffer
}

type batchStretch struct {
	sections []int
	kept     []sent
}

// assembled is a stretch of a batch as an output of its own.
type assembled struct {
	*Output
	of      *batch
	stretch int
}

// mostSections is how many sections a stretch may have, however little each adds. More would take too long to run again.
const mostSections = 32

// batchFor returns the batch that a message goes to, which it may be the first of.
func (s *Stage) batchFor(message *outcome.Sent) *batch {
	if b := s.batches[message.Batch]; b != nil {
		return b
	}
	x := s.run.sending
	b := &batch{key: message.Batch, joiner: message.Joiner, isKept: max(len(x.growing), x.grew) >= s.run.sizes.growing}
	b.Output = &Output{Name: message.Name, batch: b, remade: &remade{
		data:       func(stretch int) []byte { return b.assemble(stretch).Data },
		placements: func(stretch int) []outcome.Placement { return b.assemble(stretch).textPlacements() },
		stretchOf:  b.stretchOf,
	}}
	s.adopt(b.Output)
	if s.batches == nil {
		s.batches = map[string]*batch{}
	}
	s.batches[b.key] = b
	return b
}

func (b *batch) add(message *outcome.Sent) error {
	stretch := b.stretchFor(len(b.Stage.run.index.sections) - 1)
	if b.messages > 0 {
		b.unmeasured.Write(b.joiner)
	}
	b.messages++
	if !b.isKept {
		return message.Content.Write(&b.unmeasured)
	}
	kept, err := keep(message)
	stretch.kept = append(stretch.kept, kept)
	b.unmeasured.Write(kept.data)
	return err
}

// stretchFor returns the stretch that takes what the latest section adds.
func (b *batch) stretchFor(section int) *batchStretch {
	last := len(b.stretches) - 1
	if last >= 0 && slices.Contains(b.stretches[last].sections, section) {
		return &b.stretches[last]
	}
	x, m := b.Stage.run.sending, b.remade
	x.growing = append(x.growing, b)
	if last < 0 || m.size.Bytes-m.starts[last].Bytes >= b.Stage.run.sizes.stretch || len(b.stretches[last].sections) == mostSections {
		m.begin()
		b.stretches = append(b.stretches, batchStretch{})
		last++
	}
	b.stretches[last].sections = append(b.stretches[last].sections, section)
	return &b.stretches[last]
}

// endSection measures what the latest section has added to the batches.
func (x *sending) endSection() {
	for _, b := range x.growing {
		b.remade.measure(decodeRest(b.Encoding, b.unmeasured.Bytes()), b.unmeasured.Len())
		b.unmeasured = bytes.Buffer{}
	}
	x.grew = len(x.growing)
	x.growing = x.growing[:0]
}

// frame serves as Sink.Framed.
func (r *Run) frame(frame *outcome.Frame) {
	r.sending.endSection()
	b := r.Stages[frame.Port.Index].batches[frame.Batch]
	b.opening = slices.Clone(frame.Opening)
	b.closing = slices.Clone(frame.Closing)
	opening, closing := b.frameTexts()
	b.remade.prepend(opening, len(b.opening))
	b.remade.measure(closing, len(b.closing))
}

func (b *batch) frameTexts() (opening, closing string) {
	_, opening = Decode(b.Encoding, b.opening)
	return opening, b.Encoding.Decode(b.closing)
}

// tail returns the text after the last message: what its port ends a message with, and then the closing.
func (b *batch) tail() string {
	if b.afterLast == nil {
		last := b.assemble(len(b.stretches) - 1)
		b.afterLast = new(strings.Clone(last.Text()[last.messagesSpan().End:]))
	}
	return *b.afterLast
}

func (b *batch) messagesSpan() Span {
	opening, _ := b.frameTexts()
	return Span{Start: len(opening), End: b.remade.size.Text - len(b.tail())}
}

// messagesOf returns those of a stretch.
func (b *batch) messagesOf(stretch int) []sent {
	if b.isKept {
		return b.stretches[stretch].kept
	}
	var messages []sent
	for _, section := range b.stretches[stretch].sections {
		for _, m := range b.Stage.dispatchOf(section).messages {
			if m.batch == b.key {
				messages = append(messages, m)
			}
		}
	}
	return messages
}

// assemble returns a stretch as an output of its own. The first has the opening, and the last the closing.
func (b *batch) assemble(stretch int) *Output {
	x := b.Stage.run.sending
	if latest := x.assembled; latest.of == b && latest.stretch == stretch {
		return latest.Output
	}
	o := &Output{Encoding: b.Encoding}
	before := b.joiner
	if stretch == 0 {
		before = b.opening
	}
	for _, m := range b.messagesOf(stretch) {
		o.Data = append(o.Data, before...)
		m.placement.Offset = int32(len(o.Data))
		o.placements = append(o.placements, m.placement)
		o.Data = append(o.Data, m.data...)
		before = b.joiner
	}
	if stretch == len(b.stretches)-1 {
		o.Data = append(o.Data, b.closing...)
	}
	x.assembled = assembled{o, b, stretch}
	return o
}

// stretchOf returns the only stretch that can have a row.
func (b *batch) stretchOf(row int) int {
	section := b.Stage.run.index.sectionOf(b.Stage, row)
	after := sort.Search(len(b.stretches), func(i int) bool { return b.stretches[i].sections[0] > section })
	return max(after-1, 0)
}
