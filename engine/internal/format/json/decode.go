// Package json is BizTalk's JSON decoder and encoder. Both write a member whose name starts with @ as an attribute,
// and the text beside attributes as the member #text.
package json

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/format"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// DecodedMark starts XML that has been through the decoder, as a suspended message has. It is not decoded again.
const DecodedMark = "<?debatch decoded?>"

const textMember = "#text"

// Decode returns a JSON object as XML. Its members become elements in no namespace, inside a root with a name.
func Decode(name string, input io.Reader, root, namespace string) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(input, interchange.MaxMessage+1))
	if err != nil {
		return nil, err
	}
	if len(data) > interchange.MaxMessage {
		return nil, diag.Errorf("json-invalid", "the JSON is larger than the limit of %d MB", interchange.MaxMessage>>20)
	}
	if decoded, isDecoded := bytes.CutPrefix(data, []byte(DecodedMark)); isDecoded {
		return decoded, nil
	}
	sniffed := format.SniffMark(data, nil)
	source := &diag.Source{Name: name, Text: sniffed.Encoding.Decode(data[sniffed.Mark:])}
	if sniffed.Encoding != charset.UTF8 {
		source.EncodedLen = sniffed.Encoding.EncodedLen
	}
	if problem := checkSyntax(source.Text); problem != nil {
		return nil, problem.In(source)
	}
	d := &decoder{tokens: json.NewDecoder(strings.NewReader(source.Text)), names: map[string]*xmldoc.Name{}}
	d.tokens.UseNumber()
	document, err := d.document(root, namespace)
	if err != nil {
		return nil, diag.From(err)[0].At(diag.Span{Start: max(int(d.tokens.InputOffset())-1, 0)}).In(source)
	}
	return xmldoc.Append(nil, document), nil
}

func checkSyntax(text string) *diag.Diagnostic {
	if !utf8.ValidString(text) {
		at := strings.IndexByte(strings.ToValidUTF8(text, "\x00"), 0)
		return diag.Errorf("json-invalid", "the JSON is not in UTF-8").Hintf("save it as UTF-8, or as UTF-16 with a byte order mark").At(diag.Span{Start: at})
	}
	if json.Valid([]byte(text)) {
		return checkSurrogates(text)
	}
	problem := diag.Errorf("json-invalid", "the input is not JSON")
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
		problem.Restatef("the input is not JSON: %s", diag.Value(syntax.Error())).At(diag.Span{Start: max(int(syntax.Offset)-1, 0)})
	}
	return problem.Hintf("the port's pipeline has a JSON decoder, which takes one object")
}

// escape matches one in a JSON string. Its group is a surrogate that lacks its other half.
var escape = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\(?i:ud[89ab]..\\ud[c-f]..|(ud[89a-f]..)|.)`)
})

// checkSurrogates refuses half a character, which encoding/json would replace with U+FFFD in silence.
func checkSurrogates(text string) *diag.Diagnostic {
	if !strings.Contains(text, `\ud`) && !strings.Contains(text, `\uD`) {
		return nil
	}
	for at := 0; ; {
		found := escape().FindStringSubmatchIndex(text[at:])
		if found == nil {
			return nil
		}
		if isHalf := found[2] >= 0; isHalf {
			return diag.Errorf("json-invalid", "this escape is half of a character, which XML cannot hold").
				Hintf("whatever wrote it has probably cut a text short").At(diag.Span{Start: at + found[0], End: at + found[1]})
		}
		at += found[1]
	}
}

// element is one on its way to the tree. A tree takes attributes before children, and JSON may have them in any order.
type element struct {
	name       *xmldoc.Name
	text       string
	attributes []element
	children   []element
}

type decoder struct {
	tokens *json.Decoder
	names  map[string]*xmldoc.Name
}

func (d *decoder) document(rootName, namespace string) (xmldoc.Node, error) {
	if d.next() != json.Delim('{') {
		return xmldoc.Node{}, diag.Errorf("json-invalid", "the JSON decoder takes an object, and this is none").Hintf(`put it inside one, as in {"items": …}`)
	}
	root := element{name: xmldoc.NewName("", "", rootName)}
	if namespace != "" {
		root.name = xmldoc.NewName(namespace, "ns0", rootName)
	}
	if err := d.members(&root, 1); err != nil {
		return xmldoc.Node{}, err
	}
	tree := &xmldoc.Tree{}
	document := tree.OpenDocument()
	root.addTo(tree)
	tree.Close()
	return document, nil
}

// next returns the next token of a text that is known to be valid.
func (d *decoder) next() json.Token {
	token, _ := d.tokens.Token()
	return token
}

// members reads the rest of an object into an element.
func (d *decoder) members(into *element, depth int) error {
	// Other members may repeat, as their elements can.
	unrepeatable := map[string]bool{}
	for d.tokens.More() {
		key, _ := d.next().(string)
		if key == "" || key == "@" {
			return diag.Errorf("json-invalid", "a member with no name cannot become XML")
		}
		if unrepeatable[key] {
			return diag.Errorf("json-invalid", "the object has the member %s twice, and XML can hold only one", diag.Value(key))
		}
		if key == textMember || key[0] == '@' {
			unrepeatable[key] = true
		}
		if err := d.member(into, key, d.next(), depth); err != nil {
			return err
		}
	}
	d.next()
	return nil
}

// member reads the value that starts with a token. An array becomes one element for each of its items.
func (d *decoder) member(into *element, key string, first json.Token, depth int) (err error) {
	_, isNested := first.(json.Delim)
	switch {
	case key == textMember && !isNested:
		into.text, err = textOf(first)
	case key[0] == '@' && !isNested:
		attribute := element{name: d.name(key[1:])}
		attribute.text, err = textOf(first)
		into.attributes = append(into.attributes, attribute)
	case first == json.Delim('['):
		err = d.items(into, key, depth)
	default:
		err = d.child(into, key, first, depth)
	}
	return err
}

func (d *decoder) items(into *element, key string, depth int) error {
	for d.tokens.More() {
		if err := d.child(into, key, d.next(), depth); err != nil {
			return err
		}
	}
	d.next()
	return nil
}

// child adds one element. An array within an array repeats its name one level further down.
func (d *decoder) child(into *element, key string, first json.Token, depth int) (err error) {
	if depth >= xmldoc.MaxDepth {
		return diag.Errorf("json-invalid", "the JSON is nested deeper than the limit of %d", xmldoc.MaxDepth)
	}
	child := element{name: d.name(key)}
	switch first {
	case json.Delim('{'):
		err = d.members(&child, depth+1)
	case json.Delim('['):
		err = d.items(&child, key, depth+1)
	default:
		child.text, err = textOf(first)
	}
	into.children = append(into.children, child)
	return err
}

// textOf keeps a number's digits as they are written. Null has no text.
func textOf(token json.Token) (string, error) {
	if token == nil {
		return "", nil
	}
	text := fmt.Sprint(token)
	if at := xmldoc.InvalidAt(text); at >= 0 {
		character, _ := utf8.DecodeRuneInString(text[at:])
		return "", diag.Errorf("json-invalid", "this text has the character %U, which XML cannot hold", character)
	}
	return text, nil
}

func (d *decoder) name(key string) *xmldoc.Name {
	if d.names[key] == nil {
		d.names[key] = xmldoc.NewName("", "", encodeName(key))
	}
	return d.names[key]
}

func (e *element) addTo(tree *xmldoc.Tree) {
	tree.Open(e.name)
	for _, attribute := range e.attributes {
		tree.Attribute(attribute.name, attribute.text)
	}
	tree.Text(e.text)
	for i := range e.children {
		e.children[i].addTo(tree)
	}
	tree.Close()
}
