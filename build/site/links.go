package main

import (
	"errors"
	"fmt"
	"html"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// linker turns the links of the manual, which are written for the repository, into links of the site.
//
// A paragraph that is nothing but a link to a sample's folder becomes a live embed. The link's title holds the
// element's attributes:
//
//	[Live: one message, or five](../samples/max-occurs "tab=Stock.xsd panes=files,messages")
//
// A link to the repository's root becomes a link to the archive of the source.
type linker struct {
	repository fs.FS
	documents  map[string]*document // by Source
	site       output
}

// link rewrites one document, and returns an error for each link that leads nowhere.
func (l linker) link(d *document) error {
	var problems []error
	report := func(destination string, err error) {
		if err != nil {
			problems = append(problems, fmt.Errorf("%s: link to %s: %w", d.Source, destination, err))
		}
	}
	for _, link := range descendants[*ast.Link](d.tree) {
		destination := string(link.Destination)
		report(destination, l.rewriteLink(d, link))
	}
	for _, image := range descendants[*ast.Image](d.tree) {
		destination := string(image.Destination)
		report(destination, l.rewriteImage(d, image))
	}
	return errors.Join(problems...)
}

func (l linker) rewriteLink(d *document, link *ast.Link) error {
	address, err := url.Parse(string(link.Destination))
	if err != nil || address.IsAbs() {
		return err
	}
	target := d.Source
	if address.Path != "" {
		target = path.Join(path.Dir(d.Source), address.Path)
	}
	if _, err := fs.Stat(l.repository, target); err != nil {
		return errors.New("there is no such file")
	}
	root := rootFrom(d.URL())
	inSamples, isSample := strings.CutPrefix(target, "samples/")
	sample, _, _ := strings.Cut(inSamples, "/")

	switch other := l.documents[target]; {
	case other != nil:
		link.Destination = []byte(root + other.URL())
		if address.Fragment != "" {
			link.Destination = append(link.Destination, "#"+address.Fragment...)
			if !other.anchors[address.Fragment] {
				return errors.New("there is no such heading")
			}
		}
	case isSample && sample == inSamples && standsAlone(link):
		return replaceWithEmbed(d, link, root, sample)
	case isSample:
		link.Destination = []byte(root + "playground/#sample=" + sample)
	case target == ".":
		link.Destination = []byte(root + sourceArchive)
	case target == "README.md":
		link.Destination = []byte(root)
	default: // Source code is not on the site, so only the link's text stays.
		parent := link.Parent()
		for link.HasChildren() {
			parent.InsertBefore(parent, link, link.FirstChild())
		}
		parent.RemoveChild(parent, link)
	}
	return nil
}

func standsAlone(link *ast.Link) bool {
	return link.Parent().Kind() == ast.KindParagraph && link.Parent().ChildCount() == 1
}

func replaceWithEmbed(d *document, link *ast.Link, root, sample string) error {
	title := html.EscapeString(d.plainText(link))
	element := fmt.Sprintf(`<debatch-playground src="%s" label="%s"`, sample, title)
	for attribute := range strings.FieldsSeq(string(link.Title)) {
		name, value, _ := strings.Cut(attribute, "=")
		if !slices.Contains([]string{"panes", "tab", "readonly", "height"}, name) {
			return fmt.Errorf("an embed has no attribute %q", name)
		}
		element += fmt.Sprintf(` %s="%s"`, name, html.EscapeString(value))
	}
	markup := ast.NewString(fmt.Appendf(nil, `%s><a href="%splayground/#sample=%s">%s</a></debatch-playground>`, element, root, sample, title))
	markup.SetCode(true) // written as it is
	paragraph := link.Parent()
	paragraph.Parent().ReplaceChild(paragraph.Parent(), paragraph, markup)
	return nil
}

func (l linker) rewriteImage(d *document, image *ast.Image) error {
	name := path.Join(path.Dir(d.Source), string(image.Destination))
	data, err := fs.ReadFile(l.repository, name)
	if err != nil {
		return errors.New("there is no such file, and the site loads nothing from elsewhere")
	}
	image.Destination = []byte(rootFrom(d.URL()) + l.site.addHashed(path.Base(name), data))
	return nil
}

// rootFrom is the relative way from a page up to the site's root, so that the site works under any path.
func rootFrom(page string) string {
	if page == "" {
		return "./"
	}
	return strings.Repeat("../", strings.Count(page, "/"))
}
