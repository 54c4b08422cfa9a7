package xml

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/components"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/format"
	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/internal/totals"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

type assembler struct {
	*format.Sending
	// wrapper is nil if there are no envelopes.
	wrapper *Wrapper
	traits  format.Traits
	isHTML  bool
}

func newAssembler(s *format.Sending) (_ format.Assembler, err error) {
	if s.Schemas.Header != nil || s.Schemas.Trailer != nil || s.DecimalComma || s.Filler != nil {
		return nil, diag.Errorf("config-value", "header, trailer, filler and decimal comma are for flat files, and need a flat-file schema with no envelope")
	}
	a := &assembler{Sending: s}
	a.traits = format.Traits{
		Extension:       ".xml",
		Encoding:        cmp.Or(s.Stated, charset.UTF8),
		MayFollowSource: true,
		FailedMark:      format.FailedMark,
	}
	if len(s.Envelopes) > 0 {
		if a.wrapper, err = NewWrapper(s.Envelopes, s.Catalog); err != nil {
			return nil, err
		}
		a.traits.Framed = a.wrapper.shown()
		a.traits.NeedsDocuments = true
		return a, nil
	}
	if last := s.Stage.BodySource(); last.WritesText {
		if err := a.takeTextFrom(last); err != nil {
			return nil, err
		}
	}
	a.traits.IsPlain = a.traits.Encoding == charset.UTF8 && !s.Declaration && s.Instructions == components.Instructions{}
	return a, nil
}

// takeTextFrom settles how a map's text is written. The port's encoding comes before the map's, but must not
// contradict what HTML says of itself.
func (a *assembler) takeTextFrom(step *stage.Stage) error {
	a.isHTML = step.WritesHTML
	if !a.isHTML {
		a.traits.Extension = ".txt"
		if a.Stated != nil || step.TextEncoding == "" {
			return nil
		}
	}
	own, err := charset.Lookup(cmp.Or(step.TextEncoding, charset.UTF8.Name()))
	if err != nil {
		return err
	}
	if a.Stated != nil && a.Stated != own {
		return diag.Errorf("config-value", "the port writes %s, but the map's HTML says that it is %s", a.Stated.Name(), own.Name()).
			Hintf("remove the port's encoding, or name it in the map's xsl:output too")
	}
	a.traits.Encoding = own
	a.traits.MayFollowSource = !a.isHTML
	return nil
}

func (a *assembler) Traits() format.Traits { return a.traits }

func (a *assembler) NewWriter(encoding *charset.Encoding) format.Writer { return &writer{a, encoding} }

type writer struct {
	*assembler
	encoding *charset.Encoding
}

func (w *writer) Append(dst []byte, form message.Form, document xmldoc.Node) ([]byte, diag.List, error) {
	options := xmldoc.WriteOptions{Charset: w.encoding}
	switch {
	case form != message.XML:
		return memory.AppendText(dst, document.Text()), nil, nil
	case w.Instructions == (components.Instructions{}) || w.instructsEnvelope():
		return xmldoc.AppendWith(dst, document, options), nil, nil
	}
	root := document.FirstElement()
	for node := document.FirstChild(); node.Valid(); node = node.NextSibling() {
		if node == root {
			dst = append(dst, w.Instructions.Text...)
		}
		isLeadingInstruction := node.Kind() == xmldoc.Instruction && root.Valid() && node.Order() < root.Order()
		if !isLeadingInstruction || !w.Instructions.DropsExisting {
			dst = xmldoc.AppendWith(dst, node, options)
		}
	}
	return dst, nil, nil
}

func (a *assembler) instructsEnvelope() bool { return a.Instructions.OnEnvelope && a.wrapper != nil }

// Terminator puts each document on a line of its own. Text keeps its exact bytes, unless it would run into the next of its batch.
func (w *writer) Terminator(form message.Form, body []byte) string {
	endsItsLine := bytes.HasSuffix(body, []byte("\n")) || bytes.HasSuffix(body, []byte("\r"))
	if form == message.XML && w.wrapper == nil || w.isHTML || form == message.Text && w.Batch && !endsItsLine {
		return "\n"
	}
	return ""
}

func (w *writer) Frame(form message.Form, properties property.List, _ *totals.Tally) (frame format.Frame, err error) {
	name := declaredName(w.encoding)
	frame.NeedsMark = w.encoding != charset.UTF8 && strings.HasPrefix(name, "utf-")
	if w.wrapper != nil {
		if frame.Before, frame.After, err = w.wrapper.wrapFor(w.encoding, properties); err != nil {
			return frame, err
		}
		frame.After = append(frame.After, '\n')
	}
	if w.instructsEnvelope() {
		frame.Before = slices.Concat([]byte(w.Instructions.Text), frame.Before)
	}
	if form == message.XML && (w.Declaration || w.encoding != charset.UTF8) {
		frame.Before = slices.Concat([]byte(`<?xml version="1.0" encoding="`+name+`"?>`), frame.Before)
	}
	return frame, nil
}

// declaredName leaves the byte order to the mark.
func declaredName(encoding *charset.Encoding) string {
	name := strings.ToLower(encoding.Name())
	if strings.HasPrefix(name, "utf-") {
		return strings.TrimRight(name, "lbe")
	}
	return name
}
