package xmldoc

import (
	"errors"
	"strings"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
)

// ErrIncomplete says that the text ended too early, and that more of it is to come.
var ErrIncomplete = errors.New("more text is needed")

// Token is what Reader.Next has read.
type Token uint8

// The tokens.
const (
	StartTag   Token = iota // opened an element in the tree, with its attributes
	EndTag                  // left the tree alone; it follows the StartTag of an empty element too
	Characters              // added text or a CDATA section
	Markup                  // added a comment or an instruction
	EndOfText               // only outside the root element
)

// Reader reads XML into a Tree, checking well-formedness and namespaces. Values are slices of the
// text unless they had to be unescaped. It can start in the middle of a document, so that a file is
// read a window at a time, and it keeps the names that it has met. The zero value is ready for Reset.
type Reader struct {
	// Encoding is what the text was decoded from, for explaining invalid bytes. Nil means UTF-8.
	Encoding *charset.Encoding

	// allowsXMLAlias lets another prefix stand for xml, as in schemas that BizTalk's editor writes.
	allowsXMLAlias bool

	text  string
	pos   int
	final bool

	open []openElement
	// empty says that the innermost open element has no end tag to read.
	empty bool
	// indented says that blank text was read in this message.
	indented bool

	names
	doctype *Doctype
	expansion
	pending []pendingAttribute
}

type openElement struct {
	spelling *spelling
	// start is the offset of the start tag, or -1 if that came before the text.
	start int
	// bindings is how many namespace declarations were in force outside the element.
	bindings int
}

// Reset starts on a text, outside any element. Unless it is final, its end gives ErrIncomplete.
func (r *Reader) Reset(text string, final bool) {
	r.text = text
	r.pos = 0
	r.final = final
	r.open = r.open[:0]
	r.empty = false
	r.doctype = nil
	r.reset()
	r.StartMessage()
}

// Resume starts on a text that lies inside elements whose start tags, already checked, were read earlier.
func (r *Reader) Resume(text string, final bool, doctype *Doctype, startTags []string) error {
	r.Reset("", true)
	r.doctype = doctype
	// Reading the tags again puts their namespaces in scope. They have been paid for, so entities get their full budget.
	var scratch Tree
	for _, tag := range startTags {
		r.text = tag
		r.pos = 0
		r.expansion = expansion{from: -maxExpansion}
		scratch.OpenDocument()
		if err := r.startTag(&scratch); err != nil {
			return err
		}
		r.open[len(r.open)-1].start = -1
	}
	r.text = text
	r.pos = 0
	r.final = final
	r.expansion = expansion{}
	return nil
}

// Offset returns how far the text has been read.
func (r *Reader) Offset() int { return r.pos }

// MoveTo continues from another offset that lies inside the same elements.
func (r *Reader) MoveTo(offset int) { r.pos = offset }

// Reopen gives up the innermost open elements, and goes back to the start tag of the outermost of them.
func (r *Reader) Reopen(elements, start int) {
	for range elements {
		r.pop()
	}
	r.pos = start
}

// SkipSpace moves past white space.
func (r *Reader) SkipSpace() { r.pos = skipSpace(r.text, r.pos) }

// InEmptyElement reports whether the last token was a start tag that ends its element too.
func (r *Reader) InEmptyElement() bool { return r.empty }

// Doctype returns the document's DOCTYPE, or nil.
func (r *Reader) Doctype() *Doctype { return r.doctype }

// Next reads one token inside the root element, or the root's start tag after Prolog.
func (r *Reader) Next(t *Tree) (Token, error) {
	rest := r.text[r.pos:]
	switch {
	case r.empty:
		r.pop()
		return EndTag, nil
	case len(rest) < 2 && (rest == "" || rest[0] == '<'):
		return EndOfText, r.truncated("")
	case rest[0] != '<':
		return Characters, r.characters(t)
	case rest[1] == '/':
		return EndTag, r.endTag()
	case rest[1] == '?':
		return Markup, r.instruction(t)
	case rest[1] != '!':
		return StartTag, r.startTag(t)
	case strings.HasPrefix(rest, "<![CDATA["):
		return Characters, r.cdata(t)
	}
	return Markup, r.comment(t)
}

// Finish reads the rest of the innermost open element, and closes it in the tree.
func (r *Reader) Finish(t *Tree) error {
	for outside := len(r.open) - 1; len(r.open) > outside; {
		if !r.empty {
			r.predictable(t, outside)
			if len(r.open) == outside {
				break
			}
		}
		if err := r.step(t); err != nil {
			return err
		}
	}
	return nil
}

// step reads one token, and closes an element that it ends.
func (r *Reader) step(t *Tree) error {
	token, err := r.Next(t)
	if err == nil && token == EndTag {
		t.entries[t.open].stop = uint32(r.pos)
		t.Close()
	}
	return err
}

// predictable reads for as long as it meets only plain text, end tags, and start tags that have no
// attributes and come in an order seen before. That is most of any interchange; Next reads the rest.
func (r *Reader) predictable(t *Tree, outside int) {
	if r.doctype != nil {
		return
	}
	text := r.text
	data := bytesOf(r.text)
	i := r.pos
	expected := r.expected
	for i+spellingReach < len(data) {
		if data[i] != '<' {
			// Text. A CR LF at its start is read as LF by leaving out the CR; any other CR needs a copy, which Next makes.
			start := i
			if data[i] == '\r' && data[i+1] == '\n' {
				start++
			}
			blank := skipSpace(text, start)
			end := plainUntil(data, blank, ']')
			if end == len(data) || data[end] != '<' || strings.IndexByte(text[start:blank], '\r') >= 0 {
				break
			}
			r.indented = r.indented || blank == end
			t.addText(text[start:end], 0, i, end)
			i = end
			continue
		}
		if data[i+1] == '/' {
			top := &r.open[len(r.open)-1]
			if !top.spelling.closesTagAt(data, i+2) {
				break
			}
			i += len("</>") + len(top.spelling.text)
			t.entries[t.open].stop = uint32(i)
			t.Close()
			r.pop()
			expected = r.expected
			if len(r.open) == outside {
				break
			}
			continue
		}
		// A start tag, which must be one of the two predicted, in the namespace that it had last.
		s := expected[0]
		if !s.closesTagAt(data, i+1) {
			s = expected[1]
			if !s.closesTagAt(data, i+1) {
				break
			}
		}
		if s.space != s.prefix.space || len(r.open) == MaxDepth {
			break
		}
		start := i + len("<>") + len(s.text)
		t.unfold()
		// An element of nothing but plain text is taken whole, without being opened.
		if end := plainUntil(data, start, ']'); end+spellingReach < len(data) && data[end] == '<' && data[end+1] == '/' && s.closesTagAt(data, end+2) {
			stop := end + len("</>") + len(s.text)
			t.addSpanned(Element, s.element, text[start:end], i, stop)
			i, expected = stop, &s.next
			continue
		}
		t.open = t.addSpanned(Element, s.element, "", i, start)
		r.open = append(r.open, openElement{s, i, len(r.bound)})
		i, expected = start, &s.first
	}
	r.pos, r.expected = i, expected
}

func (r *Reader) endTag() error {
	top, from := &r.open[len(r.open)-1], r.pos+len("</")
	end := nameEnd(r.text, from)
	closer := skipSpace(r.text, end)
	switch {
	case closer == len(r.text):
		return r.truncated("an end tag")
	case r.text[from:end] != top.spelling.text:
		return r.mismatched(from, end)
	case r.text[closer] != '>':
		return r.unexpected(closer, "> to end the tag")
	}
	r.pos = closer + 1
	r.pop()
	return nil
}

func (r *Reader) pop() {
	top := &r.open[len(r.open)-1]
	r.unbind(top.bindings)
	r.open = r.open[:len(r.open)-1]
	r.empty = false
	r.expected = &top.spelling.next
}

// maxInherited is how many namespace declarations may be in scope around a message.
const maxInherited = 256

// Inherit declares, on the element that was just opened, the namespaces in scope around it.
func (r *Reader) Inherit(t *Tree) error {
	top := &r.open[len(r.open)-1]
	if top.bindings > maxInherited {
		return diag.Errorf("too-many-namespaces", "more than %d namespaces are declared around this message", maxInherited).At(diag.Span{Start: top.start}).
			Hintf("each message must carry them all; declare them on the elements that use them")
	}
	for i, b := range r.bound[:top.bindings] {
		if p := b.prefix; p.binding == i && p.space.uri != "" {
			t.add(Namespace, p.name, p.space.uri)
		}
	}
	return nil
}
