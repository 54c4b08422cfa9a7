package pipeline

import (
	"path"
	"slices"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

func (p *Plan) port(name string) *port {
	return p.ports[max(slices.IndexFunc(p.ports, func(candidate *port) bool { return candidate.Name == name }), 0)]
}

// FlatEncoding returns the encoding of a port's flat files, or nil if it writes XML.
func (p *Plan) FlatEncoding(portName string) *charset.Encoding {
	if port := p.port(portName); port.flat != nil {
		return port.encoding
	}
	return nil
}

// HasSensitive reports whether any property is sensitive, so that reports may show only the shape of data.
func (p *Plan) HasSensitive() bool { return p.catalog.HasSensitive() }

// Field is where a field starts in the text of a flat file.
type Field struct {
	// Path names the records around the field, and the field.
	Path  string
	Start int
}

// Fields returns, in order, the fields of a text that is laid out as a port's flat files are.
// What the port's schemas cannot read has none.
func (p *Plan) Fields(portName, text string) []Field {
	port := p.port(portName)
	o := flatfile.Options{Body: port.flat, Encoding: port.encoding, DecimalComma: port.DecimalComma, Recoverable: true}
	// A value that is wrong is still a field, and BizTalk's reading checks none.
	o.BizTalk = true
	if port.header != nil {
		o.Header = port.header.layout
	}
	if port.trailer != nil {
		o.Trailer = port.trailer.layout
	}
	d, err := flatfile.NewDisassembler(o)
	if err != nil {
		return nil
	}
	w := &interchange.Window{Text: text, Limit: len(text), Final: true}
	// What parses before any error is enough.
	_, _, _ = d.NewParser().Parse(w, nil)
	var fields []Field
	for _, item := range w.Items {
		if item.Document.Valid() {
			fields = appendFields(fields, "", item.Document.FirstElement())
		}
	}
	// A record's attributes come before its elements in XML, wherever they stand in the line.
	slices.SortStableFunc(fields, func(a, b Field) int { return a.Start - b.Start })
	return fields
}

func appendFields(fields []Field, parentPath string, node xmldoc.Node) []Field {
	if !node.Valid() {
		return fields
	}
	nodePath := path.Join(parentPath, node.Name().Local)
	var inside []xmldoc.Node
	if node.Kind() == xmldoc.Element {
		inside = slices.AppendSeq(slices.Collect(node.Attributes()), node.Elements())
	}
	if len(inside) == 0 {
		return append(fields, Field{Path: nodePath, Start: node.Span().Start})
	}
	for _, inner := range inside {
		fields = appendFields(fields, nodePath, inner)
	}
	return fields
}
