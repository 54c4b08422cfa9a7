package xmldoc

import (
	"bytes"
	"cmp"
	"io"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/memory"
)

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
		// An indented schema has a node for every 20 bytes of text, and few files have more.
		tree := &Tree{entries: make([]entry, 0, len(source.Text)/18+2)}
		document, err = (&Reader{Encoding: encoding, allowsXMLAlias: true}).ParseText(tree, source.Text)
	}
	if err != nil {
		return Node{}, source, diag.From(err)[0].In(source)
	}
	return document, source, nil
}

// Decode returns the text that Parse would read, and in which its offsets count.
func Decode(data []byte) (string, error) {
	encoding, bom, _, err := charset.SniffXML(data)
	if err != nil {
		return "", err
	}
	return encoding.Decode(data[bom:]), nil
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
func ParseText(t *Tree, text string) (document Node, err error) {
	return new(Reader).ParseText(t, text)
}

// ParseText is the function of that name for many documents of one kind, whose names the reader then works out only once.
func (r *Reader) ParseText(t *Tree, text string) (Node, error) {
	r.Reset(text, true)
	mark := t.Mark()
	if len(text) >= memory.Large && t.Len() == 0 {
		t.Expect(func() int { return t.ExpectedFor(len(text)) })
		defer t.Expect(nil)
	}
	var document Node
	var err error
	refusal := memory.Guard(func() {
		document, err = r.Document(t)
		if err == nil {
			err = r.Epilog(t)
		}
	})
	if refusal != nil {
		err = refusal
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
