package envelope

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// sampleSize is how much of a file is kept for explaining why an XPath selected nothing in it.
const sampleSize = 256 << 10

func (p *parser) nothingSelected() error {
	problem := diag.Errorf("nothing-selected", "the XPath %s selects nothing", p.split.text)
	sample := p.sample
	if sample == "" {
		sample = p.window.Text
	}
	var tree xmldoc.Tree
	var reader xmldoc.Reader
	reader.Reset(sample, true)
	document, err := reader.Document(&tree)
	closeAll(&tree, document)
	if err != nil {
		return problem.Hintf("judging by the first %d KB: %s", sampleSize>>10, p.split.expr.ExplainEmpty(document))
	}
	return problem.Hintf("%s", p.split.expr.ExplainEmpty(document))
}

func (p *parser) noBody(e *envelopeType, document, root xmldoc.Node) *diag.Diagnostic {
	return diag.Errorf("body-not-found", "the body_xpath of envelope %s matches nothing", root.Name().Local).At(nameSpan(root)).
		Notef("schema", e.root.Location, "%s", e.body.text).Hintf("%s", e.body.expr.ExplainEmpty(document))
}

func nameSpan(element xmldoc.Node) diag.Span {
	start := element.Span().Start
	return diag.Span{Start: start, End: start + len("<") + len(element.Name().Qualified)}
}

// unknownType explains an element that no schema describes.
func (d *Disassembler) unknownType(element xmldoc.Node) *diag.Diagnostic {
	name := element.Name()
	problem := diag.Errorf("unknown-message-type", "no schema describes message type %s", name.MessageType()).At(nameSpan(element))
	if i := slices.IndexFunc(d.known, func(e *schema.Element) bool { return e.Name.Local == name.Local }); i >= 0 {
		expected := d.known[i]
		return problem.Notef("schema", expected.Location, "%s", expected.Name.MessageType()).
			Hintf("<%s> is in %s here, but in %s in the schema: correct the xmlns, or the schema's targetNamespace", name.Local, describeSpace(name.Space), describeSpace(expected.Name.Space))
	}
	for _, s := range d.options.Documents {
		if global := s.Root(name.ID); global != nil {
			return problem.Notef("schema", global.Location, "").
				Hintf("the schema declares %s, but not as a root: correct its root_reference, or add the schema that does with --schema", name.Local)
		}
	}
	const mostListed = 8
	var types, locals []string
	for _, e := range d.known {
		locals = append(locals, e.Name.Local)
		if len(types) < mostListed {
			types = append(types, e.Name.MessageType())
		} else if len(locals) == mostListed+1 {
			types = append(types, "…")
		}
	}
	problem = problem.Notef("known", diag.Location{}, "%s", strings.Join(types, ", "))
	if nearest := diag.Nearest(name.Local, locals); nearest != "" {
		return problem.Hintf("did you mean <%s>? Otherwise add the schema of <%s> with --schema", nearest, name.Local)
	}
	if len(d.envelopes) > 0 {
		return problem.Hintf("add its schema with --schema or --envelope; inside an envelope, check that body_xpath selects the parent of the messages, not a message itself")
	}
	return problem.Hintf("add its schema with --schema; if it holds the messages, describe it with --envelope, or select them with --xpath")
}

func describeSpace(uri string) string {
	if uri == "" {
		return "no namespace"
	}
	return "namespace " + uri
}
