package flatfile

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
)

// Options say how to read an interchange.
type Options struct {
	// Header and Trailer may be nil. With no Body, a parser reads the header alone and stops after it.
	Header, Body, Trailer *Layout
	// Encoding is the one that the text was decoded from. Nil means UTF-8.
	Encoding                           *charset.Encoding
	BizTalk, DecimalComma, Recoverable bool
	// Filler is a line, without its end, that may repeat at the end of the file.
	Filler string
	Accept diag.Accepted
	// Now is the run's clock, which gives its year to a date that has none. It may be nil.
	Now func() time.Time
}

// Disassembler is an immutable plan for reading interchanges.
type Disassembler struct {
	Options
	header, body, trailer *part
	// lineEnd is the one for which the file's own stands, once that is known.
	lineEnd string
	// blankIsData says that a message may start with a blank line.
	blankIsData bool
	// trailerBytes are those with which the trailer may start.
	trailerBytes byteSet
	// trailerTagged says that the trailer is known by a tag, and not only by its place.
	trailerTagged bool
}

// PieceParser also reads messages whose ends somebody else has found.
type PieceParser interface {
	interchange.Parser
	// ParsePiece reads exactly w.Text[span] as one message and appends its Item, failed or not.
	ParsePiece(w *interchange.Window, span diag.Span, state interchange.State) interchange.State
}

// lineMode is how a file's lines end.
type lineMode uint8

const (
	undecided lineMode = iota
	crlfLines
	lfLines
	crLines
	// twiceConverted is what a text-mode transfer makes of a file that already had CRLF.
	twiceConverted
	// asWritten takes the schema at its word, as BizTalk does: any other line end is data.
	asWritten
)

var lineEnds = [...]string{crlfLines: crlf, lfLines: "\n", crLines: "\r", twiceConverted: "\r" + crlf, asWritten: ""}

func modeOf(lineEnd string) lineMode { return lineMode(slices.Index(lineEnds[:], lineEnd)) }

// part is the header, the body or the trailer, with a program for each line mode that is needed.
type part struct {
	*Layout
	programs [len(lineEnds)]func() *program
	// thorough is the same in complexity mode, to see whether that would cure a failure.
	thorough [len(lineEnds)]func() *program
}

// NewDisassembler checks that the layouts can be read together.
func NewDisassembler(o Options) (*Disassembler, error) {
	if o.Body == nil && o.Header == nil {
		return nil, diag.Errorf("unsupported-layout", "a flat file needs a schema for its messages")
	}
	o.Encoding = cmp.Or(o.Encoding, charset.UTF8)
	d := &Disassembler{Options: o}
	d.body = d.newPart(o.Body, false)
	d.header = d.newPart(o.Header, true)
	d.trailer = d.newPart(o.Trailer, true)
	d.blankIsData = o.Body != nil && o.Body.root.takesBlank()
	if t := o.Trailer; t != nil {
		d.trailerTagged = t.root.allTagged()
		d.trailerBytes.addTags(t.root.firsts)
	}
	return d, nil
}

func (d *Disassembler) newPart(l *Layout, isFrame bool) *part {
	if l == nil {
		return nil
	}
	d.lineEnd = cmp.Or(d.lineEnd, l.lineEnd)
	p := &part{Layout: l}
	for mode, lineEnd := range lineEnds {
		how := dialect{
			fileLineEnd: cmp.Or(lineEnd, l.lineEnd), fileEncoding: d.Encoding, bizTalk: d.BizTalk, decimalComma: d.DecimalComma,
			backtracks: l.complexity, looseLineEnds: lineEnd != "", mode: lineMode(mode),
			isFrame: isFrame, accept: d.Accept, now: d.Now,
		}
		thorough := how
		thorough.backtracks = true
		p.programs[mode] = sync.OnceValue(func() *program { return newProgram(l, how) })
		p.thorough[mode] = sync.OnceValue(func() *program { return newProgram(l, thorough) })
	}
	return p
}

// NewParser returns a parser for one goroutine. It is also a PieceParser.
func (d *Disassembler) NewParser() interchange.Parser { return d.newParser() }

// Probe reports whether a file starts with the first tag of the header or, without one, of the body.
// A layout with no such tag accepts any file.
func (d *Disassembler) Probe(head string) bool {
	p, first := d.newParser(), cmp.Or(d.header, d.body)
	p.setText(strings.TrimLeft(head, crlf), true)
	program, _ := p.programFor(first, 0)
	return !first.root.allTagged() || p.tagAmong(program, first.root.firsts, 0) != nil
}
