package envelope

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// state is a place between two messages. A window that ends as it began returns the same pointer.
type state struct {
	file
	levels []level
}

// file is what is known of the interchange as a whole.
type file struct {
	doctype *xmldoc.Doctype
	split   *path
	// matched says that the XPath has selected something. Until then, sample holds the start of the file.
	matched bool
	sample  string
}

// level is an open element around the messages.
type level struct {
	identity
	name *xmldoc.Name
	// start is the offset of the element in the window, or -1 if it began earlier.
	start int
	// context is made when the first message needs it.
	context *interchange.Context
	// header is the part of the envelope before its first body, from which the messages have their properties.
	// It is no node if they have them from the whole envelope, so that no field can come too late.
	header xmldoc.Node
	// containers holds the offsets of the body elements, if the body path cannot be matched tag by tag.
	containers map[int]bool
}

// identity decides everything else about a level.
type identity struct {
	// opening is the tag with what belongs to it: the prolog before a root, and a header after it.
	tag, opening string
	// headerText is set on an envelope's root if part of its header lies in an element that may close before it does.
	headerText string
	progress   progress
	envelope   *envelopeType
	// depth counts from the root of the envelope, which has 0.
	depth          int
	isContainer    bool
	preservesSpace bool
}

// push opens a level for the element whose start tag was just read.
func (p *parser) push(element xmldoc.Node, reached progress) *level {
	start := element.Span().Start
	l := level{name: element.Name(), start: start}
	l.tag = p.window.Text[start:p.reader.Offset()]
	l.progress = reached
	l.preservesSpace = element.PreservesSpace()
	if len(p.levels) == 0 {
		l.opening = p.window.Text[:p.reader.Offset()]
	} else {
		outer := p.top()
		l.opening = l.tag
		l.envelope = outer.envelope
		l.depth = outer.depth + 1
		l.header = outer.header
		l.containers = outer.containers
		l.preservesSpace = l.preservesSpace || outer.preservesSpace
	}
	p.levels = append(p.levels, l)
	return p.top()
}

func (p *parser) top() *level { return &p.levels[len(p.levels)-1] }

// within returns the context of a message inside so many levels.
func (p *parser) within(levels int) *interchange.Context {
	if levels == 0 {
		return nil
	}
	l := &p.levels[levels-1]
	if l.context == nil {
		l.context = newContext(p.within(levels-1), l.opening, l.name)
	}
	return l.context
}

func newContext(parent *interchange.Context, opening string, name *xmldoc.Name) *interchange.Context {
	return &interchange.Context{Parent: parent, Role: "envelope", Opening: strings.Clone(opening), Closing: "</" + name.Qualified + ">"}
}

func (p *parser) resume(from *state) error {
	p.file = from.file
	p.levels = append(p.levels[:0], from.levels...)
	p.tags = p.tags[:0]
	for _, l := range p.levels {
		p.tags = append(p.tags, l.tag)
	}
	return p.reader.Resume(p.window.Text, p.window.Final, p.doctype, p.tags)
}

// freeze returns the present state, which is the one that the window began in if nothing has changed.
func (p *parser) freeze(from *state) *state {
	if from != nil && from.file == p.file && slices.EqualFunc(from.levels, p.levels, func(a, b level) bool { return a.identity == b.identity }) {
		return from
	}
	frozen := &state{p.file, slices.Clone(p.levels)}
	for i := range frozen.levels {
		if l := &frozen.levels[i]; l.start >= 0 {
			l.context = p.within(i + 1)
			l.tag = strings.Clone(l.tag)
			l.opening = l.context.Opening
			l.start = -1
		}
	}
	return frozen
}
