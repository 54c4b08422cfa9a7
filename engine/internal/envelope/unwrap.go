package envelope

import (
	"errors"
	"strings"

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

// openEnvelope reads from an envelope's start tag to that of its first body element, and keeps what it has read
// as the header, from which the messages inherit.
//
// Some envelopes are read twice, first whole and then message by message: those whose body path must look around,
// and those with a promoted field that the header does not hold. The messages of the latter inherit from the whole.
func (p *parser) openEnvelope(e *envelopeType, document, root xmldoc.Node) error {
	return p.readEnvelope(e, document, root, e.hasTrailingFields)
}

func (p *parser) readEnvelope(e *envelopeType, document, root xmldoc.Node, inheritsWhole bool) (err error) {
	t := &p.window.Tree
	outside := len(p.levels)
	start := root.Span().Start
	l := p.push(root, 0)
	l.envelope = e
	l.depth = 0
	l.header = xmldoc.Node{}
	l.containers = nil
	whole := document
	if e.body.steps == nil || e.body.filtered || inheritsWhole {
		if err := p.findContainers(l, whole); err != nil {
			return err
		}
		if document, root, err = p.reopen(0, start); err != nil {
			return err
		}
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
	if len(p.levels) == outside {
		return p.refuseBodiless(e, document, root)
	}
	closeAll(t, document)
	switch {
	case inheritsWhole:
		p.keepWhole(outside, whole)
	case !p.options.BizTalk && p.mayMissField(p.levels[outside:], document):
		if document, root, err = p.reopen(len(p.levels)-outside, start); err != nil {
			return err
		}
		p.levels = p.levels[:outside]
		return p.readEnvelope(e, document, root, true)
	default:
		p.keepHeader(outside, document)
	}
	return nil
}

// refuseBodiless fails an envelope that has ended without a body. An inner one fails alone, as a message would.
func (p *parser) refuseBodiless(e *envelopeType, document, root xmldoc.Node) error {
	if len(p.levels) == 0 {
		p.window.Tree.Close()
		return p.noBody(e, document, root)
	}
	item := p.add(document, root, p.within(len(p.levels)), true)
	item.Failure = p.noBody(e, document, root)
	return nil
}

// findContainers reads the rest of an envelope, to evaluate its body path on the whole. The containers stay in p.found.
func (p *parser) findContainers(l *level, document xmldoc.Node) (err error) {
	t := &p.window.Tree
	if err := p.reader.Finish(t); err != nil {
		return err
	}
	t.Close()
	if p.found, err = l.envelope.body.selectIn(&p.xpath, document, p.found[:0]); err != nil {
		return err
	}
	l.containers = map[int]bool{}
	for _, container := range p.found {
		l.containers[container.Span().Start] = true
	}
	return nil
}

// reopen reads an envelope's start tag again, into a new document. So many of the envelope's elements are still open.
func (p *parser) reopen(open, start int) (document, root xmldoc.Node, err error) {
	t := &p.window.Tree
	document = t.OpenDocument()
	p.reader.Reopen(open, start)
	p.reader.StartMessage()
	if _, err := p.reader.Next(t); err != nil {
		return document, root, err
	}
	return document, t.Current(), p.reader.Inherit(t)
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

// keepHeader lets the messages of a new envelope inherit from the part before its body.
func (p *parser) keepHeader(outside int, document xmldoc.Node) {
	header := p.inheritFrom(outside, document)
	levels := p.levels[outside:]
	for i := range levels {
		levels[i].header = header
	}
	if hasMiddle := len(levels) > 2; hasMiddle {
		// Borrowed, it would come to equal the next header in the same buffer, and so hide a change of state.
		levels[0].headerText = strings.Clone(p.window.Text[levels[0].start:p.reader.Offset()])
	}
}

// keepWhole lets the messages of a new envelope inherit from all of it. What follows its only body becomes part of
// their contexts, so that a message that is suspended and run again still has the fields there.
func (p *parser) keepWhole(outside int, document xmldoc.Node) {
	p.inheritFrom(outside, document)
	if len(p.found) != 1 {
		return
	}
	inner := p.found[0]
	for levels := len(p.levels) - 1; levels > outside; levels-- {
		outer := inner.Parent()
		// The messages are all in this window, so the clone only frees it from a context that a lane remembers.
		p.within(levels).Closing = strings.Clone(p.window.Text[inner.Span().End:outer.Span().End])
		inner = outer
	}
}

// inheritFrom gives a new envelope's context a copy of a document, and returns the copy.
// The opening of each level grows to take in all the text before the next.
func (p *parser) inheritFrom(outside int, document xmldoc.Node) xmldoc.Node {
	levels := p.levels[outside:]
	for i := range len(levels) - 1 {
		l := &levels[i]
		l.opening = p.window.Text[l.start+len(l.tag)-len(l.opening) : levels[i+1].start]
	}
	context := p.within(outside + 1)
	context.Document = xmldoc.Clone(document)
	return context.Document
}
