package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"html/template"
	"strings"
)

//go:embed pages.html
var pageTemplates string

const tagline = "Run BizTalk flat-file schemas, envelopes and maps without BizTalk: in a browser tab, a terminal or CI."

// page is what the templates see.
type page struct {
	template           string
	URL                string // from the site's root, such as docs/cli/
	Title, Description string
	Assets             assets
	Chapters           []chapter

	Document, Previous, Next *document
}

// Root is the relative address of the site's root.
func (p page) Root() string { return rootFrom(p.URL) }

// FirstFramesJSON tells the playground where the samples' first frames are.
func (p page) FirstFramesJSON() (string, error) {
	text, err := json.Marshal(p.Assets.FirstFrames)
	return string(text), err
}

// HasEmbeds reports whether the page's document needs the embed element.
func (p page) HasEmbeds() bool {
	return p.Document != nil && strings.Contains(string(p.Document.Body), "<debatch-playground")
}

func buildPages(site output, a assets, m manual) error {
	templates, err := template.New("").Parse(pageTemplates)
	if err != nil {
		return err
	}
	pages := []page{
		{template: "landing", Title: "Debatch: BizTalk flat files and maps, without BizTalk", Description: tagline},
		{template: "playground", URL: "playground/", Title: "Debatch playground", Description: tagline},
		{template: "contents", URL: "docs/", Title: "Manual · Debatch", Description: tagline},
	}
	documents := m.documents()
	for i, d := range documents {
		p := page{template: "document", URL: d.URL(), Title: d.Title + " · Debatch", Description: d.Summary, Document: d}
		if i > 0 {
			p.Previous = documents[i-1]
		}
		if i+1 < len(documents) {
			p.Next = documents[i+1]
		}
		pages = append(pages, p)
	}
	for _, p := range pages {
		p.Assets = a
		p.Chapters = m.chapters
		var html bytes.Buffer
		if err := templates.ExecuteTemplate(&html, p.template, p); err != nil {
			return err
		}
		site[p.URL+"index.html"] = html.Bytes()
	}
	return nil
}
