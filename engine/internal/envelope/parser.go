package envelope

import (
	"errors"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// parser reads a window in moves: a tag around the messages, a whole message, or an envelope as far
// as its body. A move that runs out of text changes nothing, and is made again in a later window.
type parser struct {
	*Disassembler
	reader xmldoc.Reader
	xpath  xpath.Context
	window *interchange.Window

	file
	levels []level

	// The next window is best cut before a small element that holds messages, or else before a message.
	group, message *xmldoc.Name
	groupDepth     int

	tags  []string
	found []xmldoc.Node
}

// Parse implements interchange.Parser.
func (p *parser) Parse(w *interchange.Window, from interchange.State) (int, interchange.State, error) {
	p.window, p.group = w, nil
	began, _ := from.(*state)
	stop, err := p.read(began)
	switch {
	case err != nil && !errors.Is(err, xmldoc.ErrIncomplete):
		return stop, from, err
	case stop == 0:
		return 0, from, nil
	}
	return stop, p.freeze(began), nil
}

// read makes moves until one fails or the window's limit is passed. It returns the last place where the
// next window can take over, which is between two moves.
func (p *parser) read(from *state) (stop int, err error) {
	w, r := p.window, &p.reader
	if from != nil {
		err = p.resume(from)
	} else {
		p.file = file{split: p.compiled}
		p.levels = p.levels[:0]
		r.Reset(w.Text, w.Final)
		err = p.move(p.root)
	}
	for err == nil {
		if !r.InEmptyElement() {
			r.SkipSpace()
			if p.mayStop(from) {
				stop = r.Offset()
				if stop >= w.Limit && !w.Final {
					return stop, nil
				}
			}
		}
		if len(p.levels) == 0 {
			if err = p.move(p.end); err == nil {
				return r.Offset(), nil
			}
		} else {
			err = p.move(p.next)
		}
	}
	return stop, err
}

// mayStop is false while the parser holds something that only this window can supply.
func (p *parser) mayStop(from *state) bool {
	if from == nil && p.split != nil && !p.matched && p.sample == "" {
		if p.reader.Offset() < sampleSize {
			return false
		}
		p.sample = strings.Clone(p.window.Text[:sampleSize])
	}
	// The containers of an envelope that was read whole are offsets in this window.
	for i := range p.levels {
		if p.levels[i].containers != nil {
			return false
		}
	}
	return true
}

// move reads into a new document, which is kept only if a message was found.
func (p *parser) move(read func(document xmldoc.Node) error) error {
	t := &p.window.Tree
	mark := t.Mark()
	items := len(p.window.Items)
	levels := len(p.levels)
	p.reader.StartMessage()
	err := read(t.OpenDocument())
	if err != nil {
		p.window.Items, p.levels = p.window.Items[:items], p.levels[:levels]
	}
	if len(p.window.Items) == items {
		t.Rewind(mark)
	}
	return err
}

func (p *parser) root(document xmldoc.Node) error {
	t := &p.window.Tree
	if err := p.reader.Prolog(t); err != nil {
		return err
	}
	if _, err := p.reader.Next(t); err != nil {
		return err
	}
	p.doctype = p.reader.Doctype()
	root := t.Current()
	if p.options.XPath != "" {
		return p.splitRoot(document, root)
	}
	if e := p.envelopes[root.Name().ID]; e != nil {
		return p.openEnvelope(e, document, root)
	}
	return p.bareDocument(document, root)
}

// bareDocument reads a file that is one message. What follows its root is checked and dropped.
func (p *parser) bareDocument(document, root xmldoc.Node) error {
	t := &p.window.Tree
	var failure *diag.Diagnostic
	if len(p.known) > 0 && !p.options.AnyType && !p.documents[root.Name().ID] {
		failure = p.unknownType(root)
	}
	err := p.reader.Finish(t)
	if failure != nil && !p.options.Recoverable && errors.Is(err, xmldoc.ErrIncomplete) && len(p.window.Text) > maxUnknown {
		return failure
	}
	if err != nil {
		return err
	}
	mark := t.Mark()
	if err := p.reader.Epilog(t); err != nil {
		return err
	}
	t.Rewind(mark)
	item := p.add(document, root, nil, false)
	item.Span.Start, item.Failure = 0, failure
	return nil
}

// maxUnknown is how far a file of unknown type is read before it is refused.
const maxUnknown = 1 << 20

// next is the move inside the root: one token or, if that starts a message or an envelope, all that belongs to it.
func (p *parser) next(document xmldoc.Node) error {
	t, start := &p.window.Tree, p.reader.Offset()
	token, err := p.reader.Next(t)
	switch {
	case err != nil:
		return err
	case token == xmldoc.EndTag:
		p.pop()
	case token == xmldoc.Characters:
		return p.strayText(document, start)
	case token != xmldoc.StartTag:
	case p.split != nil:
		return p.splitElement(document, t.Current(), p.top().progress)
	case p.top().isContainer:
		return p.body(document, t.Current())
	default:
		return p.checkLateFields(p.descend(t.Current()), t.Current())
	}
	return nil
}

// smallGroup is the size of an element that is surely found whole near the end of a window.
const smallGroup = 2 << 10

// pop closes the innermost level. The outermost small one that held messages is remembered for Guess.
func (p *parser) pop() {
	l, depth := p.top(), len(p.levels)-1
	if l.context != nil && l.start >= 0 && p.reader.Offset()-l.start <= smallGroup && (p.group == nil || depth < p.groupDepth) {
		p.group, p.groupDepth = l.name, depth
	}
	p.levels = p.levels[:depth]
}

func (p *parser) strayText(document xmldoc.Node, start int) error {
	at := diag.Span{Start: start, End: p.reader.Offset()}
	p.window.Tree.Close()
	if document.FirstElement().Valid() {
		return diag.Errorf("entity-expansion", "an entity that holds elements cannot be used outside a message").At(at).Hintf("write its elements out")
	}
	container := p.top().name
	if !p.top().isContainer || xmldoc.IsBlank(document.Text()) {
		return nil
	}
	problem := diag.Errorf("text-between-messages", "text directly inside <%s> belongs to no message", container.Qualified).At(at).
		Hintf("only child elements become messages; if these are escaped or in a CDATA section, the sender must write them as XML")
	return p.lose(problem, container.Local)
}

// lose returns the error for a part of the input that no message gets, unless that is accepted for the
// element of this name. BizTalk drops such parts, so its mode only warns.
func (p *parser) lose(problem *diag.Diagnostic, name string) error {
	if p.options.Accept.Has(problem.Code, name) {
		return nil
	}
	if !p.options.BizTalk {
		return problem.Acceptable(name)
	}
	problem.Severity = diag.Warning
	if !slices.ContainsFunc(p.window.Warnings, func(earlier *diag.Diagnostic) bool { return earlier.Code == problem.Code }) {
		p.window.Warnings = append(p.window.Warnings, problem)
	}
	return nil
}

func (p *parser) end(xmldoc.Node) error {
	if err := p.reader.Epilog(&p.window.Tree); err != nil {
		return err
	}
	if p.split != nil && !p.matched {
		return p.nothingSelected()
	}
	return nil
}

// readWhole reads the rest of the element that was just opened, as the root of its document.
func (p *parser) readWhole() error {
	if err := p.reader.Inherit(&p.window.Tree); err != nil {
		return err
	}
	return p.reader.Finish(&p.window.Tree)
}

// add closes the open document, whose root has been read, and makes it a message.
func (p *parser) add(document, root xmldoc.Node, within *interchange.Context, preservesSpace bool) *interchange.Item {
	w, span := p.window, root.Span()
	if !p.options.BizTalk && !preservesSpace {
		p.reader.DropIndentation(root, p.kinds)
	}
	w.Tree.Close()
	document.SetSpan(span.Start, span.End)
	w.Items = append(w.Items, interchange.Item{Span: span, Document: document, Within: within})
	return &w.Items[len(w.Items)-1]
}

// addBody adds a message from inside the open levels, and checks its type.
func (p *parser) addBody(document, root xmldoc.Node, within *interchange.Context, preservesSpace bool) {
	item := p.add(document, root, within, preservesSpace || len(p.levels) > 0 && p.top().preservesSpace)
	if p.restrictsTypes && !p.options.AnyType && !p.documents[root.Name().ID] {
		item.Failure = p.unknownType(root)
	}
}

// Guess implements interchange.Parser.
func (p *parser) Guess(text string, from int, _ interchange.State) int {
	switch {
	case p.group != nil:
		return findTag(text, from, p.group.Qualified)
	case p.message != nil:
		return findTag(text, from, p.message.Qualified)
	}
	return -1
}

// findTag returns the offset of the first start tag with a name, or -1.
func findTag(text string, from int, name string) int {
	for at := max(from, 0) + 1; at < len(text); at++ {
		found := strings.Index(text[at:], name)
		if found < 0 {
			break
		}
		at += found
		if end := at + len(name); text[at-1] == '<' && end < len(text) && (text[end] == '>' || text[end] == '/' || text[end] <= ' ') {
			return at - 1
		}
	}
	return -1
}
