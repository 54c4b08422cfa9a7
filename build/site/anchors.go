package main

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"

	"github.com/debatch/debatch/internal/app/annotation"
)

// anchor gives a node an id, numbered as GitHub does if it is taken.
func (d *document) anchor(node ast.Node, name string) string {
	id := name
	for n := 1; d.anchors[id]; n++ {
		id = fmt.Sprintf("%s-%d", name, n)
	}
	d.anchors[id] = true
	node.SetAttributeString("id", []byte(id))
	return id
}

// slug follows GitHub, so that a link to a heading works both there and on the site.
func slug(title string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, title)
}

var leadingName = regexp.MustCompile(`^[\w.-]+`)

// nameIn returns the name with which a code span starts, such as split in `split [INPUT]`.
func (d *document) nameIn(code *ast.CodeSpan) string {
	return leadingName.FindString(d.plainText(code))
}

// anchorRows lets a row that starts with code, such as a diagnostic's, be linked to by each name in its first cell.
func (d *document) anchorRows() {
	for _, row := range descendants[*extast.TableRow](d.tree) {
		cell := row.FirstChild()
		if _, startsWithCode := cell.FirstChild().(*ast.CodeSpan); !startsWithCode {
			continue
		}
		for i, code := range descendants[*ast.CodeSpan](cell) {
			switch name := d.nameIn(code); {
			case name == "":
			case i == 0:
				d.anchor(row, name)
			default:
				d.anchor(code, name)
			}
		}
	}
}

// anchorAnnotations gives an annotation that has no row an anchor where the page first mentions it.
func (d *document) anchorAnnotations() {
	linked := map[string]bool{}
	for _, entry := range annotation.All() {
		linked[entry.Link] = true
	}
	for _, code := range descendants[*ast.CodeSpan](d.tree) {
		if name := d.nameIn(code); linked[d.URL()+"#"+name] && !d.anchors[name] {
			d.anchor(code, name)
		}
	}
}

// anchorOf returns a node's id, or "".
func anchorOf(node ast.Node) string {
	value, _ := node.AttributeString("id")
	id, _ := value.([]byte)
	return string(id)
}
