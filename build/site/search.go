package main

import (
	"encoding/json"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
)

// passage is what a search can find: a section, or a row of a table that has an anchor. web/src/site/ranking.ts reads it.
type passage struct {
	URL   string `json:"url"`
	Page  string `json:"page"`
	Title string `json:"title"`
	Text  string `json:"text"`
}

// buildSearchIndex adds the whole manual as plain text, which is small enough for the page to search by reading it.
func buildSearchIndex(site output, m manual) (string, error) {
	var all []*passage
	for _, d := range m.documents() {
		all = append(all, d.passages()...)
	}
	index, err := json.Marshal(all)
	return site.addHashed("search.json", index), err
}

func (d *document) passages() []*passage {
	section := &passage{URL: d.URL(), Page: d.Title, Title: d.Title}
	all := []*passage{section}
	start := func(anchored, title ast.Node) *passage {
		p := &passage{URL: d.URL() + "#" + anchorOf(anchored), Page: d.Title, Title: d.plainText(title)}
		all = append(all, p)
		return p
	}
	for _, node := range descendants[ast.Node](d.tree) {
		switch node := node.(type) {
		case *ast.Heading:
			if node.Level > 1 {
				section = start(node, node)
			}
		case *ast.Paragraph, *ast.TextBlock:
			section.add(d.plainText(node))
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			section.add(string(node.Lines().Value(d.text)))
		case *extast.TableRow:
			owner, cells := section, descendants[*extast.TableCell](node)
			if anchorOf(node) != "" {
				owner, cells = start(node, cells[0]), cells[1:]
				if section.Title != d.Title {
					owner.Page += " › " + section.Title
				}
			}
			for _, cell := range cells {
				owner.add(d.plainText(cell))
			}
		}
	}
	return all
}

// add appends a paragraph or a cell, on one line and set apart from the one before.
func (p *passage) add(text string) {
	text = strings.Join(strings.Fields(text), " ")
	switch {
	case text == "":
	case p.Text == "":
		p.Text = text
	case strings.HasSuffix(p.Text, ".") || strings.HasSuffix(p.Text, ":"):
		p.Text += " " + text
	default:
		p.Text += " · " + text
	}
}
