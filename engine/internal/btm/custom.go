package btm

import (
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// custom returns an attribute of the CustomXSLT element, or "".
func (d *document) custom(attribute string) (string, xmldoc.Node) {
	for _, element := range descend(d.root, "CustomXSLT") {
		return strings.TrimSpace(element.AttrText(attribute)), element
	}
	return "", xmldoc.Node{}
}

// readCustomXSLT takes the stylesheet that a map names in place of its links and functoids.
func (p *program) readCustomXSLT(d *document, reference string, element xmldoc.Node, portable bool) error {
	file, err := p.linker.options.Files.Locate(d.path, reference)
	if err != nil {
		return d.placeUnplaced(element, err)
	}
	return p.readStylesheet(file, portable)
}

// readStylesheet takes XSLT that was written by hand. To be portable it is written out again, in UTF-8.
func (p *program) readStylesheet(file string, portable bool) error {
	root, source, err := parseFile(p.linker.options.Files, file)
	if err != nil {
		return err
	}
	if portable && root.Name().Space != xsltNamespace && !hasXSLTVersion(root) {
		return diag.Errorf("invalid-map", "%s is neither a .btm file nor a stylesheet: its root element is %s", path.Base(file), root.Name().Qualified).At(root.Span()).In(source)
	}
	p.path = file
	p.linker.hasFunctoidScripts = hasFunctoidScripts(root)
	// A stylesheet has no schemas, so only the names of BizTalk's wrapper show that a side has several parts.
	namesWrapper := strings.Contains(source.Text, artefact.AggregateNamespace)
	p.MultiPartIn = namesWrapper && strings.Contains(source.Text, "InputMessagePart_")
	p.MultiPartOut = namesWrapper && strings.Contains(source.Text, "OutputMessagePart_")
	if portable {
		p.text = append(xmldoc.AppendWith(nil, root.Document(), xmldoc.WriteOptions{Declaration: true, Encoding: "UTF-8"}), '\n')
		return nil
	}
	p.text, err = p.linker.options.Files.Read(file)
	return err
}

// hasXSLTVersion knows the root of a simplified stylesheet.
func hasXSLTVersion(root xmldoc.Node) bool {
	for attribute := range root.Attributes() {
		if attribute.Name().Space == xsltNamespace {
			return true
		}
	}
	return false
}

// doWithoutSchemas is for custom XSLT, which needs no schema to be printed or run. But a message of another type would
// then be mapped to stray text, and the result routed without its promoted properties, so the user must accept that.
func (p *program) doWithoutSchemas(d *document, customXSLT xmldoc.Node, schemaErr error, portable bool) {
	p.MultiPartIn = p.MultiPartIn || d.wraps("SrcTree")
	p.MultiPartOut = p.MultiPartOut || d.wraps("TrgTree")
	name := path.Base(d.path)
	if portable || p.linker.options.Accept.Has("map-schema", name) {
		return
	}
	for _, cause := range diag.From(schemaErr) {
		problem := diag.Errorf("map-schema", "without its schemas the map cannot check its input or promote from its output: %s", cause.Statement()).
			Hintf("%s", cause.Advice()).Acceptable(name)
		p.Warnings = append(p.Warnings, d.place(customXSLT, problem))
	}
}

// wraps reports whether a side of the map has the inline schema of a multi-part message.
func (d *document) wraps(tag string) bool {
	return slices.ContainsFunc(descend(d.root, tag, "schema"), func(s xmldoc.Node) bool { return s.AttrText("targetNamespace") == artefact.AggregateNamespace })
}
