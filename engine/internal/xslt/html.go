package xslt

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// The names that HTML 4 writes in a way of their own, between spaces.
const (
	emptyElements     = " area base basefont br col frame hr img input isindex link meta param "
	rawElements       = " script style "
	booleanAttributes = " checked compact declare defer disabled ismap multiple nohref noresize noshade nowrap readonly selected "
	uriAttributes     = " action background cite codebase data href longdesc profile src usemap "
)

func isAmong(names string, n xmldoc.Node) bool {
	name := n.Name()
	return name.Space == "" && name.Local != "" && strings.Contains(names, " "+strings.ToLower(name.Local)+" ")
}

// appendHTML writes a document. It tells onNode where it has put each attribute, each text, and the name in each start tag.
func (o *outputRules) appendHTML(dst []byte, document xmldoc.Node, onNode func(n xmldoc.Node, start, end int)) []byte {
	root := document.FirstElement()
	var pace memory.Pace
	walk(document, func(n xmldoc.Node) {
		dst = memory.KeepAhead(dst)
		pace.Step()
		switch n.Kind() {
		case xmldoc.Element:
			if n == root && o.publicID+o.systemID != "" {
				dst = append(dst, o.doctype(n.Name().Qualified)...)
			}
			dst = o.appendStartTag(dst, n, onNode)
		case xmldoc.Comment:
			dst = xmldoc.Append(dst, n)
		case xmldoc.Instruction:
			dst = fmt.Appendf(dst, "<?%s %s>", n.Name().Local, n.Text())
		default:
			start := len(dst)
			dst = o.appendTextOf(dst, n, n.Text())
			onNode(n, start, len(dst))
		}
	}, func(n xmldoc.Node) {
		if !isAmong(emptyElements, n) {
			dst = fmt.Appendf(dst, "</%s>", n.Name().Qualified)
		}
	})
	return dst
}

// appendTextOf writes all or part of a text node.
func (o *outputRules) appendTextOf(dst []byte, n xmldoc.Node, text string) []byte {
	if isAmong(rawElements, n.Parent()) || n.Flags()&xmldoc.Unescaped != 0 {
		return append(dst, text...)
	}
	return append(dst, o.withReferences(appendHTMLText(nil, text))...)
}

func (o *outputRules) appendStartTag(dst []byte, n xmldoc.Node, onNode func(n xmldoc.Node, start, end int)) []byte {
	start := len(dst)
	dst = append(append(dst, '<'), n.Name().Qualified...)
	onNode(n, start, len(dst))
	declared := map[string]bool{}
	declare := func(prefix, space string) {
		if inherited, _ := n.Parent().LookupPrefix(prefix); inherited != space && !declared[prefix] {
			declared[prefix] = true
			dst = appendHTMLAttribute(dst, strings.TrimSuffix("xmlns:"+prefix, ":"), space, false)
		}
	}
	declare(n.Name().Prefix, n.Name().Space)
	for declaration := range n.Declarations() {
		declare(declaration.Name().Local, declaration.Text())
	}
	for attribute := range n.Attributes() {
		name := attribute.Name()
		if name.Prefix != "" {
			declare(name.Prefix, name.Space)
		}
		space := len(dst)
		if isAmong(booleanAttributes, attribute) && strings.EqualFold(attribute.Text(), name.Local) {
			dst = append(append(dst, ' '), name.Local...)
		} else {
			written := appendHTMLAttribute(nil, name.Qualified, attribute.Text(), isAmong(uriAttributes, attribute))
			dst = append(dst, o.withReferences(written)...)
		}
		onNode(attribute, space+1, len(dst))
	}
	dst = append(dst, '>')
	if isAmong(" head ", n) {
		dst = append(appendHTMLAttribute(append(dst, `<META http-equiv="Content-Type"`...), "content", o.contentType(), false), '>')
	}
	return dst
}

// withReferences replaces the characters that the output's encoding lacks.
func (o *outputRules) withReferences(text []byte) []byte {
	if o.charset == nil || o.charset.IsUnicode() {
		return text
	}
	var result []byte
	for _, r := range string(text) {
		if r < utf8.RuneSelf || o.charset.Has(r) {
			result = utf8.AppendRune(result, r)
		} else {
			result = fmt.Appendf(result, "&#x%X;", r)
		}
	}
	return result
}

func appendHTMLAttribute(dst []byte, name, value string, isURI bool) []byte {
	dst = fmt.Appendf(dst, ` %s="`, name)
	for i := range len(value) {
		switch b := value[i]; {
		case b == '"':
			dst = append(dst, "&quot;"...)
		case b == '&' && !strings.HasPrefix(value[i:], "&{"):
			dst = append(dst, "&amp;"...)
		case b >= 0x80 && isURI:
			dst = fmt.Appendf(dst, "%%%02X", b)
		default:
			dst = append(dst, b)
		}
	}
	return append(dst, '"')
}

func appendHTMLText(dst []byte, text string) []byte {
	for i := range len(text) {
		switch text[i] {
		case '&':
			dst = append(dst, "&amp;"...)
		case '<':
			dst = append(dst, "&lt;"...)
		case '>':
			dst = append(dst, "&gt;"...)
		default:
			dst = append(dst, text[i])
		}
	}
	return dst
}
