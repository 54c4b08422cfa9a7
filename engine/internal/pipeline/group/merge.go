package group

import (
	"bytes"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

const envelopeHint = "give the group an envelope, which keeps each message whole"

// children returns what is inside a message's root, as it must be written inside the group's root.
// The first message gives the group its tags. Those after it nearly always start alike, and then need no parsing.
func (g *group) children(xml []byte) ([]byte, error) {
	if len(g.Opening) == 0 {
		opening, _ := splitRoot(xml)
		name := opening[1:bytes.IndexAny(opening, " >")]
		g.Opening = opening
		g.Closing = slices.Concat([]byte("</"), name, []byte(">"))
	}
	if bytes.HasPrefix(xml, g.Opening) {
		return xml[len(g.Opening) : len(xml)-len(g.Closing)], nil
	}
	return g.respell(xml)
}

// respell is children for a root that is written otherwise than the group's, which is harmless only if both say the same.
// It copies the children under the group's root, so that they declare whatever namespaces that lacks.
func (g *group) respell(xml []byte) ([]byte, error) {
	var read, merged xmldoc.Tree
	first, err := xmldoc.ParseText(&read, string(g.Opening)+string(g.Closing))
	if err != nil {
		return nil, err
	}
	other, err := xmldoc.ParseText(&read, string(xml))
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
	_, inside := splitRoot(xmldoc.Append(nil, document))
	return inside, nil
}

// splitRoot returns a copy of the start tag of compact XML, and what lies between it and the end tag.
func splitRoot(xml []byte) (opening, inside []byte) {
	end := 0
	for isQuoted := false; xml[end] != '>' || isQuoted; end++ {
		if xml[end] == '"' {
			isQuoted = !isQuoted
		}
	}
	if xml[end-1] == '/' {
		return append(slices.Clone(xml[:end-1]), '>'), nil
	}
	return slices.Clone(xml[:end+1]), xml[end+1 : bytes.LastIndexByte(xml, '<')]
}

func describeRoot(root xmldoc.Node) diag.Phrase {
	var attributes []diag.Phrase
	for attribute := range root.Attributes() {
		attributes = append(attributes, diag.Phrasef(` %s="%s"`, attribute.Name().MessageType(), diag.Value(attribute.Text())))
	}
	slices.SortFunc(attributes, func(a, b diag.Phrase) int { return strings.Compare(a.String(), b.String()) })
	return diag.Phrasef("%s%s", root.Name().MessageType(), diag.Join(attributes, ""))
}
