package harness

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// digest sums up some content. Two contents are the same if their digests are.
type digest = [sha256.Size]byte

// item is an element, an attribute, a text or an instruction, with only what a comparison regards:
// no prefixes, comments, indentation or ignored nodes, and the attributes in order of name.
type item struct {
	// label is the item's step in a path: a local name, @name, text() and the like.
	label, space string
	// value is that of anything but an element with elements inside.
	value string
	// valueSpace is the namespace of a value that reads as a prefixed name, whose meaning hangs on that.
	valueSpace string
	// content has an element's attributes, and then its children unless value stands for them.
	content []*item
	// position counts from 1 among the siblings of one label.
	position int
	digest   digest
}

const textLabel = "text()"

// xmlFile is the documents of a file, as items.
type xmlFile struct {
	content  []*item
	digest   digest
	encoding *charset.Encoding
	// values counts the texts and attributes that are compared.
	values int
	// err says why the file is not XML. All else is then zero.
	err error
}

// xmlReader reads each file of a test once.
type xmlReader struct {
	ignore  []*ignoredPath
	context xpath.Context
	files   map[*file]*xmlFile
}

type ignoredPath struct {
	text   string
	expr   *xpath.Expr
	isUsed bool
}

func newXMLReader(ignore []string, namespaces map[string]string) (*xmlReader, error) {
	r := &xmlReader{files: map[*file]*xmlFile{}}
	env := xpath.Env{Namespaces: func(prefix string) (string, bool) {
		uri, ok := namespaces[prefix]
		return uri, ok
	}}
	var tree xmldoc.Tree
	empty := tree.OpenDocument()
	tree.Close()
	for _, text := range ignore {
		expr, err := xpath.Compile(text, env)
		if err != nil {
			return nil, err
		}
		// This refuses an expression whose value is not nodes.
		if _, err := expr.Select(&r.context, empty, nil); err != nil {
			return nil, err
		}
		r.ignore = append(r.ignore, &ignoredPath{text: text, expr: expr})
	}
	return r, nil
}

// unused returns the ignored paths that have selected nothing.
func (r *xmlReader) unused() []string {
	var texts []string
	for _, ignored := range r.ignore {
		if !ignored.isUsed {
			texts = append(texts, ignored.text)
		}
	}
	return texts
}

func (r *xmlReader) read(f *file) *xmlFile {
	if r.files[f] == nil {
		parsed, err := r.parse(f.Bytes())
		if err != nil {
			parsed = &xmlFile{err: err}
		}
		r.files[f] = parsed
	}
	return r.files[f]
}

// parse reads one or more documents, with nothing but white space between them.
func (r *xmlReader) parse(data []byte) (*xmlFile, error) {
	encoding, markSize, _, err := charset.SniffXML(data)
	if err != nil {
		return nil, err
	}
	text := encoding.Decode(data[markSize:])
	parsed := &xmlFile{encoding: encoding}
	reader := xmldoc.Reader{Encoding: encoding}
	for rest, isLast := text, false; !isLast; rest = rest[reader.Offset():] {
		var tree xmldoc.Tree
		rest = strings.TrimLeft(rest, " \t\r\n"+xmldoc.ByteOrderMark)
		reader.Reset(rest, true)
		document, err := reader.Document(&tree)
		if err != nil {
			before := (&diag.Source{Text: text}).Through(len(text) - len(rest))
			return nil, diag.From(err)[0].In(&diag.Source{Text: rest, Before: before})
		}
		afterRoot, mark := reader.Offset(), tree.Mark()
		isLast = reader.Epilog(&tree) == nil
		if !isLast {
			// What follows is the start of the next document.
			tree.Rewind(mark)
			reader.MoveTo(afterRoot)
		}
		tree.Close()
		if reader.Doctype() != nil {
			parsed.content = append(parsed.content, doctypeOf(rest))
		}
		if err := r.addDocument(parsed, document); err != nil {
			return nil, err
		}
	}
	parsed.digest = withDigest(&item{content: parsed.content}).digest
	return parsed, nil
}

var doctype = regexp.MustCompile(`<!DOCTYPE([^\[>]*)`)

// doctypeOf returns the name and the identifiers in a document's DOCTYPE. Its entities have been applied.
func doctypeOf(text string) *item {
	words := strings.Fields(strings.ReplaceAll(doctype.FindStringSubmatch(text)[1], "'", `"`))
	return withDigest(&item{label: "!DOCTYPE", value: strings.Join(words, " ")})
}

func (r *xmlReader) addDocument(parsed *xmlFile, document xmldoc.Node) error {
	b := itemBuilder{file: parsed, ignored: map[xmldoc.Node]bool{}}
	for _, ignored := range r.ignore {
		nodes, err := ignored.expr.Select(&r.context, document, nil)
		if err != nil {
			return err
		}
		for _, node := range nodes {
			ignored.isUsed = true
			b.ignored[node] = true
		}
	}
	if !b.ignored[document] {
		parsed.content = append(parsed.content, b.children(document, false)...)
	}
	return nil
}

// itemBuilder turns the nodes of one document into items.
type itemBuilder struct {
	file    *xmlFile
	ignored map[xmldoc.Node]bool
}

// element builds an element's item. keepsSpace says that it lies where all white space is data.
func (b *itemBuilder) element(node xmldoc.Node, keepsSpace bool) *item {
	built := &item{label: node.Name().Local, space: node.Name().Space}
	for attribute := range node.Attributes() {
		if !b.ignored[attribute] {
			built.content = append(built.content, b.attribute(node, attribute))
		}
	}
	slices.SortFunc(built.content, func(a, b *item) int { return strings.Compare(a.label+" "+a.space, b.label+" "+b.space) })
	children := b.children(node, keepsSpace || node.PreservesSpace())
	if len(children) == 1 && children[0].label == textLabel {
		built.value = children[0].value
		built.valueSpace = namespaceOfValue(node, built.value)
	} else {
		built.content = append(built.content, children...)
	}
	return withDigest(built)
}

func (b *itemBuilder) attribute(element, attribute xmldoc.Node) *item {
	name := attribute.Name()
	built := &item{label: "@" + name.Local, space: name.Space, value: attribute.Text()}
	built.valueSpace = namespaceOfValue(element, built.value)
	if name.Space == xmldoc.InstanceNamespace && name.Local == "type" {
		// This value is known to be a name, so its prefix does not count.
		if _, local, hasPrefix := strings.Cut(built.value, ":"); !hasPrefix {
			built.valueSpace, _ = element.LookupPrefix("")
		} else if built.valueSpace != "" {
			built.value = local
		}
	}
	if built.value != "" {
		b.file.values++
	}
	return withDigest(built)
}

func namespaceOfValue(element xmldoc.Node, value string) string {
	prefix, local, hasPrefix := strings.Cut(value, ":")
	if !hasPrefix || prefix == "" || !xmldoc.IsName(local) {
		return ""
	}
	space, _ := element.LookupPrefix(prefix)
	return space
}

// children builds the items inside an element or document. Texts that only a comment parts are joined.
func (b *itemBuilder) children(parent xmldoc.Node, keepsSpace bool) []*item {
	keepsSpace = keepsSpace || hasText(parent)
	// Spaces that stand only between elements part words. Indentation starts before the first child, or breaks the line.
	first := parent.FirstChild()
	isPadded := first.Valid() && first.Kind() == xmldoc.Text
	isIndentation := func(text string) bool { return !keepsSpace && (isPadded || strings.Contains(text, "\n")) }

	var items []*item
	var text strings.Builder
	endText := func() {
		if !xmldoc.IsBlank(text.String()) {
			b.file.values++
		}
		if text.Len() > 0 {
			items = append(items, withDigest(&item{label: textLabel, value: text.String()}))
		}
		text.Reset()
	}
	for child := first; child.Valid(); child = child.NextSibling() {
		switch kind := child.Kind(); {
		case kind == xmldoc.Comment || b.ignored[child]:
		case kind == xmldoc.Text && !isIndentation(child.Text()):
			text.WriteString(child.Text())
		case kind == xmldoc.Element:
			endText()
			items = append(items, b.element(child, keepsSpace))
		case kind == xmldoc.Instruction:
			endText()
			label := fmt.Sprintf("processing-instruction('%s')", child.Name().Local)
			items = append(items, withDigest(&item{label: label, value: strings.TrimSpace(child.Text())}))
		}
	}
	endText()
	return items
}

// hasText reports whether an element holds text as data: it has no element inside, or words beside those.
func hasText(parent xmldoc.Node) bool {
	for child := parent.FirstChild(); child.Valid(); child = child.NextSibling() {
		if child.Kind() == xmldoc.Text && !xmldoc.IsBlank(child.Text()) {
			return true
		}
	}
	return !parent.FirstElement().Valid()
}

// withDigest finishes an item: it numbers the content, and computes the digest from the item's fields and its content's digests.
func withDigest(it *item) *item {
	// XML cannot hold a zero byte, so that parts the fields.
	summed := []byte(strings.Join([]string{it.label, it.space, it.value, it.valueSpace, ""}, "\x00"))
	counts := map[string]int{}
	for _, inner := range it.content {
		counts[inner.label]++
		inner.position = counts[inner.label]
		summed = append(summed, inner.digest[:]...)
	}
	it.digest = sha256.Sum256(summed)
	return it
}
