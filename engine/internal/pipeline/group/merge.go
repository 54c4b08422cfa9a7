package group

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

const envelopeHint = "give the group an envelope, which keeps each message whole"

// closingFor returns the end tag that goes with a start tag.
func closingFor(opening string) string {
	name, _, _ := strings.Cut(strings.Trim(opening, "<>"), " ")
	return "</" + name + ">"
}

// respell packs the children of roots that are written otherwise than their group's, which is harmless only if both say
// the same. It copies the children under the group's root, so that they declare whatever namespaces that lacks.
func (g *Gathering) respell(a *arrival, packed []byte, opening string) ([]byte, error) {
	var read, merged xmldoc.Tree
	first, err := xmldoc.ParseText(&read, opening+closingFor(opening))
	if err != nil {
		return nil, err
	}
	xml, err := g.stencils.Unpack([]byte(a.opening), packed, a.key, nil)
	if err != nil {
		return nil, err
	}
	other, err := xmldoc.ParseText(&read, string(xml)+closingFor(a.opening))
	if err != nil {
		return nil, err
	}
	root := first.FirstElement()
	if ours, theirs := describeRoot(root), describeRoot(other.FirstElement()); ours != theirs {
		return nil, diag.Errorf("group-mismatch", "this message's root is %s, but its group's is %s, so they cannot share one", theirs, ours).Hintf(envelopeHint)
	}
	document := merged.OpenDocument()
	merged.Open(root.Name())
	for declaration := range root.Declarations() {
		merged.Declare(declaration.Name(), declaration.Text())
	}
	for child := other.FirstElement().FirstChild(); child.Valid(); child = child.NextSibling() {
		merged.Copy(child)
	}
	merged.Close()
	merged.Close()
	_, inside := xmldoc.SplitRoot(xmldoc.Append(nil, document))
	return xmldoc.PackText(nil, inside), nil
}

func describeRoot(root xmldoc.Node) diag.Phrase {
	var attributes []diag.Phrase
	for attribute := range root.Attributes() {
		attributes = append(attributes, diag.Phrasef(` %s="%s"`, attribute.Name().MessageType(), diag.Value(attribute.Text())))
	}
	slices.SortFunc(attributes, func(a, b diag.Phrase) int { return strings.Compare(a.String(), b.String()) })
	return diag.Phrasef("%s%s", root.Name().MessageType(), diag.Join(attributes, ""))
}
