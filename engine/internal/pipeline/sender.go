package pipeline

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/totals"
	"github.com/debatch/debatch/engine/internal/workspace"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// sender writes messages for one port on one lane.
type sender struct {
	*port
	lane *lane
	// encoding is the port's, or else the input's.
	encoding     *charset.Encoding
	validating   *validating
	index, stage int
	// streams says that outputs go to the run's stream, rather than to files.
	streams bool
	// streamsPlainly says that XML can go straight into the lane's stream, with no event.
	streamsPlainly bool
	assemblers     map[*flatfile.Layout]*flatfile.Assembler

	text                   []byte
	read, demoted, totaled xmldoc.Tree
	// frameWarnings are about the header and trailer written last.
	frameWarnings diag.List
	lastFramed    *Closure
}

func (l *lane) newSender(index int) *sender {
	p, sink := l.run.plan.ports[index], &l.run.sink
	encoding := p.encoding
	if p.followsSource {
		encoding = cmp.Or(l.run.sourceEncoding, encoding)
	}
	return &sender{
		encoding: encoding, validating: l.newValidating(p.validators),
		streamsPlainly: p.isPlain && sink.Create == nil && sink.Stream != nil && sink.Observe == nil,
		port:           p, lane: l, index: index, stage: len(l.run.plan.steps) + 1 + index,
		streams: sink.Create == nil, assemblers: map[*flatfile.Layout]*flatfile.Assembler{},
	}
}

// promote gives a message the properties that the port's own schema for it promotes.
func (s *sender) promote(m *Message) error {
	root := m.Document.FirstElement()
	if !root.Valid() || s.documents[root.Name().ID] == nil {
		return nil
	}
	return s.documents[root.Name().ID].fields.Promote(&s.lane.selecting, m.Document, property.FromBody, &m.Properties)
}

func (s *sender) send(m *Message) error {
	l := s.lane
	if s.isPlain && s.streams && l.run.sink.Stream == nil && l.run.sink.Observe == nil {
		return nil
	}
	e := event{kind: outputEvent, target: s.index, seq: m.Seq, offset: m.Span.Start}
	var err error
	if !s.streams {
		if e.key, err = s.fileName.expand(l, m, s.stage); err != nil {
			return err
		}
	}
	if m.stored != nil {
		e.detail = &detail{stored: m.stored}
		l.add(e)
		return nil
	}
	tally, err := s.writeBody(m)
	if err != nil {
		return err
	}
	start := len(l.held)
	if s.Batch {
		// A group that no header fits must fail now, while it can still fail alone.
		if m.Group != nil && l.recoverable && m.Group != s.lastFramed {
			if _, _, err := s.frame(m.Properties, tally, m.isText); err != nil {
				return err
			}
			s.lastFramed = m.Group
		}
		if l.held, err = s.encode(l.held, s.text); err != nil {
			return err
		}
		e.kind, e.data, e.properties = batchEvent, l.heldSince(start), l.holdProperties(m.Properties)
		if tally != nil {
			e.detail = &detail{tally: tally}
		}
	} else {
		if l.held, err = s.appendWhole(l.held, m, tally); err != nil {
			return err
		}
		e.data = l.heldSince(start)
	}
	l.add(e)
	return nil
}

// writeBody leaves the message in s.text, as UTF-8.
func (s *sender) writeBody(m *Message) (tally *totals.Tally, err error) {
	l, document := s.lane, m.Document
	if s.validating != nil {
		if err := s.validating.check(m); err != nil {
			return nil, err
		}
	}
	var known *portDocument
	if len(s.documents) > 0 || s.wrapper != nil {
		root, err := m.root()
		if err != nil {
			return nil, err
		}
		known = s.documents[root.Name().ID]
		if known == nil && !s.takesAny {
			return nil, s.refuse(root)
		}
	}
	if document, err = s.complete(document, known, m.Properties, totals.InMessage, nil); err != nil {
		return nil, err
	}
	switch {
	case s.flat != nil:
		var warnings diag.List
		s.text, warnings, err = s.assembler(known.layout).Append(s.text[:0], document.FirstElement())
		l.warn(m, warnings)
	case m.isText:
		s.text = m.AppendBody(s.text[:0])
	default:
		s.text = s.appendXML(s.text[:0], document)
	}
	if err == nil && s.totals != nil {
		tally, err = s.totals.Measure(&l.xpath, document, xmldoc.String(s.text))
	}
	if err == nil && l.run.sink.Observe != nil {
		sent := *m.reported()
		sent.Document = document
		l.run.sink.Observe(&Observation{Stage: s.stage, Message: &sent, Source: l.source, Located: m.located, Output: s.text})
	}
	return tally, err
}

// appendXML writes a document with the processing instructions that the port's assembler asks for.
func (s *sender) appendXML(dst []byte, document xmldoc.Node) []byte {
	options := xmldoc.WriteOptions{Charset: s.encoding}
	if s.instructions == (workspace.Instructions{}) || s.instructsEnvelope() {
		return xmldoc.AppendWith(dst, document, options)
	}
	root := document.FirstElement()
	for node := document.FirstChild(); node.Valid(); node = node.NextSibling() {
		if node == root {
			dst = append(dst, s.instructions.Text...)
		}
		isLeadingInstruction := node.Kind() == xmldoc.Instruction && root.Valid() && node.Order() < root.Order()
		if !isLeadingInstruction || !s.instructions.DropsExisting {
			dst = xmldoc.AppendWith(dst, node, options)
		}
	}
	return dst
}

func (p *port) instructsEnvelope() bool { return p.instructions.OnEnvelope && p.wrapper != nil }

func (s *sender) refuse(root xmldoc.Node) error {
	var types []string
	for _, d := range s.documents {
		types = append(types, d.root.Name.MessageType())
	}
	return unknownType(root, types, "there is no schema to assemble it with")
}

// complete demotes properties into a document and computes its totals.
func (s *sender) complete(document xmldoc.Node, known *portDocument, properties property.List, place totals.Place, tally *totals.Tally) (xmldoc.Node, error) {
	if known != nil && len(known.fields) > 0 {
		values, err := known.fields.Demote(&s.lane.xpath, document, properties)
		if err != nil {
			return document, err
		}
		document = withValues(&s.demoted, document, values)
	}
	if !s.totals.Has(place) {
		return document, nil
	}
	values, err := s.totals.Compute(&s.lane.xpath, document, place, tally)
	return withValues(&s.totaled, document, values), err
}

func (s *sender) assembler(layout *flatfile.Layout) *flatfile.Assembler {
	assembler := s.assemblers[layout]
	if assembler == nil {
		assembler = layout.NewAssembler(s.assembleOptions())
		s.assemblers[layout] = assembler
	}
	return assembler
}

// encode appends text in the port's encoding. The flat-file assembler has already dealt with characters that it lacks.
func (s *sender) encode(dst, text []byte) ([]byte, error) {
	if s.encoding == charset.UTF8 {
		return append(dst, text...), nil
	}
	dst, lacking := s.encoding.Append(dst, xmldoc.String(text))
	if lacking >= 0 && s.flat == nil {
		character, _ := utf8.DecodeRune(text[lacking:])
		return dst, diag.Errorf("output-encoding", "%s has no %q, and a reference cannot take its place here", s.encoding.Name(), diag.Value(character)).
			Hintf("write UTF-8 or UTF-16, with encoding on the port")
	}
	return dst, nil
}

// appendWhole appends a file of the one message in s.text.
func (s *sender) appendWhole(dst []byte, m *Message, tally *totals.Tally) ([]byte, error) {
	opening, closing, err := s.frame(m.Properties, tally, m.isText)
	if err != nil {
		return dst, err
	}
	s.lane.warn(m, s.frameWarnings)
	dst, err = s.encode(append(dst, opening...), s.text)
	return append(dst, closing...), err
}

// frame returns the bytes before and after the messages of a file. The tally is theirs, and may be nil if there are no totals.
func (s *sender) frame(properties property.List, tally *totals.Tally, isText bool) (opening, closing []byte, err error) {
	var before, after []byte
	switch {
	case s.flat != nil:
		before, after, err = s.flatFrame(properties, tally)
	case s.wrapper != nil:
		before, after, err = s.wrapper.wrap(s.lane, properties)
		if s.instructsEnvelope() {
			before = slices.Concat([]byte(s.instructions.Text), before)
		}
	}
	if err != nil {
		return nil, nil, err
	}
	isXML := s.flat == nil && !isText
	if isXML {
		after = append(after, '\n')
		if s.Declaration || s.encoding != charset.UTF8 {
			before = slices.Concat([]byte(`<?xml version="1.0" encoding="`+declaredName(s.encoding)+`"?>`), before)
		}
	}
	// XML or text in UTF-16 or UTF-32 is unreadable without its mark.
	if s.BOM || s.flat == nil && s.encoding != charset.UTF8 && strings.HasPrefix(declaredName(s.encoding), "utf-") {
		opening = slices.Clone(s.encoding.BOM())
	}
	if opening, err = s.encode(opening, before); err != nil {
		return nil, nil, err
	}
	closing, err = s.encode(nil, after)
	return opening, closing, err
}

// declaredName leaves the byte order to the mark.
func declaredName(encoding *charset.Encoding) string {
	name := strings.ToLower(encoding.Name())
	if strings.HasPrefix(name, "utf-") {
		return strings.TrimRight(name, "lbe")
	}
	return name
}
