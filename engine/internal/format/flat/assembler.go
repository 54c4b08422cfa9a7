package flat

import (
	"cmp"
	"slices"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/format"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/internal/totals"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

type assembler struct {
	*format.Sending
	traits format.Traits
	// first is the layout whose line ends and joiner the file has.
	first  *flatfile.Layout
	bodies map[xmldoc.ID]*flatfile.Layout
	// header and trailer may be nil.
	header, trailer *framePart
	// headerIsOptional marks a header that the port does not name, and that is written only where one was preserved.
	headerIsOptional bool
}

func newAssembler(s *format.Sending) (_ format.Assembler, err error) {
	if len(s.Bodies) == 0 || len(s.Envelopes) > 0 {
		return nil, nil
	}
	if len(s.Bodies) < len(s.Documents) {
		return nil, diag.Errorf("config-value", "a port writes either flat files or XML, but its schemas are of both kinds")
	}
	a := &assembler{Sending: s, first: s.Bodies[0], bodies: map[xmldoc.ID]*flatfile.Layout{}}
	for _, body := range slices.Backward(s.Bodies) {
		a.bodies[body.Root().Name.ID] = body
	}
	upstream := s.Stage.Upstream()
	source := upstream[len(upstream)-1]
	a.traits = format.Traits{
		Extension:        ".txt",
		Encoding:         cmp.Or(statedEncoding(s.Stated, a.first, s.Schemas.Header), source.Encoding, charset.UTF8),
		Joiner:           a.first.Joiner(),
		NeedsDocuments:   true,
		ChecksCharacters: true,
	}
	if s.Schemas.Header == nil && len(source.Preserved) > 0 {
		s.Schemas.Header = source.Preserved[0]
		a.headerIsOptional = true
	}
	if header := s.Schemas.Header; header != nil {
		s.Catalog.MarkRead(property.PreservedHeader)
		a.traits.PutsHeaderBack = !s.BizTalk && mayPreserve(source, header)
	}
	if a.header, err = a.compileFramePart(s.Schemas.Header, totals.InHeader); err != nil {
		return nil, err
	}
	if a.trailer, err = a.compileFramePart(s.Schemas.Trailer, totals.InTrailer); err != nil {
		return nil, err
	}
	s.Stage.Assemble = a.options(a.traits.Encoding)
	s.Stage.Disassemble = &flatfile.Options{
		Header:       s.Schemas.Header,
		Body:         a.first,
		Trailer:      s.Schemas.Trailer,
		Encoding:     a.traits.Encoding,
		DecimalComma: s.DecimalComma,
	}
	return a, nil
}

// mayPreserve reports whether messages from a receive port can have a preserved header of this type.
func mayPreserve(source *stage.Stage, header *flatfile.Layout) bool {
	return source.TakesContext || slices.ContainsFunc(source.Preserved, func(preserved *flatfile.Layout) bool {
		return preserved.Root().Name.ID == header.Root().Name.ID
	})
}

func (a *assembler) options(encoding *charset.Encoding) flatfile.AssembleOptions {
	return flatfile.AssembleOptions{Encoding: encoding, BizTalk: a.BizTalk, DecimalComma: a.DecimalComma, Accept: a.Accept}
}

func (a *assembler) Traits() format.Traits { return a.traits }

func (a *assembler) NewWriter(encoding *charset.Encoding) format.Writer {
	return &writer{assembler: a, encoding: encoding, assemblers: map[*flatfile.Layout]*flatfile.Assembler{}}
}

type writer struct {
	*assembler
	encoding   *charset.Encoding
	assemblers map[*flatfile.Layout]*flatfile.Assembler
	// latest wrote the message before, which most often has the same root.
	latest     *flatfile.Assembler
	latestRoot xmldoc.ID
	completer  format.Completer
	// preserved holds the preserved header that is being put back.
	preserved xmldoc.Tree
	// restorer writes that header. It is made when first needed.
	restorer *flatfile.Assembler
}

// Append relies on the port to refuse a type that it has no schema for.
func (w *writer) Append(dst []byte, _ message.Form, document xmldoc.Node) ([]byte, diag.List, error) {
	root := document.FirstElement()
	if id := root.Name().ID; w.latest == nil || id != w.latestRoot {
		w.latest, w.latestRoot = w.assemblerOf(w.bodies[id]), id
	}
	return w.latest.Append(dst, root)
}

func (*writer) Terminator(message.Form, []byte) string { return "" }

func (w *writer) assemblerOf(layout *flatfile.Layout) *flatfile.Assembler {
	assembler := w.assemblers[layout]
	if assembler == nil {
		assembler = layout.NewAssembler(w.options(w.encoding))
		w.assemblers[layout] = assembler
	}
	return assembler
}
