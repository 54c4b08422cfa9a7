package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"

	"github.com/debatch/debatch/internal/app/annotation"
)

func pagesOfTheManual(t *testing.T) map[string]*document {
	t.Helper()
	m, err := readManual(os.DirFS("../.."), output{})
	if err != nil {
		t.Fatal(err)
	}
	byURL := map[string]*document{}
	for _, d := range m.documents() {
		byURL[d.URL()] = d
	}
	return byURL
}

func TestEveryLinkFromTheEditorLandsOnAnAnchor(t *testing.T) {
	pages := pagesOfTheManual(t)
	for _, entry := range annotation.All() {
		url, anchor, _ := strings.Cut(entry.Link, "#")
		if page := pages[url]; page == nil || strings.Count(string(page.Body), ` id="`+anchor+`"`) != 1 {
			t.Errorf("the editor links %s to %s, which the manual lacks: name it there in backticks", entry.Name, entry.Link)
		}
	}
}

func TestTheEditorKnowsEveryAnnotationOfTheManual(t *testing.T) {
	known := map[string]bool{}
	for _, entry := range annotation.All() {
		known[entry.Name] = true
	}
	pages := pagesOfTheManual(t)
	isName := regexp.MustCompile(`^[a-z]\w+$`)
	for _, d := range []*document{pages["docs/annotations/"], pages["docs/envelopes/"]} {
		checked := 0
		for _, row := range descendants[*extast.TableRow](d.tree) {
			if firstHeading := row.Parent().FirstChild().FirstChild(); d.plainText(firstHeading) != "Annotation" {
				continue
			}
			for _, code := range descendants[*ast.CodeSpan](row.FirstChild()) {
				checked++
				if name := d.nameIn(code); isName.MatchString(name) && !known[name] {
					t.Errorf("%s describes %s, which internal/app/annotation/annotations.tsv lacks", d.Source, name)
				}
			}
		}
		if checked == 0 {
			t.Errorf("%s has no table of annotations", d.Source)
		}
	}
}
