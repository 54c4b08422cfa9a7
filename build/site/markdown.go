package main

import (
	"bytes"
	"html/template"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
)

// Alignment goes in an attribute, because the site's content security policy blocks inline styles.
var markdown = goldmark.New(goldmark.WithExtensions(
	extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), extension.Strikethrough))

// document is one Markdown file of the manual.
type document struct {
	Source   string // in the repository, such as docs/cli.md
	Title    string
	Summary  string    // the first sentence
	Sections []section // the second-level headings
	Body     template.HTML

	text    []byte
	tree    ast.Node
	anchors map[string]bool
}

type section struct{ ID, Title string }

// URL is the page's address from the site's root.
func (d *document) URL() string { return strings.TrimSuffix(d.Source, ".md") + "/" }

func parseDocument(source string, content []byte) *document {
	d := &document{Source: source, text: content, anchors: map[string]bool{}}
	d.tree = markdown.Parser().Parse(text.NewReader(content))
	for _, heading := range descendants[*ast.Heading](d.tree) {
		title := d.plainText(heading)
		id := d.anchor(heading, slug(title))
		if heading.Level == 1 && d.Title == "" {
			d.Title = title
		} else if heading.Level == 2 {
			d.Sections = append(d.Sections, section{id, title})
		}
	}
	d.anchorRows()
	d.anchorAnnotations()
	d.labelCells()
	if paragraphs := descendants[*ast.Paragraph](d.tree); len(paragraphs) > 0 {
		sentence, _, _ := strings.Cut(d.plainText(paragraphs[0]), ". ")
		d.Summary = strings.TrimRight(sentence, ".:") + "."
	}
	return d
}

// labelCells repeats a column's heading on each of its cells, for a narrow screen, where a row's cells are stacked.
// Two columns are a term and its meaning, which need no labels.
func (d *document) labelCells() {
	for _, header := range descendants[*extast.TableHeader](d.tree) {
		headings := descendants[*extast.TableCell](header)
		if len(headings) <= 2 {
			continue
		}
		for _, row := range descendants[*extast.TableRow](header.Parent()) {
			for column, cell := range descendants[*extast.TableCell](row) {
				cell.SetAttributeString("data-label", []byte(d.plainText(headings[column])))
			}
		}
	}
}

func (d *document) plainText(node ast.Node) string {
	var plain strings.Builder
	for _, piece := range descendants[*ast.Text](node) {
		plain.Write(piece.Value(d.text))
		if piece.SoftLineBreak() {
			plain.WriteByte(' ')
		}
	}
	return plain.String()
}

func (d *document) render() error {
	var html bytes.Buffer
	if err := markdown.Renderer().Render(&html, d.text, d.tree); err != nil {
		return err
	}
	// What scrolls sideways must be within reach of the keyboard. Markdown's own text is escaped, so these are all tags.
	d.Body = template.HTML(strings.NewReplacer(
		"<pre>", `<pre tabindex="0">`,
		"<table>", `<div class="table" tabindex="0"><table>`,
		"</table>", "</table></div>",
	).Replace(html.String()))
	return nil
}

func descendants[T ast.Node](node ast.Node) []T {
	var found []T
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		if match, ok := child.(T); ok {
			found = append(found, match)
		}
		found = append(found, descendants[T](child)...)
	}
	return found
}
