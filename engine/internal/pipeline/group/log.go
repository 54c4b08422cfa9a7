package group

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/spool"
)

// Log has portions in the order in which they were released, so that a rerun can send them on again. The zero value is empty.
//
// There may be millions, so each is one message in the stored form, in a spool that compresses them. That of a small group
// has the whole group, which then need not stay in memory. Any other points to its group.
type Log struct {
	entries *spool.Buffer
	kept    []*group
	numbers differences
}

// uncompressedLogs is how much of a step's logs stays as it is.
const uncompressedLogs = 16 << 20

// The parts of an entry. It has only the first if its group is kept.
const (
	numbersInEntry = iota
	bodyInEntry
	keyInEntry
	openingInEntry
	fileInEntry
)

// Add notes a portion that Sink.Released is being shown.
func (l *Log) Add(shown outcome.Portion) error {
	p := shown.Of.(*portion)
	from := p.gathering
	if l.entries == nil {
		l.entries = from.releaser.logs.New()
	}
	var entry []byte
	if p.group.isSmall() {
		var body bytes.Buffer
		if _, err := p.group.body.WriteTo(&body); err != nil {
			return err
		}
		entry = l.appendWhole(from.releaser.entry[:0], p, body.Bytes())
	} else {
		l.kept = append(l.kept, p.group)
		entry = message.AppendStored(from.releaser.entry[:0], 0, nil, message.Part{Data: l.numbers.append(nil, portionNumbers, p.numbers()...)})
	}
	from.releaser.entry = entry
	_, err := l.entries.Write(entry)
	return err
}

// numbers returns the fields that every entry has.
func (p *portion) numbers() []*int {
	return []*int{&p.stage, &p.closedBy, &p.number, &p.from, &p.to, &p.firstMember, &p.shownSize}
}

// numbers returns the fields that the entry of a small group has too.
func (g *group) numbers() []*int {
	return []*int{&g.seq, &g.Count, &g.began.Line, &g.began.Column, &g.began.Span.Start, &g.began.Span.End}
}

// differences writes and reads rows of numbers. Each is stored as its difference from that in the last row of the same kind,
// which takes fewer bytes and repeats more often.
type differences [kindsOfNumbers][7]int

const (
	portionNumbers = iota
	groupNumbers
	memberNumbers
	kindsOfNumbers
)

func (d *differences) append(dst []byte, kind int, numbers ...*int) []byte {
	for i, n := range numbers {
		dst = binary.AppendVarint(dst, int64(*n-d[kind][i]))
		d[kind][i] = *n
	}
	return dst
}

func (d *differences) read(from []byte, kind int, numbers ...*int) (rest []byte) {
	for i, n := range numbers {
		difference, size := binary.Varint(from)
		d[kind][i] += int(difference)
		*n = d[kind][i]
		from = from[size:]
	}
	return from
}

func (l *Log) appendWhole(dst []byte, p *portion, body []byte) []byte {
	g := p.group
	numbers := l.numbers.append(make([]byte, 0, 64), portionNumbers, p.numbers()...)
	numbers = l.numbers.append(numbers, groupNumbers, append(g.numbers(), new(int(g.began.Offset)))...)
	for i := range g.Members {
		numbers = l.numbers.append(numbers, memberNumbers, &g.Members[i], new(int(g.Rows[i])))
	}
	return message.AppendStored(dst, 0, g.properties, []message.Part{
		numbersInEntry: {Data: numbers},
		bodyInEntry:    {Data: body},
		keyInEntry:     {Name: g.key},
		openingInEntry: {Name: g.opening},
		fileInEntry:    {Name: g.began.File},
	}...)
}

// smallGroupOf returns the group of an entry, without its body. numbers are those that follow the portion's.
func (d *differences) smallGroupOf(entry *message.Owned, numbers []byte, stage int) *group {
	g := &group{properties: slices.Clone(entry.Context), opening: entry.Parts[openingInEntry].Name}
	g.key = entry.Parts[keyInEntry].Name
	g.began = diag.Location{File: entry.Parts[fileInEntry].Name}
	g.Reason = closedAtMax
	g.Stage = stage
	var offset, seq, row int
	numbers = d.read(numbers, groupNumbers, append(g.numbers(), &offset)...)
	g.began.Offset = int64(offset)
	for len(numbers) > 0 {
		numbers = d.read(numbers, memberNumbers, &seq, &row)
		g.Members = append(g.Members, seq)
		g.Rows = append(g.Rows, int32(row))
	}
	return g
}

// portions reads the log.
func (l *Log) portions() ([]*portion, error) {
	if l.entries == nil {
		return nil, nil
	}
	var entries bytes.Buffer
	if _, err := l.entries.WriteTo(&entries); err != nil {
		return nil, err
	}
	var all []*portion
	var numbers differences
	kept := l.kept
	for entry := range message.Each(entries.Bytes()) {
		p := new(portion)
		rest := numbers.read(entry.Parts[numbersInEntry].Data, portionNumbers, p.numbers()...)
		if len(entry.Parts) == 1 {
			p.group = kept[0]
			kept = kept[1:]
		} else {
			p.group = numbers.smallGroupOf(entry, rest, p.stage)
			p.body = entry.Parts[bodyInEntry].Data
		}
		all = append(all, p)
	}
	return all, nil
}
