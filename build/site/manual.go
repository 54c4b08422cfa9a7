package main

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
)

// contents is the order of the navigation, by names under docs/. A page that is not listed goes at the end.
var contents = []struct {
	title string
	pages []string
}{
	{"Tutorials", []string{
		"tutorials/composed-message", "tutorials/debatching", "tutorials/header-properties",
		"tutorials/separator-rows", "tutorials/convoy", "tutorials/bank-file", "tutorials/draw-a-map",
		"tutorials/orchestrations",
	}},
	{"Guides", []string{"install", "playground", "designer", "mapper", "inventory", "testing", "verifying", "embedding", "library"}},
	{"Reference", []string{"cli", "configuration", "annotations", "envelopes", "maps", "exporting", "csharp", "xslt", "diagnostics", "limits"}},
	{"About", []string{"compatibility", "performance", "architecture"}},
}

// chapter is one group of the navigation.
type chapter struct {
	Title     string
	Documents []*document
}

type manual struct {
	chapters []chapter
	// brokenLinks do not stop the site from being built. A test fails on them.
	brokenLinks error
}

// readManual renders every Markdown file under docs/, and adds the images that they show to the site.
func readManual(repository fs.FS, site output) (manual, error) {
	documents := map[string]*document{}
	err := fs.WalkDir(repository, "docs", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".md" {
			return err
		}
		content, err := fs.ReadFile(repository, name)
		documents[name] = parseDocument(name, content)
		return err
	})
	if err != nil {
		return manual{}, err
	}
	m := manual{chapters: arrange(documents)}
	for _, d := range m.documents() {
		m.brokenLinks = errors.Join(m.brokenLinks, linker{repository, documents, site}.link(d))
		if err := d.render(); err != nil {
			return manual{}, err
		}
	}
	return m, nil
}

func arrange(documents map[string]*document) []chapter {
	unlisted := maps.Clone(documents)
	chapters := make([]chapter, len(contents))
	for i, group := range contents {
		chapters[i].Title = group.title
		for _, name := range group.pages {
			if d := documents["docs/"+name+".md"]; d != nil {
				chapters[i].Documents = append(chapters[i].Documents, d)
				delete(unlisted, d.Source)
			}
		}
	}
	last := &chapters[len(chapters)-1]
	for _, source := range slices.Sorted(maps.Keys(unlisted)) {
		last.Documents = append(last.Documents, unlisted[source])
	}
	return slices.DeleteFunc(chapters, func(c chapter) bool { return len(c.Documents) == 0 })
}

// documents returns the pages in reading order.
func (m manual) documents() []*document {
	var all []*document
	for _, c := range m.chapters {
		all = append(all, c.Documents...)
	}
	return all
}
