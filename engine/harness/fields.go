package harness

import (
	"path"
	"slices"

	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// field is where a field starts in the text of a flat file.
type field struct {
	// Path names the records around the field, and the field.
	Path  string
	Start int
}

// fieldsOf returns, in order, the fields of a text that is laid out as a port's flat files are.
// What the port's schemas cannot read has none.
func fieldsOf(port *stage.Stage, text string) []field {
	o := *port.Disassemble
	o.Recoverable = true
	// A value that is wrong is still a field, and BizTalk's reading checks none.
	o.BizTalk = true
	d, err := flatfile.NewDisassembler(o)
	if err != nil {
		return nil
	}
	w := &interchange.Window{Text: text, Limit: len(text), Final: true}
	// What parses before any error is enough.
	_, _, _ = d.NewParser().Parse(w, nil)
	var fields []field
	for _, item := range w.Items {
		if item.Document.Valid() {
			fields = appendFields(fields, "", item.Document.FirstElement())
		}
	}
	// A record's attributes come before its elements in XML, wherever they stand in the line.
	slices.SortStableFunc(fields, func(a, b field) int { return a.Start - b.Start })
	return fields
}

func appendFields(fields []field, parentPath string, node xmldoc.Node) []field {
	if !node.Valid() {
		return fields
	}
	nodePath := path.Join(parentPath, node.Name().Local)
	var inside []xmldoc.Node
	if node.Kind() == xmldoc.Element {
		inside = slices.AppendSeq(slices.Collect(node.Attributes()), node.Elements())
	}
	if len(inside) == 0 {
		return append(fields, field{Path: nodePath, Start: node.Span().Start})
	}
	for _, inner := range inside {
		fields = appendFields(fields, nodePath, inner)
	}
	return fields
}
