package receive

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"strings"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/format/json"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/pipeline/step"
	"github.com/debatch/debatch/engine/internal/stage"
)

// Input is one interchange.
type Input struct {
	// Name is what diagnostics call the input, and the source of %SourceFileName%.
	Name   string
	Reader io.Reader
}

// Opened is an input whose format and encoding are known.
type Opened struct {
	Encoding *charset.Encoding
	// Mark is the input's byte order mark, or empty.
	Mark []byte

	*reader
	stage *stage.Stage
	name  string
	// size is 0 unless the reader tells it.
	size int64
	// actions are the port's.
	actions step.Chain
	// lead starts each suspended message, so that it can be read again.
	lead []byte
	// text is the rest of the input, in UTF-8.
	text    io.Reader
	warning *diag.Diagnostic
	isBlank bool
	// newParser is set once reading has begun.
	newParser func() interchange.Parser
}

func emptyInput() *diag.Diagnostic {
	return diag.Errorf("empty-input", "the input is empty").Hintf("whatever should have written it has probably failed, or has not finished")
}

// headSize is how much of an input decides its format.
const headSize = 4 << 10

// Open reads the start of an input, and chooses who reads the rest.
func (p *Port) Open(input Input) (*Opened, error) {
	if p.decoder == nil {
		return p.open(input)
	}
	decoded, err := json.Decode(input.Name, input.Reader, p.decoder.Root, p.decoder.Namespace)
	if err != nil {
		return nil, err
	}
	opened, err := p.open(Input{Name: input.Name + " as XML", Reader: bytes.NewReader(decoded)})
	if err == nil {
		opened.lead = []byte(json.DecodedMark)
	}
	return opened, err
}

func (p *Port) open(input Input) (*Opened, error) {
	head := make([]byte, roomForHead(input.Reader))
	size, err := io.ReadFull(input.Reader, head)
	head = head[:size]
	rest := input.Reader
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		rest = strings.NewReader("")
	} else if err != nil {
		return nil, err
	}
	if _, mark := charset.SniffBOM(head); len(head) == mark {
		return nil, emptyInput()
	}
	r := p.choose(head)
	if r == nil {
		return nil, p.notRecognised().In(&diag.Source{Name: input.Name, Text: string(head)})
	}
	sniffed, err := r.Sniff(head)
	mark := head[:sniffed.Mark]
	head = head[sniffed.Mark:]
	source := &diag.Source{Name: input.Name, Text: string(head)}
	if err != nil {
		return nil, diag.From(err)[0].In(source)
	}
	in := &Opened{Encoding: sniffed.Encoding, Mark: mark, lead: mark, actions: p.actions, reader: r, stage: p.Stage, name: input.Name}
	in.size = SizeOf(input.Reader)
	if sniffed.Warning != nil {
		in.warning = sniffed.Warning.In(source)
	}
	in.isBlank = size < headSize && strings.Trim(in.Encoding.Decode(head), " \t\r\n\x1A") == ""
	in.text = in.decode(io.MultiReader(bytes.NewReader(head), rest))
	return in, nil
}

// SizeOf returns the bytes in a file or in an input in memory, and 0 for any other.
func SizeOf(input io.Reader) int64 {
	switch sized := input.(type) {
	case interface{ Size() int64 }:
		return sized.Size()
	case fs.File:
		if info, err := sized.Stat(); err == nil {
			return info.Size()
		}
	}
	return 0
}

// roomForHead is less than headSize for a short input in memory, of which an application may have very many.
// The byte to spare lets one read find the input's end.
func roomForHead(input io.Reader) int {
	if inMemory, ok := input.(*bytes.Reader); ok {
		return min(headSize, inMemory.Len()+1)
	}
	return headSize
}

// choose returns the first reader that recognises the start of an input.
//
// If none does, a parser explains the mismatch better than probing can, provided that it is clear which:
// the only one without a signature or, if all have one, the last. Otherwise it returns nil.
func (p *Port) choose(head []byte) *reader {
	var unsigned []*reader
	for _, r := range p.readers {
		if !r.description.HasSignature {
			unsigned = append(unsigned, r)
		}
		if len(p.readers) > 1 && r.recognises(head) {
			return r
		}
	}
	switch len(unsigned) {
	case 0:
		return p.readers[len(p.readers)-1]
	case 1:
		return unsigned[0]
	}
	return nil
}

func (r *reader) recognises(head []byte) bool {
	sniffed, err := r.Sniff(head)
	return err == nil && r.Recognises(sniffed.Encoding.Decode(head[sniffed.Mark:]), sniffed.Encoding)
}

func (p *Port) notRecognised() *diag.Diagnostic {
	problem := diag.Errorf("format-not-recognised", "none of the %d disassemblers recognises the start of the input", len(p.readers)).At(diag.Span{})
	for _, r := range p.readers {
		problem.Notef("tried", r.description.Schema, "%s", r.description.Sought)
	}
	return problem
}

// decode converts the input to UTF-8. A code page that only a schema or an XML declaration states is checked.
func (in *Opened) decode(raw io.Reader) io.Reader {
	if in.settings.Stated != nil || in.settings.BizTalk {
		return in.Encoding.NewReader(raw)
	}
	return in.Encoding.NewCheckedReader(raw)
}

// start returns the input as a source with no text yet.
func (in *Opened) start() diag.Source {
	source := diag.Source{Name: in.name, Before: diag.Extent{Bytes: int64(len(in.Mark))}}
	if in.Encoding != charset.UTF8 {
		source.EncodedLen = in.Encoding.EncodedLen
	}
	return source
}
