package envelope

import (
	"errors"
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// maxHeader is how far into an envelope its body is looked for.
const maxHeader = 32 << 20

// body reads a child of a body element: a message, or an inner envelope.
func (p *parser) body(document, element xmldoc.Node) error {
	if e := p.envelopes[element.Name().ID]; e != nil {
		if err := p.reader.Inherit(&p.window.Tree); err != nil {
			return err
		}
		return p.openEnvelope(e, document, element)
	}
	if err := p.readWhole(); err != nil {
		return err
	}
	p.message = element.Name()
	p.addBody(document, element, p.within(len(p.levels)), false)
	return nil
}

// openEnvelope reads from an envelope's start tag to that of its first body element.
func (p *parser) openEnvelope(e *envelopeType, document, root xmldoc.Node) (err error) {
	t, outside, start := &p.window.Tree, len(p.levels), root.Span().Start
	l := p.push(root, 0)
	l.envelope, l.depth, l.late, l.containers = e, 0, nil, nil
	whole := document
	if e.body.steps == nil || e.body.filtered || e.hasTrailingFields {
		if document, err = p.findContainers(l, document); err != nil {
			return err
		}
		root = t.Current()
	}
	l.enter(beforeRoot)
	err = p.readHeader(outside)
	if errors.Is(err, xmldoc.ErrIncomplete) && len(p.window.Text)-start > maxHeader || err == nil && p.reader.Offset()-start > maxHeader {
		closeAll(t, document)
		return p.noBody(e, document, root).Notef("limit", diag.Location{}, "only the first %d MB of an envelope are searched", maxHeader>>20)
	}
	if err != nil {
		return err
	}
	if len(p.levels) > outside {
		closeAll(t, document)
		if e.hasTrailingFields {
			document = whole
		}
		p.keepHeader(outside, xmldoc.Clone(document))
		return nil
	}
	if outside == 0 {
		t.Close()
		return p.noBody(e, document, root)
	}
	item := p.add(document, root, p.within(outside), true)
	item.Failure = p.noBody(e, document, root)
	return nil
}

// findContainers reads a whole envelope to evaluate its body path there, then goes back to its start tag.
func (p *parser) findContainers(l *level, document xmldoc.Node) (reopened xmldoc.Node, err error) {
	t := &p.window.Tree
	if err := p.reader.Finish(t); err != nil {
		return reopened, err
	}
	t.Close()
	if p.found, err = l.envelope.body.selectIn(&p.xpath, document, p.found[:0]); err != nil {
		return reopened, err
	}
	l.containers = map[int]bool{}
	for _, container := range p.found {
		l.containers[container.Span().Start] = true
	}
	reopened = t.OpenDocument()
	p.reader.MoveTo(l.start)
	p.reader.StartMessage()
	if _, err := p.reader.Next(t); err != nil {
		return reopened, err
	}
	return reopened, p.reader.Inherit(t)
}

// enter works out what a level is to its envelope's body path, from how far its parent had come.
func (l *level) enter(from progress) {
	if l.containers != nil {
		l.progress, l.isContainer = beforeRoot, l.containers[l.start]
		return
	}
	l.progress, _ = l.envelope.body.advance(from, l.name)
	l.isContainer = l.progress&l.envelope.body.selected() != 0
}

func (p *parser) descend(element xmldoc.Node) *level {
	from := p.top().progress
	l := p.push(element, 0)
	l.enter(from)
	return l
}

// readHeader reads into the tree until a body element opens or the envelope ends.
func (p *parser) readHeader(outside int) error {
	t := &p.window.Tree
	for len(p.levels) > outside && !p.top().isContainer {
		if p.top().progress == 0 {
			if err := p.reader.Finish(t); err != nil {
				return err
			}
			p.levels = p.levels[:len(p.levels)-1]
			continue
		}
		switch token, err := p.reader.Next(t); {
		case err != nil:
			return err
		case token == xmldoc.StartTag:
			p.descend(t.Current())
		case token == xmldoc.EndTag:
			t.Current().SetSpan(p.top().start, p.reader.Offset())
			t.Close()
			p.levels = p.levels[:len(p.levels)-1]
		}
	}
	return nil
}

// closeAll closes a document that was read only in part.
func closeAll(t *xmldoc.Tree, document xmldoc.Node) {
	for t.Current() != document {
		t.Close()
	}
	t.Close()
}

// keepHeader gives the levels of a new envelope the part of it that its messages inherit from.
func (p *parser) keepHeader(outside int, header xmldoc.Node) {
	levels := p.levels[outside:]
	late := slices.DeleteFunc(slices.Clone(levels[0].envelope.fields), func(f field) bool {
		n, err := f.expr.First(&p.xpath, header)
		return err != nil || n.Valid()
	})
	for i := range levels {
		l := &levels[i]
		if l.late = late; i+1 < len(levels) {
			l.opening = p.window.Text[l.start+len(l.tag)-len(l.opening) : levels[i+1].start]
		}
	}
	p.within(outside + 1).Document = header
}
