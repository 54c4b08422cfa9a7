package export

import (
	"html"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

const (
	xsltNamespace      = "http://www.w3.org/1999/XSL/Transform"
	microsoftNamespace = "urn:schemas-microsoft-com:xslt"
)

// document is the draft's text, with the scripts in it.
type document struct {
	text string
	root xmldoc.Node
	// isSimplified is true if the root is a literal result element.
	isSimplified bool
	classes      []*class
	// files are those that it includes or imports, at any depth.
	files []Need
}

func readDocument(draft Draft) (*document, error) {
	parsed, source, err := xmldoc.Parse(draft.Path, draft.Text)
	if err != nil {
		return nil, err
	}
	d := &document{text: source.Text, root: parsed.FirstElement()}
	d.isSimplified = d.root.Name().Space != xsltNamespace
	d.readModule(draft.Files, draft.Path, d.root, map[string]bool{draft.Path: true})
	return d, nil
}

// readModule finds the scripts in one file of a stylesheet, and goes on into the files that it includes.
func (d *document) readModule(files *artefact.Files, file string, root xmldoc.Node, visited map[string]bool) {
	for e := range root.Elements() {
		switch name := e.Name(); {
		case name.Space == microsoftNamespace && name.Local == "script":
			space, _ := e.LookupPrefix(e.AttrText("implements-prefix"))
			d.classOf(space).addBlock(e, root == d.root)
		case name.Space == xsltNamespace && (name.Local == "include" || name.Local == "import"):
			reference := e.AttrText("href")
			d.files = appendNew(d.files, Need{"the stylesheet " + reference, "Copy it to where that path leads from " + path.Base(file) + "."})
			included, err := files.Locate(file, reference)
			if err != nil || visited[included] {
				continue
			}
			visited[included] = true
			// A file that cannot be read has no scripts to find, and the processor will say what is wrong with it.
			data, _ := files.Read(included)
			if parsed, _, err := xmldoc.Parse(included, data); err == nil {
				d.readModule(files, included, parsed.FirstElement(), visited)
			}
		}
	}
}

func (d *document) classOf(space string) *class {
	at := slices.IndexFunc(d.classes, func(c *class) bool { return c.space == space })
	if at < 0 {
		at = len(d.classes)
		d.classes = append(d.classes, &class{space: space})
	}
	return d.classes[at]
}

// write returns the text with the comment, the mended blocks and the added ones.
func (d *document) write(comment []string) []byte {
	var edits []edit
	if comment != nil {
		body := strings.Join(comment, "\n  ")
		for strings.Contains(body, "--") {
			body = strings.ReplaceAll(body, "--", "- -")
		}
		edits = append(edits, insertion(d.root.Span().Start, "<!--\n  "+body+"\n-->\n"))
	}
	endTag := strings.LastIndex(d.text[:d.root.Span().End], "</")
	for _, c := range d.classes {
		for _, b := range c.blocks {
			if b.isInDraft && len(b.edits)+len(b.references) > 0 {
				edits = append(edits, edit{b.element.Span(), scriptElement(b.element, c.space, b.references, apply(b.code, b.edits))})
			}
		}
		if c.added != nil {
			edits = append(edits, insertion(endTag, "  "+scriptElement(d.root, c.space, nil, "\n"+strings.Join(c.added, "\n\n")+"\n")+"\n"))
		}
	}
	return []byte(apply(d.text, edits))
}

// reference is an assembly or a using inside msxsl:script.
type reference struct{ element, attribute, value string }

// scriptElement writes a block of C#. It declares the prefixes that the root lacks, and keeps the references of the
// script that it replaces, if any.
func scriptElement(replaced xmldoc.Node, space string, references []reference, code string) string {
	root := replaced.Document().FirstElement()
	declarations := ""
	prefixOf := func(uri, fallback string) string {
		for declaration := range root.Declarations() {
			if prefix := declaration.Name().Local; declaration.Text() == uri && prefix != "" {
				return prefix
			}
		}
		for _, taken := root.LookupPrefix(fallback); taken; _, taken = root.LookupPrefix(fallback) {
			fallback += "_"
		}
		declarations += " xmlns:" + fallback + `="` + html.EscapeString(uri) + `"`
		return fallback
	}
	microsoft, implemented := prefixOf(microsoftNamespace, "msxsl"), prefixOf(space, "script")
	if replaced != root {
		for e := range replaced.Elements() {
			for attribute := range e.Attributes() {
				references = appendNew(references, reference{e.Name().Local, attribute.Name().Local, attribute.Text()})
			}
		}
	}
	var text strings.Builder
	text.WriteString("<" + microsoft + ":script" + declarations + ` language="C#" implements-prefix="` + implemented + `">`)
	for _, r := range references {
		text.WriteString("\n    <" + microsoft + ":" + r.element + " " + r.attribute + `="` + html.EscapeString(r.value) + `"/>`)
	}
	text.WriteString("<![CDATA[" + strings.ReplaceAll(code, "]]>", "]]]]><![CDATA[>") + "]]></" + microsoft + ":script>")
	return text.String()
}

// edit puts a text in the place of a span.
type edit struct {
	diag.Span
	text string
}

func insertion(at int, text string) edit { return edit{diag.Span{Start: at, End: at}, text} }

// apply makes edits that do not overlap.
func apply(text string, edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return a.Start - b.Start })
	var result strings.Builder
	done := 0
	for _, e := range edits {
		result.WriteString(text[done:e.Start])
		result.WriteString(e.text)
		done = e.End
	}
	return result.String() + text[done:]
}
