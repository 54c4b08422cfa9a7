package xslt

import (
	"cmp"
	"strings"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Output is how a result should be written.
type Output struct {
	// Method is xml, text or html. With text the result holds only text, and with html only Unescaped text.
	Method                  string
	Indent, OmitDeclaration bool
	// Encoding is empty unless the stylesheet names one.
	Encoding string
}

type outputRules struct {
	Output
	publicID, systemID, mediaType string
	cdata                         map[xmldoc.ID]bool
	// isInferred says that the stylesheet names no method.
	isInferred bool
	// charset is what Encoding names. It is nil if there is none, or none that we know.
	charset *charset.Encoding
}

func (c *compiler) declareOutput(e element) {
	o := &c.output
	for attribute := range e.Attributes() {
		switch name, value := attribute.Name().Qualified, attribute.Text(); name {
		case "method":
			c.declareMethod(e, attribute)
		case "indent":
			o.Indent = c.isYes(e, name)
		case "omit-xml-declaration":
			o.OmitDeclaration = c.isYes(e, name)
		case "encoding":
			o.Encoding = value
			o.charset, _ = charset.Lookup(value) // a port that needs an unknown one refuses it
		case "media-type":
			o.mediaType = value
		case "doctype-public":
			o.publicID = value
		case "doctype-system":
			o.systemID = value
		case "cdata-section-elements":
			c.declareCDATA(e, attribute)
		}
		if strings.HasPrefix(attribute.Name().Qualified, "doctype-") && strings.Contains(attribute.Text(), `"`) {
			c.reportAttr(e, attribute, invalid("%s cannot hold a double quote", attribute.Name().Qualified))
		}
	}
}

func (c *compiler) declareMethod(e element, attribute xmldoc.Node) {
	switch method := strings.TrimSpace(attribute.Text()); {
	case hasWord("xml text html", method):
		c.output.Method = method
	case strings.Contains(method, ":"): // another processor's own, which .NET writes as XML
		c.output.Method = "xml"
	case hasWord("xhtml json adaptive", method):
		c.reportAttr(e, attribute, laterVersion("the output method "+method, "use xml, text or html"))
	default:
		c.reportAttr(e, attribute, invalid("the output method must be xml, text or html, not %q", method))
	}
}

func (c *compiler) declareCDATA(e element, attribute xmldoc.Node) {
	if c.output.cdata == nil {
		c.output.cdata = map[xmldoc.ID]bool{}
	}
	for word := range strings.FieldsSeq(attribute.Text()) {
		name, err := expand(e.Node, word)
		c.reportAttr(e, attribute, err)
		space, _ := e.LookupPrefix(name.Prefix)
		c.output.cdata[xmldoc.IDOf(space, name.Local)] = true
	}
}

// inferMethod chooses the method at load: html if none is named and the template for / writes an html element.
func (c *compiler) inferMethod() {
	if len(c.declarations) == 0 {
		c.sites = append(c.sites, site{source: c.documents.modules[c.documents.main].source})
	} else {
		c.siteOf(c.declarations[0].element, xmldoc.Node{})
	}
	method := "xml"
	for _, d := range c.declarations {
		root := d.Node
		if d.is("template") && d.AttrText("match") == "/" && !d.attr("mode").Valid() {
			for root = d.FirstElement(); root.Valid() && root.Name().Space == xslSpace; {
				root = root.NextElement()
			}
		}
		if isHTML(root) {
			method = "html"
		}
	}
	c.output.isInferred = c.output.Method == ""
	c.output.Method = cmp.Or(c.output.Method, method)
}

func isHTML(root xmldoc.Node) bool {
	return root.Valid() && root.Name().Space == "" && strings.EqualFold(root.Name().Local, "html")
}

// checkMethod fails if .NET, which infers the method from each result, would infer another than inferMethod did.
func (r *Runner) checkMethod(result xmldoc.Node) {
	if o := &r.sheet.output; o.isInferred && isHTML(result.FirstElement()) != (o.Method == "html") {
		r.Fail(diag.Errorf("map-output", "the stylesheet names no output method, and only its result shows whether that is html").
			Hintf(`add <xsl:output method="html"/> or <xsl:output method="xml"/>`))
	}
}

// needsFinishing reports whether the tree that the templates build needs more work.
func (s *Stylesheet) needsFinishing() bool {
	return s.output.Method != "xml" || s.disablesEscaping || s.output.cdata != nil || s.output.systemID != ""
}

func (r *Runner) finish(draft xmldoc.Node, out *xmldoc.Tree) xmldoc.Node {
	r.checkMethod(draft)
	o := &r.sheet.output
	if o.Method == "xml" && r.unescapedAt >= 0 {
		draft = r.reparse(draft)
	}
	if draft.Size() >= xmldoc.ManyNodes && r.DiscardInput != nil {
		r.DiscardInput()
	}
	result := out.OpenDocument()
	switch o.Method {
	case "text":
		out.Text(draft.Text())
	case "html":
		out.FlaggedText(xmldoc.String(o.appendHTML(xmldoc.RoomFor(nil, draft), draft, func(xmldoc.Node, int, int) {})), xmldoc.Unescaped)
	default:
		out.Expect(draft.Size)
		defer out.Expect(nil)
		o.copyXML(out, draft)
	}
	out.Close()
	return result
}

// reparse turns unescaped markup into nodes, which later stages can then see, and proves it well-formed.
// It returns the node whose children are the result.
func (r *Runner) reparse(draft xmldoc.Node) xmldoc.Node {
	written := xmldoc.String(xmldoc.Append(nil, draft))
	// A result that writes its own prolog cannot be made of nodes, so it is only checked.
	hasProlog := r.sheet.output.OmitDeclaration && xmldoc.HasDeclaration(written) || strings.HasPrefix(strings.TrimSpace(written), "<!DOCTYPE")
	if !hasProlog {
		written = "<result>" + written + "</result>"
	}
	parsed, err := xmldoc.ParseText(new(xmldoc.Tree), written)
	if err != nil {
		cause := diag.From(err)[0]
		near := written[min(cause.Span.Start, len(written)):]
		r.site = r.unescapedAt
		r.Fail(diag.Errorf("map-output", "disable-output-escaping makes the result ill-formed near %.40q: %s",
			diag.Value(strings.TrimSuffix(near, "</result>")), diag.Value(cause.Statement().String())).
			Hintf(`leave escaping on for text that may hold & or <; for a result that is not XML, use <xsl:output method="text"/>`))
	}
	if hasProlog {
		return draft
	}
	return parsed.FirstElement()
}

func (o *outputRules) copyXML(out *xmldoc.Tree, draft xmldoc.Node) {
	root := draft.FirstElement()
	walk(draft, func(n xmldoc.Node) {
		switch {
		case n.Kind() == xmldoc.Element:
			if n == root && o.systemID != "" {
				out.FlaggedText(o.doctype(n.Name().Qualified), xmldoc.Unescaped)
			}
			openCopy(out, n)
		case n.Kind() == xmldoc.Text && n.Parent() != draft && o.cdata[n.Parent().Name().ID]:
			out.FlaggedText(n.Text(), n.Flags()|xmldoc.CDATA)
		default:
			out.Copy(n)
		}
	}, func(xmldoc.Node) { out.Close() })
}

func (o *outputRules) doctype(root string) string {
	text := "<!DOCTYPE " + root + " SYSTEM"
	if o.publicID != "" {
		text = "<!DOCTYPE " + root + ` PUBLIC "` + o.publicID + `"`
	}
	if o.systemID != "" {
		text += ` "` + o.systemID + `"`
	}
	return text + ">"
}

func (o *outputRules) contentType() string {
	return cmp.Or(o.mediaType, "text/html") + "; charset=" + cmp.Or(o.Encoding, charset.UTF8.Name())
}
