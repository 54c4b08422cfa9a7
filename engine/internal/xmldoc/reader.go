package xmldoc

import (
	"bytes"
	"cmp"
	"errors"
	"io"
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
	r.text, r.pos, r.final = text, 0, final
	r.open, r.empty, r.doctype = r.open[:0], false, nil
	r.reset()
	r.StartMessage()
}

// Resume starts on a text that lies inside elements whose start tags, already checked, were read earlier.
func (r *Reader) Resume(text string, final bool, doctype *Doctype, startTags []string) error {
	r.Reset("", true)
	r.doctype = doctype
	var scratch Tree
	for _, tag := range startTags {
		r.text, r.pos, r.expansion = tag, 0, expansion{from: -maxExpansion}
		scratch.OpenDocument()
		if err := r.startTag(&scratch); err != nil {
			return err
		}
		r.open[len(r.open)-1].start = -1
	}
	r.text, r.pos, r.final, r.expansion = text, 0, final, expansion{}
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
			if r.predictable(t, outside); len(r.open) == outside {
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
	text, data, i, expected := r.text, bytesOf(r.text), r.pos, r.expected
	for i+spellingReach < len(data) {
		if data[i] != '<' {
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
			if expected = r.expected; len(r.open) == outside {
				break
			}
			continue
		}
		s := expected[0]
		if !s.closesTagAt(data, i+1) {
			if s = expected[1]; !s.closesTagAt(data, i+1) {
				break
			}
		}
		if s.space != s.prefix.space || len(r.open) == MaxDepth {
			break
		}
		start := i + len("<>") + len(s.text)
		t.unfold()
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
	r.open, r.empty, r.expected = r.open[:len(r.open)-1], false, &top.spelling.next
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

// Parse reads a whole file in any encoding. It keeps all white space, comments and instructions.
// The source is returned even with an error.
func Parse(name string, data []byte) (document Node, source *diag.Source, err error) {
	encoding, bom, _, err := charset.SniffXML(data)
	encoding = cmp.Or(encoding, charset.UTF8)
	source = &diag.Source{Name: name, Text: encoding.Decode(data[bom:]), Before: diag.Extent{Bytes: int64(bom)}, EncodedLen: encoding.EncodedLen}
	if err == nil {
		err = refuseMisdeclared(data[bom:], encoding)
	}
	if err == nil {
		// Few documents have less than 32 bytes of text for each node.
		tree := &Tree{entries: make([]entry, 0, len(source.Text)/32+2)}
		document, err = (&Reader{Encoding: encoding, allowsXMLAlias: true}).parse(tree, source.Text)
	}
	if err != nil {
		return Node{}, source, diag.From(err)[0].In(source)
	}
	return document, source, nil
}

// refuseMisdeclared fails a file that declares a code page and is in UTF-8.
func refuseMisdeclared(data []byte, declared *charset.Encoding) error {
	if declared.IsUnicode() {
		return nil
	}
	before, err := io.ReadAll(declared.NewCheckedReader(bytes.NewReader(data)))
	if err == nil {
		return nil
	}
	problem := diag.From(err)[0].At(diag.Span{Start: len(before)})
	problem.Fix = nil // The option is for inputs.
	return problem.Hintf(`write encoding="utf-8" in its XML declaration, or save it in %s`, declared.Name())
}

// ParseText adds the document in a text to a tree. Its errors are pending.
func ParseText(t *Tree, text string) (document Node, err error) { return new(Reader).parse(t, text) }

func (r *Reader) parse(t *Tree, text string) (Node, error) {
	r.Reset(text, true)
	mark := t.Mark()
	document, err := r.Document(t)
	if err == nil {
		err = r.Epilog(t)
	}
	if err != nil {
		t.Rewind(mark)
		return Node{}, err
	}
	t.Close()
	document.SetSpan(0, len(text))
	return document, nil
}

// Document opens a document in the tree, and reads to the end of its root element.
func (r *Reader) Document(t *Tree) (Node, error) {
	document := t.OpenDocument()
	if err := r.Prolog(t); err != nil {
		return document, err
	}
	if err := r.startTag(t); err != nil {
		return document, err
	}
	return document, r.Finish(t)
}
